"""From footage to the record of a match, with its remarks and the times of its turns."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile

import numpy as np

from calibration.geometry import Array
from companion.errors import NoGameError
from companion.offline.calls import ListedCall
from companion.offline.footage import Footage
from companion.offline.remarks import Remark
from companion.offline.scouting import scout
from companion.offline.transcriber import Progress, Transcriber
from companion.referee import inputs
from companion.referee.match.state import Phase
from companion.rules.cube import cube_of
from companion.rules.match import CUT_SHORT, UNKNOWN_LENGTH, Match, Placement, Score
from companion.settings import Settings, changed
from companion.storage.video_index import TurnTimes, VideoIndex

_SECONDS_A_PICTURE = 2  # for which each of a folder's pictures is taken to lie there
# Seconds of play that are shown again: to find the board after a checkpoint; and to the next match,
# whose first throw may be what showed that this one was over.
_WARM_UP, _OVERLAP = 6, 15
_ROUND_THE_BOARD = 1.5  # points' widths, where the cube and borne-off checkers lie
_WHOLE_PICTURE = np.array([[0, 0], [1, 1]])

SETTINGS: dict[str, object] = {"match.dice": "real", "clock.enabled": False}


@dataclass(frozen=True)
class Task:
    """The settings must include SETTINGS. If it is `live`, the remarks are what the display said.

    With no `corners`, the board on which play happens is followed. Times are the footage's.
    """

    settings: Settings
    score: Score = (0, 0)
    live: bool = False
    calls: Sequence[ListedCall] = ()
    corners: Array | None = None
    start: float = 0
    end: float = math.inf


@dataclass(frozen=True)
class Transcription:
    """If the match was over before the footage was, the `rest` may hold another."""

    match: Match
    remarks: list[Remark]
    index: VideoIndex
    rest: Task | None

    @property
    def cut_short(self) -> bool:
        return CUT_SHORT in dict(self.match.tags)

    def lines(self) -> list[str]:
        in_folder = self.index.parts[0].folder
        return [
            f"{_when(r.time, in_folder)}, game {r.game}, {r.kind}: {r.text}" for r in self.remarks
        ]


def _when(time: float, in_folder: bool) -> str:
    return f"picture {time:.0f}" if in_folder else f"{time // 60:.0f}:{int(time % 60):02}"


def _turn_times(match: Match, starts: dict[int, float]) -> list[list[TurnTimes]]:
    games = []
    for number, game in enumerate(match.games, 1):
        times = [turn.time or 0 for turn in game.turns]
        pairs = zip([starts.get(number, next(iter(times), 0)), *times], times, strict=False)
        games.append([TurnTimes(before=before, after=after) for before, after in pairs])
    return games


def _with_crawford_game(match: Match) -> Match:
    """A first game at match point was the Crawford game, unless its cube was turned."""
    first, *later = match.games
    due = replace(match, games=()).next_game(first.score).crawford
    return replace(
        match, games=(replace(first, crawford=due and not cube_of(first).turned), *later)
    )


class _Reading:
    """Of one match. A second of the footage is `scale` seconds of real play."""

    def __init__(self, footage: Footage, task: Task, stopped: Callable[[], bool]) -> None:
        self._footage, self._task, self._stopped = footage, task, stopped
        self._scale = footage.speed if footage.is_video else _SECONDS_A_PICTURE
        self._tags = {"Transcriber": "Backgammon Companion"}
        if task.settings.match.stated_length is None:
            self._tags[UNKNOWN_LENGTH] = "written as money play"
        self._boxes: dict[int, Array] = {}

    def _at(self, seconds: float) -> float:
        return round(seconds / self._scale, 2) if self._footage.is_video else seconds // self._scale

    def begin(self) -> Transcriber:
        task, settings = self._task, self._task.settings
        glimpses = self._footage.glimpses(task.start, task.end)
        scouted = scout(takewhile(lambda _: not self._stopped(), glimpses), task.corners)
        if scouted.problem and not self._stopped():
            raise NoGameError(scouted.problem)
        if UNKNOWN_LENGTH in self._tags:
            # These rules end no match, refuse no double and change no game's worth.
            settings = changed(settings, {"match": {"length": 0, "jacoby": False}})
        run = Transcriber(Progress(scouted.whereabouts, task.start * self._scale))
        run.begin(settings, task.score, task.live)
        if scouted.doubt:
            run.progress.remarks.always.append(
                Remark(run.progress.now, 1, "doubtful", scouted.doubt)
            )
        return run

    def read(self, run: Transcriber, on_frame: Callable[[float, Transcriber], None]) -> Task | None:
        """Returns the task for the rest of the footage, if the match is over before that is."""
        footage, task, scale, progress = self._footage, self._task, self._scale, run.progress
        last, lasting = progress.now / scale, 0 if footage.is_video else _SECONDS_A_PICTURE * 0.9
        waiting = deque(call for call in task.calls if call.time > last or last == task.start)
        for time, picture in footage.frames(max(last - _WARM_UP / scale, task.start), task.end):
            if self._stopped():
                self._tags[CUT_SHORT] = f"stopped at {_when(last, not footage.is_video)}"
                text = "It was stopped here, and the rest was not read"
                progress.remarks.note(progress.table, "cut-short", text)
                return None
            if footage.is_video and any(last < part.start <= time for part in footage.parts):
                run.note_break()
            last = max(last, time)
            while waiting and waiting[0].time <= time:
                progress.remarks.time = time * scale
                run.make_call(waiting.popleft())
            run.show(time * scale, picture, lasting)
            self._note_board(run, picture)
            on_frame(last, run)
            if progress.table.phase is Phase.MATCH_OVER:
                played = (turn.time or 0 for game in progress.match.games for turn in game.turns)
                start = max(max(played, default=progress.now) + 1, progress.now - _OVERLAP) / scale
                return replace(task, score=(0, 0), calls=[*waiting], start=start)
        for call in waiting:
            run.make_call(call)
        run.tell(inputs.RecordingEnded())
        return None

    def _note_board(self, run: Transcriber, picture: Array) -> None:
        """Once for each game, since the board may be moved."""
        if (board := run.board) and (
            game := len(run.progress.table.match.games)
        ) not in self._boxes:
            corners, margin = board.picture_corners, board.pitch * _ROUND_THE_BOARD
            box = [corners.min(axis=0) - margin, corners.max(axis=0) + margin]
            self._boxes[game] = np.divide(box, picture.shape[1::-1]).clip(0, 1).round(3)

    def _match(self, progress: Progress) -> Match:
        match, footage, prompt = progress.match, self._footage, progress.table.dialogue.prompt
        if not match.games:
            causes = ["it was stopped first"] * (CUT_SHORT in self._tags)
            causes += [text for _, text in footage.faults]
            raise NoGameError(next(iter(causes), prompt.text if prompt else "no roll was seen"))
        later = timedelta(seconds=self._task.start * self._scale)
        began = footage.began + later if footage.began else datetime.now()
        tags = {"EventDate": f"{began:%Y.%m.%d}", "EventTime": f"{began:%H.%M}"}
        tags = dict(match.tags) | tags | self._tags
        return replace(_with_crawford_game(match), tags=tuple(tags.items()))

    def _in_the_footages_time(self, match: Match) -> Match:
        games = []
        for game in match.games:
            entries = (
                entry
                if isinstance(entry, Placement)
                else replace(entry, time=self._at(entry.time or 0))
                for entry in game.entries
            )
            games.append(replace(game, entries=tuple(entries)))
        return replace(match, games=tuple(games))

    def result(self, progress: Progress, rest: Task | None) -> Transcription:
        match, remarks = self._match(progress), progress.remarks
        said = [*remarks.always, *(remarks.shown if self._task.live else progress.hindsight(match))]
        found = [replace(remark, time=self._at(remark.time)) for remark in said]
        starts = {number: self._at(start) for number, start in progress.starts.items()}
        for time, text in self._footage.faults:
            begun = [number for number, start in starts.items() if start <= time]
            found.append(Remark(round(time, 2), max(begun, default=1), "damaged", text))
        found.sort(key=lambda remark: remark.time)
        match, boxes = (
            self._in_the_footages_time(match),
            np.array([*self._boxes.values()] or [_WHOLE_PICTURE]),
        )
        board = (*boxes[:, 0].min(axis=0).tolist(), *boxes[:, 1].max(axis=0).tolist())
        index = VideoIndex(parts=self._footage.parts, turns=_turn_times(match, starts), board=board)
        return Transcription(match, found, index, rest)


def transcribe(
    footage: Footage,
    task: Task,
    on_frame: Callable[[float, Transcriber], None] = lambda time, run: None,
    stopped: Callable[[], bool] = lambda: False,
    checkpoint: Progress | None = None,
) -> Transcription:
    """The first match of the task, or NoGameError. It can go on from a `checkpoint` of that task.

    Once it is `stopped`, what has been read is given as it stands, with no end supposed.
    """
    reading = _Reading(footage, task, stopped)
    run = Transcriber(checkpoint) if checkpoint else reading.begin()
    return reading.result(run.progress, reading.read(run, on_frame))
