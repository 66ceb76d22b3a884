"""The second half of the set-up cell, for notebooks that run alone, as in Colab.

Colab must restart after any of its packages changes. So the cell installs the course without
its dependencies, and this module adds those that are absent while holding all others fixed.
"""

import subprocess
import sys
import tempfile
from importlib import import_module, invalidate_caches, metadata
from pathlib import Path

from packaging.requirements import Requirement

from course_utils.settings import configure, tr

_COURSE = "nonlinear-transforms-course"
_OTTER = "otter-grader==7.0.0"


def _installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _absent(distribution: str) -> list[str]:
    """What a distribution requires and is not here in any version. A kernel needs no JupyterLab."""
    listed = metadata.requires(distribution) if _installed(distribution) else None
    needs = [Requirement(line) for line in listed or []]
    return [
        f"{need.name}{need.specifier}"
        for need in needs
        if need.name != "jupyterlab"
        and (not need.marker or need.marker.evaluate({"extra": ""}))
        and not _installed(need.name)
    ]


def _add(requirements: list[str], *options: str) -> None:
    """Run pip, with every installed package pinned to the version it has."""
    if not requirements:
        return
    print(tr("Installing", "正在安装"), ", ".join(requirements), "...", flush=True)
    pip = [sys.executable, "-m", "pip"]
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        pins.write_bytes(subprocess.check_output([*pip, "list", "--format=freeze"]))
        command = [*pip, "install", "-q", "-c", str(pins), *options, *requirements]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ImportError(f"pip could not install {', '.join(requirements)}:\n{done.stderr}")
    invalidate_caches()


def set_up(*, language: str, homework: bool = False) -> None:
    """Choose the language, and install whatever is absent: on a full install, nothing."""
    configure(language=language)
    _add(_absent(_COURSE))
    if homework:
        if not _installed("otter-grader"):
            _add([_OTTER], "--no-deps")  # it asks for ipywidgets 8, and its checks work with 7
        _add(_absent("otter-grader"))
    if "google.colab" in sys.modules:
        import_module("google.colab.output").enable_custom_widget_manager()
