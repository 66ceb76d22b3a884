"""Time `course grade --jobs 1` on 20 different right submissions, against `otter run` on each."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from course_tools.judge.autograder import unzipped
from course_tools.release.release import release

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from classroom import add, column, folder_of, notebook, pack  # noqa: E402

STUDENTS, TARGET = 20, 8
PLOT = "import matplotlib.pyplot as plt\nplt.scatter(*X_train.T, c=y_train)\nplt.show()"


def timed(work: Path, *command: object) -> float:
    """Run a Python module as a command, and return the seconds that it took."""
    start = perf_counter()
    words = [sys.executable, "-m", *map(str, command)]
    subprocess.run(words, cwd=work, check=True, capture_output=True)
    return perf_counter() - start


def submission(solution: bytes, n: int) -> bytes:
    """Return the solution with scratch work of its own. One in four also draws a figure."""
    scratch = [f"tried = phi(X_train, {1 + n % 5})[{n}]\nprint(tried)"]
    if n % 4 == 0:
        scratch.append(PLOT)
    return notebook(add(*scratch, above="w_curve ="), start=solution)


def plain_otter(work: Path) -> Path:
    """Write the autograder zip without our plugin, which would add to Otter's time."""
    files = unzipped((work / "hw1/instructor/hw1_autograder.zip").read_bytes())
    config = json.loads(files["otter_config.json"]) | {"plugins": []}
    return pack(work / "plain.zip", files | {"otter_config.json": json.dumps(config)})


def main(work: Path) -> bool:
    """Print the timings, and return whether the target was met."""
    release("hw1", "the-benchmark-key", work / "hw1")
    solution = (work / "hw1/instructor/hw1_solution.ipynb").read_bytes()
    files = {f"{n}.ipynb": submission(solution, n) for n in range(STUDENTS)}
    folder_of(work / "in", files)
    archive, peer = plain_otter(work), 0.0
    for name in files:
        peer += timed(work, "otter", "run", "-a", archive, f"in/{name}")
        tests = json.loads((work / "results.json").read_bytes())["tests"]
        assert sum(test.get("score", 0) for test in tests) == 50
    print(f"otter run: {peer:.0f} s, {peer / STUDENTS:.2f} s each")
    ratios = []
    for jobs in (1, 2):
        out = work / f"out{jobs}"
        ours = timed(work, "course_utils", "grade", "hw1", "in", "--out", out, "--jobs", jobs)
        assert list(column(out, "score").values()) == ["50"] * STUDENTS
        print(f"--jobs {jobs}: {ours:.1f} s, {ours / STUDENTS:.2f} s each, {peer / ours:.1f}x")
        ratios.append(peer / ours)
    return ratios[0] >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(temporary)) else f"the target of {TARGET}x was missed")
