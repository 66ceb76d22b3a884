"""The decks: what the rules and marks choose, and what a room then sees."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_cells import LESSONS
from playwright.sync_api import expect
from static_host import serve, visit

from course_tools.notebooks import sources, translation
from course_tools.site import markup
from course_tools.site.lessons import Cell, Lesson
from course_tools.slides import decks, sentences
from course_utils import practice
from course_utils.explore.compute import bias_variance, shattering

ROOM = {"viewport": {"width": 1280, "height": 720}}
HALL = {"viewport": {"width": 1920, "height": 1200}}  # enlarged, and with a margin above
FAULTS = (Path(__file__).parents[2] / "helpers/slide_faults.js").read_text("utf-8")
LIMITS = {"smallest": 17, "wordiest": 90}  # pixels; words, or their worth in Chinese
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


def dealt(tmp_path, text):
    """The words on each slide after the title, and those of its notes. `plt.show()` draws."""
    (source := tmp_path / "11_new.md").write_text(f"# 11 · New\n\n**Why?**\n\n{text}", "utf-8")
    cells = [
        Cell("code", cell.source, "", [FIGURE] * ("plt.show()" in cell.source))
        if cell.cell_type == "code"
        else Cell("prose", cell.source, "")
        for cell in sources.read(source).cells
    ]
    slides = decks.slides(Lesson(source.stem, cells), source)[1:]
    shown = [[markup.text_of(block.html) or block.kind for block in s.seen] for s in slides]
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
    shown, notes = dealt(tmp_path, UNMARKED)
    assert shown == [
        ["Opening. A term is bold. It leads to:", "x", "def double(x): return 2 * x"],
        ["Up or down?"],
        ["figure", "It goes up."],
        ["Something."],
    ]
    assert "Chatter." in notes[0]
    assert notes[2] == "It goes up. A detail. Only for the speaker."


def test_a_figure_that_no_sentence_reads_takes_the_predictions_answer(tmp_path):
    shown, _ = dealt(tmp_path, UNMARKED.split("It goes up.")[0])
    assert shown[-1] == ["figure", "Up."]


@pytest.mark.parametrize("formula", ["$$x$$", "$$x,$$"])
@pytest.mark.parametrize("lines", range(1, 12))
def test_a_sentence_that_runs_through_a_formula_stays_on_one_slide(tmp_path, formula, lines):
    filler = "Filler.<!-- slide -->\n\n" * lines
    shown, _ = dealt(tmp_path, f"## Idea\n\n{filler}The gradient of\n\n{formula}\n\nis 0.")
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
    shown, notes = dealt(tmp_path, typed.replace("\n# ", f"\n#{space}"))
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


def open_deck(page, root, lesson, selector=None):
    """At the first slide that holds `selector`."""
    page.goto(f"{root}slides/{LESSONS[lesson].stem}.html")
    page.wait_for_selector(".reveal.ready")
    if selector:
        find = "s => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(s)))"
        page.evaluate(find, selector)
    return page.locator("section.present")


def where(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f]")


# The lesson's page is parsed and not opened, so that its explorers do not start.
UNSAID = """html => {
  const bare = (element) => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll(".katex").forEach((formula) => formula.remove());
    return copy.textContent.replace(/\\s/g, "");
  };
  const notes = [...document.querySelectorAll(".notes")].map(bare).join("");
  const page = new DOMParser().parseFromString(html, "text/html");
  const prose = [...page.querySelectorAll("article > p, article > :is(ul, ol):not(.quiz) > li")];
  return [prose.length, prose.map(bare).filter((paragraph) => !notes.includes(paragraph))];
}"""


@pytest.fixture(scope="module")
def room(browser, built_site):
    """One page for all the decks, and its host: a new profile would cost as much as a deck."""
    with serve(built_site) as host, visit(browser, host, **ROOM) as page:
        yield page, host


@pytest.mark.parametrize("folder", ["", "zh/"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_slide_fits_and_the_notes_hold_the_prose(room, lesson, folder):
    page, host = room
    article = (host.folder / f"{folder}{LESSONS[lesson].stem}.html").read_text("utf-8")
    assert f'href="slides/{LESSONS[lesson].stem}.html"' in article
    open_deck(page, host.url + folder, lesson)
    assert page.evaluate(FAULTS, LIMITS) == []
    paragraphs, unsaid = page.evaluate(UNSAID, article)
    assert paragraphs > 5
    assert unsaid == []
    assert not [path for path in host.asked if "pyodide" in path]


def test_the_search_for_faults_finds_them(room):
    page, host = room
    slide = open_deck(page, host.url, "00", "img")
    slide.locator(".finding p").first.evaluate("p => p.append('word '.repeat(500))")
    slide.locator("pre").evaluate("pre => pre.style.fontSize = '9px'")
    slide.locator("h2").evaluate("h2 => h2.style.translate = '0 60px'")
    found = " ".join(page.evaluate(FAULTS, LIMITS))
    assert [f for f in ["is outside", "runs into", "is 9 px", " words"] if f not in found] == []


def test_the_outline_and_the_overview_lead_to_other_slides(room):
    page, host = room
    slide = open_deck(page, host.url, "02", "a[href^='#']")
    slide.get_by_role("link", name="The recipe").click()
    expect(slide.locator("h2")).to_have_text("2. The recipe")
    page.keyboard.press("Escape")
    expect(page.locator("section.present + section h2")).to_be_visible()


def test_answers_wait_for_a_key(browser, host):
    _, options = practice.questions()[2][0]
    ((_, right, why),) = (option for option in options if option[0])
    with visit(browser, host, **ROOM) as page:
        slide = open_deck(page, host.url, "02", ".prompt")
        expect(slide.locator(".answer")).to_be_hidden()
        page.keyboard.press("ArrowRight")
        expect(slide.locator(".answer")).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(slide.locator("img").first).to_be_visible()

        open_deck(page, host.url, "02", ".options")
        ticks = "all => all.filter(li => getComputedStyle(li, '::before').content.includes('✓'))"
        ticked = f"all => ({ticks})(all).map(li => li.textContent)"
        assert slide.locator("li").evaluate_all(ticked) == []
        expect(slide.locator(".answer")).to_be_hidden()
        page.keyboard.press("Space")
        assert slide.locator("li").evaluate_all(ticked) == [right]
        expect(slide.locator(".answer")).to_contain_text(why)


def test_a_slider_keeps_the_arrows_and_a_clicker_still_turns_the_slide(browser, host):
    with visit(browser, host, **HALL) as page:
        slide = open_deck(page, host.url, "01", "[data-explorer=perceptron]")
        slider, (h, f) = slide.locator("input").first, where(page)
        place = slider.bounding_box()
        slider.press("ArrowRight")
        expect(slide.locator(".nt-readout")).to_contain_text("After 4 updates")
        assert where(page) == [h, f]
        assert slider.bounding_box() == place
        page.keyboard.press("PageDown")
        assert (where(page), slider.input_value()) == ([h, f + 1], "4")
        expect(slide.locator(".task:visible")).to_contain_text("Step forward")
        slide.get_by_role("button", name="Play").click()
        expect(slider).not_to_have_value("4")
        canvas = slide.locator("canvas").first
        assert canvas.evaluate("c => c.width") == pytest.approx(
            canvas.bounding_box()["width"], abs=1
        )


def on_screen(canvas, panel, point):
    """Where a panel draws a point: its frame is 62 and 28 of the canvas's own pixels in."""
    box, side = canvas.bounding_box(), canvas.evaluate("canvas => canvas.clientWidth")
    across, up = (
        np.interp(v, panel[k], (0, 1)) for v, k in zip(point, ["xlim", "ylim"], strict=True)
    )
    inside = np.array([62 + across * (side - 74), 28 + (1 - up) * (side - 74)])
    return np.array([box["x"], box["y"]]) + inside * box["width"] / side


