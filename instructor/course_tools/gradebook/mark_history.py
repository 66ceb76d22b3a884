"""Keep each person's latest mark on each answer, in whatever order their files arrive.

A file that the marking page saved may be older than what a run has already read, since the page
may have been open for days. So each of its lines counts only if it is the newest. Any other change
to a file was made by hand, and counts from now: that includes deleting a line.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from course_tools.gradebook.marks_files import MarkLine, MarksFile


@dataclass
class Snapshot:
    """A marks file as the last run read it."""

    saved: int = 0
    lines: list[MarkLine] = field(default_factory=list)


@dataclass
class History:
    """What `class.json` keeps about one person's marks."""

    latest: list[MarkLine] = field(default_factory=list)
    files: dict[str, Snapshot] = field(default_factory=dict)  # by name


@dataclass
class Marker:
    """A person, their files, and their latest lines, including those that withdraw a mark."""

    name: str
    files: list[MarksFile]
    lines: list[MarkLine]
    not_on_file: list[MarkLine]  # the latest lines that are newer than all of the files


def by_answer(lines: Iterable[MarkLine]) -> dict[tuple[str, str], list[MarkLine]]:
    """Group lines by student id and question."""
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.student_id, line.question].append(line)
    return dict(grouped)


def _time(lines: list[MarkLine]) -> int:
    return max((line.time for line in lines), default=-1)


def _content(lines: list[MarkLine]) -> list[tuple[str, str, str]]:
    return [(line.plain_score, line.comment, line.error) for line in lines if not line.is_blank]


def _is_edited(lines: list[MarkLine], before: list[MarkLine]) -> bool:
    """Return whether the lines about an answer say something else than at the last run.

    Saving in a spreadsheet is no edit, though it may respell a number or drop a column.
    """
    new_versions = {line.submission for line in lines} - {"", *(old.submission for old in before)}
    return len(lines) != len(before) or _content(lines) != _content(before) or bool(new_versions)


def _merge(history: History, file: MarksFile) -> None:
    """Update a person's latest lines with what is new in one of their files."""
    snapshot = history.files.get(file.name, Snapshot())
    is_new_save = file.saved not in (0, snapshot.saved)
    latest, before, now = map(by_answer, (history.latest, snapshot.lines, file.lines))
    for answer in now | before:
        lines, known = now.get(answer, []), _time(latest.get(answer, []))
        if is_new_save and lines:
            if _time(lines) >= known:
                latest[answer] = lines
        elif is_new_save and not (file.deleted > 0 and known <= file.saved):
            continue  # the page never had this line
        elif _is_edited(lines, before.get(answer, [])):
            time = max(file.modified, known + 1)
            latest[answer] = [replace(line, time=time) for line in lines or [MarkLine(*answer)]]
    history.latest = [line for lines in latest.values() for line in lines]
    history.files[file.name] = Snapshot(file.saved or snapshot.saved, file.lines)


def _marker(history: History, files: list[MarksFile]) -> Marker:
    """Merge one person's files into their history, and return their latest lines."""
    for file in sorted((file for file in files if not file.error), key=lambda file: file.saved):
        _merge(history, file)
    history.files = {f.name: history.files[f.name] for f in files if f.name in history.files}
    marker = Marker(files[0].marker, files, [], [])
    on_file = [by_answer(file.lines) for file in files]
    for answer, lines in by_answer(map(replace, history.latest)).items():
        marker.lines += lines
        copies = [found.get(answer, []) for found in on_file]
        copy = next((found for found in copies if _content(found) == _content(lines)), None)
        for line in lines:
            line.location = f"an earlier {files[0].name}"
        for line, on_disk in zip(lines, copy or [], strict=False):
            line.location = on_disk.location
        if copy is None and not any(file.error for file in files):
            marker.not_on_file += lines
    return marker


def update(histories: dict[str, History], files: list[MarksFile]) -> list[Marker]:
    """Bring `histories` up to date with the marks folder, and return each person's latest lines.

    A person who no longer has any file is forgotten, and so are their marks.
    """
    files_of = defaultdict(list)
    for file in files:  # Ann.csv and ann.csv are one file on Windows
        files_of[unicodedata.normalize("NFC", file.marker).lower()].append(file)
    for key in histories.keys() - files_of.keys():
        del histories[key]
    return [_marker(histories.setdefault(key, History()), own) for key, own in files_of.items()]
