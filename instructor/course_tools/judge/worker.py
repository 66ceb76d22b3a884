"""The warm process: it imports the libraries once, then forks a judge's or a student's process.

It never reads a submission or a test, so a student's process has neither in its memory.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NoReturn

from course_tools import versioned_json
from course_tools.judge import other_user, sandbox
from course_tools.judge.job import AGAIN, RESULT, STOP, Job
from course_tools.records import Result
from course_utils.settings import configure

MEMORY_BYTES = 3_000_000_000
FILE_BYTES = 50_000_000
# Optional imports of jsonschema and IPython that grading never uses. The first builds a parser,
# which takes over a second.
UNUSED = ["rfc3987_syntax", "debugpy", "jedi"]


@dataclass
class Request:
    """Where to start a process. A judge's has an `attempt`, and a student's has none."""

    files: str  # the folder to copy as its working folder
    home: str  # an empty folder of its own, for when it has no sandbox
    sandbox_pid: int | None = None
    user: int | None = None
    attempt: str | None = None  # the folder with job.json and the file of events


def _warm_up(libraries: list[str], imports: list[str]) -> None:
    from course_tools.judge.session import Progress
    from course_tools.student_process.server import new_shell

    new_shell().transform_cell("pass")
    for kind in (Job, Progress):
        with suppress(ValueError):  # pydantic builds its reader on first use
            versioned_json.typed(kind, {})
    for line in libraries:  # the course installs these, so a failure is the machine's
        exec(line, {})
    for line in imports:
        with suppress(Exception):  # grading the solution says what is wrong
            exec(line, {})
    gc.freeze()  # or each fork's collector would copy every page


def _confine(request: Request) -> None:
    """Move this process into its sandbox or to its user, give it its files, and cap it."""
    files, home = Path(request.files), Path(request.home)
    if sys.platform == "linux" and not request.attempt:
        with suppress(OSError):  # if the machine runs out of memory, Linux should end this one
            Path("/proc/self/oom_score_adj").write_text("1000")
    if request.sandbox_pid:
        sandbox.enter(request.sandbox_pid)
        files, home = Path("/job"), Path("/tmp")
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(home)))
    os.environ["MPLCONFIGDIR"] = str(home / ".matplotlib")
    tempfile.tempdir = None
    os.chdir(work := shutil.copytree(files, home / "work"))
    sys.path.insert(0, str(work))
    if request.user:
        other_user.become(request.user, home)
    if sys.platform == "linux":
        limits = import_module("resource")
        for name, most in [("AS", MEMORY_BYTES), ("FSIZE", FILE_BYTES), ("CORE", 0)]:
            limits.setrlimit(getattr(limits, f"RLIMIT_{name}"), (most, most))


def _student(request: Request, reading: int, writing: int) -> None:
    from course_tools.student_process.server import Server

    try:
        _confine(request)
    except Exception as error:
        server = Server(reading, writing)
        server.send_error(error)
        os.read(reading, 1)  # stay until the judge has asked, so that it gets this answer
    else:
        Server(reading, writing).wait()


def _tell(events: BinaryIO, kind: bytes, text: str = "") -> None:
    events.write(kind + text.encode() + b"\n")


def _judge(request: Request, attempt: Path, reading: int, writing: int) -> None:
    """Grade the attempt's job, and write what happens to its file of events."""
    from course_tools.judge.session import Session
    from course_tools.judge.student import Student
    from course_tools.student_process.errors import describe

    with (attempt / "events").open("ab", buffering=0) as events:
        try:
            job = versioned_json.typed(Job, json.loads((attempt / "job.json").read_bytes()))
            configure(language=job.language)
            _confine(request)
            student = Student(reading, writing, on_stop=partial(_tell, events, STOP))
            result = Session(job, student, events).run()
        except Exception as error:
            result = Result(reason=f"grading failed with {describe(error)}", retry=True)
        if result:
            _tell(events, RESULT, json.dumps(asdict(result)))
        else:
            _tell(events, AGAIN)


def _run(request: Request, reading: int, writing: int) -> NoReturn:
    """Be a judge or a student, with these two ends of the pipes to the other."""
    try:
        reading, writing = os.dup(reading), os.dup(writing)  # copies, which programs do not inherit
        for stream in range(3):
            os.dup2(null := os.open(os.devnull, os.O_RDWR), stream)
            os.close(null)
        sys.stdin = Path(os.devnull).open()  # noqa: SIM115 (for the rest of the process)
        if request.attempt:
            _judge(request, Path(request.attempt), reading, writing)
        else:
            _student(request, reading, writing)
    finally:
        os._exit(0)


def _serve() -> None:
    """Read requests, each with two pipes' ends, from the socket that is standard input."""
    import psutil

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    runner = socket.socket(fileno=os.dup(0))
    while (message := socket.recv_fds(runner, 100_000, 2))[0]:
        text, pipes, *_ = message
        if (pid := os.fork()) == 0:
            runner.close()
            os.setsid()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for stream, pipe in enumerate(pipes):
                os.dup2(pipe, stream)
                os.close(pipe)
            _run(Request(**json.loads(text)), 0, 1)
        for pipe in pipes:
            os.close(pipe)
        runner.send(str(pid).encode())
    for orphan in psutil.Process().children(recursive=True):  # the runner was killed
        with suppress(psutil.Error):
            orphan.kill()


def main(libraries: list[str], imports: list[str], request: dict | None) -> None:
    """Serve requests or, on a system that cannot fork, carry out the one that is given."""
    sys.modules.update(dict.fromkeys(UNUSED))  # type: ignore[arg-type]
    if request:
        pipes = os.dup(0), os.dup(1)
        os.dup2(2, 1)  # whatever an import prints must stay out of the pipe
        _warm_up(libraries, imports)
        _run(Request(**request), *pipes)
    _warm_up(libraries, imports)
    _serve()
    os._exit(0)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
