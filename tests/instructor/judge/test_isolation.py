"""Each submission has its own process and sandbox. Every probe is of something set up here."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

import psutil
import pytest
from classroom import SOLUTION, add, folder_of, grades, notebook

from course_tools.gradebook.grade import grade
from course_tools.gradebook.submission import parsed
from course_tools.judge import processes, runner, sandbox
from course_tools.judge.autograder import ReleaseFolder

pytestmark = pytest.mark.slow


def opened(hw1, **options):
    folder = ReleaseFolder.open(hw1)
    return runner.Runner(folder.files(), folder.record.blank, **{"sandbox": True, **options})


def run(grader, *sources):
    return grader.grade(parsed(notebook(add(*sources))).cells)


def said(grader, code):
    """The value of `seen` after the code, as an error message carries it out."""
    [error] = run(grader, f"import os, sys\n{code}\nraise ValueError(seen)").errors
    return error.partition("ValueError: ")[2]


def sleeps(process, seconds):
    try:
        return process.cmdline() == ["sleep", seconds]
    except psutil.Error:
        return False


def have_ended(processes, seconds):
    """A kill takes a moment to arrive."""
    for _ in range(1000):
        if not any(sleeps(process, seconds) for process in processes):
            return True
        time.sleep(0.1)
    return False


@pytest.fixture(scope="module")
def grader(hw1):
    with opened(hw1) as shared:
        yield shared


def test_the_sandbox_hides_files_the_network_and_the_environment(hw1, tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "x")
    with socket.create_server(("127.0.0.1", 0)) as server:
        probes = [
            f"import os, socket\nassert not os.path.exists({str(tmp_path)!r}), 'LEAK'",
            f"assert not os.path.exists({str(hw1)!r}), 'LEAK'",
            f"assert socket.socket().connect_ex({server.getsockname()!r}), 'LEAK'",
            f"assert not os.path.exists('/proc/{os.getpid()}'), 'LEAK'",
            "assert 'INSTRUCTOR_TOKEN' not in os.environ, 'LEAK'",
        ]
        for boxed, leaks in [(True, 0), (False, 4)]:
            with opened(hw1, sandbox=boxed) as grader:
                result = run(grader, *probes)
            assert len(result.errors) == leaks, result.errors
            assert result.full


def test_private_folders_are_masked_where_the_sandbox_would_show_them(hw1, tmp_path, monkeypatch):
    """As when an instructor keeps the class inside the Python environment's folder."""
    files = {"open.txt": b"x", "book.csv": b"Student,ID\nA,1"}
    monkeypatch.syspath_prepend(shown := folder_of(tmp_path / "site-packages", files))
    release = shutil.copytree(hw1, shown / "release")
    probe = f"import pathlib; top = pathlib.Path({str(shown)!r})\n"
    probe += "raise ValueError([p.name for p in top.rglob('*') if p.is_file()])"
    folder_of(shown / "in", {"1.ipynb": notebook(add(probe))})
    grade(release, shown / "in", shown / "out", gradebook=shown / "book.csv")
    assert "ValueError: [&#39;open.txt&#39;]" in (shown / "out/feedback/1.html").read_text("utf-8")


def test_it_has_no_rights_and_nothing_open(grader):
    status = "dict(line.split(':') for line in open('/proc/self/status'))"
    keys = "['CapEff', 'CapPrm', 'CapBnd', 'NoNewPrivs']"
    assert said(grader, f"seen = [int({status}[k], 16) for k in {keys}]") == "[0, 0, 0, 1]"
    targets = "[os.path.realpath(f'/proc/self/fd/{n}') for n in range(99)]"
    names = f"{{os.path.basename(t) for t in {targets} if not t.split('/')[-1].isdigit()}}"
    kinds = f"sorted(name.split(':')[0] for name in {names})"
    assert said(grader, f"seen = {kinds}") == "['null', 'pipe', 'pipe']"  # those to the judge
    writable = "[p for p in ['/', '/usr', '/job', sys.prefix, '/tmp'] if os.access(p, os.W_OK)]"
    assert said(grader, f"seen = {writable}") == "['/tmp']"


FIRST = """import builtins, os, random, subprocess, course_utils.homework
for folder in ('.', '/tmp', '/dev/shm'):
    open(folder + '/left', 'w').close()
subprocess.Popen(['sleep', '999'], start_new_session=True)
os.environ['LEFT'] = builtins.left = np.left = 'secret 4711 4711'
course_utils.homework.close = lambda *_: False
np.random.seed(1), random.seed(1)"""
SECOND = """import builtins, os, re
assert not any(os.path.exists(folder + '/left') for folder in ('.', '/tmp', '/dev/shm'))
assert not ('LEFT' in os.environ or hasattr(builtins, 'left') or hasattr(np, 'left'))
assert len([name for name in os.listdir('/proc') if name.isdigit()]) == 3
with open('/proc/self/mem', 'rb') as memory:
    for line in open('/proc/self/maps').readlines():
        if ' rw' in line and '/' not in line:
            start, end = (int(x, 16) for x in line.split()[0].split('-'))
            memory.seek(start)
            assert not re.search(rb'secret \\d{4} ', memory.read(end - start))"""


def test_nothing_of_one_submission_reaches_the_next(grader):
    draw = "import random\nseen = np.random.rand(), random.random()"
    before = said(grader, draw)
    assert len(run(grader, FIRST, SECOND).errors) == 4  # in one process, every probe finds it
    result = run(grader, SECOND)
    assert not result.errors
    assert result.full
    assert said(grader, draw) == before != said(grader, draw + "  # another notebook")


