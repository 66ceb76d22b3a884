"""Rows of totals and means, which are no examples.

A name is not enough, since Total is a company and Average a grade: the numbers must bear it out.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from course_utils.settings import tr
from course_utils.tables.cells import Cells
from course_utils.tables.columns import Columns
from course_utils.tables.wording import some

Statistic = Callable[[np.ndarray], Any]

_SUM = r"""(grand\ |sub[ -]?|sous-|column\ )?(totals?|totale[sn]?|totaux|totaal)(\W.{0,30})?
    | .{1,30}(\ total|\ ergebnis|汇总|[合小][计計]) | sum | overall | all | σ | somme | ensemble
    | (gesamt|zwischen)?summe | (ins)?gesamt(ergebnis)? | suma | somm?a | итого | всего | 합계
    | [合总總共小累]\ ?[计計] | [总總][和数數分额額] | [汇匯彙加][总總] | 求和 | 全部"""
_MEAN = r"""mean | average | avg | mittel(wert)? | durchschnitt | ø | moyenne | promedio
    | m[eé]dia | среднее | 평균 | 平\ ?均[值値数數分]? | 均值"""
_NAMES: dict[str, list[Statistic]] = {
    _SUM: [np.sum, np.mean],
    _MEAN: [np.mean],
    r"m[eé]dian[ae]? | 中位[数數]": [np.median],
    r"m[ií]n(imum|imo)? | 最[小低][值値分]?": [np.min],
    r"m[aá]x(imum|imo)? | 最[大高][值値分]?": [np.max],
    r"std? | sd | st(d|andard)?\.?\ ?dev(iation)? | [标標][准準]差": [
        np.std,
        partial(np.std, ddof=1),
    ],
    r"count | anzahl | [计計][数數]": [len],
}
_MEANINGS = {
    re.compile(rf"({name})\ ?[:.]?(\ ?\(.*\))?", re.IGNORECASE | re.VERBOSE): statistics
    for name, statistics in _NAMES.items()
}
_ANY = re.compile("|".join(name.pattern for name in _MEANINGS), re.IGNORECASE | re.VERBOSE)


def _shows(cell: str, value: float, statistic: float) -> bool:
    """Whether the cell is the statistic, rounded to the cell's last digit."""
    decimals = re.search(r"[.,](\d+)\D*$", cell)
    last_digit = 0.1 ** (len(decimals[1]) if decimals else 0) / (100 if "%" in cell else 1)
    return abs(value - statistic) <= 0.51 * last_digit + 1e-9 * abs(value)


def _present(values: np.ndarray) -> np.ndarray:
    return values[~np.isnan(values)]


class _Numbers:
    def __init__(self, table: Columns, decimal: str | None) -> None:
        numeric = [j for j, cells in enumerate(table.cells) if cells.is_numeric]
        self.columns = [(table.cells[j], table.likely_values(j, decimal)) for j in numeric]
        self.in_row = np.zeros(len(table.lines), bool)
        for cells, _ in self.columns:
            self.in_row |= cells.numerals

    def _pairs(self, i: int, rows: np.ndarray) -> Iterator[tuple[Cells, float, np.ndarray]]:
        """For each number in row i: its column, its value, and the values in `rows`."""
        for cells, values in self.columns:
            if not np.isnan(values[i]) and len(others := _present(values[rows])) > 1:
                yield cells, values[i], others

    def sums_up(self, i: int, rows: np.ndarray, statistics: list[Statistic]) -> bool:
        """Whether half of row i is such statistics of `rows`. A rate, say, may be neither.

        A number that other rows hold too, as 1 among 0s and 1s, may match by chance.
        """
        pairs = list(self._pairs(i, rows))
        shown = [p for p in pairs if any(_shows(p[0][i], p[1], f(p[2])) for f in statistics)]
        times_held = [int(np.sum(xs == x)) for _, x, xs in shown]
        telling = 0 in times_held or (len(shown) == len(pairs) and times_held.count(1) > 1)
        return telling and len(shown) >= len(pairs) / 2

    def is_bare_sum(self, i: int, rows: np.ndarray, unnamed: bool) -> bool:
        """With no name to go by, all its numbers but one must be sums, beyond any other row's.

        A single sum is enough if the row is `unnamed`: it has a gap where no other row has.
        """
        n_sums, n_others = 0, 0
        for cells, x, xs in self._pairs(i, rows):
            is_sum = abs(x - xs.sum()) <= 1e-3 * abs(x) and _shows(cells[i], x, xs.sum())
            if not is_sum:
                n_others += 1
            elif len(xs) > 2 and abs(x) > np.abs(xs).max():
                n_sums += 1
            if n_others > 1:
                return False
        if n_others:  # the label, perhaps
            return n_others == 1 and n_sums >= 3
        return n_sums >= 2 or (n_sums == 1 and unnamed)


