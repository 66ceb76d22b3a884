"""What the runner and a submission's process tell each other."""

from dataclasses import dataclass, field

from course_tools.records import Blank, Cell

# Why a step was stopped.
TIME, MEMORY, PROCESSES, CRASH = "time", "memory", "processes", "crash"
# The process writes a line for each of these: before a step, when memory runs out, at the end.
STEP, FULL, RESULT = b"step ", b"out of memory", b"result "


@dataclass
class Job:
    cells: list[Cell]
    blank: Blank
    answers: dict[str, list[str]]  # for each question, the names that the student defines
    language: str
    seconds: float
    # A step is a statement or a test. Those that earlier attempts died in are left out.
    stopped: dict[str, str] = field(default_factory=dict)
