"""Replace a folder's reports all together, and back up any that a person has edited."""

from course_tools import safe_files
from course_tools.gradebook.class_state import ClassFolder, digest


def back_up_edited(class_folder: ClassFolder, names: list[str]) -> list[str]:
    """Copy to kept/ each report that is not as we wrote it, and return notes that say so."""
    notes = []
    for name in dict.fromkeys([*names, *class_folder.state.reports]):
        path = class_folder.out / name
        if path.is_file() and digest(path.read_bytes()) not in class_folder.state.reports.get(
            name, []
        ):
            copy = safe_files.keep_copy(path, (class_folder.out / "kept" / name).parent)
            notes.append(f"Your {name} is kept as {copy.relative_to(class_folder.out).as_posix()}.")
    if class_folder.is_new and notes:
        return ["The reports that were in this folder are now in kept/."]
    if notes:
        notes.append("Reports are written afresh by every run: enter marks in marks/ instead.")
    return notes


def write(class_folder: ClassFolder, reports: dict[str, bytes]) -> None:
    """Write the reports that have changed, remove those no longer made, and save class.json.

    While files are renamed, class.json has the digests of both their old and their new text. So if
    the run is killed between two renames, the next does not mistake either for an edit.
    """
    out, known = class_folder.out, class_folder.state.reports
    outdated = known.keys() - reports.keys()
    changed = {}
    for name, data in reports.items():
        present = (out / name).read_bytes() if (out / name).is_file() else b""
        known[name] = [digest(data), digest(present)]
        if present != data:
            changed[out / name] = data
    with safe_files.staged(changed):
        class_folder.save()
    for name in outdated:
        (out / name).unlink(missing_ok=True)
    class_folder.state.reports = {name: known[name][:1] for name in reports}
    class_folder.save()
