"""Time `load_table` and `load_frame` against `pandas.read_csv`, on tables as people save them."""

import csv
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from library import race

from course_utils.tables import load_frame, load_table

N, D = 100_000, 10
TARGET = 10  # times pandas' time
LARGE = """
import sys, time, pandas
from course_utils.tables import load_table
path, start = sys.argv[1], time.process_time()
{call}
seconds = time.process_time() - start
print(seconds, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def sample(n: int, d: int = D) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, d)), columns=[f"x{j}" for j in range(d)])
    return frame.assign(y=rng.integers(0, 2, n))


def forms() -> dict[str, tuple[pd.DataFrame, str, dict[str, Any]]]:
    """Return each table, the title above it, and the options with which pandas writes it."""
    full = sample(N)
    short = full.round(4)
    holes = np.random.default_rng(1).random(short.shape) < 0.01
    return {
        "17 digits": (full, "", {}),
        "4 decimals": (short, "", {}),
        "whole numbers": ((full * 100).astype(int), "", {}),
        "semicolons, decimal commas": (short, "", {"sep": ";", "decimal": ","}),
        "every cell quoted": (short, "", {"quoting": csv.QUOTE_ALL}),
        "a text label": (short.assign(y=short.y.map({0: "否", 1: "是"})), "", {}),
        "1% gaps": (short.mask(holes), "", {}),
        "a title": (short, "Survey of 2024\n\n", {}),
        "300 rows of 3,000 columns": (sample(300, 2999).round(4), "", {}),
    }


def time_forms(path: Path) -> bool:
    met = True
    for name, (frame, title, options) in forms().items():
        path.write_text(title + frame.to_csv(index=False, **options), "utf-8", newline="")
        np.testing.assert_array_equal(load_table(path).X, frame.dropna().iloc[:, :-1])
        usual = partial(pd.read_csv, path, skiprows=title.count("\n"), **options)
        readers = partial(load_table, path), lambda: load_frame(path).X, usual
        table, kept, peer = race(*readers, least=5, clock=process_time)
        met &= table / peer <= TARGET
        print(
            f"{name:27} load_table {table:.2f} s, {table / peer:.1f}x pandas' time "
            f"(target {TARGET}x); load_frame {kept / peer:.1f}x"
        )
    return met


def time_small(path: Path) -> None:
    """Time 150 rows. There is no target, since either reader takes only milliseconds."""
    sample(150, 4).round(1).to_csv(path, index=False)
    table, peer = race(partial(load_table, path), partial(pd.read_csv, path), clock=process_time)
    print(f"{'150 rows':27} load_table {table * 1e3:.1f} ms, {table / peer:.1f}x pandas' time")


def time_large(path: Path) -> bool:
    """Time a million rows, each reader in its own process to get its peak memory. Linux only."""
    sample(10 * N).round(4).to_csv(path, index=False)
    seconds = []
    for call in ("load_table(path, max_bytes=1e9)", "pandas.read_csv(path)"):
        output = subprocess.check_output([sys.executable, "-c", LARGE.format(call=call), path])
        took, peak = map(float, output.split())
        seconds.append(took)
        print(f"{10 * N:,} rows, {call}: {took:.2f} s, process peak {peak * 1024 / 1e6:.0f} MB")
    print(f"{seconds[0] / seconds[1]:.1f}x pandas' time, for {path.stat().st_size / 1e6:.0f} MB")
    return seconds[0] / seconds[1] <= TARGET


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        time_small(file)
        sys.exit(0 if all([time_forms(file), time_large(file)]) else "a target was missed")
