"""A student's Markdown and LaTeX become HTML that can run, fetch and hide nothing."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_tools.gradebook.reports.safe_html import render_markdown


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.text, self.tags, self.attributes = "", [], []
        self.feed(markup)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += [name for name, _ in attributes]


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "<script>alert(1)</script> <!-- hidden --> <b>x</b>",
        "2*3*4",
        "x**2 + y**2 and (a+b)*(c+d)*e and a * b * c, 2*-1*.5",
        "w_1 and w_2, __init__, w^* and z^*",
        "![x](figure.png) [y](javascript:alert(1)) <file:///x>",
        "[1]: a note",
        "&lt; &amp; &#60;",
        "> 0 means right",
        "it costs $5 and $10",
        r"$\frac{1}{$",
        r"$5% of x$",
        r"$x^$",
        r"$\def\a{\a\a}\a$",
        "$" + "x+" * 600 + "y$",
    ],
    ids=lambda text: text[:20],
)
def test_text_reads_as_typed(text):
    page = Parsed(render_markdown(text))
    assert page.text.strip() == text
    assert set(page.tags) <= {"p", "code"}


@pytest.mark.parametrize(
    ("text", "tag", "shown"),
    [
        ("$x^2$", "msup", "x2"),
        (r"\(a < b\)", "math", "a<b"),
        (r"\[\frac{1}{N}\]", "mfrac", "1N"),
        ("$$\nx_1\n- 2\n$$", "msub", "x1−2"),
        (r"so $$\sqrt{2}$$ it is", "msqrt", "so2itis"),
        (r"$\text{<img src=x>&}$", "mtext", "<imgsrc=x>&"),
        (r"$\begin{aligned}a &= 1\\b &= 2\end{aligned}$", "mtable", "a=1b=2"),
        (r"\begin{pmatrix}1\\2\end{pmatrix}", "mtable", "(12)"),
        ("**yes**, *no*", "strong", "yes,no"),
        ("这是**重点**内容，设$x$为1", "strong", "这是重点内容，设x为1"),
        ("```\n$a$ *b*\n```", "pre", "$a$*b*"),
    ],
)
def test_formulas_and_markdown_are_rendered(text, tag, shown):
    page = Parsed(render_markdown(text))
    assert tag in page.tags
    assert "".join(page.text.split()) == shown


def test_a_norm_reads_the_same_in_either_spelling():
    assert render_markdown(r"$\lVert w\rVert^2$") == render_markdown(r"$\|w\|^2$")


PIECES = r"""$ $$ \( \) \[ \] { } \text{ \href{x}{ \style{color:red}{ \phantom{ \hspace{900em}
    \color{white} <img <a </math> src=x onerror=x > * ** ` # | [ ]( ) ![ ^ _ \frac \left("""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n", "\ud800"]), max_size=25))
def test_no_answer_can_fetch_run_or_hide(pieces):
    page = Parsed(render_markdown("".join(pieces) + "\n\nthe end"))
    assert not {"img", "a", "script", "style", "mphantom"} & set(page.tags)
    assert not {"src", "href", "onerror", "style", "mathcolor", "id"} & set(page.attributes)
    assert "end" in page.text
