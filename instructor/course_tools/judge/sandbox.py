"""Confine a process with bubblewrap, which builds a sandbox for a fork of the worker to enter."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from course_tools.paths import PACKAGE, ROOT
from course_utils import paths

DISK_BYTES = 200_000_000
MAX_PROCESSES = 64
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
_ADVICE = "You can also grade on Gradescope, with the autograder zip."
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_ALLOW_BUBBLEWRAP = (
    "Ubuntu's AppArmor does not let it make a sandbox. To allow that for bubblewrap alone, run "
    "`sudo apt install apparmor-profiles && "
    "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`."
)
_GET_BUBBLEWRAP = {
    "linux": "Install it, as with `sudo apt install bubblewrap`.",
    "win32": "Windows has it through WSL: run `wsl --install`, and in the Ubuntu that this gives "
    "you, run `sudo apt install bubblewrap python3-venv`, clone the course, and grade there.",
}
# From Linux's nsfs.h, prctl.h and capability.h.
_NS_GET_USERNS, _PR_CAPBSET_DROP, _PR_SET_NO_NEW_PRIVS, _CAP_VERSION = 0xB701, 24, 38, 0x20080522


def libraries() -> list[str]:
    """Return the folders that Python's installed packages are in."""
    return [path for path in sys.path if path.endswith("-packages")]


def _mask(path: Path) -> list[str]:
    if path.is_dir():
        return ["--tmpfs", str(path), "--remount-ro", str(path)]
    return ["--ro-bind", "/dev/null", str(path)]


def command(job: Path, private: Sequence[Path] = ()) -> list[str]:
    """Return the bubblewrap command for a sandbox with no network and no other process.

    It shows Python, the library and `job` (as /job), all read-only, and a small /tmp of its own.
    """
    shown = [*_SYSTEM, sys.prefix, sys.base_prefix, *libraries()]
    shown += map(str, [paths.PACKAGE, *paths.DATA_FILES])
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--size", str(DISK_BYTES), "--tmpfs", "/tmp"]
    words += ["--size", str(DISK_BYTES), "--tmpfs", "/dev/shm"]
    for path in dict.fromkeys(shown):
        words += ["--ro-bind-try", path, path]
    masters = [ROOT / "instructor", PACKAGE / "_course"]
    hidden = {path.resolve() for path in [*masters, *private] if path.exists()}
    for secret in sorted(hidden):
        inside_another = any(folder in hidden for folder in secret.parents)
        for path in shown:  # a shown folder may be reached through a link
            if secret.is_relative_to(real := Path(path).resolve()) and not inside_another:
                words += _mask(path / secret.relative_to(real))
    if not (hosts := job / ".hosts").exists():
        hosts.write_text("127.0.0.1 localhost\n")
    words += ["--ro-bind", str(hosts), "/etc/hosts"]
    return [*words, "--ro-bind", str(job), "/job", "--remount-ro", "/dev", "--remount-ro", "/"]


def require(job: Path) -> None:
    """Raise a ValueError that gives the cause and its remedy, unless a sandbox can start."""
    if not shutil.which("bwrap"):
        remedy = _GET_BUBBLEWRAP.get(sys.platform, "It runs only on Linux, or in a Linux VM.")
        raise ValueError(f"running students' code safely needs bubblewrap. {remedy} {_ADVICE}")
    trial = subprocess.run([*command(job), "true"], capture_output=True, text=True)
    if trial.returncode:
        blocked = APPARMOR.exists() and APPARMOR.read_text().strip() == "1"
        remedy = _ALLOW_BUBBLEWRAP if blocked else "It needs Linux's user namespaces."
        raise ValueError(f"bubblewrap cannot start ({trial.stderr.strip()}). {remedy} {_ADVICE}")


@contextmanager
def opened(words: list[str]) -> Iterator[int]:
    """Start an empty sandbox, and yield the id of its first process. It ends with the block."""
    program = shutil.which(words[0]) or words[0]
    idle = [program, "--info-fd", "2", *words[1:], "cat"]
    pipe = subprocess.PIPE
    with subprocess.Popen(idle, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, env={}) as bwrap:
        assert bwrap.stdin
        assert bwrap.stdout
        assert bwrap.stderr
        try:
            bwrap.stdin.write(b"\n")
            built = bwrap.stdout.read(1)  # cat answers once the mounts are in place
            said = bwrap.stderr.read(10_000).decode(errors="replace")
            if not built:
                raise OSError(f"bubblewrap did not start: {said[-200:]}")
            yield json.JSONDecoder().raw_decode(said)[0]["child-pid"]
        finally:
            bwrap.kill()


def _libc(function: str, *arguments: object) -> int:
    result = getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments)
    if result < 0:
        raise OSError(f"{function} in the sandbox: {os.strerror(ctypes.get_errno())}. {_ADVICE}")
    return result


def _join(pid: int) -> None:
    kinds = ["cgroup", "ipc", "uts", "net", "pid", "mnt", "user"]
    spaces = [os.open(f"/proc/{pid}/ns/{kind}", os.O_RDONLY) for kind in kinds]
    # Only a member of the user namespace that owns the others may join them.
    spaces.insert(0, _libc("ioctl", spaces[kinds.index("mnt")], _NS_GET_USERNS))
    joined = {Path(f"/proc/self/ns/{kind}").stat().st_ino for kind in kinds}
    for space in spaces:
        if (identity := os.fstat(space).st_ino) not in joined:
            _libc("setns", space, 0)
            joined.add(identity)
        os.close(space)


def _drop_rights(last_capability: int) -> None:
    """Give up the capabilities that joining a user namespace has granted."""
    for capability in range(last_capability + 1):
        _libc("prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0)
    _libc("capset", (ctypes.c_uint32 * 2)(_CAP_VERSION, 0), (ctypes.c_uint32 * 6)())
    drop_new_privileges()


def drop_new_privileges() -> None:
    """Keep programs such as sudo from giving this process more rights than it has."""
    _libc("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def enter(pid: int) -> None:
    """Move into the sandbox for good.

    Only a child can take the new process ids, so this returns in one, and the caller waits for it.
    """
    import resource

    last_capability = int(Path("/proc/sys/kernel/cap_last_cap").read_text())
    _join(pid)
    _drop_rights(last_capability)
    # Linux lets root pass this limit; the watchdog counts processes too.
    resource.setrlimit(resource.RLIMIT_NPROC, (MAX_PROCESSES, MAX_PROCESSES))
    if child := os.fork():
        os.waitpid(child, 0)
        os._exit(0)
