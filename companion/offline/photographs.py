"""Judging one turn from two photographs."""

from dataclasses import dataclass
from enum import StrEnum

from calibration.geometry import Array
from calibration.profile import Profile
from companion.referee.following.evidence import likeliest_alone
from companion.referee.following.facing import as_meant
from companion.referee.following.one_turn import decode_turn
from companion.referee.reading import BAR_PLACE, Colour, Seating
from companion.referee.watching.verdicts import point_to_mend
from companion.rules import Roll, find_fault, play_between
from companion.rules.match import Standing, Turn
from companion.vision.reader import BoardReader


class Verdict(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNSURE = "unsure"


@dataclass(frozen=True)
class JudgedTurn:
    verdict: Verdict
    play: str | None
    reason: str | None
    points: tuple[int, ...] = ()


def judge_pictures(
    first: Array, second: Array, profile: Profile, mover: Colour, roll: Roll
) -> JudgedTurn:
    reader = BoardReader.for_picture(first, profile=profile)
    earlier = reader.read(first)
    if earlier.cover.hand:
        return JudgedTurn(Verdict.UNSURE, None, "A hand is over the board in the first picture")
    if second.shape != first.shape:
        reader = BoardReader.for_picture(second, profile=profile)
    later, seating = reader.read(second), Seating(profile.light_home_corner, mover)
    if later.cover.hand:
        return JudgedTurn(Verdict.UNSURE, None, "A hand is over the board")
    before = likeliest_alone(earlier.reading.places, seating)[0]
    reading = later.compared_with(earlier, handled=range(BAR_PLACE))
    decoder = decode_turn(before, roll, earlier.reading, reading, seating)
    turn = decoder.entries[0] if decoder.entries else None
    if not isinstance(turn, Turn) or decoder.cleared:
        return JudgedTurn(Verdict.UNSURE, None, "The board no longer shows this game")
    after = decoder.positions_of(turn)[1]
    if turn.standing is Standing.LEGAL:
        return JudgedTurn(Verdict.LEGAL, play_between(before, after, roll), None)
    if turn.standing is Standing.ILLEGAL and after != before:
        meant = as_meant(before, after, roll)
        fault = find_fault(before, meant, roll) or find_fault(before, after, roll)
        assert fault is not None
        return JudgedTurn(
            Verdict.ILLEGAL, play_between(before, meant, roll), fault.message, fault.points
        )
    if turn.standing is Standing.UNVERIFIED:
        reason = point_to_mend(decoder, turn) or "Cannot count a stack"
    else:
        reason = (
            "Move not made yet"
            if after == before
            else "No play fits, but something is not clearly seen"
        )
    return JudgedTurn(Verdict.UNSURE, play_between(before, after, roll), reason)
