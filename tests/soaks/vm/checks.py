"""What a club would do with the installed box. Each check goes on from the one before it."""

from __future__ import annotations

import io
import json
import re
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any
from zipfile import ZipFile

from companion.referee.dialogue import events, menu
from companion.referee.dialogue.gestures import play_button
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.reading import Seating
from companion.referee.table import Table
from companion.rules.position import START, Position
from companion.screens.screen import Screen
from companion.simulation.checkers import Checkers
from companion.simulation.habits import Habits
from companion.simulation.matches import demo_scene
from companion.simulation.tactics import sensible_play
from companion.vision.pictures import to_jpeg
from tests.soaks.vm.journal import DATA, UNIT, frame_for, frame_of, read_events, with_any_camera
from tests.soaks.vm.machine import HEADER, Machine, oled_frames, records
from tests.support.slips import with_a_slip

INSTALLER = "/srv/source/systemd/install.sh"
_SEATING_OF_A = Seating(light_home_corner=2)
_SUDO = "cd /home/director && SUDO_UID=$(id -u director) SUDO_GID=$(id -g director) companion"
_NOT_RUNNING = Screen("Not running", "The match is saved.\nSafe to unplug")
_MAIN_THAT_FAILS = "import sys\ndef main():\n    if sys.argv[1] == 'run': {}"
_OTHERS_RADIOS = b"[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n"


def _wait_for(machine: Machine, what: str, condition, *said: events.DialogueEvent) -> Table:
    """Until the stored table is so, and the display shows it with what has been `said` since."""

    def reached() -> Table | None:
        frames, stored = oled_frames(machine.header), read_events(machine)
        for table in with_any_camera(stored[-1].after) if stored else ():
            for event in said:
                table = table.after(event, table.time)
            if condition(table) and frames[-1:] == [frame_for(table)]:
                return table
        return None

    return machine.until(what, reached, 3)


def _started(machine: Machine) -> None:
    machine.until("a picture", lambda: any(map(any, oled_frames(machine.header))))
    machine.run(f"systemctl start {UNIT}")


def _logged(machine: Machine, text: str, times: int = 1) -> None:
    command = f"journalctl -b -u {UNIT} -o cat"
    machine.until(text, lambda: machine.run(command).count(text) >= times, 10)


def _lay(machine: Machine, position: Position, seating: Seating) -> None:
    scene = demo_scene(Random(1))
    checkers = Checkers(scene.kit, Habits(), Random(1))
    checkers.arrange(position, seating)
    machine.run("mkdir -p /run/camera")
    machine.put("/run/camera/board.jpg", to_jpeg(scene.picture(checkers.all(), [])))


def _turn(machine: Machine, illegal_first: bool = False) -> None:
    table = _wait_for(machine, "a roll", lambda table: table.phase is Phase.ROLLED)
    button = play_button(table.player)
    seating = _SEATING_OF_A.swapped() if table.player else _SEATING_OF_A
    assert machine.levels(f"light_{button[-1]}")[-1] == 1, "the mover's light is off"
    result = sensible_play(table.position, table.roll, Random(1))
    if illegal_first:
        _lay(machine, with_a_slip(result), seating)
        machine.press(button)
        _wait_for(machine, "the accusation", lambda table: table.phase is Phase.FLAGGED)
        machine.until("three beeps", lambda: machine.levels("buzzer").count(1) >= 3)
    _lay(machine, result, seating)
    machine.press(button)
    table = _wait_for(machine, "the verdict", lambda table: table.phase is Phase.TO_ROLL)
    turn = table.game.turns[-1]
    assert (turn.after, turn.standing.name) == (result, "LEGAL"), turn
    machine.press(play_button(table.player))


def turns_are_judged(machine: Machine) -> None:
    _lay(machine, START, _SEATING_OF_A)
    _started(machine)
    table = _wait_for(machine, "the set-up", lambda table: table.phase is Phase.OPENING)
    while table.phase is Phase.OPENING:
        machine.press("play_a", "play_b")
        drawn = table.dice_drawn
        table = _wait_for(machine, "dice", lambda table, drawn=drawn: table.dice_drawn > drawn)
    _turn(machine)
    _turn(machine, illegal_first=True)


def the_page_answers(machine: Machine) -> None:
    table = _wait_for(machine, "a roll", lambda table: table.phase is Phase.ROLLED)
    get = "busybox wget -qO- http://127.0.0.1:8080/api/"
    state = machine.until("the page", lambda: json.loads(machine.run(get + "state")))
    assert state["dice"] == [table.roll.high, table.roll.low]
    machine.until("the list", lambda: b'"names"' in machine.attempt(get + "matches")[1], 5)


