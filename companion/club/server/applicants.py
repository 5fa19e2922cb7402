"""The boxes that ask to join, each with the code that it shows."""

from __future__ import annotations

import secrets
import threading
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

_MOST, _FEW = 4096, 16
_CODE_LASTS = 120.0  # seconds since the box last asked


class _Asking(NamedTuple):
    code: str
    address: str
    at: float


class Applicants:
    """None is turned away. When there are too many, the address that has most loses one."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._asking: dict[str, _Asking] = {}  # by key, the longest silent first

    def code(self, key: str, address: str) -> str:
        with self._lock:
            now, asking = self._clock(), self._asking
            while asking and now - asking[oldest := next(iter(asking))].at >= _CODE_LASTS:
                del asking[oldest]
            code = asking.pop(key).code if key in asking else self._new_code()
            if len(asking) >= _MOST:
                [(crowded, _)] = Counter(each.address for each in asking.values()).most_common(1)
                del asking[next(k for k, each in asking.items() if each.address == crowded)]
            asking[key] = _Asking(code, address, now)
            return code

    def _new_code(self) -> str:
        """A longer one in a crowd, so that a mistyped code is nobody's."""
        taken = {each.code for each in self._asking.values()}
        digits = 4 if len(taken) < _FEW else 7
        while (code := f"{secrets.randbelow(10**digits):0{digits}}") in taken:
            pass
        return code

    def key_of(self, code: str) -> str | None:
        with self._lock:
            return next((key for key, each in self._asking.items() if each.code == code), None)

    def forget(self, key: str) -> None:
        with self._lock:
            self._asking.pop(key, None)
