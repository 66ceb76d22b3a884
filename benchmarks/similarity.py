"""Measure the hits and false alarms of the search for similar answers, and time the pages.

    python benchmarks/similarity.py          measure, on classes that played no part in tuning
    python benchmarks/similarity.py --tune   choose the thresholds
    python benchmarks/similarity.py --time   time the search and both pages, and marking in Chromium

The classes are generated, from answers that a model wrote (tests/helpers/generated_class.py).
Tuning and measuring use other seeds but the same stock of answers. No real class was measured.
"""

import base64
import io
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from math import inf
from pathlib import Path
from statistics import median

from PIL import Image
from playwright.sync_api import sync_playwright

from course_tools.gradebook import marking_page
from course_tools.gradebook.manual_marks import ManualMarks
from course_tools.gradebook.similarity import groups
from course_tools.gradebook.similarity.corpus import Corpus
from course_tools.gradebook.similarity.scoring import THRESHOLDS, Comparison, Thresholds

HELPERS = Path(__file__).parents[1] / "tests/helpers"
sys.path.insert(0, str(HELPERS))
import generated_class  # noqa: E402
from generated_class import DISGUISES  # noqa: E402

CLASSES = {8: 40, 30: 40, 120: 6, 500: 2}  # by size; half are in English and half in Chinese
TUNING, MEASURING = 0, 200  # the first seeds
RING = ["unchanged", "code: renamed", "code: renamed and padded", "code: renamed"]
ALLOWED = 0.3  # false alarms in a class, on average, from each threshold
CANDIDATES = {
    "breadth": [step / 100 for step in range(8, 25)],
    "code": list(range(40, 200, 5)),
    "words": list(range(15, 40)),  # below these, a single shared sentence would do
    "solution_code": list(range(25, 60)),
    "solution_words": list(range(15, 40)),
}


@dataclass
class Trial:
    """One generated class: its planted (disguise, copier, source) copies, and its overlaps."""

    copies: list[tuple[str, str, str]]
    comparison: Comparison


