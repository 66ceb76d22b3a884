"""Turn values into JSON data and back, so that they can cross between the two processes.

Numbers, text, dates, arrays, tables and containers of them are copied. An instance of a subclass
arrives as its base class, without the subclass's methods. Any other object stays where it is, and
a reference to it crosses instead. Decoding runs no code of the sender's choosing.

    encode((1, {"a": [2.5]}), refer) == ["tuple", 1, ["dict", "a", ["list", 2.5]]]
"""

import numbers
import re
import sys
from base64 import b64decode, b64encode
from collections import Counter, OrderedDict, deque, namedtuple
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

MAX_ARRAY_BYTES = 8_000_000  # a larger array or table stays where it is
_PLAIN = (type(None), bool, float, str)
_MAY_BE_DATA = (type, str, int, float, list, tuple, dict, np.ndarray)  # even if it can be called
_DTYPE = re.compile(r"[<>|][biufcSUmM]\d+(\[\w+\])?")  # never objects, which would be pointers
_CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
_TYPES = {kind.__name__: kind for kind in (bool, int, float, complex, str, list, tuple, dict, set)}


class AttributeDict(dict):
    """A dict whose keys can be read as attributes, like the results of SciPy's optimisers."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(name)
        return self[name]


def _numpy_parts(value: Any) -> tuple | None:
    if isinstance(value, np.random.Generator):
        return "generator", value.bit_generator.state
    if not isinstance(value, np.ndarray | np.generic):
        return None
    array = np.asarray(value)
    if array.nbytes > MAX_ARRAY_BYTES:
        return None
    if array.dtype == object:
        return None if any(map(callable, array.flat)) else ("objects", array.shape, *array.flat)
    if not _DTYPE.fullmatch(array.dtype.str):
        return None
    if isinstance(value, np.generic):
        return "scalar", array
    return "array", array.dtype.str, array.shape, array.tobytes()


def _column(values: Any) -> Any:
    """Return the values of a Series or an Index as a NumPy array, or else as a pandas array."""
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _pandas_parts(value: Any) -> tuple | None:
    if not (pd := sys.modules.get("pandas")):
        return None
    if value is pd.NA or value is pd.NaT:
        return "missing", value is pd.NaT
    if isinstance(value, pd.Series | pd.DataFrame) and value.size * 8 > MAX_ARRAY_BYTES:
        return None
    match value:
        case pd.DataFrame():
            columns = (_column(column) for _, column in value.items())
            return "frame", value.index, value.columns, *columns
        case pd.Series():
            return "series", value.index, value.name, _column(value)
        case pd.MultiIndex():
            return "multi-index", *map(value.get_level_values, range(value.nlevels))
        case pd.RangeIndex():
            return "range index", range(value.start, value.stop, value.step), value.name
        case pd.Index():
            return "index", _column(value), value.name
        case pd.Categorical():
            return "categorical", value.codes, value.categories, value.ordered
        case pd.api.extensions.ExtensionArray():
            return "column", str(value.dtype), *value
        case pd.Interval():
            return "interval", value.left, value.right, value.closed
        case pd.Period():
            return "period", str(value), value.freqstr
        case pd.Timestamp() | pd.Timedelta():
            return type(value).__name__, value.isoformat()
    return None


def _python_parts(value: Any) -> tuple | None:
    match value:
        case type(__name__=name) if _TYPES.get(name) is value:
            return "type", name
        case numbers.Integral():
            return "int", hex(int(value))  # JSON's reader refuses a very long decimal
        case Fraction():
            return "fraction", value.numerator, value.denominator
        case numbers.Real():
            return "same", float(value)
        case complex():
            return "complex", value.real, value.imag
        case Decimal():
            return "decimal", str(value)
        case str():
            return "same", "".join(value)
        case bytes() | bytearray():
            return "bytes", b64encode(value).decode()
        case date() | time():
            kind = next(kind for kind in (datetime, date, time) if isinstance(value, kind))
            return kind.__name__, value.isoformat()
        case timedelta():
            return "timedelta", value.days, value.seconds, value.microseconds
        case range() | slice():
            return type(value).__name__, value.start, value.stop, value.step
        case tuple() if hasattr(value, "_fields"):
            return "named tuple", type(value).__name__, tuple(value._fields), *value
        case dict():
            known = type(value) in (dict, Counter, OrderedDict)
            return type(value).__name__ if known else "other dict", *chain(*value.items())
    for tag, container in _CONTAINERS.items():
        if isinstance(value, container):
            return tag, *value
    return None


def encode(value: Any, refer: Callable[[Any], list]) -> Any:
    """Return a value as JSON data. `refer` returns the data for an object that is not copied."""
    if type(value) in _PLAIN or type(value) is int and value.bit_length() < 64:
        return value
    if type(value) in (list, tuple):  # the commonest cases, which need not wait for the others
        tag, parts = type(value).__name__, value
    elif type(value) is dict:
        tag, parts = "dict", chain(*value.items())
    elif callable(value) and not issubclass(type(value), _MAY_BE_DATA):
        return refer(value)
    elif found := _numpy_parts(value) or _pandas_parts(value) or _python_parts(value):
        tag, *parts = found
    else:
        return refer(value)
    return [tag, *(encode(part, refer) for part in parts)]


def _array(dtype: str, shape: tuple, data: bytes) -> np.ndarray:
    if not _DTYPE.fullmatch(dtype):
        raise ValueError(f"{dtype} is not a type of number, text or date")
    return np.frombuffer(bytearray(data), dtype).reshape(shape)


def _generator(state: dict) -> np.random.Generator:
    kinds = {kind.__name__: kind for kind in np.random.BitGenerator.__subclasses__()}
    bits: Any = kinds[state["bit_generator"]]()
    bits.state = state
    return np.random.Generator(bits)


@cache
def _tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _pairs(items: tuple) -> Iterable[tuple]:
    return zip(items[::2], items[1::2], strict=True)


def _from_pandas_parts(tag: str, parts: list) -> Any:
    import pandas as pd

    message: list[Any] = [tag, *parts]
    match message:
        case "frame", index, names, *columns:
            series = {i: pd.Series(column, dtype=column.dtype) for i, column in enumerate(columns)}
            frame = pd.DataFrame(series, index=range(len(index)))
            return frame.set_axis(index).set_axis(names, axis=1)
        case "series", index, name, column:
            return pd.Series(column, index, column.dtype, name)
        case "multi-index", *levels:
            return pd.MultiIndex.from_arrays(levels)
        case "range index", positions, name:
            return pd.RangeIndex(positions, name=name)
        case "index", column, name:
            return pd.Index(column, column.dtype, name=name, tupleize_cols=False)
        case "categorical", codes, categories, ordered:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "column", dtype, *items:
            return pd.array([None if callable(item) else item for item in items], dtype)
        case "missing", is_time:
            return pd.NaT if is_time else pd.NA
    makers = {"interval": pd.Interval, "period": pd.Period}
    return (makers | {"Timestamp": pd.Timestamp, "Timedelta": pd.Timedelta})[tag](*parts)


_DICTS = {"dict": dict, "Counter": Counter, "OrderedDict": OrderedDict, "other dict": AttributeDict}
_MAKERS: dict[str, Callable[..., Any]] = {
    "same": lambda value: value,
    "type": _TYPES.__getitem__,
    "int": lambda digits: int(digits, 16),
    "fraction": Fraction,
    "complex": complex,
    "decimal": Decimal,
    "bytes": b64decode,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": timedelta,
    "range": range,
    "slice": slice,
    "named tuple": lambda name, fields, *items: _tuple_class(name, fields)(*items),
    "array": _array,
    "objects": lambda shape, *items: np.fromiter(items, object).reshape(shape),
    "scalar": lambda array: np.asarray(array)[()],
    "generator": _generator,
}
REFERENCES = ("mine", "yours", "exception class")


def decode(data: Any, resolve: Callable[..., Any]) -> Any:
    """Return the value that `encode` was given. `resolve` gets what its `refer` returned."""
    if type(data) is dict:
        raise ValueError("this is not an encoded value")
    if type(data) is not list:
        return data
    tag, *rest = data
    if tag in REFERENCES:
        return resolve(*data)
    parts = [decode(part, resolve) for part in rest]
    # These three show their items as attributes, so a function among them could pose as a method
    # that compares: `answer.equals(expected)`.
    if tag in ("named tuple", "other dict", "objects") and any(map(callable, parts)):
        tag, parts = ("dict", parts) if tag == "other dict" else ("tuple", parts[2:])
    if tag in _CONTAINERS:
        return _CONTAINERS[tag](parts)
    if tag in _DICTS:
        return _DICTS[tag](dict(_pairs(tuple(parts))))
    return _MAKERS[tag](*parts) if tag in _MAKERS else _from_pandas_parts(tag, parts)
