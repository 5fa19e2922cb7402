"""Members' phones, presence, leagues and friendly matches, through the API."""

from datetime import date, timedelta

import pytest

from tests.club.test_api import FOUR, Box, refusal, replan, sheet
from tests.support.club_process import until


def says(phone):
    return phone.get("me").json()["headline"]


def send(phone, act, **body):
    response = phone.post(f"me/{act}", json=body)
    return response.json()["detail"] if response.is_error else None


def called(club):
    overview = club.overview
    matches = [table["match"] for table in overview["tables"]] + overview["next"]
    return [match["names"] for match in matches if match and match["called"]]


def everyone_is(club, here):
    club.post("members/presence", players=[m["id"] for m in club.get("members")], here=here)


@pytest.fixture
def phones(club):
    """Of Ann, Bob, Cy and Di in a knock-out. Ann meets Di at the only table."""
    club.upload("members/import", b"Name,Rating\nAnn,1800\nBob,1700\nCy,1600\nDi,1500")
    club.post("tables", name="Table 3")
    club.start_event(FOUR, seeded=True, consolation=False)
    return [club.phone(member) for member in (1, 2, 3, 4)]


MATCH = {"event": 1, "key": "main.1.1"}


def test_a_result_counts_when_the_opponent_confirms_it(club, phones):
    ann, bob, _, di = phones
    assert (says(ann), says(bob)) == (
        "Table 3, against Di, to 7",
        "Waiting for a table, against Cy, to 7",
    )
    assert "at most 6 points" in send(ann, "result", **MATCH, won=True, points=7)
    for _ in range(2):  # saying it twice confirms nothing
        assert not send(ann, "result", **MATCH, won=True, points=3)
    assert (says(ann), club.fixture("main.1.1")["winner"]) == ("Waiting for Di to confirm", None)
    assert not send(di, "result", **MATCH, won=False)
    assert club.fixture("main.1.1")["told"] == "Ann beat Di 7\u20133"
    assert (says(ann), says(di)) == ("Waiting for the winner of Bob v Cy", "No match for you now")
    assert "settled already" in send(di, "result", **MATCH, won=True)


@pytest.mark.parametrize("answer", [{"won": True}, {"won": False, "points": 5}, None])
def test_a_disagreement_goes_to_the_director_and_frees_the_table(club, phones, answer):
    ann, _, _, di = phones
    send(ann, "result", **MATCH, won=True, points=3)
    send(di, "result" if answer else "object", **MATCH, **answer or {})
    (note,) = club.get("notes")
    assert "Ann says that Ann beat Di 7-3, and Di says that" in note["text"]
    assert (says(di), called(club)) == ("Waiting for the director", [["Bob", "Cy"]])
    club.enter(note["match"]["key"], side=1)
    assert (club.get("notes"), di.get("me").json()["matches"]) == ([], [])


def test_a_phone_acts_for_nobody_else_and_not_once_it_is_revoked(club, phones):
    ann, bob, *_ = phones
    send(ann, "result", **MATCH, won=True)
    for act, more in ("result", {"won": False}), ("object", {}):
        assert send(bob, act, **MATCH, **more) == "that is not your match"
    assert "no such friendly" in send(ann, "cancel", **MATCH)
    assert "takes no entries" in send(ann, "entry", event=1, entered=False)
    assert bob.post("me/presence", json={"here": False, "players": [1]}).status_code == 422
    secret, backup = bob.cookies["club-member"], club.client.get("backup").content
    for path in "state", "members", "members/2", "events/1", "members.csv":
        assert secret not in ann.get(path).text
    club.post("members/2/revoke")
    club.upload("restore", backup).raise_for_status()
    club.post("members/3", name="Cy", hidden=True)
    statuses = [client.get("me").status_code for client in (*phones, club.visitor())]
    assert statuses == [200, 401, 401, 200, 401]


def test_someone_who_checks_out_is_waited_for_and_not_called(club, phones):
    ann, bob, _, di = phones
    send(di, "presence", here=False)
    assert (says(ann), called(club)) == ("Waiting for Di, who is not here", [["Bob", "Cy"]])
    assert [match["away"] for match in club.overview["held"]] == [["Di"]]
    club.enter("main.1.2")
    for off in True, False:
        club.confirm("events/1/put-off", key="main.1.1", off=off)
    assert called(club) == []
    send(di, "presence", here=True)
    assert called(club) == [["Ann", "Di"]]
    club.hours_on = 13
    until(lambda: says(bob) == "You are not checked in")
    assert called(club) == []


def test_the_director_puts_a_match_on_a_chosen_table(club, phones):
    assert club.confirm("events/1/seat", key="main.1.2", table=1) == [
        "Ann v Di is called off at Table 3."
    ]
    assert called(club) == [["Bob", "Cy"]]
    send(phones[3], "presence", here=False)
    assert refusal(club, "events/1/seat", key="main.1.1", table=1) == "Di is not checked in"


def test_a_box_is_used_before_a_plain_board(club):
    club.post("tables", name="Corner")
    box = Box(club, "T1")
    box.report()
    club.start_event(FOUR[:2], format="double")
    ticket = box.report()["booking"]["ticket"]
    box.report(free=False, ticket=ticket)
    club.enter("main.1.1", forfeit=True)  # while the box is still calling them
    assert [bool(table["match"]) for table in club.overview["tables"]] == [False, True]


