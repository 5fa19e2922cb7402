"""Long work in a process of its own. In a thread it would keep the interpreter from the referee."""

from __future__ import annotations

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

_NICENESS = 5  # behind the table, and yet not starved on a busy machine


def start_child(
    module: str,
    *arguments: object,
    descriptors: Sequence[int] = (),
    secrets: Mapping[str, str] | None = None,
) -> subprocess.Popen[bytes]:
    """The module calls `follow_parent`, and so ends when its standard input is closed."""
    # This same copy of the package, whatever the working directory holds.
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        pass_fds=descriptors,
        env={**os.environ, **(secrets or {}), "PYTHONPATH": os.pathsep.join(paths)},
        process_group=0,  # Ctrl-C is for the parent
    )


def follow_parent() -> None:
    def leave() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    os.nice(_NICENESS)
    logging.basicConfig(format="companion: %(message)s")
    threading.Thread(target=leave, daemon=True).start()
