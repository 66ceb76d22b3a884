"""Read a reader's own table: from a file to rows, from rows to columns, from columns to X and y.

pandas is imported where it is used, since grading wants only `rows.as_text` and `rows.clean`.
"""

from course_utils.tables.frame import Frame, frame_like, load_frame
from course_utils.tables.opening import Unsuited
from course_utils.tables.table import Table, load_like, load_table

__all__ = ["Frame", "Table", "Unsuited", "frame_like", "load_frame", "load_like", "load_table"]
