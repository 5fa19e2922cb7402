"""The parts of a recording are read in the order of filming, and once."""

import shutil
import time

import numpy as np
import pytest

from companion.errors import FileError
from companion.offline.parts import sources_of
from tests.offline.films import film


def picture(number):
    """A checker that moves from one picture to the next."""
    drawn = np.full((180, 320, 3), 60, np.uint8)
    drawn[60:84, 10 + 30 * number :][:, :24] = 240
    return drawn


@pytest.fixture
def part(tmp_path):
    """Each lasts four seconds, and begins with the picture on which the one before ends."""
    return lambda name, n, **tags: film(tmp_path / name, [picture(n), picture(n + 1)], **tags)


def names(*paths, **options):
    return [source.path.stem for source in sources_of(paths, **options)]


def at(seconds):
    return f"2021-03-14T12:00:{seconds:02}Z"


def test_parts_with_times_go_by_them(part):
    late, early = part("a.mp4", 1, creation_time=at(30)), part("b.mp4", 0, creation_time=at(0))
    assert (names(late, early), names(late, early, in_order=True)) == (["b", "a"], ["a", "b"])


def test_times_of_copying_are_not_taken_for_times_of_filming(part):
    parts = [part(f"part{n}.mp4", n, creation_time=at(1 - n)) for n in (0, 1)]
    assert names(*parts) == ["part0", "part1"]


@pytest.mark.parametrize(
    "filmed", [["GH010123", "GH020123", "GH010124"], ["GOPR0007", "GP010007", "GOPR0008"]]
)
def test_a_gopros_chapters_go_by_recording_first(part, filmed):
    parts = [part(f"{name}.MP4", n, creation_time=at(0)) for n, name in enumerate(filmed)]
    assert names(*sorted(parts)) == filmed


def test_only_an_older_gopros_time_is_local(part, monkeypatch):
    parts = [part(name, 0, creation_time=at(0)) for name in ("GOPR0007.MP4", "phone.mp4")]
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("TZ", "EST5")
        time.tzset()
        hours = [sources_of([path])[0].made.hour for path in parts]
    time.tzset()
    assert hours == [12, 7]


@pytest.mark.parametrize(
    ("filmed", "cause"),
    [(["part2", "part10"], "nothing shows that"), (["start", "end"], "end.mp4 goes on where")],
)
def test_parts_with_no_times_are_refused_in_the_wrong_order(part, filmed, cause):
    parts = [part(f"{name}.mp4", n) for n, name in enumerate(filmed)]
    assert names(*parts) == filmed
    with pytest.raises(FileError, match=cause):
        names(*parts[::-1])


def test_parts_with_a_pause_between_them_and_no_times_must_be_in_the_order_of_their_names(part):
    parts = part("first.mp4", 0), part("later.mp4", 4)
    assert names(*parts) == ["first", "later"] == names(*parts[::-1], in_order=True)[::-1]
    with pytest.raises(FileError, match="--in-order"):
        names(*parts[::-1])


@pytest.mark.parametrize("filmed", [["part1", "part2"], ["GX010001", "GX019999"]])
def test_times_that_contradict_the_names_count_only_if_the_given_order_has_them(part, filmed):
    parts = [part(f"{name}.mp4", n, creation_time=at(30 - 30 * n)) for n, name in enumerate(filmed)]
    assert names(*parts[::-1]) == filmed[::-1]
    with pytest.raises(FileError, match="different orders"):
        names(*parts)


def test_a_whole_video_and_its_own_beginning_are_refused(part, tmp_path):
    whole = film(tmp_path / "whole.mov", [picture(number) for number in range(4)])
    with pytest.raises(FileError, match="shows the same as"):
        names(part("part.mp4", 0), whole)


def test_a_part_or_a_copy_of_it_is_refused_the_second_time(part, tmp_path):
    first, second = part("1.mp4", 0), part("2.mp4", 1)
    with pytest.raises(FileError, match="given twice"):
        names(first, second, first, in_order=True)
    with pytest.raises(FileError, match="the same as"):
        names(first, second, shutil.copy(second, tmp_path / "3.mp4"))
