"""What lessons 07 to 10 say but do not print: their folded answers, and their general claims."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from claims import figure, readout, says
from numpy.polynomial.legendre import legvander
from sklearn.datasets import load_digits
from sklearn.linear_model import Lasso, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
)
from sklearn.svm import SVC

from course_utils import PolynomialClassifier, datasets, explore, n_terms
from course_utils.explore.compute.regression_data import peak, sample

pytestmark = pytest.mark.slow
RMSE = "neg_root_mean_squared_error"
NEW = np.linspace(-0.995, 0.995, 200)


@cache
def table(name):
    return pd.read_csv(datasets.path(name))


def along(explorer, control, values, name="E_out"):
    return np.array([figure(explorer, name, **{control: value}) for value in values])


def test_07_a_dragged_point_moves_a_line_little_and_degree_ten_more():
    e = explore.bias_variance()
    x, y = e._scene()["panels"][0]["drags"]["xy"][-1]
    e.click(x, y + 1)
    line, tenth = (float(re.findall(r"up to ([\d.]+\d)", readout(e, Q=Q))[1]) for Q in (1, 10))
    assert says("07", f"{line:.1f}") and tenth > 1


def test_07_the_best_degree_follows_the_noise_and_N():
    e = explore.bias_variance()
    for settings, best in [({}, 5), ({"noise": 0.6}, 3), ({"noise": 0.3, "N": 100}, 8)]:
        readout(e, **settings)
        assert along(e, "Q", range(11)).argmin() == best and says("07", f" {best}")


def variance_of_degree_ten(places):
    rng = np.random.default_rng(0)
    fits = []
    for _ in range(300):
        x = places(rng)
        y = peak(x) + 0.3 * rng.normal(size=len(x))
        fits.append(legvander(NEW, 10) @ np.linalg.lstsq(legvander(x, 10), y)[0])
    return np.var(fits, axis=0).mean() / (0.3**2 * 11 / len(x))


def test_07_the_rule_for_variance_needs_four_even_readings_a_term_or_twenty_random_ones():
    assert 0.9 < variance_of_degree_ten(lambda rng: sample(peak, 44, 0, rng)[0]) < 1.3
    assert variance_of_degree_ten(lambda rng: rng.uniform(-1, 1, 44)) > 3
    assert 0.9 < variance_of_degree_ten(lambda rng: rng.uniform(-1, 1, 220)) < 1.3


def test_07_degree_two_mostly_wins_on_other_targets_until_degree_ten_has_a_penalty():
    rng, errors = np.random.default_rng(7), []
    for _ in range(200):
        f = np.polynomial.Legendre(rng.normal(size=11))
        f /= np.sqrt(np.mean(f(NEW) ** 2))
        x, y = sample(f, 15, 0.5, rng)
        fits = [
            (Q, Ridge(lam).fit(legvander(x, Q), y)) for Q, lam in [(2, 1e-9), (10, 1e-9), (10, 1)]
        ]
        errors.append([np.mean((g.predict(legvander(NEW, Q)) - f(NEW)) ** 2) for Q, g in fits])
    parabola, plain, penalised = np.transpose(errors)
    assert 0.6 < np.mean(parabola < plain) < 0.9 and np.mean(parabola < penalised) < 0.2


@pytest.mark.parametrize("learner", [Ridge(), Lasso(max_iter=20_000, tol=1e-3)])
def test_08_sixty_cars_carry_a_penalised_curve_on_other_splits(learner):
    X, y = table("cars").iloc[:, 2:8].to_numpy(), table("cars").mpg.to_numpy()
    alphas = [0.1, 1, 10] if isinstance(learner, Ridge) else [0.02, 0.1, 0.5]

    def e_out(Q, seed):
        X_few, X_new, y_few, y_new = train_test_split(X, y, train_size=60, random_state=seed)
        steps = make_pipeline(MinMaxScaler((-1, 1)), PolynomialFeatures(Q)).fit(X_few)
        search = GridSearchCV(learner, {"alpha": alphas}, scoring="neg_mean_squared_error")
        g = search.fit(steps.transform(X_few), y_few)
        return np.mean((g.predict(steps.transform(X_new)) - y_new) ** 2)

    line, curve = (np.array([e_out(Q, seed) for seed in range(1, 11)]) for Q in (1, 2))
    assert np.sum(curve < line) >= 8 and curve.mean() < 0.9 * line.mean()


def test_08_what_the_penalty_does_to_the_holes():
    e, exponents = explore.penalty(), np.arange(-4, 3.25, 0.25)
    e_in, e_out = (along(e, "log_penalty", exponents, name) for name in ("E_in", "E_out"))
    assert says("08", f"{e_out[0]:.2f}", f"{e_out.min():.2f}") and e_out[-1] > 0.4
    assert abs(exponents[e_out.argmin()] - 1) <= 0.25 and e_in[0] <= 0.01 and e_in[-1] > 0.3
    for e.Q.value in range(2, 8):
        assert np.ptp(along(e, "log_penalty", exponents[exponents <= 1])) < 0.035
    e.Q.value = 1
    assert along(e, "log_penalty", exponents).min() > 0.4


def test_08_l1_finds_the_two_squares_and_beats_ridge():
    e = explore.penalty()
    best_ridge = float(e.readout.split()[-1])
    assert " 2 of the 90" in readout(e, kind="l1", log_penalty=1.25)
    bars = np.array(e._scene()["panels"][1]["marks"][0]["xy"])[1::4]
    assert np.round(bars[bars[:, 1] > -4, 0]).tolist() == [3, 5]
    assert figure(e, "E_out") < best_ridge and says("08", f"{figure(e, 'E_out'):.2f}")


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
def test_08_a_penalised_degree_13_is_tame_but_no_better_than_2(algorithm):
    X_new, y_new = datasets.circle(2000, noise=0.1, rng=1)
    samples = [datasets.circle(100, noise=0.1, rng=seed) for seed in range(100, 115)]

    def e_out(Q, penalty):
        model = PolynomialClassifier(Q, algorithm, penalty=penalty)
        return 1 - np.mean([model.fit(X, y).score(X_new, y_new) for X, y in samples])

    assert e_out(2, 1) < e_out(13, 1) < min(0.27, e_out(13, 0) - 0.05)


def inside_and_outside(e, **settings):
    line = readout(e, **settings).splitlines()[1]
    return [float(n) for n in re.match(r"E_out = (\S+) inside the data, and (\S+)", line).groups()]


def test_09_the_families_agree_inside_the_peak_and_not_outside():
    e, best = explore.basis(), {}
    for family in ("polynomials", "splines", "bumps", "waves", "bins"):
        best[family] = min(inside_and_outside(e, family=family, M=M) for M in range(4, 21))
    inside, outside = np.transpose(list(best.values()))
    assert inside[:4] == pytest.approx(0.21, abs=0.008) and says("09", "0.21", f"{inside[4]:.2f}")
    assert outside.max() > 10 * outside.min()


def test_09_bins_suit_the_step_and_waves_the_cycle():
    e = explore.basis()
    step = [inside_and_outside(e, target="step", family="bins", M=M)[0] for M in range(4, 12)]
    assert max(step[::2]) < 0.22 < 0.28 < min(step[1::2])
    assert min(inside_and_outside(e, family="splines", M=M)[0] for M in range(4, 21)) > 0.22
    assert max(inside_and_outside(e, target="cycle", family="waves", M=9)) < 0.22
    assert min(inside_and_outside(e, M=8)) > 0.3 and says("09", "M = 9")
    assert inside_and_outside(e, target="trend", M=9)[1] > 0.8


@pytest.mark.parametrize("seed", range(1, 4))
def test_09_the_hours_indicators_beat_its_low_powers_on_other_folds(seed):
    working = table("bikes").query("workday == 1")

    def e_val(*steps):
        model = make_pipeline(*steps, RidgeCV(np.logspace(-4, 2, 7)))
        folds = KFold(5, shuffle=True, random_state=seed)
        return -cross_val_score(model, working[["hour"]], working.rentals, cv=folds, scoring=RMSE)

    powers = [e_val(MinMaxScaler((-1, 1)), PolynomialFeatures(Q)).mean() for Q in (1, 5, 9)]
    assert e_val(OneHotEncoder(sparse_output=False)).mean() < 0.9 * min(powers)


def test_09_the_facts_about_the_tables():
    known, _ = train_test_split(table("bikes"), random_state=0)
    assert known.weather.nunique() == 4
    assert 192 - known.groupby(["hour", "workday", "weather"]).ngroups == 60
    yearly = table("co2").query("year >= 1990").groupby("year").co2.mean().diff()
    assert yearly.idxmax() == 1998 and yearly.max() > 1.8 * yearly.mean()
    assert SplineTransformer(n_knots=4).fit_transform([[0], [1]]).shape[1] == 6


def test_10_where_K_becomes_the_smaller_and_what_narrow_bumps_do():
    first = next(Q for Q in range(16) if n_terms(2, Q) > 100)
    assert says("10", f"Q = {first}")
    e = explore.kernel()
    readout(e, kind="gaussian", log_penalty=-3)
    e_out = along(e, "detail", range(1, 16))
    assert says("10", f"{e_out[-1]:.2f}", f"{e_out.min():.2f}") and figure(e, "E_in") == 0

    def largest_pull(exponent):
        return float(readout(e, detail=3, log_penalty=exponent).splitlines()[1].split()[-1][:-1])

    assert largest_pull(-3) > 1000 and largest_pull(3) == pytest.approx(0.001, rel=0.05)


@pytest.mark.parametrize("seed", range(1, 4))
def test_10_kernels_beat_the_line_on_other_splits_with_another_learner(seed):
    X, digit = load_digits(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X / 64, digit % 2, train_size=600, random_state=seed)

    def error(**kernel):
        search = GridSearchCV(SVC(**kernel), {"C": [1, 10, 100]}, cv=3)
        return 1 - search.fit(X, y).score(X_test, y_test)

    tenth = error(kernel="poly", degree=10, gamma=1, coef0=1)
    assert max(tenth, error(kernel="rbf", gamma=2)) < error(kernel="linear") / 2
