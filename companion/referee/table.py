"""The whole state of the table: the match, the dialogue, and what the decoder believes."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import TypeAlias

from companion.referee.dialogue.events import Asked, DialogueEvent
from companion.referee.dialogue.state import Dialogue
from companion.referee.judging.decoder.beam import Decoder
from companion.referee.judging.verdict import Judgement
from companion.referee.match import facts
from companion.referee.match.fold import apply
from companion.referee.match.state import MatchState, Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.reading import Reading
from companion.rules.match import Player

Decision: TypeAlias = facts.Fact | DialogueEvent
# Any other fact moves play on, which closes a menu and takes a notice down.
_IN_PASSING = (
    facts.SeedRevealed,
    facts.Seated,
    facts.OpeningDie,
    facts.FacesRead,
    facts.Corrected,
    facts.Placed,
    facts.DiceSeen,
    facts.Starts,
    facts.Directed,
    facts.ClockSet,
    facts.ClockTicked,
    facts.ClockStopped,
    facts.ClockStarted,
)


@dataclass(frozen=True)
class WorkingMemory:
    """What the referee has in mind but has not decided. Never journalled, and never shown."""

    looks: int = 0
    agreeing_looks: int = 0
    judgement: Judgement | None = None
    conclusion: tuple[facts.Fact, ...] = ()
    jumbled_since: float | None = None
    last_turns_reading: Reading | None = None


@dataclass(frozen=True)
class Following:
    """With real dice: the decoder, a summary of the table that it has `shown`, and its wishes.

    It is not journalled either. After a restart the decoder begins again from the table.
    """

    decoder: Decoder
    shown: object
    look_at: float | None = None
    second_look: bool = False


@dataclass(frozen=True)
class Table(MatchState):
    """The match, and what a restart forgets."""

    dialogue: Dialogue = field(default_factory=Dialogue)
    memory: WorkingMemory = field(default_factory=WorkingMemory, compare=False, repr=False)
    following: Following | None = field(default=None, compare=False, repr=False)

    @classmethod
    def resumed(cls, state: MatchState) -> Table:
        return cls(**vars(state))

    @property
    def state(self) -> MatchState:
        """The match alone, which is always what the journal folds to."""
        return MatchState(**{part.name: getattr(self, part.name) for part in fields(MatchState)})

    def after(self, decision: Decision, at: float) -> Table:
        if isinstance(decision, DialogueEvent):
            return replace(self, dialogue=self.dialogue.after(decision, at))
        state = apply(self.state, decision, at)
        dialogue, memory, following = self.dialogue, self.memory, self.following
        if state.phase is not self.phase or not isinstance(decision, _IN_PASSING):
            dialogue = dialogue.cleared()
            memory = WorkingMemory(last_turns_reading=memory.last_turns_reading)
        if isinstance(decision, MatchStarted | facts.Undone):
            memory, following = WorkingMemory(), None
        elif isinstance(decision, facts.NextGame):
            memory = WorkingMemory()
        dialogue = dialogue.after_fact(decision)
        return Table(**vars(state), dialogue=dialogue, memory=memory, following=following)

    @property
    def question(self) -> Asked | None:
        return self.dialogue.question

    @property
    def camera_working(self) -> bool:
        return self.dialogue.camera_working

    @property
    def waiting_for(self) -> Player | None:
        """The player who is to act; nobody while the box has the word."""
        return None if self.dialogue.asking else self.to_act

    @property
    def wants_a_look(self) -> bool:
        """Whether each still frame is wanted, and not only those that show a change."""
        return self.question is None and (
            self.phase in (Phase.SET_UP, Phase.JUDGING)
            or self.board_wanted
            or self.wants_a_second_look
        )

    @property
    def wants_a_second_look(self) -> bool:
        """A slower and steadier one, before anybody is accused."""
        if self.following and self.following.second_look:
            return True
        return self.phase is Phase.JUDGING and 0 < self.memory.looks <= 3
