"""Replace a folder's reports all together, and back up any that a person has edited."""

from course_tools import safe_files, versioned_json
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
    if notes and not class_folder.state.reports:
        return ["The reports that were in this folder are now in kept/."]
    if notes:
        notes.append("Reports are written afresh by every run: enter marks in marks/ instead.")
    return notes


def write(class_folder: ClassFolder, reports: dict[str, bytes]) -> None:
    """Write the reports that have changed, remove those no longer made, and save class.json.

    While files are renamed, class.json is as before this run, but with the digests of their new
    text too. So if the run is killed between two renames, the next takes neither for an edit.
    """
    out, state, before = class_folder.out, class_folder.state, class_folder.saved_state
    outdated = [name for name in state.reports if name not in reports and (out / name).exists()]
    state.reports = {name: state.reports[name] for name in outdated}
    changed = {}
    for name, data in reports.items():
        present = (out / name).read_bytes() if (out / name).is_file() else b""
        state.reports[name], before.reports[name] = [digest(data)], [digest(data), digest(present)]
        if present != data:
            changed[out / name] = data
    versioned_json.write(class_folder.file, before)
    safe_files.write_all(changed | {class_folder.file: versioned_json.encoded(state)})
    for name in outdated:
        (out / name).unlink()