def test_a_click_on_an_enlarged_slide_flips_the_point_under_it(browser, host):
    with visit(browser, host, **HALL) as page:
        slide = open_deck(page, host.url, "04", "[data-explorer=shatter]")
        square, labelling = {"xlim": (-1, 1), "ylim": (-1, 1)}, 13
        for n in [1, 4]:  # in opposite corners
            point = shattering.positions("scattered", 6)[n]
            page.mouse.click(*on_screen(slide.locator("canvas"), square, point))
            labelling ^= 1 << n
            slider = slide.locator("[data-control=labelling] input")
            expect(slider).to_have_value(str(labelling), timeout=120_000)


def test_a_point_that_is_dragged_on_an_enlarged_slide_lands_under_the_pointer(browser, host):
    panel = bias_variance.by_degree(20, 0.3, 0, {})["frames"][1]["panels"][0]
    x, y = panel["drags"]["xy"][15]
    with visit(browser, host, **HALL) as page:
        page.add_init_script("Worker.prototype.postMessage = (job) => (window.asked = job[2])")
        page.route("**/worker.js*", lambda route: route.fulfill(content_type="text/javascript"))
        canvas = open_deck(page, host.url, "07", "[data-explorer=bias_variance]").locator("canvas")
        page.mouse.move(*on_screen(canvas.first, panel, (x, y)))
        page.mouse.down()
        page.mouse.move(*on_screen(canvas.first, panel, (x, -1.5)), steps=3)
        page.mouse.up()
        asked = page.wait_for_function("window.asked && JSON.parse(asked)").json_value()
    assert asked["events"][-1]["message"]["click"] == pytest.approx([x, -1.5], abs=0.02)


