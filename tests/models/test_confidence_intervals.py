"""Confidence intervals for a test error, and the comparison of two models."""

import numpy as np
import pytest

from course_utils.models import confidence_intervals


def test_the_intervals_cover_the_truth_about_95_percent_of_the_time():
    rng = np.random.default_rng(0)
    found = [confidence_intervals.of_root_mean(rng.normal(0, 3, 80) ** 2) for _ in range(400)]
    assert 0.91 < np.mean([low < 3 < high for low, high in found]) < 0.98
    assert confidence_intervals.of_error_rate(np.zeros(38, bool))[1] == pytest.approx(
        1 - 0.025 ** (1 / 38)
    )


def test_only_a_significant_difference_gives_a_winner():
    right, six, five = np.zeros(50, bool), np.arange(50) < 6, np.arange(50) < 5
    pairs = [(right, six), (six, right), (right, five), (six, six)]  # 2 / 2**6 < 0.05 < 2 / 2**5
    assert [confidence_intervals.clear_winner(*pair) for pair in pairs] == [1, 2, 0, 0]
    a, b = np.random.default_rng(0).random((2, 50))
    assert [confidence_intervals.clear_winner(a, b + shift) for shift in (1, -1, 0)] == [1, 2, 0]
