"""What lessons 00 to 03 say but do not print: their folded answers, and their general claims."""

import ast
import re

import numpy as np
import pytest
from claims import readout
from lesson_cells import cells, code, run

from course_utils import (
    classify_conic,
    datasets,
    explore,
    is_separable,
    least_squares,
    logistic,
    min_error,
    phi,
    zero_one_error,
)


def says(lesson, *figures):
    """Whether both editions' prose holds these figures."""
    editions = ["".join(cell.source for cell in cells(lesson, each)) for each in ("en", "zh")]
    return all(figure in prose for figure in figures for prose in editions)


def with_weights(explorer, w):
    return readout(explorer, **{f"w{i}": weight for i, weight in enumerate(w)})


def weights_in_folds(lesson):
    prose = "".join(cell.source for cell in cells(lesson))
    folds = "".join(re.findall(r"(?s)<details>.*?</details>", prose)).replace("−", "-")
    return [ast.literal_eval(w) for w in re.findall(r"\((?:[-\d.]+, ){5}[-\d.]+\)", folds)]


def test_00_degree_two_is_best_and_twelve_is_a_coin():
    explorer = explore.degree()
    e_out = [float(re.search(r"E_out = ([\d.]+\d)", readout(explorer, Q=Q))[1]) for Q in range(21)]
    assert np.argmin(e_out) == 2 and "E_in = 0.000" in readout(explorer, Q=12)
    assert 2 * e_out[2] < min(e_out[13:]) < e_out[12]
    assert says("00", f"{e_out[2]:.2f}", f"{e_out[12]:.0%}")


def test_01_the_perceptrons_steps():
    explorer = explore.perceptron()
    assert "PLA 0.350" in readout(explorer, step=2) and "PLA 0.475" in readout(explorer, step=3)
    assert "0.375" in readout(explorer, data="circle", step=100)
    assert says("01", "0.350", "0.475", "0.375")


def test_01_the_constants_on_the_holes():
    assert "0.49" in with_weights(explore.line(), (1, 0, 0))
    assert "0.51" in with_weights(explore.line(), (-1, 0, 0))


def test_01_the_best_line_by_geometry():
    """The best cut is parallel to a side, where the chord is half of the square's width."""
    r, cut = np.sqrt(0.6), np.sqrt(0.6 - 0.5**2)
    cap = r**2 * np.arccos(cut / r) - cut * 0.5
    crosses_kept = 2 * (1 + cut) - (np.pi * r**2 - cap)
    assert says("01", f"{(cap + crosses_kept) / 4:.2f}")


def test_01_far_points_harm_least_squares_alone():
    space = {}
    for source in code("01"):
        kept = [n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef | ast.Import)]
        run(ast.unparse(kept) or "pass", space)

    def harm(learn, seed):
        X, y = datasets.noisy_line(60, rng=seed)
        Z = phi(X, 1)
        w = learn(np.vstack([Z, [[1, -3, 6]] * 20]), np.append(y, [1] * 20))
        return zero_one_error(Z, y, w) - zero_one_error(Z, y, learn(Z, y))

    names = ["least_squares", "pocket", "logistic"]
    squared, *others = (np.mean([harm(space[name], seed) for seed in range(15)]) for name in names)
    assert squared > 0.1 and max(others) < 0.02


@pytest.mark.parametrize("learn", [least_squares, logistic])
def test_01_neither_smooth_loss_beats_the_constant_on_the_circle(learn):
    X_new, y_new = datasets.circle(5000, rng=100)
    samples = [datasets.circle(1000, rng=seed) for seed in range(20)]
    lines = [learn(phi(X, 1), y).w for X, y in samples]
    assert np.mean([zero_one_error(phi(X_new, 1), y_new, w) for w in lines]) > np.mean(y_new > 0)


def test_02_no_diamond_fits_the_holes():
    X, y = datasets.circle(100, rng=1)
    assert not is_separable(phi(np.abs(X), 1), y)


def test_02_only_one_height_cuts_the_bowl():
    explorer, heights = explore.paraboloid(), np.arange(41) / 20
    assert [h for h in heights if "E_in = 0.00" in readout(explorer, height=h)] == [0.6]
    X, y = datasets.circle(100, rng=1)
    height = np.sum(X**2, axis=1)
    assert says("02", f"{height[y > 0].max():.2f}", f"{height[y < 0].min():.2f}")


@pytest.mark.parametrize("seed", range(5))
def test_02_no_three_term_hypothesis_fits_the_moved_circle(seed):
    X, y = datasets.circle(120, centre=(0.4, 0.3), radius=0.55, rng=seed)
    Z = phi(X**2, 1)
    assert zero_one_error(Z, y, min_error(Z, y, time_limit=600).w) > 0.6 * np.mean(y > 0)
    assert is_separable(phi(X, 2), y)


def test_03_the_folded_weights_do_what_is_asked():
    perfect, *levels = weights_in_folds("03")
    assert "E_in = 0/100" in with_weights(explore.weights(6), perfect)
    kinds = [classify_conic(w).kind for w in levels]
    assert kinds == ["ellipse", "circle", "parabola", "hyperbola", "ellipse"]
    explorer = explore.match()
    for level, w in enumerate(levels, 1):
        readout(explorer, level=level)
        assert "Matched" in with_weights(explorer, w)


def test_03_lists_all_eleven_kinds():
    space = {"classify_conic": classify_conic}
    run(next(source for source in code("03") if source.startswith("eleven")), space)
    assert len({classify_conic(w).kind for w in space["eleven"].values()}) == 11
