"""What can be done to an event. Each act returns a new one, or raises ClubError."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import BYE, Event, Outcome, Pair
from companion.club.tournament.formats import brackets, round_robin, swiss
from companion.club.tournament.plan import EventFormat, Plan
from companion.errors import ClubError

_FIXED_BY_THE_DRAW = "format", "seeded", "seed"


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
    if event.places:
        raise ClubError("the draw has been made already")
    if len(event.entrants) < 2:
        raise ClubError("a draw needs two players: check them in first")
    ranked = sorted(event.entrants, key=lambda p: (-ratings[p] * plan.seeded, event.lot(names[p])))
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
    event = _within_limit(replace(event, plan=plan))
    if event.swiss_rounds < len(event.pairings):
        event = _without_unplayed_round(event)
    if event.swiss_rounds < len(event.pairings):
        raise ClubError(f"round {len(event.pairings)} has results already")
    return advanced(event)


def _without_unplayed_round(event: Event) -> Event:
    latest = (f for f in Draw(event).fixtures.values() if f.round == len(event.pairings))
    if len(event.pairings) < 2 or any(fixture.outcome for fixture in latest):
        return event
    return replace(event, pairings=event.pairings[:-1])


def ended(event: Event, over: bool) -> Event:
    """Stops it where it stands, or takes it up again."""
    if not event.places:
        raise ClubError("the draw has not been made")
    event = replace(event, ended=over)
    return _without_unplayed_round(event) if over else advanced(event)


def put_off(event: Event, key: str, off: bool) -> Event:
    if off and not ((fixture := Draw(event).fixtures.get(key)) and fixture.is_due):
        raise ClubError("that match is not due")
    return replace(event, put_off=(*(k for k in event.put_off if k != key), *[key] * off))


def _within_limit(event: Event) -> Event:
    if len(event.entrants) > (most := event.plan.format.most_entrants):
        raise ClubError(f"this format takes at most {most} players")
    return event


def entered(
    event: Event, player: int, begun: Collection[str] = (), seated: Collection[str] = ()
) -> Event:
    """A late entry upsets no result and no fixture `begun`; nor, if it can, one `seated`."""
    if player in event.withdrawn:
        return advanced(replace(event, withdrawn=tuple(p for p in event.withdrawn if p != player)))
    if player in event.entrants:
        return event
    joined = _within_limit(replace(event, entrants=(*event.entrants, player)))
    if not event.places:
        return joined
    if (before := Draw(event)).finished:
        raise ClubError("the event is over")
    if event.plan.format is EventFormat.SWISS:
        return _joined_swiss(joined, player)
    byes = [place for place, p in enumerate(event.places) if p == BYE]
    # They go in the order in which a larger field would have filled them.
    byes.sort(key=brackets.places(range(1, len(event.places) + 1)).__getitem__)
    played = {key for key, fixture in before.fixtures.items() if fixture.outcome} | {*begun}
    for spared in played | {*seated}, played:
        for place in byes:
            after = replace(joined, places=_put(event.places, place, player))
            now = Draw(after).fixtures
            if all(key in now and now[key].pair == before.fixtures[key].pair for key in spared):
                return after
    raise ClubError("no bye is left for a late entry")


def _put(places: Sequence[int], place: int, player: int) -> tuple[int, ...]:
    return (*places[:place], player, *places[place + 1 :])


def _joined_swiss(event: Event, player: int) -> Event:
    """Against whoever has the bye, or else from the next round."""
    *earlier, (*pairs, (one, other)) = event.pairings
    if other == BYE and one not in event.withdrawn:
        event = replace(event, pairings=(*earlier, (*pairs, (one, player))))
    elif len(event.pairings) == event.swiss_rounds:
        raise ClubError("the last round has no bye for a late entry")
    return replace(event, places=(*event.places, player))


def withdrawn(event: Event, player: int) -> Event:
    """After the draw their results stand, and their other matches are walkovers."""
    if not event.places:
        return replace(event, entrants=tuple(p for p in event.entrants if p != player))
    if player not in event.entrants or player in event.withdrawn:
        return event
    return advanced(replace(event, withdrawn=(*event.withdrawn, player)))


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
        outcome = replace(outcome, order=earlier.order)
    if outcome and (score := outcome.score) and not 0 <= score[1] < outcome.length <= score[0]:
        raise ClubError(f"{score[0]}-{score[1]} is no final score of a match to {outcome.length}")
    kept = tuple(other for other in event.outcomes if other is not earlier)
    event = put_off(replace(event, outcomes=(*kept, outcome) if outcome else kept), key, False)
    latest = [f for f in draw.fixtures.values() if f.round == len(event.pairings)]
    if fixture and meet and fixture.round < len(event.pairings):
        overturned = fixture.winner != (outcome.winner if outcome else None)
        if overturned and not any(f.outcome or f.key in begun for f in latest):
            event = replace(event, pairings=event.pairings[:-1])
    return advanced(event)
