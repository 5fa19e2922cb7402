"""In Chromium, as a director with a phone and a TV in the room. SCREENSHOTS names a folder."""

from playwright.sync_api import expect

from companion.matchfiles.check import check_file
from companion.rules.match import Standing
from companion.rules.plays import legal_results
from tests.support.browsing import look, visit
from tests.support.virtual_table import virtual_table

NAMES = "Zoë <b>Müller", "Bob"


def drag(page, board, side, start, end):
    checker = page.locator(f'{board} [data-side="{side}"][data-own="{start}"]').last
    checker.hover()
    page.mouse.down()
    box = page.locator(f'{board} [data-point="{25 - end if side else end}"]').bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def press(page, button):
    page.wait_for_timeout(600)
    page.click(f'[data-press="{button}"]')


def set_up(page, table):
    page.get_by_role("button", name="Set-up").click()
    page.get_by_label("PIN").fill("wrong!")
    page.get_by_role("button", name="Unlock").click()
    expect(page.get_by_role("alert")).to_have_text("Wrong PIN")
    page.get_by_label("PIN").fill(table.pin)
    page.get_by_role("button", name="Unlock").click()
    expect(page.locator("#advice")).to_contain_text("15 light and 15 dark")
    page.locator("#corners circle").first.hover()
    box = page.locator("#corners circle").first.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 5, box["y"] + box["height"] / 2 + 4)
    page.mouse.up()
    expect(page.get_by_role("alert")).to_have_text("The board is found there.")
    page.get_by_role("textbox", name="Player A").fill(NAMES[0])
    page.get_by_label("Length").fill("5")
    page.get_by_label("Clock", exact=True).check()
    look(page, "setup")
    page.get_by_role("button", name="Start the match").click()
    expect(page.locator("#players")).to_contain_text("Match to 5")


def play_legally(page, table):
    position, roll, button = table.turn()
    side = table.state["player"]
    steps = next(s for s in legal_results(position, roll).values() if not any(x.hit for x in s))
    for start, end, _ in steps:
        drag(page, "#virtual-board", side, start, end)
    press(page, button)
    expect(page.locator("#message")).to_contain_text("Legal")
    press(page, f"play_{'ba'[side]}")


def test_set_up_play_dispute_and_download(browser, tmp_path, gnubg):
    problems = []
    with virtual_table() as table:
        phone = visit(browser, table.url, 390, 844, problems)
        television = visit(browser, f"{table.url}/tv", 1920, 1080, problems)
        set_up(phone, table)
        table.open_game()
        play_legally(phone, table)
        position, _, button = table.turn()
        side = table.state["player"]
        drag(phone, "#virtual-board", side, 6, 8)
        press(phone, button)
        for page in phone, television:
            expect(page.locator("#message")).to_contain_text("6/8 moves backwards")
        expect(television.locator("#players")).to_contain_text(NAMES[0])
        look(phone, "virtual")
        look(television, "tv")
        laptop = visit(browser, f"{table.url}/#pin={table.pin}", 1280, 800, problems)
        expect(laptop.locator("#display")).to_have_js_property("naturalWidth", 128)
        expect(laptop.locator("#buttons")).to_be_visible()
        look(laptop, "laptop")

        phone.get_by_role("button", name="Disputes").click()
        expect(phone.locator("#dispute-reason")).to_have_text("6/8 moves backwards")
        for when in "before", "after":
            expect(phone.locator(f"#{when} img")).to_have_js_property("naturalWidth", 1280)
        look(phone, "dispute")
        phone.get_by_role("button", name="Let it stand").click()
        expect(television.locator("#moves .illegal")).to_be_visible()
        phone.get_by_label("Reserve (m:ss)").fill("25:00")
        phone.get_by_role("button", name="Set the clock").click()
        expect(television.locator("#players")).to_contain_text("25:00")
        phone.get_by_text("Set the position").click()
        drag(phone, "#editor", side, 8, 6)
        phone.get_by_role("button", name="Use this position").click()
        expect(television.locator("#moves")).to_contain_text("position set")
        assert table.state["board"][side] == list(position.mover)

        table.post("match")
        phone.get_by_role("button", name="Matches").click()
        phone.locator("#match-list a", has_text=NAMES[0]).last.click()
        phone.get_by_label("Forward").click()
        expect(phone.locator("#caption")).to_contain_text("illegal: 6/8 moves backwards")
        phone.get_by_role("button", name="Analysis").click()
        phone.get_by_role("button", name="Analyse", exact=True).click()
        expect(phone.locator("#performance")).to_contain_text("Bob")
        phone.get_by_role("button", name="Review").click()
        for when in "before", "after":
            expect(phone.locator(f"#{when} img")).to_have_js_property("naturalWidth", 1280)
        look(phone, "review")
        phone.get_by_role("button", name="It is right").click()
        expect(phone.locator("#corrections")).to_contain_text("Game 1, turn 2: It is right")
        phone.get_by_role("button", name="Moves").click()
        with phone.expect_download() as download:
            phone.get_by_role("link", name=".mat").click()
        download.value.save_as(tmp_path / "match.mat")
        phone.get_by_role("link", name="Every verdict's pictures").click()
        expect(phone.locator("#rulings")).to_contain_text("6/8")
    match = check_file(tmp_path / "match.mat").match
    assert [turn.standing for turn in match.games[0].turns] == [Standing.LEGAL, Standing.ILLEGAL]
    assert (match.names, problems) == (NAMES, [])
