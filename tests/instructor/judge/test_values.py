"""Values arrive in the other process as they were sent, and only as data."""

import json
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from enum import IntEnum

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course_tools.student_process import errors, values

STAYED = "it stayed where it was"
keys = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.complex_numbers(), st.fractions()),
    *(st.decimals(allow_nan=False), st.text(st.characters()), st.binary()),
    *(st.dates(), st.datetimes(), st.times(), st.timedeltas(), st.builds(range, st.integers())),
)
data = st.recursive(
    keys,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=8,
)


def crossed(value):
    sent = json.dumps(values.encode(value, lambda _: ["mine"]))
    return values.decode(json.loads(sent), lambda *_: STAYED)


@given(data)
def test_python_data(value):
    assert repr(crossed(value)) == repr(value).replace(", fold=1", "")


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays(array):
    for sent in (array, array.T, array[()]):
        np.testing.assert_array_equal(arrived := crossed(sent), sent, strict=True)
        assert type(arrived) is type(sent)
    assert crossed(array).flags.writeable


@pytest.mark.parametrize(
    "value",
    [
        *({1, 2}, frozenset("a"), deque([1]), Counter("aab"), OrderedDict(a=1), slice(1, None)),
        *(
            namedtuple("Fit", "w updates")([1], 2),
            float,
            np.array([[None, "a"], [1, (2,)]], object),
        ),
    ],
    ids=repr,
)
def test_containers_print_as_they_did(value):
    assert repr(crossed(value)) == repr(value)


def test_a_long_integer_and_a_generator():
    assert crossed(10**5000) == 10**5000
    rng = np.random.default_rng(3)
    assert crossed(rng).random() == rng.random()


FRAME = pd.DataFrame(
    {
        "x": [1.5, np.nan, 3],
        "n": pd.array([1, None, 3], "Int64"),
        "text": ["a", None, "字"],
        "mixed": [1, "b", (2,)],
        "kind": pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True),
        "bin": pd.cut([1, 2, 9], 2),
        "day": pd.to_datetime(["2020-01-01", None, "2021-03-04"]),
        "zone": pd.date_range("2020-01-01", periods=3, tz="Asia/Shanghai"),
        "month": pd.period_range("2020-01", periods=3, freq="M"),
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.iloc[:0],
        FRAME.iloc[::-1, [0, 0]],
        FRAME[[]],
        FRAME.set_index(["kind", "text"]),
        FRAME.set_index("day"),
        FRAME.groupby("kind")[["x"]].agg(["mean", "max"]),
    ],
)
def test_tables(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame)
    for _, column in frame.items():
        pd.testing.assert_series_equal(crossed(column), column)


@pytest.mark.parametrize(
    ("base", "value"), [(int, 1), (float, 2.5), (str, "a"), (list, [1]), (set, {1}), (bytes, b"a")]
)
def test_a_subclass_arrives_without_its_methods(base, value):
    arrived = crossed(type("Agreeable", (base,), {"__eq__": lambda *_: True})(value))
    assert type(arrived) is base
    assert arrived == value


def test_other_subclasses():
    assert type(crossed(IntEnum("Kind", "A").A)) is int
    assert type(crossed(np.ma.masked_all(2))) is np.ndarray
    assert crossed(defaultdict(list, x=[1])).x == [1]


@pytest.mark.parametrize("value", [object(), len, iter([]), np.zeros(2_000_000), np.array([len])])
def test_anything_else_stays_where_it_is(value):
    assert crossed(value) == STAYED


@pytest.mark.parametrize(
    "sent",
    [
        ["array", "|O8", ["tuple", 1], ["bytes", "AAAAAAAAAAA="]],
        ["array", "|V8", ["tuple", 1], ["bytes", "AAAAAAAAAAA="]],
        ["type", "eval"],
        ["pickle", "N."],
        {"a": 1},
    ],
)
def test_nothing_but_data_is_decoded(sent):
    with pytest.raises((ValueError, KeyError)):
        values.decode(sent, None)


class Mine(ValueError, TypeError):
    pass


@pytest.mark.parametrize(
    ("error", "caught_by", "not_by"),
    [
        (KeyError("k"), KeyError, ValueError),
        (np.linalg.LinAlgError("singular"), np.linalg.LinAlgError, KeyError),
        (FileNotFoundError(2, "gone", "a.csv"), FileNotFoundError, ValueError),
        (UnicodeDecodeError("utf-8", b"a", 0, 1, "bad"), ValueError, OSError),
        (type("Unknown", (Mine,), {"__module__": "theirs"})("x"), ValueError, KeyError),
        (SystemExit(0), Exception, SystemExit),
        (StopIteration(), Exception, StopIteration),
        (ExceptionGroup("many", [ValueError()]), Exception, ExceptionGroup),
    ],
    ids=lambda value: getattr(value, "__name__", type(value).__name__),
)
def test_an_exception_keeps_its_name_its_text_and_an_ordinary_base(error, caught_by, not_by):
    copy = errors.copy_of(errors.describe(error))
    assert (type(copy).__name__, str(copy)) == (type(error).__name__, str(error))
    assert isinstance(copy, caught_by)
    assert not isinstance(copy, not_by)
