"""What can be done to an event. Each act returns a new one, or raises ClubError."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import BYE, OPEN, Event, Outcome, Pair
from companion.club.tournament.formats import brackets, groups, lives, round_robin, swiss
from companion.club.tournament.plan import EventFormat, Plan
from companion.errors import ClubError

_FIXED_BY_THE_DRAW = "format", "seeded", "seed", "groups", "qualifiers", "lives", "re_entries"


def advanced(event: Event) -> Event:
    """With the next Swiss round paired, if the last is over; or with lives, whoever is free."""
    if event.plan.lives and event.places and not event.ended:
        new = [*lives.next_meetings(event, lives.fixtures(event))]
        event = replace(event, meetings=(*event.meetings, *new))
        # A result that was set aside counts again if its players meet there again.
        return advanced(event) if any(event.outcome(m.key, *m[1:]) for m in new) else event
    while event.plan.by_rounds and event.places and not event.ended:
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
    if not plan.format.has_bracket:
        return replace(event, places=round_robin.places(ranked))
    if plan.re_entries > len(ranked) // 2:
        raise ClubError(f"{len(ranked)} players leave room for {len(ranked) // 2} re-entries")
    return replace(event, places=brackets.places_keeping(ranked, plan.re_entries))


def undrawn(event: Event) -> Event:
    if event.outcomes:
        raise ClubError("the draw cannot be taken back once it has results")
    present = tuple(player for player in event.entrants if player not in event.withdrawn)
    return Event(event.plan, present)


def replanned(event: Event, plan: Plan) -> Event:
    for field in _FIXED_BY_THE_DRAW if event.places else ():
        if getattr(plan, field) != getattr(event.plan, field):
            name = field.removesuffix("ed").replace("_", "-")
            raise ClubError(f"take the draw back before changing its {name}")
    if event.entrants and plan.doubles != event.plan.doubles:
        raise ClubError("take its entries out before changing between singles and doubles")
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
    gone = {key for key in Draw(event).fixtures if key.startswith(f"main.{len(event.pairings)}.")}
    return _forgetting(replace(event, pairings=event.pairings[:-1]), gone)


def without_meetings_of(event: Event, players: Collection[int], spared: Collection[str]) -> Event:
    """In a Swiss with lives, those that are still to be played."""
    due = (f for f in lives.fixtures(event) if f.is_due and f.key not in spared)
    return _without_meetings(event, {f.key for f in due if any(p in players for p in f.players)})


def _without_meetings(event: Event, gone: Collection[str]) -> Event:
    kept = tuple(meeting for meeting in event.meetings if meeting.key not in gone)
    return _forgetting(replace(event, meetings=kept), gone)


def _forgetting(event: Event, keys: Collection[str]) -> Event:
    """Those keys may be used again, for other matches."""
    return replace(
        event,
        put_off=tuple(key for key in event.put_off if key not in keys),
        conceded=tuple(given for given in event.conceded if given[0] not in keys),
        penalties=tuple(penalty for penalty in event.penalties if penalty[0] not in keys),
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


def penalised(event: Event, key: str, late: int, points: int) -> Event:
    """The late player's opponent begins with those points; none takes a penalty back."""
    draw = Draw(event)
    if not ((fixture := draw.fixtures.get(key)) and fixture.is_due and late in fixture.players):
        raise ClubError("that player has no such match to play")
    if points >= (length := draw.terms(fixture).length):
        raise ClubError(f"{points} points win a match to {length}: enter a forfeit")
    others = (penalty for penalty in event.penalties if penalty[:2] != (key, late))
    return replace(event, penalties=(*others, *[(key, late, points)] * bool(points)))


def with_re_entries_closed(event: Event) -> Event:
    """The places that are still kept become byes."""
    return replace(event, places=tuple(BYE if p == OPEN else p for p in event.places))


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
        outcome = replace(outcome, order=earlier.order, date=outcome.date or earlier.date)
        if outcome == earlier:
            return event
    if outcome and (score := outcome.score) and not 0 <= score[1] < outcome.length <= score[0]:
        raise ClubError(f"{score[0]}-{score[1]} is no final score of a match to {outcome.length}")
    kept = tuple(other for other in event.outcomes if other is not earlier)
    event = put_off(replace(event, outcomes=(*kept, outcome) if outcome else kept), key, False)
    if not (outcome or earlier):  # it is a walkover that is cleared
        event = replace(event, conceded=tuple(c for c in event.conceded if c[0] != key))
    event = _without_meetings(event, lives.without_a_life(event))
    after = Draw(event)
    for player, lost in event.re_entries:
        if lost not in after.fixtures or after.fixtures[lost].loser != player:
            raise ClubError("someone has re-entered after that result: take that back first")
    built_on = fixture and meet and (fixture.winner or fixture.round < len(event.pairings))
    if fixture and built_on and fixture.winner != after.fixtures[key].winner:
        if fixture.round < len(event.pairings):
            event = without_unplayed_round(event, begun)
        elif event.meetings:
            event = without_meetings_of(event, pair, {*begun, key})
    return advanced(event)
