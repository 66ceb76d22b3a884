"""Random sequences of marking, saving, loading, correcting, resubmitting and regrading.

The oracle knows nothing of files, stamps or digests. It keeps sets of `Said`: what each computer,
each marks file and the output folder have heard so far.
"""

import csv
import os
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

import generated_class as made
import pytest
from classroom import rows
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from marking import Homework, Tab

from course_tools.gradebook.marks_files import MarkLine, checksum

IDS, QUESTIONS = ["1001", "1002"], ["w1", "q5", "total"]
COMPUTERS = {"office": "Ann", "home": "Ann", "lab": "Bob", "desk": "instructor"}


@dataclass(frozen=True)
class Said:
    time: int
    person: str
    answer: tuple[str, str]  # the id and the question
    score: str
    comment: str
    seen: tuple  # what the answer was


@dataclass(frozen=True)
class Work:
    text: int = 0  # each is the number of a variant
    helper: int = 0
    other_cell: int = 0
    tests_gave: int = 0

    def seen(self, question):
        if question == "total":
            return (self,)
        return (self.text,) if question == "w1" else (self.helper, self.tests_gave)


def latest(heard, person, answer):
    own = [said for said in heard if (said.person, said.answer) == (person, answer)]
    return max(own, key=lambda said: said.time, default=None)


def verdict(heard, answer, work):
    """Return an answer's score or None, whether it holds back the total, and its comments."""
    said = list(filter(None, (latest(heard, person, answer) for person in {*COMPUTERS.values()})))
    current = [one for one in said if one.seen == work.seen(answer[1])]
    final = [one for one in current if one.person == "instructor" and one.score]
    scores = {float(one.score) for one in final or current if one.score}
    comments = {one.comment for one in final} - {""} or {one.comment for one in current} - {""}
    if len(scores) == 1:
        return scores.pop(), False, comments
    return None, any(one.score for one in said), comments


class SimulatedComputer:
    """Writes the files that the marking page would, without the cost of a browser."""

    def __init__(self, course, person):
        self.course, self.person, self.lines = course, person, {}

    def _take(self, lines):
        for line in lines:
            known = self.lines.setdefault((line.student_id, line.question), line)
            self.lines[line.student_id, line.question] = max(known, line, key=lambda x: x.time)

    def open(self):
        homework = self.course.homework
        self.versions = {mark.id: mark.graded_version for mark in homework.graded.values()}
        self._take(x for m in homework.manual.markers if m.name == self.person for x in m.lines)

    def enter(self, answer, score, comment):
        version = self.versions[answer[0]]
        self._take([MarkLine(*answer, score, comment, version, time=next(self.course.clock))])

    def save(self, path):
        saved = next(self.course.clock)
        table = [["student_id", "question", "score", "comment", "submission", "stamp"]]
        for answer, x in self.lines.items():
            stamp = f"t{x.time} {checksum(x)} {saved} {len(self.lines)} 1/1"
            table.append([*answer, x.score_text, x.comment, x.submission, stamp])
        self.course.write(path, table)

    def load_from(self, other):
        self._take(other.lines.values())


class BrowserComputer:
    def __init__(self, course, person, profile):
        self.course, self.person, self.tab = course, person, None
        self.profile = profile

    def open(self):
        if self.tab:
            self.tab.page.close()
        self.tab = Tab(self.profile, self.course.homework, self.person)

    def enter(self, answer, score, comment):
        self.tab.question("Totals" if answer[1] == "total" else answer[1])
        self.tab.student(IDS.index(answer[0]))
        self.tab.page.fill("#score", score)
        self.tab.page.fill("#comment", comment)

    def save(self, path):
        self.tab.save(self.course.homework.out).replace(path)

    def load_from(self, other):
        path = other.tab.save(self.course.homework.out)
        self.tab.page.evaluate("document.getElementById('status').textContent = ''")
        self.tab.load(path)