def _ask(machine: Machine, port: int, path: str, **body: object) -> Any:
    """As the director's browser. With a body it is a POST."""
    pin = machine.run(f"cat {DATA}/{'pin' if port == 8080 else 'club-pin'}").strip()

    def request(path: str, body: dict[str, object] | None, cookie: str = "") -> tuple[str, bytes]:
        sent = json.dumps(body) if body else ""
        head = f"{'POST' if body else 'GET'} /api/{path} HTTP/1.0\r\nCookie: {cookie}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(sent)}\r\n\r\n"
        machine.put("/run/request", (head + sent).encode())
        talk = f"bash -c 'exec 3<>/dev/tcp/127.0.0.1/{port}; cat /run/request >&3; cat <&3'"
        said, _, content = machine.attempt(talk)[1].partition(b"\r\n\r\n")
        assert b" 200 " in said[:20], (path, said, content)
        return said.decode(), content

    cookie = re.search(r"set-cookie: ([^;]*)", request("login", {"pin": pin})[0])[1]
    content = request(path, body, cookie)[1]
    return content if path.endswith(".zip") else json.loads(content)


def a_report_is_saved_and_replays(machine: Machine) -> None:
    name = _ask(machine, 8080, "reports", save=True)["name"]
    with tempfile.TemporaryDirectory() as scratch:
        (report := Path(scratch) / name).write_bytes(_ask(machine, 8080, f"reports/{name}"))
        replayed = [sys.executable, "-m", "companion", "replay", report]
        done = subprocess.run(replayed, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and " - ILLEGAL: " in done.stdout, done


def the_display_is_unplugged_and_comes_back(machine: Machine) -> None:
    table = _wait_for(machine, "a roll", lambda table: table.phase is Phase.ROLLED)
    machine.run(f"echo 0 >{HEADER}/oled_plugged")
    machine.press("pause")
    _logged(machine, "the display has failed")
    machine.run(f"sleep 2; echo 1 >{HEADER}/oled_plugged")
    _wait_for(machine, "the menu", lambda table: table.question, menu.pause(table))
    machine.press("pause")
    _wait_for(machine, "the game", lambda table: not table.question)


def the_camera_hangs_and_comes_back(machine: Machine) -> None:
    machine.run("touch /run/camera/unplugged")
    _wait_for(machine, "no camera", lambda table: not table.camera_working)
    _logged(machine, "the camera hangs")
    machine.run("rm /run/camera/unplugged")
    _wait_for(machine, "the camera", lambda table: table.camera_working)
    _turn(machine)


def shut_down_switches_off_and_says_so(machine: Machine) -> None:
    table = _wait_for(machine, "a roll", lambda table: table.phase is Phase.ROLLED)
    assert machine.run(f"systemctl show -P NRestarts {UNIT}").strip() == "0"
    labels = [choice.label for choice in menu.pause(table).choices]
    for button in "pause", *["cube_a"] * labels.index("Shut down"):
        machine.press(button)
    said = menu.pause(table), *[events.NextChoice()] * labels.index("Shut down")
    before = _wait_for(machine, "Shut down", lambda table: table.question, *said)
    machine.press("play_a")
    machine.until("the power to go", lambda: machine.off)
    _, last = [record for record in records(machine.header) if record[0] == "I"][-1]
    assert last[1:] == oled_frames(machine.header)[-1] != frame_for(before), "it was switched off"
    assert any(last[1:]), "it was blanked"


def a_webcam_and_a_colour_display_are_driven(machine: Machine) -> None:
    machine.run(f"until touch {DATA}; do sleep 0.1; done")
    settings = b'[camera]\nsource = "0"\nsize = "640x360"\n[display]\ndriver = "st7789"\n'
    machine.put(f"{DATA}/settings.toml", settings)
    machine.run(f"systemctl start {UNIT}")
    sent = sum(len(data) for kind, data in records(machine.header) if kind == "S")
    assert sent > 2 * 240 * 240 * 3, "no picture has followed the blank one"
    _logged(machine, "camera 0 cannot be opened")
    streaming = f"grep -q '/dev/video0$' /proc/$(systemctl show -P MainPID {UNIT})/maps"
    driver = "/sys/bus/platform/drivers/vivid"
    machine.run("modprobe vivid node_types=1 num_inputs=1 input_types=0")
    machine.until("the webcam", lambda: machine.attempt(streaming)[0] == 0, 5)
    machine.run(f"sleep 1; echo vivid.0 >{driver}/unbind")
    _logged(machine, "camera 0 has stopped")
    machine.run(f"echo vivid.0 >{driver}/bind")
    machine.until("the webcam", lambda: machine.attempt(streaming)[0] == 0, 5)
    assert machine.run(f"systemctl show -P NRestarts {UNIT}").strip() == "0"
    machine.run(f"systemctl stop {UNIT}")
    best = "from hardware.cameras import *; print(Webcam(0, CameraOptions()).capture().shape)"
    assert "(1080, 1920, 3)" in machine.run(f"/opt/{UNIT}/bin/python -c '{best}'")


def sudo_companion_works_in_a_closed_home_folder(machine: Machine) -> None:
    # With no board in view, the doctor's search would take half an hour here.
    machine.run(f"sed -i /source/d {DATA}/settings.toml")
    _lay(machine, START, _SEATING_OF_A)
    machine.run(f"({_SUDO} export --out match.mat)")
    assert "Game 1" in machine.run("runuser -u director cat /home/director/match.mat")
    _, said = machine.attempt(f"({_SUDO} doctor --wait 0 --report report.zip)")
    print(said.decode())
    for words in (
        "15 light and 15 dark",
        "cannot be detected",
        "no press seen",
        "Wrote /home/director",
    ):
        assert words in said.decode()
    assert machine.run("stat -c %U /home/director/*").split() == ["director"] * 2
    assert not machine.run(f"find {DATA} ! -user companion ! -name settings.toml")
    with ZipFile(io.BytesIO(machine.attempt("cat /home/director/report.zip")[1])) as report:
        texts = {name: report.read(name) for name in report.namelist()}
    assert b"the camera hangs" in texts["log.txt"], "the log of the boot before is lost"
    assert "camera.jpg" in texts and any(name.startswith("pictures/") for name in texts)
    assert not any(machine.run(f"cat {DATA}/pin").strip().encode() in t for t in texts.values())
    machine.run(f"cp /srv/source/systemd/settings.toml {DATA}/settings.toml; sync")


def _stored(machine: Machine) -> list[facts.Fact]:
    return [event.fact for event in read_events(machine)]


def an_upgrade_that_cannot_start_is_undone(machine: Machine) -> None:
    machine.run(f"until touch {DATA}; do sleep 0.1; done")
    machine.put(f"{DATA}/settings.toml", b'[camera]\nsource = "0"\n')
    _started(machine)
    before, version = _stored(machine), machine.run(f"readlink /opt/{UNIT}")
    machine.run("rm -rf /srv/bad; cp -a /srv/source /srv/bad")
    spoil = f"open('{DATA}/journal.sqlite3', 'w').write('a new format'); raise SystemExit(1)\n"
    machine.put("/srv/bad/companion/cli/__init__.py", _MAIN_THAT_FAILS.format(spoil).encode())
    status, said = machine.attempt("/srv/bad/systemd/install.sh")
    print(said.decode())
    assert status == 1 and b"4 of 4" in said and b"old version is still in use" in said
    assert oled_frames(machine.header)[-1] == frame_of(_NOT_RUNNING)
    machine.run(f"systemctl start {UNIT}")
    assert machine.run(f"readlink /opt/{UNIT}") == version
    assert _stored(machine)[: len(before)] == before
    _wait_for(machine, "the match", lambda table: table.phase is Phase.ROLLED)


def an_upgrade_keeps_the_match(machine: Machine) -> None:
    before, version = _stored(machine), machine.run(f"readlink /opt/{UNIT}")
    pin = machine.run(f"cat {DATA}/pin").strip()
    machine.put("/etc/NetworkManager/conf.d/others.conf", _OTHERS_RADIOS)
    machine.run("modprobe mac80211_hwsim radios=3 && systemctl start NetworkManager")
    said = machine.run(f"{INSTALLER} --hotspot Table --country gb")
    print(said)
    assert f"PIN is {pin}" in said and machine.run(f"readlink /opt/{UNIT}") != version
    assert _stored(machine)[: len(before)] == before
    _wait_for(machine, "the match", lambda table: table.phase is Phase.ROLLED)
    assert "country GB" in machine.run("iw reg get")
    machine.run(f"systemctl stop {UNIT}; sync")  # it would only slow what follows


def the_hotspot_gives_way_to_the_clubs_network(machine: Machine) -> None:
    """The machine has three radios: the box's, the club's router, and a phone."""

    def connected_to(name: str) -> None:
        command = "nmcli -g GENERAL.STATE,GENERAL.CONNECTION device show wlan0"
        machine.until(name, lambda: machine.run(command).split()[1:] == ["(connected)", name], 5)

    def supplicant(radio: str, network: str) -> None:
        machine.put(f"/run/{radio}.conf", f"network={{\n{network}\n}}\n".encode())
        machine.run(f"wpa_supplicant -B -i {radio} -c /run/{radio}.conf -P /run/{radio}.pid")

    name = "Caf\N{LATIN SMALL LETTER E WITH ACUTE}: club"
    machine.run(
        f"nmcli connection add type wifi con-name club ssid '{name}' ipv4.method manual "
        "ipv4.addresses 192.168.7.2/24 wifi-sec.key-mgmt wpa-psk wifi-sec.psk backgammon"
    )
    connected_to(UNIT)
    password = machine.run(f"nmcli -s -g 802-11-wireless-security.psk connection show {UNIT}")
    supplicant("wlan2", f'ssid="Table"\npsk="{password.strip()}"')
    machine.until(
        "the phone", lambda: "authorized:\tyes" in machine.run("iw wlan0 station dump"), 5
    )
    assert "TKIP" not in (scan := machine.run("iw wlan2 scan dump")) and "CCMP" in scan
    counted = "from hardware.network import *; print(hotspot_devices(), *network_addresses())"
    as_the_club = f"runuser -u companion -- /opt/{UNIT}/bin/python -c '{counted}'"
    assert machine.run(as_the_club).split() == ["1", "10.42.0.1"]
    router = f'ssid="{name}"\nmode=2\nfrequency=2437\nkey_mgmt=WPA-PSK\nproto=RSN\npairwise=CCMP'
    supplicant("wlan1", router + '\npsk="backgammon"')
    machine.until("the router", lambda: "channel 6" in machine.run("iw wlan1 info"), 5)
    machine.run("systemctl start backgammon-hotspot")
    assert "Table" in machine.run("iw wlan2 link"), "the phone was cut off"
    machine.run("kill $(cat /run/wlan2.pid)")
    connected_to("club")  # by the timer
    machine.run("kill $(cat /run/wlan1.pid)")
    connected_to(UNIT)


def the_directors_time_reaches_the_club_and_its_table(machine: Machine) -> None:
    """The machine has woken a week behind, and members check in before anyone notices."""
    today = date.today()
    assert machine.run("date +%F").strip() < str(today - timedelta(5))
    machine.run(f"until touch {DATA}; do sleep 0.1; done")
    machine.put(f"{DATA}/settings.toml", b'[camera]\nsource = "0"\n')
    machine.run("cp /srv/source/systemd/backgammon-club.service /etc/systemd/system")
    machine.run(f"systemctl daemon-reload && systemctl start backgammon-club {UNIT}")
    players = [_ask(machine, 8090, "members", name=name)["id"] for name in ("Ann", "Bob")]
    _ask(machine, 8090, "events", name="Club night")
    _ask(machine, 8090, "events/1/entrants", players=players)
    _ask(machine, 8090, "events/1/draw", confirmed=[])

    def overview(what: str, condition) -> Any:
        """The page's state follows a change a moment later."""
        return machine.until(
            what, lambda: condition(now := _ask(machine, 8090, "state")["club"]) and now
        )

    before = overview("the draw", lambda club: club["next"])
    assert before["today"] < str(today) and len(before["here"]) == 2
    _ask(machine, 8090, "time", time=time.time())
    club = overview("the date", lambda club: club["today"] >= str(today))
    assert (club["here"], len(club["next"])) == (before["here"], 1), club
    assert club["events"][0]["date"] == club["today"]
    _ask(machine, 8080, "match", match={"length": 1})
    assert _ask(machine, 8080, "matches")[0]["began"][:10] == club["today"]
    assert machine.run("date +%F").strip() < str(today), "the system's own clock was set"


# Each list is one boot.
BOOTS = {
    "table": [
        turns_are_judged,
        the_page_answers,
        a_report_is_saved_and_replays,
        the_display_is_unplugged_and_comes_back,
        the_camera_hangs_and_comes_back,
        shut_down_switches_off_and_says_so,
    ],
    "parts": [
        a_webcam_and_a_colour_display_are_driven,
        sudo_companion_works_in_a_closed_home_folder,
    ],
    "upgrades": [
        an_upgrade_that_cannot_start_is_undone,
        an_upgrade_keeps_the_match,
        the_hotspot_gives_way_to_the_clubs_network,
    ],
    "date": [the_directors_time_reaches_the_club_and_its_table],
}
