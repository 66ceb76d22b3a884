"""`load_frame`, which keeps text, gaps and any label, and files read like a training file."""

from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from course_utils import datasets
from course_utils.tables import (
    load_frame,
    load_frame_like,
    load_table,
)

PETS = """id,weight,coat,toy,kind
1,4.5,Short,None,Cat
2,,short ,ball,dog
3,heavy,LONG,,cat
4,30,short,ball,Cat
5,0.5,long,wheel,
6,0.25,long,None,rat
"""
CARS = ["high,2,low,bad", "low,4,high,good", "high,5more,low,bad", "low,2,low,good"] * 3
FUNGI = ["x,s,n,p", "x,y,w,e", "b,s,w,e", "b,y,n,p", "x,s,w,e"]


def rows(frame):
    return [[None if pd.isna(cell) else cell for cell in row] for row in frame.X.to_numpy(object)]


@pytest.fixture
def pets(save):
    return load_frame(save(PETS))


def test_text_gaps_and_many_classes_are_kept(pets):
    assert rows(pets) == [
        [4.5, "short", "None"],
        [None, "short", "ball"],
        [None, "LONG", None],
        [30, "short", "ball"],
        [0.25, "LONG", "None"],
    ]
    assert pets.X.dtypes.tolist() == [float, object, object]
    assert pets.X.toy[2] is None
    assert pets.labels.tolist() == ["Cat", "dog", "Cat", "Cat", "rat"]
    assert pets.values is None
    assert pets.lines.tolist() == [2, 3, 4, 5, 7]
    ignored, dropped, stray = pets.notes
    assert "id" in ignored
    assert "line 6." in dropped
    assert "'heavy', for a gap: line 4." in stray


def test_penguins_against_pandas():
    frame, known = load_frame(datasets.path("penguins"), label="species"), datasets.penguins()
    assert frame.labels.tolist() == known.species.tolist()
    assert frame.X.sex.isna().tolist() == known.sex.isna().tolist()
    np.testing.assert_array_equal(frame.X.select_dtypes("number"), known.select_dtypes("number"))


def test_a_label_of_numbers(save):
    frame = load_frame(save("a;y\nu;1\nv;1,0\nu;lost\nv;1\nu;2,5\nv;-999\n"))
    assert frame.labels.tolist() == ["1", "1", "1", "2,5"]
    assert "line 4, 7." in frame.notes[-1]
    assert frame.values.tolist() == [1, 1, 1, 2.5]


@pytest.mark.parametrize("body", [FUNGI, CARS, CARS[2:]])
@pytest.mark.parametrize("above", ["", "a,b,c,y\n", "A title\n\na,b,c,y\n"])
@pytest.mark.parametrize("separator", ",;\t ")
def test_a_table_of_words(save, above, body, separator):
    frame = load_frame(save((above + "\n".join(body)).replace(",", separator)))
    assert rows(frame) == [row.split(",")[:3] for row in body]
    assert frame.label_name == ("y" if above else "column 3")


def test_spaces_within_cells_do_not_separate_them(save):
    frame = load_frame(save("kind,room\nlab,Room 12\nhall,Room 7\nlab,Room 12\n"))
    assert frame.labels.tolist() == ["Room 12", "Room 7", "Room 12"]


def test_names_stay_but_ids_go_and_no_two_columns_share_a_name(save):
    frame = load_frame(save("user_id,name,x,x,y\nu1,Ann,1,5,a\nu2,Bo,2,7,b\nu3,Cy,2,6,b\n"))
    assert list(frame.X) == ["name", "x", "x (2)"]
    assert rows(load_frame_like(frame, save("x,x,name\n8,9,Di\n"), labelled=False)) == [
        ["Di", 8, 9]
    ]


@pytest.mark.parametrize(
    "day",
    [
        "2024-03-05",
        "2024/3/5",
        "2024年3月5日",
        "05.03.2024",
        "5 Mar 2024",
        '"March 5, 2024"',
        "2024-03-05T01:00+01:00",
    ],
)
def test_dates_become_days(save, day):
    frame = load_frame(save(f"day,y\n{day},a\n1969-12-31 12:00:00,b\n,b\n"))
    assert rows(frame) == [[(date(2024, 3, 5) - date(1970, 1, 1)).days], [-0.5], [None]]
    assert "days since 1970: day" in frame.notes[0]


@pytest.mark.parametrize("days", [("01/02/2024", "03/02/2024"), ("2011-12", "2012-13")])
def test_ambiguous_dates_and_seasons_stay_text(save, days):
    assert load_frame(save("day,y\n{},a\n{},b\n".format(*days))).X.day.tolist() == list(days)


@pytest.mark.parametrize(("shown", "day"), [("31/01/1970", 31), ("1/31/1970", 1)])
def test_one_date_shows_the_order_for_its_column_and_for_new_rows(save, shown, day):
    train = load_frame(save(f"day,y\n{shown},a\n01/02/1970,b\n"))
    assert rows(train) == [[30], [day]]
    assert rows(load_frame_like(train, save("day\n01/02/1970\n"), labelled=False)) == [[day]]


