"""`python3 run.py` in a terminal, with a real JupyterLab. It uses this environment as its .venv."""

import json
import os
import re
import sys
import time
from urllib.request import Request, urlopen

import lab
import pexpect
import pytest
import websocket

from course_utils.paths import ROOT

pytestmark = pytest.mark.slow
RUN_PY = """import runpy, sys
main = runpy.run_path(sys.argv[1])["main"]
main.__globals__.update(set_up=lambda extra: None, PYTHON=sys.executable)
sys.exit(main(sys.argv[2:]))"""


def wait_for_text(path):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.read_text().endswith("\n")):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return path.read_text().strip()


def test_the_browser_the_terminal_and_ctrl_c(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    env = os.environ | {"BROWSER": str(browser), "PATH": os.defpath, "HOME": str(tmp_path)}
    port = lab.free_port()
    options = ["--allow-root", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.open_browser=True"]
    command = ["-c", RUN_PY, str(ROOT / "run.py"), *options]
    with pexpect.spawn(sys.executable, command, env=env, timeout=120, encoding="utf-8") as shell:
        # The browser gets an address. A Snap, or Windows' browser from WSL, cannot open a file.
        shell.expect("Control-C")
        opened = wait_for_text(tmp_path / "opened")
        start = rf"http://127.0.0.1:{port}/lab/tree/00_start_here.ipynb\?token=(\w+)"
        (token,) = re.fullmatch(start, opened).groups()

        # JupyterLab's terminal has the `course` command, though it was not on our PATH.
        new = Request(f"http://127.0.0.1:{port}/api/terminals?token={token}", method="POST")
        with urlopen(new) as answer:
            name = json.load(answer)["name"]
        terminal = websocket.create_connection(
            f"ws://127.0.0.1:{port}/terminals/websocket/{name}?token={token}"
        )
        terminal.send(json.dumps(["stdin", f"(command -v course || echo no) > {tmp_path}/found\r"]))
        assert wait_for_text(tmp_path / "found").endswith("/course")
        terminal.close()

        # The prompt comes back only once JupyterLab has had its answer, and has stopped.
        shell.sendintr()
        shell.expect(r"\(y/\[n\]\)")
        shell.sendline("n")
        shell.expect("resuming")
        assert shell.isalive()
        time.sleep(0.5)  # it listens for Ctrl-C again just after saying so
        shell.sendintr()
        shell.expect(r"\(y/\[n\]\)")
        shell.sendline("y")
        shell.expect(pexpect.EOF)
    assert shell.exitstatus == 0
    with pytest.raises(OSError, match="refused"):
        urlopen(f"http://127.0.0.1:{port}")
