"""Real photographs and real match files."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from companion.rules import START
from companion.screens.drawing import draw
from companion.screens.screen import Diagram, Screen


def recording(folder, photos, *cues):
    lines = [{"version": 1}]
    for cue in cues:
        if isinstance(cue, int):
            lines.append({"picture": str(photos / f"{cue:03}.jpg")})
        else:
            lines.append({"press": cue} if isinstance(cue, str) else {"dice": cue})
    (folder / "recording.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def test_three_real_turns_are_logged_and_no_hand_is_judged(shared, tmp_path, companion):
    # Each turn is ended while a hand is still in the picture.
    cues = [1, [4, 1], "play_a", "play_b", 2, 3, 4, "play_a", 5]
    cues += [7, 8, [4, 3], "play_b", 9, "play_b", 10]
    cues += [12, [4, 3], "play_a", 13, "play_a", 14, 15]
    done = companion("replay", recording(tmp_path, shared / "photos/wood", *cues), "--json")
    turns = [(a["play"], a["standing"]) for a in done.answers if a["event"] in ("turn", "illegal")]
    assert turns == [("13/8", "legal"), ("13/6", "legal"), ("8/5 8/4", "legal")]
    assert (done.status, [a for a in done.answers if a["event"] == "prompt"]) == (0, [])


def test_a_real_illegal_move_is_flagged_on_the_display(shared, tmp_path, companion):
    box, profile = shared / "photos/box", tmp_path / "profile.json"
    start = next(f for f in json.loads((box / "labels.json").read_text())["frames"] if f["start"])
    companion("calibrate", box / start["file"], "--out", profile)
    folder = recording(tmp_path, box, 8, [6, 4], "play_a", 9, 10, "play_a")
    options = "--position", "picture", "--mover", "dark", "--out", tmp_path / "out", "--json"
    done = companion("replay", folder, *options)
    (flag,) = [answer for answer in done.answers if answer["event"] == "illegal"]
    assert (done.status, flag["play"]) == (1, "24/20 8/1")
    with Image.open(max((tmp_path / "out").glob("display-*.png"))) as shown:
        words = shown.crop((0, 0, 72, 52)).tobytes()
    assert flag["reason"] == "8/1 is 7 pips, the roll is 6-4"
    expected = Screen("ILLEGAL", "8/1 is 7\npips, the\nroll is 6-4", alarm=True)
    expected = replace(expected, dice=(6, 4), diagram=Diagram(START, True))
    assert words == draw(expected).crop((0, 0, 72, 52)).tobytes()


@pytest.mark.parametrize(
    "command",
    [
        "score_matches.py matches",
        "score_matches.py xg",
        "score_matches.py dialects",
        "score_photos.py turns photos/wood photos/box --least accepted=100 --least caught=100",
        "score_photos.py given photos/assorted photos/championship --least points=99",
    ],
)
def test_the_scorers_pass(command, shared):
    script, *arguments = command.split()
    environment = os.environ | {"COMPANION": f"{sys.executable} -m companion"}
    done = subprocess.run(
        [sys.executable, f"tools/{script}", *arguments],
        cwd=shared,
        env=environment,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout


def test_a_real_folder_is_transcribed_with_no_dice_and_no_presses(shared, tmp_path, companion):
    done = companion("transcribe", shared / "photos/wood", "--out", tmp_path / "wood.mat", "--json")
    (game,) = companion("export", tmp_path / "wood.mat", "--json").answers[0]["games"]
    turns = [(turn["dice"], turn["play"]) for turn in game["entries"][:3]]
    assert (done.status, turns) == (0, [("41", "13/8"), ("43", "13/6"), ("43", "8/5 8/4")])


def test_real_dice_on_the_bar_are_cocked_and_one_on_a_round_point_is_not(shared, companion):
    photos = (shared / f"photos/assorted/{name}.jpg" for name in ("010", "001"))
    on_bar, flat = companion("read", *photos, "--json").answers
    assert (on_bar["cocked"], flat["cocked"], flat["dice"]) == ("A die is on the bar", None, [5, 3])
