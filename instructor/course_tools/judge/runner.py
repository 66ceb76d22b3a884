"""Grade notebooks, each in a process of its own, under caps on time, memory and processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from course_tools import versioned_json
from course_tools.judge import autograder, watchdog
from course_tools.paths import PACKAGE
from course_tools.records import Blank, Cell, Result
from course_tools.student_process import sandbox as bubblewrap
from course_tools.student_process.job import Job
from course_utils import paths
from course_utils.settings import tr

CELL_SECONDS = 20.0
CELLS_A_RUN = 20  # a whole submission may take this many limits
MAX_STOPS = 40
FORKS = sys.platform == "linux"  # Windows cannot, and macOS's libraries do not survive it
_IMPORT = re.compile(r"^\s*(from [\w.]+ import (?:\([^)]*\)|.*)|import .*)", re.MULTILINE)
# What the worker imports ahead if a student's code has the word. Students choose only from these.
_POPULAR = {
    "plot": "import matplotlib.pyplot",
    "pandas": "import pandas",
    "scipy": "import scipy.optimize, scipy.special",
    "sklearn": "import sklearn.linear_model, sklearn.preprocessing",
}


def _environment(home: Path) -> dict[str, str]:
    """None of the instructor's variables."""
    packages = dict.fromkeys([paths.PACKAGE.parent, PACKAGE.parent])
    kept = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    places = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"]
    ones = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX", "LOKY_MAX_CPU_COUNT"]
    return {
        **kept,
        **dict.fromkeys(places, str(home)),
        **dict.fromkeys([*ones, "PYTHONUTF8", "PYTHONSAFEPATH", "PIP_NO_INDEX"], "1"),
        **dict.fromkeys(["PYTHONHASHSEED", "PYTHONBREAKPOINT"], "0"),
        "MPLBACKEND": "agg",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([*map(str, packages), *bubblewrap.libraries()]),
    }


def _lend_fonts(home: Path) -> None:
    """Or matplotlib would search the whole system for fonts again."""
    from matplotlib import get_cachedir

    for cache in Path(get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(cache, home)


class Runner:
    """Use it in a `with` block. Any number of threads may call `grade`."""

    def __init__(
        self,
        files: autograder.Files,
        blank: Blank,
        *,
        sandbox: bool,
        seconds: float = CELL_SECONDS,
        language: str = "en",
        private: Sequence[Path] = (),
    ) -> None:
        """`files` are the autograder's. The sandbox hides the folders in `private`."""
        self.files = autograder.working_files(files)
        self.answers = autograder.answer_names(files, blank)
        self.blank, self.seconds, self.language = blank, seconds, language
        self._temporary = TemporaryDirectory(ignore_cleanup_errors=True)
        self._job, self._home = (Path(self._temporary.name, name) for name in ("job", "home"))
        self._home.mkdir()
        self._job.mkdir()
        for name, data in self.files.items():
            (self._job / name).parent.mkdir(parents=True, exist_ok=True)
            (self._job / name).write_bytes(data)
        self._sandbox = []
        if sandbox:
            bubblewrap.require(self._job)
            self._sandbox = bubblewrap.command(self._job, private)
        self._worker: subprocess.Popen | None = None
        self._lock, self._closed = Lock(), False
        self._running: list[list[int]] = []

    def __enter__(self) -> "Runner":
        return self

    def stop(self) -> None:
        """End what is running, and start nothing more."""
        self._closed = True
        for pids in list(self._running):
            watchdog.kill(pids)

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._worker:
            self._worker.kill()
            self._worker.communicate()
        self._temporary.cleanup()

    def _start(
        self, libraries: list[str], imports: list[str], request: list | None = None
    ) -> subprocess.Popen:
        module = "course_tools.student_process.worker"
        with (self._home / "stderr").open("ab") as stderr:
            return subprocess.Popen(
                [sys.executable, "-m", module, json.dumps([libraries, imports, request])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                cwd=self._home,
                env=_environment(self._home),
                start_new_session=True,
            )

    def warm_up(self, code: str = "") -> None:
        """Start the worker, with what the homework imports and what `code` seems to."""
        if self._worker or not FORKS:
            return
        tests = [data.decode(errors="replace") for data in autograder.tests(self.files).values()]
        imports = _IMPORT.findall("\n".join([*self.blank.given, *tests]))
        libraries = [line for word, line in _POPULAR.items() if word in code]
        if any("plot" in line for line in [*libraries, *imports]):
            _lend_fonts(self._home)
        self._worker = self._start(libraries, list(dict.fromkeys(imports)))

    def _fork(self, request: list) -> int:
        with self._lock:
            self.warm_up()
            assert self._worker and self._worker.stdin and self._worker.stdout
            if self._worker.poll() is None:
                self._worker.stdin.write(json.dumps(request).encode() + b"\n")
                self._worker.stdin.flush()
            if answer := self._worker.stdout.readline():
                return int(answer)
        said = (self._home / "stderr").read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise OSError(f"the grading worker stopped. {said}")

    @contextmanager
    def _process(self, folder: Path) -> Iterator[list[int]]:
        with ExitStack() as stack:
            box = stack.enter_context(bubblewrap.opened(self._sandbox)) if self._sandbox else None
            request = [str(self._job), str(folder), box]
            if FORKS:
                pids = [self._fork(request)]
            else:
                pids = [stack.enter_context(self._start([], [], request)).pid]
            if box:
                pids.append(box)
            self._running.append(pids)
            stack.callback(self._running.remove, pids)
            stack.callback(watchdog.kill, pids)
            yield pids

    def _attempt(self, job: Job, budget: float) -> watchdog.Outcome:
        with TemporaryDirectory(dir=self._temporary.name, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (folder / "job.json").write_text(json.dumps(asdict(job)))
            (folder / "events").touch()
            with self._process(folder) as pids:
                return watchdog.Watchdog(pids, self.seconds, budget).watch(folder / "events")

    def grade(self, cells: list[Cell]) -> Result:
        """A step that must be stopped is left out of a fresh attempt, so it costs only itself."""
        job = Job(cells, self.blank, self.answers, self.language, self.seconds)
        limit, spent, starved = CELLS_A_RUN * self.seconds, 0.0, False
        while len(job.stopped) <= MAX_STOPS and not self._closed:
            outcome = self._attempt(job, limit - spent)
            if outcome.result:
                result = versioned_json.typed(Result, json.loads(outcome.result))
                result.retry |= starved and not result.full
                return result
            spent, starved = spent + outcome.seconds, starved or outcome.starved
            if spent >= limit:
                reason = tr(
                    f"it was still running after {limit:g} seconds", f"{limit:g} 秒后仍未运行完"
                )
                return Result(reason=reason, retry=True)
            if not outcome.step or outcome.step in job.stopped:
                break
            job.stopped[outcome.step] = outcome.stop
        reason = tr("the grading process stopped without a result", "评分进程没有给出结果就停止了")
        return Result(reason=reason, retry=True)
