"""What run.py decides to install, with a stand-in for pip. test_first_start.py has the real one."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

from course_utils import cli
from course_utils.paths import ROOT

OTTER = 'dill (>=0.3)\nfica (>=0.4)\nnbconvert[webpdf] (>=6)\nrpy2 ; extra == "r"\n'
LEARNER = ["otter-grader fica", "-e . dill (>=0.3) nbconvert (>=6)"]
EVERYTHING = ["-e .[teach,site,test]"]


class Clone:
    """run.py in a folder of its own. Calling it gives what pip was asked to install."""

    def __init__(self, folder):
        self.folder = folder
        self.pip_answers = []  # exit statuses or exceptions, in turn; after those, success
        self.ran = []
        folder.mkdir()
        for name in ("run.py", "requirements.lock", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)

    @property
    def venv(self):
        return self.folder / ".venv"

    def script(self):
        spec = importlib.util.spec_from_file_location("run", self.folder / "run.py")
        spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
        script.venv = SimpleNamespace(create=self.create)
        script.subprocess = SimpleNamespace(
            call=self.call,
            run=self.run,
            check_output=lambda *_, **__: OTTER,
            CalledProcessError=subprocess.CalledProcessError,
        )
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

    def call(self, command, **_):
        _python, _m, module, *arguments = command
        if module != "pip":
            self.ran = [module, *arguments]
            return 7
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
    return Clone(tmp_path / "我的 course #1")


def test_a_learner_gets_no_extra_and_installs_once(clone, capsys):
    assert clone() == LEARNER
    assert capsys.readouterr().out == ""  # or `analyze --json > file` would be spoilt
    assert clone.ran == ["course_utils", "lab"] and clone.status == 7
    assert clone("analyze", "my file.csv") == []
    assert clone.ran == ["course_utils", "analyze", "my file.csv"]


@pytest.mark.parametrize(
    ("words", "extras"),
    [
        *((name, "teach") for name in ("build", "grade", "publish", "release", "retest")),
        ("site", "teach,site"),
        ("test", "teach,site,test"),
        ("test --help", "teach,site,test"),
        ("install site teach", "teach,site"),
    ],
)
def test_a_command_adds_its_extra_on_first_use(clone, words, extras):
    clone()
    own = clone.add_own_package()
    assert clone(*words.split()) == [f"-e .[{extras}]"]
    assert clone(*words.split()) == clone() == clone("grade") == [] and own.exists()


def test_every_command_and_extra_is_known_to_it(clone):
    script = clone.script()
    commands = {
        command.name or command.callback.__name__ for command in cli.app.registered_commands
    }
    assert commands - set(script.EXTRA_FOR) == {"lab", "analyze"}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(script.EXTRAS) == set(project["optional-dependencies"])


def test_help_needs_no_extra(clone, capsys):
    assert clone("--help") == LEARNER and "run.py test" in capsys.readouterr().out
    assert clone("grade", "--help") == [] and clone.ran == ["course_utils", "grade", "--help"]


def test_install_only_installs_and_names_a_wrong_extra(clone):
    with pytest.raises(SystemExit, match="teach, site, test or nothing, not docs"):
        clone("install", "docs")
    assert not clone.venv.exists()
    assert clone("install") == LEARNER and clone.status == 0 and clone.ran == []


def test_the_tests_get_their_options_and_one_thread_each(clone):
    clone("test", "--quick", "-k", "conic")
    assert clone.ran[0] == "pytest" and clone.ran[-3:] == ["--quick", "-k", "conic"]
    assert os.environ["OPENBLAS_NUM_THREADS"] == "1"


@pytest.mark.parametrize("answers", [[1], [0, 1], [0, KeyboardInterrupt()]])
def test_an_unfinished_first_install_starts_afresh(clone, answers):
    clone.pip_answers = list(answers)
    with pytest.raises((SystemExit, KeyboardInterrupt)):
        clone()
    half_written = clone.add_own_package()
    assert clone.ran == []
    assert clone() == LEARNER and not half_written.exists()


def test_a_failed_extra_leaves_the_lessons_working(clone):
    clone()
    own, clone.pip_answers = clone.add_own_package(), [1]
    with pytest.raises(SystemExit, match="run this again"):
        clone("test")
    assert clone() == [] and own.exists()
    assert clone("test") == EVERYTHING


@pytest.mark.parametrize("name", ["requirements.lock", "pyproject.toml"])
def test_changed_requirements_update_what_is_there_in_place(clone, name):
    clone("grade")
    own = clone.add_own_package()
    with (clone.folder / name).open("a") as file:
        file.write("# changed\n")
    assert clone() == ["-e .[teach]"] and own.exists()
    assert clone() == []


def test_a_moved_folder_starts_afresh(clone, tmp_path):
    clone("test")
    clone.folder = clone.folder.rename(tmp_path / "elsewhere")
    stale = clone.add_own_package()
    assert clone() == LEARNER and not stale.exists()


def test_it_starts_afresh_once_its_python_is_gone(clone):
    clone()
    (clone.venv / "python").unlink()
    assert clone() == LEARNER


@pytest.mark.parametrize("moved", [False, True])
def test_an_environment_of_release_1_0(clone, moved):
    clone.create(clone.venv, clear=False)
    made_in = clone.folder / "before" if moved else clone.folder
    lock = b"# This file was autogenerated by uv via the following command:\nnumpy==2.4.6\n"
    (clone.venv / "installed.txt").write_bytes(os.fsencode(made_in) + lock)
    own = clone.add_own_package()
    assert clone() == (LEARNER if moved else EVERYTHING)
    assert own.exists() != moved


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
    assert clone() == LEARNER and own.exists()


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
