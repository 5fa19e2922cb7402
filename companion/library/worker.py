"""Transcribing the videos that wait. It is a program, which ends when none is left."""

from __future__ import annotations

import hashlib
import logging
import math
import pickle
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from companion.errors import BUG, CompanionError, NoGameError
from companion.library.catalogue import Catalogue
from companion.library.store import Store, folder_in
from companion.library.videos import Order, SoFar, Video, Videos
from companion.offline.footage import Footage
from companion.offline.remarks import in_words
from companion.offline.transcriber import Progress, Transcriber
from companion.offline.transcription import SETTINGS, Task, Transcription, transcribe
from companion.processes import follow_parent
from companion.settings import make_settings
from companion.storage.checkpoints import code_digest
from companion.storage.exports import write_exports
from companion.storage.files import PRIVATE, locked, replacing

_REPORT_EVERY, _CHECKPOINT_EVERY = 1, 3  # seconds
_MOVES_SHOWN = 8
_log = logging.getLogger(__name__)


def _task(order: Order, next_start: float | None) -> Task:
    chosen = {"players.a": order.light, "players.b": order.dark, "match.event": order.event}
    terms = {"match.length": order.length, "match.either_half": True, **SETTINGS}
    corners = np.array(order.corners) if order.corners else None
    task = Task(make_settings({}, chosen | terms), order.score, corners=corners, start=order.start)
    task = replace(task, end=order.end or math.inf)
    return task if next_start is None else replace(task, score=(0, 0), start=next_start)


class _Job:
    """The next match of a video."""

    def __init__(self, videos: Videos, video: Video, order: Order) -> None:
        self._videos, self._video, self._task = videos, video, _task(order, video.next_start)
        self._asked_at = self._shown_at = self._saved_at = time.monotonic()
        self._cancelled = False
        # A checkpoint holds the referee as it is in memory, so it is only for this code and task.
        self._tag = code_digest() + f"{order!r} {video.next_start}".encode()

    def _digest(self, body: bytes) -> bytes:
        return hashlib.sha256(self._tag + body).hexdigest().encode()

    def _checkpoint(self) -> Progress | None:
        with suppress(OSError, ImportError, AttributeError, pickle.UnpicklingError):
            digest, _, body = self._videos.checkpoint(self._video).read_bytes().partition(b"\n")
            return pickle.loads(body) if digest == self._digest(body) else None
        return None

    def cancelled(self) -> bool:
        if not self._cancelled and time.monotonic() - self._asked_at > _REPORT_EVERY:
            self._asked_at, now = time.monotonic(), self._videos.find(self._video.id)
            self._cancelled = not (now and now.wanted and now.order == self._video.order)
        return self._cancelled

    def _on_frame(self, at: float, run: Transcriber) -> None:
        now = time.monotonic()
        if now - self._shown_at > _REPORT_EVERY:
            self._shown_at, match = now, run.progress.match
            entries = match.games[-1].entries[-_MOVES_SHOWN:] if match.games else ()
            so_far = SoFar(
                time=at,
                score=match.score,
                game=len(match.games),
                turns=sum(len(game.turns) for game in match.games),
                moves=[in_words(match, entry) for entry in entries],
            )
            self._videos.update(self._video, so_far=so_far)
        if now - self._saved_at > _CHECKPOINT_EVERY and (checkpoint := run.checkpoint()):
            self._saved_at, body = now, pickle.dumps(checkpoint)
            with suppress(OSError), replacing(self._videos.checkpoint(self._video), PRIVATE) as new:
                new.write_bytes(self._digest(body) + b"\n" + body)

    def transcribed(self) -> Transcription | None:
        """None if it was cancelled, or the video holds no further match."""
        footage = Footage([self._videos.path(self._video)])
        try:
            done = transcribe(
                footage, self._task, self._on_frame, self.cancelled, self._checkpoint()
            )
        except NoGameError:
            if self._video.next_start is None and not self._cancelled:
                raise
            return None
        return None if self._cancelled else done


def _next_match(data: Path, videos: Videos, video: Video) -> None:
    """A kill at any point loses nothing, since a match that is stored twice is known."""
    assert video.order is not None
    job, matches = _Job(videos, video, video.order), video.matches
    if done := job.transcribed():
        with Catalogue.of(data) as catalogue:
            number, known = catalogue.add(done.match)
            if not (known and videos.film(number, catalogue.journal.began(number))):
                videos.keep_film(video, number, catalogue.journal.began(number), done.index)
            write_exports(catalogue.journal, number)
        matches = [*dict.fromkeys([*matches, number])]
    elif job.cancelled():
        return
    if done and done.rest:
        videos.update(video, matches=matches, next_start=done.rest.start)
    else:
        videos.update(video, matches=matches, wanted=False, finished=True, so_far=None)
    videos.checkpoint(video).unlink(missing_ok=True)


def work(data: Path) -> None:
    with locked(folder_in(data) / "work-lock", refusal=None), Store.of(data) as store:
        videos = Videos(store)
        while video := videos.next_due():
            try:
                _next_match(data, videos, video)
            except (CompanionError, OSError) as error:
                problem = str(error).replace(str(videos.path(video)), video.name)
                videos.update(video, wanted=False, problem=problem)
            except Exception:  # the videos that wait behind this one must still be read
                _log.exception(BUG)
                videos.update(video, wanted=False, problem=BUG)


if __name__ == "__main__":
    follow_parent()
    cv2.setNumThreads(1)  # another core decodes
    work(Path(sys.argv[1]))
