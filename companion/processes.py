"""Long work in a process of its own. In a thread it would keep the interpreter from the referee."""

from __future__ import annotations

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

import psutil

_PARENT = "COMPANION_PARENT"


class Priority(IntEnum):
    """Windows has classes where other systems have a niceness."""

    LOW = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # behind the table, and not starved
    LOWEST = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def lower(pid: int, priority: Priority) -> None:
    with suppress(psutil.Error):  # it has ended, or is lower already
        psutil.Process(pid).nice(priority)


def start_child(
    module: str,
    *arguments: object,
    priority: Priority = Priority.LOW,
    secrets: Mapping[str, str] | None = None,
    stdout: int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """The module calls `follow_parent`, and so ends with this process."""
    # This same copy of the package, whatever the working directory holds.
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(paths), _PARENT: f"{os.getpid()} {priority:d}"}
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        env={**os.environ, **(secrets or {}), **own},
        process_group=0,
    )
    lower(child.pid, priority)
    return child


def follow_parent() -> None:
    def leave() -> None:
        with suppress(psutil.NoSuchProcess):
            followed = psutil.Process(parent)  # whose `wait` would outlast one that is not reaped
            while followed.is_running() and followed.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    parent, priority = map(int, os.environ[_PARENT].split())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    lower(os.getpid(), Priority(priority))  # on Windows the parent knows only a launcher
    logging.basicConfig(format="companion: %(message)s")
    threading.Thread(target=leave, daemon=True).start()
