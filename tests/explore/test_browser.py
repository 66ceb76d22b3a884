"""The explorers in a real JupyterLab. nbval cannot see widgets."""

import ast

import pytest
from lab import PIXELS, command, explorers, python, serve, settle, slide, slider
from playwright.sync_api import expect

IMPORTS = """from course_utils import configure, datasets, explore, load_table
T = load_table(datasets.path("iris"), positive="versicolor")"""
CALLS = "line() perceptron() lift() paraboloid() weights() weights(6) match() cost() shatter()"
CALLS = [*CALLS.split(), "degree(N=30)", "variance()", "table(T)"]


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with serve(browser, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture(scope="module")
def page(lab):
    cells = [IMPORTS, *(f"e{i} = explore.{call}\ne{i}" for i, call in enumerate(CALLS))]
    with lab.open("all.ipynb", cells) as opened:
        expect(explorers(opened)).to_have_count(len(CALLS))
        python(opened, KERNEL_ERRORS)
        yield opened


# ipywidgets swallows an error in a callback, and hands it to showtraceback.
KERNEL_ERRORS = """setattr(get_ipython(), "showtraceback", lambda *a, **k: errors.append(
    __import__("sys").exc_info())) or globals().update(errors=[])"""


def readout(box):
    return "\n".join(box.locator(".nt-readout div").all_text_contents())


def agrees(box, name):
    """Wait until the browser shows what Python computes from the controls' values."""
    for _ in range(100):
        settle(box)
        if readout(box) == ast.literal_eval(python(box.page, f"{name}.readout")):
            return
        box.page.wait_for_timeout(100)
    pytest.fail(f"the browser shows {readout(box)!r}")


def find(page, call):
    i = CALLS.index(call)
    return explorers(page).nth(i), f"e{i}"


@pytest.mark.parametrize("call", CALLS)
def test_both_ends_of_every_control(page, call):
    box, name = find(page, call)
    seen = {box.evaluate(PIXELS)}
    for end in (1, 0):
        for control in box.locator(".widget-slider").all()[:: 1 if end else -1]:
            slide(box, control, end)
            agrees(box, name)
            seen.add(box.evaluate(PIXELS))
        for menu in box.locator("select").all():
            menu.select_option(index=menu.locator("option").count() - 1 if end else 0)
            agrees(box, name)
            seen.add(box.evaluate(PIXELS))
    for button in box.locator(".widget-button").all():
        button.click()
        agrees(box, name)
    assert len(seen) >= 2 and not page.problems and python(page, "errors") == "[]"


COLOURS = """(box, at) => {
  const c = box.querySelector('canvas'), size = c.clientWidth - 66, k = c.width / c.clientWidth;
  return at.map(([x, y]) => {
    const [r, , b] = c.getContext('2d').getImageData(k * (54 + size * (x + 1.05) / 2.1),
                                                    k * (26 + size * (1.05 - y) / 2.1), 1, 1).data;
    return b > r ? 'o' : 'x' }).join('') }"""
CENTRE_AND_CORNER = [[0.02, 0.1], [1.02, 1.02]]


def test_the_weights_picture_and_readout(page):
    box, name = find(page, "weights()")
    for preset, colours, words in [(1, "ox", "circle, ○ inside"), (2, "xo", "circle, ○ outside")]:
        box.locator("select").select_option(index=preset)
        expect(box).to_contain_text(words)
        assert box.evaluate(COLOURS, CENTRE_AND_CORNER) == colours
    assert "E_in = 100/100" in readout(box)
    python(page, f"[setattr({name}.controls[w], 'value', 0) for w in ('w0', 'w1', 'w2')]")
    expect(box).to_contain_text("sign(0)plane")
    assert box.evaluate(COLOURS, CENTRE_AND_CORNER) == "xx"
    slider(box, "w̃₀ · 1").locator(".noUi-handle").press("ArrowRight")
    expect(box).to_contain_text("sign(0.05)empty, ○ everywhere")


def test_the_degree_picture_and_readout(page):
    box, name = find(page, "degree(N=30)")
    python(page, f"[setattr({name}.N, 'value', 100), setattr({name}.seed, 'value', 0)]")
    expect(box).to_contain_text("for 100 points")
    slide(box, slider(box, "Q"), 1)
    assert "231 terms" in readout(box) and "E_in = 0.000" in readout(box)
    slide(box, slider(box, "Q"), 0)
    assert box.evaluate(COLOURS, CENTRE_AND_CORNER) in ("oo", "xx")
    python(page, f"setattr({name}.Q, 'value', 2)")
    expect(box).to_contain_text("6 terms")
    assert box.evaluate(COLOURS, CENTRE_AND_CORNER) == "ox"


def test_a_refit_shows_that_it_is_busy(page):
    box, name = find(page, "variance()")
    slider(box, "N").locator(".noUi-handle").press("ArrowRight")
    expect(box.locator(".nt-explorer[aria-busy=true]")).to_contain_text("Computing")
    agrees(box, name)


def test_clicks_keys_drags_and_play(page):
    box, name = find(page, "table(T)")
    box.locator("canvas").first.click()
    expect(box).to_contain_text("151 points")
    for key in ("ArrowUp", "Enter"):
        box.locator("canvas").first.press(key)
    expect(box).to_contain_text("152 points")
    box, name = find(page, "shatter()")
    python(page, f"[setattr({name}.N, 'value', 4), setattr({name}.labelling, 'value', 0)]")
    agrees(box, name)
    box.locator("canvas").click(position={"x": 209, "y": 188})  # the fourth point
    expect(box).to_contain_text("Impossible")
    assert python(page, f"{name}.labelling.value") == "8"
    box, name = find(page, "paraboloid()")
    before = box.evaluate(PIXELS)
    box.locator("canvas").first.drag_to(
        box.locator("canvas").first, target_position={"x": 260, "y": 220}
    )
    settle(box)
    assert box.evaluate(PIXELS) != before
    box, name = find(page, "perceptron()")
    box.locator(".widget-play button").first.click()
    expect(box).to_contain_text("After 2 updates")


def test_fifty_runs_leave_nothing_behind(lab):
    count = "len(ipywidgets.widgets.widget._instances), len(plt.get_fignums())"
    cells = ["import ipywidgets, matplotlib.pyplot as plt\n" + IMPORTS, "e = explore.line()\ne"]
    listeners = """async id => {
      const panel = jupyterapp.shell.currentWidget;
      const manager = panel.content.rendermime.createRenderer(
        'application/vnd.jupyter.widget-view+json')._manager.promise;
      return (await (await manager).get_model(id))._events['change:value'].length }"""
    with lab.open("again.ipynb", [*cells, "e"]) as page:
        expect(explorers(page)).to_have_count(2)
        slider_id = ast.literal_eval(python(page, "e.w0.model_id"))
        before = python(page, count), page.evaluate(listeners, slider_id)
        for cell in (2, 1):  # show the same explorer again, then make a new one
            page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {cell}")
            for _ in range(50):
                command(page, "notebook:run-cell")
            expect(explorers(page)).to_have_count(cell)
            if cell == 2:
                assert page.evaluate(listeners, slider_id) == before[1]
        assert python(page, count) == before[0]


def test_dark_narrow_dense_and_hostile_names(lab):
    name = "<img src=x onerror=alert(1)> $\\frac$"
    (lab.folder / "t.csv").write_text(f"{name},b,<b>c</b>\n1,2,0\n2,1,1\n3,5,1\n")
    show = "explore.table(load_table('t.csv'))"
    cells = [IMPORTS, show, f"configure(plain=True)\n{show}"]
    screen = {"viewport": {"width": 400, "height": 900}, "device_scale_factor": 2}
    with lab.open("narrow.ipynb", cells, **screen) as page:
        box, canvas = explorers(page).first, page.locator(".nt-panels canvas").first
        expect(page.locator(".widget-html-content")).to_contain_text("<b>c</b> = 1")
        expect(box).to_contain_text("<b>c</b> = 1")
        assert not page.locator("img[src=x]").count()
        assert canvas.evaluate("c => c.width == 2 * c.clientWidth && c.clientWidth > 240")
        assert box.evaluate("b => b.scrollWidth <= b.clientWidth")
        command(page, "apputils:change-theme", {"theme": "JupyterLab Dark"})
        dark = "c => c.getContext('2d').getImageData(1, 1, 1, 1).data[0] < 50"
        page.wait_for_function(dark, arg=canvas.element_handle())
        command(page, "apputils:change-theme", {"theme": "JupyterLab Light"})
        picture = page.locator("img.widget-image")
        before = picture.get_attribute("src")
        page.locator(".noUi-handle").last.press("ArrowRight")
        expect(page.locator(".widget-html-content")).to_contain_text("Q = 2")
        assert picture.get_attribute("src") != before and not page.problems
