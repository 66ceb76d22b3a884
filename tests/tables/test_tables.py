"""`load_table`: columns of numbers, and two classes."""

import re
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import datasets, load_table
from course_utils.tables import load_frame, load_frame_like

X = [[1.5, 4000], [-2.25, 3250.5], [0.125, 512], [3, 1200], [7.5, 80], [2, 9]]
Y = [1, -1, 1, -1, -1, 1]


def text(sep=",", header=("size", "mass", "kind"), labels=("-1", "1"), point=".", end="\n"):
    rows = []
    for x, y in zip(X, Y, strict=True):
        numbers = [str(v).replace(".", point) for v in x]
        rows.append([*numbers, labels[1] if y > 0 else labels[0]])
    if header:
        rows.insert(0, header)
    return "".join(sep.join(row) + end for row in rows)


def numbered(first):
    lines = text().splitlines()
    return "\n".join([first + lines[0], *(f"{i},{line}" for i, line in enumerate(lines[1:]))])


@pytest.fixture
def load(tmp_path):
    def save_and_load(content, encoding="utf-8", name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return load_table(tmp_path / name, **options)

    return save_and_load


FORMS = {
    "clean": text(),
    "tabs": text("\t"),
    "bars": text("|"),
    "full-width commas": text("，"),
    "spaces": text("   "),
    "comma and space": text(", "),
    "tabs and spaces": text(" ", header=None).replace(" -1\n", "\t-1\n").replace(" 1\n", "\t1\n"),
    "decimal commas": text(";", point=","),
    "decimal commas and spaces": text(" ", point=","),
    "no header": text(header=None),
    "numpy header": "# " + text(" "),
    "pandas default header": text(header=("0", "1", "2")),
    "title": "Survey of 2024, part 3\n\n" + text(),
    "padded title": "Survey,,\n,,\n" + text(),
    "title, no header": "Survey\n" + text(header=None),
    "excel hint": "sep=;\n" + text(";"),
    "empty rows": text(end="\r\n,,\r\n\r\n"),
    "trailing separator": text(end=",\n"),
    "old mac": text(end="\r"),
    "0/1": text(labels=("0", "1.0")),
    "words": text(labels=("no", "Yes")).replace("Yes", " YES", 1),
    "chinese words": text(labels=("否", "是")),
    "signs": text(labels=("-", "+")),
    "thousands": text().replace("4000", '"4,000"'),
    "unicode minus": text().replace("-", "−"),
    "pandas index": numbered(","),
    "named index": numbered("ID,"),
    "r index": numbered(""),
    "repeated header": text() + "size,mass,kind\n",
    "footer": text() + "Source: a survey\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(load, form):
    table = load(FORMS[form])
    assert table.X.tolist() == X
    assert table.y.tolist() == Y


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_chinese_names(load, encoding):
    table = load(
        text(header=("身高", "体重", "类别"), labels=("女", "男")), encoding, positive="男"
    )
    assert table.feature_names == ["身高", "体重"]
    assert table.y.tolist() == Y


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=4, max_size=4))
def test_any_float_is_read_back_exactly(tmp_path_factory, values):
    path = tmp_path_factory.mktemp("t") / "t.dat"
    np.savetxt(path, np.c_[values, [0, 1, 0, 1]])
    assert load_table(path).X[:, 0].tolist() == values


def test_a_workbook_and_its_choice_of_sheet(tmp_path):
    book = openpyxl.Workbook()
    rows = [[None, *x, y > 0] for x, y in zip(X, Y, strict=True)]
    for row in [["A title"], [], [None, "size", "mass", "kind"], *rows]:
        book.active.append(row)
    book.create_sheet("Read me", 0).append(["Nothing here"])
    book.save(path := tmp_path / "t.XLSX")
    table = load_table(path, features=[0, "MASS"])
    assert table.X.tolist() == X
    assert table.y.tolist() == Y
    book.copy_worksheet(book["Sheet"])
    book.save(path)
    with pytest.raises(ValueError, match="sheet="):
        load_table(path)
    assert load_table(path, sheet="Sheet").X.tolist() == X
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="not a whole"):
        load_table(path)


def test_penguins_against_pandas():
    table = load_table(datasets.path("penguins"), label="Species", positive="gentoo")
    frame = datasets.penguins().dropna(subset="body_mass_g")
    assert table.X.tolist() == frame.select_dtypes("number").to_numpy().tolist()
    assert (table.y > 0).tolist() == (frame.species == "Gentoo").tolist()
    assert "island (text), sex (text)" in table.notes[0]
    assert "line 5, 273" in table.notes[1]


