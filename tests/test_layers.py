"""Imports point one way, and nothing heavy is loaded before it is needed."""

import sys

import imports
import pytest
from installs import run

import course_utils

LAYERS = [  # a part may import from its own layer, and from those above it in this list
    {"settings", "paths", "old_paths"},
    {"maths", "tables", "datasets", "hosted"},
    {"plots"},
    {"practice", "explore", "homework"},
    {"grading"},
    {"commands", "authoring", "releasing"},
    {"cli", "__init__", "__main__"},
    {"released"},
]
LAYER = {part: i for i, parts in enumerate(LAYERS) for part in parts}
IMPORTS = imports.by_part()


def part_of(name):
    """course_utils.models.bases.Legendre is in maths, and so is course_utils.phi."""
    _, first, *_ = name.split(".")
    return course_utils._HOME.get(first, first).split(".")[0]


def own(part):
    return [(file, name) for file, name in IMPORTS[part] if name.startswith("course_utils.")]


def test_every_part_has_a_layer():
    assert set(IMPORTS) - set(LAYER) == set()


@pytest.mark.parametrize("part", IMPORTS)
def test_imports_point_one_way(part):
    allowed = set().union(*LAYERS[: LAYER[part] + 1])
    assert [(file, name) for file, name in own(part) if part_of(name) not in allowed] == []


def test_the_mathematics_stands_alone():
    assert {part_of(name) for _, name in own("maths")} == {"maths", "settings"}
    libraries = {name.split(".")[0] for _, name in IMPORTS["maths"]}
    assert not libraries & {"matplotlib", "contourpy", "PIL", "ipywidgets", "anywidget"}


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import course_utils.cli", "numpy"),
        ("from course_utils import phi, pla, sweep, min_error, classify_conic", "matplotlib"),
    ],
)
def test_imports_load_only_what_they_need(code, absent):
    loaded = run(sys.executable, "-c", f"{code}; import sys; print(*sys.modules)").split()
    assert absent not in loaded
