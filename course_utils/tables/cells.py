"""One column's cells, held as one string so that a million of them are read at once.

A cell's *shape* is the cell with each digit made 1. A column of numbers has few shapes, so the
questions of numbers.py are asked once for each shape, and pandas turns the digits into floats.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils.tables import numbers

if TYPE_CHECKING:
    import pandas as pd

_ONES = bytes.maketrans(b"0123456789", b"1111111111")
_PLAIN = {m: re.compile(rf"-?1{{1,99}}([{m}]1+)?([eE][+-]?11?)?") for m in ".,"}
_ZERO_FIRST = re.compile(r"^[^\d\n]*0\d*[.,]\d.*", re.MULTILINE)


def _read(lines: bytes, **options: Any) -> "pd.Series":
    """One cell from each line but the first, whatever it holds."""
    import pandas as pd

    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):  # later ones always round correctly
        options["float_precision"] = "round_trip"
    plainly: dict[str, Any] = {"sep": "\t", "quoting": csv.QUOTE_NONE, "skip_blank_lines": False}
    return pd.read_csv(io.BytesIO(lines), low_memory=False, **plainly, **options)["x"]


def _floats(lines: bytes, mark: str, not_numbers: list[str]) -> np.ndarray:
    gaps = {"na_values": not_numbers, "keep_default_na": False}
    return _read(b"x\n%b\n" % lines, dtype=float, decimal=mark, **gaps).to_numpy()


def _distinct(lines: bytes) -> tuple[np.ndarray, list[str]]:
    """Each line's position among the distinct ones, and those, in order of appearance."""
    # Without a word among them, pandas would turn the categories into numbers.
    found = _read(b"x\nword\n%b\n" % lines, dtype="category", na_filter=False).cat
    which, order = found.codes.iloc[1:].factorize()
    return which.astype(order.dtype), found.categories[order].tolist()


class Cells(Sequence[str]):
    """`text` has a cell on each line. `stored` has a workbook's own numbers, and NaN elsewhere."""

    def __init__(self, text: str, stored: np.ndarray | None = None) -> None:
        self.text = text
        self._shape_of, self._shapes = _distinct(text.encode().translate(_ONES))
        self._stored = stored
        self._values: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self._shape_of)

    def __iter__(self) -> Iterator[str]:
        return iter(self.text.split("\n"))

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return list(self)[i]
        i = range(len(self))[i]
        return self._bytes[self._ends[i] + 1 : self._ends[i + 1]].decode()

    @cached_property
    def _bytes(self) -> bytes:
        return f"\n{self.text}\n".encode()

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._bytes, np.uint8) == ord("\n"))

    def array(self) -> np.ndarray:
        return np.fromiter(self, object, len(self))

    @cached_property
    def distinct(self) -> tuple[np.ndarray, list[str]]:
        """Each cell's position among the distinct ones, and those."""
        return _distinct(self.text.encode())

    def n_distinct(self, among: np.ndarray) -> int:
        return len(np.unique(self.distinct[0][among]))

    def only(self, keep: np.ndarray) -> "Cells":
        stored = None if self._stored is None else self._stored[keep]
        kept = Cells("\n".join(self.array()[keep].tolist()), stored)
        kept._values = {mark: values[keep] for mark, values in self._values.items()}
        return kept

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Which cells have a shape that passes the test."""
        passes = np.array([bool(test(shape)) for shape in self._shapes])
        if passes.all() or not passes.any():
            return np.full(len(self), passes[0])
        return passes.take(self._shape_of)

    @cached_property
    def gaps(self) -> np.ndarray:
        return self.where(lambda shape: numbers.is_gap(shape) or shape == "#DIV/1!")

    @cached_property
    def numerals(self) -> np.ndarray:
        return self.where(lambda shape: "1" in shape and numbers.is_number(shape))

    @property
    def words(self) -> np.ndarray:
        return ~self.gaps & ~self.numerals

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.numerals.any() and self.numerals.sum() >= self.words.sum())

    @cached_property
    def typed(self) -> np.ndarray:
        """Which cells are numbers written as text, whose marks are open to question."""
        if self._stored is None:
            return self.numerals
        return self.numerals & np.isnan(self._stored)

    def first(self, test: Callable[[str], object]) -> str | None:
        """The first typed number whose shape passes the test."""
        found = self.where(test) & self.typed
        return self[found.argmax()] if found.any() else None

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some typed number proves."""
        if self._stored is not None:
            return set(numbers.marks(self.array()[self.typed]))
        proved = set(numbers.marks(self._shapes))
        # 0.125 proves its mark, though its shape, 1.111, does not.
        unsure = [shape for shape in self._shapes if len(numbers.fitting(shape)) == 2]
        if wanted := set("".join(unsure)) & set(".,") - proved:
            for cell in _ZERO_FIRST.finditer(self.text):
                proved |= set(numbers.marks([cell[0]]))
                if wanted <= proved:
                    break
        return proved

    def values(self, mark: str) -> np.ndarray:
        """NaN wherever there is no finite number with this decimal mark."""
        if mark not in self._values:
            values = self._parsed(mark)
            if self._stored is not None:
                values = np.where(np.isnan(self._stored), values, self._stored)
            self._values[mark] = values
        return self._values[mark]

    def _parsed(self, mark: str) -> np.ndarray:
        """pandas reads digits, a sign and a mark. What has more than those is spelled anew."""
        no_digits = [shape for shape in self._shapes if "1" not in shape]
        odd = self.where(lambda shape: "1" in shape and not _PLAIN[mark].fullmatch(shape))
        text = self.text
        if odd.any():
            cells = self.array()
            which, spellings = _distinct("\n".join(cells[odd].tolist()).encode())
            plain = [repr(numbers.value(cell, mark)).replace(".", mark) for cell in spellings]
            cells[odd] = np.array(plain, object)[which]
            text = "\n".join(cells.tolist())
        return _floats(text.encode(), mark, [*no_digits, "nan"])
