"""Through the API: the timetable, penalties, doubles, the desk, and the offers that acts make."""

from datetime import datetime, timedelta

from companion.club.server.applicants import Applicants
from tests.club.server.test_tables import booked, play_out
from tests.club.test_api import FOUR, Box, refusal, replan
from tests.club.test_phones import called, says, send
from tests.support.club_process import until


def hours_on(hours):
    return (datetime.now() + timedelta(hours=hours)).isoformat(timespec="minutes")


def test_matches_wait_for_their_start_and_for_the_end_of_a_break(club):
    times = {
        "starts": [{"at": hours_on(1)}],
        "breaks": [{"begins": hours_on(2), "ends": hours_on(3)}],
    }
    club.start_event(FOUR, consolation=False, **times)
    assert (called(club), len(club.overview["later"])) == ([], 2)
    assert says(club.phone(1)).startswith(f"At {times['starts'][0]['at'][11:]}")
    club.hours_on = 1.5
    until(lambda: len(called(club)) == 2)
    club.enter("main.1.1")
    [slow] = club.overview["holding_up"]
    assert (slow["match"]["key"], slow["waiting"]) == ("main.1.2", 1)
    club.hours_on = 2.5
    club.enter("main.1.2")
    assert called(club) == []
    club.hours_on = 3.5
    until(lambda: called(club))


def test_a_penalty_and_a_reserve_for_the_match_reach_the_box(club):
    box = club.box()
    clock = {"clock": True, "reserve_per_point": 0, "reserve_per_match": 600}
    club.start_event(FOUR[:2], terms={"length": 3, **clock})
    booked(box)
    assert "enter a forfeit" in refusal(club, "events/1/penalty", key="main.1.1", late=1, points=3)
    club.post("events/1/penalty", key="main.1.1", late=1, points=2)
    assert says(club.phone(1)) == "Table 1, against Bob, to 3, from 0\u20132"
    too_low = {"key": "main.1.1", "winner": 1, "loser": 2, "score": [3, 1]}
    assert "Bob began on 2" in refusal(club, "events/1/result", **too_low)
    until(lambda: box.listen() or (box.table.booking and any(box.table.booking.score)))
    assert box.table.booking.time_control.reserve == 600
    play_out(box)
    record = club.get(f"records/{until(lambda: club.fixture('main.1.1')['record'])}")
    assert dict(zip(record["names"], record["games"][0]["score"], strict=True)) == {
        "Ann": 0,
        "Bob": 2,
    }


def test_a_team_is_called_when_both_are_free_and_either_reports(club):
    club.start_event(FOUR[:2], name="Singles", rated=False)
    club.upload("members/import", b"Cy\nDi")
    club.post("events", name="Doubles", doubles=True)
    club.post("events/2/entrants", teams=[[1, 3], [4, 2]])
    assert "another team" in refusal(club, "events/2/entrants", teams=[[1, 2]])
    club.post("events/2/draw")
    assert [len(names[0]) for names in called(club)] == [3]
    club.enter("main.1.1")
    assert says(club.phone(3)) == "Any board, against Bob & Di, to 7"
    for member, won in (3, True), (1, True), (4, False):
        assert not club.get("events/2")["finished"]
        assert send(club.phone(member), "result", event=2, key="main.1.1", won=won) is None
    assert club.fixture("main.1.1", 2)["told"] == "Ann & Cy beat Bob & Di"
    assert {member["rating"] for member in club.get("members")} == {1500}
    assert "Ann & Cy" in club.client.get("events/2/results.csv").text
    replan(club, rated=True)
    assert len({member["rating"] for member in club.get("members")}) == 3
    assert [row["events"] for row in club.get("season")["table"]] == [1, 1]


