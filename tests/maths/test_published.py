"""Answers that other courses, and NIST, have published for their own data."""

import re

import numpy as np
import pytest

import course_utils as cu
from course_utils import datasets, least_squares, phi, zero_one_error


def read(path, **options):
    table = np.loadtxt(path, **options)
    return table[:, :-1], table[:, -1]


def test_caltech_homework_6(reference):
    def transformed(name):
        X, y = read(reference / name)
        return np.c_[phi(X, 2), abs(X[:, 0] - X[:, 1]), abs(X.sum(axis=1))], y

    sets = transformed("in.dta"), transformed("out.dta")

    def errors(penalty):
        w = least_squares(*sets[0], penalty=penalty).w
        return tuple(zero_one_error(*data, w) for data in sets)

    assert [errors(p) for p in (0, 1e-3, 1e3)] == [
        (1 / 35, 0.084),
        (1 / 35, 0.08),
        (13 / 35, 0.436),
    ]
    assert min((errors(10.0**k)[1], k) for k in range(-5, 6)) == (0.056, -1)


def test_caltech_homework_2():
    rng, e_in, e_out = np.random.default_rng(0), [], []
    for _ in range(300):
        (X, y), (fresh, labels) = (datasets.circle(1000, noise=0.1, rng=rng) for _ in range(2))
        e_in.append(zero_one_error(phi(X, 1), y, least_squares(phi(X, 1), y).w))
        e_out.append(zero_one_error(phi(fresh, 2), labels, least_squares(phi(X, 2), y).w))
    assert np.mean(e_in) == pytest.approx(0.505, abs=0.008)
    assert np.mean(e_out) == pytest.approx(0.126, abs=0.003)


def test_ntu_homework_1(reference):
    X, y = read(reference / "hw1_15_train.dat")
    fit = cu.pla(phi(X, 1), y)
    assert fit.converged
    assert fit.updates == 45
    assert fit.w == pytest.approx([-3, 3.0841436, -1.583081, 2.391305, 4.5287635])


@pytest.mark.parametrize(("step", "e_out"), [(0.001, 0.475), (0.01, 0.220)])
def test_ntu_homework_3(reference, step, e_out):
    (X, y), (fresh, labels) = (read(reference / f"hw3_{part}.dat") for part in ("train", "test"))
    w = cu.logistic_fixed_step(phi(X, 1), y, step=step, steps=2000).w
    assert zero_one_error(phi(fresh, 1), labels, w) == pytest.approx(e_out, abs=5e-4)


@pytest.mark.parametrize(("intercept", "right"), [(False, 98), (True, 97)])
def test_ng_exercise_2(reference, intercept, right):
    X, y = read(reference / "ex2data2.txt", delimiter=",")
    Z, y = phi(X, 6), 2 * y - 1
    w = cu.logistic(Z, y, penalty=0.5, penalize_intercept=intercept).w
    assert round(118 * (1 - zero_one_error(Z, y, w))) == right


@pytest.mark.parametrize(("name", "Q", "digits"), [("Filip", 10, 11), ("Wampler1", 5, 8)])
def test_nist(reference, name, Q, digits):
    path = reference / f"{name}.dat"
    certified = [float(b) for b in re.findall(r"^\s+B\d+\s+(\S+)", path.read_text(), re.MULTILINE)]
    y, x = np.loadtxt(path, skiprows=60).T
    w = cu.PolynomialRegressor(Q).fit(x[:, None], y).weights_
    np.testing.assert_allclose(w, certified, rtol=10.0**-digits)
