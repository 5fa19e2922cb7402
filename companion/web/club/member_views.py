"""The members, one player's matches, and the season, as the pages want them."""

from __future__ import annotations

from companion.club.names import alphabetical
from companion.club.server import history
from companion.club.server.snapshot import Snapshot
from companion.club.tournament.ratings import Step
from companion.web.club import models


def _member(club: Snapshot, number: int, for_director: bool) -> models.MemberView:
    member, rating, steps = club.member(number), club.ratings.of(number), club.ratings.steps[number]
    return {
        "id": number,
        "name": club.names[number],
        "rating": round(rating.points, 2),
        "experience": rating.experience,
        "plain_name": member.name,
        "tag": member.tag,
        "federation": member.federation * for_director,
        "hidden": member.hidden,
        "here": number in club.here,
        "last_played": club.draws[steps[-1].event].date_of(steps[-1].outcome) if steps else None,
    }


def member_list(
    club: Snapshot, for_director: bool, hidden_too: bool = False
) -> list[models.MemberView]:
    listed = (number for number, m in club.members.items() if hidden_too or not m.hidden)
    return [
        _member(club, n, for_director)
        for n in sorted(listed, key=lambda n: alphabetical(club.names[n]))
    ]


def _match(club: Snapshot, player: int, step: Step) -> models.PlayerMatch:
    """A result that a correction has set aside has no `title`. It still counts for the rating."""
    draw, outcome = club.draws[step.event], step.outcome
    opponent = outcome.winner + outcome.loser - player
    return {
        "event": step.event,
        "event_name": draw.plan.name,
        "date": draw.date_of(outcome),
        "title": draw.titles.get(outcome.order),
        "opponent": opponent,
        "opponent_name": club.names[opponent],
        "won": outcome.winner == player,
        "score": outcome.score,
        "length": outcome.length,
        "forfeit": outcome.forfeit,
        "rating": None if outcome.forfeit or not draw.plan.rated else round(step.rating.points, 2),
        "record": club.record(step.event, outcome.key, (player, opponent)),
    }


def player(club: Snapshot, number: int, for_director: bool = False) -> models.PlayerView:
    first = club.member(number).first
    return {
        **_member(club, number, for_director),
        "first": {"rating": first.points, "experience": first.experience},
        "matches": [_match(club, number, step) for step in club.ratings.steps[number]],
    }


def season(club: Snapshot, name: str | None) -> models.Season:
    """With no name, the one that is under way."""
    seasons = history.season_names(club)
    name = name or next(iter(seasons), "")
    table, scoring = history.season_table(club, name), history.scoring_of(club, name)
    return {"season": name, "seasons": seasons, "table": table, "scoring": scoring}
