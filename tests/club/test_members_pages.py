"""In Chromium: members with their own phones, and the director's everyday jobs."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.club.lists.test_member_list import workbook
from tests.club.server.test_tables import booked, play_on
from tests.club.test_pages import enter, tap
from tests.support.browsing import look, visit
from tests.support.club_process import until

SMALL_TARGETS = """[...document.querySelectorAll('a, button, summary, .check')]
  .filter(node => node.checkVisibility() && node.getBoundingClientRect().height < 43.5)
  .map(node => node.textContent)"""


def check(page, name):
    look(page, name)
    assert page.evaluate(SMALL_TARGETS) == []


def director(browser, club, problems):
    page = visit(browser, f"{club.url}/#pin={club.pin}", 360, 740, problems)
    page.get_by_role("link", name=" here").wait_for()
    return page


def go(page, where):
    page.evaluate("where => { location.hash = where }", where)


class Phone:
    """One tab that opens each member's link in turn, since sixteen would be slow."""

    def __init__(self, browser, club, problems):
        self._links = {link["name"]: link["url"] for link in club.post("members/links")}
        self.page = visit(browser, club.url, 360, 740, problems)
        self.headline = self.page.locator(".headline strong")

    def of(self, name):
        self.page.goto(self._links[name])
        self.page.get_by_role("heading", name=name, exact=True).wait_for()
        return self.page

    def report(self, name, winner="I won", points=""):
        tap(self.of(name), "Report the result")
        self.page.get_by_role("radio", name=winner, exact=True).check()
        self.page.get_by_label("Loser's points").fill(points)
        tap(self.page, "Send")
        expect(self.headline).to_contain_text("to confirm")


