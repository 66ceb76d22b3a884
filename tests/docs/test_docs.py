"""The README and the docs: their examples run, and what they point to is there."""

import os
import re
import sys
from urllib.parse import unquote, urlsplit

import pytest
from installs import run
from markdown_it import MarkdownIt

from course_utils.paths import PACKAGE, ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
FOLDERS = [ROOT, PACKAGE, ROOT / "instructor", ROOT / "instructor/course_tools"]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def spans(page, kind):
    return [span for block in blocks(page) for span in block.children or [] if span.type == kind]


def program(page):
    """The page's Python, each line where the page has it, so that a traceback gives its number."""
    lines = []
    for block in blocks(page):
        if block.type == "fence" and block.info.lower().startswith("py"):
            opening_fence, _ = block.map
            lines += [""] * (opening_fence + 1 - len(lines))
            lines += block.content.splitlines()
    return "\n".join(lines)


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(program, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_in_an_empty_folder(page, tmp_path):
    (script := tmp_path / page.name).write_text(program(page), encoding="utf-8")
    (empty := tmp_path / "empty").mkdir()
    run(sys.executable, "-X", "utf8", script, cwd=empty, env=os.environ | {"MPLBACKEND": "agg"})


def test_examples_are_found_wherever_they_stand(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\na = 1\n```\n```sh\nls\n```\n1. Then:\n   ```py\n   b = a\n   ```\n")
    assert program(page).splitlines() == ["", "a = 1", "", "", "", "", "", "", "b = a"]
    assert "classify_conic" in program(ROOT / "docs/library.md")


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


@every_page
def test_links_within_the_course_lead_somewhere(page):
    links = [span.attrs["href"] for span in spans(page, "link_open")]
    images = [span.attrs["src"] for span in spans(page, "image")]
    for url in map(urlsplit, links + images):
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        assert target.exists()
        if url.fragment:
            assert unquote(url.fragment) in anchors(target)


@every_page
def test_the_source_files_that_a_page_names_exist(page):
    # A capital letter marks a placeholder, as in lesson_NN.py.
    source = re.compile(r"[a-z_]+/[a-z0-9_/]+\.(py|js)|(course_utils|tests)/[a-z_/]+/")
    named = [span.content for span in spans(page, "code_inline") if source.fullmatch(span.content)]
    assert [name for name in named if not any((folder / name).exists() for folder in FOLDERS)] == []
