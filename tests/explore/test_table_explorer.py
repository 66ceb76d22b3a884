"""Test `explore.table`: uploads, added points, and tables that are large or odd."""

import io

import numpy as np
import pandas as pd
import pytest

from course_utils import datasets, explore, load_table, settings
from course_utils.tables import Table

PENGUINS = datasets.path("penguins")


@pytest.fixture
def e():
    return explore.table(load_table(datasets.path("iris"), positive="setosa"))


def test_added_points_stay_with_their_columns_and_leave_the_table_alone(e):
    e.click(5, 3)
    assert "151 points" in e.readout
    assert len(e.table.y) == 150
    e.x2.value = 2
    assert "150 points" in e.readout
    e.x2.value = 1
    assert "151 points" in e.readout
    e.clear.click()
    assert "150 points" in e.readout


def test_an_upload_is_what_load_table_reads(e):
    e.x1.value = 3
    e.click(1, 3)
    e.upload("penguins.csv", PENGUINS.read_bytes())
    for label, positive in [("species", "gentoo"), ("sex", "female")]:
        e.label.label = label
        e.positive.value = positive
        expected = load_table(PENGUINS, label=label, positive=positive)
        assert np.array_equal(e.table.X, expected.X)
        assert np.array_equal(e.table.y, expected.y)
        assert e.readout.startswith(explore.table(expected).readout)
        assert all(note in e.readout for note in expected.notes)
    assert [name for name, _ in e.x1.options] == expected.feature_names
    assert {name for name, _ in e.label.options} == {"species", "island", "sex", "year"}


def test_an_upload_forgets_the_added_points(e):
    e.click(5, 3)
    e.upload("again.csv", datasets.path("iris").read_bytes())
    assert "150 points" in e.readout


def test_a_workbook_whose_label_is_not_last(e):
    frame = pd.DataFrame(
        {"及格": list("是否否否是否"), "a": [3, 1, 4, 1, 5, 9], "b": [2, 7, 1, 8, 2, 8]}
    )
    frame.to_excel(file := io.BytesIO(), index=False)
    e.upload("../成绩: 1?.XLSX", file.getvalue())
    assert "○: 及格 = 是" in e.readout
    assert "6 points" in e.readout


MANY_VALUES = "\n".join(f"{n}.5,{n * n}.5,{n**3}.5" for n in range(30)).encode()


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", b"", "empty"),
        ("a.png", b"\x89PNG\0\0\1", "not a text table"),
        ("a.xlsx", b"1,2,3", "not a whole .xlsx"),
        ("a.xls", b"1,2,3", "save it as .xlsx"),
        ("a", b"x,y\n1.5,a\n2.5,b\n", "two columns of numbers"),
        ("a.csv", MANY_VALUES, "no column can be the label"),
        ("a.csv", b"x;z;y\n1,000;2;a\n2,000;5;b\n", "explore.table(load_table("),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(e, name, content, cause, monkeypatch):
    before = e.table, e.readout
    e.upload(name, content)
    assert e._data["problem"].startswith(f"{name} could not be used")
    assert cause in e._data["problem"]
    assert "upload." not in e._data["problem"]
    assert (e.table, e.readout) == before
    monkeypatch.setattr(settings.current, "language", "zh")
    e.upload(name, content)
    assert "无法使用" in e._data["problem"]
    assert " the " not in e._data["problem"]
    e.x1.value = 2
    assert "problem" not in e._data


def test_a_label_that_gives_no_table_is_undone(e):
    e.upload("t.csv", b"a,b,c\n1.5,5,x\n2.5,7,y\n3.5,5,x\n")
    e.label.label = "b"
    assert "two columns" in e._data["problem"]
    assert e.label.label == "c"
    assert e._data["computed_for"]["label"] == e.label.index
    assert "Validation needs two points" in e.readout


@pytest.mark.parametrize("version", [7, 8])
def test_plain_mode_takes_either_form_of_upload(version, monkeypatch):
    monkeypatch.setattr(settings.current, "plain", True)
    e = explore.table(load_table(datasets.path("iris"), positive="setosa"))
    file = {"name": "p.csv", "content": memoryview(PENGUINS.read_bytes())}
    e._view.children[0]._notify_trait("value", (), {"p.csv": file} if version == 7 else (file,))
    assert "rows from p.csv" in e._view.text.value


def test_a_large_skewed_table_stays_legible_and_says_what_is_left_out():
    rng = np.random.default_rng(0)
    X = np.c_[rng.lognormal(10, 1.2, 3000), rng.normal(size=3000)]
    y = np.where(np.arange(3000) < 1500, 1, -1)  # sorted by class
    e = explore.table(Table(X, y, ["income", "b"], "y", "1", []))
    panel = e._scene()["panels"][0]
    drawn = next(mark for mark in panel["marks"] if mark["type"] == "points")
    assert len(drawn["y"]) == 400
    assert abs(np.mean(drawn["y"])) < 0.2
    assert np.diff(np.percentile(X[:, 0], [25, 75])) > 0.15 * np.diff(panel["xlim"])
    assert "for 1000 points" in e.readout
    assert "1000 random rows" in e.readout
    assert "400 of the points" in e.readout
    outside = int(e.readout.rstrip(".").split()[-1])
    assert outside == pytest.approx(1000 * np.mean(X[:, 0] > panel["xlim"][1]), abs=15)


def test_a_constant_column_and_a_rare_flag_keep_all_their_points():
    X = np.c_[np.zeros(20), np.arange(20) == 0]
    e = explore.table(Table(X, np.tile([1, -1], 10), ["a", "b"], "y", "1", []))
    panel = e._scene()["panels"][0]
    assert panel["xlim"][0] < 0 < panel["xlim"][1]
    assert panel["ylim"][1] > 1
