"""Finding a moment in a video, and going on with a transcription."""

import json
import pickle
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from companion.offline.footage import Footage
from companion.offline.projector import Projector
from companion.offline.transcription import SETTINGS, Task, transcribe
from companion.settings import make_settings
from companion.storage.video_index import Part, load_index
from tests.offline.films import THEIR_PLAYS, TWO_MATCHES, counting, drawn, film


def number_of(picture):
    return (picture[60, :, 1] > 128).sum()


@pytest.mark.parametrize("name", ["a.ts", "a.mp4", "a.mkv"])
def test_each_moment_is_shown_in_any_order(name, tmp_path):
    part, projector = Part(path=counting(tmp_path / name, 24), start=0), Projector()
    for time in 10.5, 10.6, 11.5, 0.5, 23, 17.9, 3, 9, 0:
        shown = np.asarray(Image.open(BytesIO(projector.jpeg(part, time))))
        assert number_of(shown) == round(time * 10)
    frames = Footage([part.path]).frames(12, 13.05)
    assert [number_of(picture) for _, picture in frames] == [*range(120, 131)]


def test_a_thumbnail_track_is_passed_over(tmp_path):
    footage = Footage([counting(tmp_path / "a.mov", 1, thumbnail=True)])
    assert {picture.shape for _, picture in footage.frames()} == {(120, 256, 3)}


@pytest.fixture(scope="module")
def two_matches(tmp_path_factory):
    return film(tmp_path_factory.mktemp("film") / "two.mp4", drawn(TWO_MATCHES))


def plays_and_times(companion, path):
    [game] = json.loads(companion("export", path, "--json").out)["games"]
    return [turn["play"] for turn in game["entries"]], [turn["time"] for turn in game["entries"]]


def test_each_match_gets_a_file_whose_times_and_video_survive_a_move(
    two_matches, tmp_path, companion
):
    (old := tmp_path / "old/videos").mkdir(parents=True)
    video, out = shutil.copy(two_matches, old), tmp_path / "old/records/match.mat"
    done = companion("transcribe", video, "--length", 1, "--out", out, "--json")
    assert [answer["file"] for answer in done.answers] == [str(out), str(out.with_stem("match-2"))]
    moved = old.parent.rename(tmp_path / "new")
    first, second = (
        plays_and_times(companion, moved / "records" / n) for n in ("match.mat", "match-2.mat")
    )
    assert [first[0], second[0]] == THEIR_PLAYS
    assert first[1] + second[1] == pytest.approx([4, 10, 20, 26], abs=0.5)
    assert load_index(moved / "records/match.mat").parts[0].path == moved / "videos/two.mp4"


def test_a_start_and_an_end_choose_one_match(two_matches, tmp_path, companion):
    for number, span in enumerate([("--end", "0:13"), ("--start", "15")]):
        done = companion("transcribe", two_matches, *span, "--out", tmp_path / "a.mat", "--json")
        assert len(done.answers) == 1
        assert plays_and_times(companion, tmp_path / "a.mat")[0] == THEIR_PLAYS[number]
    assert "nothing lies between" in companion("transcribe", two_matches, "--start", "1:00").err


def test_going_on_from_a_checkpoint_gives_the_same_match(two_matches):
    task, kept = Task(make_settings({}, {"match.length": 1, **SETTINGS})), {}

    def keep(time, run):
        if checkpoint := run.checkpoint():
            kept[int(time) // 3] = pickle.dumps(checkpoint)

    whole = transcribe(Footage([two_matches]), task, keep)
    assert len(kept) > 4
    for saved in list(kept.values())[:4]:
        resumed = transcribe(Footage([two_matches]), task, checkpoint=pickle.loads(saved))
        assert (resumed.match, resumed.index.turns) == (whole.match, whole.index.turns)
