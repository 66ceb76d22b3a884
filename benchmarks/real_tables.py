"""Compare the test errors of `course analyze --tune` and GridSearchCV on public tables.

    python benchmarks/real_tables.py FOLDER [SPLITS]

FOLDER holds the CSV files of github.com/mwaskom/seaborn-data and github.com/jbrownlee/Datasets.
None of these tables played a part in the design of `tune`.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from math import comb
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

# Each file's label; None for the last column of a file with no header.
CLASSES = {
    "penguins": "species",
    "ecoli": None,
    "wheat-seeds": None,
    "winequality-red": None,
    "german": None,
    "haberman": None,
    "ionosphere": None,
    "sonar": None,
    "phoneme": None,
    "adult-test": None,
}
QUANTITIES = {
    "abalone": None,
    "auto_imports": None,
    "mpg": "mpg",
    "car_crashes": "total",
    "diamonds": "price",
}
# How far our test error may exceed GridSearchCV's: absolutely for a rate, relatively for an RMSE.
RATE_MARGIN, RMSE_MARGIN = 0.025, 0.08


def read(path: Path, label: str | None) -> pd.DataFrame:
    """Return the table with its label last and named y, without the rows that have no label."""
    table = pd.read_csv(path, header=0 if label else None, na_values="?", skipinitialspace=True)
    y = table.pop(label or table.columns[-1])
    return table.add_prefix("x_").assign(y=y).dropna(subset="y")


def grid_search_error(train: pd.DataFrame, test: pd.DataFrame, classes: bool) -> float:
    """Return GridSearchCV's test error, over degrees up to 3 and five penalties.

    A degree is left out if its Z would have over 3,000 columns or 20 million entries.
    """
    X = train.drop(columns="y")
    coding = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    d = coding.fit_transform(X).shape[1]
    degrees = [Q for Q in (1, 2, 3) if comb(d + Q, Q) <= min(3000, 2e7 / len(X))]
    learner, parameter = (LogisticRegression(max_iter=300), "C") if classes else (Ridge(), "alpha")
    model = Pipeline([("coding", coding), ("phi", PolynomialFeatures()), ("learner", learner)])
    grid = {"phi__degree": degrees, f"learner__{parameter}": np.logspace(-2, 2, 5)}
    scoring = "accuracy" if classes else "neg_root_mean_squared_error"
    with warnings.catch_warnings(action="ignore"):
        score = GridSearchCV(model, grid, scoring=scoring).fit(X, train.y).score(test, test.y)
    return 1 - score if classes else -score


def analyze_error(train: pd.DataFrame, test: pd.DataFrame) -> float:
    """Return the test error that `course analyze --tune` reports."""
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(Path(folder, "train.csv"), index=False)
        test.to_csv(Path(folder, "test.csv"), index=False)
        command = [sys.executable, "-m", "course_utils", "analyze", "train.csv", "--tune", "--json"]
        done = subprocess.run([*command, "--test", "test.csv"], cwd=folder, capture_output=True)
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)["test_error"]


def compare(name: str, table: pd.DataFrame, splits: int) -> bool:
    """Print both test errors on the same splits, and return whether every split met the target."""
    classes, errors, seconds = name in CLASSES, [], np.zeros(2)
    for seed in range(splits):
        strata = table.y if classes else None
        train, test = train_test_split(table, test_size=0.25, stratify=strata, random_state=seed)
        start, mine, middle = perf_counter(), analyze_error(train, test), perf_counter()
        errors.append([mine, grid_search_error(train, test, classes)])
        seconds += [middle - start, perf_counter() - middle]
    mine, theirs = np.transpose(errors)
    within = mine <= (theirs + RATE_MARGIN if classes else theirs * (1 + RMSE_MARGIN))
    print(
        f"{name:16} {table.shape!s:12} {mine.mean():8.4g} against {theirs.mean():8.4g}, "
        f"within the target on {within.sum()} of {splits} splits, "
        "{:.0f} s against {:.0f} s".format(*seconds / splits),
        np.round(errors, 3).tolist(),
        flush=True,
    )
    return bool(within.all())


def main(folder: str, splits: str = "3") -> bool:
    met = [
        compare(name, read(Path(folder, f"{name}.csv"), label), int(splits))
        for name, label in (CLASSES | QUANTITIES).items()
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else "the target was missed on some split")
