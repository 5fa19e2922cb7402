"""The terms on which the settings start a match."""

from companion.referee.match.terms import Draft, MatchStarted, Policy, RealDice, TimeControl
from companion.rules.match import Rules
from companion.settings import MatchSettings, Settings, changed


def rules_for(match: MatchSettings, length: int) -> Rules:
    money = length == 0
    cube_rules = money and match.cube
    return Rules(
        length,
        crawford=match.crawford and not money,
        holland=match.holland and match.crawford and not money,
        jacoby=match.jacoby and cube_rules,
        beaver=match.beaver and cube_rules,
        raccoon=match.raccoon and match.beaver and cube_rules,
        automatic_doubles=match.automatic_doubles * cube_rules,
        opening_reroll=match.opening_reroll,
        cube=match.cube,
    )


def match_start(
    settings: Settings,
    length: int | None = None,
    score: tuple[int, int] = (0, 0),
    after_crawford: bool = False,
) -> MatchStarted:
    """Without its dice's commitment, which the service adds."""
    match, clock = settings.match, settings.clock
    length = match.usual_length if length is None else length
    points_to_play = max(length - sum(score) / 2, 1)  # the mean of what the two players need
    control = TimeControl(clock.delay, clock.reserve_per_point * points_to_play)
    return MatchStarted(
        names=(settings.players.a, settings.players.b),
        rules=rules_for(match, length),
        commitment="",
        policy=Policy(
            match.illegal_moves or ("opponent" if match.preset == "money" else "correct")
        ),
        time_control=control if clock.enabled else None,
        tags=tuple(tag for tag in (("Site", match.site), ("Event", match.event)) if tag[1]),
        real_dice=RealDice(match.either_half, match.dice_on_checkers)
        if match.dice == "real"
        else None,
        score=score,
        after_crawford=after_crawford,
        auto_roll=match.auto_roll,
    )


def draft_of(settings: Settings) -> Draft:
    match, names = settings.match, (settings.players.a, settings.players.b)
    return Draft(
        names, match.usual_length, settings.clock.enabled, match.dice == "real", match.cube
    )


def with_draft(settings: Settings, draft: Draft) -> Settings:
    dice = "real" if draft.real_dice else "buttons"
    times = dict(zip(("delay", "reserve_per_point"), draft.times or (), strict=False))
    return changed(
        settings,
        {
            "players": dict(zip("ab", draft.names, strict=True)),
            "match": {"length": draft.length, "dice": dice, "cube": draft.cube},
            "clock": {"enabled": draft.clock, **times},
        },
    )
