"""The course as a package, away from its checkout, and `course publish`."""

import json
import sys
import sysconfig
import tomllib

import installs
import lab
import pytest
import yaml
from installs import run
from packaging.requirements import Requirement
from playwright.sync_api import expect

from course_utils.commands.lab import copy
from course_utils.paths import ROOT

NEEDS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def environment(folder, requirement):
    """A new environment with the course in it. To be quick, it borrows this one's libraries;
    test_environments.py installs those too."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = installs.python_in(folder)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    (next(folder.rglob("site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import course_utils; print(course_utils.__file__)", cwd=folder)
    assert str(folder) in where
    return python


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return environment(folder / "env", installs.wheel(installs.copy(folder / "source"), folder))


def test_a_lesson_in_jupyterlab_from_the_wheel(python, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERLAB_DIR", f"{sys.prefix}/share/jupyter/lab")
    monkeypatch.setenv("JUPYTER_PATH", f"{sys.prefix}/share/jupyter")
    name = "zh/02_quadratic_hypothesis.ipynb"
    with lab.serve(browser, tmp_path, python) as server, server.open(name) as page:
        expect(lab.explorers(page)).to_have_count(2)
        box = lab.explorers(page).first
        lab.slide(box, box.locator(".widget-slider"), 1)
        expect(box).to_contain_text("Z 空间：边界是直线")
        assert "_bundled" in lab.python(page, "datasets.path('iris')")
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()


def test_release_and_grade_from_the_wheel(python, tmp_path, program):
    program("bwrap")
    course = [python, "-m", "course_utils"]
    run(*course, "release", "hw3", "--key", "k", "--out", "r", cwd=tmp_path)
    run(*course, "grade", "r", "r/instructor/hw3_solution.ipynb", "--out", "g", cwd=tmp_path)
    assert ",graded,50,50," in (tmp_path / "g/grades.csv").read_text("utf-8")


def test_publish_then_install_from_git(tmp_path, program):
    program("git")
    source, course = installs.copy(tmp_path / "source"), [sys.executable, "-m", "course_utils"]
    lesson = source / "notebooks/zh/01_linear_review.ipynb"
    run(*course, "publish", "--repo", "git@github.com:OWNER/NAME.git", "--ref", "v1", cwd=source)
    for path in (lesson, source / "README.md", source / "notebooks/homework/hw1.ipynb"):
        assert "colab.research.google.com/github/OWNER/NAME/blob/v1/" in path.read_text("utf-8")
    run(*course, "build", "--check", "01", "hw1", cwd=source)
    run(*course, "publish", "--repo", source.as_uri(), cwd=source)
    text = lesson.read_text("utf-8")
    assert f"git+{source.as_uri()}@main" in text and "OWNER" not in text
    installs.commit(source)
    python = environment(tmp_path / "env", f"git+{source.as_uri()}@main")
    iris = run(
        python, "-c", "from course_utils import datasets as d; print(d.path('iris'))", cwd=tmp_path
    )
    flags = ["--positive", "versicolor", "--json"]
    facts = run(python, "-m", "course_utils", "analyze", iris.strip(), *flags, cwd=tmp_path)
    assert json.loads(facts)["recommended"] == 2


@pytest.mark.parametrize(
    "repo", ["nonsense", "https://user:word@github.com/A/B", 'https://github.com/A/B"x']
)
def test_publish_refuses_a_bad_address(course, repo):
    assert "--repo takes" in course("publish", "--repo", repo).err


def test_a_learners_edits_are_never_overwritten(tmp_path):
    total, _ = copy(tmp_path)
    (tmp_path / "00_start_here.ipynb").write_text("mine")
    (tmp_path / "zh/homework/hw1.ipynb").unlink()
    assert copy(tmp_path) == (1, total - 1)
    assert (tmp_path / "00_start_here.ipynb").read_text() == "mine"


def test_environment_yml_is_in_step_with_pyproject():
    *listed, pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    conda = [line.replace("matplotlib-base", "matplotlib") for line in listed[1:-1]]
    assert conda == NEEDS["dependencies"] and pip == {"pip": ["-e .[teach]"]}


def test_the_lock_meets_pyproject():
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    pins = dict(
        line.split(" ;")[0].split("==") for line in lines if "==" in line and line[0] != "#"
    )
    for need in map(
        Requirement, sum(NEEDS["optional-dependencies"].values(), NEEDS["dependencies"])
    ):
        assert need.name == NEEDS["name"] or pins[need.name] in need.specifier
