"""From columns to a data frame that keeps text, gaps and any label."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from course_utils.settings import tr
from course_utils.tables import dates, labels, units
from course_utils.tables.cells import Cells
from course_utils.tables.codes import measured
from course_utils.tables.columns import Columns, Key
from course_utils.tables.identifiers import is_identifier
from course_utils.tables.layout import Expected
from course_utils.tables.opening import Unsuited, asked_for, opened, without
from course_utils.tables.wording import some

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["number", "date", "text"]


class _Column(NamedTuple):
    """How a training file's column was read, so that another file's is read alike."""

    name: str
    position: int
    kind: Kind
    spellings: dict[str, str]
    marks: set[str]
    day_first: bool | None
    unit: str
    numbers: np.ndarray | None = None


class _Plan(NamedTuple):
    label: _Column
    features: list[_Column]
    header: list[str]
    named: bool


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A table's features, as floats (NaN for a gap) or as text (None), and its labels.

    `values` has the labels as floats, if they are numbers. `lines` has each row's line in the file.
    For a file without labels, `header` and `cells` have its rows, with all their columns, and
    `separator` and `decimal` say how to write more of the same.
    """

    X: "pd.DataFrame"
    labels: np.ndarray | None
    values: np.ndarray | None
    label_name: str
    lines: np.ndarray
    notes: list[str]
    _plan: _Plan
    header: list[str] = field(default_factory=list)
    cells: list[list[str]] = field(default_factory=list)
    separator: str | None = None
    decimal: str = "."

    def __repr__(self) -> str:
        N, names = len(self.X), some(list(self.X.columns), 12)
        summary = tr(
            f"{N} rows. Label: {self.label_name}. Features: {names}.",
            f"共 {N} 行。标签：{self.label_name}。特征：{names}。",
        )
        return "\n".join([summary, *self.notes])


def _words_belong(cells: Cells) -> bool:
    """As in 2, 3, 4, 5more, or in tickets with and without letters. Otherwise they are strays."""
    n_words, n_filled = cells.words.sum(), (~cells.gaps).sum()
    if n_words < 3:
        return False
    n_levels = cells.n_distinct(cells.numerals)
    few_levels = n_levels <= min(12, cells.numerals.sum() / 2) and n_words >= n_filled / 50
    return few_levels or cells.n_distinct(cells.words) > max(10, n_filled / 10)


def _kind(cells: Cells) -> Kind:
    if cells.is_numeric and not _words_belong(cells):
        return "number"
    return "date" if dates.are_dates(cells) else "text"


def _label_kind(cells: Cells) -> Kind:
    """In 0, 0, 0, ill the word is one of the two classes."""
    if _kind(cells) != "number":
        return "text"
    return "text" if cells.words.any() and cells.n_distinct(cells.numerals) < 2 else "number"


def _has_own_mark(table: Columns, j: int) -> bool:
    return bool(table.cells[j].marks) or len(table.proved(j)) == 1


def _numbers(table: Columns, j: int, like: _Column, decimal: str | None) -> np.ndarray:
    if like.kind == "date":
        shown = dates.day_comes_first(table.cells[j])
        return dates.days(table.cells[j], like.day_first if shown is None else shown)
    if not decimal and not _has_own_mark(table, j) and len(like.marks) == 1:
        [decimal] = like.marks
    return measured(table, j, decimal, like.numbers)


def _feature(
    table: Columns, j: int, like: _Column, decimal: str | None
) -> tuple[np.ndarray, _Column]:
    cells, name = table.cells[j], table.names[j]
    if like.kind == "text":
        words, spellings = labels.spelled(cells, like.spellings)
        return words, like._replace(spellings=spellings)
    values = _numbers(table, j, like, decimal)
    unread = values if like.kind == "date" else table.likely_values(j, decimal)
    if (stray := np.isnan(values) & np.isnan(unread) & ~cells.gaps).any():
        first, lines = cells[stray.argmax()][:40], some(table.lines[stray])
        table.notes.append(
            tr(
                f"Took text in {name}, such as {first!r}, for a gap: line {lines}.",
                f"已把 {name} 中的文字（如 {first!r}）当作缺失值：第 {lines} 行。",
            )
        )
    return values, like._replace(numbers=values)


