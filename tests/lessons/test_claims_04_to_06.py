"""What lessons 04 to 06 say but do not print: their folded answers, and their general claims."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from claims import figure, readout, says
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score, train_test_split

from course_utils import (
    PolynomialClassifier,
    datasets,
    explore,
    load_table,
    n_terms,
    tune,
    vc_bound,
)

pytestmark = pytest.mark.slow
LEARNERS = ["least_squares", "logistic", "pocket"]
MEASURES = ["bill_length_mm", "body_mass_g", "flipper_length_mm", "bill_depth_mm"]


def curve(explorer, name, top):
    return np.array([figure(explorer, name, Q=Q) for Q in range(top + 1)])


def test_04_the_labellings_that_defeat_the_explorer():
    explorer = explore.shatter()
    assert "64 of the 64" in explorer.readout
    assert "126 of the 128" in readout(explorer, N=7)
    assert "Impossible" in readout(explorer, labelling=15) and says("04", " 15")
    assert "Impossible" in readout(explorer, N=6, places="circle", labelling=0b010101)
    assert "8 of the 8" in readout(explorer, Q=1, N=3, places="scattered")
    assert "14 of the 16" in readout(explorer, N=4)
    assert "Impossible" in readout(explorer, N=3, places="line", labelling=0b101)


def test_04_where_the_bound_and_the_memory_give_out():
    for d in (2, 10):
        first = next(Q for Q in range(21) if vc_bound(10_000, n_terms(d, Q)) > 1)
        assert says("04", f"Q = {first}")
    cubic, quartic = (8 * 10_000 * n_terms(64, Q) / 1e9 for Q in (3, 4))
    assert says("04", f"{cubic:.1f} GB", f"{quartic:.0f} GB")


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
def test_05_the_first_perfect_fit(algorithm):
    Q = np.argmax(curve(explore.degree(algorithm=algorithm), "E_in", 20) == 0)
    assert says("05", f"Q = {Q}", f" {n_terms(2, int(Q))}")


def test_05_a_high_degree_harms_without_noise():
    e_out = curve(explore.degree(noise=0), "E_out", 20)
    assert e_out[10:].min() > e_out[2] and says("05", "Q = 10")


def test_05_the_best_degree_for_the_moons_moves():
    explorer, best = explore.degree(data="moons"), []
    for seed in range(10):
        explorer.seed.value = seed
        best.append(curve(explorer, "E_out", 20).argmin())
    assert np.isin(best, [3, 4, 5]).mean() >= 0.7 and len(set(best)) > 1


def test_05_more_data_closes_the_distance_to_degree_two():
    explorer = explore.variance()
    few = curve(explorer, "E_out", 6)
    explorer.N.value = 200
    many = curve(explorer, "E_out", 6)
    assert many[6] < few[6] and many[6] - many[2] < few[6] - few[2]


@cache
def circle_errors(algorithm):
    """E_in and E_out for Q = 1, …, 8, on samples that the lesson does not use."""
    X_new, y_new = datasets.circle(4000, noise=0.1, rng=1)
    rows = []
    for seed in range(2000, 2040):
        X, y = datasets.circle(100, noise=0.1, rng=seed)
        fits = [PolynomialClassifier(Q, algorithm, max_updates=200).fit(X, y) for Q in range(1, 9)]
        rows.append([(np.mean(g.predict(X) != y), 1 - g.score(X_new, y_new)) for g in fits])
    return np.moveaxis(rows, 2, 0)


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_05_the_curves_and_the_ladder_with_any_learner(algorithm):
    e_in, e_out = circle_errors(algorithm)
    gap = np.mean(e_out - e_in, axis=0)
    assert e_out.mean(axis=0).argmin() + 1 == 2 and gap[1] < gap[0] < gap[-1]

    def stops_at_two(target):
        return np.mean((e_in[:, 0] > target) & (e_in[:, 1] <= target))

    assert stops_at_two(0.2) >= 0.9 and stops_at_two(0.1) <= 0.7


def test_05_structural_risk_needs_many_points():
    def chosen(N, seed):
        X, y = datasets.circle(N, noise=0.1, rng=seed)

        def bound(Q):
            e_in = 1 - PolynomialClassifier(Q).fit(X, y).score(X, y)
            return e_in + vc_bound(N, n_terms(2, Q), 0.05 / 2**Q)

        return min(range(1, 5), key=bound)

    assert {chosen(10_000, seed) for seed in range(20)} == {2}
    assert np.mean([chosen(100, seed) == 1 for seed in range(40)]) >= 0.9


@pytest.mark.parametrize("seed", range(2, 6))
def test_06_a_penalised_line_keeps_up_on_other_splits(seed):
    X, y = load_breast_cancer(return_X_y=True)
    X, _, y, _ = train_test_split(X, y, stratify=y, random_state=seed)

    def e_val(Q, algorithm, penalty):
        return 1 - cross_val_score(PolynomialClassifier(Q, algorithm, penalty=penalty), X, y).mean()

    line = min(e_val(1, "logistic", penalty) for penalty in (0.1, 1))
    quadratic = min(e_val(2, "logistic", 0.1), e_val(2, "least_squares", 100))
    assert line < quadratic + 0.01 and e_val(2, "least_squares", 0) > 5 * quadratic


def penguins():
    file = datasets.path("penguins")
    return load_table(file, label="species", positive="Chinstrap", features=MEASURES)


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_06_the_pairs_of_columns_that_find_the_chinstraps(algorithm):
    explorer = explore.table(penguins())
    assert figure(explorer, "E_val", algorithm=algorithm, Q=1) == pytest.approx(0.02, abs=0.01)
    assert figure(explorer, "E_val", x2=3) == pytest.approx(0.11, abs=0.015)
    if algorithm != "least_squares":
        assert figure(explorer, "E_val", Q=2) == pytest.approx(0.04, abs=0.01)
    for x1, x2 in combinations([1, 2, 3], 2):
        readout(explorer, x1=x1, x2=x2)
        e_val = curve(explorer, "E_val", 8)
        assert e_val.min() > 0.75 * e_val[0]


@pytest.mark.parametrize("point", [(38, 3700), (47, 5200), (42, 4800), (35, 4500)])
def test_06_one_stray_point_moves_degree_eight_more_than_a_line(point):
    X, y = penguins().X[:, :2], penguins().y
    plane = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (4000, 2))

    def moved(Q):
        before = PolynomialClassifier(Q).fit(X, y)
        after = PolynomialClassifier(Q).fit(np.vstack([X, point]), [*y, 1])
        return np.mean(before.predict(plane) != after.predict(plane))

    assert moved(1) < 0.01 and moved(8) > 2 * moved(1)
    for Q, verdict in [(1, -1), (8, 1)]:
        g = PolynomialClassifier(Q, "logistic").fit(np.vstack([X, point]), [*y, 1])
        assert g.predict([point]) == [verdict]


@pytest.mark.parametrize("seed", range(1, 9))
def test_06_the_words_are_worth_more_than_any_degree(seed):
    weighed = pd.read_csv(datasets.path("penguins")).dropna(subset="body_mass_g")
    birds = train_test_split(weighed, test_size=0.25, random_state=seed)[0]
    measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    plain = tune(birds[measures], birds.body_mass_g, 5)
    words = tune(birds[[*measures, "species", "sex"]], birds.body_mass_g, 2)
    assert plain.degree > 1 and words.e_val[1].min() < 0.95 * plain.e_val.min()
    assert plain.e_val[1, 0] < 1.01 * plain.e_val[1].min()  # a line needs no penalty
    assert plain.e_val[5, 0] > plain.e_val[1, 0]  # and degree 5 is lost without one
