"""A whole event with random results, through the club's own draw."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from companion.club.tournament import acts
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome
from companion.club.tournament.plan import Plan


def simulate_event(plan: Plan, players: int) -> tuple[dict[int, str], Draw, list[str]]:
    """The players' names, the finished draw, and its fixtures' keys in the order played."""
    names = {number: f"Player {number}" for number in range(1, players + 1)}
    event, rng = acts.within_limit(Event(plan, tuple(names))), Random(plan.seed)
    draw = Draw(acts.drawn(event, names, dict.fromkeys(names, 0)))
    played: list[str] = []
    while draw.due:
        outcomes = []
        for fixture in draw.due:
            winner, loser = rng.sample(fixture.pair or (), 2)
            outcomes.append(Outcome(fixture.key, winner, loser, draw.terms(fixture).length))
        played += [outcome.key for outcome in outcomes]
        draw = Draw(acts.advanced(replace(draw.event, outcomes=(*draw.event.outcomes, *outcomes))))
    return names, draw, played
