"""The explorers from Python."""

import base64

import numpy as np
import pytest
from matplotlib.path import Path

from course_utils import PolynomialClassifier, datasets, explore, load_table, settings
from course_utils.explore.lines import CONICS, TARGETS
from course_utils.explore.marks import SQUARE, region

NAMES = [name for name in explore.__all__ if name != "table"]


@pytest.mark.parametrize("name", NAMES)
def test_plain_mode_follows_every_slider(name, monkeypatch):
    monkeypatch.setattr(settings.current, "plain", True)
    monkeypatch.setattr(settings.current, "language", "zh")
    e = getattr(explore, name)()
    slider = next(iter(e.controls.values()))
    pictures = set()
    for end in (slider.min, slider.max):
        slider.value = end
        pictures.add(bytes(e._image.value))
    assert len(pictures) == 2 and e.readout.splitlines()[0] in e._text.value
    assert base64.b64decode(e._repr_mimebundle_()["image/png"]) in pictures


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
def test_degree_reports_the_estimators_errors(algorithm):
    e = explore.degree(3, N=50, data="moons", algorithm=algorithm)
    e.again.click()
    X, y = datasets.moons(50, noise=0.1, rng=1)
    model = PolynomialClassifier(3, algorithm).fit(X, y)
    e_out = 1 - model.score(*datasets.moons(4000, noise=0.1, rng=1000))
    assert f"E_in = {1 - model.score(X, y):.3f}" in e.readout
    assert float(e.readout.split()[-1]) == pytest.approx(e_out, abs=6e-4)


def test_a_region_is_where_the_score_is_positive():
    def ring(X):
        return 0.04 - (np.hypot(*X.T) - 0.6) ** 2

    X = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    loops = region(ring, SQUARE)["loops"]
    inside = sum(Path(loop).contains_points((X + 1.05) / 2.1e-3) for loop in loops) % 2 == 1
    assert np.mean(inside == (ring(X) > 0)) > 0.99


def test_the_presets_cover_every_kind_and_follow_the_sliders():
    e = explore.weights(6)
    kinds = set()
    for e.preset.value in CONICS:
        kinds.add(e.readout.splitlines()[1].split(",")[0])
    e.w0.value = 1
    assert len(kinds) == 11 and e.preset.value == ()


def test_every_level_can_be_matched_and_none_starts_so():
    e = explore.match()
    for e.level.value, target in enumerate(TARGETS, 1):
        assert "Matched" not in e.readout
        for sign, verdict in [(1, "Matched"), (-1, "swapped")]:
            for i, weight in enumerate(target):
                e.controls[f"w{i}"].value = sign * weight
            assert verdict in e.readout


def test_shattering_gives_covers_counts():
    e = explore.shatter()
    for e.N.value, e.places.value, count in [
        (7, "scattered", 126),
        (8, "scattered", 240),
        (6, "circle", 62),
    ]:
        assert f"{count} of the" in e.readout
    e.labelling.value = 0b010101
    assert "Impossible" in e.readout


def test_added_points_leave_the_table_alone():
    table = load_table(datasets.path("iris"), positive="setosa")
    e = explore.table(table)
    e.click(5, 3)
    assert "151 points" in e.readout and len(table.y) == 150
    e.clear.click()
    assert "150 points" in e.readout


@pytest.mark.parametrize(
    "call", ["weights(4)", "degree(99)", "degree(1.5)", "degree(data='x')", "table(1)"]
)
def test_bad_arguments_are_named(call):
    with pytest.raises(ValueError, match="must be|needs"):
        eval(f"explore.{call}")
