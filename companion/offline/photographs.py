"""Judging one turn from two photographs."""

from dataclasses import dataclass

from calibration.geometry import Array
from calibration.profile import Profile
from companion.referee.judging.sighting import read_position
from companion.referee.judging.verdict import Doubt, Verdict, judge
from companion.referee.reading import Colour, Seating
from companion.rules import Roll, play_between
from companion.vision.reader import BoardReader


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
    seating = Seating(profile.light_home_corner, mover)
    before, doubtful = read_position(earlier.reading, seating)
    judged = judge(before, roll, reader.read(second).compared_with(earlier), seating, doubtful)
    if judged.doubt in (Doubt.HAND, Doubt.JUMBLED):
        return JudgedTurn(judged.verdict, None, judged.reason)
    illegal = judged.verdict is Verdict.ILLEGAL
    no_fit = illegal or judged.doubt in (Doubt.NOT_MOVED, Doubt.EARLIER)
    play = play_between(before, judged.seen if no_fit else judged.result, roll)
    points = judged.fault.points if judged.fault and illegal else ()
    return JudgedTurn(judged.verdict, play, judged.reason, points)
