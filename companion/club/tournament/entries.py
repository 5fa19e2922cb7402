"""Coming into an event and leaving it. Each act returns a new event, or raises ClubError.

`begun` are the keys of the fixtures that are being played, and `seated` of those that are called.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from companion.club.tournament.acts import (
    advanced,
    within_limit,
    without_meetings_of,
    without_unplayed_round,
)
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import BYE, OPEN, Event, Friendly
from companion.club.tournament.formats import brackets, groups
from companion.club.tournament.plan import EventFormat
from companion.club.tournament.teams import is_team, people
from companion.errors import ClubError


def _without(players: Sequence[int], player: int) -> tuple[int, ...]:
    return tuple(other for other in players if other != player)


def upsets(before: Draw, after: Event, spared: Collection[str]) -> bool:
    """Whether a result, or one of those fixtures, would lose its place in the draw."""
    now = Draw(after).fixtures
    kept = (f for f in before.fixtures.values() if f.outcome or f.key in spared)
    return any(f.key not in now or now[f.key].pair != f.pair for f in kept)


def entered(
    event: Event, player: int, begun: Collection[str] = (), seated: Collection[str] = ()
) -> Event:
    """A late entry upsets no result and no fixture `begun`; nor, if it can, one `seated`."""
    if player in event.withdrawn:
        return _returned(event, player, begun)
    if player in event.entrants:
        return event
    if is_team(player) != event.plan.doubles:
        raise ClubError("doubles are entered as teams" if event.plan.doubles else "it has no teams")
    if event.plan.doubles and people(player) & people(*event.entrants):
        raise ClubError("one of those two is in another team")
    joined = within_limit(replace(event, entrants=(*event.entrants, player)))
    if not event.places:
        return joined
    if (before := Draw(event)).finished:
        raise ClubError("the event is over")
    joined = replace(joined, late=(*event.late, (player, len(event.pairings))))
    if event.plan.lives:
        return advanced(replace(joined, places=(*event.places, player)))
    if event.plan.by_rounds:
        return _joined_swiss(joined, player)
    if event.plan.format.has_groups:
        ways, refusal = _into_groups(joined, player), "the knock-out has begun"
    else:
        ways, refusal = into_free_places(joined, player), "no bye is left for a late entry"
    return gentlest(before, ways, begun, seated, refusal)


def gentlest(
    before: Draw, ways: list[Event], begun: Collection[str], seated: Collection[str], refusal: str
) -> Event:
    for spared in {*begun, *seated}, begun:
        if after := next((way for way in ways if not upsets(before, way, spared)), None):
            return after
    raise ClubError(refusal)


def into_free_places(event: Event, player: int) -> list[Event]:
    """Those that are kept; and then the byes, as a larger field would have filled them."""
    places = event.places
    byes = [place for place, holder in enumerate(places) if holder == BYE]
    byes.sort(key=brackets.places(range(1, len(places) + 1)).__getitem__)
    kept = [place for place, holder in enumerate(places) if holder == OPEN]
    return [replace(event, places=(*places[:at], player, *places[at + 1 :])) for at in kept + byes]


def _into_groups(event: Event, player: int) -> list[Event]:
    """A league's lowest division; or else any group, the smallest first."""
    event, numbers = replace(event, places=(*event.places, player)), range(len(event.groups))
    if event.plan.format is EventFormat.LEAGUE:
        return [_put_in_group(event, player, numbers[-1])]
    smallest_first = sorted(numbers, key=lambda at: len(event.groups[at]))
    return [_put_in_group(event, player, at) for at in smallest_first]


def _put_in_group(event: Event, player: int, index: int) -> Event:
    others = (_without(group, player) for group in event.groups)
    dealt = [(*group, player) if at == index else group for at, group in enumerate(others)]
    return replace(event, groups=groups.checked(event.plan, dealt))


def moved(event: Event, player: int, group: int, begun: Collection[str] = ()) -> Event:
    """To another division or group, counting from 1."""
    if player not in event.entrants or not 1 <= group <= len(event.groups):
        raise ClubError("the draw has no such player, or no such group")
    if upsets(Draw(event), after := _put_in_group(event, player, group - 1), begun):
        raise ClubError("that would undo a match that has been played or has begun")
    return after


def _joined_swiss(event: Event, player: int) -> Event:
    """Against whoever has the bye, or else from the next round."""
    after = _against_the_bye(event, player)
    if after is event and len(event.pairings) == event.swiss_rounds:
        raise ClubError("the last round has no bye for a late entry")
    return replace(after, places=(*event.places, player))


def _against_the_bye(event: Event, player: int) -> Event:
    *earlier, (*pairs, (one, other)) = event.pairings
    if other != BYE or one in event.withdrawn or _is_paired(event, player):
        return event
    return replace(event, pairings=(*earlier, (*pairs, (one, player))))


