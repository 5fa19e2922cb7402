"""Analyses, made in the background and kept as files."""

from __future__ import annotations

import hashlib
import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from companion.errors import BUG, AnalysisError
from companion.matchfiles.analysis.judging import analyse, games_at_a_known_score
from companion.matchfiles.analysis.summary import Analysis
from companion.rules.match import Match
from companion.storage.files import write_whole

DEPTHS = range(4)
_ENDING = "-ply.v3.json"
_MOST_WAITING = 50
_TIME_STEP = 2  # seconds within which a folder may change again and keep its time
_ANALYSIS, _MATCH = TypeAdapter(Analysis), TypeAdapter(Match)
_log = logging.getLogger(__name__)


def key_of(match: Match) -> str:
    """A corrected match has another key, and so is analysed anew."""
    played = _MATCH.dump_json(replace(match, tags=()), exclude_defaults=True)
    return hashlib.sha256(played + b"%d" % games_at_a_known_score(match)).hexdigest()[:32]


@dataclass
class Job:
    """`done` is the share analysed. It has failed if it has a `problem`."""

    match: Match
    plies: int
    done: float = 0
    problem: str | None = None


class Analyses:
    """Those in a data folder. The files can be deleted at any time."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "analyses"
        self._jobs: dict[str, Job] = {}
        # Quick looks have a thread of their own, so that none waits for a deep one.
        self._quick: list[str] = []
        self._deep: list[str] = []
        self._lock = threading.Lock()
        self._listed: tuple[float | None, Mapping[str, int]] = None, {}

    def _path(self, key: str, plies: int) -> Path:
        return self.folder / f"{key}-{plies}{_ENDING}"

    def depths(self) -> Mapping[str, int]:
        """That of the deepest one kept, for each key."""
        found: dict[str, int] = {}
        with suppress(OSError):
            (listed_as_of, listed), changed = self._listed, self.folder.stat().st_mtime
            if changed == listed_as_of:
                return listed
            settled = time.time() - changed > _TIME_STEP
            names = os.listdir(self.folder)  # noqa: PTH208 - many times quicker than paths
            for depth in DEPTHS:
                ending = f"-{depth}{_ENDING}"
                found |= {n.removesuffix(ending): depth for n in names if n.endswith(ending)}
            self._listed = changed if settled else None, found
        return found

    def depth(self, match: Match) -> int | None:
        key = key_of(match)
        return max((depth for depth in DEPTHS if self._path(key, depth).exists()), default=None)

    def kept(self, match: Match, plies: int | None = None) -> Analysis | None:
        """The one at that depth, or else the deepest."""
        return self.kept_as(key_of(match), plies)

    def kept_as(self, key: str, plies: int | None = None) -> Analysis | None:
        for depth in reversed(DEPTHS) if plies is None else [plies]:
            with suppress(OSError):
                try:
                    return _ANALYSIS.validate_json(self._path(key, depth).read_bytes())
                except ValidationError:
                    self._path(key, depth).unlink()  # so that it is not taken for one that is kept
        return None

    def made(
        self, match: Match, plies: int, progress: Callable[[float], None] = lambda done: None
    ) -> Analysis:
        """Waits for it, if it has not been kept."""
        if (analysis := self.kept(match, plies)) is None:
            analysis = analyse(match, plies, progress)
            try:
                write_whole(
                    self._path(key_of(match), plies), _ANALYSIS.dump_json(analysis).decode()
                )
            except OSError as error:
                _log.warning("the analysis could not be kept: %s", error)
        return analysis

    def job(self, match: Match) -> Job | None:
        """One that is waiting, is running or has failed."""
        return self._jobs.get(key_of(match))

    def failed(self, key: str) -> bool:
        return bool((job := self._jobs.get(key)) and job.problem)

    def waiting(self) -> set[str]:
        with self._lock:
            return {*self._quick, *self._deep}

    def request(self, match: Match, plies: int) -> None:
        """A quick analysis is kept first. The match that was last asked for goes first."""
        key = key_of(match)
        with self._lock:
            if (job := self._jobs.get(key)) and not job.problem:
                job.plies = max(job.plies, plies)
                if key in self._deep:
                    self._deep.sort(key=lambda other: other == key)
                return
            if len(self._quick) + len(self._deep) >= _MOST_WAITING:
                raise AnalysisError(f"{_MOST_WAITING} matches wait to be analysed: try again later")
            self._jobs[key] = Job(match, plies)
            self._join(self._quick, key)

    def _join(self, queue: list[str], key: str) -> None:
        queue.append(key)
        if len(queue) == 1:
            threading.Thread(target=self._work, args=[queue, key], daemon=True).start()

    def _work(self, queue: list[str], key: str) -> None:
        while True:
            job = self._jobs[key]
            plies = job.plies if queue is self._deep else 0
            problem = self._attempt(job, plies)
            with self._lock:
                queue.remove(key)
                if problem:
                    job.problem = problem
                elif job.plies > plies and queue is self._quick:
                    self._join(self._deep, key)
                else:
                    del self._jobs[key]
                if not queue:
                    return
                key = queue[-1]

    def _attempt(self, job: Job, plies: int) -> str | None:
        try:
            self.made(job.match, plies, lambda done: setattr(job, "done", done if plies else 0))
        except (AnalysisError, OSError) as error:
            return str(error)
        except Exception:  # the matches that wait behind this one must still be analysed
            _log.exception(BUG)
            return BUG
        return None if self.kept(job.match, plies) else "it could not be kept: check the disk"
