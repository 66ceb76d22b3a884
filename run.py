"""Set up .venv, then open the course. Each command installs what it needs on its first use.

python3 run.py                    open JupyterLab
python3 run.py test [--quick]     run the tests; --quick leaves out the slow ones
python3 run.py install [EXTRA]    only install; the extras are teach, site and test
python3 run.py COMMAND            run a `course` command; --help lists them
"""

from __future__ import annotations  # so that an old Python gets as far as the message in main

import json
import os
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
STAMP = VENV / "installed.txt"
LOCK = "requirements.lock"
EXTRAS = ("teach", "site", "test")  # those of pyproject.toml; each comes with the ones before it
EXTRA_FOR = {
    "build": "teach",
    "grade": "teach",
    "publish": "teach",
    "release": "teach",
    "retest": "teach",
    "site": "site",
    "test": "test",
}


class Installed(NamedTuple):
    """What .venv holds. `pins` is empty until the first install has finished."""

    folder: str
    pins: str
    extras: list[str]


def read_stamp() -> Installed | None:
    if not STAMP.exists():
        return None
    text = os.fsdecode(STAMP.read_bytes())
    try:
        return Installed(**json.loads(text))
    except (ValueError, TypeError):  # release 1.0 installed everything, and wrote folder + lock
        return Installed(text.partition("# This file")[0], "1.0", list(EXTRAS))


def write_stamp(installed: Installed) -> None:
    STAMP.write_text(json.dumps(installed._asdict()), encoding="ascii")


def pins() -> str:
    """A digest of the files that say what to install."""
    return sha256((ROOT / LOCK).read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def works() -> bool:
    """False once the course, or the Python that made .venv, has been removed or replaced."""
    code = "from importlib.metadata import version; version('nonlinear-transforms-course')"
    try:
        return subprocess.run([PYTHON, "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def environment() -> Installed:
    """Make .venv, unless a sound one is there, and say what it holds."""
    found = read_stamp()
    if found and found.pins and found.folder == str(ROOT) and works():
        return found
    # Start afresh if it was moved, broken or half installed, but never empty somebody's own.
    ours = found is not None or not VENV.exists()
    try:
        venv.create(VENV, clear=ours, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not make {VENV}: {error}\nClose whatever uses it, then run this again.")
    empty = Installed(str(ROOT), "", [])
    if ours:
        write_stamp(empty)
    return empty


def pip_install(*what: str) -> None:
    command = [PYTHON, "-m", "pip", "install", "--no-compile", "-c", LOCK, *what]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):  # stdout is the command's own
        sys.exit("The install failed: see pip's message above, then run this again.")


def otters_needs() -> list[str]:
    code = "from importlib.metadata import requires; print(*requires('otter-grader'), sep='\\n')"
    needs = subprocess.check_output([PYTHON, "-c", code], text=True).splitlines()
    return [need for need in needs if "extra ==" not in need]


def install_for_learner() -> None:
    """The course, and Otter for a homework's public checks.

    Those checks use neither Playwright, which nbconvert[webpdf] would bring, nor Sphinx, which
    fica would. Together they are 200 MB.
    """
    pip_install("--no-deps", "otter-grader", "fica")
    needs = [need.replace("[webpdf]", "") for need in otters_needs() if not need.startswith("fica")]
    pip_install("--no-warn-conflicts", "-e", ".", *needs)


def compile_libraries() -> None:
    """As pip would, but on every core, and without the libraries' own tests, which add 70 MB."""
    command = [PYTHON, "-m", "compileall", "-qq", "-j", "0", "-x", r"[/\\]tests[/\\]", "."]
    subprocess.run(command, cwd=VENV, capture_output=True)


def install(extras: list[str]) -> None:
    if extras:
        pip_install("-e", f".[{','.join(extras)}]")
    else:
        install_for_learner()
    compile_libraries()


def set_up(extra: str | None = None) -> None:
    """Bring .venv up to date with the lock, and add this extra to it."""
    installed = environment()
    needed = list(EXTRAS[: EXTRAS.index(extra) + 1]) if extra else []
    wanted = Installed(str(ROOT), pins(), max(installed.extras, needed, key=len))
    if installed == wanted:
        return
    if not installed.pins:
        print("Installing the course into .venv. This takes a few minutes, once.", file=sys.stderr)
    elif installed.pins != wanted.pins:
        print("Updating .venv, since the course's requirements have changed.", file=sys.stderr)
    else:
        print(f"Adding the {extra} extra to .venv. This happens once.", file=sys.stderr)
    install(wanted.extras)
    write_stamp(wanted)


def extra_for(command: str, arguments: list[str]) -> str | None:
    if command == "install":
        if not set(arguments) <= set(EXTRAS):
            sys.exit(f"install takes {', '.join(EXTRAS)} or nothing, not {' '.join(arguments)}")
        return max(arguments, key=EXTRAS.index, default=None)
    if command != "test" and "--help" in arguments:
        return None
    return EXTRA_FOR.get(command)


def test(arguments: list[str]) -> int:
    for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")  # each core already has a process of its own
    # A file's tests share a worker, and so their set-up. tests/conftest.py gives the order.
    workers = ["-n", "logical", "--maxprocesses=4", "--dist=loadscope", "--no-loadscope-reorder"]
    return subprocess.call([PYTHON, "-m", "pytest", *workers, *arguments], cwd=ROOT)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script meets whatever Python is there)
        sys.exit("The course needs Python 3.11 or newer; this is " + sys.version.split()[0])
    command, *arguments = words or ["lab"]
    if command == "--help":
        print(__doc__, flush=True)
    set_up(extra_for(command, arguments))
    os.environ["PATH"] = str(BIN) + os.pathsep + os.environ.get("PATH", "")
    if command == "install":
        return 0
    if command == "test":
        return test(arguments)
    return subprocess.call([PYTHON, "-m", "course_utils", command, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
