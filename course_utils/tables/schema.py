"""Record how a training file was read, so that a test file or new rows are read in the same way."""

from typing import Literal, NamedTuple

import numpy as np

from course_utils.settings import tr
from course_utils.tables.header import Expected
from course_utils.tables.raw_table import RawTable
from course_utils.tables.text import short_list

Kind = Literal["number", "date", "text"]


class Field(NamedTuple):
    """How one column of the training file was read."""

    name: str
    position: int
    kind: Kind
    unit: str
    currencies: set[str]
    decimal_marks: set[str]
    day_first: bool | None
    spellings: dict[str, str]  # of its categories, by `labels.key`
    values: np.ndarray  # its numbers


class Schema(NamedTuple):
    """The training file's label and features, and the names of all its columns.

    `repeated_ids` has the positions of the ids that group the rows.
    """

    label: Field
    features: list[Field]
    names: list[str]
    has_header: bool
    repeated_ids: list[int]

    def expected(self, fields: list[Field]) -> Expected:
        """Return the hints with which to find the header of a file that has these fields."""
        names = frozenset(field.name.casefold() for field in fields if self.has_header)
        every = [*self.features, self.label]
        words = frozenset(key.casefold() for field in every for key in field.spellings)
        return Expected(names, words, len(self.names))

    def locate(self, fields: list[Field], table: RawTable) -> list[int]:
        """Return the fields' positions in another table: by name, if both files have a header."""
        if self.has_header and table.has_header:
            found = [self._by_name(field, table) for field in fields]
            if lacking := [field.name for field, j in zip(fields, found, strict=True) if j is None]:
                missing, present = short_list(lacking), short_list(table.names, 20)
                raise ValueError(
                    tr(
                        f"it lacks the training file's column {missing}; its columns are {present}",
                        f"缺少训练文件中的列 {missing}；现有的列是 {present}",
                    )
                )
            return [j for j in found if j is not None]
        positions, label = [field.position for field in fields], self.label.position
        width, full, names = len(table.names), len(self.names), short_list(self.names, 20)
        if width == full:
            return positions
        if width == full - 1 and label not in positions:  # it lacks only the label
            return [j - 1 if j > label else j for j in positions]
        raise ValueError(
            tr(
                f"it has {width} column(s), but the training file has {full}: {names}",
                f"它有 {width} 列，而训练文件有 {full} 列：{names}",
            )
        )

    def _by_name(self, field: Field, table: RawTable) -> int | None:
        """Find a field's column. The second of a name goes with the training file's second."""
        for spelling in (str, str.casefold):
            name = spelling(field.name)
            found = [j for j, other in enumerate(table.names) if spelling(other) == name]
            rank = [*map(spelling, self.names[: field.position])].count(name)
            if rank < len(found):
                return found[rank]
        return None
