from itertools import count

import pytest


@pytest.fixture
def save(tmp_path):
    """Return a function that writes text to a new file and returns its path."""
    numbers = count()

    def write(content, encoding="utf-8"):
        path = tmp_path / f"{next(numbers)}.csv"
        path.write_bytes(content.encode(encoding))
        return path

    return write