class Course:
    """Does each step to the real class and to the oracle, and compares them after each run."""

    def __init__(self, folder, new_computer, is_simulated):
        self.homework, self.is_simulated = Homework(folder, len(IDS)), is_simulated
        self.clock, self.new_computer = count(1000, 1000), new_computer
        self.work, self.heard, self.in_file = dict.fromkeys(IDS, Work()), set(), {}
        self.computers, self.knows, self.shows = {}, {}, {}
        self.grade()

    def write(self, path, table):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
        if self.is_simulated:
            os.utime(path, ns=(0, next(self.clock) * 10**6))

    def grade(self):
        for place, (key, work) in enumerate(self.work.items()):
            texts = {"w1": f"{key} {work.text}", "q1": f"h = {work.helper}, {work.other_cell}"}
            mark = self.homework.marks[place] = made.mark(key, made.solution_work() | texts)
            question = mark.result.questions["q5"]
            question.score, question.rests_on = work.tests_gave, f"helper {work.helper}"
        self.homework.grade(page=not self.is_simulated)
        self.heard = self.heard.union(*self.in_file.values())
        self.last_graded = dict(self.work)
        for key, question in product(IDS, QUESTIONS):
            mark = self.homework.graded[key]
            comments = set(mark.comments.get(question, []))
            found = mark.entered.get(question), question in mark.unsettled, comments
            assert found == verdict(self.heard, (key, question), self.work[key])
            assert mark.total is None or not mark.unsettled

    def open(self, name):
        if name not in self.computers:
            self.computers[name] = self.new_computer(self, COMPUTERS[name])
        self.computers[name].open()
        self.knows[name] = self.knows.get(name, set()) | self.heard
        self.shows[name] = self.last_graded

    def enter(self, name, answer, score, comment):
        if name not in self.computers:
            self.open(name)
        seen = self.shows[name][answer[0]].seen(answer[1])
        known = latest(self.knows[name], COMPUTERS[name], answer)
        if (score, comment) != ((known.score, known.comment) if known else ("", "")):
            self.computers[name].enter(answer, score, comment)
            self.knows[name].add(
                Said(next(self.clock), COMPUTERS[name], answer, score, comment, seen)
            )

    def _has_marks(self, name):
        return any(said.person == COMPUTERS[name] for said in self.knows.get(name, ()))

    def save(self, name, suffix):
        if self._has_marks(name):
            self.computers[name].save(path := self.homework.file(COMPUTERS[name] + suffix))
            self.in_file[path] = {s for s in self.knows[name] if s.person == COMPUTERS[name]}

    def load(self, name, source):
        if self._has_marks(source):
            if name not in self.computers:
                self.open(name)
            self.computers[name].load_from(self.computers[source])
            self.knows[name] |= {s for s in self.knows[source] if s.person == "Ann"}

    def correct(self, person, index, score):
        """Change a line's score in a spreadsheet, or delete the line if the score is None."""
        if (path := self.homework.file(person)) not in self.in_file:
            return
        if score is None:
            self.grade()  # nothing can be known of a line that no run has read
        table = rows(path)
        row = table[1 + index % (len(table) - 1)] if table[1:] else None
        if not row or not row[2] or row[2] == score:
            return
        before = latest(self.in_file[path], person, answer := tuple(row[:2]))
        if score is None:
            table.remove(row)
        row[2:4] = [score or "", row[3] if score else ""]
        self.write(path, table)
        edited = replace(before, time=next(self.clock), score=row[2], comment=row[3])
        self.in_file[path] = {s for s in self.in_file[path] if s.answer != answer} | {edited}
        self.grade()

    def change(self, key, part, variant):
        """Resubmit with one part changed, or regrade, where the part is `tests_gave`."""
        self.work[key] = replace(self.work[key], **{part: variant})
        self.grade()


def step(name, *arguments):
    return st.tuples(st.just(name), *map(st.sampled_from, arguments))


ANSWERS = [("1001", "q5"), ("1001", "w1"), ("1001", "total"), ("1002", "q5")]
ENTER = step("enter", list(COMPUTERS), ANSWERS, ["2", "3", ""], ["", 'Why, "x"?'])
SAVE = step("save", list(COMPUTERS), ["", "", " (1)"])
STEPS = st.one_of(
    ENTER.map(lambda one: [one]),
    ENTER.map(lambda one: [one, ("save", one[1], ""), ("grade",)]),
    SAVE.map(lambda one: [one, ("grade",)]),
    SAVE.map(lambda one: [one]),
    step("open", list(COMPUTERS)).map(lambda one: [one]),
    st.sampled_from([[("load", "office", "home")], [("load", "home", "office")]]),
    step("correct", ["Ann", "Bob"], [0, 1, 2], ["2", "4", None]).map(lambda one: [one]),
    step("change", IDS, ["text", "helper", "other_cell", "tests_gave"], [0, 1]).map(lambda x: [x]),
)


def play(steps, new_computer, is_simulated):
    with TemporaryDirectory() as folder:
        course = Course(Path(folder), new_computer, is_simulated)
        for name, *arguments in (one for group in steps for one in group):
            getattr(course, name)(*arguments)
        for name in COMPUTERS:
            course.save(name, "")
            course.grade()


@settings(max_examples=100)
@given(st.lists(STEPS, min_size=10, max_size=30))
def test_marks_are_right_after_any_sequence_of_steps(steps):
    play(steps, SimulatedComputer, is_simulated=True)


@pytest.mark.slow
@settings(
    max_examples=4,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    phases=["generate"],
)
@given(steps=st.lists(STEPS, min_size=20, max_size=25))
def test_the_same_holds_with_the_real_page(computer, steps):
    with ExitStack() as profiles:

        def new_computer(course, person):
            return BrowserComputer(course, person, profiles.enter_context(computer()))

        play(steps, new_computer, is_simulated=False)
