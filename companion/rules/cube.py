"""The doubling cube: its state, who may turn it, and what a game is worth."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.rules.match import Call, CubeAction, Entry, Game, Placement, Player, Rules

CUBE_LIMIT = 4096


@dataclass(frozen=True)
class Cube:
    """`offer` is the double or beaver that waits for an answer; `value` excludes it."""

    value: int = 1
    owner: Player | None = None
    offer: CubeAction | None = None
    turned: bool = False

    @property
    def face(self) -> int:
        """What the cube shows: 64 while it is centred and worth 1."""
        return 64 if self.value == 1 else self.value

    def value_after(self, call: Call) -> int:
        """The value that such an action is recorded with."""
        value = self.offer.value if self.offer and call is not Call.PASS else self.value
        return value if call in (Call.TAKE, Call.PASS) else value * 2

    def after(self, entry: Entry) -> Cube:
        if isinstance(entry, Placement) and entry.cube:
            return Cube(*entry.cube, turned=True)
        return self._after_call(entry) if isinstance(entry, CubeAction) else self

    def _after_call(self, action: CubeAction) -> Cube:
        if action.call is Call.DOUBLE:
            return replace(self, offer=action, turned=True)
        if action.call is Call.PASS or self.offer is None:
            return replace(self, offer=None)
        # Whoever was first doubled keeps the cube through a beaver and a raccoon.
        owner = action.player if self.offer.call is Call.DOUBLE else self.owner
        offer = None if action.call is Call.TAKE else action
        return Cube(self.offer.value, owner, offer, turned=True)


def cube_of(game: Game) -> Cube:
    cube = Cube(game.stake)
    for entry in game.entries:
        cube = cube.after(entry)
    return cube


class Refusal(StrEnum):
    """Why a double is not allowed; the value is what the players are told."""

    NO_CUBE = "This match has no cube"
    OPENING = "Not before the opening roll"
    CRAWFORD = "Crawford game: no cube"
    HOLLAND = "Holland rule: roll twice first"
    NOT_OWNER = "Your opponent owns the cube"
    DEAD = "The cube is dead"
    LIMIT = "The cube is at its limit"
    ROLL_SEEN = "The next roll has been seen"


def refuse_double(rules: Rules, game: Game, player: Player) -> Refusal | None:
    """None if the player, about to roll, may double."""
    cube, turns = cube_of(game), len(game.turns)
    if not rules.cube:
        return Refusal.NO_CUBE
    if not game.entries:
        return Refusal.OPENING
    if game.crawford:
        return Refusal.CRAWFORD
    if cube.owner is player.other:
        return Refusal.NOT_OWNER
    if not rules.money:
        if game.score[player] + cube.value >= rules.length:
            return Refusal.DEAD
        if rules.holland and rules.crawford and rules.length - 1 in game.score and turns < 4:
            return Refusal.HOLLAND
    return Refusal.LIMIT if cube.value >= CUBE_LIMIT else None


def redouble(rules: Rules, cube: Cube) -> Call | None:
    """The beaver or raccoon that may answer the offer on the table, if any."""
    if cube.offer is None or not (rules.money and rules.beaver) or cube.offer.value >= CUBE_LIMIT:
        return None
    if cube.offer.call is Call.DOUBLE:
        return Call.BEAVER
    return Call.RACCOON if cube.offer.call is Call.BEAVER and rules.raccoon else None


def points_for(rules: Rules, cube: Cube, size: int) -> int:
    """What a single game (size 1), gammon (2) or backgammon (3) is worth."""
    gammons_count = cube.turned or not (rules.money and rules.jacoby)
    return cube.value * (size if gammons_count else 1)
