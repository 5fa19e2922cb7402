"""What an act would change, in words, for the director to read first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from operator import itemgetter

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Outcome


def describe_outcome(outcome: Outcome, names: Mapping[int, str]) -> str:
    how = " {}-{}".format(*outcome.score) if outcome.score else " by forfeit" * outcome.forfeit
    return f"{names[outcome.winner]} beat {names[outcome.loser]}{how}"


def _state(draw: Draw, key: str, names: Mapping[int, str]) -> str:
    fixture = draw.fixtures.get(key)
    if fixture is None or not any(fixture.players):
        return "no match"
    if fixture.outcome:
        return describe_outcome(fixture.outcome, names)
    if fixture.winner:
        given = f" from {names[fixture.loser]}" if fixture.loser else ""
        return f"a {fixture.how} for {names[fixture.winner]}{given}"
    both = " v ".join(names[player] if player else "?" for player in fixture.players)
    if fixture.how == "void":
        return f"no winner of {both}, who have both left"
    if fixture.is_due and not draw.is_wanted(fixture):
        return f"{'not played' if draw.event.ended else 'put off'} ({both})"
    return both


def _matches(
    before: Draw, after: Draw, names: Mapping[int, str], places: Mapping[str, str]
) -> Iterator[tuple[int, str]]:
    """Each with its rank, the gravest lowest."""
    for key in before.fixtures | after.fixtures:
        old, new = before.fixtures.get(key), after.fixtures.get(key)
        title = before.title(old) if old else after.title(after.fixtures[key])
        if (was := _state(before, key, names)) == (now := _state(after, key, names)):
            if old and old.outcome and new and new.outcome:
                lengths = new.outcome.length, old.outcome.length
                if lengths[0] != lengths[1]:
                    yield 2, "{}: {}, played to {} in place of {}.".format(title, now, *lengths)
            continue
        line = f"{title}: {now}, in place of {was}." if old else f"{title}: {now}."
        rank = 2 if old and old.outcome else 3
        if old and old.outcome and old.pair and after.event.outcome(key, *old.pair) == old.outcome:
            rank, line = 0, f"{line} That result is set aside."
        goes_on = old and old.pair and new and new.is_between(old.pair) and after.is_wanted(new)
        if key in places and not goes_on:
            where = f" at {places[key]}" if places[key] else ""
            rank, line = min(rank, 1), f"{line} The match{where} is called off."
        yield rank, line


def _set_aside(before: Draw, after: Draw, names: Mapping[int, str]) -> Iterator[str]:
    """Changes to the results that are rated, though they are out of the draw."""
    counted = {f.outcome for draw in (before, after) for f in draw.fixtures.values()}
    for old in (outcome for outcome in before.event.outcomes if outcome not in counted):
        if (new := after.event.outcome(old.key, old.winner, old.loser)) != old:
            now = f"{describe_outcome(new, names)}, to {new.length}" if new else "no result"
            yield f"Set aside: {now}, in place of {describe_outcome(old, names)}."


def _kept_pairings(before: Draw, after: Draw) -> Iterator[str]:
    rounds = after.event.pairings
    if rounds and rounds == before.event.pairings:
        earlier = (f for f in before.fixtures.values() if f.round < len(rounds))
        if any(fixture.winner != after.fixtures[fixture.key].winner for fixture in earlier):
            yield f"The pairings of round {len(rounds)} stay as they are."


def _entries(before: Draw, after: Draw, names: Mapping[int, str]) -> Iterator[str]:
    was, now = before.event, after.event
    for player, _ in {*now.re_entries} - {*was.re_entries}:
        yield f"{names[player]} re-enters."
    for player, _ in {*was.re_entries} - {*now.re_entries} if now.places else ():
        yield f"The re-entry of {names[player]} is taken back."
    if was.meetings:  # where leaving may change no match
        yield from (f"{names[p]} leaves the event." for p in {*now.withdrawn} - {*was.withdrawn})
    if was.places and now.places and not before.is_friendly:
        for player in sorted({*was.entrants} - {*now.entrants}):
            yield f"{names[player]} is taken out of the draw."


def consequences(
    before: Draw, after: Draw, names: Mapping[int, str], places: Mapping[str, str]
) -> list[str]:
    """`places` has each fixture that is called, with the name of its table if it has one."""
    lines = [*_entries(before, after, names)]
    # Those that undo a result or stop a match come first.
    lines += (line for _, line in sorted(_matches(before, after, names, places), key=itemgetter(0)))
    lines += [*_set_aside(before, after, names), *_kept_pairings(before, after)]
    for title in before.honours | after.honours:
        if (was := before.honours.get(title)) != (now := after.honours.get(title)):
            instead = f", in place of {names[was]}" if was else ""
            lines.append(f"{title}: {names[now] if now else 'undecided'}{instead}.")
    if before.joint_winners != after.joint_winners:
        sharing = " and ".join(names[player] for player in after.joint_winners)
        lines.append(
            f"The title is shared by {sharing}." if sharing else "The title is not shared."
        )
    return lines
