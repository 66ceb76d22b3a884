"""`OUT/class.json`: what the runs into one folder must remember.

It lists the files that each run was given, and not whose they are. That is worked out afresh,
because a gradebook given later may show that number 12 was a team.
"""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from course_tools import safe_files, versioned_json
from course_tools.gradebook import intake, submission
from course_tools.records import Mark, Release, Submission


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def digest_of(value: object) -> str:
    """Of how the value is written, which is ASCII whatever text it holds."""
    return digest(ascii(value).encode())


@dataclass
class Entry:
    """A file that was handed in: its copy's name in `OUT/submissions/`, or what is wrong."""

    path: str
    order: tuple[int, ...]
    copy: str = ""
    problem: str = ""
    inner: str = ""  # its path inside the student's own zip
    digest: str = ""  # of its bytes, if they could be read

    @property
    def name(self) -> str:
        return f"{self.path}/{self.inner}" if self.inner else self.path


@dataclass
class Delivery:
    source: str
    entries: list[Entry]
    chosen: bool = False  # the instructor named this one file, so it counts whatever came before

    @property
    def contents(self) -> list[tuple[str, str, str]]:
        return [(entry.name, entry.digest, entry.problem) for entry in self.entries]


@dataclass
class LateRule:
    points: float = 0
    percent: float = 0  # of what the student earned
    exempt: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)  # late, although no platform says so


@dataclass
class Change:
    run: int
    student_id: str
    what: str


@dataclass
class Ledger:
    homework: str
    draw: str
    runs: int = 0
    deliveries: list[Delivery] = field(default_factory=list)
    inherited: list[Mark] = field(default_factory=list)  # from a folder that had no class.json
    gradebook: str = ""  # the name of its copy in `OUT/submissions/`
    overwrite: bool = False  # said of that copy
    column: str | None = None
    late: LateRule = field(default_factory=LateRule)
    seconds: float = 0  # --cell-seconds
    scores: dict[str, dict[str, float]] = field(default_factory=dict)  # the last that were known
    changes: list[Change] = field(default_factory=list)
    # By student: the version at the last run, and each version's written answers, as digests.
    versions: dict[str, str] = field(default_factory=dict)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    marked: dict[str, str] = field(default_factory=dict)  # the version that each line was given to
    reports: dict[str, list[str]] = field(default_factory=dict)  # digests of what we wrote


class Store:
    """The ledger, and the copies of what was handed in."""

    def __init__(self, out: Path, release: Release) -> None:
        self.out, self.release = out, release
        self.ledger = Ledger(release.name, release.draw)
        self.is_new = not (out / "class.json").exists()
        if not self.is_new:
            self.ledger = versioned_json.load(Ledger, out / "class.json")
        if (self.ledger.homework, self.ledger.draw) != (release.name, release.draw):
            raise ValueError(
                f"{out} holds the marks of {self.ledger.homework} as released with another key or "
                "name; give another --out"
            )

    def save(self) -> None:
        versioned_json.write(self.out / "class.json", self.ledger)

    def path(self, copy: str) -> Path:
        return self.out / "submissions" / copy

    def keep(self, data: bytes, suffix: str) -> str:
        if not (path := self.path(digest(data) + suffix)).exists():
            safe_files.write(path, data)
        return path.name

    def read(self, entry: Entry) -> Submission:
        if entry.problem:
            raise ValueError(entry.problem)
        return submission.parsed(self.path(entry.copy).read_bytes())

    def _entry(self, file: intake.File, entry: Entry) -> Entry:
        try:
            entry.digest = digest(data := file.read())
            submission.check_homework(submission.parsed(data), self.release)
        except ValueError as why:
            entry.problem = str(why)
        else:
            entry.copy = self.keep(data, ".ipynb")
        return entry

    def _entries(self, file: intake.File) -> list[Entry]:
        if not file.path.lower().endswith(".zip"):
            return [self._entry(file, Entry(file.path, file.order))]
        try:
            inside = intake.notebooks_in(file)
        except ValueError as why:
            return [Entry(file.path, file.order, problem=str(why))]
        return [self._entry(f, Entry(file.path, f.order, inner=f.path)) for f in inside]

    def take_in(self, source: Path) -> None:
        with intake.files(source, leaving_out=self.out) as files:
            entries = [entry for file in files for entry in self._entries(file)]
        if not entries:
            raise ValueError("there are no submissions there")
        deliveries = self.ledger.deliveries
        if deliveries and len(entries) > 1 and all(entry.problem for entry in entries):
            first = entries[0]
            raise ValueError(f"nothing there can be graded; {first.name}: {first.problem}")
        # The source is known by a digest, so that the folder holds no path of the instructor's.
        name = digest_of(str(source.resolve()))
        delivery = Delivery(name, entries, chosen=intake.is_one_file(source))
        earlier = deliveries[-1:] if delivery.chosen else deliveries
        same = [other for other in earlier if other.source == name]
        if same and same[-1].contents == delivery.contents:
            same[-1].entries = entries  # their times may have changed
        else:
            deliveries.append(delivery)
