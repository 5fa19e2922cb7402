"""A Pi that wakes with last week's date, and a clock that is put right in mid-evening."""

import datetime
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from companion.storage import wall_clock
from companion.storage.wall_clock import WallClock
from companion.web.club import app
from companion.web.common.listening import Listening
from tests.club.conftest import Club
from tests.club.server.test_tables import booked, listen_until
from tests.support.browsing import look, phone
from tests.support.club_process import until

DAY, WEEK = 86_400, 7 * 86_400
SIX = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]


def day(seconds_on):
    return str(datetime.date.fromtimestamp(time.time() + seconds_on))


def floor(club):
    now = club.club.snapshot
    return now.here, [(ticket.id, ticket.table) for ticket in now.calls], len(now.queue)


@pytest.mark.parametrize("by_browser", [True, False])
@pytest.mark.parametrize("days", [-400, -7, -1, 1, 7, 400])
def test_no_jump_changes_who_is_here_or_playing(club, days, by_browser):
    for name in "Table 1", "Table 2":
        club.post("tables", name=name)
    club.start_event(SIX, format="round-robin")
    first, second = (ticket.key for ticket in club.club.snapshot.calls)
    club.enter(first)
    before = floor(club)
    assert (len(before[0]), len(before[1])) == (6, 2)
    if by_browser:
        club.post("time", time=time.time() + days * DAY)
    else:
        club.hours_out = days * 24
    until(lambda: club.overview["today"] == day(days * DAY))
    assert floor(club) == before
    club.enter(second)
    event = club.club.snapshot.draw(1).event
    assert {str(dated.date) for dated in (event.plan, *event.outcomes)} == {day(days * DAY)}
    for _ in range(2):
        club.confirm("events/1/undo")
    assert str(club.club.snapshot.draw(1).plan.date) == day(days * DAY)
    assert len(floor(club)[1]) == 2
    club.hours_on += 13
    until(lambda: not club.overview["here"])


def test_the_directors_phone_ends_last_week_and_tells_the_tables(tmp_path, browser, problems):
    with ExitStack() as stack:
        club = Club(tmp_path, stack, hours_out=-7 * 24)
        club.start_event(SIX[:4], format="round-robin")
        club.enter(club.club.snapshot.calls[0].key)
    with ExitStack() as stack:
        club = Club(tmp_path, stack, hours_out=-7 * 24)
        club.start_event(SIX[4:], date=day(0))
        club.post("members/presence", players=[5, 6], here=True)
        assert len(club.overview["here"]) == 6
        assert {ticket.event for ticket in club.club.snapshot.calls} == {1}
        box = club.box()
        WallClock(box.archive.folder).tell(time.time() - WEEK)
        phone(browser, f"{club.url}/#pin={club.pin}", problems)
        until(lambda: club.overview["today"] == day(0))
        now = club.club.snapshot
        assert {now.names[member] for member in now.here} == {"Ed", "Flo"}
        assert [ticket.event for ticket in now.calls] == [2]
        old = now.draw(1).event
        assert {str(dated.date) for dated in (old.plan, *old.outcomes)} == {day(-WEEK)}
        booked(box)
        listen_until(box, lambda: abs(WallClock(box.archive.folder).now() - time.time()) < 60)


def test_only_the_director_tells_the_time_and_the_network_outranks_them(
    club, tmp_path, monkeypatch
):
    wrong = {"time": time.time() + WEEK}
    assert club.visitor().post("time", json=wrong).status_code == 401
    assert club.client.post("time", json={"time": 0}).status_code == 422
    monkeypatch.setattr(wall_clock, "_SYNCHRONISED", tmp_path)
    club.post("time", **wrong)
    assert club.overview["today"] == day(0)


def test_the_page_says_when_the_hotspot_is_full(tmp_path, browser, problems, monkeypatch):
    devices = [6]
    monkeypatch.setattr(app, "hotspot_devices", lambda: devices[0])
    monkeypatch.setattr(app, "_NETWORK_EVERY", 0.1)
    monkeypatch.setattr(Listening, "hosts", ["192.0.2.5", "10.42.0.1"])  # only ever shown
    monkeypatch.setattr(Listening, "url", property(lambda own: f"http://127.0.0.1:{own.port}"))
    with ExitStack() as stack:
        club = Club(tmp_path, stack)
        page = phone(browser, f"{club.url}/#pin={club.pin}", problems)
        page.get_by_role("link", name="Director", exact=True).tap()
        expect(page.locator("#view")).to_contain_text("192.0.2.5")
        expect(page.locator("#view")).to_contain_text("10.42.0.1")
        expect(page.locator("#notes")).to_be_empty()
        devices[0] = 7
        expect(page.locator("#notes")).to_contain_text("Wi-Fi is full")
        look(page, "hotspot-full")


def test_a_restart_of_the_server_does_not_make_tonight_last_week(tmp_path):
    with ExitStack() as stack:
        club = Club(tmp_path, stack)
        club.post("time", time=time.time() - WEEK)
        club.post("tables", name="Table 1")
        club.start_event(SIX, format="round-robin")
        before = floor(club)
    with ExitStack() as stack:
        club = Club(tmp_path, stack)
        club.post("time", time=time.time())
        assert floor(club) == before and len(before[0]) == 6
        assert str(club.club.snapshot.draw(1).plan.date) == day(0)


@pytest.mark.parametrize(("hours_on", "minutes"), [(4.3, -60), (3.9, 15)])
def test_a_correction_across_midnight_leaves_the_evening_its_date(tmp_path, hours_on, minutes):
    eight = datetime.datetime.now().replace(hour=20, minute=0)
    with ExitStack() as stack:
        club = Club(tmp_path, stack, hours_out=(eight.timestamp() - time.time()) / 3600)
        club.post("tables", name="Table 1")
        club.start_event(SIX, format="round-robin")
        club.enter(club.club.snapshot.calls[0].key)
        club.hours_on = hours_on
        club.post("time", time=club.club.clock.now() + 60 * minutes)
        event = club.club.snapshot.draw(1).event
        assert {dated.date for dated in (event.plan, *event.outcomes)} == {eight.date()}
