"""What the runner and a judge's process tell each other."""

from dataclasses import dataclass, field

from course_tools.records import Blank, Cell

# Why a step was stopped. A step is one statement or one test.
TIME, MEMORY, PROCESSES, CRASH = "time", "memory", "processes", "crash"
# The judge writes lines that start with these to its file of events.
STEP = b"step "  # it begins this step
PROGRESS = b"progress "  # what the next attempt should start from
STOP = b"stop "  # why the student's process has ended
AGAIN = b"again"  # it needs another attempt, with a fresh student's process
RESULT = b"result "


@dataclass
class Settings:
    """What the master says about how to run a notebook and its tests."""

    seed: int | None = None  # Otter sets it before every cell
    seed_variable: str | None = None  # if so, it is assigned to this name instead
    imports: list[str] = field(default_factory=list)  # the solution's import statements
    private_files: list[str] = field(default_factory=list)  # support files that students lack
    classical_rule: bool = True  # unless a release says not; see course_utils/migrations.py


@dataclass
class Job:
    """One submission, and what its earlier attempts found."""

    cells: list[Cell]
    blank: Blank
    answers: dict[str, list[str]]  # for each question, the names that the student defines
    settings: Settings
    language: str
    seconds: float
    stopped: dict[str, str] = field(default_factory=dict)  # the steps to leave out, and why
    progress: str = ""  # the judge's last `Progress`, as JSON
