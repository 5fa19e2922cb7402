"""The referee alone, with an eye that never errs: for matches driven by events."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from companion.referee.inputs import BothPressed, Input, Key, Press, Sight, StartFrom, Tick
from companion.referee.machine import step
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted, RealDice, TimeControl
from companion.referee.reading import NOTHING_SEEN, Place, Reading, Seating
from companion.referee.table import Decision, Table
from companion.rules.match import Player, Rules
from companion.rules.position import START, Position
from companion.rules.terms import Policy, Terms
from companion.simulation.perfect_camera import reading_of
from hardware import dice

SEATING_OF_A = Seating(0)
FRAME = 0.25  # seconds, which is how often the box tells of a board on which nothing moves


class Desk:
    """The dice are `faces`, in order, or else come from the seed. The stream has that `lag`."""

    lag, shown, _last_views = 0.0, NOTHING_SEEN, NOTHING_SEEN.places

    def __init__(
        self,
        rules: Rules | None = None,
        policy: Policy = Policy.CORRECT,
        faces: Sequence[int] = (),
        names: tuple[str, str] = ("Ann", "Bob"),
        time_control: TimeControl | None = None,
        seed: str = "0",
        real_dice: RealDice | None = None,
        auto_roll: bool = False,
        **start: object,
    ) -> None:
        self.table, self.now = Table(), 0.0
        self.history: list[tuple[float, facts.Fact]] = []
        self._dice = faces.__getitem__ if faces else partial(dice.face, seed)
        rules, thrown = rules or Rules(), real_dice or RealDice()
        terms = asdict(rules) | {"illegal_moves": policy, "auto_roll": auto_roll}
        if real_dice:
            terms |= {"dice": "real", "either_half": thrown.either_half}
            terms |= {"dice_on_checkers": thrown.dice_on_checkers}
        if time_control:
            per_point = time_control.reserve / max(rules.length, 1)
            terms |= {"clock": True, "delay": time_control.delay, "reserve_per_point": per_point}
        start |= {"recorded": thrown.recorded}
        self.tell(MatchStarted(names, Terms(**terms), dice.commitment(seed), **start))

    def tell(self, event: Input, after: float = 1.1) -> list[Decision]:
        self.now = round(self.now + after, 3)
        self.table, decided = step(self.table, event, self.now, self._dice)
        self.history += [(self.now, fact) for fact in decided if isinstance(fact, facts.Fact)]
        return decided

    def wait(self, seconds: float) -> list[Decision]:
        return self.tell(Tick(), seconds)

    def play(self, player: Player, held: bool = False) -> list[Decision]:
        return self.tell(Press(Key.PLAY, player, held))

    def cube(self, player: Player, times: int = 1) -> list[Decision]:
        return [fact for _ in range(times) for fact in self.tell(Press(Key.CUBE, player))]

    def both(self, key: Key) -> list[Decision]:
        return self.tell(BothPressed(key))

    def pause(self) -> list[Decision]:
        return self.tell(Press(Key.PAUSE))

    def choose(self, label: str, player: Player = Player.A) -> list[Decision]:
        assert self.table.question is not None
        labels = [choice.label for choice in self.table.question.choices]
        self.cube(player, (labels.index(label) - self.table.dialogue.choice) % len(labels))
        return self.play(player)

    def see(self, reading: Reading, seconds: float = FRAME) -> list[Decision]:
        """Hold that under the camera, which compares each place with its last clear view."""
        self.shown, said = reading, []
        for _ in range(round(seconds / FRAME)):
            pairs = list(zip(reading.places, self._last_views, strict=True))
            self._last_views = tuple(was if now.covered else now for now, was in pairs)
            places = tuple(
                Place(now.chances, now.covered, now == was, not was.covered) for now, was in pairs
            )
            taken = round(self.now + FRAME, 3)
            said += self.tell(Sight(replace(reading, places=places), taken, self.lag), FRAME)
        return said

    def watch(self, seconds: float) -> list[Decision]:
        """Nothing moves under the camera."""
        return self.see(self.shown, seconds)

    def hide(self, seconds: float) -> list[Decision]:
        """Someone leans over the whole board."""
        dice = tuple(replace(die, covered=True) for die in self.shown.dice)
        cubes = tuple(replace(cube, covered=True) for cube in self.shown.cubes)
        return self.see(replace(NOTHING_SEEN, dice=dice, cubes=cubes), seconds)

    def verdict(self) -> list[Decision]:
        """Watch until the box has judged the turn that a press has ended, or prompts."""
        said, until = [], self.now + 8
        while self.table.phase is Phase.JUDGING and self.now < until:
            if (prompt := self.table.dialogue.prompt) and not prompt.can_play_on:
                break
            said += self.watch(FRAME)
        return said

    @property
    def movers_seating(self) -> Seating:
        return SEATING_OF_A.swapped() if self.table.player else SEATING_OF_A

    def lay(self, position: Position) -> list[Decision]:
        """The position is from the side of the player whose turn it is."""
        return self.see(reading_of(position, self.movers_seating)) + self.verdict()

    def open_game(self) -> None:
        self.see(reading_of(START, SEATING_OF_A))
        while self.table.phase is Phase.OPENING:
            self.both(Key.PLAY)

    def start_from(self, position: Position) -> None:
        """With A about to roll."""
        self.tell(StartFrom(position, SEATING_OF_A))
        self.lay(position)

    def move(self, result: Position) -> list[Decision]:
        return self.lay(result) + self.play(self.table.player) + self.verdict()
