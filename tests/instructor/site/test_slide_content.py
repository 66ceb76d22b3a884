"""Which parts of a lesson the rules and the marks put on slides. No browser is needed."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_cells import LESSONS

from course_tools.notebooks import sources, translation
from course_tools.site import markup
from course_tools.site.lessons import Cell, Lesson
from course_tools.slides import decks, sentences

FIGURE = '<figure><img width="666" height="324"></figure>'


@pytest.mark.parametrize(
    "parts",
    [
        ["It is 0.5.", " Is it?", " Yes!"],
        ["Take $x. Y$ and `a. B`.", " **One. Two.**", " (Aside. More.)", " End"],
        ["Its s.e. is small.<!-- slide -->", " $Q$ is not."],
        ["第一句。", "**先用直线。再试曲线。**<!-- slide -->", "（旁白。还有。）", "对吗？"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(parts):
    assert list(sentences.split("".join(parts))) == parts


@given(st.lists(st.sampled_from([*'aB .?。$`*()（）"\n', "<!-- slide -->", "<!-- notes -->"])))
def test_no_prose_is_lost_between_sentences(pieces):
    paragraph = "".join(pieces)
    said = sentences.choose(paragraph, first=True, last=True)
    assert "".join(sentence.text for sentence in said) == sources.unmarked(paragraph)


def slides_of(tmp_path, text):
    """Return the text and the notes of each slide after the title. `plt.show()` makes a figure."""
    (source := tmp_path / "11_new.md").write_text(f"# 11 · New\n\n**Why?**\n\n{text}", "utf-8")
    cells = [
        Cell("code", cell.source, "", [FIGURE] * ("plt.show()" in cell.source))
        if cell.cell_type == "code"
        else Cell("prose", cell.source, "")
        for cell in sources.read(source).cells
    ]
    slides = decks.slides(Lesson(source.stem, cells), source)[1:]
    shown = [[markup.text_of(block.html) or block.kind for block in s.visible] for s in slides]
    return shown, [markup.text_of("".join(block.notes for block in s.blocks)) for s in slides]


UNMARKED = """## Idea

Opening. Chatter. A **term** is bold. More chatter. It leads to:

$$x$$

```python
data = 1


def double(x):
    return 2 * x


def peek():
    return data


def draw(ax):
    ax.plot()
```

**Predict.** Up or down?

<details><summary>Answer</summary>

Up.

</details>

```python
plt.show()
```

It goes up. A detail.

Only for the speaker.

## Empty

### Inner

Something.
"""


def test_a_lesson_with_no_marks_becomes_a_lecture(tmp_path):
    shown, notes = slides_of(tmp_path, UNMARKED)
    assert shown == [
        ["Opening. A term is bold. It leads to:", "x", "def double(x): return 2 * x"],
        ["Up or down?"],
        ["figure", "It goes up."],
        ["Something."],
    ]
    assert "Chatter." in notes[0]
    assert notes[2] == "It goes up. A detail. Only for the speaker."


def test_a_figure_with_no_text_after_it_takes_the_predictions_answer(tmp_path):
    shown, _ = slides_of(tmp_path, UNMARKED.split("It goes up.")[0])
    assert shown[-1] == ["figure", "Up."]


@pytest.mark.parametrize("formula", ["$$x$$", "$$x,$$"])
@pytest.mark.parametrize("lines", range(1, 12))
def test_a_sentence_that_runs_through_a_formula_stays_on_one_slide(tmp_path, formula, lines):
    filler = "Filler.<!-- slide -->\n\n" * lines
    shown, _ = slides_of(tmp_path, f"## Idea\n\n{filler}The gradient of\n\n{formula}\n\nis 0.")
    before, _, after = shown[-1][-3:]
    assert (before, after) == ("The gradient of", "is 0.")


MARKED = """## Idea

Dull. Kept;<!-- slide --> cut off. A **term**. Later.<!-- new slide -->

All **dropped**.<!-- notes -->

- One.<!-- notes -->
- Two.

```python
def double(x):
    return 2 * x


# slide
y = double(1)
# notes
print(y)
```

```python
# notes
plt.show()
```
"""


@pytest.mark.parametrize("space", [" ", ""])
def test_marks_overrule_the_rules(tmp_path, space):
    typed = MARKED.replace("<!-- ", f"<!--{space}").replace(" -->", f"{space}-->")
    shown, notes = slides_of(tmp_path, typed.replace("\n# ", f"\n#{space}"))
    assert shown == [["Kept."], ["Later.", "Two.", "y = double(1)"]]
    assert notes == ["Dull. Kept; cut off. A term.", "Later. All dropped. One. Two."]


def test_marks_reach_neither_a_notebook_nor_the_translations_lock(tmp_path):
    (source := tmp_path / "notebooks/src/11_new.md").parent.mkdir(parents=True)
    bare = re.sub(r"<!--.*?-->|# (slide|notes)\n", "", MARKED)
    source.write_text(bare, "utf-8")
    translation.record(tmp_path)
    before = [cell.source for cell in sources.read(source).cells]
    source.write_text(MARKED, "utf-8")
    assert [cell.source for cell in sources.read(source).cells] == before
    assert translation.is_recorded(tmp_path)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_paragraph_is_marked_in_both_languages_or_in_neither(lesson):
    def paragraphs(language):
        cells = sources.read(LESSONS[lesson], language, marks=True).cells
        return [paragraph for cell in cells for paragraph in cell.source.split("\n\n")]

    for en, zh in zip(paragraphs("en"), paragraphs("zh"), strict=True):
        # How many sentences say a thing may differ, and so may the number of plain marks.
        english, chinese = map(sources.PROSE_MARK.findall, (en, zh))
        assert bool(english) == bool(chinese), en
        assert [m for m in english if m != "slide"] == [m for m in chinese if m != "slide"], en
