"""Read a file that was uploaded from the browser, with any of its columns as the label."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from course_utils.explore.canvas import MAX_UPLOAD
from course_utils.settings import tr
from course_utils.tables import Table, load_table
from course_utils.tables.files import open_table
from course_utils.tables.labels import categories

MAX_CLASSES = 20


class UploadedFile:
    """An uploaded table. `labels` maps position to name for each column that could be the label."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content
        with self._temporary_file() as path:
            raw = open_table(path, max_bytes=MAX_UPLOAD, keep_text=True)
        self._columns = raw.columns
        self.labels = {
            j: heading
            for j, heading in enumerate(raw.names)
            if len(set(self._columns[j].cells)) > 1 and len(self._class_counts(j)) <= MAX_CLASSES
        }

    @contextmanager
    def _temporary_file(self) -> Iterator[Path]:
        """Save the content under a name of ours, and keep that name out of errors."""
        with TemporaryDirectory() as folder:
            suffix = "".join(filter(str.isalnum, Path(self.name).suffix[:9]))
            path = Path(folder, f"upload.{suffix or 'txt'}")
            path.write_bytes(self._content)
            try:
                yield path
            except ValueError as error:
                raise ValueError(str(error).removeprefix(path.name).lstrip(":： ")) from None

    def _class_counts(self, j: int) -> Counter[str]:
        classes, _ = categories(self._columns[j], {})
        return Counter(filter(None, classes))

    def _likeliest_first(self) -> list[int]:
        """Order the possible labels: those of words or two values first, and from the right."""

        def likelihood(j: int) -> tuple[bool, int]:
            return len(self._class_counts(j)) <= 2 or not self._columns[j].is_numeric, j

        return sorted(self.labels, key=likelihood, reverse=True)

    def table(self, label: int, positive: str | None = None) -> Table:
        """Return the table with this label. Of many classes, the commonest is ○ by default."""
        if positive is None and len(classes := self._class_counts(label)) > 2:
            positive = classes.most_common(1)[0][0]
        with self._temporary_file() as path:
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
        """Return the position of the likeliest label that gives a table, and that table."""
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