@pytest.mark.parametrize("served", [True, False], ids=["served", "as a file"])
def test_the_speaker_has_the_prose_and_turns_the_rooms_slides(browser, host, served):
    with visit(browser, host, **ROOM) as page:
        root = host.url if served else f"{host.folder.as_uri()}/"
        open_deck(page, root, "00", "img")
        h, _ = where(page)
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        speaker = opened.value
        notes = speaker.locator(".speaker-controls-notes .value")
        expect(notes).to_contain_text("The shading shows its verdict.", timeout=60_000)
        assert notes.locator("math").count() > notes.locator(".katex-html").count() == 0
        speaker.frame_locator("#current-slide iframe").locator(".reveal.ready").wait_for()
        speaker.keyboard.press("ArrowRight")
        page.wait_for_function(f"Reveal.getIndices().h === {h + 1}")


def test_opening_the_speakers_window_leaves_the_room_on_its_step(browser, host):
    with visit(browser, host, **ROOM) as page:
        page.context.clock.install()
        open_deck(page, host.url, "00", ".fragment")
        page.keyboard.press("Space")
        step = where(page)
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        opened.value.frame_locator("#current-slide iframe").locator(".reveal.ready").wait_for()
        expect(opened.value.locator(".speaker-controls-notes .value")).not_to_be_empty()
        page.context.clock.run_for(2000)  # the speaker's window reports after half a second
        assert where(page) == step


def test_the_notes_keep_the_punctuation_after_a_formula(room):
    page, host = room
    open_deck(page, host.url, "08")
    notes = "".join(page.locator(".notes").all_text_contents())
    assert re.search(r"w_1 = 3\.\s*Which", notes)


def test_as_a_file_instant_sliders_work_and_other_controls_say_what_they_need(browser, host):
    with visit(browser, host, **ROOM) as page:
        slide = open_deck(page, f"{host.folder.as_uri()}/", "00", "[data-explorer]")
        slide.locator("[data-control=Q] input").press("ArrowRight")
        expect(slide.locator(".nt-readout")).to_contain_text("Q = 3: 10 terms")
        slide.get_by_role("button", name="Draw again").click()
        expect(slide.locator(".failure")).to_contain_text("python3 -m http.server")
        expect(slide.locator(".failure")).to_be_in_viewport(ratio=1)
