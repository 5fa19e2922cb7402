"""A camera in a process of its own, which can be killed when it hangs."""

from __future__ import annotations

import math
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from companion.errors import DeviceError
from hardware.cameras import HasLens, Picture, PictureSource

_MOST_BYTES = 2592 * 1944 * 3


def _serve(open_source: Callable[[], PictureSource], pipe: Connection, shared: Any) -> None:
    """Answers each request with a frame's shape, or an error's text. Ends when the pipe does.

    A request says whether to focus again first.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        try:
            with closing(open_source()) as source:
                pipe.send(())
                while True:
                    if pipe.recv() and isinstance(source, HasLens):
                        source.refocus()
                    picture = source.capture()
                    if picture.size > _MOST_BYTES:
                        raise DeviceError(
                            "the camera's pictures are over 5 megapixels: set a smaller size, "
                            "or a webcam's number as the source"
                        )
                    np.frombuffer(shared, np.uint8, picture.size).reshape(picture.shape)[:] = (
                        picture
                    )
                    pipe.send(picture.shape)
        except DeviceError as error:
            pipe.send(str(error))
        except Exception as error:  # as one line, which the feed logs once and not at each try
            pipe.send(f"the camera's library has failed: {error!r}")


class ChildCamera:
    """`open_source` must be picklable. No call waits longer than its patience, in seconds."""

    def __init__(
        self,
        open_source: Callable[[], PictureSource],
        patience: float = 4,
        patience_to_open: float = 25,
    ) -> None:
        # Not forked: libcamera's threads, and ours, would not survive it.
        context = multiprocessing.get_context("spawn")
        self._patience, self._focus_wanted = patience, False
        self._shared: Any = context.RawArray("B", _MOST_BYTES)
        self._pipe, theirs = context.Pipe()
        self._child = context.Process(
            target=_serve, args=(open_source, theirs, self._shared), daemon=True
        )
        self._child.start()
        theirs.close()
        try:
            self._answer(patience_to_open)
        except DeviceError:
            self.close()
            raise

    def _answer(self, patience: float) -> tuple[int, ...]:
        try:
            if not self._pipe.poll(patience):
                raise DeviceError("the camera hangs: check its cable")
            answer: tuple[int, ...] | str = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise DeviceError("the camera's process has died") from error
        if isinstance(answer, str):
            raise DeviceError(answer)
        return answer

    def refocus(self) -> None:
        self._focus_wanted = True

    def capture(self) -> Picture:
        with suppress(OSError):
            self._pipe.send(self._focus_wanted)
        self._focus_wanted = False
        shape = self._answer(self._patience)
        return np.frombuffer(self._shared, np.uint8, math.prod(shape)).reshape(shape).copy()

    def close(self) -> None:
        self._pipe.close()
        self._child.join(0.5)
        self._child.kill()
        self._child.join(1)
        self._shared = None  # at once, or the next camera would take 15 MB more
