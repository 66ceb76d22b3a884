from typing import Annotated

import typer

from course_utils.cli import app


@app.command()
def build(
    names: Annotated[
        list[str] | None, typer.Argument(help="Starts of names, such as 03 or hw1. Default: all.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if anything is out of date.")
    ] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="Accept paragraphs changed in one language only.")
    ] = False,
) -> None:
    """Generate and execute the committed notebooks from their sources."""
    from course_utils.teaching import build

    if check:
        build.check(names or ())
        print("The notebooks match their sources, and the two languages are in step.")
    else:
        for path in build.build(names or (), accept=accept):
            print(path.as_posix(), flush=True)
