"""Whole files and columns, against the csv module and against one cell at a time."""

import csv
import io
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from course_utils.tables import load_frame, numbers, splitting
from course_utils.tables.batches import filled, numbered
from course_utils.tables.cells import Cells

quickly = settings(max_examples=60, deadline=None, derandomize=True)
CELL = st.text('a1 ,;"\n，中\t', max_size=4) | st.sampled_from(
    ["x" * n for n in (7, 8, 16, 32, 200)]
)
PIECES = ["0", "1", "25", "007", "350", ".", ",", "-", "+", "e", "%", "$", "(", ")", " ", "NA", '"']
NUMBER = st.lists(st.sampled_from(PIECES), max_size=5).map("".join).map(str.strip)


@quickly
@given(st.lists(st.lists(CELL, max_size=4), max_size=8), st.sampled_from(",;\t，"), st.booleans())
@example([["1"]] * 1500 + [["x" * 40]], ",", False)
def test_rows_and_their_lines_are_those_that_were_written(rows, separator, small_blocks):
    file, written = io.StringIO(), []
    for row in rows:
        written.append((1 + file.getvalue().count("\n"), row))
        csv.writer(file, delimiter=separator, lineterminator="\n").writerow(row)
    with patch.object(splitting, "_BLOCK", 5 if small_blocks else 10_000):
        assert list(numbered(splitting.split(file.getvalue(), separator))) == list(filled(written))


@quickly
@given(st.lists(NUMBER, min_size=1, max_size=30), st.sampled_from(".,"))
@example(["", "1e999", "inf", "True", "1_0", "-0", "nan", "1" * 400, "#DIV/0!"], ".")
@example(["1.250", "$0.125"], ",")
def test_a_column_reads_as_its_cells_do(column, mark):
    cells = Cells("\n".join(column))
    assert list(cells) == column == [cells[i] for i in range(len(column))]
    np.testing.assert_array_equal(cells.values(mark), [numbers.value(c, mark) for c in column])
    assert cells.gaps.tolist() == list(map(numbers.is_gap, column))
    assert cells.marks >= set(numbers.marks(column))


@pytest.mark.parametrize("mark", ".,")
def test_floats_are_correctly_rounded(mark):
    digits = np.random.default_rng(0).integers(0, 10**18, (2000, 2))
    texts = [f"{a % 1000}.{a}{b}e{b % 99 - 49}" for a, b in digits] + ["9007199254740993"]
    values = Cells("\n".join(texts).replace(".", mark)).values(mark)
    assert values.tolist() == [float(Fraction(text)) for text in texts]


def test_notes_name_the_right_lines_far_into_a_file(save):
    rows = [f"{i % 7}.5,word,{i % 2}" for i in range(60_000)]
    rows[300], rows[301] = '1.5,"two\r\nlines",1', ""
    rows[45_000], rows[50_000] = "1,2,3,4", "oops,word,1"
    frame = load_frame(save("\r\n".join(["Title", "a,b,y", *rows])))
    assert [note.split("line ")[1] for note in frame.notes] == ["1.", "45004.", "50004."]
    assert frame.lines[[300, 301, -1]].tolist() == [303, 306, 60_003]


def test_a_stray_quotation_mark_near_the_end_takes_no_rows_with_it(save):
    with pytest.raises(ValueError, match="line 4 is never closed"):
        load_frame(save('a,y\n1,u\n2,v\n3,"u\n4,v\n'))
