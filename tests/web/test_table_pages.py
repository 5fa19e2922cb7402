"""In Chromium, by touch at a phone's size. SCREENSHOTS names a folder."""

import re

from playwright.sync_api import expect

from companion.matchfiles.check import check_file
from companion.rules import START
from companion.rules.match import Standing
from companion.rules.plays import legal_results
from tests.support.browsing import finger, look, middle, phone, slide_checker, tap, visit
from tests.support.served_table import served_table
from tests.support.virtual_table import virtual_table

NAMES, MARKUP = ("Zoë Müller", "Bob"), "<b>Zoë"


def problem_beside(page, label):
    return page.locator("label:visible", has_text=label).get_by_role("alert")


def press_what_is_lit(page):
    page.wait_for_timeout(600)  # a quicker repeat would be a reflex
    page.locator("#live .primary:visible").first.tap()


def play_legally(page, table):
    position, roll, _ = table.turn()
    side = table.state["player"]
    expect(page.locator("#virtual-board .pip")).to_have_count(roll.high + roll.low)
    for start, end, _ in next(iter(legal_results(position, roll).values())):
        slide_checker(page, "#virtual-board", side, start, end)
    expect(page.locator("#virtual-board .arrow")).to_have_count(0)
    press_what_is_lit(page)
    assert table.until(lambda state: state["player"] != side)["moves"][-1]["standing"] == "legal"


def open_by_following_the_line(page, table):
    table.until(lambda state: state["phase"] == "opening")
    while table.state["phase"] == "opening":
        before = table.state
        press_what_is_lit(page)
        page.wait_for_timeout(1500 if before["real_dice"] else 200)


def test_a_first_try_on_the_virtual_table(browser, tmp_path, gnubg):
    problems = []
    with virtual_table() as table:
        table.post("match", players=dict(zip("ab", NAMES, strict=True)), clock={"enabled": True})
        page = phone(browser, f"{table.url}/#pin={table.pin}", problems, 360, 640)
        television = visit(browser, f"{table.url}/tv", 1920, 1080, problems)
        expect(page.locator("#message")).to_have_text("Each player rolls one die.")
        open_by_following_the_line(page, table)
        side = table.state["player"]
        expect(page.locator("#virtual-board .die")).to_have_count(2)
        expect(page.locator("#virtual-board .cube")).to_have_count(1)
        expect(page.locator("#virtual-board .point-number")).to_have_count(48)
        for own in 24, 19:  # by two taps, with a tick of the clock between them
            point = page.locator(f'#virtual-board [data-point="{25 - own if side else own}"]')
            page.touchscreen.tap(*middle(point))
            page.wait_for_timeout(1100)
        press_what_is_lit(page)
        for said in page.locator("#message"), television.locator("#message"):
            expect(said).to_contain_text("Illegal: The 19 point is closed.")
            expect(said).to_contain_text("24/19.")
        expect(page.locator("#virtual-board .marked")).to_have_attribute("data-marked", "19")
        for part in "#virtual-board", "#actions .primary", "#hands":
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        expect(television.locator("#players")).to_contain_text(NAMES[0])
        look(page, "virtual")
        look(television, "tv")
        second_tab = phone(browser, f"{table.url}/#pin={table.pin}", problems)
        expect(checkers_on(second_tab, "#virtual-board", side, 24)).to_have_count(1)
        tap(page, "Put the checkers back")
        expect(checkers_on(second_tab, "#virtual-board", side, 24)).to_have_count(2)
        second_tab.close()
        play_legally(page, table)
        expect(page.locator("#actions .deeds button")).to_have_text(["Roll", "Double"])
        expect(page.locator("#virtual-board .moved").first).to_be_visible()
        look(page, "to-roll")
        press_what_is_lit(page)
        table.turn()
        slide_checker(page, "#virtual-board", 1 - side, 6, 8)
        press_what_is_lit(page)
        expect(page.locator("#message")).to_contain_text("6/8 moves backwards")
        table.post("settle", stands=True)
        expect(television.locator("#moves .illegal")).to_be_visible()

        page.get_by_role("group", name="Bob").get_by_role("button", name="Resign").tap()
        page.get_by_label("Gammon", exact=True).tap()
        look(page, "resign")
        tap(page, "Offer to resign")
        tap(page, "Accept")
        expect(page.locator("#message")).to_contain_text(f"{NAMES[0]} wins 2 points with a gammon.")
        look(page, "game-over")

        table.post("match")
        review_and_download(page, tmp_path / "match.mat")
    match = check_file(tmp_path / "match.mat").match
    assert [turn.standing for turn in match.games[0].turns] == [Standing.LEGAL, Standing.ILLEGAL]
    assert (match.names, problems) == (NAMES, [])


