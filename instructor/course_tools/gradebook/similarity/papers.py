"""A class's work as tokens, and the runs that anyone may have."""

import re
from dataclasses import dataclass

from course_tools.gradebook import written_answers
from course_tools.gradebook.similarity import answers, tokens
from course_tools.gradebook.similarity.tokens import Run, Text
from course_tools.records import Mark, Release, Submission, who

_VALUE = re.compile(r"[-=\[{]|'.*'|[0-9].*|True|False|None|\.(array|int64|float64)")


@dataclass(eq=False)
class Paper:
    """The work of a student or a team; or the solution, which is nobody's."""

    marks: list[Mark]
    texts: dict[str, Text]

    def __str__(self) -> str:
        return " + ".join(map(who, self.marks))


def _imported(code: str) -> frozenset[str]:
    imports = re.findall(r"^from \S+ import (\([^)]*|.*)", code, re.MULTILINE)
    return frozenset(re.findall(r"\w+", " ".join(imports)))


class Papers:
    def __init__(self, marks: list[Mark], release: Release, solution: Submission | None) -> None:
        self.release, self.asked = release, answers.names(marks, release)
        self.library = _imported("\n".join([*release.blank.given, *release.blank.stubs]))
        teams: dict[tuple[str, str], list[Mark]] = {}
        for mark in (mark for mark in marks if mark.code or mark.written):
            teams.setdefault((mark.team, "" if mark.team else mark.id), []).append(mark)
        self.papers = [Paper(team, self._texts(team[0])) for team in teams.values()]
        self.solution, self.given = None, self._released()
        if solution:
            guides = written_answers.answers(solution, release).texts
            self.solution = Paper(
                [], self._texts(Mark("", "", submission=solution, written=guides))
            )
            self.given |= self._right_values(self.solution)
            self._drop_plain_values(self.solution)

    def _texts(self, mark: Mark) -> dict[str, Text]:
        release = self.release
        code = answers.code(mark.submission, self.asked, release) if mark.submission else mark.code
        texts = {q: tokens.code(code.get(q, ""), self.library) for q in release.points}
        return texts | {q: tokens.words(mark.written.get(q, "")) for q in release.written}

    def _released(self) -> set[Run]:
        release = self.release
        prose = [*release.prose, *(question.statement for question in release.written.values())]
        quoted = [part for text in prose for part in re.findall(r"`+([^`]+)`", text)]
        code = [*release.blank.given, *release.blank.stubs, *quoted]
        texts = [*(tokens.code(text, self.library) for text in code), *map(tokens.words, prose)]
        return {run for text in texts for run in text.runs}

    def _right_values(self, solution: Paper) -> set[Run]:
        """Whoever works out the right numbers has the solution's."""
        runs = (run for question in self.release.points for run in solution.texts[question].runs)
        return {run for run in runs if all(map(_VALUE.fullmatch, run[1:]))}

    def _drop_plain_values(self, solution: Paper) -> None:
        """Where the answer is nothing but values, no way of writing them down tells anything."""
        for question in self.release.points:
            right = set(solution.texts[question].tokens)
            if right and all(map(_VALUE.fullmatch, right - {"name"})):
                for paper in [*self.papers, solution]:
                    paper.texts[question] = tokens.code("")

    def answers_to(self, question: str) -> list[Text]:
        return [paper.texts[question] for paper in self.papers]
