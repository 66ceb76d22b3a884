from course_utils.cli import app  # noqa: F401
