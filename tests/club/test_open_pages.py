"""In Chromium: a weekend open from its plan to its prize list, and the pages by keyboard."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.club.test_members_pages import check, director, go
from tests.club.test_pages import enter, tap
from tests.support.browsing import look
from tests.support.club_process import until

FIRST = "Ada", "Ben", "Cleo", "Dag", "Eve", "Finn", "Gus", "Hana"
LAST = "Alder", "Birch", "Cedar", "Elm", "Fir", "Larch", "Oak", "Yew"
NAMES = [f"{first} {last}" for first in FIRST for last in LAST]


def play(club, most=1000):
    """Whatever is called, with the first named winning."""
    for _ in range(most):
        if not (calls := club.club.snapshot.calls):
            return
        call = calls[0]
        body = {"key": call.key, "winner": call.pair[0], "loser": call.pair[1]}
        club.confirm(f"events/{call.event}/result", **body, score=[call.length, 2])


def done(page, words):
    expect(page.get_by_role("status")).to_have_text(words)


def plan_the_open(desk):
    tomorrow = date.today() + timedelta(1)
    go(desk, "events")
    tap(desk, "New event")
    desk.get_by_label("Name").fill("Winter Open")
    for label in "Last chance", "A match for third place":
        desk.get_by_label(label, exact=True).check()
    desk.get_by_label("Places kept for re-entries").fill("4")
    desk.get_by_text("Start times and breaks").click()
    tap(desk, "Add a start time")
    desk.get_by_label("Starts at").fill(f"{tomorrow}T23:00")
    desk.locator(".variation").get_by_label("Flight").select_option("Main")
    desk.locator(".variation").get_by_label("Round").select_option("The last but two")
    check(desk, "open-plan")
    tap(desk, "Create")
    tap(desk, "Check everyone in")
    expect(desk.get_by_role("heading", name="64 checked in")).to_be_visible()


def take_the_money(desk):
    desk.get_by_role("link", name="Desk").click()
    tap(desk, "Fees and prizes")
    given = {"Fee": "40", "For a re-entry": "25.50", "Main:": "35, 20, 12.5, 7.5"}
    for label, text in (given | {"Consolation:": "12, 6", "Last chance:": "7"}).items():
        desk.get_by_label(label).fill(text)
    tap(desk, "Add a side pool")
    desk.get_by_label("Fee").last.fill("15")
    check(desk, "open-pools")
    tap(desk, "Save")
    tap(desk, "All 64 have paid")
    for count, name in enumerate(NAMES[:5], 1):
        desk.locator(".payments").last.get_by_label(name).check()
        expect(desk.get_by_text(f"Side pool, 15 each: {count} paid")).to_be_visible()
    desk.get_by_role("link", name="The event").click()


def test_a_weekend_open_down_to_its_prize_list(browser, club, problems):
    club.upload("members/import", "\n".join(NAMES).encode())
    desk = director(browser, club, problems)
    go(desk, "director")
    tap(desk, "Name and colour")
    desk.get_by_label("The club's name").fill("Harbour <b>Club")
    desk.get_by_label("Its colour").fill("#1040a0")
    tap(desk, "Save")
    expect(desk).to_have_title("Harbour <b>Club")
    plan_the_open(desk)
    take_the_money(desk)
    tap(desk, "Make the draw")
    tap(desk, "Edit the draw")
    tap(desk, "Swap them")
    tap(desk, "Confirm")
    done(desk, "They have changed places.")

    late = club.overview["next"][0]
    match = f"{late['title']}: {' v '.join(late['names'])}"
    tap(desk, match)
    tap(desk, "Late penalty")
    desk.get_by_label("Points for the opponent").fill("2")
    tap(desk, "Give the penalty")
    expect(desk.locator(f'[data-key="{late["key"]}"]')).to_contain_text("from 0\u20132")
    enter(desk, match, late["names"][1], "3")
    done(desk, "The result is saved.")
    play(club, most=2)
    event = club.get("events/1")
    desk.get_by_text("Re-entries: 4 places left").click()
    for player in event["may_re_enter"]:
        desk.locator("details[open]").get_by_label(event["names"][str(player)]).click()
        tap(desk, "Confirm")
        expect(
            desk.locator("details[open]").get_by_label(event["names"][str(player)])
        ).to_be_checked()
    expect(desk.get_by_text("Re-entries: 1 place left")).to_be_visible()
    check(desk, "open-re-entries")
    go(desk, "now")
    desk.get_by_text("Holding up the draw").click()
    check(desk, "open-now")
    desk.get_by_role("link", name="The places kept for re-entries").click()
    tap(desk, "Close the re-entries")
    tap(desk, "Confirm")
    done(desk, "The re-entries are closed.")

    go(desk, "events")
    tap(desk, "New event")
    desk.get_by_label("Name").fill("Doubles")
    desk.get_by_text("Doubles, rating and ties").click()
    desk.get_by_label("Doubles: teams of two").check()
    tap(desk, "Create")
    for count in 1, 2:
        tap(desk, "Add a team")
        tap(desk, "Add")
        expect(desk.get_by_role("heading", name=f"{count} entered")).to_be_visible()
    play(club)
    tap(desk, "Make the draw")
    enter(
        desk,
        "Main final: " + " v ".join(until(lambda: club.overview["next"])[0]["names"]),
        "Ada Alder & Ada Birch",
    )
    expect(desk.locator(".honours .first")).to_have_text("WinnerAda Alder & Ada Birch")
    assert {match["title"] for match in club.overview["later"]} == {"Main quarter-final"}

    club.hours_on = 48
    until(lambda: not club.overview["here"])
    go(desk, "event/1")
    expect(desk.get_by_role("button", name="Check in all")).to_be_visible()
    assert desk.evaluate("document.querySelector('.scroller').scrollLeft") > 500
    look(desk, "open-second-day")
    desk.get_by_role("button", name="Check in all").click()
    done(desk, "They are all checked in.")
    go(desk, "season")
    play(club)
    go(desk, "event/1")
    desk.get_by_text("Final places").click()
    expect(desk.locator(".honours div")).to_have_count(5)
    check(desk, "open-places")
    go(desk, "desk/1")
    expect(desk.get_by_text("2,560 taken · 76.50 still owed")).to_be_visible()
    tap(desk, "All 3 have paid")
    expect(desk.locator(".total")).to_have_text(["2,636.50", "75"])
    look(desk, "open-prizes")
    prizes = desk.locator(".prizes tbody tr:not(:last-child) td:last-child").all_inner_texts()
    assert sum(float(amount.replace(",", "")) for amount in prizes) == 64 * 40 + 3 * 25.5 + 5 * 15
    expect(desk.locator(".prizes").first).not_to_contain_text("The club")
    go(desk, "season")
    event = club.get("events/1")
    expect(desk.locator("tbody tr").first).to_contain_text(event["names"][str(event["winner"])])
    tap(desk, "Change the points")
    desk.get_by_label("For 1st, 2nd, 3rd").fill("100")
    desk.get_by_label("For each match won").fill("0")
    tap(desk, "Save")
    expect(desk.locator("tbody tr").first).to_contain_text("600")


def test_a_swiss_with_lives_by_keyboard_and_in_large_text(browser, club, problems):
    club.start_event(NAMES[:7], name="Lives", format="swiss", lives=2)
    play(club, most=2)
    club.start_event(NAMES[:8], name="Groups", format="groups")
    desk = director(browser, club, problems)
    go(desk, "event/1")
    expect(desk.locator(".swiss h2").first).to_contain_text("in play")
    desk.locator(".swiss button").first.focus()
    for key in "Enter", "Space", "Enter":
        desk.keyboard.press(key)
    done(desk, "The result is saved.")
    desk.get_by_text("Late entries and withdrawals").focus()
    desk.keyboard.press("Enter")
    desk.get_by_role("checkbox", name=NAMES[0]).focus()
    club.post("members", name="News")
    expect(desk.get_by_role("checkbox", name="News")).to_be_visible()
    desk.keyboard.press("Space")
    desk.get_by_label("Take them out of Groups too").check()
    expect(desk.locator(".changes")).to_contain_text(f"Groups: {NAMES[0]} leaves.")
    check(desk, "open-withdrawal")
    tap(desk, "Confirm")
    done(desk, "Taken out.")
    desk.get_by_text("Late entries and withdrawals").click()
    look(desk, "open-lives")
    play(club)
    desk.evaluate("document.documentElement.style.fontSize = '200%'")
    for where, text in (
        ("event/2", "goes on"),
        ("event/1", "Standings"),
        ("now", "Groups"),
        ("more", "Season"),
    ):
        go(desk, where)
        expect(desk.locator("#view").get_by_text(text).first).to_be_visible()
        look(desk, f"large-{where.replace('/', '-')}")