def test_an_event_that_is_drawn_ahead_is_not_called_before_its_day(club):
    club.start_event(FOUR[:2], date=str(date.today() + timedelta(2)))
    for hours, calls in (0, 0), (48, 1):
        club.hours_on = hours
        everyone_is(club, True)
        assert len(called(club)) == calls


def test_with_no_tables_a_call_stays_until_its_match_is_over(club):
    club.start_event(FOUR, format="round-robin", date=str(date.today() - timedelta(7)))
    first = called(club)
    club.start_event(FOUR[:3])
    assert called(club) == first and len(first) == 2


@pytest.mark.parametrize("interruption", ["redraw", "put-off", "called_too"])
def test_a_changed_length_holds_for_a_match_that_is_called_again(club, phones, interruption):
    if interruption == "called_too":
        plan = club.get("events/1")["plan"] | {"terms": {"length": 3}}
        club.confirm("events/1/plan", plan=plan, called_too=True)
    elif interruption == "redraw":
        club.confirm("events/1/undraw")
        replan(club, terms={"length": 3})
        club.post("events/1/draw")
    else:
        club.enter("main.1.2")
        club.confirm("events/1/put-off", key="main.1.1")
        replan(club, terms={"length": 3})
        club.confirm("events/1/put-off", key="main.1.1", off=False)
    assert says(phones[0]) == "Table 3, against Di, to 3"


def test_a_league_is_played_over_weeks_by_whoever_is_there(club):
    club.post("tables", name="Corner")
    club.start_event(FOUR, format="league")
    assert called(club) == []
    club.post("members/presence", players=[2, 4])
    bob, di, match = club.phone(2), club.phone(4), {"event": 1, "key": "group.0.2-4"}
    assert (called(club), says(bob)) == ([], "Play Di now?")
    send(bob, "reply", **match, yes=True)
    assert (called(club), says(bob)) == ([], "Waiting for Di to say yes")
    for _ in "called, and given up", "called after all":
        for phone in bob, di:
            send(phone, "reply", **match, yes=True)
        assert called(club) == [["Bob", "Di"]]
        send(di, "reply", **match, yes=False)
        assert (called(club), club.overview["offered"]) == ([], [])
    assert send(club.phone(1), "reply", **match, yes=True) == "that is not your match"
    club.enter("group.0.2-4")
    club.hours_on = 7 * 24
    later = str(date.today() + timedelta(7))
    club.post("events", name="Tonight", date=later)
    club.post("events/2/entrants", players=[1, 2])
    club.post("members/presence", players=[3])
    assert club.overview["offered"] == []  # Ann and Bob are about to be drawn
    club.post("members/presence", players=[4])
    club.enter("group.0.3-4")
    assert [row[8] for row in sheet(club, "events/1/results.csv")[1:]] == [str(date.today()), later]


def test_a_friendly_match_needs_both_and_is_rated_but_is_no_part_of_the_season(club):
    club.upload("members/import", b"Ann\nBob\nCy")
    ann, bob, cy = map(club.phone, (1, 2, 3))
    assert send(ann, "invite", opponent=2, length=5) == "Ann is not checked in"
    everyone_is(club, True)
    send(ann, "invite", opponent=2, length=5)
    send(cy, "invite", opponent=1, length=5)
    assert called(club) == []
    for _ in "a double", "tap":
        assert send(bob, "accept", opponent=1) is None
    assert says(ann) == "Any board, against Bob, to 5"
    assert bob.get("me").json()["invitations"] == []
    match = {key: ann.get("me").json()["matches"][0][key] for key in ("event", "key")}
    assert send(cy, "cancel", **match) == "that is not your match"
    send(ann, "result", **match, won=True)
    send(bob, "result", **match, won=False)
    assert (club.get("members/1")["rating"], club.get("season")["table"]) == (1522.36, [])
    send(ann, "invite", opponent=3, length=5)
    assert called(club) == [["Cy", "Ann"]]
    club.hours_on = 48
    everyone_is(club, True)
    assert (called(club), says(cy)) == ([], "No match for you now")
    late = {key: cy.get("me").json()["matches"][0][key] for key in ("event", "key")}
    for phone, won in (cy, True), (ann, False):
        assert send(phone, "result", **late, won=won) is None
    assert [match["date"] for match in club.get("members/3")["matches"]] == [str(date.today())]


def test_after_a_restore_those_playing_at_a_box_are_not_called_elsewhere(club):
    box = Box(club, "T1")
    club.post("tables", name="Corner", open=False)
    club.start_event(FOUR[:2])
    backup = club.client.get("backup").content
    booking = box.report()["booking"]
    live = {"names": booking["names"], "score": [0, 0], "length": 7, "turn": 1, "board": None}
    live |= {"player": 0, "light": 0, "dice": None, "flagged": False}
    live |= {"cube": {"value": 1, "owner": None, "offer": None}}
    box.report(free=False, ticket=booking["ticket"], begun=True, live=live)
    club.upload("restore", backup).raise_for_status()
    club.post("tables/2", name="Corner")
    assert called(club) == []
    box.deliver(booking)
    box.report()
    assert called(club) == [] and club.get("notes")[0]["kind"] == "conflict"
