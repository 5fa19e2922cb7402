"""What passes between the box and the players. Listeners are told, and nothing is journalled.

A recording holds the questions and notices that the club sends, so their fields are its format.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from companion.referee.match.terms import MatchStarted
from companion.rules.match import Player


class Action(StrEnum):
    RESUME = "resume"
    RESIGN = "resign"
    OFFER = "offer"
    UNDO = "undo"
    REROLL = "reroll"
    BOARD_BEFORE = "board-before"
    BOARD_AFTER = "board-after"
    END_MATCH = "end-match"
    SHUT_DOWN = "shut-down"
    START = "start"
    AWARD = "award"
    ROLL = "roll"
    CORRECT_ROLL = "correct-roll"
    COCKED = "cocked"
    LAST_ROLL = "last-roll"
    SWAP_COLOURS = "swap-colours"
    CALL_DIRECTOR = "call-director"
    FOR_CLUB = "for-club"
    SET_UP = "set-up"
    TERM = "term"
    SPELL = "spell"
    LETTERS = "letters"
    BEGIN = "begin"
    REPORT = "report"


@dataclass(frozen=True)
class Choice:
    label: str
    action: Action
    player: Player | None = None
    number: int = 0
    text: str = ""
    draft: MatchStarted | None = None


@dataclass(frozen=True)
class Asked:
    """The cursor starts at the choice with the index `first`."""

    title: str
    choices: tuple[Choice, ...]
    about_cleared_board: bool = False
    first: int = 0


@dataclass(frozen=True)
class NextChoice:
    pass


@dataclass(frozen=True)
class Dismissed:
    """The question, offer, notice or half-made agreement is gone."""


@dataclass(frozen=True)
class Agreed:
    """The first of two presses, by one player to confirm or by each of the two."""

    player: Player


@dataclass(frozen=True)
class ResignationOffered:
    player: Player
    size: int


@dataclass(frozen=True)
class ChosenForClub:
    """The answer to a question that the link to the club has asked."""

    number: int


@dataclass(frozen=True)
class ShutDown:
    pass


@dataclass(frozen=True)
class ReportWanted:
    """The box has been wrong, and its last minute is to be saved."""


class BadPress(StrEnum):
    """The cocked roll of electronic dice."""

    OUT_OF_TURN = "out-of-turn"
    TOO_EARLY = "too-early"
    BOTH_AT_ONCE = "both-at-once"
    STUCK = "stuck"


@dataclass(frozen=True)
class Noticed:
    """A passing message. A refusal or a bad press also sounds the tone."""

    text: str
    title: str = ""
    bad_press: BadPress | None = None


@dataclass(frozen=True)
class NoticeExpired:
    pass


@dataclass(frozen=True)
class Prompted:
    """`can_play_on`: holding PLAY now goes on without a verdict."""

    text: str
    can_play_on: bool = False


NOT_MOVED = Prompted("Move not made yet")


@dataclass(frozen=True)
class SetUpWrong:
    problem: str


@dataclass(frozen=True)
class RollQueued:
    pass


@dataclass(frozen=True)
class PositionShown:
    pass


@dataclass(frozen=True)
class CameraChanged:
    working: bool


DialogueEvent: TypeAlias = (
    Asked
    | NextChoice
    | Dismissed
    | Agreed
    | ResignationOffered
    | ChosenForClub
    | ShutDown
    | ReportWanted
    | Noticed
    | NoticeExpired
    | Prompted
    | SetUpWrong
    | RollQueued
    | PositionShown
    | CameraChanged
)
