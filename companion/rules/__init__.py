"""The rules of backgammon. No input, output or clock."""

from companion.errors import MalformedError
from companion.rules.faults import Fault, Reason, find_fault
from companion.rules.notation import notations, play_between
from companion.rules.plays import Play, legal_plays
from companion.rules.position import START, Position, Roll

__all__ = [
    "START",
    "Fault",
    "MalformedError",
    "Play",
    "Position",
    "Reason",
    "Roll",
    "find_fault",
    "legal_plays",
    "notations",
    "play_between",
]
