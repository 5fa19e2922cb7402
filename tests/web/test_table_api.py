import json
import re
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from fastapi import HTTPException

from companion.errors import FileError
from companion.rules import legal_plays
from companion.web.common import clock_routes
from companion.web.common.access import Access
from companion.web.common.pin import stored_pin
from companion.web.study import review_routes
from companion.web.table import camera_routes, director_routes, record_routes, report_routes
from companion.web.table.app import make_app
from companion.web.table.messages import Site
from tests.support.served_table import served_table
from tests.support.virtual_table import virtual_table


@pytest.fixture(scope="module")
def table():
    with virtual_table() as table:
        yield table


def play_a_turn(table):
    position, roll, button = table.turn()
    table.lay(legal_plays(position, roll)[0].result)
    table.press(button)
    return table.until(lambda state: state["phase"] == "to-roll")


def test_changes_and_camera_pictures_need_the_pin(table):
    routers = director_routes, camera_routes, clock_routes, review_routes
    guarded = [router.routes(None) for router in routers]
    guarded += [record_routes.verdict_routes(None), report_routes.routes(None, None)]
    routes = [(min(route.methods), route.path) for router in guarded for route in router.routes]
    assert len(routes) > 20
    with table.visitor() as visitor:
        for method, path in [*routes, ("POST", "/virtual")]:
            answer = visitor.request(method, re.sub(r"{\w+}", "1", path[1:]), json={})
            assert (path, answer.status_code) == (path, 401)
        assert visitor.get("state").json()["version"] == 1


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"buttons": ["pause"]}, "headers": {"Origin": "http://elsewhere.invalid"}}, 403),
        ({"content": '{"buttons": ["pause"]}', "headers": {"Content-Type": "text/plain"}}, 415),
        ({"json": {"buttons": ["pause"] * 9000}}, 413),
        ({"json": {"buttons": ["launch"]}}, 422),
    ],
)
def test_cross_site_and_bad_requests_are_refused_even_for_the_director(request_, status, table):
    answer = table.director.post("press", **request_)
    assert (answer.status_code, type(answer.json()["detail"])) == (status, str)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("match", {"match": {"length": -1}}, "match.length"),
        ("settle", {"stands": True}, "no move is flagged"),
        ("rewind", {"game": 9, "turn": 1}, "present game"),
        ("clock", {"player": 0, "reserve": 60}, "no clock"),
        ("position", {"board": [[15] * 26] * 2}, "15 checkers"),
        ("corners", {"corners": [[0, 0], [150, 0], [150, 150], [0, 150]]}, "no backgammon board"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(path, body, cause, table):
    table.until(lambda state: state["phase"] != "set-up")
    before, answer = table.state["match"], table.director.post(path, json=body)
    assert (answer.status_code, table.state["match"]) == (409, before)
    assert cause in answer.json()["detail"]


def test_no_route_gives_the_seed_or_advice_before_the_end():
    with virtual_table() as table:
        table.open_game()
        play_a_turn(table)
        paths = ["state", "settings", "matches", "matches/1", "matches/1/rulings", "camera"]
        paths += [f"matches/1/download.{suffix}" for suffix in ("mat", "sgf", "json")]
        said = [table.director.get(path).raise_for_status().text for path in paths]
        for path in "analysis/progress", "review", "review/1/0":
            assert table.director.get(f"matches/1/{path}").status_code == 409
        assert table.director.post("matches/1/analysis", json={}).status_code == 409
        table.post("match")
        seed = table.director.get("matches/1/download.json").json()["tags"]["DiceSeed"]
    assert not any(seed in text for text in said)


def test_changes_are_pushed_and_a_delayed_stream_lags():
    with virtual_table() as table, table.visitor() as visitor:
        table.open_game()
        with (
            visitor.stream("GET", "events") as live,
            visitor.stream("GET", "events?delay=2") as late,
        ):
            play_a_turn(table)
            moved_at = time.monotonic()
            for stream in live, late:
                states = (json.loads(s[6:]) for s in stream.iter_lines() if s.startswith("data: "))
                assert (
                    next(s for s in states if s and s["moves"])["moves"][0]["standing"] == "legal"
                )
            assert time.monotonic() - moved_at > 1


def test_a_delay_longer_than_the_match_shows_nothing(table):
    assert table.director.get("state?delay=600").json() is None


def status_of(access, pin, address):
    try:
        return bool(access.log_in(pin, address)) and 200
    except HTTPException as error:
        return error.status_code


def test_guessing_is_limited_for_each_address_and_for_all():
    now = [0]
    access = Access("123456", lambda: now[0])
    assert [status_of(access, "é", "a") for _ in range(6)] == [401] * 5 + [429]
    assert [status_of(access, "123456", who) for who in "ab"] == [429, 200]
    assert [status_of(access, "0", str(n)) for n in range(36)] == [401] * 35 + [429]
    now[0] = 3601
    assert status_of(access, "123456", "a") == 200


def test_a_pin_is_made_once_and_kept_private(tmp_path):
    pin, made = stored_pin(tmp_path / "pin")
    assert (made, stored_pin(tmp_path / "pin")) == (True, (pin, False))
    assert (tmp_path / "pin").stat().st_mode & 0o077 == 0
    (tmp_path / "pin").write_text("\n")
    with pytest.raises(FileError):
        stored_pin(tmp_path / "pin")


def test_every_route_is_in_the_manual(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text()
    app = make_app(Site(tmp_path, "123456", None, virtual=True), Mock(started=lambda: None))
    own = re.compile("/api/(?!library)")  # the library has a page of its own
    paths = {path: ways for path, ways in app.openapi()["paths"].items() if own.match(path)}
    routes = [f"{way.upper()} {path}" for path, ways in paths.items() for way in ways]
    assert len(routes) > 20
    assert [route for route in routes if route not in manual] == []


def test_a_match_that_has_been_set_up_is_not_free_for_another_phone(tmp_path):
    with served_table(tmp_path) as table:
        own, other = table.visitor(), table.visitor()

        def sets_up(phone, name, **more):
            return phone.post("own-match", json={"players": {"a": name}, **more}).is_success

        assert table.until(lambda state: state["free"]) and sets_up(own, "Typo")
        assert [phone.get("own-match").json()["yours"] for phone in (own, other)] == [True, False]
        assert not sets_up(other, "Intruder") and sets_up(own, "Cy", score=[5, 4])
        assert not (sets_up(other, "Intruder") or sets_up(own, "Again"))
        state = table.until(lambda state: state["score"] == [5, 4])
        assert (state["names"], state["free"]) == (["Cy", "Bob"], False)
