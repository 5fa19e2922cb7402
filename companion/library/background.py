"""What a server does for its videos unasked: the first look at each, and starting the worker."""

from __future__ import annotations

import logging
import signal
import threading
from collections.abc import Callable
from pathlib import Path

from companion.errors import CompanionError, FileError
from companion.library.store import Store
from companion.library.videos import PIECE, Video, Videos
from companion.offline.videos import open_video
from companion.processes import Priority, start_child

_LOOKER, _WORKER = "companion.library.first_look", "companion.library.worker"
_UNREADABLE = "this is not a video that can be read"
_DIED = "the reading broke off, perhaps for lack of memory: start it again to go on"
_log = logging.getLogger(__name__)


def _wants_a_look(video: Video) -> bool:
    """While it arrives, again each time that there is twice as much, until a board is found."""
    if video.whole:
        return video.looked_at < video.size
    found = video.look and video.look.corners
    return not found and video.received >= 2 * max(video.looked_at, PIECE)


class _Errand:
    """Done in a thread of its own, and once more if it is asked for meanwhile."""

    def __init__(self, data: Path, step: Callable[[Videos], bool]) -> None:
        self._data, self._step = data, step
        self._asked, self._running = threading.Event(), threading.Lock()

    def ask(self) -> None:
        self._asked.set()
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self._asked.clear()
            with Store.of(self._data) as store:
                while self._step(Videos(store)):
                    pass
        except (CompanionError, OSError) as error:
            _log.warning("%s", error)
        finally:
            self._running.release()
        if self._asked.is_set():
            self.ask()


class Background:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._errands = _Errand(data, self._look), _Errand(data, self._transcribe)

    def wake(self) -> None:
        for errand in self._errands:
            errand.ask()

    def _look(self, videos: Videos) -> bool:
        if (video := next(filter(_wants_a_look, videos.all()), None)) is None:
            return False
        try:
            open_video(videos.path(video)).close()
        except (FileError, OSError):
            problem = _UNREADABLE if video.whole else None
        else:  # in a child, which gives the vision's memory back, and may crash on a bad file
            status = start_child(_LOOKER, self._data, video.id, video.arrived).wait()
            if status == -signal.SIGTERM:
                return False
            problem = _UNREADABLE if status and video.whole else None
        refused = {"problem": problem, "wanted": False} if problem else {}
        videos.update(video, looked_at=video.received, **refused)
        return True

    def _transcribe(self, videos: Videos) -> bool:
        if videos.next_due() is None:
            return False
        status = start_child(_WORKER, self._data, priority=Priority.LOWEST).wait()
        if status and status != -signal.SIGTERM and (video := videos.next_due()):
            videos.update(video, wanted=False, problem=_DIED)
        return status != -signal.SIGTERM
