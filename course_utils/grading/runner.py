"""Grade one notebook in a process of its own, under caps on time, memory and output."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from course_utils.grading import sandbox as bubblewrap

CELL_SECONDS = 20.0
CELLS_A_RUN = 20  # the whole run may take this many cell limits
MEMORY_BYTES = 3_000_000_000
FILE_BYTES = 50_000_000
# Written out, so that the caps hold before anything is imported.
_START = f"""
import runpy, shutil, sys, os
if sys.platform == "linux":
    import resource
    for limit, most in [("AS", {MEMORY_BYTES}), ("FSIZE", {FILE_BYTES}), ("CORE", 0)]:
        resource.setrlimit(getattr(resource, "RLIMIT_" + limit), (most, most))
os.chdir(shutil.copytree(sys.argv[1], os.path.join(os.environ["HOME"], "work")))
runpy.run_module("course_utils.grading.worker", run_name="__main__")
"""
# Optional imports of jsonschema and ipykernel that grading never uses. The first builds a parser,
# which takes over a second in each of a run's two processes.
SKIP_IMPORTS = "import sys; sys.modules.update(rfc3987_syntax=None, debugpy=None, jedi=None)"


class Runner:
    def __init__(
        self,
        job: Path,
        autograder: bytes,
        blank: dict,
        *,
        sandbox: bool,
        seconds: float = CELL_SECONDS,
        language: str = "en",
        private: Sequence[Path] = (),
    ) -> None:
        """`job` is an empty folder, for the files that every run starts from."""
        from matplotlib import font_manager, get_cachedir

        self.job, self.sandbox, self.private = job, sandbox, private
        self.settings: dict[str, Any] = {"blank": blank, "seconds": seconds, "language": language}
        self.running: set[subprocess.Popen] = set()
        with zipfile.ZipFile(io.BytesIO(autograder)) as archive:
            for entry in archive.infolist():
                name = entry.filename
                if name.startswith(("tests/", "files/")) and "files/course_utils/" not in name:
                    entry.filename = name.removeprefix("files/")
                    archive.extract(entry, job)
        (job / ".start").mkdir()
        (job / ".start/sitecustomize.py").write_text(SKIP_IMPORTS)
        (job / ".fonts").mkdir()  # or each run would search the system for fonts again
        for cache in Path(get_cachedir()).glob(
            f"fontlist-v{font_manager.FontManager.__version__}*"
        ):
            shutil.copy(cache, job / ".fonts")

    def _environment(self, home: str) -> dict[str, str]:
        kept = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        places = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], home)
        threads = dict.fromkeys(
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"
        )
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        fonts = str(Path(home, "work", ".fonts"))
        start = "/job/.start" if self.sandbox else str(self.job / ".start")
        return (
            kept
            | places
            | threads
            | {"PYTHONPATH": start, "PATH": path, "PYTHONUTF8": "1", "MPLCONFIGDIR": fonts}
        )

    def grade(self, nb: Any) -> dict[str, Any]:
        """`questions` and `errors`, or a `reason` why there is no mark."""
        code = ["".join(cell["source"]) for cell in nb["cells"] if cell["cell_type"] == "code"]
        limit = CELLS_A_RUN * self.settings["seconds"]
        with TemporaryDirectory(ignore_cleanup_errors=True) as home, TemporaryFile() as out:
            command = [sys.executable, "-c", _START, "/job" if self.sandbox else str(self.job)]
            process = subprocess.Popen(
                bubblewrap.command(self.job, self.private) * self.sandbox + command,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=subprocess.DEVNULL,
                cwd=home,
                env=self._environment("/tmp" if self.sandbox else home),
                start_new_session=True,
            )
            self.running.add(process)
            try:
                process.communicate(json.dumps({"code": code, **self.settings}).encode(), limit)
                out.seek(0)
                return dict(json.loads(out.read(1_000_000)))
            except subprocess.TimeoutExpired:
                return {"reason": f"it was still running after {limit:g} seconds", "retry": True}
            except (ValueError, TypeError):
                return {"reason": "the grading process stopped without a result", "retry": True}
            finally:
                self.running.discard(process)
                _kill(process)

    def stop(self) -> None:
        for process in list(self.running):
            _kill(process)


def _kill(process: subprocess.Popen) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
    process.wait()
