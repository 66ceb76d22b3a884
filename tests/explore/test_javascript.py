"""Whatever exists in both Python and JavaScript gives the same answers."""

import json
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import classify_conic, explore, settings
from course_utils.explore.compute.current_scene import current_scene
from course_utils.explore.compute.weights import CONICS, TARGETS
from course_utils.explore.explorer import Canvas
from course_utils.maths.conics import formula, words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def js(browser):
    page = browser.new_page()
    expose = "\nObject.assign(window, {classify, describe, formula, currentScene, axis, dragged});"
    page.add_script_tag(content=str(Canvas._esm) + expose, type="module")
    page.wait_for_function("Boolean(window.classify)")
    return page.evaluate


@pytest.mark.parametrize("language", ["en", "zh"])
def test_conics(js, language, monkeypatch):
    monkeypatch.setattr(settings.current, "language", language)
    rng = np.random.default_rng(0)
    small = np.array(list(product([-1, 0, 1, 2], repeat=6)))  # most degenerate cases
    cases = np.r_[small, small * 0.35, rng.integers(-60, 61, (3000, 6)) / 20].round(10).tolist()
    script = """text => { const [ws, say] = JSON.parse(text);
      return JSON.stringify(ws.map(w => [describe(classify(w), say), formula(w)])) }"""
    found = json.loads(js(script, json.dumps([cases, words()])))  # as text, it passes much faster
    assert found == [[str(classify_conic(w)), formula(w)] for w in cases]


def same(a, b):
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list):
        return len(a) == len(b) and all(map(same, a, b))
    return a == b or (not isinstance(a, str) and abs(a - b) < 1e-9)


@pytest.mark.parametrize(
    "make", [explore.line, explore.weights, lambda: explore.weights(6), explore.match]
)
def test_weights_scenes(js, make):
    data, rng = make()._data, np.random.default_rng(0)
    for w in [*CONICS, TARGETS[0], -np.array(TARGETS[0]), *rng.integers(-60, 61, (8, 6)) / 20]:
        values = {f"w{i}": float(weight) for i, weight in enumerate(w)}
        assert same(js("a => currentScene(...a)", [data, values]), current_scene(data, values))


def test_the_verdicts_on_a_match(js):
    e = explore.match()
    e.level.value = 3
    for w in [TARGETS[2], (-0.5, 0, 1, 2, 0, 0.1), (-0.5, 0, 1, 2, 0, -0.05)]:
        for sign in (1, -1):
            values = {f"w{i}": sign * weight for i, weight in enumerate(w)}
            shown = js("a => currentScene(...a).text", [e._data, values])
            assert shown == current_scene(e._data, values)["text"]


def value_of(label, text):
    """Undo a label such as "(x − 2000) / 10³" for the number at a tick."""
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    parts = re.fullmatch(r"\(?x(?: ([-+]) ([^ )]+))?\)?(?: / 10(.+))?", label.translate(plain))
    sign, offset, power = parts.groups()
    shift = float(sign + offset) if sign else 0
    return float(text.translate(plain)) * 10.0 ** int(power or 0) - shift


@given(st.integers(-12, 15), st.floats(1, 10), st.floats(-1e7, 1e7))
def test_ticks_are_short_and_true_in_any_units(js, power, length, offset):
    span = length * 10.0**power
    found = js("a => axis(a, 'x', 6)", [offset * span, (offset + 1) * span])
    assert 2 <= len(found["ticks"]) <= 7
    for at, text in found["ticks"]:
        assert len(text) <= 5
        assert value_of(found["label"], text) == pytest.approx(at, abs=1e-5 * span)


def test_years_stay_years(js):
    found = js("axis([2006.84, 2009.16], 'year', 6)")
    assert found["label"] == "year" and [text for _, text in found["ticks"]] == [
        "2007",
        "2008",
        "2009",
    ]


def test_the_turned_paraboloid(js):
    data = explore.paraboloid()._data
    values = {"height": 1.15, "turn": -130, "tilt": 40}
    assert same(js("a => currentScene(...a)", [data, values]), current_scene(data, values))


@pytest.mark.parametrize("Q", [0, 3, 10])
def test_the_fit_that_follows_a_drag(js, Q):
    e = explore.bias_variance()
    e.Q.value = Q
    panel = e._scene()["panels"][0]
    script = "([panel, basis]) => dragged(panel, new Map([[19, 2]]), basis)"
    in_browser = js(script, [panel, e._data["basis"]])
    e.click(1, 2)
    for theirs, ours in zip(in_browser[-2:], e._scene()["panels"][0]["marks"][-2:], strict=True):
        assert np.array(theirs["xy"]) == pytest.approx(np.array(ours["xy"]), abs=2e-3)
