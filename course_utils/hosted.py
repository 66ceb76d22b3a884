"""Install the libraries that a notebook lacks, as in Colab. Every set-up cell calls `set_up`.

Colab must restart after any of its packages changes. So the cell installs the course without
its dependencies, and this module adds those that are absent while holding all others fixed.
"""

import site
import subprocess
import sys
import tempfile
from importlib import import_module, invalidate_caches, metadata
from pathlib import Path

from packaging.requirements import Requirement

from course_utils.settings import configure, tr

_COURSE = "nonlinear-transforms-course"


def _installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _missing_requirements() -> list[str]:
    """List the course's requirements that are not installed in any version, except JupyterLab."""
    listed = metadata.requires(_COURSE) if _installed(_COURSE) else None
    needs = [Requirement(line) for line in listed or []]
    return [
        f"{need.name}{need.specifier}"
        for need in needs
        if need.name != "jupyterlab"
        and (not need.marker or need.marker.evaluate({"extra": ""}))
        and not _installed(need.name)
    ]


def _install(requirements: list[str]) -> None:
    """Run pip, with every installed package pinned to the version it has."""
    print(tr("Installing", "正在安装"), ", ".join(requirements), "...", flush=True)
    pip = [sys.executable, "-m", "pip"]
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        pins.write_bytes(subprocess.check_output([*pip, "list", "--format=freeze"]))
        command = [*pip, "install", "-q", "-c", str(pins), *requirements]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ImportError(f"pip could not install {', '.join(requirements)}:\n{done.stderr}")
    if site.ENABLE_USER_SITE:  # pip installs there if Python's own folder is read-only
        site.addsitedir(site.getusersitepackages())
    invalidate_caches()


def set_up(*, language: str, homework: bool = False) -> None:
    """Choose the language, and install any library that is missing.

    Homework that has been handed out passes `homework=True`. It needs nothing more than a lesson.
    """
    configure(language=language)
    if missing := _missing_requirements():
        _install(missing)
    if "google.colab" in sys.modules:
        import_module("google.colab.output").enable_custom_widget_manager()
