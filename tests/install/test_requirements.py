"""The two pyproject.toml files, environment.yml and the lock agree, and match the source."""

import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import packages_distributions

import imports
import pytest
import yaml
from installs import run
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course_utils.paths import ROOT

FILES = [ROOT / "pyproject.toml", ROOT / "instructor/pyproject.toml"]
PROJECTS = [tomllib.loads(path.read_text("utf-8"))["project"] for path in FILES]
LEARNER, INSTRUCTOR = (project["dependencies"] for project in PROJECTS)
TEST = PROJECTS[0]["optional-dependencies"]["test"]
DISTRIBUTIONS = packages_distributions()
IMPORTS = imports.by_part()
PLATFORMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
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


@pytest.mark.parametrize("part", IMPORTS)
def test_every_imported_library_is_declared(part):
    declared = specifiers(LEARNER + INSTRUCTOR if part.startswith("course_tools") else LEARNER)
    undeclared = set()
    for file, name in IMPORTS[part]:
        top = name.split(".")[0]
        suppliers = set(map(canonicalize_name, DISTRIBUTIONS.get(top, [])))
        if top not in sys.stdlib_module_names and not suppliers & declared.keys():
            undeclared.add((file, top))
    assert {pair for pair in undeclared if pair[1] not in ("course_utils", "course_tools")} == set()


def test_no_index_is_asked_for_a_name_of_ours():
    ours = {project["name"] for project in PROJECTS}
    assert not ours & specifiers(LEARNER + INSTRUCTOR + TEST).keys()


def test_environment_yml_is_in_step_with_pyproject():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    _python, *conda, _pip, through_pip = listed
    assert [line.replace("matplotlib-base", "matplotlib") for line in conda] == LEARNER
    assert through_pip == {"pip": ["-e ."]}


def test_the_lock_meets_both_projects():
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    pins = [line.split(" ;")[0].split("==") for line in lines if not line.startswith("#")]
    for name, allowed in specifiers(LEARNER + INSTRUCTOR + TEST).items():
        versions = [version for pinned, version in pins if pinned == name]  # one for each Python
        assert versions, name
        assert all(version in allowed for version in versions), name


@pytest.mark.slow
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_installs_without_a_compiler(platform):
    """Ask the index whether every locked package has a wheel for this platform."""
    pythons = ["3.11", "3.12", "3.13", "3.14"]
    if platform == "aarch64-pc-windows-msvc":
        pythons.remove("3.11")  # no version of PyYAML has a wheel for it; docs/learning.md says so
    resolve = [sys.executable, "-m", "uv", "pip", "compile", *FILES, "-c", "requirements.lock"]
    resolve += ["--only-binary=:all:", "--python-platform", platform, "--python-version"]
    with ThreadPoolExecutor() as pool:  # the time goes in waiting for the index
        for pins in pool.map(lambda python: run(*resolve, python, cwd=ROOT), pythons):
            assert "jupyterlab==" in pins


@pytest.mark.parametrize(("name", "version"), COLAB.items())
def test_no_floor_passes_colabs_version(name, version):
    assert version in specifiers(LEARNER)[name]
