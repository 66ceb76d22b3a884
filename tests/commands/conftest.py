import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """Save a DataFrame as a CSV file, and return its path."""

    def save(table, name="a.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def analyzed(course):
    """Run `course analyze --json`, and return what it prints."""

    def facts(*arguments):
        run = course("analyze", *arguments, "--json")
        assert not run.status, run.err
        return json.loads(run.out)

    return facts
