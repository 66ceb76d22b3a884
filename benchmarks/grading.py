"""`course grade` on a generated class of 100, beside a loop of `otter run`."""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from course_utils.grading.grade import grade
from course_utils.releasing.release import release

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from classroom import submissions  # noqa: E402

COMPARED = 10


def timed_class(
    work: Path, name: str, files: list[tuple], jobs: int | None = None
) -> tuple[float, int]:
    """The seconds taken, and how many marks are right."""
    (folder := work / name).mkdir()
    for i, (data, _) in enumerate(files):
        (folder / f"student_{i}_1_作业.ipynb").write_bytes(data)
    start = perf_counter()
    grade(work / "hw1", folder, work / f"{name}-marks", jobs=jobs)
    seconds = perf_counter() - start
    with (work / f"{name}-marks/grades.csv").open(encoding="utf-8-sig") as file:
        scores = [row["score"] for row in csv.DictReader(file)]
    return seconds, sum(s == str(mark or "") for s, (_, mark) in zip(scores, files, strict=True))


def main(work: Path) -> bool:
    release("hw1", "the-benchmark-key", work / "hw1")
    clean, *accidents = submissions(work / "hw1").values()
    seconds, right = timed_class(work, "class", (accidents * 2 + [clean] * 100)[:100])
    print(
        f"class of 100, {2 * len(accidents)} with accidents: {seconds:.0f} s, {right} marks right"
    )

    otter = [sys.executable, "-m", "otter", "run", "-a", "hw1/instructor/hw1_autograder.zip"]
    start = perf_counter()
    for _ in range(COMPARED):
        subprocess.run(
            [*otter, "hw1/instructor/hw1_solution.ipynb"], cwd=work, check=True, capture_output=True
        )
    peer = perf_counter() - start
    print(f"otter run: {peer / COMPARED:.1f} s each")
    met = right == 100
    for jobs in sorted({1, os.cpu_count() or 1}):
        ours, right = timed_class(work, f"clean-{jobs}", [clean] * COMPARED, jobs)
        print(f"--jobs {jobs}: {ours / COMPARED:.1f} s each, {peer / ours:.1f}x (target 1.6x)")
        met &= peer / ours >= 1.6 and right == COMPARED
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(temporary)) else "a target was missed")