def _label(
    table: Columns, j: int, like: _Column, decimal: str | None
) -> tuple[np.ndarray, np.ndarray | None, _Column]:
    """The classes and the values, on the rows that have one. The table loses its other rows."""
    cells, name = table.cells[j], table.names[j]
    classes, spellings = labels.spelled(cells, like.spellings)
    values = _numbers(table, j, like, decimal) if like.kind == "number" else None
    keep = classes.astype(bool) if values is None else ~np.isnan(values)
    if not keep.any():
        raise ValueError(labels.too_few([], name))
    if lines := table.lines[~keep].tolist():
        table.notes.append(
            tr(
                f"Dropped {len(lines)} row(s) without a label in {name}: line {some(lines)}.",
                f"已丢弃 {len(lines)} 行（{name} 中没有标签）：第 {some(lines)} 行。",
            )
        )
    table.keep(keep)
    values = None if values is None else values[keep]
    return classes[keep], values, like._replace(spellings=spellings, numbers=values)


def _data_frame(names: Sequence[str], columns: Sequence[np.ndarray]) -> "pd.DataFrame":
    """A second column named x is x (2)."""
    import pandas as pd

    series: dict[str, pd.Series] = {}
    for name, column in zip(names, columns, strict=True):
        unique, n = name, 1
        while unique in series or (n > 1 and unique in names):
            n += 1
            unique = f"{name} ({n})"
        series[unique] = pd.Series(column, dtype=column.dtype)
    return pd.DataFrame(series)


def _features(table: Columns, label: int) -> list[int]:
    others = [j for j in range(len(table.names)) if j != label]
    why = {}
    for j in others:
        if table.cells[j].gaps.all():
            why[j] = tr("empty", "空列")
        elif len(others) > 1 and is_identifier(table, j):
            why[j] = tr("a row index", "行号")
    try:
        return without(table, others, why)
    except Unsuited as error:  # it suits no other reader either
        raise ValueError(str(error)) from None


def _note_dates(table: Columns, features: Sequence[_Column]) -> None:
    if read := [c.name for c in features if c.kind == "date"]:
        table.notes.append(
            tr(
                f"Dates became days since 1970: {some(read)}.",
                f"日期已换算成自 1970 年起的天数：{some(read)}。",
            )
        )
    text = [c for c in features if c.kind == "text"]
    if unread := [c.name for c in text if dates.look_like_dates(table.cells[c.position])]:
        table.notes.append(
            tr(
                f"Dates stayed text in {some(unread)}; write 2024-01-31 to use their order.",
                f"{some(unread)} 中的日期仍是文本；写成 2024-01-31 的形式才能利用其先后顺序。",
            )
        )


def _take_off(table: Columns, unit_of: dict[int, str]) -> None:
    for j, unit in unit_of.items():
        table.cells[j] = units.removed(table.cells[j], unit)
    if named := [f"{table.names[j]} ({unit})" for j, unit in unit_of.items() if unit]:
        table.notes.append(
            tr(f"Read as numbers with a unit: {some(named)}.", f"已读作带单位的数：{some(named)}。")
        )


def _decimal_mark(table: Columns, positions: list[int], plan: _Plan) -> str:
    """That of the file's own features or, if they show none, of the training file's."""
    own = set().union(*(table.cells[j].marks for j in positions))
    trained = set().union(*(column.marks for column in [*plan.features, plan.label]))
    return "," if (own or trained) == {","} else "."


