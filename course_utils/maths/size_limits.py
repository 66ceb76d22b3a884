"""Refuse work that needs too much memory, and put large numbers into readable words."""

from decimal import Decimal

from course_utils.settings import tr

MAX_BYTES = 2_000_000_000


def format_count(n: int) -> str:
    """Format a count: 1234 gives "1,234", and 10**20 gives "1.00e+20"."""
    return f"{n:,}" if n < 10**18 else f"{Decimal(n):.2e}"


def format_bytes(n_bytes: float) -> str:
    """Format a number of bytes: 1500000 gives "1.5 MB"."""
    byte = tr("bytes", "字节")
    for power, unit in enumerate([byte, "kB", "MB", "GB", "TB", "PB", "EB"]):
        if n_bytes < 999.5 * 1000**power:
            return f"{n_bytes / 1000**power:.3g} {unit}"
    return f"{Decimal(n_bytes):.2e} {byte}"


class TooLarge(ValueError):
    """The work is over a size limit. This is raised before any memory is spent on it."""


def check_memory(what: str, columns: int, n_bytes: int, max_bytes: float) -> None:
    """Raise TooLarge if the work that `what` describes needs more than `max_bytes`."""
    if n_bytes > max_bytes:
        n, needed, limit = format_count(columns), format_bytes(n_bytes), format_bytes(max_bytes)
        raise TooLarge(
            tr(
                f"{what} has {n} columns and needs {needed}, over the limit of {limit}; "
                "lower the degree, use fewer features, or raise max_bytes",
                f"{what}：共 {n} 列，需要 {needed}，超过了上限 {limit}；"
                "请降低次数、减少特征，或调大 max_bytes",
            )
        )
