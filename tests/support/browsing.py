"""Pages in Chromium. SCREENSHOTS names a folder to keep what is looked at."""

import os
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=40_000)


def visit(browser, url, width, height, problems):
    page = browser.new_page(viewport={"width": width, "height": height})
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or problems.append(r.url))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(url)
    return page


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")
