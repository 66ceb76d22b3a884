"""Work out whose each file is, and which of a student's files count after several runs."""

import re
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from course_tools.gradebook.class_state import Batch, SubmittedFile
from course_tools.gradebook.platforms import canvas, moodle
from course_tools.gradebook.platforms.common import GradebookLayout, Submitter, normalise

# Moodle is first, since a file in one of its folders may have a name like Canvas's.
PLATFORMS = [moodle, canvas]
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-\d+|-Copy\d+)+$")  # what browsers, Canvas and Jupyter add


@dataclass
class Student:
    """A student, and the files that count as theirs."""

    submitter: Submitter  # with the student's own id, also where a team handed in
    entries: list[SubmittedFile] = field(default_factory=list)
    team: str = ""
    review_reason: str = ""  # why it is unsafe to give a mark to this id
    notes: list[str] = field(default_factory=list)

    @property
    def contents(self) -> set[str]:
        """The digests of the student's files, for telling whether two batches differ."""
        return {entry.digest or entry.problem for entry in self.entries}

    @property
    def has_notebook(self) -> bool:
        return any(entry.copy for entry in self.entries)


def original_name(path: str) -> str:
    """Return a file's name as the student chose it, which is the same each time it is sent.

    "ada_101_5001_hw1-2.ipynb" and "HW1 (1).ipynb" both give "hw1".
    """
    name = re.sub(r"^.*?_\d+_\d+_", "", PurePosixPath(path).stem)
    return _COPY_SUFFIX.sub("", name).casefold()


def _wrapper_depth(paths: list[str], homework: str, known: Container[str]) -> int:
    """Return 1 if every path is inside one folder that is no student's, and otherwise 0.

    That is what zipping a folder of submissions gives.
    """
    top = PurePosixPath(paths[0]).parts[0]
    if top in known or not all(path.startswith(f"{top}/") for path in paths):
        return 0
    directly_inside = [path for path in paths if path.count("/") == 1]
    return 0 if homework.casefold() in map(original_name, directly_inside) else 1


def submitters(paths: list[str], homework: str, known: Container[str]) -> list[Submitter]:
    """Return who handed in each path. `known` holds the ids that the class is known to have.

    If no platform wrote the path, the id is the name of the student's folder or file.
    """
    depth, found = _wrapper_depth(paths, homework, known), []
    for path in paths:
        parts = PurePosixPath(path).parts[depth:]
        name = parts[0] if len(parts) > 1 else PurePosixPath(path).stem
        by_platform = filter(None, (platform.read_path(path, known) for platform in PLATFORMS))
        found.append(next(by_platform, Submitter(name, name)))
    return found


def _check_platform(submitter: Submitter, layout: GradebookLayout) -> None:
    """Raise a ValueError if the download's ids cannot be those of the gradebook."""
    if submitter.platform not in ("", layout.platform):
        raise ValueError(
            f"the submissions are from {submitter.platform} and the gradebook is from "
            f"{layout.platform}, so their ids mean different people"
        )
    if submitter.id.startswith(canvas.ANONYMOUS) and submitter.platform:
        raise ValueError(
            "this Canvas download is anonymous, and the gradebook does not have its codes. Grade "
            "without --gradebook, and enter the marks in SpeedGrader"
        )


def _students_of(submitter: Submitter, layout: GradebookLayout | None) -> list[Student]:
    """Return the students whom a submitter stands for: one, or a team's members."""
    if not layout:
        notes = [f"{submitter.doubt}; --gradebook would settle it"] if submitter.doubt else []
        return [Student(submitter, notes=notes)]
    _check_platform(submitter, layout)
    if not submitter.platform and submitter.id not in layout.names:
        submitter = replace(submitter, id=layout.aliases.get(normalise(submitter.id), submitter.id))
    if submitter.platform != moodle.NAME:
        return [Student(submitter, review_reason=submitter.doubt)]
    folder = f"{submitter.name}_{submitter.id}"
    try:
        ids = moodle.participants(submitter, layout)
    except ValueError as why:
        return [Student(replace(submitter, id=folder), review_reason=str(why))]
    team = folder if moodle.team_members(submitter, layout) else ""
    return [Student(replace(submitter, id=key), team=team) for key in ids]


def _students_in_batch(
    batch: Batch, homework: str, layout: GradebookLayout | None, known: set[str]
) -> dict[str, Student]:
    """Group a batch's files by student id."""
    students: dict[str, Student] = {}
    found_submitters = submitters([entry.path for entry in batch.entries], homework, known)
    if layout:  # also where the worksheet's word for a group is not one that we know
        layout.has_teams |= any(moodle.team_members(one, layout) for one in found_submitters)
    for entry, submitter in zip(batch.entries, found_submitters, strict=True):
        if submitter.order:  # the platform's upload number replaces the six parts of the time
            entry = replace(entry, order=submitter.order + entry.order[6:])
        for found in _students_of(submitter, layout):
            student = students.setdefault(found.submitter.id, found)
            if found.team != student.team:
                student.review_reason = (
                    f"{student.team or found.submitter.id} and {found.team} both match"
                )
            if all(entry.order >= other.order for other in student.entries):
                student.submitter = found.submitter
            student.entries.append(entry)
    return students


def _replace(earlier: Student, student: Student) -> Student:
    """Return a student with their later files in place of the earlier ones.

    If none of the later files can be graded, the earlier ones stay and the later are added.
    """
    if earlier.has_notebook and not student.has_notebook:
        earlier.entries += [entry for entry in student.entries if entry not in earlier.entries]
        return earlier
    if not student.submitter.platform:  # a file sent by mail has only an id, so keep the name
        student.submitter = earlier.submitter
    return student


def identify(batches: list[Batch], homework: str, layout: GradebookLayout | None) -> list[Student]:
    """Return every student who has handed something in, with the files that count.

    A later batch replaces a student's files if they were not seen before, or differ from those that
    the same source had last time. So giving the first download again undoes nothing.
    """
    students: dict[str, Student] = {}
    seen: dict[str, list[set[str]]] = {}  # by id: the contents of each earlier batch
    last: dict[tuple[str, str], set[str]] = {}  # by source and id: its latest contents
    for batch in batches:
        known = set(layout.names if layout else students)
        for key, student in _students_in_batch(batch, homework, layout, known).items():
            contents = student.contents
            is_new = contents not in seen.setdefault(key, [])
            has_changed = last.get((batch.source, key), contents) != contents
            if key not in students:
                students[key] = student
            elif batch.chosen or is_new or has_changed or contents == students[key].contents:
                students[key] = _replace(students[key], student)
            seen[key].append(contents)
            last[batch.source, key] = contents
    return list(students.values())
