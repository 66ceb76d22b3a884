"""The `course` command: argument parsing only."""

import sys
from importlib import import_module

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def course() -> None:
    """A course on nonlinear feature transforms."""


def main() -> None:
    for part in ("distribute", "build", "analyze", "release", "grade"):
        import_module(f"{__name__}.{part}")
    try:
        app(prog_name="course")
    except (ValueError, OSError) as error:
        sys.exit("error: " + " ".join(str(error).split()))
