import time
from datetime import datetime

import pytest

from companion.box.match_dates import MatchDates
from companion.settings import Settings
from companion.storage import wall_clock
from companion.storage.wall_clock import WallClock
from tests.support.served_desk import ServedDesk

WEEK = 7 * 86_400


class Machine:
    def __init__(self, folder):
        self.system, self.running = time.time(), wall_clock.seconds_running()
        self.clock = WallClock(folder, lambda: self.system, lambda: self.running)

    def wait(self, seconds):
        self.system, self.running = self.system + seconds, self.running + seconds

    @property
    def ahead(self):
        return round(self.clock.now() - self.system)


@pytest.fixture
def machine(tmp_path):
    (machine := Machine(tmp_path)).clock.tell(machine.system + WEEK)
    return machine


def test_a_correction_outlasts_a_reboot_but_is_no_longer_vouched_for(machine, monkeypatch):
    machine.wait(3600)
    assert (machine.ahead, machine.clock.trusted) == (WEEK, True)
    monkeypatch.setattr(wall_clock, "_this_boot", lambda: "another")
    machine.running = 5
    assert (machine.ahead, machine.clock.trusted) == (WEEK, False)
    machine.clock.tell(machine.system + WEEK + 20)
    assert (machine.ahead, machine.clock.trusted) == (WEEK, True)


def test_a_correction_is_not_added_to_a_clock_that_has_been_set(machine):
    machine.system += WEEK
    assert machine.ahead == 0


def test_the_networks_time_ends_a_correction_for_good(machine, tmp_path, monkeypatch):
    with monkeypatch.context() as online:
        online.setattr(wall_clock, "_SYNCHRONISED", tmp_path)
        assert (machine.ahead, machine.clock.trusted) == (0, True)
    assert machine.ahead == 0


def test_a_damaged_correction_is_none(machine, tmp_path):
    (tmp_path / "clock.json").write_text('{"seconds": NaN')
    assert machine.ahead == 0


def test_tonights_matches_and_their_files_take_the_true_date(archive):
    machine, desk = Machine(archive.folder), ServedDesk(archive, Settings())
    dates = MatchDates(desk.service, archive, machine.clock)

    def poll():
        machine.wait(2)
        dates.poll(desk.now)
        archive.chores.wait()

    def begin():
        poll()
        desk.open_game()
        poll()

    def days():
        return [round((s.began - datetime.now()).total_seconds() / 86_400) for s in summaries()]

    summaries = archive.journal.summaries
    begin()
    desk.service.start_match(Settings(), desk.now)
    desk.wait(1)
    begin()
    assert days() == [0, 0]
    (old,) = archive.folder.glob("matches/*.mat")
    machine.clock.tell(machine.system + WEEK)
    poll()
    (new,) = archive.folder.glob("matches/*.mat")
    true = datetime.fromtimestamp(time.time() + WEEK)
    assert days() == [7, 7] and new != old
    assert dict(archive.journal.match(2).tags)["EventDate"] == f"{true:%Y.%m.%d}"
    assert archive.journal.state(2) == desk.table.state

    desk.service.start_match(Settings(), desk.now)  # which nobody plays until the next evening
    desk.wait(1)
    poll()
    machine.wait(86_400)
    begin()
    assert days() == [7, 7, 8]


def test_nor_to_one_that_is_set_after_a_reboot(machine, monkeypatch):
    monkeypatch.setattr(wall_clock, "_this_boot", lambda: "another")
    machine.running = 5
    assert machine.ahead == WEEK
    machine.system += WEEK
    assert machine.ahead == 0
