"""The referee over a recording, with real dice and nobody at the buttons."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from calibration.geometry import Array
from companion.box.match_terms import match_start
from companion.box.rollers import SeededRoller
from companion.errors import DirectiveError, FileError
from companion.matchfiles.mat_writer import write_mat
from companion.offline.calls import ListedCall
from companion.offline.footage import Footage, TurnTimes, VideoIndex, index_path
from companion.offline.remarks import Remark, Remarks, remarks_on
from companion.offline.scripted_box import ScriptedBox
from companion.referee import inputs
from companion.referee.table import Phase
from companion.referee.terms import Policy
from companion.rules.match import Match, Score
from companion.settings import Settings
from companion.storage.archive import Archive, scratch_archive
from companion.storage.files import write_whole

_SECONDS_A_PICTURE = 2  # for which each of a folder's pictures is taken to lie there
_SPARSE = 0.45  # seconds between frames, from which each must count as a still by itself
_MOST_EXTRA_LOOKS = 60  # at one frame: enough for a whole search for the board


@dataclass(frozen=True)
class Transcription:
    match: Match
    remarks: list[Remark]
    index: VideoIndex

    def lines(self) -> list[str]:
        def when(time: float) -> str:
            in_folder = self.index.parts[0].folder
            return f"picture {time:.0f}" if in_folder else f"{time // 60:.0f}:{int(time % 60):02}"

        return [f"{when(r.time)}, game {r.game}, {r.kind}: {r.text}" for r in self.remarks]

    def save(self, path: Path) -> None:
        write_whole(path, write_mat(self.match))
        write_whole(path.with_suffix(".remarks.txt"), "".join(f"{line}\n" for line in self.lines()))
        write_whole(index_path(path), self.index.model_dump_json() + "\n")


class _Transcriber:
    """The box's clock runs in seconds of real play; `scale` of them make one of the footage's."""

    def __init__(
        self, archive: Archive, settings: Settings, score: Score, live: bool, scale: float
    ) -> None:
        self.remarks, self.scale = Remarks(), scale
        self.box = ScriptedBox(archive, settings, SeededRoller(), listeners=[self.remarks])
        start = match_start(settings)
        assert start.real_dice is not None
        dice = replace(start.real_dice, recorded=True, looks_ahead=not live)
        policy = Policy.OPPONENT if live else Policy.SILENT
        self.box.service.clear_table(0)
        self.box.service.begin(replace(start, real_dice=dice, policy=policy, score=score), 0)
        self.starts: dict[int, float] = {}
        self._unplayed: dict[tuple[int, int], tuple[tuple[float, str], ...]] = {}

    def show(self, time: float, picture: Array, lasting: float) -> None:
        box, self.remarks.time = self.box, time
        gap, box.picture = max(time - box.now, 0), picture
        box.advance(gap)
        if gap >= _SPARSE:
            box.advance(0)
        for _ in range(_MOST_EXTRA_LOOKS):
            if not (box.service.camera.watcher.searching or box.table.wants_a_second_look):
                break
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
        if table.following and table.phase is not Phase.SET_UP:
            decoder = table.following.decoder
            self._unplayed[len(table.match.games), decoder.given] = decoder.best.unplayed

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


def transcribe(
    footage: Footage,
    calls: Sequence[ListedCall],
    settings: Settings,
    score: Score = (0, 0),
    live: bool = False,
    on_progress: Callable[[float], None] = lambda time: None,
) -> Transcription:
    """The settings must have real dice. Unless it is `live`, later pictures settle any doubt."""
    waiting, scale = deque(calls), footage.speed if footage.is_video else _SECONDS_A_PICTURE
    lasting = 0 if footage.is_video else _SECONDS_A_PICTURE * 0.9
    with scratch_archive() as archive:
        run = _Transcriber(archive, settings, score, live, scale)
        box, remarks, last = run.box, run.remarks, 0.0
        for time, picture in footage.frames():
            on_progress(time)
            if footage.is_video and any(last < part.start <= time for part in footage.parts):
                box.service.camera.note_break()
            last = time
            while waiting and waiting[0].time <= time:
                remarks.time = time * scale
                run.make_call(waiting.popleft())
            run.show(time * scale, picture, lasting)
            if box.table.phase is Phase.MATCH_OVER:
                remarks.note(box.table, "doubtful", "The match is over, and the rest was not read")
                break
        for call in waiting:
            run.make_call(call)
        box.service.tell(inputs.RecordingEnded(), box.now)
        match = archive.journal.match(box.service.match)
    if not match.games:
        causes = [text for _, text in footage.faults]
        causes += [box.table.prompt.text if box.table.prompt else "no roll was seen"]
        raise FileError(f"no game was seen: {causes[0]}")
    if footage.began:
        dated = {"EventDate": f"{footage.began:%Y.%m.%d}", "EventTime": f"{footage.began:%H.%M}"}
        match = replace(match, tags=tuple((dict(match.tags) | dated).items()))
    match = replace(match, tags=tuple(tag for tag in match.tags if tag[0] != "Match ID"))

    def at(seconds: float) -> float:
        return round(seconds / scale, 2) if footage.is_video else seconds // scale

    said = [*remarks.always, *(remarks.shown if live else run.hindsight(match))]
    found = [replace(remark, time=at(remark.time)) for remark in said]
    for time, text in footage.faults:
        begun = [number for number, start in run.starts.items() if at(start) <= time]
        found.append(Remark(round(time, 2), max(begun, default=1), "damaged", text))
    found.sort(key=lambda remark: remark.time)
    return Transcription(match, found, _index(match, footage, run.starts, at))
