"""Run `course analyze`: check its flags, read its files, and print its report."""

import json
import re
from functools import partial

from course_utils import tables
from course_utils.commands.analyze import outputs, report
from course_utils.commands.analyze.analysis import analyze
from course_utils.commands.analyze.request import Request

_ARGUMENT = r"\b(label|positive|features|ignore|categorical|group|time|sheet|decimal|encoding)=(')?"


def run(request: Request) -> None:
    """Print the report. All that can be refused is refused before the search, which may be long."""
    if request.out and not request.predict:
        raise ValueError("--out names the file that --predict writes; give --predict too")
    if request.plot:
        outputs.check_new(request.plot, "--plot", ".png")
    try:
        frames = [tables.load_frame(request.file, **request.columns, **request.reading)]
        load_like = partial(tables.load_frame_like, frames[0], **request.reading)
        if request.test:
            frames.append(load_like(path=request.test, labelled=True))
        if request.predict:
            new = load_like(path=request.predict, labelled=False)
            out = request.out or outputs.beside(request.predict)
            outputs.check_new(out, "--out", ".csv")
        found = analyze(frames, request)
    except ValueError as error:  # the library asks for label=, and the command for --label
        text = re.sub(_ARGUMENT, lambda m: f"--{m[1]}" + (" '" if m[2] else ""), str(error))
        text = text.replace("--ignore", "--group") if f"'{request.group}'" in text else text
        raise ValueError(text.replace(" (max_bytes=)", "")) from None
    try:
        if request.predict:
            outputs.write_predictions(found, new, out)
        if request.plot:
            from course_utils.commands.analyze.figure import png

            outputs.write_new(request.plot, png(found))
    finally:  # a file that cannot be written must not cost the result of the search
        lines = [json.dumps(found.facts, indent=2)] if request.as_json else report.lines(found)
        print("\n".join(lines))
