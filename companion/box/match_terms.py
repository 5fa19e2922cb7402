"""The terms on which the settings start a match."""

from companion.referee.terms import MatchStarted, Policy, RealDice, TimeControl
from companion.rules.match import Rules
from companion.settings import MatchSettings, Settings


def rules_for(match: MatchSettings, length: int) -> Rules:
    money = length == 0
    return Rules(
        length,
        crawford=match.crawford and not money,
        holland=match.holland and match.crawford and not money,
        jacoby=match.jacoby and money,
        beaver=match.beaver and money,
        raccoon=match.raccoon and match.beaver and money,
        automatic_doubles=match.automatic_doubles * money,
        opening_reroll=match.opening_reroll,
    )


def match_start(settings: Settings, length: int | None = None) -> MatchStarted:
    """Without its dice's commitment, which the service adds."""
    match, clock = settings.match, settings.clock
    length = match.usual_length if length is None else length
    policy = Policy(match.illegal_moves or ("opponent" if match.preset == "money" else "correct"))
    control = TimeControl(clock.delay, clock.reserve_per_point * max(length, 1))
    tags = tuple(tag for tag in (("Site", match.site), ("Event", match.event)) if tag[1])
    real = RealDice(match.either_half, match.dice_on_checkers) if match.dice == "real" else None
    names, rules = (settings.players.a, settings.players.b), rules_for(match, length)
    return MatchStarted(names, rules, "", policy, control if clock.enabled else None, tags, real)
