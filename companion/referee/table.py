"""The whole state of the table: the match, the dialogue, and what the decoder believes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple, TypeAlias

from companion.referee.dialogue.events import Asked, DialogueEvent
from companion.referee.dialogue.state import Dialogue
from companion.referee.following.decoder import Decoder
from companion.referee.following.scene import Scene
from companion.referee.match import facts
from companion.referee.match.fold import apply
from companion.referee.match.state import IN_GAME, MatchState
from companion.referee.match.terms import MatchStarted
from companion.rules.match import Player

Decision: TypeAlias = facts.Fact | DialogueEvent


class Belief(NamedTuple):
    """What the camera has shown, and what the decoder makes of it. It is never journalled.

    After a rewind, nothing is recorded while the players are `putting_back` the checkers, nor once
    those are `put_back`, until play goes on. A `second_look` is wanted, or was last asked for at
    `looked_at`. The last `throw_refused` is given by its time, and A's side by its row.
    """

    scene: Scene = Scene()
    decoder: Decoder | None = None
    putting_back: bool = False
    put_back: bool = False
    second_look: bool = False
    looked_at: float = -math.inf
    throw_refused: float = -math.inf
    side_of_a: int | None = None


@dataclass(frozen=True)
class Table(MatchState):
    """The match, and what a restart forgets."""

    dialogue: Dialogue = field(default_factory=Dialogue)
    belief: Belief = field(default_factory=Belief, compare=False, repr=False)

    @classmethod
    def resumed(cls, state: MatchState) -> Table:
        return cls(**vars(state))

    @property
    def state(self) -> MatchState:
        """The match alone, which is always what the journal folds to."""
        return MatchState(**{part.name: getattr(self, part.name) for part in fields(MatchState)})

    def believing(self, belief: Belief) -> Table:
        """As `replace` would give it, but several times sooner, since every sight needs it."""
        table = object.__new__(Table)
        vars(table).update(vars(self), belief=belief)
        return table

    def after(self, decision: Decision, at: float) -> Table:
        if isinstance(decision, DialogueEvent):
            return replace(self, dialogue=self.dialogue.after(decision, at))
        state = apply(self.state, decision, at)
        dialogue, belief = self.dialogue, self.belief
        if (state.phase, state.phase_began) != (self.phase, self.phase_began):
            dialogue = dialogue.cleared()
        if isinstance(decision, MatchStarted):
            belief = Belief(belief.scene)
        elif isinstance(decision, facts.ColoursSwapped):
            belief = belief._replace(side_of_a=None)
        return Table(**vars(state), dialogue=dialogue.after_fact(decision), belief=belief)

    @property
    def question(self) -> Asked | None:
        return self.dialogue.question

    @property
    def camera_working(self) -> bool:
        return self.dialogue.camera_working

    @property
    def board_to_restore(self) -> bool:
        """The record has been changed, and the checkers have not yet been seen to stand so."""
        return self.belief.putting_back and not self.belief.put_back and self.phase in IN_GAME

    @property
    def waiting_for(self) -> Player | None:
        """The player who is to act; nobody while the box has the word."""
        return None if self.dialogue.asking else self.to_act
