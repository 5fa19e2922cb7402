"""What an act would change, in words, for the director to read first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Outcome

_MOST_LINES = 25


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
        return f"a {fixture.how} for {names[fixture.winner]}"
    if fixture.is_due and not draw.is_wanted(fixture):
        return "not played" if draw.event.ended else "put off"
    return " v ".join(names[player] if player else "?" for player in fixture.players)


def _lines(
    before: Draw, after: Draw, names: Mapping[int, str], tables: Mapping[str, str]
) -> Iterator[str]:
    for key in before.fixtures | after.fixtures:
        old = before.fixtures.get(key)
        if (was := _state(before, key, names)) == (now := _state(after, key, names)):
            continue
        title = before.title(old) if old else after.title(after.fixtures[key])
        line = f"{title}: {now}, in place of {was}." if old else f"{title}: {now}."
        if old and old.outcome and old.pair and after.event.outcome(key, *old.pair) == old.outcome:
            line += " That result is set aside."
        if key in tables:
            line += f" The match at {tables[key]} is called off."
        yield line


def consequences(
    before: Draw, after: Draw, names: Mapping[int, str], tables: Mapping[str, str]
) -> list[str]:
    """`tables` names the table of each fixture that has one."""
    lines = list(_lines(before, after, names, tables))
    if len(lines) > _MOST_LINES:
        lines.sort(key=lambda line: not line.endswith(("set aside.", "called off.")))
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more."]
    for title in before.honours | after.honours:
        if (was := before.honours.get(title)) != (now := after.honours.get(title)):
            instead = f", in place of {names[was]}" if was else ""
            lines.append(f"{title}: {names[now] if now else 'undecided'}{instead}.")
    return lines
