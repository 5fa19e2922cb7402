"""The referee over a recording, with real dice and nobody at the buttons."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from calibration.geometry import Array
from companion.box.match_terms import match_start
from companion.box.rollers import SeededRoller
from companion.errors import DirectiveError, FileError
from companion.offline.calls import ListedCall
from companion.offline.footage import Footage, TurnTimes, VideoIndex
from companion.offline.remarks import Remark, Remarks, remarks_on
from companion.offline.scouting import scout
from companion.offline.scripted_box import FRAME, ScriptedBox
from companion.referee import inputs
from companion.referee.following.throws import NoRoll
from companion.referee.match.state import Phase
from companion.rules.cube import cube_of
from companion.rules.match import CUT_SHORT, UNKNOWN_LENGTH, Match, Score
from companion.rules.terms import Policy
from companion.settings import Settings, changed
from companion.storage.archive import Archive, scratch_archive

_SECONDS_A_PICTURE = 2  # for which each of a folder's pictures is taken to lie there
_SPARSE = 0.45  # seconds between frames, from which each must count as a still by itself
_LOOKS_TO_READ, _MOST_EXTRA_LOOKS = 5, 20


@dataclass(frozen=True)
class Transcription:
    match: Match
    remarks: list[Remark]
    index: VideoIndex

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


class _Transcriber:
    """The box's clock runs in seconds of real play; `scale` of them make one of the footage's."""

    def __init__(
        self, archive: Archive, settings: Settings, score: Score, live: bool, scale: float
    ) -> None:
        self.remarks, self.scale = Remarks(), scale
        self.box = ScriptedBox(archive, settings, SeededRoller(), listeners=[self.remarks])
        # At match point the cube is let be, since only the play can show which game this is.
        start = match_start(settings, score=score, after_crawford=True)
        terms = start.terms.but({"illegal_moves": Policy.OPPONENT if live else Policy.SILENT})
        self.box.service.clear_table(0)
        self.box.service.begin(replace(start, terms=terms, recorded=True), 0)
        self.starts: dict[int, float] = {}
        self._unplayed: dict[tuple[int, int], tuple[tuple[float, str], ...]] = {}

    def show(self, time: float, picture: Array, lasting: float) -> None:
        box, self.remarks.time = self.box, time
        gap, box.picture = max(time - box.now, 0), picture
        box.advance(gap)
        if gap >= _SPARSE:  # the frame stands for those that a table's camera would have sent
            for step in range(min(round(gap / FRAME), _MOST_EXTRA_LOOKS)):
                if step < _LOOKS_TO_READ or box.service.camera.watcher.searching:
                    box.advance(0)
        if lasting:
            box.advance(lasting)
        self._look_at_table()

    def _look_at_table(self) -> None:
        table = self.box.table
        if table.question:
            self.box.service.tell(inputs.Press(inputs.Key.PAUSE), self.box.now)
        if table.phase is Phase.OPENING:
            self.starts.setdefault(len(table.match.games), self.box.now)
        if (decoder := table.belief.decoder) and table.phase not in (Phase.SET_UP, Phase.GAME_OVER):
            begun_at = len(table.match.games), len(decoder.terms.game.entries)
            self._unplayed[begun_at] = tuple(
                t for t in decoder.best.unplayed if t[1] is not NoRoll.TIE
            )

    def make_call(self, call: ListedCall) -> None:
        table = self.box.table
        said = f"{call.words(table)}, from the side file"
        try:
            self.box.service.tell(call.directive(table), self.box.now)
            self.remarks.note(table, "not-seen", said)
        except DirectiveError:
            self.remarks.note(table, "doubtful", f"{said}, does not fit here")

    def hindsight(self, match: Match) -> list[Remark]:
        throws = (
            (game, *throw) for (game, _), throws in self._unplayed.items() for throw in throws
        )
        return [*remarks_on(match), *(Remark(at, game, "cocked", why) for game, at, why in throws)]


def _index(
    match: Match, footage: Footage, starts: dict[int, float], at: Callable[[float], float]
) -> VideoIndex:
    games = []
    for number, game in enumerate(match.games, 1):
        times = [turn.time or 0 for turn in game.turns]
        earlier = [starts.get(number, next(iter(times), 0)), *times]
        pairs = zip(earlier, times, strict=False)
        games.append([TurnTimes(before=at(before), after=at(after)) for before, after in pairs])
    return VideoIndex(parts=footage.parts, turns=games)


def _with_crawford_game(match: Match) -> Match:
    """A first game at match point was the Crawford game, unless its cube was turned."""
    first, *later = match.games
    due = replace(match, games=()).next_game(first.score).crawford
    return replace(
        match, games=(replace(first, crawford=due and not cube_of(first).turned), *later)
    )


def transcribe(
    footage: Footage,
    calls: Sequence[ListedCall],
    settings: Settings,
    score: Score = (0, 0),
    live: bool = False,
    on_progress: Callable[[float], None] = lambda time: None,
    stopped: Callable[[], bool] = lambda: False,
    corners: Array | None = None,
) -> Transcription:
    """The settings must have real dice. If it is `live`, the remarks are what the display said.

    Once it is `stopped`, what has been read is given as it stands, with no end supposed.
    With no `corners`, it follows the board on which play happens.
    """
    tags: dict[str, str] = {}
    if settings.match.stated_length is None:
        # These rules end no match, refuse no double and change no game's worth.
        settings = changed(settings, {"match": {"length": 0, "jacoby": False}})
        tags[UNKNOWN_LENGTH] = "written as money play"
    waiting, scale = deque(calls), footage.speed if footage.is_video else _SECONDS_A_PICTURE
    lasting = 0 if footage.is_video else _SECONDS_A_PICTURE * 0.9
    scouted = scout(takewhile(lambda _: not stopped(), footage.glimpses()), corners)
    if scouted.problem and not stopped():
        raise FileError(f"no game was seen: {scouted.problem}")
    with scratch_archive() as archive:
        run = _Transcriber(archive, settings, score, live, scale)
        box, remarks, last = run.box, run.remarks, 0.0
        box.service.camera.watcher.expect(scouted.whereabouts)
        for time, picture in footage.frames():
            if stopped():
                tags[CUT_SHORT] = f"stopped at {_when(last, not footage.is_video)}"
                remarks.note(
                    box.table, "cut-short", "It was stopped here, and the rest was not read"
                )
                break
            on_progress(time)
            if footage.is_video and any(last < part.start <= time for part in footage.parts):
                box.service.camera.note_break(box.now, 0)
            last = time
            while waiting and waiting[0].time <= time:
                remarks.time = time * scale
                run.make_call(waiting.popleft())
            run.show(time * scale, picture, lasting)
            if box.table.phase is Phase.MATCH_OVER:
                remarks.note(box.table, "doubtful", "The match is over, and the rest was not read")
                break
        if CUT_SHORT not in tags:
            for call in waiting:
                run.make_call(call)
            box.service.tell(inputs.RecordingEnded(), box.now)
        match = archive.journal.match(box.service.match)
    if not match.games:
        causes = ["it was stopped first"] * (CUT_SHORT in tags) + [
            text for _, text in footage.faults
        ]
        causes += [
            box.table.dialogue.prompt.text if box.table.dialogue.prompt else "no roll was seen"
        ]
        raise FileError(f"no game was seen: {causes[0]}")
    if footage.began:
        tags |= {"EventDate": f"{footage.began:%Y.%m.%d}", "EventTime": f"{footage.began:%H.%M}"}
    tags = {key: value for key, value in match.tags if key != "Match ID"} | tags
    match = replace(_with_crawford_game(match), tags=tuple(tags.items()))

    def at(seconds: float) -> float:
        return round(seconds / scale, 2) if footage.is_video else seconds // scale

    said = [*remarks.always, *(remarks.shown if live else run.hindsight(match))]
    found = [replace(remark, time=at(remark.time)) for remark in said]
    for time, text in footage.faults:
        begun = [number for number, start in run.starts.items() if at(start) <= time]
        found.append(Remark(round(time, 2), max(begun, default=1), "damaged", text))
    found += [Remark(0, 1, "doubtful", scouted.doubt)] if scouted.doubt else []
    found.sort(key=lambda remark: remark.time)
    return Transcription(match, found, _index(match, footage, run.starts, at))
