"""pyproject.toml, environment.yml and the lock agree with each other, and with the source."""

import sys
import tomllib
from importlib.metadata import packages_distributions

import imports
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course_utils.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
BASE, EXTRAS = PROJECT["dependencies"], PROJECT["optional-dependencies"]
DISTRIBUTIONS = packages_distributions()
IMPORTS = imports.by_part()
FOR_TEACHERS = {"authoring", "grading", "releasing", "released"}
SITE = ("authoring/site", "authoring/book/")
# Colab's own module; and Otter, which a homework's set-up cell installs where it is missing.
PROVIDED = {("hosted.py", "google"), ("homework.py", "otter")}
COLAB = {
    "anywidget": "0.9.21",
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "matplotlib": "3.10.0",
    "numpy": "2.1.3",
    "pandas": "2.2.3",
    "scikit-learn": "1.6.1",
    "scipy": "1.16.3",
}


def specifiers(lines):
    return {canonicalize_name(need.name): need.specifier for need in map(Requirement, lines)}


def declared_for(part, file):
    lines = list(BASE)
    if part in FOR_TEACHERS:
        lines += EXTRAS["teach"]
    if file.startswith(SITE):
        lines += EXTRAS["site"]
    return set(specifiers(lines))


@pytest.mark.parametrize("part", IMPORTS)
def test_every_imported_library_is_declared(part):
    undeclared = set()
    for file, name in IMPORTS[part]:
        top = name.split(".")[0]
        if top in sys.stdlib_module_names or top == "course_utils" or (file, top) in PROVIDED:
            continue
        suppliers = set(map(canonicalize_name, DISTRIBUTIONS.get(top, [])))
        if not suppliers & declared_for(part, file):
            undeclared.add((file, top))
    assert undeclared == set()


def test_environment_yml_is_in_step_with_pyproject():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    _python, *conda, _pip, through_pip = listed
    assert [line.replace("matplotlib-base", "matplotlib") for line in conda] == BASE
    assert through_pip == {"pip": ["-e .[teach]"]}


@pytest.mark.parametrize("needs", [BASE, *EXTRAS.values()], ids=["base", *EXTRAS])
def test_the_lock_meets_pyproject(needs):
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    pins = [line.split(" ;")[0].split("==") for line in lines if not line.startswith("#")]
    for name, allowed in specifiers(needs).items():
        if name != PROJECT["name"]:
            versions = [version for pinned, version in pins if pinned == name]  # one a Python
            assert versions and all(version in allowed for version in versions), name


@pytest.mark.parametrize(("name", "version"), COLAB.items())
def test_no_floor_passes_colabs_version(name, version):
    assert version in specifiers(BASE)[name]
