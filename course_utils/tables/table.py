"""From columns to X and y, with a note on all that was left out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from course_utils.settings import tr
from course_utils.tables import labels, numbers
from course_utils.tables.codes import measured
from course_utils.tables.columns import Columns, Key
from course_utils.tables.frame import frame_of
from course_utils.tables.identifiers import is_identifier
from course_utils.tables.layout import Expected
from course_utils.tables.opening import MAX_BYTES, Unsuited, asked_for, opened, without
from course_utils.tables.wording import some

_YES = {"yes", "y", "true", "t", "positive", "pos", "是", "有", "阳性"}


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """X, y (+1 where the label is `positive`), the columns' names, and notes on the reading."""

    X: np.ndarray
    y: np.ndarray
    feature_names: list[str]
    label_name: str
    positive: str
    notes: list[str]
    _classes: frozenset[str] = field(default=frozenset())
    _positions: tuple[int, ...] = ()  # the label's, then the features'
    _named: bool = True
    _ignored_text: Sequence[str] = ()

    def __repr__(self) -> str:
        N, names, plus = len(self.y), some(self.feature_names, 12), int(np.sum(self.y > 0))
        summary = tr(
            f"{N} rows, {plus} with {self.label_name} = {self.positive} (+1). Features: {names}.",
            f"共 {N} 行，{plus} 行的 {self.label_name} = {self.positive}（+1）。特征：{names}。",
        )
        return "\n".join([summary, *self.notes])


def _positive(classes: list[str], name: str, positive: object) -> str:
    if len(classes) < 2:
        raise Unsuited(labels.too_few(classes, name))
    if positive is not None:
        if labels.key(positive) not in classes:
            raise ValueError(
                tr(
                    f"positive= is {positive!r}, but {name!r} holds {some(classes, 12)}",
                    f"positive= 是 {positive!r}，但 {name!r} 中只有 {some(classes, 12)}",
                )
            )
        return labels.key(positive)
    if len(classes) > 2:
        raise Unsuited(
            tr(
                f"the label column {name!r} has {len(classes)} classes ({some(classes)}); set one "
                "against the rest with positive=, or choose another column with label=",
                f"标签列 {name!r} 有 {len(classes)} 个类别（{some(classes)}）；"
                "请用 positive= 指定一类与其余各类对比，或用 label= 另选一列",
            )
        )
    if all(map(numbers.is_number, classes)):
        return max(classes, key=numbers.alone)
    return max(classes, key=lambda label: (label in _YES or label == "+", label))


def _features(table: Columns, label: int) -> tuple[list[int], list[str]]:
    """The columns to use, and the names of the text columns that `load_frame` would use too."""
    others = [j for j in range(len(table.names)) if j != label]
    why = {}
    for j in others:
        cells = table.cells[j]
        if cells.gaps.mean() > 0.5:
            why[j] = tr("mostly gaps", "大多缺失")
        elif not cells.is_numeric:
            why[j] = tr("text", "文本")
        elif len(others) > 1 and is_identifier(table, j):
            why[j] = tr("a row index", "行号")
    text = [j for j in why if table.cells[j].words.any() and not table.cells[j].is_numeric]
    return without(table, others, why), [
        table.names[j] for j in text if not is_identifier(table, j)
    ]


def _classes(table: Columns, j: int, train: Table | None) -> np.ndarray:
    """Each row's class, or "" if it has none."""
    cells = table.cells[j]
    classes = labels.keys(cells, signs=train is not None and "-" in train._classes)
    if cells.is_numeric and cells.where(lambda shape: "11" in shape).any():
        mark = table.likely_mark(j)
        classes[np.isnan(measured(table, j, mark)) & ~np.isnan(cells.values(mark))] = ""
    return classes