def _is_paired(event: Event, player: int) -> bool:
    """In the newest Swiss round."""
    return any(player in pair for pair in event.pairings[-1])


def _returned(event: Event, player: int, begun: Collection[str]) -> Event:
    """Their walkovers are to be played after all, except those on which others have played on."""
    back = replace(event, withdrawn=_without(event.withdrawn, player))
    before = Draw(event)
    given = [
        fixture
        for fixture in before.fixtures.values()
        if player in fixture.players and fixture.how in ("walkover", "void")
        if fixture.winner != player and (fixture.key, player) not in event.conceded
    ]

    def conceding(count: int) -> Event:
        givers = ((f.key, p) for f in given[:count] for p in f.pair or () if p != f.winner)
        return replace(back, conceded=(*back.conceded, *givers))

    if event.pairings:
        # No round is paired afresh for them: they meet the newest one's bye, or join the next.
        back = conceding(0 if _is_paired(back, player) else len(given))
        # In an event that is over, the bye has been scored.
        return advanced(back if before.finished else _against_the_bye(back, player))
    if event.plan.lives:
        return advanced(conceding(len(given)))
    ways = map(conceding, range(len(given) + 1))
    if after := next((way for way in ways if not upsets(before, way, begun)), None):
        return after
    raise ClubError("the draw has gone on too far for that player to come back")


def withdrawn(
    event: Event, player: int, begun: Collection[str] = (), seated: Collection[str] = ()
) -> Event:
    """Their results stand, and their other matches are walkovers.

    Before the draw, or after a late entry that has come to nothing, no trace of them is left.
    """
    if not event.places:
        return replace(event, entrants=_without(event.entrants, player))
    if player not in event.entrants or player in event.withdrawn:
        return event
    event = without_meetings_of(event, [player], begun)  # the opponent is paired again
    if after := _without_late_entry(event, player, begun, seated):
        return advanced(after)
    before, left = Draw(event), replace(event, withdrawn=(*event.withdrawn, player))
    # Their own walkovers become void, except those on which the draw has gone on.
    won = [f for f in before.fixtures.values() if f.how == "walkover" and f.winner == player]
    givers = [(fixture.key, fixture.loser or BYE) for fixture in won]
    ways = [replace(left, conceded=(*left.conceded, *givers[:n])) for n in range(len(won) + 1)]
    return advanced(next((way for way in ways if not upsets(before, way, begun)), ways[-1]))


def _without_late_entry(
    event: Event, player: int, begun: Collection[str], seated: Collection[str]
) -> Event | None:
    before, rounds_then = Draw(event), dict(event.late).get(player)
    own = [fixture for fixture in before.fixtures.values() if player in fixture.players]
    if rounds_then is None or event.has_result(player) or any(f.key in begun for f in own):
        return None
    late = tuple(entry for entry in event.late if entry[0] != player)
    after = replace(event, entrants=_without(event.entrants, player), late=late)
    if event.pairings:
        others = {*begun, *seated} - {fixture.key for fixture in own}
        return _out_of_swiss(after, player, rounds_then, others)
    if event.plan.lives:
        return None if own else replace(after, places=_without(event.places, player))
    if event.groups:
        dealt = tuple(_without(group, player) for group in event.groups)
        if min(map(len, dealt)) < 2:
            return None
        after = replace(after, places=_without(event.places, player), groups=dealt)
    else:
        after = replace(after, places=vacated(event, event.places.index(player)))
    return None if upsets(before, after, begun) else after


def vacated(event: Event, at: int) -> tuple[int, ...]:
    """A place that was kept is so again, while any other still is."""
    places, first = event.places, len(event.entrants) - len(event.late)
    kept = event.plan.re_entries and brackets.places_keeping([1] * first, event.plan.re_entries)
    still_open = kept and kept[at] == OPEN and OPEN in places
    return (*places[:at], OPEN if still_open else BYE, *places[at + 1 :])


def _out_of_swiss(
    event: Event, player: int, rounds_then: int, spared: Collection[str]
) -> Event | None:
    *earlier, (*pairs, (one, other)) = event.pairings
    if len(event.pairings) == rounds_then and other == player:
        event = replace(event, pairings=(*earlier, (*pairs, (one, BYE))))
    elif _is_paired(event, player):
        event = without_unplayed_round(event, spared)
    if any(player in pair for pairs in event.pairings for pair in pairs):
        return None
    return replace(event, places=_without(event.places, player))


def with_friendlies(event: Event, friendlies: Sequence[Friendly]) -> Event:
    players = tuple(dict.fromkeys(player for friendly in friendlies for player in friendly.pair))
    return replace(event, entrants=players, places=players, friendlies=tuple(friendlies))
