"""Watching players who press nothing through the real box, and marking its record."""

from __future__ import annotations

from collections import Counter
from difflib import SequenceMatcher
from random import Random
from typing import NamedTuple

from companion.box.listeners import Listener
from companion.offline.scripted_box import FRAME, ScriptedBox
from companion.referee.match import facts
from companion.referee.table import Decision, Table
from companion.rules.match import CubeAction, Match, Player, Standing
from companion.rules.position import Roll
from companion.simulation.checkers import Checkers, Habits
from companion.simulation.free_play import FreePlay, TrueTurn
from companion.simulation.scene import Arm, Scene, Thing


class Accusation(NamedTuple):
    """`at` is when the move was seen."""

    at: float
    player: Player
    roll: Roll

    def turn_among(self, turns: list[TrueTurn]) -> TrueTurn | None:
        """That player's latest turn, if it had that roll. A record may misnumber its turns."""
        own = (turn for turn in reversed(turns) if turn.player is self.player)
        latest = next((turn for turn in own if turn.began < self.at), None)
        return latest if latest and latest.roll == self.roll else None


class Tally(Listener):
    """Counts what the referee says. `table` must be kept up to date."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.mishaps: list[str] = []
        self.table = Table()
        self._accusations: list[Accusation] = []

    def fact(self, fact: Decision, before: Table) -> None:
        played = fact.stands if isinstance(fact, facts.Flagged) else fact
        if isinstance(played, facts.Played) and played.standing is Standing.ILLEGAL and before.roll:
            at = played.at or before.time
            self._accusations.append(Accusation(at, before.player, before.roll))

    def _mishap(self, kind: str, detail: object) -> None:
        self.counts[kind] += 1
        self.mishaps.append(f"{kind}: {detail}")

    def thrown(self, roll: Roll | None, cocked: str | None) -> None:
        table = self.table
        where = f"game {len(table.match.games)}, turn {len(table.game.turns) + 1}"
        self.counts[f"cocked_{cocked}" if cocked else "throws"] += 1
        if cocked and table.cocked:
            self.counts[f"caught_{cocked}"] += 1
        elif cocked:
            self._mishap("missed_cocked", f"{where}, {cocked}")
        elif table.cocked:
            self._mishap("false_cocked", f"{where}, {table.cocked}")
        elif table.roll is None or table.faces_read is not None:
            self._mishap("questions", f"{where}, {roll}")
        elif table.roll != roll:
            self._mishap("wrong_rolls", f"{where}, {roll} read as {table.roll}")

    def mark(self, play: FreePlay, truth: Match, record: Match) -> None:
        true, kept = ([turn for game in m.games for turn in game.turns] for m in (truth, record))
        accusations = {*self._accusations} | {
            Accusation(turn.time or 0, turn.player, turn.roll)
            for turn in kept
            if turn.standing is Standing.ILLEGAL
        }
        accused = {said.turn_among(play.turns) or said for said in accusations}
        for turn_accused in sorted(accused - {slip for slip, _ in play.slips}, key=str):
            self._mishap("false_alarms", turn_accused)
        for slip, hinges in play.slips:
            self.counts["stacked_" * hinges + "illegal_turns"] += 1
            if slip in accused:
                self.counts["stacked_" * hinges + "caught"] += 1
            else:
                self._mishap("stacked_" * hinges + "missed", slip)
        wanted, found = ([(turn.player, turn.after) for turn in turns] for turns in (true, kept))
        blocks = SequenceMatcher(None, wanted, found, autojunk=False).get_matching_blocks()
        paired = {a + n: kept[b + n] for a, b, size in blocks for n in range(size)}
        exact = len(paired) == len(true) == len(kept)
        for index, turn in enumerate(true):
            match, prefix = paired.get(index), "stacked_" * (turn.after in play.stacked)
            if turn.standing is Standing.INFERRED:  # its roll cannot be known
                self.counts["hidden_turns"] += 1
                continue
            exact &= match is not None and match.roll == turn.roll
            if turn.standing is Standing.LEGAL:
                self.counts[f"{prefix}legal_turns"] += 1
                if match is None or match.standing is not Standing.LEGAL:
                    self._mishap(f"{prefix}unsure", f"turn {index + 1}, {match and match.standing}")
        if not (scored := _outline(truth) == _outline(record)):
            self.mishaps.append(f"scored as {_outline(record)}, not {_outline(truth)}")
        self.counts.update(matches=1, matches_scored=scored, matches_exact=exact and scored)


def _outline(match: Match) -> list[object]:
    """Each game's cube actions, and the score after it. Points beyond the match do not count."""
    return [
        (
            [f"{e.player.name} {e.call}" for e in game.entries if isinstance(e, CubeAction)],
            [min(points, match.rules.length) for points in game.score_after],
        )
        for game in match.games
    ]


class DrawnOnlooker:
    """Draws each still, and lays it under a box's camera."""

    def __init__(
        self, box: ScriptedBox, tally: Tally, scene: Scene, habits: Habits, rng: Random
    ) -> None:
        self._box, self._tally, self._scene, self._habits, self._rng = (
            box,
            tally,
            scene,
            habits,
            rng,
        )

    @property
    def now(self) -> float:
        return self._box.now

    def see(self, checkers: Checkers, things: list[Thing], hidden: float) -> None:
        box, scene, rng = self._box, self._scene, self._rng
        if rng.random() < self._habits.bump / 3:
            scene.bump(hard=rng.random() < 0.15)
        if rng.random() < self._habits.light_change / 3:
            scene.change_light()
        if rng.random() < self._habits.late_hand / 3:
            box.picture = scene.picture(checkers.all(), things, Arm.at_random(scene.kit, 1, rng))
            box.wait(2 * FRAME)
        picture = scene.picture(checkers.all(), things)
        box.picture = picture // 4  # something passes over the board, and is gone by the next frame
        box.advance(hidden)
        box.picture = picture
        box.wait(4 * FRAME)
        while box.service.camera.watcher.searching:
            box.advance(FRAME)
        if box.table.following and box.table.following.look_at:
            box.advance(3)
        self._tally.table = box.table

    def thrown(self, roll: Roll | None, cocked: str | None) -> None:
        self._tally.thrown(roll, cocked)
