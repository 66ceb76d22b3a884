"""The bubblewrap command that a submission runs under."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from course_utils.paths import PACKAGE, ROOT

DISK_BYTES = 200_000_000
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
_ADVICE = (
    "Grade on Gradescope with the autograder zip or, for code that you trust, give --no-sandbox."
)


def command(job: Path, private: Sequence[Path] = ()) -> list[str]:
    """No network and no other process. It sees Python, the library and `job` (as /job), all
    read-only, and can write only to a small /tmp of its own."""
    libraries = [path for path in sys.path if path.endswith("-packages")]
    shown = [*_SYSTEM, sys.prefix, sys.base_prefix, *libraries, str(PACKAGE), str(ROOT / "data")]
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--size", str(DISK_BYTES), "--tmpfs", "/tmp"]
    words += ["--size", str(DISK_BYTES), "--tmpfs", "/dev/shm"]
    for path in dict.fromkeys(shown):
        words += ["--ro-bind-try", path, path]
    for hidden in (path.resolve() for path in [ROOT / "instructor", *private] if path.exists()):
        if any(hidden.is_relative_to(path) for path in shown):
            empty = (
                ["--tmpfs", hidden, "--remount-ro"]
                if hidden.is_dir()
                else ["--ro-bind", "/dev/null"]
            )
            words += map(str, [*empty, hidden])
    if not (hosts := job / ".hosts").exists():
        hosts.write_text("127.0.0.1 localhost\n")  # Otter talks to its kernel by that name
    words += ["--ro-bind", str(hosts), "/etc/hosts"]
    return [*words, "--ro-bind", str(job), "/job", "--remount-ro", "/dev", "--remount-ro", "/"]


def require(job: Path) -> None:
    if not shutil.which("bwrap"):
        raise ValueError(f"bubblewrap (Linux: apt install bubblewrap) is missing. {_ADVICE}")
    trial = subprocess.run(
        [*command(job), sys.executable, "-c", ""], capture_output=True, text=True
    )
    if trial.returncode:
        raise ValueError(f"bubblewrap cannot start here ({trial.stderr.strip()}). {_ADVICE}")