def _complete(
    table: Columns, label: int, features: list[int], decimal: str | None, train: Table | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """X and the classes, on the rows that have them all."""
    if text := [table.names[j] for j in features if not table.cells[j].is_numeric]:
        raise Unsuited(
            tr(
                f"features= must be numbers, but column {text[0]!r} is not",
                f"features= 中的列必须是数字，但 {text[0]!r} 不是",
            )
        )
    known = [None] * len(features) if train is None else list(train.X.T)
    by_column = np.array(
        [measured(table, j, decimal, k) for j, k in zip(features, known, strict=True)]
    )
    classes = _classes(table, label, train)
    bad = np.vstack([np.isnan(by_column), classes == ""])
    keep = ~bad.any(axis=0)
    with_gaps = np.compress(bad.any(axis=1), [*features, label])
    where = some([table.names[j] for j in with_gaps])
    if not keep.any():
        raise Unsuited(
            tr(
                f"every row has a gap in {where}; choose columns with features=",
                f"每一行在 {where} 中都有缺失值；请用 features= 选择列",
            )
        )
    if lines := table.lines[~keep].tolist():
        table.notes.append(
            tr(
                f"Dropped {len(lines)} row(s) with a gap or text in {where}: line {some(lines)}.",
                f"已丢弃 {len(lines)} 行（{where} 缺失或不是数字）：第 {some(lines)} 行。",
            )
        )
    return np.ascontiguousarray(by_column.T[keep]), classes[keep]


@contextmanager
def _unsuited_only_if_sound(
    table: Columns, label: int, features: list[int] | None, decimal: str | None
) -> Iterator[None]:
    """Whether `load_frame` would take a refused table is settled by asking it."""
    try:
        yield
    except Unsuited as refusal:
        try:
            frame_of(table, label, features, decimal)
        except ValueError:
            raise ValueError(str(refusal)) from None
        raise


def load_table(
    path: str | PathLike[str],
    *,
    label: Key | None = None,
    positive: object = None,
    features: Sequence[Key] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_bytes: float = MAX_BYTES,
) -> Table:
    """Read a CSV, TSV, white-space separated or .xlsx table of at most `max_bytes` (50 MB).

    `label` and `features` are names or 0-based positions. By default the label is the last
    column, and the features are the other columns of numbers. `positive` is the class that
    becomes +1: by default the larger number, a word for yes, or the later word. `decimal` and
    `sheet` are needed only when an error asks for them, and `encoding` when words come out garbled.
    `.notes` reports all that was left out.
    """
    with opened(path, sheet, decimal, encoding, max_bytes) as table:
        at, asked = asked_for(table, label, features)
        with _unsuited_only_if_sound(table, at, asked, decimal):
            chosen, text = (asked, []) if asked else _features(table, at)
            X, classes = _complete(table, at, chosen, decimal)
            different = frozenset(classes)
            plus = _positive(sorted(different), table.names[at], positive)
    name, *names = (table.names[j] for j in [at, *chosen])
    y, positions = np.where(classes == plus, 1, -1), (at, *chosen)
    return Table(X, y, names, name, plus, table.notes, different, positions, table.has_header, text)


def load_like(
    train: Table,
    path: str | PathLike[str],
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """A test file, with the columns and the classes of `train`. It may hold a single class."""
    names = [train.label_name, *train.feature_names]
    expected = Expected(frozenset(name.casefold() for name in names if train._named))
    with opened(path, sheet, decimal, encoding, expected=expected) as table:
        by_name = train._named and table.has_header and len(set(names)) == len(names)
        keys: Sequence[Key] = names if by_name else train._positions
        at, asked = asked_for(table, keys[0], keys[1:])
        with _unsuited_only_if_sound(table, at, asked, decimal):
            X, classes = _complete(table, at, asked or [], decimal, train)
        if new := sorted(set(classes) - train._classes):
            raise ValueError(
                tr(
                    f"it has labels that the training file lacks: {some(new)}",
                    f"它含有训练文件中没有的标签：{some(new)}",
                )
            )
    y = np.where(classes == train.positive, 1, -1)
    return Table(X, y, train.feature_names, train.label_name, train.positive, table.notes)