def frame_of(table: Columns, at: int, chosen: list[int] | None, decimal: str | None) -> Frame:
    def column(j: int, kind: Kind) -> _Column:
        marks = set(decimal or table.proved(j)) if kind == "number" else set()
        day_first = dates.day_comes_first(table.cells[j]) if kind == "date" else None
        return _Column(table.names[j], j, kind, {}, marks, day_first, unit_of[j])

    chosen = chosen or _features(table, at)
    unit_of = {j: units.shared(table.cells[j]) for j in [at, *chosen]}
    _take_off(table, unit_of)
    classes, values, label = _label(table, at, column(at, _label_kind(table.cells[at])), decimal)
    if len(different := set(classes)) < 2:
        raise ValueError(labels.too_few(list(different), label.name))
    read = [_feature(table, j, column(j, _kind(table.cells[j])), decimal) for j in chosen]
    columns, features = zip(*read, strict=True)
    _note_dates(table, features)
    X = _data_frame([c.name for c in features], columns)
    plan = _Plan(label, list(features), table.names, table.has_header)
    return Frame(X, classes, values, label.name, table.lines, table.notes, plan)


def load_frame(
    path: str | PathLike[str],
    *,
    label: Key | None = None,
    features: Sequence[Key] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Frame:
    """Read what `load_table` reads, but keep columns of text, rows with gaps, and any label."""
    with opened(path, sheet, decimal, encoding) as table:
        return frame_of(table, *asked_for(table, label, features), decimal)


def _by_name(table: Columns, plan: _Plan, wanted: list[_Column]) -> list[int]:
    def position(column: _Column) -> int | None:
        """The second column of a name goes with the training file's second."""
        for spelling in (str, str.casefold):
            name = spelling(column.name)
            found = [j for j, other in enumerate(table.names) if spelling(other) == name]
            rank = [*map(spelling, plan.header[: column.position])].count(name)
            if rank < len(found):
                return found[rank]
        return None

    found = [position(column) for column in wanted]
    if missing := [c.name for c, j in zip(wanted, found, strict=True) if j is None]:
        raise ValueError(
            tr(
                f"it lacks the training file's column {some(missing)}; "
                f"its columns are {some(table.names, 20)}",
                f"缺少训练文件中的列 {some(missing)}；现有的列是 {some(table.names, 20)}",
            )
        )
    return [j for j in found if j is not None]


def _by_position(table: Columns, plan: _Plan, wanted: list[_Column]) -> list[int]:
    """Without names, the columns must be the training file's, or those less the label."""
    width, full, label = len(table.names), len(plan.header), plan.label.position
    if width == full:
        return [c.position for c in wanted]
    if width == full - 1 and label not in [c.position for c in wanted]:
        return [c.position - 1 if c.position > label else c.position for c in wanted]
    raise ValueError(
        tr(
            f"it has {width} column(s), but the training file has {full}: {some(plan.header, 20)}",
            f"它有 {width} 列，而训练文件有 {full} 列：{some(plan.header, 20)}",
        )
    )


def frame_like(
    train: Frame,
    path: str | PathLike[str],
    *,
    labelled: bool,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Frame:
    """Another file, with the columns, kinds and spellings of `train`: to test, or to predict."""
    plan = train._plan
    wanted = [*plan.features, plan.label] if labelled else plan.features
    names = frozenset(c.name.casefold() for c in wanted if plan.named)
    words = frozenset(word for c in [*plan.features, plan.label] for word in c.spellings)
    expected = Expected(names, words, len(plan.header))
    with opened(path, sheet, decimal, encoding, expected=expected, every_row=not labelled) as table:
        locate = _by_name if plan.named and table.has_header else _by_position
        positions = locate(table, plan, wanted)
        cells = [] if labelled else [list(row) for row in zip(*table.cells, strict=True)]
        _take_off(table, {j: like.unit for j, like in zip(positions, wanted, strict=True)})
        classes, values = None, None
        if labelled:
            classes, values, _ = _label(table, positions.pop(), plan.label, decimal)
        elif table.overlong:
            raise ValueError(
                tr(
                    f"line {some(table.overlong)} has more cells than the table has columns",
                    f"第 {some(table.overlong)} 行的单元格比表格的列还多",
                )
            )
        pairs = zip(positions, plan.features, strict=True)
        columns = [_feature(table, j, like, decimal)[0] for j, like in pairs]
    X = _data_frame(list(train.X.columns), columns)
    mark = decimal or _decimal_mark(table, positions, plan)
    as_typed = table.names, cells, table.separator, mark
    return Frame(X, classes, values, train.label_name, table.lines, table.notes, plan, *as_typed)
