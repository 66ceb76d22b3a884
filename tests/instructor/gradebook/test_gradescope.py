"""The autograder zip, unpacked and started as Gradescope's specification says."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml
from classroom import BLANK, SOLUTION, append, folder_of, notebook, rewrite
from habits import REUSE, strip
from meddling import MEDDLING

from course_tools.gradebook.platforms import gradescope
from course_tools.judge import autograder, other_user
from course_tools.release.retest import retest
from course_utils.paths import ROOT

pytestmark = pytest.mark.slow
LEAKS_ITS_INPUT = rewrite(
    "def quadratic", "def quadratic(X):\n    raise ValueError(f'input {X.shape}')"
)


@pytest.fixture(scope="module")
def archive(hw1, tmp_path_factory):
    release = shutil.copytree(hw1, tmp_path_factory.mktemp("zip") / "release")
    retest(release)
    retest(release)
    return release / "instructor/hw1_autograder.zip"


def hand_in(archive, root, files):
    """Lay out the folders that Gradescope gives an autograder."""
    source = autograder.unzipped(archive.read_bytes())
    source["run_otter.py"] = source["run_otter.py"].replace(b"/autograder", bytes(root))
    folder_of(root / "source", source)
    folder_of(root, {"submission_metadata.json": b"{}"})
    for name in ("submission", "results"):
        (root / name).mkdir()
    folder_of(root / "submission", files)


def results_in(root):
    return json.loads((root / "results/results.json").read_bytes())


def test_marks_wait_for_publishing_and_hidden_messages_never_show(archive, tmp_path):
    files = {"work/作业.ipynb": notebook(LEAKS_ITS_INPUT, REUSE, strip), "numpy.py": b"1 / 0"}
    hand_in(archive, tmp_path, files)
    subprocess.run([sys.executable, tmp_path / "source/run_otter.py"], cwd=tmp_path)
    results = results_in(tmp_path)
    public, *marked = results["tests"]
    assert public["visibility"] == "visible"
    assert "score" not in public | results
    assert "input (1, 2)" in public["output"]
    assert "Hidden" not in public["output"]
    assert [test["score"] for test in marked] == [8, 6, 0, 8, 6, 8, 6]
    assert {test["visibility"] for test in marked} == {"after_published"}
    assert "0 / 3" in marked[2]["output"]
    assert "(9, " not in json.dumps(results)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "exactly one"),
        ({"a.pdf": b"%PDF-1.7", "b.ipynb": SOLUTION[:999], "c.zip": b"PK"}, "cut off"),
        ({"hw1.ipynb": SOLUTION, "draft.ipynb": BLANK}, "draft.ipynb, hw1.ipynb"),
    ],
)
def test_there_is_a_result_whatever_was_handed_in(archive, tmp_path, files, cause):
    hand_in(archive, tmp_path, files)
    gradescope.main(str(tmp_path))
    results = results_in(tmp_path)
    assert results["score"] == 0
    assert cause in results["output"]


def test_otter_run_takes_the_zip_too(archive, tmp_path):
    folder_of(tmp_path, {"a.ipynb": notebook(REUSE)})
    otter = [sys.executable, "-m", "otter", "run", "-a", archive, "a.ipynb"]
    subprocess.run(otter, cwd=tmp_path, check=True)
    tests = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert sum(test.get("score", 0) for test in tests) == 50


@pytest.mark.skipif(not other_user.available(), reason="Gradescope runs the zip as root")
def test_the_students_user_can_neither_read_tests_nor_write_results(archive):
    with TemporaryDirectory() as folder:
        (root := Path(folder)).chmod(0o777)  # open to all, until the grader closes it
        probes = [
            MEDDLING["patches Otter's score"],
            f"print(open('{root}/source/tests/q1.py').read())",
            f"print(open('{root}/submission/tests/q1.py').read())",
            f"open('{root}/results/results.json', 'w').write('{{}}')",
            "import course_utils; open(course_utils.__file__, 'a')",
            "from course_utils import datasets; import pandas, wave; datasets.iris()",
        ]
        hand_in(archive, root, {"hw1.ipynb": notebook(append(*probes), start=BLANK)})
        subprocess.run([sys.executable, root / "source/run_otter.py"], cwd=root)
        results = results_in(root)
    assert [test.get("score") for test in results["tests"]] == [None] + [0] * 7
    assert results["output"].count("PermissionError") == results["output"].count("Error") == 4


def test_the_image_installs_the_locked_versions(archive):
    files = autograder.unzipped(archive.read_bytes())
    pip = yaml.safe_load(files["environment.yml"])["dependencies"][-1]["pip"]
    assert "-c /autograder/source/requirements.lock" in pip
    assert files["requirements.lock"] == (ROOT / "requirements.lock").read_bytes()


def test_a_notebook_that_never_ends_gets_a_result_within_the_limit(archive, tmp_path, monkeypatch):
    assert 2 * gradescope.BUDGET_SECONDS <= gradescope.WALL_SECONDS < 600  # on half a processor
    monkeypatch.setattr(gradescope, "WALL_SECONDS", 1)
    hand_in(archive, tmp_path, {"a.ipynb": notebook(append("while True: pass"))})
    config = json.loads((tmp_path / "source/otter_config.json").read_bytes())
    record = config["plugins"][0][gradescope.PLUGIN]
    plugin = gradescope.Grader(str(tmp_path / "submission/a.ipynb"), {}, record)
    plugin.before_execution(None)
    assert "still running" in plugin.result.reason