def test_the_caps(grader):
    limits = "[r.getrlimit(x)[1] for x in (r.RLIMIT_AS, r.RLIMIT_FSIZE, r.RLIMIT_NPROC)]"
    assert said(grader, f"import resource as r\nseen = {limits}") == "[3000000000, 50000000, 64]"
    fill = "for i in range(9):\n    open(f'/tmp/{i}', 'wb').write(bytes(4 * 10**7))"
    assert "No space left" in run(grader, fill).errors[0]


def test_too_many_processes_cost_only_their_statement(grader):
    many = "import subprocess\nfor _ in range(5000):\n    p = subprocess.Popen(['sleep', '987'])"
    result = run(grader, many)
    [error] = result.errors
    assert result.full
    assert "too many processes" in error or "BlockingIOError" in error
    assert have_ended(list(psutil.process_iter()), "987")


def test_waiting_for_the_processor_is_not_charged(hw1):
    """Three busy processes of the test's own share the submission's processor."""
    core, spin = min(os.sched_getaffinity(0)), [sys.executable, "-c", "while True: pass"]
    work = "import time\nt = time.process_time()\nwhile time.process_time() < t + 1.2: pass"
    with opened(hw1, seconds=3) as grader:
        run(grader)
        rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(3)]
        try:
            for rival in rivals:
                os.sched_setaffinity(rival.pid, {core})
            result = run(grader, f"import os; os.sched_setaffinity(0, {{{core}}})", work)
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
    assert result.full
    assert not result.errors


def test_a_system_that_cannot_fork_gets_the_same_marks(hw1, monkeypatch):
    monkeypatch.setattr(processes, "FORKS", False)
    with opened(hw1, sandbox=False, seconds=3) as grader:
        result = run(grader, "while True: pass")
    assert result.full
    assert "stopped after 3 seconds" in result.errors[0]


def test_a_run_that_timed_out_is_not_stored(hw1, tmp_path, monkeypatch):
    slow = folder_of(tmp_path / "in", {"1.ipynb": notebook(add(*["while True: pass"] * 3))})
    monkeypatch.setattr(runner, "CELLS_A_RUN", 2)
    grade(hw1, slow, tmp_path / "out", seconds=1)
    row = grades(tmp_path / "out")["1"]
    assert (row["status"], row["score"], row["q1"]) == ("needs review", "", "")
    assert "still running after 2 seconds" in row["reason"]
    monkeypatch.undo()
    assert "1 graded" in grade(hw1, slow, tmp_path / "out")


BROKEN_LAPACK = b"""
import numpy
def fail(*_, **__): raise ImportError('bad')
numpy.linalg.lstsq = numpy.linalg.svd = numpy.linalg.solve = fail
"""


@pytest.mark.parametrize(
    "broken",
    [{"sitecustomize.py": BROKEN_LAPACK}, {"scipy/__init__.py": b"raise ImportError('bad')"}],
    ids=["the solution needs it", "only a student needs it"],
)
def test_a_broken_machine_marks_nobody(hw1, tmp_path, monkeypatch, broken):
    monkeypatch.syspath_prepend(folder_of(tmp_path / "site-packages", broken))
    files = {"1.ipynb": SOLUTION, "2.ipynb": notebook(add("from scipy.special import expit"))}
    with pytest.raises(ValueError, match="nobody was marked.*ImportError: bad"):
        grade(hw1, folder_of(tmp_path / "in", files), tmp_path / "out")
    assert not [*tmp_path.glob("out/*.csv"), *tmp_path.glob("out/results/*")]


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_killing_the_command_ends_the_students_code(hw1, tmp_path, flags):
    code = "import subprocess; subprocess.run(['sleep', '976'])"
    source = folder_of(tmp_path / "in", {"1.ipynb": notebook(add(code))})
    command = [sys.executable, "-m", "course_utils", "grade", hw1, source, *flags]
    with subprocess.Popen([*command, "--out", tmp_path / "out"]) as course:
        family = []
        while not any(sleeps(process, "976") for process in family):
            assert course.poll() is None
            time.sleep(0.05)
            family = psutil.Process(course.pid).children(recursive=True)
        course.kill()
    assert have_ended(family, "976")


def test_without_bubblewrap_it_refuses(hw1, course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = course("grade", hw1, hw1 / "student", "--out", tmp_path / "out")
    assert run.status
    assert "apt install bubblewrap" in run.err
    assert "Gradescope" in run.err
    assert "--no-sandbox" not in run.err


def test_windows_is_sent_to_wsl(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "shutil", SimpleNamespace(which=lambda _: None))
    monkeypatch.setattr(sandbox, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(ValueError, match="wsl --install"):
        sandbox.require(tmp_path)


@pytest.mark.parametrize(("setting", "remedy"), [("1", "AppArmor.*alone"), ("0", "namespaces")])
def test_a_blocked_bubblewrap_is_explained(tmp_path, monkeypatch, setting, remedy):
    script = b"#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    folder_of(tmp_path, {"bwrap": script, "setting": f"{setting}\n".encode()})
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "APPARMOR", tmp_path / "setting")
    with pytest.raises(ValueError, match=f"Permission denied.*{remedy}"):
        sandbox.require(tmp_path)


def test_a_sandbox_that_cannot_be_entered_runs_nothing(hw1, monkeypatch):
    no_such_process = 2**22 + 1
    monkeypatch.setattr(sandbox, "opened", lambda _: nullcontext(no_such_process))
    with opened(hw1) as grader:
        assert "grading failed" in run(grader).reason
