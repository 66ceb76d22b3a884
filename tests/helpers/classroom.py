"""Build notebooks and folders for the tests and the benchmark of grading.

They are made from a stored release of hw1, so rewording its master changes no test. `add`,
`append`, `edit`, `rewrite` and `delete` each return a change, and `notebook` applies changes:
`notebook(edit("rng=1", "rng=2"))` is the solution with another seed.
"""

import csv
import json
import zipfile
from pathlib import Path

FULL = 50
VERSION_1 = Path(__file__).parents[1] / "promises/version_1.zip"


def unpack(folder):
    """Unpack what commit ed6dc68 wrote, with release/, in/ and out/, and return the folder."""
    with zipfile.ZipFile(VERSION_1) as archive:
        archive.extractall(folder)
    return folder


def _stored(name):
    with zipfile.ZipFile(VERSION_1) as archive:
        return archive.read(f"release/{name}")


SOLUTION, BLANK = _stored("instructor/hw1_solution.ipynb"), _stored("student/hw1.ipynb")


def cell(source, kind="code"):
    if kind != "code":
        return {"cell_type": kind, "source": source, "metadata": {}}
    return {**cell(source, "raw"), "cell_type": "code", "outputs": [], "execution_count": None}


def source(cell):
    return "".join(cell["source"])


def at(nb, text):
    """Return the index of the first cell that holds `text`, other than the set-up cell."""
    sources = map(source, nb["cells"])
    return next(i for i, s in enumerate(sources) if text in s and "PublicChecks" not in s)


def add(*sources, above="def gradient", kind="code"):
    """Insert new cells above the cell that holds the text `above`."""

    def change(nb):
        i = at(nb, above)
        nb["cells"][i:i] = [cell(text, kind) for text in sources]

    return change


def append(*sources):
    """Add code cells at the end."""
    return lambda nb: nb["cells"].extend(map(cell, sources))


def edit(old, new, *, within=None):
    """Replace `old` by `new` in the first cell that holds `within`, or else `old`."""

    def change(nb):
        found = nb["cells"][at(nb, within or old)]
        assert old in source(found)
        found["source"] = source(found).replace(old, new)

    return change


def rewrite(within, template, kind="code"):
    """Replace the cell that holds `within`. `{}` in the template stands for its source."""

    def change(nb):
        i = at(nb, within)
        nb["cells"][i] = cell(template.replace("{}", source(nb["cells"][i])), kind)

    return change


def delete(*texts):
    """Delete the first cell that holds each text."""

    def change(nb):
        for text in texts:
            del nb["cells"][at(nb, text)]

    return change


def notebook(*changes, start=SOLUTION):
    """Return the bytes of the solution, or of `start`, after these changes."""
    nb = json.loads(start)
    for change in changes:
        change(nb)
    return json.dumps(nb).encode()


WRONG_Q5 = notebook(rewrite("w_curve =", "w_curve = [1, 0, 0, -1, 0, -2]"))  # worth 44


def folder_of(path, files):
    """Write files, given as bytes by name, under `path`, and return `path`."""
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def pack(path, files):
    """Write a zip in which every file has the same time stamp, and return its path."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return path


def rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


def grades(out):
    """Return the rows of grades.csv as dicts, by student id."""
    head, *body = rows(out / "grades.csv")
    return {row[0]: dict(zip(head, row, strict=True)) for row in body}


def column(out, title):
    """Return one column of grades.csv, by student id."""
    return {key: row[title] for key, row in grades(out).items()}
