"""The course as learners and instructors install it, away from this checkout."""

import json
import os
import shutil
import sys

import installs
import lab
import nbformat
import pytest
from installs import run
from playwright.sync_api import expect

from course_tools.notebooks.setup_cell import setup_cell

pytestmark = pytest.mark.slow
NOT_FOR_LEARNERS = ("otter", "jupytext")


@pytest.fixture(scope="module")
def learner(wheel):
    """The Python of a learner who has installed the wheel."""
    return installs.environment(wheel.parent / "env", wheel, without=NOT_FOR_LEARNERS)


def chosen_degree(python, folder):
    """Run `course analyze` on the irises that this Python's copy of the course carries."""
    code = "from course_utils import datasets; print(datasets.path('iris'))"
    iris = run(python, "-c", code, cwd=folder).strip()
    flags = ["--positive", "versicolor", "--json"]
    return json.loads(run(python.with_name("course"), "analyze", iris, *flags))["recommended"]


def test_a_lesson_in_jupyterlab_from_the_wheel(learner, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERLAB_DIR", f"{sys.prefix}/share/jupyter/lab")
    monkeypatch.setenv("JUPYTER_PATH", f"{sys.prefix}/share/jupyter")
    name = "zh/02_quadratic_hypothesis.ipynb"
    with lab.serve(browser, tmp_path, learner) as server, server.open(name) as page:
        expect(lab.explorers(page)).to_have_count(2)
        box = lab.explorers(page).first
        lab.slide(box, box.locator(".widget-slider"), 1)
        expect(box).to_contain_text("Z 空间：边界是直线")
        assert "_bundled" in lab.python(page, "datasets.path('iris')")
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()


def test_a_learner_is_told_how_to_get_an_instructors_command(learner):
    assert "Instructors also have" in run(learner.with_name("course"), "--help")
    with pytest.raises(AssertionError, match=r"instructor's command.*pip install \. \./instructor"):
        run(learner.with_name("course"), "grade", "hw1", "--out", "marks")


def test_an_instructor_releases_and_grades_once_the_clone_is_gone(wheel, tmp_path, program):
    program("bwrap")
    source = installs.copy(tmp_path / "source")
    python = installs.environment(tmp_path / "env", source, source / "instructor")
    shutil.rmtree(source)
    course = python.with_name("course")
    run(course, "release", "hw1", "--key", "k", "--out", "r", cwd=tmp_path)
    run(course, "grade", "r", "r/instructor/hw1_solution.ipynb", "--out", "g", cwd=tmp_path)
    assert ",graded,50,50," in (tmp_path / "g/grades.csv").read_text("utf-8")
    assert (tmp_path / "r/student" / wheel.name).read_bytes() == wheel.read_bytes()


def test_a_clone_without_the_instructors_folder_checks_its_practice_homework(tmp_path):
    source = installs.copy(tmp_path / "我的 课程")
    shutil.rmtree(source / "instructor")
    python = installs.environment(tmp_path / "env", "-e", source, without=NOT_FOR_LEARNERS)
    installed = list(next((tmp_path / "env").rglob("site-packages")).glob("*.pth"))
    assert [path.name for path in installed] == ["borrowed.pth"]  # iCloud would hide one of ours
    cells = nbformat.read(source / "notebooks/homework/hw1.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    code += ["import course_utils; print(course_utils.__file__)"]
    printed = run(python, "-X", "utf8", "-", input="\n".join(code), cwd=tmp_path)
    assert "✗ q1: not yet." in printed
    assert str(source) in printed
    assert chosen_degree(python, tmp_path) == 2


def test_the_set_up_cell_finds_what_pip_put_in_the_users_folder(wheel, tmp_path):
    """On a read-only JupyterHub pip installs there, into a folder that is new to the kernel."""
    python = installs.environment(tmp_path / "env")
    settings = tmp_path / "env/pyvenv.cfg"  # only such an environment has a user's folder
    settings.write_text(settings.read_text().replace("packages = false", "packages = true"))
    shutil.copy(wheel, tmp_path)
    env = os.environ | {"PYTHONUSERBASE": str(tmp_path / "home"), "PIP_USER": "1"}
    code = setup_cell("en") + "\nimport course_utils; print(course_utils.__file__)"
    assert str(tmp_path / "home") in run(python, "-c", code, cwd=tmp_path, env=env)


def test_publish_then_install_from_git(tmp_path, program):
    program("git")
    source, course = installs.copy(tmp_path / "source"), [sys.executable, "-m", "course_utils"]
    lesson = source / "notebooks/zh/01_linear_review.ipynb"
    run(*course, "publish", "--repo", "git@github.com:OWNER/NAME.git", "--ref", "v1", cwd=source)
    for path in (lesson, source / "README.md", source / "notebooks/homework/hw1.ipynb"):
        assert "colab.research.google.com/github/OWNER/NAME/blob/v1/" in path.read_text("utf-8")
    run(*course, "build", "--check", "01", "hw1", cwd=source)
    run(*course, "publish", "--repo", source.as_uri(), cwd=source)
    assert f"git+{source.as_uri()}@main" in lesson.read_text("utf-8")
    assert "OWNER" not in lesson.read_text("utf-8")
    installs.commit(source)
    python = installs.environment(tmp_path / "env", f"git+{source.as_uri()}@main")
    assert chosen_degree(python, tmp_path) == 2
    installed = next((tmp_path / "env").rglob("site-packages"))
    assert len(list(installed.rglob("*.ipynb"))) == len(list(source.rglob("*.ipynb")))
    assert not [*installed.rglob("hw*.md"), *installed.glob("course_tools")]
