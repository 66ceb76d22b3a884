"""Save and restore the global random numbers of Python and of NumPy."""

import random
from typing import Any

import numpy as np


def save() -> tuple:
    """Return both states in a form that can be compared with `==`."""
    state: Any = np.random.get_state()
    return random.getstate(), (state[0], state[1].tobytes(), *state[2:])


def restore(state: tuple) -> None:
    python, (kind, keys, *rest) = state
    random.setstate(python)
    numpy: Any = (kind, np.frombuffer(keys, np.uint32), *rest)
    np.random.set_state(numpy)


def seed(number: int) -> None:
    random.seed(number)
    np.random.seed(number)
