import csv
import io
import re
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path
from random import Random

import pytest

from companion.club.messages import Delivery, Report
from companion.club.server.box_registry import BoxRegistry
from companion.rules.match import Ending, Game, Match, Player, Result, Rules
from companion.web.club import box_routes, director_routes, phone_routes, public_routes
from companion.web.common.access import Access

FOUR = ["Ann", "Bob", "Cy", "Di"]


def routes(club):
    guarded = [r for router in director_routes.routes(None, None, None) for r in router.routes]
    others = (
        public_routes.routes(club.club, None, Access("123456")).routes
        + box_routes.routes(None).routes
    )
    others += phone_routes.routes(None).routes
    return ([(min(route.methods), route.path) for route in found] for found in (guarded, others))


def refusal(club, path, **body):
    response = club.client.post(path, json=body)
    assert 400 <= response.status_code < 500
    return response.json()["detail"]


def sheet(club, path):
    return list(csv.reader(io.StringIO(club.client.get(path).content.decode("utf-8-sig"))))


class Box:
    """Speaks the link's messages by hand."""

    def __init__(self, club, name):
        self.client = club.visitor()
        self.client.headers["Authorization"] = f"Bearer {name:_<32}"
        club.post("tables/approve", code=self.report()["code"], name=name)

    def report(self, **more):
        return self.client.post("table/report", json={"free": True, **more}).json()

    def deliver(self, booking, length=7):
        game = Game(result=Result(Player.A, length, Ending.RESIGNED))
        match = Match(
            tuple(booking["names"]), Rules(length), (game,), (("Event", booking["match"]["event"]),)
        )
        body = Delivery(ticket=booking["ticket"], match=match).model_dump(mode="json")
        return self.client.post("table/record", json=body)


def test_only_the_director_changes_anything(club):
    guarded, others = routes(club)
    assert {path.split("/")[1] for method, path in others if method != "GET"} == {"table", "me"}
    phone = club.phone(club.post("members", name="Ann")["id"])
    for stranger in club.visitor(), Box(club, "T1").client, phone:
        for method, path in guarded:
            files = "/restore", "/members/import", "/members/columns"
            kind = "octet-stream" if path in files else "json"
            headers = {"Content-Type": f"application/{kind}"}
            url = path.replace("{number}", "1")[1:]
            assert stranger.request(method, url, content="{}", headers=headers).status_code == 401


def test_every_route_is_in_the_manual(club):
    manual = (Path(__file__).parents[2] / "docs/club-api.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(GET|POST) /api([^`?]+)", manual))
    assert {route for found in routes(club) for route in found} <= listed


def test_a_table_reports_only_its_own_match_and_only_once(club):
    one, other = Box(club, "T1"), Box(club, "T2")
    club.start_event(FOUR)
    booking = one.report()["booking"]
    assert other.deliver(booking).status_code == 403
    assert other.report(finished=[booking["ticket"]])["wanted"] == []
    assert one.report(finished=[booking["ticket"]])["wanted"] == [booking["ticket"]]
    assert one.deliver(booking).is_success
    again = booking | {"names": booking["names"][::-1]}
    assert (one.deliver(again).status_code, other.deliver(again).status_code) == (200, 403)
    winner = club.get(f"members/{club.fixture('main.1.1')['winner']}")
    assert (winner["name"], len(winner["matches"])) == (booking["names"][0], 1)
    club.post("tables/1/remove")
    assert one.deliver(booking).status_code == 401


def test_a_record_of_another_match_than_was_booked_decides_nothing(club):
    box, _ = Box(club, "T1"), club.start_event(FOUR)
    assert box.deliver(box.report()["booking"], length=1).is_success
    assert club.fixture("main.1.1")["winner"] is None and len(club.get("notes")) == 1


def replan(club, **changes):
    return club.confirm("events/1/plan", plan=club.get("events/1")["plan"] | changes)


def test_a_late_record_brings_the_length_that_was_really_played(club):
    box, _ = Box(club, "T1"), club.start_event(FOUR)
    booking = box.report()["booking"]
    club.enter("main.1.1", length=1)
    assert box.deliver(booking).is_success
    assert (club.fixture("main.1.1")["score"], club.fixture("main.1.1")["length"]) == ([7, 0], 7)


def test_a_match_that_goes_on_is_not_called_to_a_second_table(club):
    one, other = Box(club, "T1"), Box(club, "T2")
    club.start_event(FOUR[:3])
    ticket = one.report()["booking"]["ticket"]
    playing = {"free": False, "ticket": ticket, "begun": True}
    replan(club, name="Renamed")  # as the players sit down
    assert one.report(**playing)["booking"]["ticket"] == ticket
    club.enter("main.1.2")
    assert other.report()["booking"]["match"]["event"] == "Renamed, Main final"
    first, second = club.fixture("main.1.2")["players"]
    club.confirm("events/1/clear", key="main.1.2", winner=first, loser=second)
    assert (one.report(**playing)["booking"]["ticket"], other.report()["booking"]) == (ticket, None)