def review_and_download(page, path):
    tap(page, "Matches")
    page.locator("#match-list a", has_text=NAMES[0]).last.tap()
    page.get_by_label("Forward").tap()
    expect(page.locator("#caption")).to_contain_text("illegal: 6/8 moves backwards")
    tap(page, "Analysis")
    page.reload()
    expect(page.locator("#performance")).to_contain_text("Bob")
    tap(page, "Review")
    for when in "before", "after":
        expect(page.locator(f"#{when} img")).to_have_js_property("naturalWidth", 1280)
    look(page, "review")
    tap(page, "It is right")
    expect(page.locator("#corrections")).to_contain_text("Game 1, turn 2: It is right")
    tap(page, "Moves")
    with page.expect_download() as download:
        page.get_by_role("link", name=".mat").tap()
    download.value.save_as(path)
    page.get_by_role("link", name="Every verdict's pictures").tap()
    expect(page.locator("#rulings")).to_contain_text("6/8")


def test_the_virtual_table_with_real_dice_and_cube(browser):
    problems = []
    with virtual_table() as table:
        page = phone(browser, f"{table.url}/#pin={table.pin}&tab=new-match", problems)
        expect(page.get_by_label("Length")).to_have_value("3")
        page.get_by_role("combobox", name="Dice").select_option("real")
        tap(page, "Start the match")
        expect(page.locator("#message")).to_have_text("Throw the dice: one for each player.")
        open_by_following_the_line(page, table)
        look(page, "real-dice")
        play_legally(page, table)
        tap(page, "Double")
        tap(page, "Take")
        taker = 1 - table.state["player"]
        table.until(lambda state: state["cube"] == {"value": 2, "owner": taker, "offer": None})
        tap(page, "Throw the dice")
        play_legally(page, table)
        tap(page, "Double")
        tap(page, "Pass")
        assert table.until(lambda state: state["game"] == 2)["score"][taker] == 2
    assert problems == []


