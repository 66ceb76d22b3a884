import json
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from course_utils import PolynomialClassifier, datasets, logistic, phi, sweep
from course_utils.commands.analyze.plain import default_degree
from course_utils.commands.analyze.plain_plot import figure


def save(path, N, rng, flip=1, order=("长", "mass", "kind")):
    X, y = datasets.ellipse(N, noise=0.05, rng=rng)
    X, y = X * [30, 1500] + [200, 4000], y * flip
    frame = pd.DataFrame({"长": X[:, 0], "mass": X[:, 1], "kind": np.where(y > 0, "in", "out")})
    frame.sort_values("kind")[list(order)].to_csv(path, index=False)
    return X, y


def test_the_test_file_is_used_once_and_only_to_test(course, tmp_path):
    X, y = save(tmp_path / "a.csv", 300, 0)
    runs = []
    for flip in (-1, 1):
        X_test, y_test = save(tmp_path / "b.csv", 500, 1, flip, ("kind", "mass", "长"))
        flags = ["--positive", "IN", "--max-degree", "2", "--test", tmp_path / "b.csv", "--json"]
        runs.append(json.loads(course("analyze", tmp_path / "a.csv", *flags).out))
    flipped, facts = runs
    assert facts["e_val"] == flipped["e_val"]
    assert facts["recommended"] == 2
    assert facts["test_error"] + flipped["test_error"] == pytest.approx(1)
    model = PolynomialClassifier(2).fit(X, y)
    assert facts["test_error"] == pytest.approx(1 - model.score(X_test, y_test))
    assert facts["baseline"] == np.mean(y > 0)
    assert facts["curve"]["kind"] == "ellipse"
    assert (np.sign(phi(X, 2) @ facts["curve"]["w"]) == model.predict(X)).all()


@pytest.mark.parametrize("algorithm", ["least-squares", "logistic", "pocket", "pla"])
def test_the_report_and_its_picture(course, tmp_path, algorithm):
    save(tmp_path / "a.csv", 200, 0)
    flags = ["--algorithm", algorithm, "--max-degree", "2", "--plot", tmp_path / "a.png"]
    run = course("analyze", tmp_path / "a.csv", *flags)
    assert "150 training rows" in run.out
    assert "on 50 rows" in run.out
    assert " = 0\n" in run.out
    assert imread(tmp_path / "a.png").std() > 0.05
    assert not run.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--positive"),
        (["--positive", "setosa", "--algorithm", "svm"], "must be one of"),
        (["--positive", "setosa", "--max-degree", "-1"], "non-negative"),
        (["--positive", "setosa", "--max-degree", "x"], "--max-degree"),
        (["--positive", "setosa", "--test", "nowhere.csv"], "nowhere.csv"),
        (["--positive", "setosa", "--test", datasets.path("penguins")], "penguins.csv"),
        (["--plot", "iris.csv"], ".png"),
    ],
)
def test_an_error_is_one_line(course, flags, cause):
    run = course("analyze", datasets.path("iris"), *flags)
    assert run.status
    assert not run.out
    assert run.err.count("\n") == 1
    assert cause in run.err


def facts_of(course, path, *flags):
    return json.loads(course("analyze", path, *flags, "--json").out)


def write(path, X, y):
    np.savetxt(path, np.c_[X, y], delimiter=",")
    return path


@pytest.mark.parametrize(
    ("N", "d", "Q"),
    [(10**6, 2, 10), (21, 2, 5), (20, 2, 4), (10**6, 5, 6), (50, 40, 2), (50, 41, 1)],
)
def test_the_default_degree_is_what_the_rows_allow(N, d, Q):
    assert default_degree(N, d) == Q


@pytest.mark.parametrize("first", range(4))
def test_the_held_out_quarter_has_the_files_share_of_each_class(course, tmp_path, first):
    y = np.arange(80) % 5 == first
    facts = facts_of(course, write(tmp_path / "a.csv", datasets.xor(80, rng=0)[0], y))
    assert facts["baseline"] == facts["test_baseline"] == 0.2


def test_the_test_baseline_is_the_training_majority_on_the_test_rows(course, tmp_path):
    X = datasets.xor(40, rng=0)[0]
    train = write(tmp_path / "a.csv", X, np.arange(40) < 10)
    facts = facts_of(course, train, "--test", write(tmp_path / "b.csv", X, np.arange(40) < 36))
    assert (facts["baseline"], facts["test_baseline"]) == (0.25, 0.9)


def test_a_small_class_gets_fewer_folds_and_a_tiny_one_is_refused(course, tmp_path):
    X = datasets.xor(40, rng=0)[0]
    assert facts_of(course, write(tmp_path / "a.csv", X, np.arange(40) < 4))["folds"] == 3
    assert "one has 2" in course("analyze", write(tmp_path / "a.csv", X, np.arange(40) < 2)).err


def test_the_algorithm_that_is_asked_for_is_the_one_that_runs(course, tmp_path):
    X, y = save(path := tmp_path / "a.csv", 200, 0)
    flags = ["--positive", "in", "--max-degree", "2", "--test", path, "--algorithm", "logistic"]
    w = facts_of(course, path, *flags)["curve"]["w"]
    assert w == pytest.approx(logistic(phi(X, 2), y).w, rel=1e-5)


def test_the_equation_has_the_digits_to_draw_a_curve_far_from_the_origin(course, tmp_path):
    X, y = datasets.circle(300, rng=0)
    path = write(tmp_path / "a.csv", X := X + [2000, 300], y)
    curve = facts_of(course, path, "--max-degree", "2")["curve"]
    printed = re.findall(r"(?:− ?)?[0-9][0-9.]*(?:e[+−][0-9]+)?", curve["equation"])[:6]
    w = [float(text.replace("−", "-").replace(" ", "")) for text in printed]
    assert phi(X, 2) @ w == pytest.approx(phi(X, 2) @ curve["w"], abs=0.01)


def test_the_report_says_what_the_json_does(course):
    arguments = [datasets.path("penguins"), "--label", "species", "--positive", "Adelie"]
    arguments += ["--features", "bill_length_mm,body_mass_g", "--max-degree", "2"]
    facts, report = facts_of(course, *arguments), course("analyze", *arguments).out
    assert abs(facts["test_error"] - facts["e_in"][facts["recommended"]]) > 0.002
    assert f"Test error: {facts['test_error']:.3f} on 86 rows" in report
    assert f"Recommended: Q = {facts['recommended']}," in report
    assert "x₁ is bill_length_mm, x₂ is body_mass_g" in report
    [note] = facts["notes"]
    assert "Dropped 2 row(s)" in note
    assert report.count(note) == 1


def test_the_picture_draws_the_sweeps_own_errors():
    X, y = datasets.moons(60, noise=0.1, rng=0)
    result = sweep(X, y, 4)
    chart, _plane = figure(X, y, result, {"features": ["a", "b"], "baseline": 0.4}).axes
    drawn = {line.get_label(): list(line.get_ydata()) for line in chart.lines}
    assert drawn["E_in"] == list(result.e_in)
    assert drawn["E_val"] == list(result.e_val)
    assert drawn["baseline"] == [0.4, 0.4]
