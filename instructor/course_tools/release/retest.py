"""`course retest`: mend a released homework's tests. What the students have stays as it is."""

from dataclasses import replace
from pathlib import Path

from course_tools import safe_files, versioned_json
from course_tools.judge import autograder
from course_tools.judge.autograder import ReleaseFolder
from course_tools.release.gradescope_zip import gradescope_zip
from course_tools.release.self_check import check_tests


def retest(root: Path) -> str:
    """Unpack the tests for editing or, if they are unpacked, check them and update the zip."""
    folder = ReleaseFolder.open(root)
    files, edited = folder.files(), folder.edited_tests()
    instructor, name = root / "instructor", folder.record.name
    if not edited:
        tests = {instructor / test: data for test, data in autograder.tests(files).items()}
        safe_files.write_all(tests)
        return f"Edit the tests in {instructor / 'tests'}, then run this command again."
    if absent := autograder.tests(files).keys() - edited.keys():
        raise ValueError(f"{min(absent)} is gone; to drop a question, give its tests 0 points")
    files |= edited
    student = (root / f"student/{name}.ipynb").read_bytes()
    points = check_tests(files, folder.record.blank, folder.solution.read_bytes(), student)
    record = replace(folder.record, points=points)
    new = {
        folder.zip: gradescope_zip(files, record),
        instructor / "release.json": versioned_json.encoded(record),
    }
    for path in new:
        safe_files.keep_copy(path, instructor / "earlier")
    safe_files.write_all(new)
    return (
        f"The solution earns all {record.max_score:g} points. Run `course grade` again to see "
        f"whose marks move, or upload {folder.zip} to Gradescope and regrade there."
    )