def trials(size: int, first_seed: int, with_copies: bool) -> Iterator[Trial]:
    """Yield the generated classes of one size.

    With copies, about a third of a class has a part in one, and a large class has a ring.
    """
    between, of_solution = cycle(DISGUISES), cycle(DISGUISES)
    for seed in range(first_seed, first_seed + CLASSES[size]):
        language, planted = ["en", "zh"][seed % 2], {}
        if with_copies:
            planted["copied"] = list(islice(between, size // 8))
            planted["from_solution"] = list(islice(of_solution, max(1, size // 15)))
            planted["ring"] = RING if size >= 30 else []
        made = generated_class.generate(size, 1000 * size + seed, language, **planted)
        release, solution = generated_class.release(language), generated_class.solution(language)
        yield Trial(made.copies, Comparison(Corpus(made.marks, release, solution)))


def links(trial: Trial, thresholds: Thresholds) -> list[tuple[str, str]]:
    """Return the two ids of every match that the page would show. The solution's id is ""."""
    matches = [
        match for one in groups.select(trial.comparison, thresholds) for match in one.matches
    ]
    return [(m.left.marks[0].id if m.left.marks else "", m.right.marks[0].id) for m in matches]


def false_alarms(trial: Trial, thresholds: Thresholds) -> int:
    """Count the matches between students whose work has no common source."""
    origin = {copier: source for _, copier, source in trial.copies}
    return sum(origin.get(a, a) != origin.get(b, b) for a, b in links(trial, thresholds))


def outcomes(trial: Trial) -> Iterator[tuple[str, bool]]:
    """Yield each planted copy's kind, and whether it was found.

    It is found if the copier is shown beside their source, or beside another copy of it.
    """
    origin = {copier: source for _, copier, source in trial.copies}
    true = [link for link in links(trial, THRESHOLDS) if len({origin.get(i, i) for i in link}) == 1]
    copiers = Counter(source for _, _, source in trial.copies)
    for disguise, copier, source in trial.copies:
        kind = disguise
        if not source:
            kind = f"of the solution, {disguise}"
        elif copiers[source] > 1:
            kind = "in a ring of five"
        yield kind, any(copier in link for link in true)


def measure() -> None:
    kinds = [*DISGUISES, "in a ring of five", *(f"of the solution, {name}" for name in DISGUISES)]
    table: dict[str, list[str]] = {}
    for size, count in CLASSES.items():
        mixed = list(trials(size, MEASURING, with_copies=True))
        tally = Counter(outcome for trial in mixed for outcome in outcomes(trial))
        column = {"students × classes": f"{size} × {count}"}
        column |= {k: f"{tally[k, True]}/{tally[k, True] + tally[k, False]}" for k in kinds}
        honest = trials(size, MEASURING + 100, with_copies=False)
        for name, classes in [("with copies", mixed), ("without", honest)]:
            alarms = sum(false_alarms(trial, THRESHOLDS) for trial in classes)
            column[f"false alarms in all the classes {name}"] = str(alarms)
        for title, cell in column.items():
            table.setdefault(title, []).append(cell)
    print("Copies found, in generated classes whose answers a model wrote.")
    for title, cells in table.items():
        print(f"{title:64}", *(f"{cell:>9}" for cell in cells))


def tune() -> None:
    """Print, for each threshold alone, the lowest value that keeps false alarms within ALLOWED."""
    honest = {size: list(trials(size, TUNING, with_copies=False)) for size in CLASSES}
    off = Thresholds(inf, inf, inf, inf, inf)

    def is_quiet(thresholds: Thresholds) -> bool:
        return all(
            sum(false_alarms(trial, thresholds) for trial in classes) <= ALLOWED * len(classes)
            for classes in honest.values()
        )

    for name, values in CANDIDATES.items():
        chosen = next((value for value in values if is_quiet(replace(off, **{name: value}))), None)
        print(f"{name}: {chosen} (in use: {getattr(THRESHOLDS, name)})")


# In a new process, with only what `course grade` loads anyway, so that the imports are paid for.
TIMED = """
import sys, time, numpy, generated_class as made
import course_tools.gradebook.reports.templating, course_tools.gradebook.written_answers
from course_tools.gradebook.manual_marks import ManualMarks
given = made.release(), made.solution()
marks = made.generate(int(sys.argv[1]), 0, ring=["code: renamed"] * 4).marks
start = time.process_time()
from course_tools.gradebook import marking_page, similarity
similarity.page(similarity.find(marks, *given), given[0])
marking_page.page(marks, *given, ManualMarks())
print(time.process_time() - start)
"""
# Times each step from a score's first digit until the next student's answer is laid out.
MARK_ALL = """(count) => Array.from({ length: count }, () => {
    const [start, box] = [performance.now(), document.getElementById("score")];
    box.value = "7";
    box.dispatchEvent(new Event("input", { bubbles: true }));
    for (const key of ["a", "Enter"]) {
        box.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }
    document.body.offsetHeight;
    return performance.now() - start;
})"""


def cpu_seconds(size: int) -> float:
    command = [sys.executable, "-c", TIMED, str(size)]
    return median(float(subprocess.check_output(command, cwd=HELPERS)) for _ in range(3))


def figure(seed: int) -> str:
    """Return a random PNG in base64, of about 30 kB as a scatter plot is."""
    picture = Image.frombytes("RGB", (100, 100), random.Random(seed).randbytes(30_000))
    picture.save(data := io.BytesIO(), "png")
    return base64.b64encode(data.getvalue()).decode()


def time_in_browser(path: Path, size: int) -> None:
    """Print how long Chromium takes to record a mark, and to reopen the marking page."""
    marks = generated_class.generate(size, 0).marks
    for seed, mark in enumerate(marks):
        mark.submission.figures = [figure(seed)]
    release, solution = generated_class.release(), generated_class.solution()
    path.write_bytes(marking_page.page(marks, release, solution, ManualMarks()))
    chromium = shutil.which("chromium") or shutil.which("chromium-headless-shell")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(path.as_uri())
        page.keyboard.type("Ann\n7")
        page.fill("#comment", "Say when it stops.")
        page.keyboard.press("Enter")
        steps = page.evaluate(MARK_ALL, size - 1)
        assert page.inner_text("#unsaved").startswith(f"{size} ")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        opening = page.evaluate("performance.getEntriesByType('navigation')[0].duration")
    print(
        f"marking.html with {size} students and a figure each, {path.stat().st_size / 1e6:.0f} MB:"
        f" {median(steps):.0f} ms to mark one and show the next (median),"
        f" {opening / 1000:.1f} s to reopen when all are marked"
    )


def timed() -> None:
    for size in (20, 500):
        print(f"{size} students: {cpu_seconds(size):.2f} CPU seconds for the search and both pages")
    with tempfile.TemporaryDirectory() as folder:
        time_in_browser(Path(folder, "marking.html"), 500)


if __name__ == "__main__":
    {"--tune": tune, "--time": timed, "": measure}["".join(sys.argv[1:])]()
