"""A file that came from the browser, read as a table with any of its columns as the label."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from course_utils.explore.canvas import MAX_UPLOAD
from course_utils.settings import tr
from course_utils.tables import Table, columns, load_table, numbers, rows
from course_utils.tables.numbers import is_numeric

MAX_CLASSES = 20


class UploadedFile:
    """`labels` names the columns that have few enough values to be classes, by position."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content
        with self._saved() as path:
            found = columns.find(rows.read(path, None, MAX_UPLOAD))
        self._cells = found.cells
        self.labels = {
            j: heading
            for j, heading in enumerate(found.names)
            if len(set(self._cells[j])) > 1 and len(self._classes(j)) <= MAX_CLASSES
        }

    @contextmanager
    def _saved(self) -> Iterator[Path]:
        """The reader wants a path. The browser's name for the file is no part of it."""
        with TemporaryDirectory() as folder:
            suffix = "".join(filter(str.isalnum, Path(self.name).suffix[:9]))
            path = Path(folder, f"upload.{suffix or 'txt'}")
            path.write_bytes(self._content)
            try:
                yield path
            except ValueError as error:
                raise ValueError(str(error).removeprefix(path.name).lstrip(":： ")) from None

    def _classes(self, j: int) -> Counter[str]:
        counts = Counter(cell.casefold() for cell in self._cells[j])
        return Counter({cell: n for cell, n in counts.items() if not numbers.is_gap(cell)})

    def _likeliest_first(self) -> list[int]:
        def likelihood(j: int) -> tuple[bool, int]:
            return len(self._classes(j)) <= 2 or not is_numeric(self._cells[j]), j

        return sorted(self.labels, key=likelihood, reverse=True)

    def table(self, label: int, positive: str | None = None) -> Table:
        """Of more than two classes, the commonest is ○ unless `positive` names another."""
        if positive is None and len(classes := self._classes(label)) > 2:
            positive = classes.most_common(1)[0][0]
        with self._saved() as path:
            table = load_table(path, label=label, positive=positive)
        if table.X.shape[1] < 2:
            raise ValueError(
                tr(
                    "the picture needs two columns of numbers besides the label",
                    "除标签列之外，至少还需要两列数字才能作图",
                )
            )
        return table

    def first_table(self) -> tuple[int, Table]:
        """The likeliest label that gives a table, and that table."""
        errors = []
        for label in self._likeliest_first():
            try:
                return label, self.table(label)
            except ValueError as error:
                errors.append(error)
        if errors:
            raise errors[0]
        raise ValueError(
            tr(
                f"no column can be the label: it needs from 2 to {MAX_CLASSES} different values",
                f"没有哪一列能作标签：标签列应有 2 到 {MAX_CLASSES} 种不同的取值",
            )
        )
