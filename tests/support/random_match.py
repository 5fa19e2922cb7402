"""Seeded matches driven by events, across the options, with everything a record may hold."""

from __future__ import annotations

from random import Random

from companion.referee.dialogue.menu import SIZES
from companion.referee.inputs import CameraReport, Key
from companion.referee.match.facts import SeedRevealed
from companion.referee.match.state import Phase
from companion.rules.match import Player
from companion.rules.position import START
from companion.rules.terms import Policy, Terms
from companion.simulation.tactics import illegal_play, sensible_play
from tests.support.desk import Desk

NAMES = [
    *("Ann", "Bob", "Zoë Müller", "José: el Niño", "[Club] Ace (2nd)", "back\\slash]", "李小龍"),
    *('The "Rock"', "two\nlines", "a; b", "Game 1", "7 point match", "x" * 40, "Wins 2 points"),
]
_SWITCHES = "crawford", "holland", "jacoby", "beaver", "raccoon", "opening_reroll"


class RandomPlayers:
    """They can take over a table in any state that they may have left it in."""

    def __init__(self, desk: Desk, rng: Random, gaps: bool = False) -> None:
        self.desk, self._rng, self._gaps = desk, rng, gaps
        self._position = START

    def _does(self, chance: float) -> bool:
        return self._rng.random() < chance

    def act(self) -> None:
        desk, table = self.desk, self.desk.table
        self._position = table.position or self._position
        if table.phase is Phase.MATCH_OVER:
            desk.play(Player.A)
        elif table.dialogue.asking:
            desk.pause()
        elif table.phase in (Phase.SET_UP, Phase.OPENING):
            self._open_game()
        elif table.phase is Phase.GAME_OVER:
            desk.both(Key.PLAY)
        elif table.phase is Phase.DOUBLED:
            self._answer()
        elif self._does(0.006):
            self._resign()
        elif table.phase is not Phase.TO_ROLL:
            self._move()
        elif self._does(0.05):
            desk.cube(table.player, times=2)
        else:
            desk.play(table.player)

    def _open_game(self) -> None:
        desk = self.desk
        desk.open_game()
        if desk.table.match.rules.opening_reroll and self._does(0.3):
            desk.pause()
            desk.choose("Reroll opening")
            desk.play(Player.B)

    def _answer(self) -> None:
        player = self.desk.table.waiting_for
        assert player is not None
        if self._does(0.3):
            self.desk.cube(player, times=2)
        else:
            self.desk.play(player, held=self._does(0.5))

    def _resign(self) -> None:
        desk, loser = self.desk, self._rng.choice(list(Player))
        desk.pause()
        desk.choose("Resign", loser)
        desk.choose(self._rng.choice(list(SIZES.values())).capitalize(), loser)
        (desk.play if self._does(0.7) else desk.cube)(loser.other)

    def _move(self) -> None:
        desk, position = self.desk, self._position
        player, roll = desk.table.player, desk.table.roll
        assert roll is not None
        result = sensible_play(position, roll, self._rng)
        slip = illegal_play(position, roll, self._rng) if self._does(0.02) else None
        if self._gaps and self._does(0.02) and not result.win and desk.table.seating:
            desk.tell(CameraReport(working=False))
            desk.play(player)
            desk.tell(CameraReport(working=True))
        else:
            if slip and desk.table.position and not slip[0].shared_points():
                desk.move(slip[0])
                if desk.table.phase is Phase.FLAGGED:
                    desk.play(player.other, held=True)
            while desk.table.phase is Phase.JUDGING:
                self._go_on()
            if desk.table.player is player:
                desk.move(result)
            else:
                result = desk.table.game.turns[-1].after or result
        while desk.table.phase is Phase.JUDGING:
            self._go_on()
        self._position = result.swapped()

    def _go_on(self) -> None:
        self.desk.wait(5)
        self.desk.play(self.desk.table.player, held=True)


def random_match(seed: int, gaps: bool = False) -> Desk:
    """With `gaps`, the camera fails now and then."""
    rng = Random(seed)
    options = {switch: rng.random() < 0.6 for switch in _SWITCHES}
    terms = Terms.model_validate(options | {"automatic_doubles": rng.choice([0, 0, 2])})
    first, second = rng.sample(NAMES, 2)
    rules = terms.but({"length": rng.choice([0, 0, 0, 1, 2, 3, 5, 7])}).rules
    desk = Desk(rules, rng.choice(list(Policy)), names=(first, second), seed=str(seed))
    players = RandomPlayers(desk, rng, gaps)
    while desk.table.phase is not Phase.MATCH_OVER:
        players.act()
        if rules.money and len(desk.table.match.games) == 3 and desk.table.game.result:
            desk.pause()
            desk.choose("New match")
            desk.play(Player.B)
    desk.tell(SeedRevealed(str(seed)))
    return desk