def test_an_evening_in_which_the_director_only_creates_the_event_and_draws(browser, club, problems):
    names = [f"Member {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    club.upload("members/import", "\n".join(names).encode())
    for number in range(1, 5):
        club.post("tables", name=f"Table {number}")
    phone, desk = Phone(browser, club, problems), director(browser, club, problems)
    go(desk, "events")
    tap(desk, "New event")
    desk.get_by_label("Name").fill("Tuesday")
    desk.get_by_label("Consolation").uncheck()
    tap(desk, "Create")
    for name in names:
        tap(phone.of(name), "Check in for Tuesday")
        expect(phone.headline).to_have_text("Waiting for the draw")
    check(phone.page, "me-checked-in")
    expect(desk.get_by_role("heading", name="16 checked in")).to_be_visible()
    tap(desk, "Make the draw")
    desk.locator(".bracket").wait_for()
    desk.close()
    for played in range(15):
        table = next(table for table in club.overview["tables"] if table["match"])
        winner, loser = sorted(table["match"]["names"])
        if not played:
            phone.of(winner)
            expect(phone.headline).to_have_text(f"{table['name']}, against {loser}, to 7")
            check(phone.page, "me-called")
        phone.report(winner, points="4")
        expect(phone.of(loser).locator(".claim")).to_contain_text(f"{winner} beat {loser} 7-4")
        if not played:
            check(phone.page, "me-confirm")
        tap(phone.page, "Confirm")
        expect(phone.headline).to_have_text("No match for you now")
    expect(phone.of("Member A").locator(".headline")).to_contain_text("Winner of Tuesday")
    go(phone.page, "event/1")
    expect(phone.page.locator(".honours .first")).to_have_text("WinnerMember A")
    check(phone.page, "me-honours")


def test_a_friendly_match_a_dispute_a_league_and_a_revoked_link(browser, club, problems):
    club.post("tables", name="Corner")
    club.post("tables", name="Window")
    club.start_event(["Ann", "Bob", "Cy", "Dörte"], name="Winter", format="league", groups=2)
    for member, rating in (1, 1700), (3, 1700):
        club.post(f"members/{member}", name=club.get(f"members/{member}")["name"], rating=rating)
    club.confirm("events/1/undraw")
    club.post("events/1/draw")
    phone, desk = Phone(browser, club, problems), director(browser, club, problems)
    for name in "Bob", "Ann":
        tap(phone.of(name), "Check in")
        expect(phone.headline).to_have_text("No match for you now")
    tap(phone.page, "Play a friendly match")
    tap(phone.page, "Invite")
    expect(phone.page.get_by_text("You have invited Bob, to 5")).to_be_visible()
    phone.of("Bob").get_by_role("button", name="Accept").dblclick(delay=150)
    expect(phone.headline).to_have_text("Corner, against Ann, to 5")
    tap(desk, "Result")
    tap(desk, "Choose a table")
    tap(desk, "Call it there")
    expect(phone.headline).to_have_text("Window, against Ann, to 5")
    phone.report("Bob")
    tap(phone.of("Ann"), "That is wrong")
    expect(desk.locator("#notes")).to_contain_text("Bob says that Bob beat Ann, and Ann says")
    check(desk, "director-dispute")
    enter(desk, "Enter the result", "Ann")
    expect(desk.locator("#notes")).to_be_empty()

    desk.get_by_role("link", name="2 here").click()
    expect(desk.get_by_role("heading", name="2 here")).to_be_visible()  # both pages have the box
    desk.get_by_label("Find a name").press("c")
    desk.get_by_label("Cy").dispatch_event("click")  # a change, with the keyboard left where it is
    expect(phone.headline).to_have_text("Play Cy now?")
    tap(phone.page, "Play now")
    check(phone.page, "me-offer")
    tap(phone.of("Cy"), "Play now")
    phone.of("Ann")
    expect(phone.headline).to_have_text("Corner, against Cy, to 7")
    expect(desk.get_by_role("heading", name="3 here")).to_be_visible()
    desk.keyboard.type("y")
    expect(desk.get_by_label("Find a name")).to_have_value("cy")
    desk.get_by_label("Find a name").fill("")
    desk.get_by_label("Dörte").check()
    go(desk, "now")
    tap(desk, "Call it")
    expect(desk.locator(".seat:not(.empty)")).to_have_count(2)
    desk.get_by_label("Find a name").fill("dorte")
    expect(desk.locator(".seat:visible")).to_have_count(1)
    check(desk, "director-now")
    go(desk, "event/1")
    enter(desk, "Bob v Dörte Window · to 7", "Dörte")
    expect(desk.get_by_text("Dörte beat Bob")).to_be_visible()
    check(desk, "director-league")
    tap(desk, "Undo")
    expect(desk.locator(".changes")).to_contain_text("Undo the result that Dörte beat Bob.")
    expect(desk.locator(".changes")).to_contain_text("Bob v Dörte play at Window, to 7.")
    tap(desk, "Confirm")
    expect(desk.locator(".changes")).to_have_count(0)
    expect(desk.get_by_text("Bob v Dörte")).to_be_visible()

    go(desk, "player/1")
    tap(desk, "Phone link")
    expect(desk.locator(".qr")).to_have_js_property("complete", True)
    check(desk, "director-link")
    for _ in range(2):
        tap(desk, "Revoke")
    expect(phone.page.get_by_role("alert")).to_contain_text("This link does not work")
    go(desk, "links")
    expect(desk.locator(".qr")).to_have_count(4)


def test_the_director_imports_a_workbook_repairs_it_and_is_asked_first(browser, club, problems):
    rows = [["Name", "Rating", "Now"], ["Jo Lee", 1400, 1610], ["Jo Lee", 1450, 1380]]
    file = {"name": "club.xlsx", "mimeType": "application/zip", "buffer": workbook(rows)}
    desk = director(browser, club, problems)
    go(desk, "players")
    for repairing in False, True:
        desk.get_by_label("Import a list").set_input_files(file)
        expect(desk.get_by_role("dialog")).to_contain_text("several people of one name: Jo Lee")
        if repairing:
            desk.get_by_text("Choose the columns").click()
            desk.locator("select[name=rating]").select_option("3. Now: 1610")
            desk.get_by_label("Correct 2 members").check()
            check(desk, "director-import")
        tap(desk, "Import")
        expect(desk.locator("#view tbody tr").first).to_contain_text(
            "1610" if repairing else "1450"
        )
    desk.get_by_label("Find a name").fill("no. 2")
    expect(desk.locator("tbody tr:visible")).to_have_count(1)
    desk.get_by_role("link", name="Jo Lee (no. 2)").click()
    tap(desk, "Change")
    tap(desk, "Remove")
    tap(desk, "Cancel")
    desk.get_by_label("Has left the club").check()
    check(desk, "director-member")
    tap(desk, "Save")
    expect(desk.get_by_text("has left")).to_be_visible()

    desk.clock.install()
    go(desk, "event/9")
    expect(desk.get_by_role("alert")).to_contain_text("There is no event 9.")
    desk.clock.run_for(30_000)
    tap(desk, "OK")
    expect(desk.get_by_role("alert")).to_have_count(0)


def test_the_bracket_tells_the_truth_about_an_event_that_went_wrong(browser, club, problems):
    firsts = "Andreas", "Annabel", "Alexandra"
    names = [f"{first} Schneider" for first in firsts] + ["Bob", "Cy", "Di", "Ed", "Fay"]
    club.start_event(names, format="groups")
    for fixture in (f for f in club.get("events/1")["fixtures"] if f["group"]):
        club.enter(fixture["key"], score=[7, fixture["round"]])
    club.enter("main.1.1", forfeit=True)
    desk = director(browser, club, problems)
    go(desk, "event/1")
    gave = club.fixture("main.1.1")["given_by"]
    expect(desk.locator('[data-key="main.1.1"]')).to_contain_text(
        club.get("events/1")["short_names"][str(gave)] + "forfeit"
    )
    club.confirm(
        "events/1/entrants", players=club.fixture("main.1.2")["players"][:1], present=False
    )
    tap(desk, "End it here")
    tap(desk, "Confirm")
    expect(desk.locator('[data-key="main.2.1"]')).to_contain_text("not played")
    expect(desk.locator('[data-key="main.1.2"] .withdrawn + .word')).to_have_text("walkover")
    expect(desk.locator(".honours")).to_have_count(0)
    check(desk, "director-groups")
    with desk.expect_download() as download:
        desk.get_by_role("link", name="Web page").click()
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    expect(page.get_by_text("(forfeit) lost to")).to_be_visible()
    look(page, "results-page")


def test_the_tv_keeps_to_tonight_and_shows_the_live_boards(browser, club, problems):
    box = club.box()
    club.start_event(["Ann", "Bob"], name="Tonight")
    for week in range(5, 10):
        club.post("events", name="Later", date=str(date.today() + timedelta(weeks=week)))
    booked(box)
    play_on(box, 9)
    tv = browser.new_page(viewport={"width": 1920, "height": 1080})
    tv.clock.install()
    tv.goto(f"{club.url}/tv")
    expect(tv.locator("#title")).to_have_text("Tonight")
    expect(tv.locator("#floor .score").first).to_have_text("0")
    tv.clock.run_for(12_000)
    expect(tv.locator("#slide .checker")).to_have_count(30)
    look(tv, "tv-boards")
    club.enter("main.1.1")
    expect(tv.locator(".honours .first")).to_be_visible()
    tv.clock.run_for(12_000)
    expect(tv.locator("#title")).to_have_text("Tonight")


def test_the_director_takes_back_entries_shortens_the_matches_and_replaces_a_box(
    browser, club, problems
):
    club.box()
    club.start_event(["Ann", "Bob", "Cy", "Di", "Ed"], format="swiss")
    club.post("members", name="Late")
    club.post("events", name="Next year", date=str(date.today() + timedelta(days=400)))
    drawn, desk = club.get("events/1"), director(browser, club, problems)
    go(desk, "event/1")
    desk.get_by_text("Late entries and withdrawals").click()
    waiting = club.overview["next"][0]["names"][0]
    for name, said in (waiting, "walkover"), ("Late", "v Late"):
        for _ in range(2):
            desk.get_by_role("checkbox", name=name).click()
            expect(desk.locator(".changes")).to_contain_text(said)
            check(desk, "director-entry")
            with desk.expect_response(lambda response: response.request.method == "POST"):
                tap(desk, "Confirm")  # the dialog closes before the change is stored
            expect(desk.get_by_role("dialog")).to_have_count(0)
            undo = club.get("events/1")
            expect(desk.locator(".swiss").get_by_text(said.removeprefix("v "))).to_have_count(
                sum(said in fixture["told"] for fixture in undo["fixtures"])
            )
        assert undo["fixtures"] == drawn["fixtures"]

    tap(desk, "Change")
    desk.get_by_label("Match length").fill("3")
    tap(desk, "Save")
    expect(desk.locator(".swiss .date", has_text="to 3")).to_have_count(2)

    spare = club.box("Spare", approve=False)
    go(desk, "director")
    tap(desk, "Add a box")
    desk.get_by_label("The code").fill(until(lambda: spare.code))
    desk.get_by_label("The table's name").fill("TABLE 1")
    tap(desk, "Approve")
    expect(desk.locator(".changes")).to_contain_text("Table 1")
    check(desk, "director-replace")
    tap(desk, "Confirm")
    booked(spare)

    club.enter("main.1.2")
    go(desk, "season")
    expect(desk.get_by_role("heading", name=f"Season {date.today().year}")).to_be_visible()
    check(desk, "director-season")
    with desk.expect_download() as download:
        desk.get_by_role("link", name="All results as CSV").click()
    assert str(date.today()) in download.value.path().read_text(encoding="utf-8-sig")
