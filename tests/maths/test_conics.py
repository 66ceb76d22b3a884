"""`classify_conic` on weights, against exact linear algebra and known shapes."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import classify_conic, phi
from course_utils.maths.conics import Conic, formula


def inertia(M):
    """The numbers of positive and negative eigenvalues, by exact symmetric elimination."""
    M = np.array([[Fraction(x) for x in row] for row in M])
    signs = []
    while M.any():
        if not M.diagonal().any():
            i, j = np.argwhere(M)[0]
            M[i] += M[j]
            M[:, i] += M[:, j]
        i = np.flatnonzero(M.diagonal())[0]
        signs.append(M[i, i] > 0)
        M = M - np.outer(M[i], M[i]) / M[i, i]
    return tuple(sorted([sum(signs), len(signs) - sum(signs)], reverse=True))


def exact_kind(f, d, e, a, b, c):
    """Sylvester's law of inertia: a route that shares no formula with the code under test."""
    small, full = [[2 * a, b], [b, 2 * c]], [[2 * a, b, d], [b, 2 * c, e], [d, e, 2 * f]]
    return {
        ((2, 0), (2, 1)): "circle" if a == c and not b else "ellipse",
        ((2, 0), (2, 0)): "point",
        ((1, 1), (2, 1)): "hyperbola",
        ((1, 1), (1, 1)): "crossing lines",
        ((1, 0), (2, 1)): "parabola",
        ((1, 0), (1, 1)): "parallel lines",
        ((1, 0), (1, 0)): "double line",
        ((0, 0), (1, 1)): "line",
        ((0, 0), (0, 0)): "plane",
    }.get((inertia(small), inertia(full)), "empty")


@pytest.mark.slow
def test_every_conic_with_small_whole_weights_has_its_exact_kind():
    cases = list(product([-1, 0, 1, 2], repeat=6))
    kinds = [exact_kind(*w) for w in cases]
    assert [classify_conic(w).kind for w in cases] == kinds
    assert len(set(kinds)) == 11


tenths = st.integers(-30, 30).map(lambda n: Fraction(n, 10))
lines = st.tuples(tenths, tenths, tenths)


def times(p, q):
    (f, d, e), (F, D, E) = p, q
    return np.array([f * F, f * D + d * F, f * E + e * F, d * D, d * E + e * D, e * E])


@given(lines, lines, st.sampled_from([1, -1, 0.1, 1 / 3, np.pi, 1e-150, -7e200]))
def test_degenerate_decimals_keep_their_kind_at_any_scale(p, q, scale):
    square = times(p, p)
    for w in [times(p, q), square, square + times(q, q), square + times(q, (1, 0, 0))]:
        assert classify_conic(w.astype(float) * scale).kind == exact_kind(*w)


@given(st.tuples(*[tenths] * 6))
def test_centre_axes_and_angle_describe_the_curve(w):
    w = np.array(w, dtype=float)
    if (conic := classify_conic(w)).axes:
        t, (a, b) = np.linspace(-1, 1, 5), conic.axes
        hyperbola = conic.kind == "hyperbola"
        u = (
            a * np.cosh(t) + 1j * b * np.sinh(t)
            if hyperbola
            else a * np.cos(t) + 1j * b * np.sin(t)
        )
        x = complex(*conic.centre) + u * np.exp(1j * np.radians(conic.angle))
        assert phi(np.c_[x.real, x.imag], 2) @ w == pytest.approx(0, abs=1e-8 * (1 + a * a + b * b))
        centre_is_positive = (phi([conic.centre], 2) @ w)[0] > 0
        assert centre_is_positive == (conic.positive == ("between" if hyperbola else "inside"))


@pytest.mark.parametrize(
    ("w", "text"),
    [
        ((0.6, -1, -1), "circle, ○ inside, centre (0, 0), radius 0.775"),
        ((-0.6, 1, 1), "circle, ○ outside"),
        ((0.6, -1, -2), "ellipse, ○ inside"),
        ((0.6, -1, 2), "hyperbola, ○ between"),
        ((0.6, 1, 2), "empty, ○ everywhere"),
        ((1e-20, -1, -1), "circle"),
        ((33, -20, -4, 3, 2, 3), "ellipse, ○ outside, centre (3.5, −0.5), semi-axes (0.707, 0.5)"),
        ((-1, 0, 1, 2, 0, 0), "parabola, ○ outside"),
    ],
)
def test_the_descriptions_of_lesson_03s_shapes(w, text):
    assert str(classify_conic(w)).startswith(text)


def test_a_formula_leaves_out_zero_terms_and_factors_of_one():
    assert formula([-0.6, 1, -2]) == "−0.6 + x₁² − 2x₂²"
    assert formula([0, 0, 0]) == "0"


@pytest.mark.parametrize(("w", "cause"), [([1, 2], "3 weights"), ([1, np.nan, 1], "NaN")])
def test_bad_weights_get_an_error_that_names_the_cause(w, cause):
    with pytest.raises(ValueError, match=cause):
        classify_conic(w)


@pytest.mark.parametrize(
    ("w", "expected"),
    [
        ((0, 1, -1, 0, 0, 0), Conic("line", "one side", angle=45)),  # x₂ = x₁
        ((-1, 0, 1, 2, 0, 0), Conic("parabola", "outside", angle=90)),  # x₂ = 1 − 2x₁²
        ((0, 1, 0, 0, 0, -1), Conic("parabola", "inside", angle=0)),  # x₁ = x₂²
        ((1, 0, 0, -1, 2, -1), Conic("parallel lines", "between", angle=45)),  # 1 − (x₁ − x₂)²
        ((-1, 0, 0, 1, 0, 0), Conic("parallel lines", "outside", angle=90)),
        ((0, 0, 0, -1, -2, -1), Conic("double line", "nowhere", angle=135)),
        ((5, -2, -4, 1, 0, 1), Conic("point", "everywhere", (1, 2))),
        ((2, -2, -1, 0, 1, 0), Conic("crossing lines", "opposite sectors", (1, 2))),
        ((1, 0, 0), Conic("empty", "everywhere")),
        ((-1, 0, 0), Conic("empty", "nowhere")),
        ((-1, -1, 0), Conic("empty", "nowhere")),
        ((0, 0, 0), Conic("plane", "nowhere")),
    ],
)
def test_a_conic_without_axes_has_its_side_place_and_direction(w, expected):
    assert classify_conic(w) == expected


def test_a_space_follows_a_number_with_an_exponent():
    assert formula([1, 0, 2e-5, 0, -1, 0]) == "1 + 2e−05 x₂ − x₁x₂"


@pytest.mark.parametrize("radius", [1e300, 1e-300])
def test_a_radius_is_right_even_if_its_square_is_out_of_range(radius):
    conic = classify_conic([radius, -1 / radius, -1 / radius])
    assert conic.axes == pytest.approx((radius, radius), rel=1e-12, abs=0)


def test_weights_with_long_decimals_keep_their_axes():
    assert classify_conic([1 / 3, -1e-200, -1e-200 / 7]).axes == pytest.approx(
        [(7e200 / 3) ** 0.5, (1e200 / 3) ** 0.5]
    )