def test_a_box_that_is_approved_again_still_delivers(club):
    box, _ = Box(club, "T1"), club.start_event(FOUR)
    booking = box.report()["booking"]
    club.post("tables/1/remove")
    assert Box(club, "T1").deliver(booking).is_success
    assert club.fixture("main.1.1")["winner"] is None
    club.confirm("notes/1", use_table=True)
    assert club.fixture("main.1.1")["score"] == [7, 0]


def test_a_record_from_after_the_backup_goes_to_its_own_fixture_alone(club):
    club.start_event(FOUR[:2], format="double")
    box = Box(club, "T1")
    backup, booking = club.client.get("backup").content, box.report()["booking"]
    club.upload("restore", backup).raise_for_status()
    club.enter("main.1.1")
    assert box.deliver(booking).is_success
    club.confirm("notes/1", use_table=True)
    assert (club.fixture("main.1.1")["score"], club.fixture("final.1.1")["winner"]) == (
        [7, 0],
        None,
    )


def test_a_table_with_no_box_keeps_its_terms_and_gives_up_a_match_that_is_put_off(club):
    def seated():
        match = club.overview["tables"][0]["match"]
        return match and (match["key"], match["length"])

    club.post("tables", name="Corner")
    club.start_event(FOUR)
    replan(club, terms={"length": 3})
    assert seated() == ("main.1.1", 7)
    club.confirm("events/1/put-off", key="main.1.1")
    assert (seated(), len(club.overview["put_off"])) == (("main.1.2", 3), 1)
    club.enter("main.1.2")
    assert seated() is None and not club.get("events/1")["finished"]
    club.confirm("events/1/put-off", key="main.1.1", off=False)
    assert seated() == ("main.1.1", 3)


def test_an_event_that_is_ended_frees_its_players_and_invents_no_winner(club):
    club.post("tables", name="Corner")
    club.start_event(FOUR)
    for key in "main.1.1", "main.1.2", "main.2.1":
        club.enter(key)
    (line,) = club.confirm("events/1/end")
    assert line.startswith("Consolation final: not played") and line.endswith("is called off.")
    assert sorted(club.get("events/1")["honours"]) == ["Runner-up", "Winner"]
    club.start_event(FOUR)
    assert club.overview["tables"][0]["match"]["event"] == 2


def test_a_silent_box_keeps_its_match_and_gets_no_new_one(club):
    now = [0]
    registry, key = BoxRegistry(club.club, lambda: now[0]), "k" * 32
    registry.approve(registry.answer(key, Report(free=True)).code, "T1")
    club.start_event(FOUR)
    assert registry.answer(key, Report(free=True)).booking
    now[0] = 9
    registry.forget_silent_boxes()
    club.club.refresh()
    (table,) = club.overview["tables"]
    assert (table["state"], table["match"]["key"]) == ("offline", "main.1.1")
    club.enter("main.1.1")
    assert club.overview["tables"][0]["match"] is None


def test_a_correction_is_shown_before_it_is_made(club):
    club.post("tables", name="Corner")
    club.start_event(FOUR)
    assert [club.enter(key, score=[7, 3]) for key in ("main.1.1", "main.1.2", "main.2.1")] == [
        []
    ] * 3
    before = club.get("events/1")
    a, b, c, d = (before["names"][str(p)] for f in before["fixtures"][:2] for p in f["players"])
    first, second = before["fixtures"][0]["players"]
    body = {"key": "main.1.1", "winner": second, "loser": first}
    shown = club.post("events/1/result", **body)
    assert shown == {
        "done": False,
        "more": [],
        "offer": "",
        "changes": [
            f"Main final: {b} v {c}, in place of {a} beat {c} 7-3. That result is set aside.",
            f"Consolation final: {a} v {d}, in place of {b} v {d}. "
            "The match at Corner is called off.",
            f"Main semi-final: {b} beat {a}, in place of {a} beat {b} 7-3.",
            f"Winner: undecided, in place of {a}.",
            f"Runner-up: undecided, in place of {c}.",
        ],
    }
    assert not club.post("events/1/result", **body, confirmed=shown["changes"][:1])["done"]
    assert club.get("events/1") == before
    assert club.post("events/1/result", **body, confirmed=shown["changes"])["done"]
    assert len(club.get("events/1")["set_aside"]) == 1
    club.enter("main.1.1", score=[7, 3])
    assert club.get("events/1") | {"undo": ""} == before | {"undo": ""}


