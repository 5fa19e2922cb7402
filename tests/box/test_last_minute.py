"""What "That was wrong" saves, and what `replay` makes of it."""

import json
from contextlib import closing
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest

from companion.box import last_minute
from companion.box.last_minute import LastMinute, reports_in
from companion.box.rollers import SeededRoller
from companion.offline.scripted_box import ScriptedBox
from companion.referee.dialogue.gestures import play_button
from companion.referee.match.state import Phase
from companion.rules import START
from companion.settings import make_settings
from companion.simulation.matches import PI_CAMERA, demo_scene
from companion.simulation.tactics import sensible_play
from tests.support.frames import LIGHT, DrawnBoard
from tests.support.slips import with_a_slip

SEED = "5eed" * 16


class Box(ScriptedBox):
    def __init__(self, archive, kept, size=(1280, 720), **settings):
        self.kept, self.board = kept, DrawnBoard(demo_scene(Random(1), size))
        roller = SeededRoller(lambda: SEED)
        super().__init__(archive, make_settings(settings), roller, None, [kept])

    def advance(self, seconds):
        super().advance(seconds)
        self.kept._encoder.submit(int).result()  # as between a real camera's frames
        self.kept.poll(self.service, self.now)

    def open_game(self):
        self.picture = self.board.picture(START)
        self.wait(2)
        while self.table.phase is Phase.OPENING:
            self.press("play_a", "play_b")
            self.wait(0.6)

    def turn(self, thought=1, slip=False):
        if self.table.phase is Phase.TO_ROLL:
            self.press(play_button(self.table.player))
        table = self.table
        after = sensible_play(table.position, table.roll, Random(1))
        after = with_a_slip(after) if slip else after
        self.wait(thought)
        self.picture = self.board.picture(after, LIGHT.swapped() if table.player else LIGHT)
        self.wait(1)
        self.press(play_button(table.player))
        self.wait(1)

    def say_it_was_wrong(self):
        self.press("pause")
        labels = [choice.label for choice in self.table.question.choices]
        for _ in range(labels.index("That was wrong")):
            self.press("cube_a")
        self.press("play_a")
        self.kept._saver.submit(int).result()
        self.wait(0.2)


@pytest.fixture
def kept(archive):
    with closing(LastMinute(archive)) as kept:
        yield kept


@pytest.mark.parametrize(("size", "clock"), [((1280, 720), True), (PI_CAMERA, False)])
def test_a_report_from_the_pause_menu_replays_to_the_same_verdicts(
    archive, kept, companion, size, clock
):
    box = Box(archive, kept, size, clock={"enabled": clock})
    box.open_game()
    for thought in 1, 1, 20, 50:
        box.turn(thought)
    box.turn(slip=True)
    flag = box.table.flag
    assert not (archive.folder / "reports").exists()
    box.say_it_was_wrong()
    assert box.table.dialogue.notice.text == "Saved as report-1"
    (report,) = reports_in(archive.folder)
    done = companion("replay", report, "--json")
    verdicts = [said for said in done.answers if said["event"] in ("turn", "illegal")]
    assert [said.get("standing") for said in verdicts] == ["legal", "legal", None]
    assert (done.status, verdicts[-1]["reason"]) == (1, flag.fault.message)
    assert [said["dice"] for said in verdicts[:2]] == [
        str(t.roll) for t in box.table.game.turns[2:]
    ]


def test_a_report_has_no_seed_even_of_a_match_that_has_ended(archive, kept, companion):
    box = Box(archive, kept)
    box.open_game()
    box.service.clear_table(box.now)
    assert box.table.seed == SEED
    box.picture = None
    for _ in range(100):
        box.advance(1)
    with ZipFile(path := kept.save(box.service).result()) as report:
        parts = [report.read(name) for name in report.namelist()]
    assert "MatchEnded" in [kind for _, kind, _ in json.loads(parts[0].splitlines()[0])["history"]]
    assert not any(SEED.encode() in part for part in parts)
    assert companion("replay", path).status == 0


def test_the_frames_stay_within_their_memory(archive, kept, monkeypatch):
    monkeypatch.setattr(last_minute, "MOST_BYTES", most := 8_000_000)
    box, rng, sizes = Box(archive, kept), np.random.default_rng(1), []
    box.open_game()
    start = box.picture
    for _ in range(80):
        box.picture = start.copy()
        box.picture[:, 500:800] = rng.integers(0, 255, (720, 300, 3))
        box.advance(0.1)
        sizes.append(kept.size)
    assert most * 0.7 < max(sizes) <= most and sizes != sorted(sizes)


def test_only_the_newest_reports_are_kept(archive, kept):
    box = Box(archive, kept)
    for _ in range(12):
        box.advance(0.1)
        kept.save(box.service).result()
    assert [path.name for path in reports_in(archive.folder)][::9] == [
        "report-3.zip",
        "report-12.zip",
    ]


@pytest.mark.parametrize("kind", ["cut short", "another zip", "no zip"])
def test_a_file_that_is_no_report_gets_one_message(tmp_path, companion, kind):
    with ZipFile(path := tmp_path / "report-1.zip", "w") as made:
        made.writestr("notes.txt" if kind == "another zip" else "recording.jsonl", "{}" * 500)
    path.write_bytes(
        {"cut short": path.read_bytes()[:400], "no zip": b""}.get(kind, path.read_bytes())
    )
    done = companion("replay", path)
    assert (done.status, len(done.err.splitlines()), "recording" in done.err) == (2, 1, True)


def test_a_report_after_a_long_pause_replays_to_the_same_verdict(archive, kept, companion):
    (box := Box(archive, kept)).open_game()
    box.turn()
    box.press("pause")
    for _ in range(400):
        box.advance(1)
    box.press("pause")
    box.wait(1)
    box.turn()
    box.turn(slip=True)
    replayed = companion("replay", kept.save(box.service).result(), "--json")
    assert [a["reason"] for a in replayed.answers if "reason" in a] == [
        box.table.flag.fault.message
    ]
