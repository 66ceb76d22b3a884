"""Tokenise the answers of a whole class, and find the n-grams that anyone may have."""

import re
from dataclasses import dataclass

from course_tools.gradebook import written_answers
from course_tools.gradebook.similarity import question_code, tokens
from course_tools.gradebook.similarity.tokens import Ngram, TokenisedText
from course_tools.records import Mark, Release, Submission, who

_VALUE = re.compile(r"[-=\[{]|'.*'|[0-9].*|True|False|None|\.(array|int64|float64)")


@dataclass(eq=False)
class Work:
    """The answers of a student or a team, by question. The solution is a `Work` with no marks."""

    marks: list[Mark]
    texts: dict[str, TokenisedText]

    def __str__(self) -> str:
        return " + ".join(map(who, self.marks))


def _imported_names(code: str) -> frozenset[str]:
    imports = re.findall(r"^from \S+ import (\([^)]*|.*)", code, re.MULTILINE)
    return frozenset(re.findall(r"\w+", " ".join(imports)))


class Corpus:
    """The `works` of a class, the `solution`, and the `given` n-grams, which are no evidence."""

    def __init__(self, marks: list[Mark], release: Release, solution: Submission | None) -> None:
        self.release, self.asked = release, question_code.answer_names(marks, release)
        self.library = _imported_names("\n".join([*release.blank.given, *release.blank.stubs]))
        teams: dict[tuple[str, str], list[Mark]] = {}
        for mark in (mark for mark in marks if mark.code or mark.written):
            teams.setdefault((mark.team, "" if mark.team else mark.id), []).append(mark)
        self.works = [Work(team, self._tokenise(team[0])) for team in teams.values()]
        self.solution, self.given = None, self._released_ngrams()
        if solution:
            guides = written_answers.find(solution, release).texts
            self.solution = Work(
                [], self._tokenise(Mark("", "", submission=solution, written=guides))
            )
            self.given |= self._correct_value_ngrams(self.solution)
            self._drop_plain_values(self.solution)

    def _tokenise(self, mark: Mark) -> dict[str, TokenisedText]:
        release = self.release
        code = (
            question_code.extract(mark.submission, self.asked, release)
            if mark.submission
            else mark.code
        )
        texts = {q: tokens.code(code.get(q, ""), self.library) for q in release.points}
        return texts | {q: tokens.words(mark.written.get(q, "")) for q in release.written}

    def _released_ngrams(self) -> set[Ngram]:
        """Return the n-grams of the code and prose that students were handed."""
        release = self.release
        prose = [*release.prose, *(question.statement for question in release.written.values())]
        quoted = [part for text in prose for part in re.findall(r"`+([^`]+)`", text)]
        code = [*release.blank.given, *release.blank.stubs, *quoted]
        texts = [*(tokens.code(text, self.library) for text in code), *map(tokens.words, prose)]
        return {ngram for text in texts for ngram in text.ngrams}

    def _correct_value_ngrams(self, solution: Work) -> set[Ngram]:
        """Return the solution's n-grams of plain values, which every right answer has."""
        ngrams = (
            ngram for question in self.release.points for ngram in solution.texts[question].ngrams
        )
        return {ngram for ngram in ngrams if all(map(_VALUE.fullmatch, ngram[1:]))}

    def _drop_plain_values(self, solution: Work) -> None:
        """Blank the questions whose answer is only values, since those show no copying."""
        for question in self.release.points:
            right = set(solution.texts[question].tokens)
            if right and all(map(_VALUE.fullmatch, right - {"name"})):
                for work in [*self.works, solution]:
                    work.texts[question] = tokens.code("")

    def answers_to(self, question: str) -> list[TokenisedText]:
        return [work.texts[question] for work in self.works]