def _meant(table: Columns, i: int) -> list[Statistic]:
    row = [cells[i] for cells in table.cells]
    return [f for name, meant in _MEANINGS.items() if any(map(name.fullmatch, row)) for f in meant]


def _is_a_category(cells: Cells, found: np.ndarray) -> bool:
    """Subtotals recur too, but not by the thousand, and never in two rows running."""
    which = cells.distinct[0]
    return found.sum() > 1000 or bool(np.any(found[1:] & (which[1:] == which[:-1])))


def _named(table: Columns) -> np.ndarray:
    named = np.zeros(len(table.lines), bool)
    for cells in table.cells:
        found = cells.where(_ANY.fullmatch)
        if found.any() and not _is_a_category(cells, found):
            named |= found
    return named


def _misplaced(first: Cells) -> np.ndarray:
    """Such a name, in a first column that otherwise holds numbers, needs no proof."""
    found = first.where(_ANY.fullmatch)
    if not found.any():
        return found
    return found & (first.is_numeric and first.n_distinct(found) == found.sum() < len(first) / 3)


def _with_a_name(table: Columns, numbers: _Numbers, named: np.ndarray) -> np.ndarray:
    """Each may sum up all the plain rows, or the run of them above it, or the run below."""
    found, plain = np.zeros_like(named), np.flatnonzero(~named)
    at = np.flatnonzero(named)
    runs = np.split(plain, np.searchsorted(plain, at))
    for k, i in enumerate(at.tolist()):
        above = next((run for run in runs[k::-1] if len(run)), plain)
        groups = [above, runs[k + 1]]
        if k == 0 or i > plain.max(initial=0):
            groups.append(plain)
        found[i] = any(numbers.sums_up(i, rows, _meant(table, i)) for rows in groups)
    inner = at[(at > plain.min(initial=0)) & (at < plain.max(initial=0))]
    if 2 * found[inner].sum() <= len(inner):  # a category, in which some matched by chance
        found[inner] = False
    return found


def _without_a_name(table: Columns, numbers: _Numbers, plain: np.ndarray) -> list[int]:
    """The sum in the first or the last row, and any mean in the row after it."""
    rows = np.flatnonzero(plain & numbers.in_row)
    if len(rows) < 4:
        return []
    for (i, *after), others in [
        (rows[-1:], rows[:-1]),
        (rows[-2:], rows[:-2]),
        (rows[:1], rows[1:]),
    ]:
        unnamed = any(cells.gaps[i] and not cells.gaps[others].any() for cells in table.cells)
        means = (numbers.sums_up(k, others, [np.mean]) for k in after)
        if numbers.is_bare_sum(i, others, unnamed) and all(means):
            return [i, *after]
    return []


def drop(table: Columns, decimal: str | None) -> None:
    numbers = _Numbers(table, decimal)
    named = _named(table)
    with np.errstate(all="ignore"):  # sums may overflow
        found = _with_a_name(table, numbers, named) | _misplaced(table.cells[0])
        found[_without_a_name(table, numbers, ~named)] = True
    if named[-1] and not found[-1] and numbers.in_row[-1] and np.all(found[:-1] == named[:-1]):
        table.notes.append(
            tr(
                f"Kept line {table.lines[-1]}; if it is a total or a mean, delete it.",
                f"已保留第 {table.lines[-1]} 行；如果它是合计或平均值，请删除。",
            )
        )
    if lines := table.lines[found].tolist():
        table.notes.append(
            tr(
                f"Dropped {len(lines)} row(s) of totals or means: line {some(lines)}.",
                f"已丢弃 {len(lines)} 行（合计或平均值）：第 {some(lines)} 行。",
            )
        )
        table.keep(~found)
