"""Each homework under several keys. The real grader marks the answers of the first class.

HOMEWORK_KEYS=60 tries that many classes, where the default is four.
"""

import os
from contextlib import ExitStack
from functools import cache

import pytest
from papers import Paper, ReleasedPaper, runner_for

from course_tools.release.release import release

KEYS = [f"class-{i}" for i in range(int(os.environ.get("HOMEWORK_KEYS", 4)))]


@pytest.fixture(scope="session")
def paper():
    """A homework whose tests run in this process."""
    return cache(lambda name, key=KEYS[0], language="en": Paper(name, key, language))


@pytest.fixture(scope="session")
def papers(paper):
    """A homework under every key, with its tests run in this process."""
    return lambda name: [paper(name), *(paper(name, key) for key in KEYS[1:])]


@pytest.fixture(scope="session")
def classes(papers, tmp_path_factory):
    """A homework under every key. The first is released, and keeps its grader running."""
    with ExitStack() as runners:

        @cache
        def released(name):
            release(name, KEYS[0], folder := tmp_path_factory.mktemp(name))
            return ReleasedPaper(name, KEYS[0], runners.enter_context(runner_for(folder)))

        yield lambda name: [released(name), *papers(name)[1:]]
