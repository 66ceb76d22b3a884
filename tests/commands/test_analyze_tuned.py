import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from scipy.stats import binomtest

from course_utils import datasets, plots, tune
from course_utils.commands.analyze.tuned import Rows, default_degree

PENGUINS = datasets.path("penguins")


def rings(N, seed=0):
    """Return a table of three classes in concentric rings."""
    X = np.random.default_rng(seed).uniform(-1, 1, (N, 2))
    kind = np.array(["Core", "中", "=rim"])[np.digitize(np.hypot(*X.T), [0.55, 0.9])]
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": kind})


def prices(N, seed=0, bend=30):
    rng = np.random.default_rng(seed)
    size, town = rng.uniform(-2, 2, N), rng.choice(["North", "South"], N)
    price = 300 + 20 * size + bend * size**2 + 50 * (town == "South") + rng.normal(0, 5, N)
    return pd.DataFrame({"size": size, "town": town, "price": price.round()})


@pytest.fixture
def saved(tmp_path):
    def save(table, name="a.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def tuned(course):
    def facts(*arguments):
        run = course("analyze", *arguments, "--tune", "--json")
        assert not run.status, run.err
        return json.loads(run.out)

    return facts


def test_many_classes_are_what_tune_gives(tuned, saved):
    train, test = rings(150), rings(200, 1)
    facts = tuned(saved(train), "--test", saved(test, "b.csv"), "--max-degree", 2)
    result = tune(train[["a", "b"]], train.kind, 2)
    wrong = int(np.sum(result.model.predict(test) != test.kind))
    assert facts["e_val"] == result.e_val.tolist()
    assert facts["test_error"] == wrong / 200
    assert facts["test_interval"] == pytest.approx(binomtest(wrong, 200).proportion_ci())
    assert facts["test_baseline"] == np.mean(test.kind != train.kind.mode()[0])
    assert facts["line"]["e_val"] == result.e_val[1].min()
    line = result.model.set_params(degree=1, penalty=facts["line"]["penalty"])
    wrong = line.fit(train[["a", "b"]], train.kind).predict(test) != test.kind
    assert facts["line"]["test_error"] == wrong.mean()
    assert (facts["task"], facts["verdict"]) == ("classification", "curve")


def test_a_quantity_has_a_root_mean_squared_error(tuned, saved):
    train, test = prices(200), prices(400, 1)
    facts = tuned(saved(train), "--test", saved(test, "b.csv"))
    model = tune(train.iloc[:, :2], train.price, len(facts["terms"]) - 1).model
    assert facts["task"] == "regression"
    assert facts["degree"] == 2
    assert facts["test_error"] == pytest.approx(
        np.mean((model.predict(test) - test.price) ** 2) ** 0.5
    )
    many, (low, high) = prices(50_000, 2), facts["test_interval"]
    assert low < np.std(model.predict(many) - many.price) < high < 1.2 * low
    assert facts["test_baseline"] == pytest.approx(
        np.mean((test.price - train.price.mean()) ** 2) ** 0.5
    )
    assert facts["line"]["test_error"] > 30


def test_the_test_rows_do_not_affect_but_can_contradict_the_choice(tuned, saved):
    runs = [
        tuned(saved(prices(100)), "--test", saved(prices(100, 1, bend), "b.csv"))
        for bend in (30, -30)
    ]
    assert runs[0]["e_val"] == runs[1]["e_val"]
    assert runs[0]["penalty"] == runs[1]["penalty"]
    assert [facts["verdict"] for facts in runs] == ["curve", "contradicted"]


@pytest.mark.parametrize(
    ("table", "flags", "words"),
    [
        (prices(200), [], "Yes."),
        (prices(200, bend=0), [], "keep the line"),
        (prices(200).assign(price=prices(200, 1).price), [], "nor was the line"),
        (prices(200), ["--max-degree", 1], "None was tried"),
        (prices(200), ["--max-degree", 0], "None was tried"),
        (prices(200), ["--features", "town"], "keep the line"),
        (rings(16), ["--max-degree", 2], "Classes with under 5 training rows"),
        (prices(200).assign(price=lambda t: t.town), ["--max-degree", 1], "as town seems to"),
        (prices(200).assign(price=lambda t: 3 * t["size"]), ["--max-degree", 1], "as size seems"),
        (prices(200).assign(price=lambda t: 1.2**t.price), ["--max-degree", 1], "most extreme"),
    ],
)
def test_the_report_states_its_verdict_and_cautions(course, saved, table, flags, words):
    assert words in course("analyze", saved(table), "--tune", *flags).out


def test_two_test_rows_confirm_nothing(tuned, saved):
    facts = tuned(saved(rings(100)), "--test", saved(rings(2), "b.csv"), "--max-degree", 2)
    assert facts["verdict"] == "unconfirmed"


def test_the_report_says_what_the_json_does(course, tuned, tmp_path):
    arguments = [PENGUINS, "--label", "body_mass_g", "--max-degree", 2]
    facts = tuned(*arguments)
    report = course("analyze", *arguments, "--tune", "--plot", tmp_path / "map.png").out
    low, high = facts["test_interval"]
    assert f"{facts['test_error']:.1f}, 95% interval {low:.1f} to {high:.1f}, on 86 rows" in report
    line = facts["line"]
    [row] = [row.split() for row in report.splitlines() if row.startswith("Best line")]
    assert row[-2:] == [f"{line['e_val']:.1f}", f"{line['test_error']:.1f}"]
    assert "a quantity, so regression (inferred" in report
    assert "indicators: species" in report
    assert imread(tmp_path / "map.png").std() > 0.05


def test_the_map_draws_e_val_and_frames_the_choice():
    result = tune(*datasets.circle(80, rng=0), 3, penalties=[10, 0.1, 1000])
    ax = Figure().subplots()
    assert (plots.tuning_map(ax, result).get_array() == result.e_val[:, [1, 0, 2]]).all()
    [frame] = ax.patches
    assert frame.get_center().tolist() == [[0.1, 10, 1000].index(result.penalty), result.degree]


def test_the_task_and_the_positive_class_can_be_given(tuned, saved):
    flags = ["--max-degree", 1]
    assert tuned(PENGUINS, "--label", "year", *flags)["classes"] == ["2007", "2008", "2009"]
    assert tuned(PENGUINS, "--label", "year", "--task", "quantity", *flags)["task"] == "regression"
    path = saved(rings(60))
    facts = tuned(path, "--test", path, "--positive", "CORE", *flags)
    assert facts["classes"] == ["Core", "not Core"]
    assert facts["test_baseline"] == np.mean(rings(60).kind == "Core")


def test_predictions_come_in_the_users_own_labels_and_overwrite_nothing(tuned, saved, tmp_path):
    new = pd.DataFrame({"who": ["@x", "y", "z"], "b": [0, -0.7, 1], "a": [None, 0, 9]})
    arguments = [saved(rings(300)), "--max-degree", 2, "--predict", saved(new, "new.csv")]
    (first := tmp_path / "new_predictions.csv").write_text("my own edits")
    facts = tuned(*arguments)
    assert facts["predictions"] == ["Core", "中", "=rim"]
    assert first.read_text() == "my own edits"
    written = pd.read_csv(facts["predictions_file"])
    assert written["predicted kind"].tolist() == ["Core", "中", "'=rim"]
    assert written.who.tolist() == ["'@x", "y", "z"]
    assert written.b.tolist() == [0, -0.7, 1]
    assert any("far outside" in note and "a (1)" in note for note in facts["notes"])


def test_a_new_category_is_predicted_and_noted(tuned, saved, tmp_path):
    new = pd.DataFrame({"size": 0, "town": ["SOUTH ", "north", "East"]})
    facts = tuned(saved(prices(200)), "--predict", saved(new, "n.csv"), "--out", tmp_path / "p.csv")
    predicted = pd.read_csv(tmp_path / "p.csv")["predicted price"].tolist()
    assert predicted == pytest.approx([350, 300, 325], abs=3)
    assert any("New or rare" in note and "town (1)" in note for note in facts["notes"])


@pytest.mark.parametrize("first", range(3))
def test_the_held_out_quarter_has_the_files_share_of_each_class(tuned, saved, first):
    facts = tuned(saved(rings(80).assign(kind=np.arange(80) % 5 == first)), "--max-degree", 0)
    assert facts["test_baseline"] == 0.2


def test_predictions_keep_a_german_files_separator_decimal_comma_and_units(tuned, tmp_path):
    rows = [f"{km}.000;{km % 17},5 l;{900 - 2 * km},25" for km in range(100, 140)]
    (tmp_path / "a.csv").write_text("\n".join(["km;Tank;Preis", *rows]))
    (new := tmp_path / "new.csv").write_text("km;Tank\n120.000;3,5 l\n")
    for heading in ["predicted Preis", "predicted Preis (2)"]:  # then its own output, fed back
        facts = tuned(tmp_path / "a.csv", "--max-degree", 1, "--predict", new)
        assert "Read as numbers with a unit: Tank (l)." in facts["notes"]
        written = pd.read_csv(new := facts["predictions_file"], sep=";", decimal=",", thousands=".")
        assert written[heading][0] == pytest.approx(660.25, abs=0.01)
        assert written.Tank[0] == "3,5 l"
    (mixed := tmp_path / "mixed.csv").write_text('km,Tank,other\n120.000,"3,5 l",0.5\n')
    facts = tuned(tmp_path / "a.csv", "--max-degree", 1, "--predict", mixed)
    assert facts["predictions"] == pytest.approx([660.25], abs=0.01)


def test_a_class_of_one_row_stays_in_training(tuned, saved):
    table = rings(40)
    table.loc[0, "kind"] = "alone"
    assert "alone" in tuned(saved(table), "--max-degree", 1)["classes"]


def test_the_plain_command_suggests_tune(course):
    for label in ("species", "body_mass_g"):
        assert "--tune" in course("analyze", PENGUINS, "--label", label).err
    flags = ["--label", "sex", "--max-degree", 1]
    assert "--tune" in course("analyze", PENGUINS, *flags).out
    assert "--tune" not in course("analyze", PENGUINS, *flags, "--features", "year").out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--predict", PENGUINS], "need --tune"),
        (["--tune", "--out", "p.csv"], "--predict too"),
        (["--tune", "--predict", PENGUINS, "--out", PENGUINS], "there already"),
        (["--tune", "--predict", datasets.path("iris")], "iris.csv: it lacks"),
        (["--tune", "--predict", PENGUINS, "--out", "p.xlsx"], ".csv"),
        (["--tune", "--task", "quantity", "--positive", "1"], "names a class"),
        (["--tune", "--plot", "nowhere/a.png"], "nowhere"),
        (["--tune", "--task", "regression"], "holds words"),
        (["--tune", "--task", "x"], "classification or regression"),
        (["--tune", "--positive", "emperor"], "holds Adelie"),
        (["--tune", "--encoding", "klingon"], "klingon"),
    ],
)
def test_an_error_is_one_line(course, flags, cause):
    run = course("analyze", PENGUINS, "--label", "species", *flags)
    assert run.status
    assert not run.out
    assert run.err.count("\n") == 1
    assert cause in run.err


@pytest.mark.parametrize(("N", "d", "Q"), [(500, 2, 10), (500, 13, 3), (100, 70, 2), (100, 80, 1)])
def test_the_default_degree_is_what_the_table_allows(N, d, Q):
    X = np.random.default_rng(0).random((N, d))
    assert default_degree(Rows(X, X[:, 0] > 0.5), "classification", "logistic") == Q
