"""Time `course grade` against `otter run` on 20 submissions, and then on 100 and on 1,000.

Give a number, as in `python benchmarks/grading.py 5`, to time `otter run` on only that many.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from course_tools.judge.autograder import unzipped
from course_tools.release.release import release

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from classroom import add, column, folder_of, notebook, pack, rewrite  # noqa: E402

STUDENTS, TARGET = 20, 30
LINEAR = 1.25  # 1,000 students may take this many times as long each as 100
PLOT = "import matplotlib.pyplot as plt\nplt.scatter(*X_train.T, c=y_train)\nplt.show()"


def timed(work: Path, *command: object) -> float:
    """Run a Python module as a command, and return the seconds that it took."""
    start = perf_counter()
    words = [sys.executable, "-m", *map(str, command)]
    subprocess.run(words, cwd=work, check=True, capture_output=True)
    return perf_counter() - start


def submission(solution: bytes, n: int, wrong: bool) -> bytes:
    """Return the solution with scratch work of its own. One in four also draws a figure."""
    scratch = [f"tried = phi(X_train, {1 + n % 5})[{n % 200}] * {n}\nprint(tried)"]
    if n % 4 == 0:
        scratch.append(PLOT)
    slips = [rewrite("w_curve =", f"w_curve = [1, 0, 0, -1, 0, -2 - {n}]")] if wrong else []
    return notebook(add(*scratch, above="w_curve ="), *slips, start=solution)


def plain_otter(work: Path) -> Path:
    """Write the autograder zip without our plugin, which would add to Otter's time."""
    files = unzipped((work / "hw1/instructor/hw1_autograder.zip").read_bytes())
    config = json.loads(files["otter_config.json"]) | {"plugins": []}
    return pack(work / "plain.zip", files | {"otter_config.json": json.dumps(config)})


def ours(work: Path, students: int, wrong: bool, jobs: int) -> float:
    """Grade a new class, check its marks, and return the seconds for each student."""
    solution = (work / "hw1/instructor/hw1_solution.ipynb").read_bytes()
    folder = Path(tempfile.mkdtemp(dir=work))
    files = {f"{n}.ipynb": submission(solution, n, wrong) for n in range(students)}
    arguments = [folder_of(folder / "in", files), "--out", folder / "out", "--jobs", jobs]
    seconds = timed(work, "course_utils", "grade", "hw1", *arguments)
    assert list(column(folder / "out", "score").values()) == ["44" if wrong else "50"] * students
    return seconds / students


def otters(work: Path, students: int) -> float:
    """Return the seconds that `otter run` takes for each right submission."""
    solution = (work / "hw1/instructor/hw1_solution.ipynb").read_bytes()
    archive, seconds = plain_otter(work), 0.0
    for n in range(students):
        (work / "one.ipynb").write_bytes(submission(solution, n, wrong=False))
        seconds += timed(work, "otter", "run", "-a", archive, "one.ipynb")
        tests = json.loads((work / "results.json").read_bytes())["tests"]
        assert sum(test.get("score", 0) for test in tests) == 50
    return seconds / students


def main(work: Path) -> bool:
    """Print the timings, and return whether the targets were met."""
    release("hw1", "the-benchmark-key", work / "hw1")
    peer = otters(work, int(sys.argv[1]) if sys.argv[1:] else STUDENTS)
    print(f"otter run: {peer:.2f} s each", flush=True)
    classes = [(STUDENTS, False, 1), (STUDENTS, True, 1), (100, False, 2), (1000, False, 2)]
    times = []
    for students, wrong, jobs in classes:
        times.append(each := ours(work, students, wrong, jobs))
        kind = "with a wrong answer" if wrong else "right"
        print(
            f"{students} {kind}, --jobs {jobs}: {each:.2f} s each, {peer / each:.0f}x", flush=True
        )
    return peer / times[0] >= TARGET and times[3] <= LINEAR * times[2]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(temporary)) else "a target was missed")
