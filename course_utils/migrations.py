"""Migrations for homework that earlier releases handed out, whose tests must keep their marks."""

# The tests of the first hw3 forbid the library's cross-validation by the name that its module had:
# own(cv_error, "course_utils.selection").
RENAMED_MODULES = {
    "course_utils.selection": ("course_utils.models.sweep", "course_utils.models.tune"),
}
