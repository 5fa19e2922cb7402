"""What can be done to an event. Each act returns a new one, or raises ClubError."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event, Outcome, Pair
from companion.club.tournament.formats import brackets, groups, round_robin, swiss
from companion.club.tournament.plan import EventFormat, Plan
from companion.errors import ClubError

_FIXED_BY_THE_DRAW = "format", "seeded", "seed", "groups", "qualifiers"


def advanced(event: Event) -> Event:
    """With the next Swiss round paired, if the last is over."""
    while event.plan.format is EventFormat.SWISS and event.places and not event.ended:
        played = list(Draw(event).fixtures.values())
        present = len(event.places) - len(event.withdrawn)
        more = len(event.pairings) < event.swiss_rounds and present > 1
        if not more or any(fixture.winner is None for fixture in played):
            break
        event = replace(event, pairings=(*event.pairings, swiss.next_round(event, played)))
    return event


def drawn(event: Event, names: Mapping[int, str], ratings: Mapping[int, float]) -> Event:
    """The same seed, names and ratings give the same draw, in whatever order people came."""
    plan = event.plan
    if event.places or plan.format is EventFormat.FRIENDLY:
        raise ClubError("the draw has been made already")
    if len(event.entrants) < 2:
        raise ClubError("a draw needs two players: check them in first")
    seeded = plan.seeded or plan.format is EventFormat.LEAGUE  # divisions go by strength
    ranked = sorted(event.entrants, key=lambda p: (-ratings[p] * seeded, event.lot(names[p])))
    if plan.format.has_groups:
        return replace(event, places=tuple(ranked), groups=groups.dealt(plan, ranked))
    if plan.format is EventFormat.SWISS:
        return advanced(replace(event, places=tuple(ranked)))
    places = brackets.places if plan.format.has_bracket else round_robin.places
    return replace(event, places=places(ranked))


def undrawn(event: Event) -> Event:
    if event.outcomes:
        raise ClubError("the draw cannot be taken back once it has results")
    present = tuple(player for player in event.entrants if player not in event.withdrawn)
    return Event(event.plan, present)


def replanned(event: Event, plan: Plan) -> Event:
    for field in _FIXED_BY_THE_DRAW if event.places else ():
        if getattr(plan, field) != getattr(event.plan, field):
            raise ClubError(f"take the draw back before changing its {field.removesuffix('ed')}")
    event = within_limit(replace(event, plan=plan))
    if event.swiss_rounds < len(event.pairings):
        event = without_unplayed_round(event)
    if event.swiss_rounds < len(event.pairings):
        raise ClubError(f"round {len(event.pairings)} has results already")
    return advanced(event)


def without_unplayed_round(event: Event, begun: Collection[str] = ()) -> Event:
    latest = (f for f in Draw(event).fixtures.values() if f.round == len(event.pairings))
    if len(event.pairings) < 2 or any(f.outcome or f.key in begun for f in latest):
        return event
    # Its keys will be used again, for other players.
    gone = f"main.{len(event.pairings)}."
    return replace(
        event,
        pairings=event.pairings[:-1],
        put_off=tuple(key for key in event.put_off if not key.startswith(gone)),
        conceded=tuple(given for given in event.conceded if not given[0].startswith(gone)),
    )


def ended(event: Event, over: bool) -> Event:
    """Stops it where it stands, or takes it up again."""
    if not event.places:
        raise ClubError("the draw has not been made")
    event = replace(event, ended=over, evened=over)
    return without_unplayed_round(event) if over else advanced(event)


def put_off(event: Event, key: str, off: bool) -> Event:
    if off and not ((fixture := Draw(event).fixtures.get(key)) and fixture.is_due):
        raise ClubError("that match is not due")
    return replace(event, put_off=(*(k for k in event.put_off if k != key), *[key] * off))


def within_limit(event: Event) -> Event:
    if len(event.entrants) > (most := event.plan.format.most_entrants):
        raise ClubError(f"this format takes at most {most} players")
    return event


def with_result(
    event: Event, key: str, pair: Pair, outcome: Outcome | None, begun: Collection[str] = ()
) -> Event:
    """Enters, corrects or clears a result. A Swiss round not yet begun is then paired afresh."""
    draw = Draw(event)
    fixture, earlier = draw.fixtures.get(key), event.outcome(key, *pair)
    meet = fixture is not None and fixture.is_between(pair)
    if not (meet or earlier):
        raise ClubError("those two no longer meet there: the draw has changed")
    if outcome and earlier:
        outcome = replace(outcome, order=earlier.order, date=earlier.date)
        if outcome == earlier:
            return event
    if outcome and (score := outcome.score) and not 0 <= score[1] < outcome.length <= score[0]:
        raise ClubError(f"{score[0]}-{score[1]} is no final score of a match to {outcome.length}")
    kept = tuple(other for other in event.outcomes if other is not earlier)
    event = put_off(replace(event, outcomes=(*kept, outcome) if outcome else kept), key, False)
    if not (outcome or earlier):  # it is a walkover that is cleared
        event = replace(event, conceded=tuple(c for c in event.conceded if c[0] != key))
    overturned = (
        fixture and meet and event.pairings and fixture.winner != Draw(event).fixtures[key].winner
    )
    if fixture and overturned and fixture.round < len(event.pairings):
        event = without_unplayed_round(event, begun)
    return advanced(event)
