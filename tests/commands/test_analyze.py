import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from course_utils import PolynomialClassifier, datasets, phi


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
    assert facts["e_val"] == flipped["e_val"] and facts["recommended"] == 2
    assert facts["test_error"] + flipped["test_error"] == pytest.approx(1)
    model = PolynomialClassifier(2).fit(X, y)
    assert facts["test_error"] == pytest.approx(1 - model.score(X_test, y_test))
    assert facts["baseline"] == np.mean(y > 0) and facts["curve"]["kind"] == "ellipse"
    assert (np.sign(phi(X, 2) @ facts["curve"]["w"]) == model.predict(X)).all()


@pytest.mark.parametrize("algorithm", ["least-squares", "logistic", "pocket", "pla"])
def test_the_report_and_its_picture(course, tmp_path, algorithm):
    save(tmp_path / "a.csv", 200, 0)
    flags = ["--algorithm", algorithm, "--max-degree", "2", "--plot", tmp_path / "a.png"]
    run = course("analyze", tmp_path / "a.csv", *flags)
    assert "150 training rows" in run.out and "on 50 rows" in run.out and " = 0\n" in run.out
    assert imread(tmp_path / "a.png").std() > 0.05 and not run.err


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
    assert run.status and not run.out and run.err.count("\n") == 1 and cause in run.err
