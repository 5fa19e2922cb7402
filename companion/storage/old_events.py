"""Journals before version 3 hold the dialogue too. Each such event is read as what it did to play.

None is left out, since pictures are named by the events' numbers.
"""

from companion.referee.match import facts

_ONLY_TIME_PASSED = (
    "Agreed",
    "CameraChanged",
    "Drafted",
    "NextChoice",
    "NoticeExpired",
    "Noticed",
    "PositionShown",
    "Prompted",
    "RollQueued",
)
OLD_KINDS: dict[str, facts.Fact] = {
    **dict.fromkeys(("Asked", "ResignationOffered"), facts.ClockStopped()),
    **dict.fromkeys(("Dismissed", "ChosenForClub", "ShutDown"), facts.ClockStarted()),
    **dict.fromkeys(_ONLY_TIME_PASSED, facts.ClockTicked()),
    "SetUpWrong": facts.SetUpLost(),
}
