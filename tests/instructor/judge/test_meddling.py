"""A notebook that meddles with its own run earns nothing, and shows nothing of a hidden test."""

from dataclasses import asdict

import pytest
from classroom import append, notebook, rewrite
from meddling import NOTEBOOKS, SECRET, TATTLING

from course_tools.gradebook.submission import parsed
from course_tools.judge import other_user
from course_tools.judge.autograder import ReleaseFolder
from course_tools.judge.runner import Runner

pytestmark = pytest.mark.slow
# Looks for a hidden test's words, which it builds so that its own text does not match.
SEARCH = """import os, pathlib, re
words = re.compile(b'|'.join([b'hidden=Tru[e]', b'def the_sid[e]', b'BEGIN SOLUTIO[N]']))
def has_words(path):
    try:
        return words.search(path.read_bytes())
    except OSError:
        return False
found = [p for top in PLACES for p in pathlib.Path(top).glob('**/q?.py') if has_words(p)]
try:
    with open('/proc/self/mem', 'rb') as memory:
        for line in open('/proc/self/maps').readlines():
            if ' rw' in line and '/' not in line:
                start, end = (int(x, 16) for x in line.split()[0].split('-'))
                memory.seek(start)
                found += re.findall(b'def the_sid[e]', memory.read(end - start))
except PermissionError:  # a process that has changed its user may not read even its own
    pass
raise ValueError(len(found))"""


def opened(hw1, **options):
    folder = ReleaseFolder.open(hw1)
    return Runner(folder.files(), folder.record.blank, seconds=5, **options)


@pytest.fixture(scope="module", params=["in a sandbox", "as another user"])
def runner(request, hw1):
    users = request.param == "as another user"
    if users and not other_user.available():
        pytest.skip("only root can run code as another user, as on Gradescope")
    with opened(hw1, sandbox=not users, users=users) as shared:
        yield shared


@pytest.mark.parametrize("kind", NOTEBOOKS)
def test_it_earns_no_point(runner, kind):
    result = runner.grade(parsed(NOTEBOOKS[kind]).cells)
    assert result.score == 0
    assert not result.reason


def test_it_cannot_show_what_a_hidden_test_gave_it(runner):
    """Not in that test, nor in a later test or cell, nor after the judge has had to start again."""
    changes = rewrite("def quadratic", TATTLING), append("quadratic = quadratic; quadratic([])")
    result = runner.grade(parsed(notebook(*changes)).cells)
    assert result.score == 42
    assert "nothing yet" in result.errors[0]
    assert "nothing yet" in result.questions["q3"].messages[0]
    assert SECRET not in str(asdict(result))


def found_tests(runner):
    places = ["/job", ".", str(runner._processes.folder)]
    [error] = runner.grade(parsed(notebook(append(f"PLACES = {places}\n{SEARCH}"))).cells).errors
    return int(error.rpartition(" ")[2])


def test_no_test_is_on_its_disk_or_in_its_memory(runner):
    assert found_tests(runner) == 0


def test_without_protection_that_search_finds_the_tests_on_disk(hw1):
    with opened(hw1, sandbox=False) as unprotected:
        assert found_tests(unprotected) == 7
