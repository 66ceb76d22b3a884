"""Watch a submission's process from outside, where no loop can ignore it."""

import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from course_tools.student_process.job import CRASH, FULL, MEMORY, PROCESSES, RESULT, STEP, TIME
from course_tools.student_process.sandbox import MAX_PROCESSES

READ_SECONDS, LOOK_SECONDS = 0.004, 0.05
PATIENCE = 10  # on a busy machine, a step may take this many times its limit by the wall clock
MAX_RESULT_BYTES = 1_000_000


@dataclass
class Outcome:
    result: bytes = b""  # JSON; empty if the process was stopped
    step: str = ""  # the last that it began
    stop: str = ""
    seconds: float = 0
    starved: bool = False  # it was stopped without having had its time


def _family(pids: list[int]) -> list[psutil.Process]:
    found = []
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            found += [process, *process.children(recursive=True)]
    return found


def _end(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _thin(family: list[psutil.Process], roots: list[int]) -> None:
    """End the student's extra processes. In a sandbox, each root has one child that is ours."""
    ours = set(roots)
    if len(roots) > 1:
        with suppress(psutil.Error, ValueError):
            for root in roots:
                children = psutil.Process(root).children()
                ours.add(min(children, key=lambda p: (p.create_time(), p.pid)).pid)
    _end([process for process in family if process.pid not in ours])


def kill(pids: list[int]) -> None:
    """End these processes and all that they started. A sandbox's first takes the rest along."""
    _end(_family(pids[::-1]))
    if os.name == "posix":
        with suppress(OSError):
            os.killpg(pids[0], signal.SIGKILL)


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


class _Clock:
    """Counts time spent computing or asleep, but not time spent waiting for a processor. So a
    mark does not depend on what else the machine is doing."""

    def __init__(self) -> None:
        self.seconds, self.wall = 0.0, time.monotonic()
        self.cpu: dict[int, float] = {}

    def advance(self, family: list[psutil.Process]) -> None:
        cpu, wants_to_run = {}, False
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                cpu[process.pid] = sum(process.cpu_times()[:2])
                wants_to_run |= process.status() == psutil.STATUS_RUNNING
        now = time.monotonic()
        passed = now - self.wall
        if wants_to_run:
            passed = min(passed, sum(max(0, t - self.cpu.get(pid, 0)) for pid, t in cpu.items()))
        self.seconds, self.wall, self.cpu = self.seconds + passed, now, cpu


class Watchdog:
    """`pids` are the submission's process and, if it has a sandbox, the first process there.
    A step may take `limit` seconds, and the whole `budget`."""

    def __init__(self, pids: list[int], limit: float, budget: float) -> None:
        self.pids, self.limit, self.budget = pids, limit, budget
        self.outcome, self.clock = Outcome(), _Clock()
        self._begin("")

    def _begin(self, step: str) -> None:
        self.outcome.step, self.thinned = step, False
        allowed = self.limit if step else self.budget  # before its first step, it is starting
        self.deadline = min(self.clock.seconds + allowed, self.budget)
        self.wall_deadline = time.monotonic() + PATIENCE * allowed

    def _hear(self, line: bytes) -> None:
        if line.startswith(RESULT):
            self.outcome.result = line.removeprefix(RESULT)
        elif line.startswith(STEP):
            self._begin(line.removeprefix(STEP).decode(errors="replace"))
        elif line == FULL:
            self.outcome.stop = MEMORY

    def _look(self) -> None:
        self.clock.advance(family := _family(self.pids))
        self.outcome.seconds = self.clock.seconds
        self.outcome.starved = self.clock.wall > self.wall_deadline
        if self.outcome.starved or self.clock.seconds > self.deadline:
            self.outcome.stop = TIME
        elif len(family) > MAX_PROCESSES and self.thinned:
            self.outcome.stop = PROCESSES
        elif len(family) > MAX_PROCESSES:  # an earlier step may have started them
            _thin(family, self.pids)
            self.thinned = True

    def watch(self, events: Path) -> Outcome:
        outcome, unread = self.outcome, b""
        with events.open("rb") as file:
            while True:
                alive = _is_alive(self.pids[0])  # before reading, so that its last words are read
                news = file.read(MAX_RESULT_BYTES)
                *lines, unread = (unread + news).split(b"\n")
                for line in lines:
                    self._hear(line)
                if outcome.result or outcome.stop:
                    return outcome
                if not (alive or news) or len(unread) > MAX_RESULT_BYTES:
                    outcome.stop = CRASH
                elif time.monotonic() - self.clock.wall > LOOK_SECONDS:
                    self._look()
                if outcome.stop:
                    return outcome
                time.sleep(READ_SECONDS)
