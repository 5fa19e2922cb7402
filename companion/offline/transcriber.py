"""The referee and the vision over a recording, with real dice and nobody at the buttons."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field, replace

from calibration.geometry import Array
from calibration.lattice import Lattice
from calibration.profile import Profile
from companion.box.board_camera import BoardCamera
from companion.box.match_terms import match_start
from companion.errors import DirectiveError
from companion.offline.calls import ListedCall
from companion.offline.remarks import Remark, Remarks, remarks_on
from companion.referee import inputs
from companion.referee.following.throws import NoRoll
from companion.referee.machine import step
from companion.referee.match import facts
from companion.referee.match.state import MatchState, Phase
from companion.referee.table import Table
from companion.rules.match import Match, Score
from companion.rules.terms import Policy
from companion.settings import Settings
from companion.vision.board.seeker import Whereabouts
from hardware.feed import Frame

_FRAME = 0.1  # seconds between those of a table's camera
_SPARSE = 0.45  # seconds between frames, from which each must count as a still by itself
_LOOKS_TO_READ, _MOST_EXTRA_LOOKS = 5, 20


@dataclass
class Progress:
    """All that has been made of the footage until `now`, which is in seconds of real play.

    `starts` says when each game was set up, and `unplayed` has the throws that were not played.
    """

    whereabouts: Whereabouts
    now: float
    table: Table = field(default_factory=lambda: Table.resumed(MatchState()))
    profile: Profile | None = None
    remarks: Remarks = field(default_factory=Remarks)
    starts: dict[int, float] = field(default_factory=dict)
    unplayed: dict[tuple[int, int], tuple[tuple[float, str], ...]] = field(default_factory=dict)

    @property
    def match(self) -> Match:
        match = self.table.match
        return replace(match, games=tuple(g for g in match.games if g.entries or g.result))

    def hindsight(self, match: Match) -> list[Remark]:
        throws = ((game, *throw) for (game, _), each in self.unplayed.items() for throw in each)
        return [*remarks_on(match), *(Remark(at, game, "cocked", why) for game, at, why in throws)]


def _no_dice(index: int) -> int:
    raise AssertionError("the dice in a recording are real")


class Transcriber:
    """It is its own camera. A picture from before its `progress` only shows it the board."""

    def __init__(self, progress: Progress) -> None:
        self.progress, self._now = progress, -1.0
        self._frame: Frame | None = None
        self._camera = BoardCamera(self, progress.profile, (), self.tell, progress.now)
        self._camera.watcher.expect(progress.whereabouts)

    def begin(self, settings: Settings, score: Score, live: bool) -> None:
        # At match point the cube is let be, since only the play can show which game this is.
        start = match_start(settings, score=score, after_crawford=True)
        terms = start.terms.but({"illegal_moves": Policy.OPPONENT if live else Policy.SILENT})
        self.tell(replace(start, terms=terms, recorded=True))

    def latest(self) -> Frame | None:
        return self._frame

    def tell(self, event: inputs.Input, now: float | None = None) -> Table:
        progress, before = self.progress, self.progress.table
        at = round(max(progress.now, before.time), 3)
        progress.table, decided = step(before, event, at, _no_dice)
        for decision in decided:
            if isinstance(decision, facts.Fact):
                self._camera.learn_from(decision, before)
            progress.remarks.fact(decision, before)
            before = before.after(decision, at)
        return progress.table

    def show(self, time: float, picture: Array, lasting: float) -> None:
        gap, watcher = time - self._now, self._camera.watcher
        self._look(picture, max(time, self._now))
        if gap >= _SPARSE:  # the frame stands for those that a table's camera would have sent
            for look in range(min(round(gap / _FRAME), _MOST_EXTRA_LOOKS)):
                if look < _LOOKS_TO_READ or watcher.searching:
                    self._look(picture, self._now)
        if lasting:
            self._look(picture, self._now + lasting)
        self._look_at_table()

    def _look(self, picture: Array, now: float) -> None:
        self._now, progress, watcher = now, self.progress, self._camera.watcher
        if now < progress.now:
            watcher.reads_dice = True
            watcher.watch(picture, now)
            return
        self._frame, progress.now = Frame(picture, now, 0), now
        progress.remarks.time = now
        self._camera.poll(progress.table, now, 0)
        self.tell(inputs.Tick())

    def _look_at_table(self) -> None:
        progress, table = self.progress, self.progress.table
        if table.question:
            self.tell(inputs.Press(inputs.Key.PAUSE))
        if table.phase is Phase.OPENING:
            progress.starts.setdefault(len(table.match.games), progress.now)
        if (decoder := table.belief.decoder) and table.phase not in (Phase.SET_UP, Phase.GAME_OVER):
            begun_at = len(table.match.games), len(decoder.terms.game.entries)
            unplayed = (throw for throw in decoder.best.unplayed if throw[1] is not NoRoll.TIE)
            progress.unplayed[begun_at] = tuple(unplayed)

    def note_break(self) -> None:
        self._camera.note_break(self.progress.now, 0)

    def make_call(self, call: ListedCall) -> None:
        table, remarks = self.progress.table, self.progress.remarks
        said = f"{call.words(table)}, from the side file"
        try:
            self.tell(call.directive(table))
            remarks.note(table, "not-seen", said)
        except DirectiveError:
            remarks.note(table, "doubtful", f"{said}, does not fit here")

    @property
    def board(self) -> Lattice | None:
        seen = self._camera.watcher.observation
        return seen.lattice if seen else None

    def checkpoint(self) -> Progress | None:
        """None unless all of the board is in view, so that going on from here misses nothing."""
        progress, profile, board = self.progress, self._camera.watcher.profile, self.board
        if (
            board is None
            or self._now < progress.now
            or any(progress.table.belief.scene.board.covered)
        ):
            return None
        moved = profile and profile.model_copy(update={"halves": board.halves.round(2).tolist()})
        return replace(
            progress,
            whereabouts=replace(progress.whereabouts, board=board),
            profile=moved,
            remarks=deepcopy(progress.remarks),
            starts=dict(progress.starts),
            unplayed=dict(progress.unplayed),
        )
