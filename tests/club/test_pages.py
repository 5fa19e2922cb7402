"""In Chromium: a director with a phone, and the pub's TV. SCREENSHOTS names a folder."""

from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.club.server.test_tables import booked, choose, play_on, play_out
from tests.support.browsing import look, visit
from tests.support.club_process import until

LIST = (
    "Tuesday club;;\r\n\r\nName;Rating;Phone\r\nZoë <b>Müller;1700,5;1\r\n;;\r\n"
    "Bob;1600;2\r\n=Cy;1500;3\r\nDi;1400;4\r\n"
).encode("cp1252")
ZOE = "Zoë <b>Müller"


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def enter(page, match, winner, points=""):
    tap(page, match)
    page.get_by_role("radio", name=winner).check()
    page.get_by_label("Loser's points").fill(points)
    tap(page, "Save the result")


def test_from_the_players_list_to_the_winner(browser, club, problems):
    tv, phone = (
        visit(browser, f"{club.url}/tv", 1920, 1080, problems),
        visit(browser, club.url, 360, 740, problems),
    )
    for name in "More", "Director":
        phone.get_by_role("link", name=name, exact=True).click()
    phone.get_by_label("PIN").fill(club.pin)
    tap(phone, "Unlock")
    tap(phone, "Add a table with no box")
    tap(phone, "Add")
    expect(phone.get_by_role("button", name="Table 1")).to_be_visible()
    tap(phone, "New event")
    phone.get_by_label("Name").fill("Winter <i>Cup")
    phone.get_by_label("Match length").fill("5")
    phone.get_by_text("More rules").click()
    phone.get_by_label("Doubling cube").select_option("No")
    tap(phone, "Other terms for a flight or round")
    phone.locator(".variation").get_by_label("Round").select_option("The last")
    phone.locator(".variation").get_by_label("Flight").select_option("Main")
    phone.locator(".variation").get_by_label("Match length").fill("9")
    phone.get_by_text("Draw, date and season").click()
    phone.get_by_label("Seeded by rating").check()
    look(phone, "club-plan")
    tap(phone, "Create")
    phone.wait_for_url("**#event/1")
    assert club.client.get("events/1").json()["plan"]["terms"]["cube"] is False

    phone.get_by_label("Import a list").set_input_files(
        {"name": "members.csv", "mimeType": "text/csv", "buffer": LIST}
    )
    expect(phone.get_by_role("dialog")).to_contain_text(f"Phone.PlayerRatingExp.{ZOE}1700.50Bob")
    tap(phone, "Import")
    expect(phone.get_by_role("dialog")).to_have_count(0)  # behind it, nothing can be typed
    phone.get_by_label("Find a name").fill("zoe")
    expect(phone.get_by_role("checkbox")).to_have_count(1)
    phone.get_by_role("checkbox").check()
    expect(tv.locator("#part")).to_have_text("1 checked in")
    tap(phone, "Make the draw")
    expect(phone.get_by_role("alert")).to_contain_text("A draw needs two players")
    phone.get_by_label("Find a name").fill("")
    tap(phone, "Check everyone in")
    expect(phone.get_by_role("heading", name="4 checked in")).to_be_visible()
    look(phone, "club-check-in")
    tap(phone, "Make the draw")
    expect(tv.locator(".seat")).to_contain_text(f"Table 1{ZOE}Di")
    expect(tv.locator(".next")).to_have_text("Bob v =Cy")

    tap(phone, f"Main semi-final: {ZOE} v Di")
    tap(phone, "Put it off")
    expect(tv.locator(".seat")).to_contain_text("Table 1Bob=Cy")
    enter(phone, f"Main semi-final: {ZOE} v Di", "Di", "3")
    enter(phone, "Main semi-final: Bob v =Cy", "Bob")
    expect(tv.locator('[data-key="main.2.1"]')).to_contain_text("DiBob")
    enter(phone, f"Main semi-final: {ZOE} v Di", ZOE, "3")
    expect(phone.locator(".changes")).to_contain_text(
        f"Main final: {ZOE} v Bob, in place of Di v Bob."
    )
    assert club.fixture("main.2.1")["players"] == [4, 2]
    look(phone, "club-correction")
    tap(phone, "Confirm")
    enter(phone, f"Main final: {ZOE} v Bob", ZOE, "8")
    for page in tv, phone:
        expect(page.locator(".honours .first")).to_have_text(f"Winner{ZOE}")
    assert club.fixture("main.2.1")["score"] == [9, 8]
    expect(tv.locator("#title")).to_have_text("Winter <i>Cup")
    look(tv, "club-tv")
    look(phone, "club-event")
    phone.emulate_media(media="print")
    expect(phone.get_by_text(f"{ZOE} beat Bob 9\u20138")).to_be_visible()
    expect(phone.get_by_role("navigation")).to_be_hidden()


