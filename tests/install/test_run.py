"""What run.py decides to install, with a stand-in for pip. test_first_start.py has the real one."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from course_tools import cli as instructor_cli
from course_utils import cli
from course_utils.paths import ROOT

LEARNER = ["-e ."]
INSTRUCTOR = ["-e . -e ./instructor"]
EVERYTHING = ["-e .[test] -e ./instructor"]
REQUIREMENTS = ["requirements.lock", "pyproject.toml", "instructor/pyproject.toml"]


class Clone:
    """A copy of run.py in its own folder. Calling it returns what pip was asked to install."""

    def __init__(self, folder):
        self.folder = folder
        self.pip_answers = []  # exit statuses or exceptions, in turn; after those, success
        self.ran = []
        (folder / "instructor").mkdir(parents=True)
        for name in ("run.py", *REQUIREMENTS):
            shutil.copy(ROOT / name, folder / name)

    @property
    def venv(self):
        return self.folder / ".venv"

    def script(self):
        spec = importlib.util.spec_from_file_location("run", self.folder / "run.py")
        spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
        script.venv = SimpleNamespace(create=self.create)
        script.subprocess = SimpleNamespace(
            call=self.pip, run=self.run, CalledProcessError=subprocess.CalledProcessError
        )
        script.hand_over = self.hand_over
        return script

    def __call__(self, *words):
        self.installs = []
        self.status = self.script().main(list(words))
        return self.installs

    def create(self, folder, clear, **_):
        if clear and folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(exist_ok=True)
        (folder / "python").touch()

    def run(self, command, **_):
        (self.venv / "python").stat()  # a program that is gone raises OSError
        return SimpleNamespace(returncode=0)

    def hand_over(self, _m, *arguments):
        self.ran = list(arguments)
        return 7

    def pip(self, arguments, **_):
        assert "-c requirements.lock" in " ".join(arguments)
        what = arguments[arguments.index("requirements.lock") + 1 :]
        self.installs.append(" ".join(word for word in what if not word.startswith("--")))
        answer = self.pip_answers.pop(0) if self.pip_answers else 0
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def add_own_package(self):
        (own := self.venv / "own_package").touch()
        return own


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})  # run.py sets PATH
    monkeypatch.chdir(tmp_path)  # and the working folder
    return Clone(tmp_path / "我的 course #1")


def test_a_learner_gets_no_extra_and_installs_once(clone, capsys):
    assert clone() == LEARNER
    assert capsys.readouterr().out == ""  # or `analyze --json > file` would be spoilt
    assert clone.ran == ["course_utils", "lab"]
    assert clone.status == 7
    assert clone("analyze", "my file.csv") == []
    assert clone.ran == ["course_utils", "analyze", "my file.csv"]


@pytest.mark.parametrize("options", ["--allow-root", "--lang zh --port=8890"])
def test_options_with_no_command_go_to_lab(clone, options):
    clone(*options.split())
    assert clone.ran == ["course_utils", "lab", *options.split()]


@pytest.mark.parametrize(
    ("words", "installs"),
    [
        *((name, INSTRUCTOR) for name in cli.INSTRUCTOR_COMMANDS),
        ("grade --help", INSTRUCTOR),
        ("install site teach", INSTRUCTOR),
        ("test", EVERYTHING),
    ],
)
def test_a_command_installs_what_it_needs_on_first_use(clone, words, installs):
    clone()
    own = clone.add_own_package()
    assert clone(*words.split()) == installs
    assert clone(*words.split()) == clone() == clone("grade") == []
    assert own.exists()


def test_the_learners_package_lists_the_instructors_commands():
    commands = instructor_cli.app.registered_commands
    names = [command.name or command.callback.__name__ for command in commands]
    assert sorted(names) == sorted(cli.INSTRUCTOR_COMMANDS)


def test_without_the_instructors_folder_the_lessons_still_open(clone):
    clone("grade")
    shutil.rmtree(clone.folder / "instructor")
    assert clone() == LEARNER
    with pytest.raises(SystemExit, match="has no instructor/ folder"):
        clone("grade")


def test_help_installs_the_learners_package_alone(clone, capsys):
    assert clone("--help") == LEARNER
    assert "run.py test" in capsys.readouterr().out


def test_install_only_installs_and_names_a_wrong_extra(clone):
    with pytest.raises(SystemExit, match="teach, site, test or nothing, not docs"):
        clone("install", "docs")
    assert not clone.venv.exists()
    assert clone("install") == LEARNER
    assert clone.status == 0
    assert clone.ran == []


def test_the_tests_get_their_options_and_one_thread_each(clone):
    clone("test", "--quick", "-k", "conic")
    assert clone.ran[0] == "pytest"
    assert clone.ran[-3:] == ["--quick", "-k", "conic"]
    assert os.environ["OPENBLAS_NUM_THREADS"] == "1"


@pytest.mark.parametrize("answers", [[1], [KeyboardInterrupt()]])
def test_an_unfinished_first_install_starts_afresh(clone, answers):
    clone.pip_answers = list(answers)
    with pytest.raises((SystemExit, KeyboardInterrupt)):
        clone()
    half_written = clone.add_own_package()
    assert clone.ran == []
    assert clone() == LEARNER
    assert not half_written.exists()


def test_a_failed_extra_leaves_the_lessons_working(clone):
    clone()
    own, clone.pip_answers = clone.add_own_package(), [1]
    with pytest.raises(SystemExit, match="run this again"):
        clone("test")
    assert clone() == []
    assert own.exists()
    assert clone("test") == EVERYTHING


@pytest.mark.parametrize("name", REQUIREMENTS)
def test_changed_requirements_update_what_is_there_in_place(clone, name):
    clone("grade")
    own = clone.add_own_package()
    with (clone.folder / name).open("a") as file:
        file.write("# changed\n")
    assert clone() == INSTRUCTOR
    assert own.exists()
    assert clone() == []


def test_a_moved_folder_starts_afresh(clone, tmp_path):
    clone("test")
    clone.folder = clone.folder.rename(tmp_path / "elsewhere")
    stale = clone.add_own_package()
    assert clone() == LEARNER
    assert not stale.exists()


def test_it_starts_afresh_once_its_python_is_gone(clone):
    clone()
    (clone.venv / "python").unlink()
    assert clone() == LEARNER


@pytest.mark.parametrize("stamp", ["", "[]", '{"folder": ', json.dumps({"newer": 2})])
def test_a_damaged_record_starts_afresh(clone, stamp):
    clone()
    (clone.venv / "installed.txt").write_text(stamp)
    assert clone() == LEARNER


def test_somebodys_own_environment_is_never_emptied(clone):
    clone.venv.mkdir()
    own, clone.pip_answers = clone.add_own_package(), [1]
    with pytest.raises(SystemExit):
        clone()
    assert clone() == LEARNER
    assert own.exists()


def test_a_folder_in_use_is_explained(clone):
    def in_use(*_, **__):
        raise PermissionError("Access is denied")

    clone.create = in_use
    with pytest.raises(SystemExit, match="Access is denied\nClose whatever uses it"):
        clone()


def test_an_old_python_is_told_so(clone, monkeypatch):
    with monkeypatch.context() as old, pytest.raises(SystemExit, match="3.11 or newer"):
        old.setattr(sys, "version_info", (3, 10, 12))
        clone()
