"""Read a reader's own table: from a file to rows, from rows to columns, from columns to X and y."""

from course_utils.tables.table import Table, load_like, load_table

__all__ = ["Table", "load_like", "load_table"]