def test_a_workbook_of_dates_and_words(tmp_path):
    book = openpyxl.Workbook()
    for row in [["day", "y"], [date(1970, 1, 3), "a"], [datetime(1970, 1, 5, 6), "b"]]:
        book.active.append(row)
    book.create_sheet("Read me", 0).append(["Nothing here"])
    book.save(tmp_path / "t.xlsx")
    assert rows(load_frame(tmp_path / "t.xlsx")) == [[2], [4.25]]


@pytest.mark.parametrize(
    "content",
    [
        "TOY,coat,weight\n7,SHORT,light\n",
        "weight;coat;toy;kind\nlight;SHORT;7;\n",
        "weight,coat,toy,kind\nlight,SHORT,7\n",
        "9,light,SHORT,7\n",
        "9,light,SHORT,7,\n",
    ],
)
def test_one_new_row_is_read_as_the_training_file_was(save, pets, content):
    new = load_frame_like(pets, save(content), labelled=False)
    assert rows(new) == [[None, "short", "7"]]
    assert new.labels is None
    assert new.X.dtypes.tolist() == [float, object, object]
    assert "SHORT" in new.cells[0]
    assert len(new.cells[0]) == len(new.header)


def test_new_rows_are_all_kept_with_all_their_cells(save, pets):
    content = "who,weight,coat,toy\nRex,?,,\n\nTom,-999,long,rope\nAl,2,long,\n"
    new = load_frame_like(pets, save(content), labelled=False)
    assert rows(new) == [[None, None, None], [None, "LONG", "rope"], [2, "LONG", None]]
    assert new.cells[0] == ["Rex", "?", "", ""]
    assert new.lines.tolist() == [2, 4, 5]


def test_new_rows_without_a_header_keep_their_gaps_and_their_sums(save):
    train = load_frame(save("1.5,2,a\n2.5,7,b\n3,4,a\n4,1,b\n"))
    assert rows(load_frame_like(train, save(",5,a\n"), labelled=False)) == [[None, 5]]
    new = load_frame_like(train, save("?,?\n1,2\n2,3\n3,4\n6,9\n"), labelled=False)
    assert rows(new) == [[None, None], [1, 2], [2, 3], [3, 4], [6, 9]]


def test_a_first_row_with_a_date_is_not_a_header(save):
    assert len(load_frame(save("2024-01-05,a\n2024-02-06,b\n2024-03-07,a\n")).X) == 3


def test_new_rows_of_one_column_take_the_training_files_decimal_mark(save):
    train = load_frame(save("size;y\n1,5;a\n2,25;b\n"))
    assert rows(load_frame_like(train, save("size\n1,125\n2\n"), labelled=False)) == [[1.125], [2]]


def test_a_test_file_may_bring_a_new_class(save, pets):
    content = "weight,coat,toy,kind\n1,long,ball,CAT\n2,long,ball,emu\n3,long,ball,\n"
    assert load_frame_like(pets, save(content), labelled=True).labels.tolist() == ["Cat", "emu"]


@pytest.mark.parametrize(
    ("content", "labelled", "cause"),
    [
        ("weight,coat\n1,long\n", False, "lacks .* toy"),
        ("weight,coat,toy\n1,long,ball\n", True, "lacks .* kind"),
        ("1,long\n2,long\n", False, "2 column.* has 5"),
        ("weight,coat,toy\n1,long,ball\n2,long,ball\n1,5,long,ball\n", False, "line 4"),
        ("weight,coat,toy\n", False, "no rows"),
    ],
)
def test_a_file_unlike_the_training_file_is_refused(save, pets, content, labelled, cause):
    with pytest.raises(ValueError, match=cause):
        load_frame_like(pets, save(content), labelled=labelled)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (PETS + "7,9,long,ball,dog", {}),
        (PETS, {"features": ["coat"], "positive": "cat"}),
        ("\n".join(FUNGI), {}),
        ("a,b,y\n1,,0\n,2,1\n3,,1\n,4,0\n", {}),
        (PETS, {"positive": "emu"}),
        (PETS, {"label": "age"}),
        ("a,y\nu,1\nv,1\nu,1\n", {}),
        ("a,b,y\n1,2,\n3,4,\n", {}),
    ],
)
def test_load_table_refuses_what_is_not_numbers_and_two_classes(save, content, options):
    with pytest.raises(ValueError, match="class|feature|holds|column"):
        load_table(save(content), **options)


@pytest.mark.parametrize(
    ("units", "read"),
    [(["㎡"], True), ([" km/h"], True), (["m2"], True), ([" kg", " g"], False), (["-A-1"], False)],
)
def test_a_unit_shared_by_a_whole_column_is_removed(tmp_path, units, read):
    rows = [f"{n}.5{units[n % len(units)]},{n % 3}类" for n in range(30)]
    (tmp_path / "a.csv").write_text("\n".join(["x,y", *rows]), encoding="utf-8")
    frame = load_frame(tmp_path / "a.csv")
    assert (frame.X.x.tolist() == [n + 0.5 for n in range(30)]) == read
    assert frame.labels[1] == "1类"
