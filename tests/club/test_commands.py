import json
import subprocess
import sys
from collections import Counter

import pytest
from zeroconf import ServiceInfo

from companion.box import club_connection
from companion.club import discovery
from companion.club.messages import Report
from companion.club.server.running_club import DATABASE, RunningClub
from companion.vision.pictures import save_picture
from tests.support.club_process import ClubProcess, until
from tests.support.frames import drawn_start
from tests.support.virtual_table import VirtualTable

COMPANION = [sys.executable, "-m", "companion"]


@pytest.mark.parametrize(
    ("kind", "flights"),
    [
        ("knockout", {"main": 10, "consolation": 8}),
        ("swiss", {"main": 20}),
        ("round-robin", {"main": 55}),
        ("groups", {"group": 15, "main": 5}),
    ],
)
def test_simulate_plays_a_whole_event_again_from_its_seed(companion, kind, flights):
    arguments = "club", "simulate", "--format", kind, "--players", 11, "--json", "--seed"
    (event,) = companion(*arguments, 3).answers
    assert [event] == companion(*arguments, 3).answers != companion(*arguments, 4).answers
    assert Counter(match["flight"] for match in event["matches"]) == flights
    assert all(match["winner"] in match["players"] for match in event["matches"])
    wins = Counter(match["winner"] for match in event["matches"] if match["flight"] == "main")
    assert wins[event["winner"]] >= max(wins.values()) - 1  # byes are left out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --players 1", "--players"),
        ("simulate --format ladder", "ladder"),
        ("simulate --format round-robin --players 129", "at most 128"),
        ("simulate --rounds 3", "Swiss"),
        ("--listen nowhere", "--listen"),
        ("import missing.csv", "missing.csv"),
        ("import README.md --column age=2", "KIND=NUMBER"),
        ("backup copy", "no club"),
        ("restore README.md", "the backup is damaged"),
    ],
)
def test_bad_use_gets_one_line(companion, arguments, cause):
    done = companion("club", *arguments.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1) and cause in done.err


def test_a_damaged_club_is_left_alone_until_it_is_restored(companion, tmp_path):
    (tmp_path / "list.csv").write_text("Name\nAnn\nBob\n")
    importing, database = ("club", "import", tmp_path / "list.csv"), tmp_path / "data" / DATABASE
    assert companion(*importing).out == "2 added; 0 were members already\n"
    with RunningClub(database.parent):
        assert "use its page" in companion(*importing).err
        assert companion("club", "backup", tmp_path / "copy").status == 0
    database.write_bytes(ruin := database.read_bytes()[:5000])
    assert "is damaged" in companion("club", "--listen", "127.0.0.1:0").err
    assert companion("club", "restore", tmp_path / "copy").status == 0
    assert companion(*importing).out == "0 added; 2 were members already\n"
    assert (database.parent / "club.replaced-1.sqlite3").read_bytes() == ruin


def test_the_demo_plays_to_a_winner():
    options = "--players 3 --tables 2 --length 1 --pace 0 --no-stay --listen 127.0.0.1:0 --json"
    done = subprocess.run(
        [*COMPANION, "club", "demo", *options.split()], capture_output=True, timeout=200
    )
    page, end = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, page["event"]) == (0, "page")
    assert {end["honours"]["Winner"], end["honours"]["Runner-up"]} < {"Ann", "Bob", "Chloé"}


def test_a_running_box_joins_and_seats_its_players(tmp_path):
    (tmp_path / "camera").mkdir()
    save_picture(tmp_path / "camera/start.jpg", drawn_start())
    options = ["--camera", tmp_path / "camera", "--buttons", "web", "--display", "terminal"]
    with ClubProcess(tmp_path / "data") as club:
        command = [*COMPANION, "run", *options, "--listen", "127.0.0.1:0", "--club", club.address]
        box = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        try:
            words = next(line for line in box.stderr if "PIN" in line).split()
            table, director = VirtualTable(words[5].rstrip("."), words[-1]), club.director()
            title = table.until(lambda state: "Code" in state["message"]["title"])["message"][
                "title"
            ]
            director.post("tables/approve", code=title.split()[1], name="Table 1")
            director.start_event(["Ann", "Bob"], terms={"length": 5})
            first = table.until(lambda state: state["phase"] == "seating")["message"][
                "text"
            ].split()[1]
            table.press("play_b")
            table.press("play_a")
            state = table.until(lambda state: state["phase"] == "opening")
            assert (state["names"][1], state["length"]) == (first, 5)
            until(lambda: director.get("state")["club"]["tables"][0]["state"] == "playing")
        finally:
            box.terminate()
            box.communicate()


class Air:
    """Stands in for the multicast sockets, so that nothing is sent."""

    def __init__(self):
        self.services = {}

    def __call__(self, interfaces=None, ip_version=None):
        return self

    __enter__ = __call__

    def __exit__(self, *_):
        pass

    def register_service(self, info, cooperating_responders):
        self.services[info.name] = info

    def get_service_info(self, kind, name, timeout):
        return self.services[name]

    def close(self):
        self.services.clear()

    def browse(self, zeroconf, kind, handlers):
        for name in (name for name, info in self.services.items() if info.type == kind):
            handlers[0](zeroconf=zeroconf, service_type=kind, name=name, state_change=None)
        return self


def test_a_box_finds_the_club_that_is_announced(club, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "Zeroconf", air := Air())
    monkeypatch.setattr(discovery, "ServiceBrowser", air.browse)
    monkeypatch.setattr(club_connection, "find_clubs", lambda: discovery.find_clubs(0))
    announcer = discovery.Announcer("test", club.server.web.port)
    announcer.offer(None)
    assert not air.services
    with club_connection.ClubConnection("auto", tmp_path, heartbeat=0.01) as searching:
        searching.tell(Report(free=True), {})
        announcer.offer(["127.0.0.1"])
        assert [type(info) for info in air.services.values()] == [ServiceInfo]
        club.post("tables/approve", code=until(lambda: searching.exchange).answer.code, name="T1")
        until(lambda: searching.exchange.answer.table == "T1")
