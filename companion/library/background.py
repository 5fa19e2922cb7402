"""What a server does for its videos unasked: the first look at each, and starting the worker."""

from __future__ import annotations

import logging
import signal
import threading
from collections.abc import Callable
from pathlib import Path

from companion.errors import BUG, CompanionError, FileError
from companion.library.store import Store
from companion.library.videos import PIECE, Video, Videos
from companion.processes import Priority, start_child

_WORKER = "companion.library.worker"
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
        from companion.library.first_look import first_look  # a club has no other use for OpenCV

        outcome: dict[str, object] = {}
        try:
            outcome = {"look": first_look(videos.path(video), video.arrived)}
        except (FileError, OSError):
            if video.whole:
                outcome = {"problem": "this is not a video that can be read", "wanted": False}
        except Exception:  # or it would be looked at for ever
            _log.exception(BUG)
            outcome = {"problem": BUG}
        videos.update(video, looked_at=video.received, **outcome)
        return True

    def _transcribe(self, videos: Videos) -> bool:
        if videos.next_due() is None:
            return False
        status = start_child(_WORKER, self._data, priority=Priority.LOWEST).wait()
        if status and status != -signal.SIGTERM and (video := videos.next_due()):
            videos.update(video, wanted=False, problem=_DIED)
        return status != -signal.SIGTERM
