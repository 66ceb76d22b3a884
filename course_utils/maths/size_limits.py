"""Refuse work that is too large, and say how large it is."""

from decimal import Decimal

from course_utils.settings import tr

MAX_BYTES = 2_000_000_000


def count(n: int) -> str:
    return f"{n:,}" if n < 10**18 else f"{Decimal(n):.2e}"


def size(n_bytes: float) -> str:
    """1500000 is "1.5 MB"."""
    byte = tr("bytes", "字节")
    for power, unit in enumerate([byte, "kB", "MB", "GB", "TB", "PB", "EB"]):
        if n_bytes < 999.5 * 1000**power:
            return f"{n_bytes / 1000**power:.3g} {unit}"
    return f"{Decimal(n_bytes):.2e} {byte}"


class TooLarge(ValueError):
    """Raised before the memory is spent."""


def fits(what: str, columns: int, n_bytes: int, max_bytes: float) -> None:
    if n_bytes > max_bytes:
        raise TooLarge(
            tr(
                f"{what} has {count(columns)} columns and needs {size(n_bytes)}, over the limit of "
                f"{size(max_bytes)}; lower the degree, use fewer features, or raise max_bytes",
                f"{what}：共 {count(columns)} 列，需要 {size(n_bytes)}，"
                f"超过了上限 {size(max_bytes)}；请降低次数、减少特征，或调大 max_bytes",
            )
        )