def test_players_set_up_their_own_match_without_the_pin(browser, tmp_path):
    problems = []
    with served_table(tmp_path, [3, 1, 6, 5]) as table:
        table.show()
        page = phone(browser, table.url, problems)
        page.get_by_role("link", name="Choose names").tap()
        expect(page.get_by_role("textbox", name="Player A")).to_have_value("Ann")
        expect(page.locator("#rules")).to_be_hidden()
        page.get_by_role("textbox", name="Player A").fill("")
        page.get_by_label("Length").fill("5")
        page.get_by_label("Clock", exact=True).tap()
        page.get_by_label("Delay a move").fill("-1")
        page.get_by_text("Start from a score").tap()
        page.get_by_label("Bob has").fill("5")
        tap(page, "Start the match")
        expect(problem_beside(page, "Player A")).to_have_text("Give a name of 1 to 40 letters.")
        expect(problem_beside(page, "Delay a move")).to_have_text(
            "The delay is from 0 to 600 seconds."
        )
        expect(problem_beside(page, "Bob has")).to_contain_text("from 0 to 4.")
        look(page, "form-errors")
        page.get_by_role("textbox", name="Player A").fill(NAMES[0])
        page.get_by_label("Delay a move").fill("8")
        page.get_by_label("Bob has").fill("2")
        page.locator("#recent-b").get_by_role("button", name="Ann").tap()
        page.get_by_label("Doubling cube").tap()
        expect(page.get_by_role("alert")).to_have_count(0)
        page.evaluate("scrollTo(0, 0)")
        look(page, "new-match")
        page.get_by_role("textbox", name="Player A").fill(MARKUP)
        tap(page, "Start the match")
        expect(page.locator("#players")).to_contain_text("Match to 5 · game 1 · no cube")
        expect(page.locator("#players")).to_contain_text(MARKUP)
        state = table.state
        assert (state["names"], state["score"]) == ([MARKUP, "Ann"], [0, 2])
        assert state["clock"]["delay"] == 8

        table.open_game()
        table.play((8, 5), (6, 5))
        table.until(lambda state: state["moves"])
        tap(page, "Matches")
        expect(page.locator("#match-list")).to_contain_text(MARKUP)
        tap(page, "New match")
        page.reload()
        expect(page.locator("#in-use")).to_be_visible()
        expect(page.locator("#match-form")).to_be_hidden()
        tap(page, "I am the director")
        page.get_by_label("PIN").fill("wrong!")
        tap(page, "Unlock")
        expect(problem_beside(page, "PIN")).to_have_text("Wrong PIN.")
        page.get_by_label("PIN").fill(table.pin)
        tap(page, "Unlock")
        expect(page.locator("#will-end")).to_be_visible()
        page.get_by_text("The director's rules").tap()
        page.get_by_label("An illegal move").select_option("silent")
        tap(page, "Start the match")
        tap(page, "End it")
        table.until(lambda now: now["match"] > state["match"])
        assert table.director.get("settings").json()["match"]["illegal_moves"] == "silent"

        for delay in "soon", "-1", "601":
            page.goto(f"{table.url}/tv?delay={delay}")
            expect(page.locator("#message")).to_contain_text(f"“{delay}” cannot be used")
    assert problems == []


def checkers_on(page, board, side, point):
    return page.locator(f'{board} [data-side="{side}"][data-own="{point}"]')


