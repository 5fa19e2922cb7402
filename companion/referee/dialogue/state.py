"""Where the dialogue stands. A restart begins it afresh."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import assert_never

from companion.referee.dialogue import events
from companion.referee.inputs import Press
from companion.referee.match import facts
from companion.referee.match.terms import MatchStarted
from companion.rules.match import Player


@dataclass(frozen=True)
class Dialogue:
    question: events.Asked | None = None
    asked_at: float = 0
    choice: int = 0
    resignation: events.ResignationOffered | None = None
    agreed: Player | None = None
    notice: events.Noticed | None = None
    noticed_at: float = 0
    prompt: events.Prompted | None = None
    prompted_at: float = 0
    roll_queued: bool = False
    rolled_unasked: bool = False
    showing_position: bool = False
    asked_if_cleared: bool = False
    camera_working: bool = True
    chosen_for_club: events.ChosenForClub | None = None
    last_press: tuple[Press, float] | None = field(default=None, compare=False)

    @property
    def asking(self) -> bool:
        """A question or a resignation waits for its answer, and play waits with it."""
        return bool(self.question or self.resignation)

    def _dismissed(self) -> Dialogue:
        return replace(self, question=None, choice=0, resignation=None, agreed=None, notice=None)

    def cleared(self) -> Dialogue:
        """Play has moved on, so all that was being said is out of date."""
        return replace(
            self._dismissed(),
            prompt=None,
            roll_queued=False,
            rolled_unasked=False,
            showing_position=False,
        )

    def after(self, event: events.DialogueEvent, at: float) -> Dialogue:
        match event:
            case events.Asked():
                asked = self.asked_if_cleared or event.about_cleared_board
                asking = replace(self._dismissed(), question=event, choice=event.first)
                return replace(asking, asked_at=at, asked_if_cleared=asked)
            case events.NextChoice():
                choices = len(self.question.choices) if self.question else 1
                return replace(self, choice=(self.choice + 1) % choices, agreed=None)
            case events.Dismissed() | events.ShutDown() | events.ReportWanted():
                return self._dismissed()
            case events.Agreed(player):
                return replace(self, agreed=player, notice=None, noticed_at=at)
            case events.ResignationOffered():
                return replace(self._dismissed(), resignation=event)
            case events.ChosenForClub():
                return replace(self._dismissed(), chosen_for_club=event)
            case events.Noticed():
                return replace(self, notice=event, noticed_at=at)
            case events.NoticeExpired():
                return replace(self, notice=None)
            case events.Prompted():
                return replace(self, prompt=event, prompted_at=at)
            case events.SetUpWrong(problem):
                return replace(self.cleared(), prompt=events.Prompted(problem))
            case events.RollQueued():
                return replace(self, roll_queued=True)
            case events.PositionShown():
                return replace(self, showing_position=not self.showing_position, notice=None)
            case events.CameraChanged(working):
                return replace(self, camera_working=working)
            case _:
                assert_never(event)

    def after_fact(self, fact: facts.Fact) -> Dialogue:
        match fact:
            case MatchStarted() | facts.OpeningDie():
                return replace(self, notice=None, asked_if_cleared=False)
            case facts.Rolled():
                return replace(self, rolled_unasked=fact.automatic)
            case facts.NotMoved():
                return replace(self, prompt=events.NOT_MOVED)
            case facts.Played():
                return replace(self, asked_if_cleared=False)
            case _:
                return self
