"""Pages in Chromium. SCREENSHOTS names a folder to keep what is looked at."""

import os
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=40_000)


def visit(browser, url, width, height, problems, **device):
    page = browser.new_page(viewport={"width": width, "height": height}, **device)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or problems.append(r.url))
    page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.accept())
    page.goto(url)
    return page


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def phone(browser, url, problems, width=390, height=664):
    """A touch screen, of the size that is left under a browser's own bars."""
    return visit(browser, url, width, height, problems, has_touch=True, is_mobile=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@contextmanager
def finger(page, start, end=None):
    """It comes down, slides, and lifts when the block ends. The page may take it for a scroll."""
    screen, end = page.context.new_cdp_session(page), end or start

    def touch(kind, *spots):
        points = [{"x": x, "y": y} for x, y in spots]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", start)
    for share in (0.25, 0.5, 0.75, 1) if end != start else ():
        touch("touchMove", [a + (b - a) * share for a, b in zip(start, end, strict=True)])
    yield
    page.wait_for_timeout(150)  # lifted while moving, it is a fling, which swallows the next tap
    touch("touchEnd")
    screen.detach()


def slide_checker(page, board, side, start, end):
    """Between two points, by that side's own numbering."""
    page.locator(board).scroll_into_view_if_needed()
    points = (f'{board} [data-point="{25 - own if side else own}"]' for own in (start, end))
    with finger(page, *(middle(page.locator(point)) for point in points)):
        pass


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()
