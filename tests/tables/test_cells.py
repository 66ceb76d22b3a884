"""Single cells: bytes as text, and text as numbers."""

from math import isnan

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from course_utils.tables import numbers
from course_utils.tables.text import as_text, short_list

SIMPLIFIED = "姓名,身高,体重,类别\n张三,170,65,男\n李四,160,50,女\n"
TRADITIONAL = "姓名,身高,體重,類別\n陳大文,170,65,學生\n林美麗,160,50,老師\n"
WESTERN = "Größe,Gewicht,Qualität\n170,65,schön\n160,50,mäßig\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk")),
        (TRADITIONAL, "big5"),
        (WESTERN, "cp1252"),
        ("", "utf-8"),
    ],
)
def test_bytes_become_the_text_they_were(text, encoding):
    assert as_text(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("été,élevé,âgé\n1,2,préféré\n")
@example("áéí,ñú,çãõ\n1,2,3\n")
@example("# coding: cp1252\n°C,m²,µg\n")
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert as_text(text.encode()) == text


def test_big5_names_above_many_numbers_are_not_taken_for_western_text():
    text = "類別,臺北,是\n" + "27.5,11.6,93.1\n" * 20
    assert as_text(text.encode("big5")) == text


def test_text_in_an_encoding_that_is_not_tried_is_refused_rather_than_garbled():
    with pytest.raises(ValueError, match="not text"):
        as_text("рост,вес,класс\n170,65,нет\n".encode("cp1251"))


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", b"a,b\n1,2\0\n3,4\n"])
def test_bytes_that_are_not_text_are_refused(data):
    with pytest.raises(ValueError, match="not text"):
        as_text(data)


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("$1,200.50", ".", 1200.5),
        ("1.200,50 €", ",", 1200.5),
        ("£3", ".", 3),
        ("¥3", ".", 3),
        ("1'200", ".", 1200),
        ("1 200", ",", 1200),
        ("12,5%", ",", 0.125),
        ("-.5e-2", ".", -0.005),
        ("($1,350.25)", ".", -1350.25),
        ("$ (7)", ".", -7),
        ("1.350,25-", ",", -1350.25),
        ("12,- €", ",", 12),
        ("–4", ".", -4),
        ("￥1,200", ".", 1200),
        ("35.5元", ".", 35.5),
        ("1.13万元", ".", 11300),
        ("NT$90", ".", 90),
        ("8,5 EUR", ",", 8.5),
        ("₹12,34,567", ".", 1234567),
    ],
)
def test_numbers_as_people_type_them(cell, mark, value):
    assert numbers.parse(cell, mark) == value


@pytest.mark.parametrize(
    "cell", ["1e999", "inf", "1_000", "12,34", "1.2.3", "5 kg", "", "(-3)", "3-5"]
)
def test_anything_but_a_finite_number_parses_to_nan(cell):
    assert isnan(numbers.parse(cell, "."))


def test_a_list_that_is_cut_short_says_so():
    assert short_list([1, 2], 2) == "1, 2"
    assert short_list([1, 2, 3], 2) == "1, 2, …"
