"""Grading in Otter's own kernel, on a repaired notebook. Version 1.0's zips name `Repair`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from otter.execute import grade_notebook
from otter.plugins import AbstractOtterPlugin

from course_utils.grading.running.runner import CELL_SECONDS


def repaired(code: list[str], blank: dict, seconds: float, language: str = "en") -> NotebookNode:
    """The student's code cells in a clean notebook, between the guard's two cells.

    Given cells that were deleted come back. Checks go, since the tests run at the end, and so
    do untouched answer cells, since a stray copy would undo the answer above it.
    """
    code = [source.strip() for source in code]
    idle = {"", *blank["checks"], *blank["stubs"]}
    cells = [s for s in blank["given"] if s not in code] + [s for s in code if s not in idle]
    # By its old path, which the package inside an old zip has too.
    start = "from course_utils.teaching import guard as _guard\n"
    start += f"_guard.install({seconds}, {language!r})"
    nb = new_notebook(cells=[new_code_cell(s) for s in [start, *cells, "_guard.finish()"]])
    nb.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    return nb


class Repair(AbstractOtterPlugin):
    def before_execution(self, submission: NotebookNode) -> NotebookNode:
        code = [cell.source for cell in submission.cells if cell.cell_type == "code"]
        return repaired(code, self.plugin_config, CELL_SECONDS)


def _question(test: Any) -> dict[str, Any]:
    """Nothing of a hidden test leaves but whether it passed."""
    hidden = [r.passed for r in test.test_case_results if r.test_case.hidden]
    public = [r for r in test.test_case_results if not r.test_case.hidden and not r.passed]
    return {
        "score": round(test.score, 6),
        "points": round(test.possible, 6),
        "hidden": [sum(hidden), len(hidden)],
        "messages": [r.message.removeprefix("❌ Test case failed").strip()[:500] for r in public],
    }


def _errors(nb: NotebookNode) -> list[str]:
    return [
        f"{cell.source.splitlines()[0][:60]} … → {output.ename}: {output.evalue[:200]}"
        for cell in nb.cells[3:-2]
        for output in cell.outputs
        if output.output_type == "error"
    ][:20]


def _grade(job: dict[str, Any]) -> dict[str, Any]:
    nbformat.write(
        repaired(job["code"], job["blank"], job["seconds"], job["language"]), "work.ipynb"
    )
    tests = sorted(
        Path("tests").glob("*.py"), key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(4), p.name)
    )
    try:
        results = grade_notebook(
            "work.ipynb",
            tests_glob=[f"./{t.as_posix()}" for t in tests],
            cwd=str(Path.cwd()),
            test_dir="./tests",
        )
    except DeadKernelError:
        return {"reason": "the kernel died"}
    if len(results.results) != len(tests):
        return {"reason": "the tests could not run after this notebook"}
    questions = {name: _question(test) for name, test in results.results.items()}
    return {"questions": questions, "errors": _errors(results.notebook)}


def main() -> None:
    job = json.loads(sys.stdin.buffer.read())
    out = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the kernel inherits this one
    json.dump(_grade(job), out)
    out.flush()
    os._exit(0)  # tidying up would take a fifth of the time


if __name__ == "__main__":
    main()
