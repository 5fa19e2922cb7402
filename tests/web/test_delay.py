"""The director's delay, which no public route gets round."""

import os
import signal
import time

from companion.box.delay import Past, stored_delay
from tests.support.club_process import until
from tests.support.served_table import served_table


def seen_by(visitor):
    """All that every public route gives, for the matches that there are and the next."""
    paths = ["state", "state?delay=0", "display.png", "matches", "own-match", "session"]
    for number in 1, 2, 3:
        endings = "", "/download.mat", "/download.json", "/analysis/progress"
        paths += [f"matches/{number}{ending}" for ending in endings]
    answers = [visitor.get(path) for path in paths]
    answers += [visitor.post(path, json={}) for path in ("own-match", "matches/1/analysis")]
    with visitor.stream("GET", "events") as stream:
        return [(a.status_code, a.content) for a in answers], next(stream.iter_lines())


def test_nothing_that_happens_shows_on_any_public_route_until_the_delay_is_over(tmp_path):
    with served_table(tmp_path, [3, 1, 6, 5]) as table, table.visitor() as visitor:
        table.show()
        table.open_game()
        assert visitor.post("delay", json={"seconds": 0}).status_code == 401
        table.post("delay", seconds=600)
        before = seen_by(visitor)
        assert before[1] == "data: null"
        with table.director.stream("GET", "events?public=true") as on_the_tv:
            assert next(on_the_tv.iter_lines()) == "data: null"
        table.play((8, 5), (6, 5))
        table.until(lambda state: state["moves"])
        assert seen_by(visitor) == before
        table.post("match", players={"a": "Newcomer"})
        assert table.director.get("matches").json()[1]["finished"]
        assert seen_by(visitor) == before
        os.kill(dead := table.page_process, signal.SIGKILL)
        until(lambda: table.page_process != dead)
        assert seen_by(visitor) == before
        table.post("delay", seconds=1)
        until(lambda: visitor.get("matches/1").is_success)
        assert [match["id"] for match in visitor.get("matches").json()] == [1]
        until(lambda: visitor.get("state").json()["names"][0] == "Newcomer")
    assert stored_delay(tmp_path) == 1


def test_a_delayed_stream_is_silent_at_the_moment_of_a_change(tmp_path):
    with served_table(tmp_path) as table, table.visitor() as visitor:
        table.post("delay", seconds=600)
        with visitor.stream("GET", "events") as stream:
            chunks, began = stream.iter_raw(), time.monotonic()
            next(chunks)
            table.press("pause")
            assert (next(chunks), time.monotonic() - began > 4) == (b"data: null\n\n", True)


def test_a_delay_that_cannot_be_read_is_the_longest(tmp_path):
    assert stored_delay(tmp_path) == 0
    (tmp_path / "delay").write_bytes(b"\0\0")
    assert stored_delay(tmp_path) == 600


def test_the_past_keeps_what_the_longest_delay_needs_and_no_more():
    past = Past()
    for second in range(0, 2000, 100):
        past.add(second, second)
    assert [past.at(time) for time in (1299, 1300, 1399, 5000)] == [None, 1300, 1300, 1900]
    assert (past.next_change(1350), past.since(1850)) == (1400, [1800, 1900])