def test_only_the_director_sees_money_and_undo_leaves_it_alone(club):
    club.start_event(FOUR)
    pool = {"id": 1, "name": "Entry", "fee": 987_600, "shares": {"main": [100]}}
    club.post("events/1/desk", pools=[pool])
    club.enter("main.1.1")
    club.post("events/1/paid", pool=1, players=[1, 2])
    club.confirm("events/1/undo")
    assert club.get("events/1/desk")["pools"][0]["account"]["owed"] == {"3": 987_600, "4": 987_600}
    assert "holds money" in refusal(club, "events/1/desk", pools=[])
    for path in "state", "me", "events/1", "events/1/results.html", "events/1/desk", "members/1":
        assert "9876" not in club.phone(1).get(path).text


def test_a_withdrawal_offers_the_other_events_of_the_evening(club):
    for plan in {"name": "Main"}, {"name": "Blitz"}, {"name": "Winter", "format": "league"}:
        club.start_event(FOUR, **plan)
    leaving = {"players": [1], "present": False}
    assert club.post("events/1/entrants", **leaving)["offer"] == "Take them out of Blitz too"
    assert "Blitz: Ann leaves." in club.confirm("events/1/entrants", **leaving, take_offer=True)
    assert [club.get(f"events/{n}")["withdrawn"] for n in (1, 2, 3)] == [[1], [1], []]


def test_a_corrected_swiss_result_offers_a_new_pairing_at_plain_boards(club):
    for name in "T1", "T2":
        club.post("tables", name=name)
    club.start_event(FOUR, format="swiss")
    club.enter("main.1.1")
    club.enter("main.1.2")
    before, (one, other) = called(club), club.fixture("main.1.1")["players"]
    shown = club.post("events/1/result", key="main.1.1", winner=other, loser=one)
    assert "pair them afresh" in shown["offer"] and "stay as they are" in shown["changes"][-1]
    assert "called off" in club.enter("main.1.1", side=1, take_offer=True)[0]
    assert {*map(frozenset, called(club))}.isdisjoint(map(frozenset, before))


def test_a_result_keeps_the_day_of_its_call(club):
    club.start_event(FOUR[:2])
    day = club.overview["today"]
    club.hours_on = 72
    club.enter("main.1.1")
    assert club.fixture("main.1.1")["date"] == day != club.overview["today"]
    club.enter("main.1.1", date="2020-02-02")
    assert club.fixture("main.1.1")["date"] == "2020-02-02"


def test_a_link_outlasts_hiding_and_a_name_corrected_since_the_backup(club):
    club.post("members", name="Anne")
    backup, phone = club.client.get("backup").content, club.phone(1)
    for hidden in True, False:
        club.post("members/1", name="Ann", hidden=hidden)
        assert phone.get("me").is_success != hidden
    club.post("members", name="New")
    club.phone(2)
    club.upload("restore", backup).raise_for_status()
    assert phone.get("me").is_success
    assert club.get("notes")[0]["text"].endswith("their links have ended: New.")


def test_rows_are_left_out_and_any_earlier_imports_people_removed(club):
    club.upload("members/import", b"Wrong\nAnn")
    assert club.upload("members/import?skip=2", b"Ann\nBob\nCy").json()["added"] == ["Bob"]
    assert club.upload("members/import?dry_run=true", b"Ann\nBob").json()["removable"] == {
        "1": "Wrong"
    }
    assert club.upload("members/import?drop=2", b"Ann\nBob").is_client_error
    club.upload("members/import?drop=1", b"Ann\nBob").raise_for_status()
    assert [member["name"] for member in club.get("members")] == ["Ann", "Bob"]


def test_a_crowd_of_strangers_keeps_no_box_out(club):
    with club.visitor() as stranger:
        for number in range(260):
            stranger.headers["Authorization"] = f"Bearer {number:032}"
            stranger.post("table/report", json={"free": True})
    assert Box(club, "Real").report()["table"] == "Real"
    applicants = Applicants(lambda: 0)
    code = applicants.code("real", "10.0.0.2")
    for number in range(4200):
        applicants.code(str(number), "10.0.0.66")
    assert applicants.key_of(code) == "real"