@pytest.mark.parametrize("kind", ["knockout", "double", "swiss", "round-robin"])
def test_nobody_has_two_matches_at_once_whatever_the_director_does(club, kind):
    rng, names = Random(kind), [f"P{number}" for number in range(7)]
    for number in range(5):
        club.post("tables", name=f"T{number}")
    club.start_event(names, format=kind)
    club.start_event(names[:5], format="round-robin")
    for step in range(200):
        overview = club.overview
        called = [table["match"] for table in overview["tables"] if table["match"]]
        players = [p for match in called + overview["next"] for p in match["players"]]
        assert len(players) == len(set(players))
        if not called:
            break
        decided = [f for f in club.get("events/1")["fixtures"] if f["how"] == "played"]
        if step < 20 and decided and rng.random() < 0.4:
            key, (one, other) = (wrong := rng.choice(decided))["key"], wrong["players"]
            club.confirm(
                f"events/1/{rng.choice(['result', 'clear'])}", key=key, winner=other, loser=one
            )
        elif step < 20 and rng.random() < 0.2:
            club.confirm(
                "events/2/entrants", players=[rng.randint(1, 5)], present=rng.random() < 0.5
            )
        else:
            club.enter((match := rng.choice(called))["key"], rng.randrange(2), match["event"])
    assert all(event["finished"] for event in overview["events"])


def test_closing_a_table_moves_its_match(club):
    for name in "T1", "T2":
        club.post("tables", name=name)
    club.start_event(FOUR[:2])
    club.post("tables/1", name="T1", open=False)
    assert [(t["state"], bool(t["match"])) for t in club.overview["tables"]] == [
        ("closed", False),
        ("playing", True),
    ]


def test_ratings_the_season_and_the_sheets(club):
    today = str(date.today())
    club.upload("members/import", b"Name;Rating;Exp\n=cmd|x;1500;400\nBob;1500;400")
    club.start_event(["=cmd|x", "Bob"], season="Winter")
    club.confirm("events/1/result", key="main.1.1", winner=2, loser=1)
    club.confirm("events/1/result", key="main.1.1", winner=1, loser=2, score=[7, 4])
    assert sheet(club, "members.csv")[1:] == [
        ["'=cmd|x", "1505.29", "407", "", today],
        ["Bob", "1494.71", "407", "", today],
    ]
    assert sheet(club, "season.csv?name=Winter")[1:] == [
        ["'=cmd|x", "11", *"1110", "", today],
        ["Bob", *"71001", "", today],
    ]
    assert sheet(club, "events/1/results.csv")[1:] == [
        [
            "main",
            "1",
            "7",
            "'=cmd|x",
            "Bob",
            "7",
            "4",
            "played",
            today,
            "Club night",
            "Main final",
            "",
            "",
        ]
    ]
    again = club.upload("members/import?update=true", club.client.get("members.csv").content).json()
    assert (again["added"], club.get("members/1")["rating"]) == ([], 1505.29)


def test_mistakes_are_refused_by_name_and_change_nothing(club):
    club.start_event(FOUR)
    club.enter("main.1.1")
    before = club.get("events/1"), club.get("members")
    one, other = club.fixture("main.1.2")["players"]
    result = {"key": "main.1.2", "winner": one, "loser": other}
    late = club.post("members", name="Late")["id"]
    for cause, path, body in [
        ("no final score of a match to 7", "events/1/result", result | {"score": [7, 7]}),
        ("no longer meet", "events/1/result", result | {"loser": one}),
        ("no longer meet", "events/1/result", result | {"key": "nonsense"}),
        ("no event 9", "events/9/result", result),
        ("made already", "events/1/draw", {}),
        ("once it has results", "events/1/undraw", {}),
        ("is kept", "events/1/remove", {}),
        ("no bye is left", "events/1/entrants", {"players": [late]}),
        ("no member 99", "events/1/entrants", {"players": [99]}),
        ("its format", "events/1/plan", {"plan": before[0]["plan"] | {"format": "swiss"}}),
        ("called ANN already", "members", {"name": "ANN"}),
        ("1 to 40 characters", "members", {"name": " "}),
        ("stays on the list", "members/1/remove", {}),
        ("needs a consolation", "events", {"name": "X", "consolation": False, "last_chance": True}),
        ("length", "events", {"name": "X", "variations": [{"terms": {"length": 0}}]}),
    ]:
        assert cause in refusal(club, path, **body)
    club.post(f"members/{late}/remove")
    assert club.upload("members/import", b"Name,Rating\nEve,1500\nFay,lots").status_code == 409
    assert club.upload("members/import", b"x" * 1_000_001).status_code == 413
    assert (club.get("events/1"), club.get("members")) == before


def test_a_backup_restores_and_what_it_replaces_is_kept(club, tmp_path):
    club.start_event(FOUR)
    club.enter("main.1.1")
    backup, then = club.client.get("backup").content, club.get("events/1")
    club.enter("main.1.2")
    now = club.get("events/1")
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE other (a)")
    newer = backup[:63] + b"\x7f" + backup[64:]
    for bad, cause in [
        (b"", "empty"),
        (b"Name,Rating\n" * 99, "damaged"),
        (backup[: len(backup) // 2], "damaged"),
        ((tmp_path / "other").read_bytes(), "not a club's"),
        (newer, "newer release"),
    ]:
        assert cause in club.upload("restore", bad).json()["detail"]
        assert club.get("events/1") == now
    kept = club.upload("restore", backup).json()["kept"]
    assert club.get("events/1") == then
    club.upload("restore", (club.club.folder / kept).read_bytes()).raise_for_status()
    assert club.get("events/1") == now
