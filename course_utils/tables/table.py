"""From columns to X and y, with a note on all that was left out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np

from course_utils.settings import tr
from course_utils.tables import columns, numbers, rows
from course_utils.tables.columns import Columns, Key, is_numeric, some

MAX_BYTES = 50_000_000
_INDEX = re.compile(r"(.*[ _.])?id|index|idx|no\.?|#|row.*|unnamed: 0|序号|.*编号|学号", re.I)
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

    def __repr__(self) -> str:
        N, names, plus = len(self.y), some(self.feature_names, 12), int(np.sum(self.y > 0))
        summary = tr(
            f"{N} rows, {plus} with {self.label_name} = {self.positive} (+1). Features: {names}.",
            f"共 {N} 行，{plus} 行的 {self.label_name} = {self.positive}（+1）。特征：{names}。",
        )
        return "\n".join([summary, *self.notes])


def _class(label: object) -> str:
    """One spelling for each class: " Yes" is "yes", and "+1.0" is "1"."""
    text = rows.clean(label)
    if numbers.is_number(text):
        number = numbers.value(text, "," if "," in text else ".")
        return f"{number + 0.0:.15g}"
    if numbers.is_gap(text) and text != "-":
        return ""
    return text.casefold()


def _labels(cells: Sequence[str]) -> np.ndarray:
    spelled = {cell: _class(cell) for cell in set(cells)}
    if "+" not in spelled:  # a dash is a class only beside a plus
        spelled["-"] = ""
    return np.array([spelled[cell] for cell in cells], dtype=object)


def _positive(classes: list[str], name: str, positive: object) -> str:
    if len(classes) < 2:
        raise ValueError(
            tr(
                f"the label column {name!r} has only one class, or none ({some(classes)}); "
                "choose another with label=",
                f"标签列 {name!r} 不足两个类别（{some(classes)}）；请用 label= 另选一列",
            )
        )
    if positive is not None:
        if _class(positive) not in classes:
            raise ValueError(
                tr(
                    f"positive= is {positive!r}, but {name!r} holds {some(classes, 12)}",
                    f"positive= 是 {positive!r}，但 {name!r} 中只有 {some(classes, 12)}",
                )
            )
        return _class(positive)
    if len(classes) > 2:
        raise ValueError(
            tr(
                f"the label column {name!r} has {len(classes)} classes ({some(classes)}); set one "
                "against the rest with positive=, or choose another column with label=",
                f"标签列 {name!r} 有 {len(classes)} 个类别（{some(classes)}）；"
                "请用 positive= 指定一类与其余各类对比，或用 label= 另选一列",
            )
        )
    if all(map(numbers.is_number, classes)):
        return max(classes, key=float)
    return max(classes, key=lambda label: (label in _YES or label == "+", label))


def _is_index(table: Columns, j: int) -> bool:
    cells = [cell for cell in table.cells[j] if numbers.is_number(cell)]
    if len(set(cells)) < len(cells) or not all(c.removesuffix(".0").isdecimal() for c in cells):
        return False
    if _INDEX.fullmatch(table.names[j]) or (table.has_header and table.names[j] == "column 0"):
        return True
    counts = [float(cell) for cell in cells]
    return j == 0 and len(cells) > 4 and counts[0] in (0, 1) and set(np.diff(counts)) == {1}


def _features(table: Columns, label: int) -> list[int]:
    others = [j for j in range(len(table.names)) if j != label]
    why = {}
    for j in others:
        if 2 * sum(map(numbers.is_gap, table.cells[j])) > len(table.lines):
            why[j] = tr("mostly gaps", "大多缺失")
        elif not is_numeric(table.cells[j]):
            why[j] = tr("text", "文本")
        elif len(others) > 1 and _is_index(table, j):
            why[j] = tr("a row index", "行号")
    ignored = ", ".join(f"{table.names[j]} ({reason})" for j, reason in why.items())
    if len(why) == len(others):
        raise ValueError(
            tr(
                f"no column is left as a feature: {ignored}; see label= and features=",
                f"没有可用作特征的列：{ignored}；请检查 label= 和 features=",
            )
        )
    if why:
        table.notes.append(tr(f"Ignored columns: {ignored}.", f"已忽略的列：{ignored}。"))
    return [j for j in others if j not in why]


def _complete(
    table: Columns, label: int, features: list[int], decimal: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """X and the labels, on the rows that have them all."""
    if label in features or not features:
        raise ValueError(
            tr(
                "features= must list one or more columns other than the label",
                "features= 必须列出至少一列，且不能包含标签列",
            )
        )
    if text := [table.names[j] for j in features if not is_numeric(table.cells[j])]:
        raise ValueError(
            tr(
                f"features= must be numbers, but column {text[0]!r} is not",
                f"features= 中的列必须是数字，但 {text[0]!r} 不是",
            )
        )
    X = np.column_stack([table.values(j, decimal) for j in features])
    labels = _labels(table.cells[label])
    bad = np.column_stack([np.isnan(X), labels == ""])
    keep = ~bad.any(axis=1)
    with_gaps = np.compress(bad.any(axis=0), [*features, label])
    where = some([table.names[j] for j in with_gaps])
    if not keep.any():
        raise ValueError(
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
    return X[keep], labels[keep]


@contextmanager
def _opened(path: Path, sheet: str | None, decimal: str | None, limit: float) -> Iterator[Columns]:
    try:
        if decimal not in (None, ".", ","):
            raise ValueError(
                tr(
                    f"decimal= must be '.' or ',', not {decimal!r}",
                    f"decimal= 必须是 '.' 或 ','，而不是 {decimal!r}",
                )
            )
        yield columns.find(rows.read(path, sheet, limit))
    except ValueError as error:
        raise ValueError(tr(f"{path.name}: {error}", f"{path.name}：{error}")) from None


def load_table(
    path: str | PathLike[str],
    *,
    label: Key | None = None,
    positive: object = None,
    features: Sequence[Key] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    max_bytes: float = MAX_BYTES,
) -> Table:
    """Read a CSV, TSV, white-space separated or .xlsx table of at most `max_bytes` (50 MB).

    `label` and `features` are names or 0-based positions. By default the label is the last
    column, and the features are the other columns of numbers. `positive` is the class that
    becomes +1: by default the larger number, a word for yes, or the later word. `decimal` and
    `sheet` are needed only when an error asks for them. `.notes` reports all that was left out.
    """
    with _opened(Path(path), sheet, decimal, max_bytes) as table:
        at = table.find(-1 if label is None else label, "label")
        if features is None:
            chosen = _features(table, at)
        else:
            keys = [features] if isinstance(features, str | int) else features
            chosen = [table.find(key, "features") for key in keys]
        X, labels = _complete(table, at, chosen, decimal)
        classes = sorted(set(labels))
        plus = _positive(classes, table.names[at], positive)
    name, *names = (table.names[j] for j in [at, *chosen])
    y, layout = np.where(labels == plus, 1, -1), (at, *chosen)
    return Table(X, y, names, name, plus, table.notes, frozenset(classes), layout, table.has_header)


def load_like(
    train: Table, path: Path, *, decimal: str | None = None, sheet: str | None = None
) -> Table:
    """A test file, with the columns and the classes of `train`. It may hold a single class."""
    with _opened(path, sheet, decimal, MAX_BYTES) as table:
        names = [train.label_name, *train.feature_names]
        by_name = train._named and table.has_header and len(set(names)) == len(names)
        keys: Sequence[Key] = names if by_name else train._positions
        at = table.find(keys[0], "label")
        chosen = [table.find(key, "features") for key in keys[1:]]
        X, labels = _complete(table, at, chosen, decimal)
        if new := sorted(set(labels) - train._classes):
            raise ValueError(
                tr(
                    f"it has labels that the training file lacks: {some(new)}",
                    f"它含有训练文件中没有的标签：{some(new)}",
                )
            )
    y = np.where(labels == train.positive, 1, -1)
    return Table(X, y, train.feature_names, train.label_name, train.positive, table.notes)
