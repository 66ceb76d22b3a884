"""The course as a package, away from its checkout, and `course publish`."""

import json
import sys
import sysconfig
import zipfile

import installs
import lab
import pytest
from installs import run
from playwright.sync_api import expect

from course_utils.paths import PACKAGE, ROOT

pytestmark = pytest.mark.slow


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
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return installs.wheel(installs.copy(folder / "source"), folder)


@pytest.fixture(scope="module")
def python(wheel):
    return environment(wheel.parent / "env", wheel)


def test_the_wheel_holds_every_template_script_and_style(wheel):
    files = [path for path in PACKAGE.rglob("*") if path.is_file()]
    wanted = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    assert {".html", ".js", ".css"} <= {path.suffix for path in files}
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) <= {"course_utils/authoring/address.json"}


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
