"""A few pictures from a video, to find its board and to say at once what will spoil the reading."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from av.video.reformatter import VideoReformatter

from companion.errors import FileError
from companion.library.store import Store
from companion.library.videos import Look, Videos
from companion.offline.footage import Glimpse
from companion.offline.videos import frames_from, open_video, picture_of, scale_of, seconds_of
from companion.processes import follow_parent
from companion.referee.reading import Lie
from companion.vision.board.finder import boards_in
from companion.vision.calibrate import light_problem, view_problem, why_no_board
from companion.vision.observation import Observation
from companion.vision.reader import BoardReader

_SHARES = 0.5, 0.25, 0.75, 0.1, 0.9, 0.4, 0.6, 0.33, 0.67, 0.17  # of the video's length
_MOST_SEARCHES = 4
_DIE, _SMALLEST_DIE = 0.36, 12  # a usual die's side in points' widths, and the least in pixels
_DICE_THAT_TELL = 4


def _glimpses(path: Path, seconds: float) -> Iterator[Glimpse]:
    """Each is the key frame before its time, which takes the least decoding."""
    converter, shown = VideoReformatter(), set()
    for share in _SHARES:
        with closing(frames_from(path, share * seconds)) as frames:
            for time, frame in islice(frames, 1):
                if time not in shown:
                    shown.add(time)
                    yield Glimpse(max(time, 0), picture_of(frame, converter), scale_of(frame))


def _warnings(seen: list[Observation], size: tuple[int, int]) -> Iterator[str]:
    yield from filter(None, [view_problem(seen[0], size), light_problem(seen[0])])
    dice = [die for each in seen for die in each.dice if die.certain and die.lie is Lie.FLAT]
    read, side = sum(die.sure for die in dice), seen[0].lattice.pitch * _DIE
    if side < _SMALLEST_DIE:
        yield (
            f"the dice are too small: they are about {side:.0f} pixels wide, and need "
            f"{_SMALLEST_DIE}. Film from closer, or at a higher resolution"
        )
    elif len(dice) >= _DICE_THAT_TELL and read <= len(dice) / 2:
        yield "the dice are too dark or too blurred to read: film in more light, and tap to focus"


def first_look(path: Path, arrived: float) -> Look:
    """Only that share of the video is there to look at. Raises FileError."""
    with open_video(path) as video:
        seconds = seconds_of(video)
    glimpses, reader, searched = _glimpses(path, seconds * arrived), None, []
    for glimpse in islice(glimpses, _MOST_SEARCHES):
        searched.append(glimpse)
        if boards := boards_in(glimpse.picture, thorough=False):
            reader = BoardReader(max(boards, key=lambda board: board.area))
            break
    if not searched:
        raise FileError(f"{path} is not a video that can be read")
    best, corners, warnings = searched[-1], None, [why_no_board(searched[0].picture)]
    size = best.picture.shape[1], best.picture.shape[0]
    if reader:
        reader.reads_dice = True
        seen = [(reader.glance(each.picture), each) for each in (best, *glimpses)]
        seen.sort(key=lambda one: (one[0].mostly_hidden, int(one[0].cover.mask.sum())))
        best, warnings = seen[0][1], [*_warnings([observed for observed, _ in seen], size)]
        corners = (seen[0][0].lattice.picture_corners / best.scale).round(1).tolist()
    size = round(size[0] / best.scale), round(size[1] / best.scale)
    return Look(seconds=seconds, time=best.time, size=size, corners=corners, warnings=warnings)


def _main(data: str, key: str, arrived: str) -> None:
    follow_parent()
    with Store.of(Path(data)) as store:
        if video := (videos := Videos(store)).find(key):
            try:
                videos.update(video, look=first_look(videos.path(video), float(arrived)))
            except (FileError, OSError):
                sys.exit(1)


if __name__ == "__main__":
    _main(*sys.argv[1:])
