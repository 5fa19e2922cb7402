"""The files of one recording: how long each is, when it was made, and their order."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import combinations, pairwise, permutations
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from calibration.geometry import Array
from companion.errors import FileError
from companion.offline.videos import open_video, picture_at, seconds_of
from companion.vision.pictures import load_picture
from hardware.cameras import natural_order, pictures_in

# GOPR0123 goes on in GP010123, and GH010123 in GH020123: the chapter comes before the recording.
_GOPRO = re.compile(r"G(?:OPR|[PHX](?P<chapter>\d\d))(?P<recording>\d{4})", re.I)
_GOPRO_WITH_TIME_ZONE = re.compile(r"H(2[2-9]|[3-9]\d)\.")  # the firmware, from the HERO11 on
_CLOCK_SLACK = 2.0  # seconds by which parts may seem to overlap
_SAMPLE = 1_000_000  # bytes, from each end of a file, that tell a copy
# A picture follows on from another if under this share of it differs by more than so many levels.
# One checker is about 0.002 of a picture.
_SEAMLESS, _LEVELS = 0.001, 30
_THUMBNAIL = 160, 90


@dataclass(frozen=True)
class Source:
    """A video or a folder. Its `length` is in seconds or pictures, and 0 if it cannot be read."""

    path: Path
    length: float = 0
    made: datetime | None = None


def _made(path: Path, metadata: Mapping[str, str]) -> datetime | None:
    try:
        if local := metadata.get("com.apple.quicktime.creationdate"):
            stamp = datetime.fromisoformat(local)
        else:
            stamp = datetime.fromisoformat(metadata["creation_time"])
            firmware = metadata.get("firmware", "")
            gopro = _GOPRO.fullmatch(path.stem) or re.match(r"H(D\d|\d\d)\.", firmware)
            # Older GoPros write their own clock's time, and call it UTC.
            is_local = gopro and not _GOPRO_WITH_TIME_ZONE.match(firmware)
            stamp = stamp.replace(tzinfo=None) if is_local else stamp.astimezone()
    except (KeyError, ValueError):
        return None
    return stamp if stamp.year > 1970 else None  # what a camera with no clock writes


def _measured(path: Path) -> Source:
    if path.is_dir():
        pictures = pictures_in(path)
        with suppress(OSError, ValueError), Image.open(pictures[0]) as first:
            taken = str(first.getexif().get(ExifTags.Base.DateTime))
            return Source(path, len(pictures), datetime.strptime(taken, "%Y:%m:%d %H:%M:%S"))
        return Source(path, len(pictures))
    with open_video(path) as video:
        return Source(path, seconds_of(video), _made(path, video.metadata))


def _fingerprint(path: Path) -> bytes:
    digest = hashlib.sha256()
    for part in pictures_in(path) if path.is_dir() else [path]:
        digest.update(b"%d " % (size := part.stat().st_size))
        with part.open("rb") as file:
            sample = 1000 if path.is_dir() else _SAMPLE
            digest.update(file.read(sample))
            file.seek(max(size - sample, 0))
            digest.update(file.read(sample))
    return digest.digest()


def _by_chapter(sources: Sequence[Source]) -> list[Source] | None:
    """A GoPro may give every chapter the same time, and forgets the date with its battery."""
    names = [found for source in sources if (found := _GOPRO.fullmatch(source.path.stem))]
    places = [(name["recording"], name["chapter"] or "") for name in names]
    if len({*places}) < len(sources):
        return None
    return [sources[places.index(place)] for place in sorted(places)]


def _by_time(sources: Sequence[Source]) -> list[Source] | None:
    """None unless each has a time of its own, and those could be when they were filmed."""
    times = {source: source.made.timestamp() for source in sources if source.made}
    if len({*times.values()}) < len(sources):
        return None
    ordered = sorted(sources, key=times.__getitem__)
    # Some cameras note when a video began, and some when it ended.
    apart = all(
        one.path.is_dir()
        or times[other] - times[one] > min(one.length, other.length) - _CLOCK_SLACK
        for one, other in pairwise(ordered)
    )
    return ordered if apart else None


def _by_name(sources: Sequence[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: natural_order(str(source.path)))


def _are_numbered(sources: Sequence[Source]) -> bool:
    return len({re.sub(r"\d+", "0", str(source.path)) for source in sources}) == 1


class _Glimpses:
    """Small pictures from the parts, each fetched once. One that cannot be had is like no other."""

    def __init__(self) -> None:
        self._at = cache(self._fetch)

    @staticmethod
    def _fetch(source: Source, time: float) -> Array | None:
        try:
            if source.path.is_dir():
                picture = load_picture(
                    pictures_in(source.path)[min(int(time), int(source.length) - 1)]
                )
            else:
                picture = picture_at(source.path, max(min(time, source.length - 0.05), 0))
        except FileError:
            return None
        return np.asarray(cv2.resize(picture, _THUMBNAIL, interpolation=cv2.INTER_AREA))

    def _alike(self, one: tuple[Source, float], other: tuple[Source, float]) -> bool:
        first, second = self._at(*one), self._at(*other)
        if first is None or second is None:
            return False
        return bool((cv2.absdiff(first, second).max(axis=2) > _LEVELS).mean() < _SEAMLESS)

    def leads_into(self, one: Source, other: Source) -> bool:
        return self._alike((one, one.length), (other, 0))

    def repeats(self, one: Source, other: Source) -> bool:
        """Whether both begin with the same play, as a converted or shortened copy does."""
        late = 0.9 * min(one.length, other.length)
        same = all(self._alike((one, time), (other, time)) for time in (0, late))
        return same and not self._alike((one, 0), (one, late))


def _in_order(given: list[Source]) -> list[Source]:
    """Times can be those of an export, and numbers can wrap, so the clues have to agree."""
    seen, cure = _Glimpses(), "give the parts in order, or add --in-order if they are"
    for one, other in combinations(given, 2):
        if seen.repeats(one, other):
            raise FileError(f"{other.path} shows the same as {one.path}: give each part once")
    timed, chaptered = _by_time(given), _by_chapter(given)
    named = chaptered or (_by_name(given) if _are_numbered(given) else None)
    if timed and named and timed not in (named, given):
        raise FileError(f"the parts' times and their names give different orders: {cure}")
    if ordered := timed or chaptered:
        return ordered
    jumps = [pair for pair in pairwise(given) if not seen.leads_into(*pair)]
    if jumps and given != _by_name(given):
        raise FileError(f"nothing shows that {jumps[0][1].path} follows {jumps[0][0].path}: {cure}")
    for one, other in permutations(given, 2) if jumps and not named else ():
        if (one, other) not in pairwise(given) and seen.leads_into(one, other):
            raise FileError(f"{other.path} goes on where {one.path} stops: {cure}")
    return given


def sources_of(paths: Sequence[Path], in_order: bool = False) -> list[Source]:
    """In the order of filming. Raises FileError where that, or a repeat, would invent play."""
    if len({path.resolve(strict=True).is_dir() for path in paths}) > 1:
        raise FileError("give either videos or folders of pictures, and not both")
    readable, unreadable = [], {}
    for place, path in enumerate(paths):
        try:
            readable.append(_measured(path))
        except FileError:
            if not place:
                raise
            unreadable[place] = Source(path)  # a camera that lost its power leaves such a part
    prints = [(source.path, _fingerprint(source.path)) for source in readable if readable[1:]]
    for (one, its_print), (other, other_print) in combinations(prints, 2):
        if its_print == other_print:
            copy = "given twice" if one == other else f"the same as {one}"
            raise FileError(f"{other} is {copy}: give each part once")
    ordered = iter(readable if in_order else _in_order(readable))
    return [unreadable.get(place) or next(ordered) for place in range(len(paths))]
