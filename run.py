"""Set up .venv, then open the course.

python3 run.py            open JupyterLab
python3 run.py test       run the tests
python3 run.py COMMAND    run a `course` command; --help lists them
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def set_up() -> None:
    lock, stamp = ROOT / "requirements.lock", VENV / "installed.txt"
    wanted = os.fsencode(ROOT) + lock.read_bytes()  # a moved folder needs a new install too
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    venv.create(VENV, clear=stamp.exists(), with_pip=True, symlinks=os.name != "nt")
    for what in (["-r", str(lock)], ["--no-deps", "-e", str(ROOT)]):
        if subprocess.call([PYTHON, "-m", "pip", "install", *what]):
            sys.exit("The install failed: see pip's message above, then run this again.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this script meets whatever Python is there)
        sys.exit("The course needs Python 3.11 or newer; this is " + sys.version.split()[0])
    set_up()
    os.environ["PATH"] = str(BIN) + os.pathsep + os.environ.get("PATH", "")
    command, *rest = sys.argv[1:] or ["lab"]
    if command == "test":
        tests = [PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadscope", *rest]
        sys.exit(subprocess.call(tests, cwd=ROOT))
    try:
        sys.exit(subprocess.call([PYTHON, "-m", "course_utils", command, *rest]))
    except KeyboardInterrupt:
        sys.exit(130)
