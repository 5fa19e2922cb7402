"""Telling that two records are of one match, whatever program wrote each, and in which columns."""

from __future__ import annotations

import hashlib

from companion.rules.match import CubeAction, Entry, Match, Placement, Player, Standing, Turn

_TURNS_THAT_TELL = 10  # fewer may be played alike in two matches


def opener(match: Match) -> Player:
    return next((entry.player for game in match.games for entry in game.entries), Player.A)


def _what(entry: Entry) -> str:
    if isinstance(entry, Placement):
        return entry.position.id
    if isinstance(entry, CubeAction):
        return entry.call
    return f"{entry.roll} {entry.after.id if entry.after else ''}"


def fingerprint(match: Match) -> str:
    """Records with the same one have the same steps, but for a last roll that was not played."""
    first, facts = opener(match), [str(match.rules.length)]
    for game in match.games:
        played = (
            entry
            for entry in game.entries
            if not (isinstance(entry, Turn) and entry.standing is Standing.UNPLAYED)
        )
        facts += [f"{entry.player is first} {_what(entry)}" for entry in played]
        winner = game.result.winner if game.result else None
        score = min(game.score_after[winner or 0], match.rules.length or 10**9)
        facts.append("open" if winner is None else f"{winner is first} {score}")
    if sum(len(game.turns) for game in match.games) < _TURNS_THAT_TELL:
        facts += match.names[first], match.names[first.other]
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32]