def test_a_box_joins_plays_and_calls_and_anyone_can_watch(browser, club, problems):
    box, phone = (
        club.box(approve=False),
        visit(browser, f"{club.url}/#pin={club.pin}", 390, 844, problems),
    )
    guest = visit(browser, f"{club.url}/#boards", 390, 844, problems)
    phone.get_by_role("link", name="Director", exact=True).click()
    tap(phone, "Add a box")
    phone.get_by_label("The code").fill("none")
    tap(phone, "Approve")
    expect(phone.get_by_role("dialog")).to_contain_text("No box is showing that code")
    phone.get_by_label("The code").fill(box.code)
    tap(phone, "Approve")
    club.start_event(["Ann", "Bob", "Cy"], format="swiss", terms={"length": 1})
    booked(box)
    play_on(box, 9)
    expect(guest.locator(".board .checker")).to_have_count(30)
    choose(box, "Call the director")
    box.listen()
    expect(phone.locator("#notes")).to_contain_text("Table 1 calls the director.")
    look(phone, "club-call")
    tap(phone, "Done")
    expect(phone.locator("#notes")).to_be_empty()
    winner = play_out(box)

    guest.get_by_role("link", name="Now").click()
    expect(guest.get_by_role("button", name="Result")).to_have_count(0)
    guest.get_by_role("link", name="Club night").click()
    expect(guest.locator(".swiss section").last.locator("strong").first).to_have_text(winner)
    look(guest, "club-swiss")
    guest.get_by_role("link", name=winner).click()
    expect(guest.locator(".chart polyline")).to_be_attached()
    with guest.expect_download() as download:
        guest.get_by_role("link", name=".mat").click()
    assert "1 point match" in download.value.path().read_text()
    guest.get_by_role("link", name="Replay").click()
    guest.get_by_label("Forward").click()
    expect(guest.locator("#players")).to_contain_text("game 1 · turn 2")
    guest.get_by_role("link", name="Back").click()
    guest.get_by_role("link", name="Season").click()
    expect(guest.locator("tbody tr").first).to_contain_text(winner)

    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download a backup").click()
    club.post("members", name="Too late")
    phone.get_by_label("Restore from a backup").set_input_files(download.value.path())
    tap(phone, "Restore")
    expect(phone.get_by_role("alert")).to_contain_text("Restored")
    assert len(club.get("members")) == 3
    phone.context.clear_cookies()  # as after a restart
    club.post("members", name="News")
    expect(phone.locator("#notes")).to_contain_text("no longer logged in")


@pytest.mark.parametrize(("kind", "count"), [("double", 45), ("swiss", 24), (None, 64)])
def test_the_tv_shows_everyone_whole_and_large_enough(browser, club, problems, kind, count):
    names = [f"Player No {number}" for number in range(count)]
    club.start_event(names, format=kind or "knockout")
    if not kind:
        club.confirm("events/1/undraw")
    tv = browser.new_page(viewport={"width": 1920, "height": 1080})
    tv.clock.install()
    tv.goto(f"{club.url}/tv")
    expect(tv.locator("#title")).to_have_text("Club night")
    seen = defaultdict(set)
    for turn in range(8):
        # In one step, since the page may be drawn again between two.
        part, bottom, shown = tv.evaluate(
            """[part.textContent, slide.getBoundingClientRect().bottom,
            [...slide.querySelectorAll('text, a, .name, .ticks div')]
              .map(node => [node.textContent, node.getBoundingClientRect().toJSON()])]"""
        )
        for text, box in (each for each in shown if each[0] in names):
            assert box["height"] >= 18 and box["bottom"] <= bottom + 1
            seen[part.split(",")[0]].add(text)
        look(tv, f"club-{kind}-{turn}")
        tv.clock.run_for(12_000)
    assert len(seen) == 1 + (kind == "swiss") and all(each == {*names} for each in seen.values())


def test_a_hidden_tab_gives_up_its_stream(browser, club, problems):
    page, updates = visit(browser, club.url, 390, 844, problems), club.server._updates
    for hidden in False, True, False:
        page.evaluate(
            """hidden => {
              Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
              document.dispatchEvent(new Event('visibilitychange'));
            }""",
            hidden,
        )
        club.post("club", name=f"Hidden: {hidden}")
        until(lambda hidden=hidden: updates.spectators == (not hidden))
    expect(page.locator("#name")).to_have_text("Hidden: False")
