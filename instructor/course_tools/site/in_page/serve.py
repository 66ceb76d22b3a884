"""The worker's way in. Importing this changes what `import` finds, so only the worker does."""

import json
from collections.abc import Callable
from importlib import import_module

from course_tools.site.in_page import stand_ins
from course_utils import settings

stand_ins.install()
JOBS = {"check": "exercises", "explore": "explorers"}


def prepare(job: str) -> None:
    """Import what a job needs. That takes seconds, which must not count against a time limit."""
    _function(job)


def _function(job: str) -> Callable[..., object]:
    return getattr(import_module(f"{__package__}.{JOBS[job]}"), job)


def answer(job: str, language: str, arguments: str) -> str:
    settings.configure(language=language, plain=False)
    return json.dumps(_function(job)(**json.loads(arguments)))
