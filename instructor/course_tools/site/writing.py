"""The site under construction: its static files, and a way to add pages."""

import re
from pathlib import Path, PurePosixPath

from course_tools.site import assets
from course_tools.site.formulas import Typesetter
from course_tools.site.tools import Tools
from course_utils import settings

_LINK = re.compile(r'((?:href|src|action)=")([~@])/([^"]*)')


def language_folder(language: str) -> PurePosixPath:
    return PurePosixPath("" if language == "en" else language)


class Book:
    def __init__(self, out: Path, tools: Tools) -> None:
        self.out, self.images, self.typeset = out, out / "_images", Typesetter(tools)
        self._tools = tools
        assets.write(tools, out / "_static")

    def bundle(self, *entries: Path) -> None:
        """Add scripts or style sheets to _static/, each with all that it imports."""
        assets.bundle(self._tools, self.out / "_static", entries)

    def path(self, name: str) -> Path:
        """Where a file of the current language goes."""
        path = self.out / language_folder(settings.current.language) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name: str, page: str) -> None:
        """Typeset a page of the current language, and make its links from ~/ and @/ relative."""
        path = self.path(name)
        up = {"~": path.relative_to(self.out), "@": Path(name)}

        def relative(link: re.Match) -> str:
            attribute, start, target = link.groups()
            if target.startswith("_static/"):
                target = f"_static/{assets.versioned(self.out / target)}"
            return attribute + "../" * (len(up[start].parts) - 1) + target

        path.write_text(_LINK.sub(relative, self.typeset(page)), "utf-8", newline="\n")
