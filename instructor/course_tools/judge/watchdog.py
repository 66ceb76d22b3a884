"""Hold an attempt's processes to their limits from outside, where no loop can ignore them."""

import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from course_tools.judge.job import AGAIN, CRASH, PROCESSES, PROGRESS, RESULT, STEP, STOP, TIME
from course_tools.judge.sandbox import MAX_PROCESSES

READ_SECONDS, CHECK_SECONDS = 0.004, 0.05
PATIENCE = 10  # on a busy machine, a step may take this many times its limit by the wall clock


@dataclass
class Outcome:
    """How an attempt ended: with a result, by being stopped, or by asking for another."""

    result: bytes = b""  # as JSON
    again: bool = False
    progress: str = ""  # the last that the judge saved
    step: str = ""  # the last that it began
    stop: str = ""  # why that step was stopped
    seconds: float = 0
    starved: bool = False  # it was stopped without having had its time


def _with_descendants(pids: list[int]) -> list[psutil.Process]:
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


def _end_extra_processes(family: list[psutil.Process], roots: list[int]) -> None:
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
    if len(pids) > 1:
        for pid in pids[::-1]:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
    else:
        _end(_with_descendants(pids))
    if os.name == "posix":
        with suppress(OSError):
            os.killpg(pids[0], signal.SIGKILL)


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


class _Clock:
    """Counts time spent computing or asleep, but not time spent waiting for a processor.

    So a mark does not depend on what else the machine is doing.
    """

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
    """Reads the judge's events, and stops an attempt whose step passes a limit."""

    def __init__(
        self, judge: list[int], student: list[int], limit: float, budget: float, deadline: float
    ) -> None:
        """Each list has the id of a process and, if it has a sandbox, of the first one there.

        A step may take `limit` seconds, and all of them `budget`. The wall clock must not pass
        `deadline`.
        """
        self.judge, self.student = judge, student
        self.limit, self.budget, self.last_wall_deadline = limit, budget, deadline
        self.outcome, self.clock = Outcome(), _Clock()
        self.judges: list[psutil.Process] = []
        self._begin("")

    def _begin(self, step: str) -> None:
        self.outcome.step, self.ended_extras = step, False
        allowed = self.limit if step else self.budget  # before its first step, it is starting
        self.deadline = min(self.clock.seconds + allowed, self.budget)
        self.wall_deadline = min(time.monotonic() + PATIENCE * allowed, self.last_wall_deadline)

    def _read_event(self, line: bytes) -> None:
        if line.startswith(RESULT):
            self.outcome.result = line.removeprefix(RESULT)
        elif line.startswith(STEP):
            self._begin(line.removeprefix(STEP).decode())
        elif line.startswith(PROGRESS):
            self.outcome.progress = line.removeprefix(PROGRESS).decode()
        elif line.startswith(STOP):
            self.outcome.stop = line.removeprefix(STOP).decode()
        self.outcome.again = line == AGAIN

    def _check_limits(self) -> None:
        family = _with_descendants(self.student)
        if self.outcome.step and not self.judges:  # by then it has entered its sandbox
            self.judges = _with_descendants(self.judge[:1])
        self.clock.advance([*family, *self.judges])
        self.outcome.seconds = self.clock.seconds
        self.outcome.starved = self.clock.wall > self.wall_deadline
        if self.outcome.starved or self.clock.seconds > self.deadline:
            self.outcome.stop = TIME
        elif len(family) > MAX_PROCESSES and self.ended_extras:
            self.outcome.stop = PROCESSES
        elif len(family) > MAX_PROCESSES:  # an earlier step may have started them
            _end_extra_processes(family, self.student)
            self.ended_extras = True

    def watch(self, events: Path) -> Outcome:
        outcome, unread = self.outcome, b""
        with events.open("rb") as file:
            while not outcome.stop:
                alive = _is_alive(self.judge[0])  # before reading, so that its last words are read
                *lines, unread = (unread + file.read()).split(b"\n")
                for line in lines:
                    self._read_event(line)
                if outcome.result or outcome.again or outcome.stop:
                    break
                if not alive:
                    outcome.stop = CRASH
                elif time.monotonic() - self.clock.wall > CHECK_SECONDS:
                    self._check_limits()
                time.sleep(READ_SECONDS)
        return outcome