def test_nothing_is_left_out_silently(load):
    table = load("Title\n" + text().replace("1.5", "1.5?") + "1,2,1,extra\n3,4,\n")
    assert table.X.tolist() == X[1:]
    assert [note.split("line ")[1] for note in table.notes] == ["1.", "9.", "3, 10."]
    assert "a row index" in load(numbered(",")).notes[0]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no table"),
        (text() + "1,1,7\n", {}, "3 classes.*positive="),
        (text(labels=("a", "A")), {}, "one class"),
        (text(), {"positive": "cat"}, "positive= is 'cat'"),
        (text(), {"label": "nope"}, "size, mass, kind"),
        (text(), {"label": 3}, "0 to 2"),
        (text(), {"features": ["kind"]}, "other than the label"),
        (text(header=("a", "a", "b")), {"features": ["a"]}, "a position"),
        ("a;b\n1,234;1\n2,500;0\n", {}, "decimal="),
        ("a;b\n1,5;1\n2.5;0\n", {}, "both"),
        (text() + '"' + text(header=None) * 3, {}, "never closed"),
        (text(), {"max_bytes": 10}, "over the limit"),
    ],
)
def test_a_refusal_names_its_cause(load, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        load(content, **options)


def test_the_decimal_argument_settles_an_ambiguous_comma(load):
    content = "a;b\n1,234;1\n2,500;0\n"
    assert [load(content, decimal=mark).X[0, 0] for mark in ",."] == [1.234, 1234]


@pytest.mark.parametrize(
    "yes", ["Yes", "Y", "TRUE", "t", "positive", "pos", "是", "有", "阳性", "+"]
)
def test_a_word_for_yes_is_positive_even_if_it_is_not_the_later_word(load, yes):
    last = "龟"  # sorts after them all
    assert load(text(labels=(last, yes))).y.tolist() == Y


@pytest.mark.parametrize(
    ("cell", "value"),
    [("12%", 0.12), ("12 %", 0.12), ("-0.5%", -0.005), ("２５％", 0.25), ("12", 12)],
)
def test_a_per_cent_sign_divides_by_100(load, cell, value):
    assert load(f"share,kind\n{cell},a\n50%,b\n").X[:, 0].tolist() == [value, 0.5]


@pytest.mark.parametrize("labels", [("9", "10"), ("-2", "-1"), ("cat", "dog")])
def test_the_larger_number_or_the_later_word_is_positive(load, labels):
    assert load(text(labels=labels)).y.tolist() == Y


@pytest.mark.parametrize("gap", ["NA", "N/A", "NaN", "#N/A", "?", "-"])
def test_a_gap_is_not_a_class(load, gap):
    table = load(text() + f"1,1,{gap}\n")
    assert table.y.tolist() == Y
    assert "line 8" in table.notes[0]


def test_a_column_of_mostly_gaps_costs_no_rows(load):
    table = load("a,rare,kind\n5,1.5,0\n3,,1\n8,,0\n6,2.5,1\n7,,1\n")
    assert table.X[:, 0].tolist() == [5, 3, 8, 6, 7]
    assert "rare (mostly gaps)" in table.notes[0]


def test_a_first_column_that_counts_the_rows_is_an_index_by_any_name(load):
    assert load(numbered("flower,")).feature_names == ["size", "mass"]


def test_a_column_that_repeats_a_value_is_not_an_index(load):
    assert load("rows,a,kind\n4,1.5,0\n4,2.5,1\n6,3.5,1\n").feature_names == ["rows", "a"]


def test_an_exact_column_name_beats_one_in_another_letter_case(load):
    assert load(text(header=("t", "T", "kind")), features=["T"]).X[0, 0] == 4000


def test_another_column_can_settle_the_decimal_mark(load):
    assert load("a;b;kind\n1,234;0,5;1\n2,500;1,5;0\n").X[0].tolist() == [1.234, 0.5]
    assert load("a;b;kind\n1,234;0.5;1\n2,500;1.5;0\n").X[0].tolist() == [1234, 0.5]


def test_the_summary_counts_the_positive_rows(load):
    table = load(text(labels=("no", "yes")) + "1,1,yes\n")
    assert repr(table) == "7 rows, 4 with kind = yes (+1). Features: size, mass."


def test_a_test_file_is_read_as_its_training_file_was(tmp_path):
    (path := tmp_path / "rows.csv").write_text(text(labels=("no", "yes")))
    train = load_frame(path, features=["mass"])
    for content in ("kind,mass\nno,20\nno,40\n", "1,20,no\n3,40,no\n"):  # by name, by position
        path.write_text(content)
        test = load_frame_like(train, path)
        assert test.X.to_numpy().tolist() == [[20], [40]]
        assert test.labels.tolist() == ["no", "no"]


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_formula_gives_its_stored_value(tmp_path):
    rows = [["a", "kind"], [5, 0], ["=A2*2", 1], [7, 1]]
    path = tmp_path / "computed.xlsx"
    # openpyxl stores no value, so put in the one that Excel would.
    with ZipFile(workbook(tmp_path / "t.xlsx", rows)) as source, ZipFile(path, "w") as computed:
        for name in source.namelist():
            computed.writestr(
                name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>10</v>", source.read(name))
            )
    assert load_table(path).X[:, 0].tolist() == [5, 10, 7]


def test_a_workbook_is_limited_by_what_it_unpacks_to(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["a" * 30_000, "b" * 30_000], [5, 0], [7, 1]])
    with pytest.raises(ValueError, match="unpacks to .* limit of 40 kB"):
        load_table(path, max_bytes=10_000)
