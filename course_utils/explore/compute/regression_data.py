"""Noisy readings of a quantity along one axis, as lesson 07 draws them."""

from collections.abc import Callable

import numpy as np

Readings = tuple[np.ndarray, np.ndarray]
Target = Callable[[np.ndarray], np.ndarray]


def peak(x: np.ndarray) -> np.ndarray:
    return 2 / (1 + 8 * (x - 0.3) ** 2) - 1


def sample(f: Target, N: int, noise: float, rng: np.random.Generator) -> Readings:
    """One x from each of N equal slices of [−1, 1]. With gaps, rare fits would swamp every mean."""
    x = -1 + 2 * (np.arange(N) + rng.random(N)) / N
    return x, f(x) + noise * rng.normal(size=N)
