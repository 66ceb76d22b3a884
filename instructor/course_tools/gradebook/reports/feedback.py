"""Make each student's feedback page, and the zip that returns them all through the platform."""

import io
import re
import zipfile
from dataclasses import replace
from hashlib import sha256

from course_tools.gradebook.reports.safe_html import render_markdown
from course_tools.gradebook.reports.templating import render
from course_tools.records import MISSING, Mark, Release


def file_name(key: str) -> str:
    """Return a safe file name for a student's page, which differs for different ids."""
    safe = re.sub(r"[^\w-]", "_", key)[:60]
    if safe != key:  # so that a/b and a_b stay apart
        safe += "-" + sha256(ascii(key).encode()).hexdigest()[:8]
    return f"{safe}.html"


def attempted(mark: Mark, question: str) -> bool:
    """Return whether a student wrote any code for a question, or earned points on it."""
    return mark.code.get(question) != "" or bool(mark.scores.get(question))


def explanations(mark: Mark, release: Release, question: str) -> list[str]:
    """Say why an answer lost points.

    That is its cause, such as a syntax error, if the judge found one. Otherwise it is the author's
    explanations of the hidden tests that it failed. An answer that fails them all has one basic
    fault, so it gets only the first.
    """
    if not mark.result or not (result := mark.result.questions.get(question)):
        return []
    if result.cause:
        return [result.cause]
    texts = release.explanations.get(question, {}) if attempted(mark, question) else {}
    found = list(dict.fromkeys(texts[test] for test in result.failed if test in texts))
    return found if result.hidden[0] else found[:1]


def page(mark: Mark, release: Release) -> bytes:
    """Return one student's feedback page."""
    helpers = {"attempted": attempted, "explanations": explanations, "markdown": render_markdown}
    return render("feedback.html", mark=mark, release=release, **helpers)


def pages(marks: list[Mark], release: Release) -> dict[str, bytes]:
    """Return the feedback page of everyone who has a submission, a total or a comment, by id."""
    due = [mark for mark in marks if mark.status != MISSING or any(mark.comments.values())]
    return {mark.id: page(mark, release) for mark in due}


def upload_zip(
    marks: list[Mark], release: Release, by_id: dict[str, bytes]
) -> tuple[bytes, list[str]]:
    """Return the zip for the platform's bulk upload, and the ids whose page it cannot carry."""
    by_file: dict[str, list[Mark]] = {}
    on_platform = any(mark.reply or mark.team for mark in marks)
    for mark in (mark for mark in marks if mark.id in by_id):
        by_file.setdefault(mark.reply if on_platform else file_name(mark.id), []).append(mark)
    by_hand = by_file.pop("", [])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, team in by_file.items():
            texts = {by_id[team[0].id]}
            if len(team) > 1:  # every member is shown the team's file, so it must be true of each
                names = ", ".join(mark.name or mark.id for mark in team)
                texts = {page(replace(mark, name=names), release) for mark in team}
            if len(texts) == 1:
                archive.writestr(zipfile.ZipInfo(name), texts.pop(), zipfile.ZIP_DEFLATED)
            else:
                by_hand += team
    return buffer.getvalue(), [mark.id for mark in by_hand]
