"""The library's videos, from their first bytes to the matches that were read from them.

These models are a stored format.
"""

from __future__ import annotations

import errno
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints
from pydantic_core import to_json

from companion.errors import DiskFullError, StorageError, UseError
from companion.library.store import Store
from companion.storage.video_index import VideoIndex
from companion.text import one_line

PIECE = 8_000_000  # bytes
_LEFT_FREE = 300_000_000  # for the journal, its backups and a table's pictures
_ENDINGS = ".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts"

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
_Points = Annotated[int, Field(ge=0, le=9999)]
_Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Spot = tuple[float, float]


class Look(BaseModel):
    """A first look. The picture at `time` has this `size`, and the board at those `corners`."""

    seconds: float
    time: float
    size: tuple[int, int]
    corners: list[_Spot] | None
    warnings: list[str]


class Order(BaseModel, extra="forbid"):
    """What the user says of the video. A `length` of 0 is money play."""

    light: _Name
    dark: _Name
    length: _Points
    event: Annotated[str, Field(max_length=60)] = ""
    score: tuple[_Points, _Points] = (0, 0)
    corners: Annotated[list[_Spot], Field(min_length=4, max_length=4)] | None = None
    start: _Seconds = 0
    end: _Seconds | None = None


class SoFar(BaseModel):
    """Of the match that is being read. `moves` are the latest, in words."""

    time: float
    score: tuple[int, int]
    game: int
    turns: int
    moves: list[str]


class Video(BaseModel):
    """Its last piece comes first, since that is where a phone puts what is needed to open it.

    While the `order` is `wanted` it is worked on. Its next match begins at `next_start`.
    """

    id: str
    name: str
    size: int
    received: int = 0
    looked_at: int = 0  # bytes
    look: Look | None = None
    order: Order | None = None
    wanted: bool = False
    so_far: SoFar | None = None
    next_start: float | None = None
    matches: list[int] = []
    finished: bool = False
    problem: str | None = None

    @property
    def whole(self) -> bool:
        return self.received == self.size

    @property
    def arrived(self) -> float:
        """The share of it that is there, from its beginning."""
        return 1 if self.whole else max(self.received - PIECE, 0) / self.size

    @property
    def next_piece(self) -> tuple[int, int] | None:
        """Its first byte, and the one after its last."""
        last = max(self.size - PIECE, 0)
        if not self.received:
            return last, self.size
        start = self.received - (self.size - last)
        return None if self.whole else (start, min(start + PIECE, last))


def _gigabytes(count: float) -> str:
    return f"{max(count, 0) / 1e9:.1f} GB"


class Videos:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, store.path.with_name("videos")

    @staticmethod
    def wait_in(data: Path) -> bool:
        """Whether there is work to go on with. It makes no library where there is none."""
        if Store.path_in(data).exists():
            with suppress(StorageError), Store.of(data) as store:  # its page says what is wrong
                return Videos(store).next_due() is not None
        return False

    def path(self, video: Video) -> Path:
        ending = PurePath(video.name).suffix.lower()
        return self._folder / f"{video.id}{ending if ending in _ENDINGS else '.video'}"

    def checkpoint(self, video: Video) -> Path:
        return self._folder / f"{video.id}.checkpoint"

    def all(self) -> list[Video]:
        rows = self._store.query("SELECT data FROM videos ORDER BY rowid")
        return [Video.model_validate_json(data) for (data,) in rows]

    def find(self, key: str) -> Video | None:
        rows = self._store.query("SELECT data FROM videos WHERE id = ?", key)
        return Video.model_validate_json(rows[0][0]) if rows else None

    def next_due(self) -> Video | None:
        return next((video for video in self.all() if video.wanted and video.whole), None)

    def update(self, video: Video, **fields: object) -> None:
        """Only those fields, since the page and the worker each have their own."""
        pairs = [
            part
            for name, value in fields.items()
            for part in (f"$.{name}", to_json(value).decode())
        ]
        changes = ", ?, json(?)" * len(fields)
        self._store.change(
            f"UPDATE videos SET data = json_set(data{changes}) WHERE id = ?", *pairs, video.id
        )

    def begin(self, name: str, size: int, sample: bytes) -> Video:
        """One that has been begun before is known by its size and a `sample` of its bytes."""
        key = hashlib.sha256(b"%d " % size + sample).hexdigest()[:20]
        if (known := self.find(key)) and self.path(known).exists():
            return known
        self._folder.mkdir(exist_ok=True)
        promised = sum(other.size - other.received for other in self.all() if other.id != key)
        if size > (room := shutil.disk_usage(self._folder).free - promised - _LEFT_FREE):
            raise DiskFullError(
                f"{name} needs {_gigabytes(size)}, and the disk has room for {_gigabytes(room)}: "
                "delete some videos, or free some space"
            )
        video = Video(id=key, name=one_line(name), size=size)
        self.path(video).touch()
        self._store.change("REPLACE INTO videos VALUES (?, ?)", key, video.model_dump_json())
        return video

    def receive(self, video: Video, start: int, piece: bytes) -> None:
        """Any piece but the next is passed over: it has been sent twice."""
        if video.next_piece != (start, start + len(piece)):
            return
        try:
            with self.path(video).open("r+b") as file:
                file.seek(start)
                file.write(piece)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise DiskFullError(
                f"{video.name} does not fit on the disk: {error.strerror}"
            ) from error
        self.update(video, received=video.received + len(piece))

    def order(self, video: Video, order: Order) -> None:
        """The same order again goes on from where it was stopped."""
        if 0 < order.length <= max(order.score):
            raise UseError(f"a match to {order.length} is over at that score")
        if order.end is not None and order.end <= order.start:
            raise UseError("the end must come after the start")
        anew = (
            {}
            if order == video.order and not video.finished
            else {"next_start": None, "so_far": None}
        )
        self.update(video, order=order, wanted=True, finished=False, problem=None, **anew)

    def delete(self, video: Video) -> None:
        """Its matches stay."""
        self.update(video, wanted=False)
        try:
            for path in self.path(video), self.checkpoint(video):
                path.unlink(missing_ok=True)
        except PermissionError as error:  # Windows deletes no file that is open
            raise UseError(f"{video.name} is still being read: try again in a moment") from error
        with self._store.transaction():
            self._store.query("DELETE FROM films WHERE video = ?", video.id)
            self._store.query("DELETE FROM videos WHERE id = ?", video.id)

    def keep_film(self, video: Video, match: int, began: float | None, index: VideoIndex) -> None:
        row = match, began, video.id, index.model_dump_json()
        self._store.change("REPLACE INTO films VALUES (?, ?, ?, ?)", *row)

    def film(self, match: int, began: float | None) -> VideoIndex | None:
        """With the video where it is now, since the data folder may have been moved."""
        query = "SELECT video, turns FROM films WHERE match = ? AND began = ?"
        for key, turns in self._store.query(query, match, began):
            index, video = VideoIndex.model_validate_json(turns), self.find(key)
            if video:
                parts = [part.model_copy(update={"path": self.path(video)}) for part in index.parts]
                return index.model_copy(update={"parts": parts})
        return None
