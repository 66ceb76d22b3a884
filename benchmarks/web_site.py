"""Measure the site's build time, each lesson's size, and the size and start of its Python."""

import shutil
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page, expect, sync_playwright

from course_tools.site import build

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from site_pages import SETTLED  # noqa: E402
from static_host import DESKTOP, Host, serve, visit  # noqa: E402

LIMIT = 700  # kB


def lesson_size(page: Page, host: Host, name: str) -> float:
    """Return the kB sent for a page, with nothing cached and every figure loaded."""
    host.requests.clear()
    page.goto(host.url + name)
    page.evaluate(SETTLED)
    return host.gzipped_bytes_sent() / 1000


def first_reply(page: Page, host: Host) -> tuple[float, float]:
    """Return the seconds from Check to ✓ in a page that has just opened, and the MB sent."""
    page.goto(host.url + "00_start_here.html")
    page.evaluate(SETTLED)
    page.locator("textarea").fill("answer = 0.25")
    host.requests.clear()
    start = perf_counter()
    page.get_by_role("button", name="Check").click()
    page.wait_for_selector("form[aria-busy=false]", timeout=120_000)
    seconds = perf_counter() - start
    expect(page.locator(".reply")).to_contain_text("✓")
    return seconds, host.gzipped_bytes_sent() / 1e6


def measure(page: Page, host: Host) -> bool:
    largest = 0.0
    for file in sorted(host.folder.glob("[0-9]*.html")):
        en, zh = (lesson_size(page, host, folder + file.name) for folder in ("", "zh/"))
        print(f"{file.stem:32} {en:4.0f} kB, in Chinese {zh:4.0f} kB")
        largest = max(largest, en, zh)
    for kind in ("first visit", "later visit"):
        seconds, megabytes = first_reply(page, host)
        print(f"Python, {kind}: {megabytes:.1f} MB, {seconds:.1f} s")
    return largest < LIMIT


def main() -> bool:
    with tempfile.TemporaryDirectory() as temporary:
        start = perf_counter()
        build.build(out := Path(temporary, "course"))
        print(f"built in {perf_counter() - start:.0f} s")
        with sync_playwright() as playwright, serve(out) as host:
            chromium = shutil.which("chromium") or shutil.which("chromium-headless-shell")
            browser = playwright.chromium.launch(executable_path=chromium)
            with visit(browser, host, **DESKTOP) as page:
                return measure(page, host)


if __name__ == "__main__":
    sys.exit(0 if main() else f"a lesson sends over {LIMIT} kB")
