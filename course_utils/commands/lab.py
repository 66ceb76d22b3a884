"""`course lab`: open the notebooks, in the checkout or in a working folder."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from course_utils.paths import IN_CHECKOUT, ROOT
from course_utils.settings import check_language

NOTEBOOKS = ROOT / "notebooks"
DEFAULT_FOLDER = Path("nonlinear-transforms")


def copy(folder: Path) -> tuple[int, int]:
    """Copy the notebooks that the folder lacks. Count those, and the ones left as they are."""
    copied = kept = 0
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted(NOTEBOOKS.rglob("*.ipynb")):
        if ".ipynb_checkpoints" in source.parts:
            continue
        target = folder / source.relative_to(NOTEBOOKS)
        if target.exists() or target.is_symlink():
            kept += 1
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            copied += 1
    return copied, kept


def lab(folder: Path | None, language: str, options: Sequence[str]) -> int:
    start = "00_start_here.ipynb"
    if check_language(language) != "en":
        start = f"{language}/{start}"
    if folder is None and IN_CHECKOUT:
        folder = NOTEBOOKS
    else:
        folder = (folder or DEFAULT_FOLDER).resolve()
        copied, kept = copy(folder)
        print(f"{folder}: copied {copied} notebooks, left {kept} as they were.", flush=True)
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{start}"]
    with subprocess.Popen([*command, *options], cwd=folder) as server:
        while server.poll() is None:
            try:
                server.wait()
            except KeyboardInterrupt:  # JupyterLab gets the Ctrl-C too, and asks before it stops
                continue
    return server.returncode
