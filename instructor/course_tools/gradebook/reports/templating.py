"""Render the Jinja templates in templates/."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from course_tools.paths import PACKAGE
from course_utils.settings import tr

_templates = Environment(
    loader=FileSystemLoader(PACKAGE / "gradebook/reports/templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["tr"] = tr
_templates.filters["g"] = "{:g}".format


def render(template: str, **values: Any) -> bytes:
    """Return a template's page as UTF-8. Values are escaped unless the template says otherwise."""
    return _templates.get_template(template).render(values).encode(errors="replace")
