"""Keep released module paths importing, for programs, pickles and autograders that name them.

When you move a name out of a released module, add its new home to `MOVED`.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old path, and the modules that hold its names now. The first that has a name supplies it.
MOVED: dict[str, list[str]] = {
    "analysis": ["commands.analyze.plain"],
    "basis": ["maths.basis"],
    "capacity": ["maths.capacity", "maths.fewest"],
    "checks": ["maths.arguments", "maths.limits"],
    "conics": ["maths.conics"],
    "estimators": ["maths.estimators"],
    "launch": ["commands.lab"],
    "learners": ["maths.learners"],
    "nested": ["maths.shared_qr"],
    "polynomial": ["maths.polynomial"],
    "progress": ["maths.progress"],
    "selection": ["maths.selection"],
    "solvers": ["maths.solvers"],
    "transforms": ["maths.transforms"],
    "explore.capacity": [
        "explore.explorers",
        "explore.compute.costs",
        "explore.compute.shattering",
    ],
    "explore.degrees": ["explore.explorers", "explore.compute.degrees"],
    "explore.lifts": ["explore.explorers", "explore.compute.lifts"],
    "explore.lines": ["explore.explorers", "explore.compute.weights"],
    "explore.scenes": [f"explore.compute.{name}" for name in ("marks", "weights", "playback")],
    "explore.updates": ["explore.explorers", "explore.compute.updates"],
    "practice.curves": ["practice.lessons", *(f"practice.lesson_0{n}" for n in (1, 2, 3))],
    "practice.degrees": ["practice.lessons", *(f"practice.lesson_0{n}" for n in (4, 5, 6))],
    "practice.quizzes": ["practice.lessons", "practice.multiple_choice"],
    "teaching": [],
    "teaching.address": ["authoring.address"],
    "teaching.assign": ["releasing.assign"],
    "teaching.build": ["authoring.build", "authoring.catalogue"],
    "teaching.grade": ["grading.grade"],
    "teaching.gradebook": ["grading.gradebook"],
    "teaching.guard": ["released.guard"],
    "teaching.inside": ["released.otter_kernel"],
    "teaching.intake": ["released.plain_records", "grading.intake", "tables.rows"],
    "teaching.masters": ["releasing.masters"],
    "teaching.publish": ["authoring.publish"],
    "teaching.release": ["releasing.release", "releasing.leaks"],
    "teaching.report": ["released.plain_records"],
    "teaching.run": [
        "released.plain_records",
        "grading.running.runner",
        "grading.running.worker",
        "releasing.assign",
    ],
    "teaching.sandbox": ["grading.running.sandbox"],
    "teaching.setup_cell": ["authoring.setup_cell"],
    "teaching.site": ["authoring.site"],
    "teaching.sources": ["authoring.sources"],
    "teaching.stored": ["grading.versioned_json"],
    "teaching.submission": ["released.plain_records"],
    "teaching.translation": ["authoring.translation"],
}
_HOMES = {
    f"course_utils.{old}": [f"course_utils.{home}" for home in homes]
    for old, homes in MOVED.items()
}


def homes(module: str) -> list[str]:
    """Where a module's names are now, whether or not it has moved."""
    return _HOMES.get(module) or [module]


class _OldModule(ModuleType):
    """Reads and sets each name in its present home."""

    def _homes(self) -> list[ModuleType]:
        return [import_module(home) for home in _HOMES[self.__name__]]

    def _home_of(self, name: str) -> ModuleType | None:
        if name.startswith("__"):
            return None
        return next((home for home in self._homes() if hasattr(home, name)), None)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [public for public in dir(self) if not public.startswith("_")]
        if f"{self.__name__}.{name}" in _HOMES:
            return import_module(f"{self.__name__}.{name}")
        if home := self._home_of(name):
            return getattr(home, name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self._home_of(name) or self)[name] = value

    def __delattr__(self, name: str) -> None:
        del vars(self._home_of(name) or self)[name]

    def __dir__(self) -> list[str]:
        return list({name for home in self._homes() for name in dir(home)})


class _Importer:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in _HOMES:
            return None
        has_children = any(old.startswith(f"{name}.") for old in _HOMES)
        return ModuleSpec(name, self, is_package=has_children)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def install() -> None:
    # First, because an upgraded clone may still have a teaching/ folder, with caches in it.
    sys.meta_path.insert(0, _Importer())  # type: ignore[arg-type]
