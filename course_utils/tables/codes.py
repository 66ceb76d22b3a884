"""Numbers such as −999 that stand for a gap."""

import numpy as np

from course_utils.settings import tr
from course_utils.tables.columns import Columns
from course_utils.tables.wording import some

_NINES = [999, 9999, 99999, 999999, 9999999, 999.9, 9999.9, 999.99, 9999.99]
CODES = [*_NINES, *(-x for x in [99, 99.9, 99.99, 999.25, *_NINES])]


def _stands_out(code: float, low: float, high: float) -> bool:
    """Further from the column's other values than they are from each other, or alone below 0."""
    return max(low - code, code - high) > high - low or code < 0 <= low


def _is_beyond_doubt(code: float, high: float, times: int) -> bool:
    """999 may be a price, or a ceiling, unless it recurs at ten times anything else."""
    return code < 0 or (times > 1 and code > 10 * high)


def measured(
    table: Columns, j: int, decimal: str | None, known: np.ndarray | None = None
) -> np.ndarray:
    """A column's values, with NaN for codes. `known` has the training file's, which are real."""
    values, name = table.values(j, decimal), table.names[j]
    known = np.empty(0) if known is None else known
    suspect = np.isin(values, CODES)
    if not suspect.any():
        return values
    rest = np.concatenate([values[~suspect], known])
    rest = rest[~np.isnan(rest)]
    if not len(rest) or rest.min() == rest.max():
        return values
    for code in np.unique(values[suspect]):
        if code in known or not _stands_out(code, rest.min(), rest.max()):
            continue
        lines = table.lines[values == code]
        if _is_beyond_doubt(code, rest.max(), len(lines) + bool(len(known))):
            values = np.where(values == code, np.nan, values)
            note = tr(
                f"Took {code:.9g} in {name} for a gap: line {some(lines)}.",
                f"已把 {name} 中的 {code:.9g} 当作缺失值：第 {some(lines)} 行。",
            )
        else:
            note = tr(
                f"Kept {code:.9g} in {name}; if it stands for a gap, empty it: line {some(lines)}.",
                f"已保留 {name} 中的 {code:.9g}；如果它表示缺失，请清空：第 {some(lines)} 行。",
            )
        table.notes.append(note)
    return values
