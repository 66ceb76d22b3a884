"""The warm process: it imports once, then forks for each submission.

It never reads a submission, so a fork holds nothing of any other student's.
"""

import gc
import json
import os
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from course_tools.records import Blank, Cell, Result
from course_tools.student_process import sandbox
from course_tools.student_process.job import RESULT, Job

MEMORY_BYTES = 3_000_000_000
FILE_BYTES = 50_000_000
# Optional imports of jsonschema and IPython that grading never uses. The first builds a parser,
# which takes over a second.
UNUSED = ["rfc3987_syntax", "debugpy", "jedi"]


def _warm_up(libraries: list[str], imports: list[str]) -> None:
    from course_tools.student_process.session import new_shell

    new_shell().transform_cell("pass")
    for line in libraries:  # the course installs these, so a failure is the machine's
        exec(line, {})
    for line in imports:
        with suppress(Exception):  # grading the solution says what is wrong
            exec(line, {})
    gc.freeze()  # or each fork's collector would copy every page


def _cap() -> None:
    if sys.platform == "linux":
        limits = import_module("resource")
        for name, most in [("AS", MEMORY_BYTES), ("FSIZE", FILE_BYTES), ("CORE", 0)]:
            limits.setrlimit(getattr(limits, f"RLIMIT_{name}"), (most, most))


def _move_in(files: Path, home: Path) -> None:
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(home)))
    os.environ["MPLCONFIGDIR"] = str(home / ".matplotlib")
    tempfile.tempdir = None
    os.chdir(work := shutil.copytree(files, home / "work"))
    sys.path.insert(0, str(work))


def _job(text: bytes) -> Job:
    fields = json.loads(text)
    fields.update(cells=[Cell(**cell) for cell in fields["cells"]], blank=Blank(**fields["blank"]))
    return Job(**fields)


def _attempt(files: str, folder: str, sandbox_pid: int | None) -> NoReturn:
    """Grade the job in `folder`, and write what happens to its file of events."""
    from course_tools.student_process.session import InteractiveShell, Session
    from course_tools.student_process.steps import describe

    try:
        for stream in range(3):
            os.dup2(null := os.open(os.devnull, os.O_RDWR), stream)
            os.close(null)
        sys.stdin = Path(os.devnull).open()  # noqa: SIM115 (for the rest of the process)
        events = os.open(Path(folder, "events"), os.O_WRONLY | os.O_APPEND)
        try:
            job = _job(Path(folder, "job.json").read_bytes())
            if sandbox_pid:
                sandbox.enter(sandbox_pid)
                _move_in(Path("/job"), Path("/tmp"))
            else:
                _move_in(Path(files), Path(folder, "home"))
            _cap()
            result = Session(job, InteractiveShell.instance(), events).run()
        except Exception as error:
            result = Result(reason=f"grading failed with {describe(error)}", retry=True)
        os.write(events, RESULT + json.dumps(asdict(result)).encode() + b"\n")
    finally:
        os._exit(0)


def _serve() -> None:
    """Answer each request with the new process's id."""
    import psutil

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for request in sys.stdin:
        if (pid := os.fork()) == 0:
            os.setsid()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            _attempt(*json.loads(request))
        print(pid, flush=True)
    for orphan in psutil.Process().children(recursive=True):  # the runner was killed
        with suppress(psutil.Error):
            orphan.kill()


def main(libraries: list[str], imports: list[str], request: list | None) -> None:
    """With a request, do that one attempt: that is for systems that cannot fork."""
    sys.modules.update(dict.fromkeys(UNUSED))  # type: ignore[arg-type]
    _warm_up(libraries, imports)
    if request:
        _attempt(*request)
    _serve()
    os._exit(0)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
