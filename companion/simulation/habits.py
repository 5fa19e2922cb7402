"""How a pair of players behave. The ranges are a model's estimate of club play, drawn wide."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from random import Random


class BorneOff(Enum):
    """Where the checkers that are borne off go."""

    OUT_OF_SIGHT = auto()
    BESIDE = auto()
    IN_ROWS = auto()  # on the emptied outer points
    IN_TOWERS = auto()  # likewise


@dataclass(frozen=True)
class Habits:
    """By default, tidy players at an easy pace. A number is a chance unless it has a unit."""

    speed: float = 900  # of a hand, in millimetres a second
    grip: float = 0.15  # seconds to take hold of a thing, or to let go
    thought: float = 1  # the usual seconds from the roll to the first checker
    gap: float = 1  # the usual seconds from the end of a turn to the next one's first act
    long_thought: float = 0
    pause: float = 0  # between two checkers
    hover: float = 0  # the hand wanders over the board meanwhile
    rest_on_rim: float = 0

    off_centre: float = 0
    mid_field: float = 0
    stacks: float = 0
    touch_down: float = 0  # a checker that plays two dice is put down on the way
    hit_beside_board: float = 0
    hit_in_hand: float = 0
    borne_off: BorneOff = BorneOff.OUT_OF_SIGHT
    pile_size: int = 5  # borne-off checkers to a point
    square_up: float = 0
    straighten_theirs: float = 0
    trial_move: float = 0
    talk: float = 0  # an earlier position is set up, talked about, and put back

    baffle_box: bool = False
    one_pair: bool = False
    left_lying: float = 0  # a shared pair, for the opponent to pick up
    eager: float = 0  # the next thrower's hand is ready before the dice are picked up
    early_throw: float = 0
    early_lift: float = 0  # the dice go before the last checker has moved
    push_aside: float = 0
    cocked: float = 0
    no_throw_closed_out: float = 0
    cup: float = 0
    cube_on_bar: bool = False
    fiddle: float = 0

    late_hand: float = 0  # PLAY is pressed while the hand is still leaving
    early_press: float = 0
    clutter: float = 0

    concede: float = 0
    last_move_unplayed: float = 0
    spoken_pass: float = 0
    change_direction: float = 0
    swap_colours: float = 0

    bump: float = 0
    light_change: float = 0
    lean_over: float = 0  # somebody hides the whole board for a moment
    hidden_turn: float = 0

    @classmethod
    def at_random(cls, rng: Random) -> Habits:
        def up_to(most: float) -> float:
            """A quarter of all pairs do not have the habit."""
            return rng.uniform(0, most) if rng.random() < 0.75 else 0

        def between(least: float, most: float) -> float:
            return math.exp(rng.uniform(math.log(least), math.log(most)))

        baffle_box = rng.random() < 0.2
        one_pair = baffle_box or rng.random() < 0.3
        return cls(
            speed=between(500, 2000),
            grip=between(0.1, 0.3),
            thought=between(0.3, 3),
            gap=between(0.1, 2),
            long_thought=up_to(0.06),
            pause=rng.uniform(0.05, 0.6),
            hover=up_to(0.6),
            rest_on_rim=up_to(0.6),
            off_centre=rng.uniform(0, 0.15),
            mid_field=rng.uniform(0, 0.04),
            stacks=rng.choice([0, 1]),
            touch_down=rng.random(),
            hit_beside_board=rng.choice([0, 0, 0.1, 0.9]),
            hit_in_hand=rng.choice([0, 0, 0.2, 0.9]),
            borne_off=rng.choice(list(BorneOff)),
            pile_size=rng.randint(3, 8),
            square_up=up_to(0.25),
            straighten_theirs=up_to(0.1),
            trial_move=rng.uniform(0, 0.15),
            talk=up_to(0.015),
            baffle_box=baffle_box,
            one_pair=one_pair,
            left_lying=rng.choice([0.1, 0.6, 1]) * one_pair,
            eager=up_to(0.9),
            early_throw=up_to(0.08) * (not one_pair),
            early_lift=up_to(0.2),
            push_aside=up_to(0.25),
            cocked=rng.uniform(0.02, 0.2),
            no_throw_closed_out=rng.choice([0, 0.5, 1]),
            cup=up_to(0.15),
            cube_on_bar=rng.random() < 0.4,
            fiddle=up_to(0.02),
            late_hand=rng.uniform(0.1, 1),
            early_press=rng.uniform(0, 0.4),
            clutter=up_to(0.1),
            concede=up_to(1),
            last_move_unplayed=up_to(1),
            spoken_pass=up_to(0.5),
            change_direction=up_to(0.6),
            swap_colours=up_to(0.2),
            bump=rng.uniform(0, 0.05),
            light_change=rng.uniform(0, 0.1),
            lean_over=up_to(0.04),
            hidden_turn=up_to(0.03),
        )
