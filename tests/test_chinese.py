"""In the Chinese edition, what the library says is Chinese, and what programs read is not."""

import ast
import re
import unicodedata
import warnings

import numpy as np
import pytest

import course_utils as cu
from course_utils import PolynomialClassifier, datasets, load_table, phi, settings, sweep
from course_utils.maths import progress
from course_utils.paths import PACKAGE

X, y = datasets.circle(60, noise=0.1, rng=0)
Z = phi(X, 1)
CHINESE = re.compile(r"[\u4e00-\u9fff]")
ENGLISH_PHRASE = re.compile(r"\b[A-Za-z]+ [a-z]{2,}\b(?!=)")


def table(text, name="t.csv", **options):
    def load(folder):
        (folder / name).write_text(text)
        return load_table(folder / name, **options)

    return load


CALLS = {
    "one dimension": lambda _: phi([1, 2], 2),
    "not a number": lambda _: phi([[np.nan]], 2),
    "complex": lambda _: phi([[1j]], 2),
    "empty": lambda _: phi(np.empty((0, 2)), 2),
    "negative degree": lambda _: phi(X, -3),
    "half a degree": lambda _: PolynomialClassifier(1.5).fit(X, y),
    "no features": lambda _: cu.n_terms(0, 2),
    "overflow": lambda _: phi([[4000]], 100),
    "too large": lambda _: phi(np.ones((100, 100)), 10),
    "too many names": lambda _: cu.term_names(100, 10),
    "too many points": lambda _: cu.count_dichotomies(phi(X, 2)),
    "0/1 labels": lambda _: cu.pla([[1], [2]], [0, 1]),
    "too few labels": lambda _: cu.pla(Z, y[1:]),
    "too few weights": lambda _: cu.zero_one_error(Z, y, [1, 2]),
    "negative penalty": lambda _: cu.logistic(Z, y, penalty=-2),
    "delta": lambda _: cu.vc_bound(10, 3, 7),
    "pla gives up": lambda _: cu.pla(Z, y, max_updates=9),
    "the estimator gives up": lambda _: PolynomialClassifier(1, "pla", max_updates=9).fit(X, y),
    "imprecise weights": lambda _: PolynomialClassifier(8).fit(X + 1e5, y).weights_,
    "algorithm": lambda _: sweep(X, y, 2, algorithm="svm"),
    "penalised pocket": lambda _: sweep(X, y, 2, algorithm="pocket", penalty=1),
    "three classes": lambda _: sweep(X, np.arange(60) % 3, 2),
    "one class": lambda _: sweep(X, np.ones(60), 2),
    "too many folds": lambda _: sweep(X, y, 2, cv=50),
    "sweep": lambda _: sweep(X, y, 3),
    "tune": lambda _: cu.tune(np.c_[X, np.exp(9 * X), y * np.nan], y, 1, penalties=[1]),
    "no penalties": lambda _: cu.tune(X, y, 1, penalties=[]),
    "one label": lambda _: cu.tune(X, np.ones(60), 1),
    "target reached": lambda _: sweep(X, y, 9, target=0.3),
    "stopped short": lambda _: sweep(X, y, 9, target=0, max_bytes=900 * 16),
    "conic": lambda _: cu.classify_conic([33, -20, -4, 3, 2, 3]),
    "not a conic": lambda _: cu.classify_conic([1, 2]),
    "noise": lambda _: datasets.circle(noise=5),
    "no such set": lambda _: datasets.path("wine"),
    "notes": table("Title\nid,a,s,k\n1,5,u,0\n2,?,u,1\n3,7,u,1\n4,8,u,1,9\n5,2,u,0\n"),
    "no file": lambda _: load_table("nowhere.csv"),
    "empty file": table(""),
    "no table": table("a,b\n"),
    "binary": table("\0\0\0"),
    "old workbook": table("", "t.xls"),
    "broken workbook": table("", "t.xlsx"),
    "large file": table("a,k\n5,0\n7,1\n", max_bytes=9),
    "no such column": table("a,k\n5,0\n7,1\n", label="z"),
    "no such class": table("a,k\n5,0\n7,1\n", positive="z"),
    "many classes": table("a,k\n5,0\n7,1\n8,2\n"),
    "unclear comma": table("a;k\n1,234;1\n2,500;0\n"),
    "two currencies": table("a,k\n$5,0\n€7,1\n"),
    "codes": table("zip,a,k\n00501,5,0\n02134,7,1\n"),
    "both marks": table("a;k\n1,5;1\n2.5;0\n"),
}


def outcome_of(call, folder):
    """Return the type and the text of a call's error, warning or result."""
    try:
        with warnings.catch_warnings(action="error"):
            outcome = call(folder)
    except (ValueError, OSError, Warning) as error:
        outcome = error
    return type(outcome), str(outcome)


def numbers_in(text):
    return set(re.findall(r"\d+", text))


@pytest.mark.parametrize("name", CALLS)
def test_both_languages_say_the_same(name, tmp_path, monkeypatch):
    kind, english = outcome_of(CALLS[name], tmp_path)
    monkeypatch.setattr(settings.current, "language", "zh")
    same_kind, chinese = outcome_of(CALLS[name], tmp_path)
    assert same_kind is kind
    assert not CHINESE.search(english)
    assert CHINESE.search(chinese)
    assert not ENGLISH_PHRASE.search(chinese)
    assert numbers_in(chinese) == numbers_in(english.replace("2-D", ""))


def untranslated(node):
    """Yield the strings under this node that hold words, and are not inside a call of tr."""
    match node:
        case ast.Call(func=ast.Name(id="tr")):
            return
        case ast.Constant(value=str(text)) if re.search("[a-z]{2}", text):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from untranslated(child)


def test_no_error_or_warning_is_in_english_alone():
    files = [
        path for name in ("maths", "models", "tables") for path in PACKAGE.glob(f"{name}/*.py")
    ]
    files.append(PACKAGE / "datasets.py")
    messages = []
    for path in files:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Raise() | ast.Call(func=ast.Attribute(attr="warn")):
                    messages.append(node)
    assert len(messages) > 50
    assert [text for node in messages for text in untranslated(node)] == []


def test_the_sweeps_headings_stand_over_their_columns(chinese):
    def width(text):
        return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in text)

    heading, first, *rest = repr(sweep(X, y, 3)).splitlines()
    assert width(heading.split("±")[0]) == width(first.split("±")[0])
    assert [line.endswith("<- 推荐") for line in rest] == [False, True, False]


def test_the_progress_bar_is_in_chinese(chinese, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    sweep(X, y, 2, penalty=1)
    sweep(X, y, 2)
    shown = capsys.readouterr().err
    assert "拟合" in shown
    assert "处理数据" in shown
    assert "0/18" in shown
    assert not re.search("[a-z]", shown)


def test_what_programs_read_stays_english(chinese, tmp_path):
    conic = cu.classify_conic([0.6, -1, -1])
    assert (conic.kind, conic.positive) == ("circle", "inside")
    assert table("5,0\n7,1\n")(tmp_path).feature_names == ["column 0"]
