"""Analysing the club's records. SCREENSHOTS names a folder."""

from playwright.sync_api import expect

from companion.matchfiles.analysis import analyse
from companion.referee.inputs import BothPressed, Key, Press
from companion.rules.match import Player
from tests.club.server.test_tables import SHORT, TWO, booked, listen_until, play_out
from tests.support.browsing import look, visit


def test_a_players_page_shows_their_own_pr_whichever_side_they_sat(browser, club, problems, gnubg):
    box = club.box()
    club.start_event(TWO, terms=SHORT)
    booked(box)
    booking = tuple(club.overview["tables"][0]["match"]["names"])
    box.tell(BothPressed(Key.PLAY), Press(Key.PLAY, Player.B), Press(Key.PLAY, Player.B))
    box.tell(Press(Key.PLAY, Player.A))
    number = box.service.match
    play_out(box)
    match = box.archive.journal.match(number)
    assert match.names == booking[::-1]
    members = {member["name"]: member["id"] for member in club.get("members")}
    listen_until(box, lambda: club.get(f"members/{members['Ann']}/performance")["unanalysed"])

    page = visit(browser, f"{club.url}/#player/{members['Ann']}", 390, 844, problems)
    page.get_by_role("button", name="Analyse 1 record").click()
    expect(page.locator(".graph circle")).to_have_count(1)
    look(page, "club-pr")
    prs = {player.name: player.pr for player in analyse(match, plies=0).players}
    assert {name: club.get(f"members/{n}/performance")["pr"] for name, n in members.items()} == prs
    assert prs["Ann"] != prs["Bob"]
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("button", name="Analysis").click()
    expect(page.locator("#performance")).to_contain_text("Checker play")
    expect(page.get_by_role("button", name="Review")).to_be_hidden()
