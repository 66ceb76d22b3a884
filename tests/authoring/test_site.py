"""The static book, and exported notebooks, in Chromium with no kernel."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag

import pytest
from lab import LIVE_SLIDERS, PIXELS, explorers, notebook, slide
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from course_utils.authoring import build, catalogue, site

pytestmark = pytest.mark.slow
PAGES = [f"{folder}{source.stem}.html" for folder in ("", "zh/") for source in catalogue.lessons()]
STRETCH = "i => i.height / i.width * i.naturalWidth / i.naturalHeight"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def book(program, tmp_path_factory):
    program("npm")
    site.build(out := tmp_path_factory.mktemp("host") / "course")  # as on GitHub Pages: not at /
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=out.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield out, f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture
def page(browser, book):
    """A phone. A request to another host is not sent, and fails the test."""
    context = browser.new_context(viewport={"width": 400, "height": 900})
    opened, problems = context.new_page(), []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    opened.route(lambda url: not url.startswith(book[1]), refuse)
    opened.on("pageerror", lambda error: problems.append(str(error)))
    opened.on("response", lambda r: r.status >= 400 and problems.append(r.url))
    yield opened
    context.close()
    assert not problems


@pytest.mark.parametrize("name", PAGES)
def test_formulas_links_and_sliders(page, book, name):
    out, url = book
    page.goto(url + name)
    expect(explorers(page)).to_have_count(page.locator("script[type*='widget-view']").count())
    page.evaluate("MathJax.startup.promise")
    assert page.locator("mjx-container").count() == page.locator(".math").count() > 0
    assert not page.locator("[data-mjx-error]").count()
    prose = page.locator("article section > p, article li").all_inner_texts()
    assert not [text for text in prose if "**" in text or "$" in text]
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    for link in page.locator("a[href]").evaluate_all("links => links.map(a => a.href)"):
        assert not link.startswith(url) or (out / urldefrag(link).url.removeprefix(url)).is_file()
    assert explorers(page).count() and not page.locator(".nt-still").count()
    for figure in page.locator(".cell_output img").all():
        assert figure.evaluate(STRETCH) == pytest.approx(1, abs=0.02)
    for box in explorers(page).all():
        live = box.locator(".widget-slider:not(:has([disabled]))")
        if live.count():
            before = box.evaluate(PIXELS)
            slide(box, live.first, 1)
            assert box.evaluate(PIXELS) != before
        if box.locator("[disabled]").count():
            expect(box.locator(".nt-status")).to_contain_text("Python")


def test_search_the_language_switch_and_the_reference(page, book):
    for query, lesson in [("search.html?q=snooping", "04"), ("zh/search.html?q=窥探", "04")]:
        page.goto(book[1] + query)
        expect(page.locator("#search-results")).to_contain_text(lesson)
    page.set_viewport_size({"width": 1400, "height": 900})
    page.goto(book[1] + "api.html")
    for language, title in [("中文", "API 参考"), ("English", "API reference")]:
        page.get_by_role("link", name=language).click()
        expect(page.locator("h1")).to_contain_text(title)
    expect(page.locator("article")).to_contain_text("smallest Q within one standard error")


def test_no_homework_solution(book):
    texts = [path.read_bytes() for path in book[0].rglob("*") if path.is_file()]
    assert any(b"def perceptron(Z" in text for text in texts)
    for secret in (b"BEGIN SOLUTION", b"hidden=True", b"np.triu_indices"):
        assert not any(secret in text for text in texts)


def test_it_refuses_a_folder_of_other_files(course, tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "other files" in course("site", "--out", tmp_path).err


def test_sliders_live_in_exported_html(page, book):
    """nbconvert's page loads its scripts from CDNs; here it is pointed at the site's copies."""
    nb = notebook(LIVE_SLIDERS)
    exporter = HTMLExporter(
        require_js_url="_static/require.js",
        mathjax_url="",
        widget_renderer_url="_static/embed-amd.js",
    )
    html = exporter.from_notebook_node(build.execute(nb, keep_widgets=True))[0]
    html = html.replace("</head>", '<script src="_static/paths.js"></script></head>')
    (book[0] / "exported.html").write_text(html, "utf-8")
    page.goto(book[1] + "exported.html")
    expect(explorers(page)).to_have_count(3)
    expect(page.locator(".nt-still:visible, img:visible")).to_have_count(0)
    for box, text in zip(explorers(page).all(), ["sign(3 ", "Q = 20", "t = 1.00"], strict=True):
        slide(box, box.locator(".widget-slider").first, 1)
        expect(box).to_contain_text(text)
