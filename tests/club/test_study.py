"""Analysing the club's records. SCREENSHOTS names a folder."""

from playwright.sync_api import expect

from companion.club.messages import Booking
from companion.club.server.record_index import RecordIndex
from companion.club.server.rows import Ticket
from companion.club.server.running_club import RunningClub
from companion.matchfiles.analysis.judging import analyse
from companion.referee.inputs import BothPressed, Key, Press
from companion.rules.match import Player
from companion.storage.analyses import Analyses
from tests.club.server.test_tables import SHORT, TWO, booked, listen_until, play_out
from tests.support.browsing import look, visit
from tests.support.true_match import true_match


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
    expect(page.get_by_text("to go")).to_be_hidden()
    look(page, "club-pr")
    prs = {player.name: player.pr for player in analyse(match, plies=2).players}
    assert {name: club.get(f"members/{n}/performance")["pr"] for name, n in members.items()} == prs
    assert prs["Ann"] != prs["Bob"]
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("button", name="Analysis").click()
    expect(page.locator("#performance")).to_contain_text("Checker play")
    expect(page.get_by_role("button", name="Review")).to_be_hidden()


def test_records_are_read_once_for_a_players_page_and_a_few_at_a_time(tmp_path, gnubg):
    matches = {f"club-{n}": true_match(n, games=1, turns=4) for n in range(3)}
    analyses = Analyses(tmp_path)
    with RunningClub(tmp_path) as club:
        with club.changing() as store:
            for ticket, match in matches.items():
                booking = Booking(ticket=ticket, names=match.names[::-1], match={}, clock={})
                store.add_ticket(Ticket(ticket, 0, 1, ticket, (7, 8), True, booking))
                store.release(ticket)
                store.add_record(ticket, match)
        index, tickets = RecordIndex(club, analyses), [*matches]
        for count in 1, 2, 3:
            assert [entry.ticket for entry in index.look_up(tickets, 0)] == tickets[-count:]
    # The club's file is closed now, so no record can be read again.
    with next(analyses.folder.glob("*.jsonl")).open("ab") as file:
        file.write(b'\n["cut off')
    made = analyses.made(matches["club-1"], 0)
    for _ in range(2):
        first, second, _ = RecordIndex(club, analyses).look_up(tickets, 0)
        assert (first.members, first.figures) == ((8, 7), ())
        assert second.figures == tuple((player.pr, player.decisions) for player in made.players)
    next(analyses.folder.glob("*.json")).unlink()
    assert not RecordIndex(club, analyses).look_up(tickets, 0)[1].figures
