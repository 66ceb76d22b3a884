"""What a column is used as: a feature, a category, a group, a time, or nothing."""

import numpy as np
import pandas as pd
import pytest

from course_utils import datasets
from course_utils.tables import load_frame, load_frame_like, load_table

SHOPS = "shop,size,floor,y\n7,1.5,2,0\n9,2.5,1,1\n7,4,3,\n8,3.5,1,1\n,2,2,0\n,6,2,1\n7,5,1,0\n"
MONTHS = pd.date_range("2015-01-01", periods=30, freq="MS")
SHUFFLE = np.random.default_rng(0).permutation(30)


def table_with(name, cells):
    rows = [f"{i * i % 7}.5,{cell},{i % 2}" for i, cell in enumerate(cells)]
    return "\n".join([f"x,{name},y", *rows])


@pytest.mark.parametrize("ignore", ["SHOP", 0, ["shop"], ["0"]])
def test_a_column_is_ignored_by_name_or_position(save, ignore):
    frame = load_frame(save(SHOPS), ignore=ignore)
    assert list(frame.X) == ["size", "floor"]
    assert "shop (as asked)" in frame.notes[0]


def test_numbers_are_categories_on_request_and_in_new_rows_too(save):
    frame = load_frame(save(SHOPS), categorical=["floor", "y"])
    assert frame.X.floor.tolist() == ["2", "1", "1", "2", "2", "1"]
    assert frame.values is None
    new = load_frame_like(frame, save("shop,size,floor\n7,1.5,2.0\n"), labelled=False)
    assert new.X.floor.tolist() == ["2"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ignore": ["age"]}, "ignore= asks for column 'age'"),
        ({"categorical": [4]}, "categorical= asks for column 4"),
        ({"ignore": ["y"]}, "ignore= names the label"),
        ({"ignore": [0, 1, 2]}, "no column is left"),
    ],
)
def test_a_wrong_choice_of_columns_is_refused(save, options, cause):
    with pytest.raises(ValueError, match=cause):
        load_frame(save(SHOPS), **options)


def test_any_column_gives_groups_or_times_for_the_rows_that_were_kept(save):
    frame = load_frame(save(SHOPS), ignore=["shop"])
    assert frame.groups("shop").values.tolist() == [0, 1, 2, 3, 4, 0]
    assert frame.times(1).name == "size"
    assert frame.times(1).values.tolist() == [1.5, 2.5, 3.5, 2, 6, 5]


def test_words_are_refused_as_times(save):
    with pytest.raises(ValueError, match="time= needs numbers or dates.*'when'"):
        load_frame(save(table_with("when", ["early", "late"] * 3))).times("when")


@pytest.mark.parametrize("form", ["{}", "10{:02}", "P-{:03}"])
@pytest.mark.parametrize("name", ["patient_id", "Subject", "shopID", "患者编号", "user no"])
def test_an_id_that_repeats_is_a_group_and_no_feature(save, name, form):
    patients = np.repeat(range(15), 2)
    path = save(table_with(name, map(form.format, patients)))
    frame = load_frame(path)
    assert list(frame.X) == load_table(path).feature_names == ["x"]
    assert frame.groups().name == name
    assert frame.groups().values.tolist() == patients.tolist()
    assert load_frame(path, categorical=name).groups() is None
    assert list(load_frame(path, categorical=name).X) == ["x", name]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("region_id", range(4)),
        ("category_id", range(15)),
        ("patients", range(15)),
        ("acid", range(15)),
        ("index", range(15)),
        ("student", ["yes", "no"]),
        ("subject", ["art", "maths", "music", "history", "physics", "French"]),
    ],
)
def test_categories_and_counts_are_no_groups(save, name, cells):
    frame = load_frame(save(table_with(name, [*cells] * 3)))
    assert frame.groups() is None
    assert list(frame.X) == ["x", name]


@pytest.mark.parametrize("order", [np.arange(30), np.arange(30)[::-1], SHUFFLE])
@pytest.mark.parametrize(("name", "cells"), [("m", MONTHS.date), ("Year", np.arange(1990, 2020))])
def test_a_time_series_is_recognised_in_any_order(save, name, cells, order):
    times = load_frame(save(table_with(name, cells[order]))).times()
    assert times.name == name
    assert times.values.argsort().argsort().tolist() == order.tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("born", (MONTHS + pd.to_timedelta(SHUFFLE**2, "D")).date[SHUFFLE]),
        ("month", [*range(1, 13)] * 3),
        ("year", np.repeat([2007, 2008, 2009], 10)),
        ("year", np.repeat(range(1970, 1978), [3, 5, 4, 7, 2, 5, 6, 3])),
        ("age", range(20, 50)),
    ],
)
def test_other_dates_and_sorted_numbers_make_no_time_series(save, name, cells):
    assert load_frame(save(table_with(name, cells))).times() is None


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_sorted_months_are_a_time_series_though_no_date_shows_which_is_the_day(save, form):
    times = load_frame(save(table_with("m", MONTHS.strftime(form)))).times()
    assert np.all(np.diff(times.values) > 0)


def test_a_footer_does_not_hide_the_id_of_a_few_patients(save):
    frame = load_frame(save(table_with("patient", np.repeat(range(6), 3)) + "\nSource: a clinic"))
    assert list(frame.X) == ["x"]


def test_monthly_measurements_with_some_missing_run_in_time():
    assert load_frame(datasets.path("co2")).times().name == "year"


def test_ids_that_differ_only_in_their_last_of_many_digits_are_different_groups(save):
    ids = np.repeat(10**17 + np.arange(15), 2)
    assert len(set(load_frame(save(table_with("user_id", ids))).groups().values)) == 15
