"""Playing through one written game, finding its illegal plays and cube actions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.matchfiles.formats.parsed import (
    Parsed,
    ParsedCall,
    ParsedGame,
    ParsedPosition,
    ParsedResignation,
    ParsedTurn,
)
from companion.rules.cube import Cube, redouble, refuse_double
from companion.rules.faults import Reason, find_fault
from companion.rules.match import (
    Call,
    CubeAction,
    Entry,
    Game,
    Placement,
    Player,
    Rules,
    Standing,
    Turn,
)
from companion.rules.notation import play_between, point_name
from companion.rules.plays import Step, legal_results, moved
from companion.rules.position import BAR, START, Position, Roll


class Kind(StrEnum):
    ILLEGAL_PLAY = "illegal-play"
    ILLEGAL_CUBE = "illegal-cube"
    WRONG_SCORE = "wrong-score"


@dataclass(frozen=True)
class Finding:
    game: int
    move: int | None
    kind: Kind
    message: str


def result_of(before: Position, roll: Roll, steps: list[Step]) -> Position | Step:
    """Where the steps lead, in whatever order they can be made; or the step that has no checker."""
    position, waiting = before, sorted(steps, reverse=True)
    while waiting:
        step = next((step for step in waiting if position.mover[step.start]), None)
        if step is None:
            return waiting[0]
        waiting.remove(step)
        position = moved(position, step.start, step.end)[0]
    results = legal_results(before, roll)
    if position in results:
        return position
    # Merged steps do not show a hit on the way.
    return next(
        (
            r
            for r in results
            if r.mover == position.mover and r.opponent[BAR] > position.opponent[BAR]
        ),
        position,
    )


def _plays_on(item: Parsed) -> bool:
    if isinstance(item, ParsedCall):
        return item.call not in (Call.TAKE, Call.PASS)
    return not isinstance(item, ParsedResignation)


class GameCheck:
    """`position` is from player A's side, and None once the file no longer tells it."""

    def __init__(self, number: int, names: tuple[str, str], rules: Rules, game: Game) -> None:
        self.number, self.names, self.rules, self._blank = number, names, rules, game
        self.position: Position | None = START
        self.cube = Cube(game.stake)
        self.findings: list[Finding] = []
        self.entries: list[Entry] = []
        self.passed_by: Player | None = None
        self.resignation: ParsedResignation | None = None
        self._turns = 0

    @property
    def game(self) -> Game:
        return replace(self._blank, entries=tuple(self.entries))

    def play(self, parsed: ParsedGame) -> None:
        items = parsed.items
        last = max((n for n, item in enumerate(items) if _plays_on(item)), default=0)
        for index, item in enumerate(items):
            if isinstance(item, ParsedResignation):
                self.resignation = item
                continue
            if isinstance(item, ParsedCall):
                self._call(item)
                continue
            self.resignation = None
            self._take_beaver()
            if isinstance(item, ParsedTurn):
                self._turns += 1
                self._turn(item, parsed.standings.get(self._turns), last=index == last)
            else:
                upcoming = next(
                    (
                        i.player
                        for i in items[index : index + 3]
                        if not isinstance(i, ParsedPosition)
                    ),
                    None,
                )
                self._place(item, upcoming if item.player is None else item.player)
        self._take_beaver()

    def _find(self, item: ParsedTurn | ParsedCall, kind: Kind, message: str) -> None:
        self.findings.append(
            Finding(self.number, item.move, kind, f"{self.names[item.player]}: {message}")
        )

    def _place(self, item: ParsedPosition, player: Player | None) -> None:
        if player is None:
            turns = [entry for entry in self.entries if isinstance(entry, Turn)]
            player = turns[-1].player.other if turns else Player.A
        # A cube that the game has turned to that value already says who owns it.
        known = self.cube.turned and item.cube is not None and item.cube[0] == self.cube.value
        position = item.position.swapped() if player else item.position
        self.entries.append(Placement(player, position, None if known else item.cube))
        self.position, self.cube = item.position, self.cube.after(self.entries[-1])

    def _turn(self, item: ParsedTurn, noted: Standing | None, last: bool) -> None:
        player, roll = item.player, item.roll
        before = self.position.swapped() if self.position and player else self.position
        if offer := self.cube.offer:  # rolling on is as good as taking
            self._record(offer.player.other, Call.TAKE, offer.value)
        after = item.board
        if before and item.steps is not None and noted is not Standing.UNSEEN:
            outcome = result_of(before, roll, item.steps)
            if isinstance(outcome, Position):
                after = outcome
            elif not any(finding.kind is Kind.ILLEGAL_PLAY for finding in self.findings):
                # After an earlier fault this is only the same mistake showing again.
                self._find(
                    item,
                    Kind.ILLEGAL_PLAY,
                    f"{roll}: no checker to move from {point_name(outcome.start)}",
                )
        fault = (
            find_fault(before, after, roll)
            if before and after and noted is not Standing.UNSEEN
            else None
        )
        # A game can be resigned with the dice on the table, or with only some of them played.
        cut_short = fault.reason is Reason.DIE_UNPLAYED if fault else not (after or item.steps)
        unplayed = last and cut_short and not (item.board or item.called_illegal or noted)
        if unplayed:
            standing, after = Standing.UNPLAYED, None
        elif fault and before and after:
            standing = Standing.ILLEGAL
            self._find(
                item,
                Kind.ILLEGAL_PLAY,
                f"{roll}: {play_between(before, after, roll) or 'no move'}. {fault.message}",
            )
        elif before and after:
            standing = noted or Standing.LEGAL
        else:
            standing = Standing.UNSEEN
            if item.called_illegal and noted is None:
                self._find(item, Kind.ILLEGAL_PLAY, f"{roll}: marked as an illegal play")
        written = None if item.steps is None else tuple(step[:2] for step in item.steps)
        self.entries.append(Turn(player, roll, before, after, standing, written=written))
        if not unplayed:
            self.position = after.swapped() if after and player else after

    def _record(self, player: Player, call: Call, value: int, inferred: bool = False) -> None:
        action = CubeAction(player, call, value, inferred=inferred)
        self.entries.append(action)
        self.cube = self.cube.after(action)

    def _take_beaver(self) -> None:
        """No `Takes` is written after a beaver."""
        offer = self.cube.offer
        if offer and offer.call is not Call.DOUBLE:
            self._record(offer.player.other, Call.TAKE, offer.value)

    def _call(self, item: ParsedCall) -> None:
        offer = self.cube.offer
        resigned, self.resignation = self.resignation, None
        if item.call in (Call.TAKE, Call.PASS):
            # Some programs accept and refuse resignations in these words.
            if offer is None or (resigned and resigned.player is not item.player):
                self.resignation = resigned if item.call is Call.TAKE else None
                return
            self.passed_by = item.player if item.call is Call.PASS else None
            self._record(
                item.player, item.call, offer.value if item.call is Call.TAKE else self.cube.value
            )
            return
        if offer is None:
            call, due = Call.DOUBLE, self.cube.value * 2
            problem: str | None = refuse_double(self.rules, self.game, item.player)
            if item.call is not Call.DOUBLE:
                problem = "There is no double to answer"
        else:
            call, due = Call.BEAVER if offer.call is Call.DOUBLE else Call.RACCOON, offer.value * 2
            problem = None if redouble(self.rules, self.cube) else f"No {call}s under these rules"
        if not problem and item.value not in (None, due):
            problem = f"The cube goes to {due}, not {item.value}"
        if problem:
            self._find(item, Kind.ILLEGAL_CUBE, f"{call}. {problem}")
        self._record(item.player, call, item.value or due, item.inferred)