def test_a_dispute_is_settled_while_play_goes_on(browser, tmp_path):
    problems, dice = [], [3, 1, 6, 5, 4, 2]
    with served_table(tmp_path, dice, clock={"enabled": True}) as table:
        table.show()
        table.open_game()
        page = phone(browser, f"{table.url}/#pin={table.pin}", problems, height=844)
        title, before = page.locator("#dispute-title"), page.locator("#before img")
        tap(page, "Disputes")
        page.get_by_text("Set the position").tap()
        table.play((8, 5), (6, 5))
        expect(title).to_have_text("Ann rolled 3-1 and played 8/5 6/5")
        expect(before).to_have_js_property("naturalWidth", 1280)
        first_picture, place = before.get_attribute("src"), middle(page.locator("#rewind"))
        table.roll()
        table.play((24, 19))
        expect(page.locator("#newest")).to_have_text("Show the flagged move")
        expect(title).to_contain_text("Ann rolled 3-1")
        assert middle(page.locator("#rewind")) == place
        expect(checkers_on(page, "#editor", 0, 5)).to_have_count(2)
        page.reload()
        expect(title).to_contain_text("Ann rolled 3-1")

        tap(page, "Show the flagged move")
        expect(page.locator("#dispute-reason")).to_have_text("Illegal: The 19 point is closed.")
        expect(page.locator("#stand")).to_be_disabled()
        expect(page.locator("#if-it-stands")).to_contain_text("both colours are on the 19 point")
        table.play((19, 18), (13, 9))
        expect(page.locator("#settled")).to_be_visible()
        tap(page, "Show the flagged move")
        expect(page.locator("#if-it-stands")).to_contain_text("Records 24/18 13/9,")
        expect(page.locator("#after img")).to_have_js_property("naturalWidth", 1280)
        expect(page.locator("#open-flag")).to_be_in_viewport(ratio=1)
        look(page, "dispute")
        tap(page, "Let it stand")
        move = table.until(lambda state: len(state["moves"]) == 2)["moves"][1]
        assert (move["text"], move["standing"]) == ("24/18 13/9", "illegal")

        # The page scrolls to its top once the act is listed, and a tap at that moment would miss.
        expect(page.locator("#rulings")).to_contain_text("The director")
        expect(page.locator("#said")).to_be_hidden()
        page.wait_for_timeout(1000)
        page.locator("#rulings button", has_text="8/5 6/5").tap()
        expect(title).to_contain_text("Ann rolled 3-1")
        tap(page, "Play this turn again")
        tap(page, "Take it back")
        expect(page.locator("#rulings .taken-back")).to_have_count(4)
        expect(title).to_have_text("Put the board back like this. Ann plays 3-1 again.")
        expect(before).to_have_attribute("src", first_picture)
        expect(checkers_on(page, "#dispute-board", 0, 8)).to_have_count(3)
        expect(page.locator("#restoring")).to_contain_text("differs at 16, 12, 8, 7, 6, 5, 1.")
        expect(page.locator("#said")).to_be_hidden()
        look(page, "rewind")
        table.show(START)
        expect(page.locator("#restoring")).to_have_text("The board is right. Ann can play.")
        table.press("play_a")  # the rewind paused the clock
        table.until(lambda state: state["clock"]["running"] == 0)
        table.play((24, 20))
        assert table.until(lambda state: state["moves"])["moves"][0]["standing"] == "legal"

        page.get_by_text("Set the position").tap()
        expect(checkers_on(page, "#editor", 0, 20)).to_have_count(1)
        slide_checker(page, "#editor", 0, 20, 21)
        tap(page, "Use this position")
        assert table.until(lambda state: state["board"][0][21])["board"][0][20] == 0
        tap(page, "what the camera sees")
        expect(checkers_on(page, "#editor", 0, 20)).to_have_count(1)
        page.get_by_text("Adjust a clock").tap()
        page.get_by_label("Reserve (m:ss)").fill("2:75")
        tap(page, "Set the clock")
        expect(problem_beside(page, "Reserve (m:ss)")).to_contain_text("Give minutes and seconds")
        page.get_by_label("Reserve (m:ss)").fill("25:00")
        tap(page, "Set the clock")
        table.until(lambda state: state["clock"]["reserves"][0] == 1500)
    assert problems == []


def test_the_corners_are_set_by_touch_and_the_camera_is_shown_as_it_is(browser, tmp_path):
    problems = []
    with served_table(tmp_path) as table:
        page = phone(browser, f"{table.url}/#pin={table.pin}&tab=setup", problems)
        advice, handle = page.locator("#advice"), page.get_by_label("First corner")
        expect(advice).to_contain_text("No picture from the camera")
        table.show()
        expect(advice).to_contain_text("The board is found15 light and 15 dark")
        expect(page.locator("#camera")).to_have_js_property("naturalWidth", 1280)
        x, y = home = middle(handle)
        centre = middle(page.locator("#camera"))
        astray = (x + centre[0]) / 2, (y + centre[1]) / 2 + 20
        with finger(page, home, astray):
            expect(page.locator("#magnifier")).to_be_in_viewport(ratio=1)
        expect(page.locator("#magnifier")).to_be_hidden()
        assert [round(at) for at in middle(handle)] == [round(at) for at in astray]
        tap(page, "Use these corners")
        expect(page.locator("#corner-form").get_by_role("alert")).to_be_visible()
        with finger(page, astray, (x + 1, y + 1)):
            expect(page.locator("#camera")).to_have_js_property("complete", True)
            look(page, "corners")
        tap(page, "Use these corners")
        expect(page.locator("#said")).to_have_text("The board is found at these corners.")

        table.show(hand=True)
        expect(advice).to_contain_text(re.compile("The board was refused.*hand"))
        expect(page.locator("#said")).to_be_hidden()
        look(page, "refused")
        table.box.picture = None
        expect(advice).to_contain_text("The camera has stopped: check its cable.")
        expect(page.locator("#camera")).to_be_hidden()
        look(page, "dead")
    assert problems == []
