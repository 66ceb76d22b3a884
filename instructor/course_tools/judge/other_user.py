"""Run code as a user who owns nothing. This is the protection on Gradescope.

There the grader is root in a container, where bubblewrap cannot start. Each process gets a user id
of its own, which can neither read the tests nor write the results, nor touch another's files.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from secrets import randbelow

import psutil

from course_tools.judge.sandbox import MAX_PROCESSES, drop_new_privileges


def available() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


@contextmanager
def _searchable(folder: Path) -> Iterator[None]:
    """Let other users pass through a folder, though not list it, until no grader needs it."""
    fcntl, mode = import_module("fcntl"), None
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        if not folder.stat().st_mode & stat.S_IXOTH:
            folder.chmod((mode := folder.stat().st_mode) | stat.S_IXOTH)
        yield
    finally:
        if mode:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            folder.chmod(mode)
        os.close(descriptor)


@contextmanager
def python_within_reach() -> Iterator[None]:
    """Let other users import libraries. Otter installs Python under /root, which is closed."""
    prefixes = {Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)}
    with ExitStack() as stack:
        for folder in {folder for prefix in prefixes for folder in prefix.parents[:-1]}:
            stack.enter_context(_searchable(folder))
        yield


def _processes(user: int) -> list[psutil.Process]:
    found = psutil.process_iter(["uids", "status"])
    return [p for p in found if p.info["uids"].real == user and p.info["status"] != "zombie"]


@contextmanager
def new_user() -> Iterator[int]:
    """Yield a user id that has no account, and afterwards end every process that it has."""
    user = 40_000 + randbelow(20_000)  # a container may have no ids above 65,535
    while _processes(user):
        user += 1
    try:
        yield user
    finally:
        while left := _processes(user):
            for process in left:
                with suppress(psutil.Error):
                    process.kill()


def become(user: int, home: Path) -> None:
    """Give `home` to this user, and become them for good."""
    for path in (home, *home.rglob("*")):
        os.chown(path, user, user)
    limits = import_module("resource")
    limits.setrlimit(limits.RLIMIT_NPROC, (MAX_PROCESSES, MAX_PROCESSES))
    drop_new_privileges()
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
