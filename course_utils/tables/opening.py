"""What every reader does first: from a path to the columns, with the file's name in any error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from course_utils.settings import tr
from course_utils.tables import columns, layout, rows, summaries
from course_utils.tables.columns import Columns, Key

MAX_BYTES = 50_000_000


class Unsuited(ValueError):
    """The table is sound, and `load_frame` reads it, but it is not two classes and numbers."""


@contextmanager
def opened(
    path: str | PathLike[str],
    sheet: str | None,
    decimal: str | None,
    encoding: str | None,
    max_bytes: float = MAX_BYTES,
    expected: layout.Expected = layout.NOTHING,
    every_row: bool = False,
) -> Iterator[Columns]:
    path = Path(path)
    try:
        if decimal not in (None, ".", ","):
            raise ValueError(
                tr(
                    f"decimal= must be '.' or ',', not {decimal!r}",
                    f"decimal= 必须是 '.' 或 ','，而不是 {decimal!r}",
                )
            )
        table = columns.of(rows.source(path, sheet, max_bytes, encoding, expected.names), expected)
        if not every_row:
            summaries.drop(table, decimal)
        yield table
    except ValueError as error:
        kind = Unsuited if isinstance(error, Unsuited) else ValueError
        raise kind(tr(f"{path.name}: {error}", f"{path.name}：{error}")) from None


def asked_for(
    table: Columns, label: Key | None, features: Sequence[Key] | None
) -> tuple[int, list[int] | None]:
    """The label's position, and the features' if they were given."""
    at = table.find(-1 if label is None else label, "label")
    if features is None:
        return at, None
    keys = [features] if isinstance(features, str | int) else features
    chosen = [table.find(key, "features") for key in keys]
    if at in chosen or not chosen:
        raise ValueError(
            tr(
                "features= must list one or more columns other than the label",
                "features= 必须列出至少一列，且不能包含标签列",
            )
        )
    return at, chosen


def without(table: Columns, others: list[int], why: dict[int, str]) -> list[int]:
    """The columns that there is no reason to ignore. The reasons become a note."""
    ignored = ", ".join(f"{table.names[j]} ({reason})" for j, reason in why.items())
    if len(why) == len(others):
        raise Unsuited(
            tr(
                f"no column is left as a feature: {ignored}; see label= and features=",
                f"没有可用作特征的列：{ignored}；请检查 label= 和 features=",
            )
        )
    if why:
        table.notes.append(tr(f"Ignored columns: {ignored}.", f"已忽略的列：{ignored}。"))
    return [j for j in others if j not in why]
