"""Replace a folder's reports all together, and keep any that a person has edited."""

from course_tools import safe_files
from course_tools.gradebook.class_state import Store, digest


def keep_edited(store: Store, names: list[str]) -> list[str]:
    """Copy aside the reports that are not as we wrote them. Returns a note on each."""
    notes = []
    for name in dict.fromkeys([*names, *store.ledger.reports]):
        path = store.out / name
        if path.is_file() and digest(path.read_bytes()) not in store.ledger.reports.get(name, []):
            copy = safe_files.keep_copy(path, (store.out / "kept" / name).parent)
            notes.append(f"Your {name} is kept as {copy.relative_to(store.out).as_posix()}.")
    if store.is_new and notes:
        return ["The reports that were in this folder are now in kept/."]
    if notes:
        notes.append("Reports are written afresh by every run: enter marks in marks/ instead.")
    return notes


def write(store: Store, reports: dict[str, bytes]) -> None:
    """The ledger knows both the old and the new text of each report, so that a kill between two
    renames is not taken for an edit."""
    out, known = store.out, store.ledger.reports
    outdated = known.keys() - reports.keys()
    changed = {}
    for name, data in reports.items():
        present = (out / name).read_bytes() if (out / name).is_file() else b""
        known[name] = [digest(data), digest(present)]
        if present != data:
            changed[out / name] = data
    with safe_files.staged(changed):
        store.save()
    for name in outdated:
        (out / name).unlink(missing_ok=True)
    store.ledger.reports = {name: known[name][:1] for name in reports}
    store.save()
