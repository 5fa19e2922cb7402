"""Asking the director before something is done that would undo anything."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

_MOST_LINES = 25  # to send back, since a request's size is limited


@dataclass(frozen=True)
class Proposal:
    """If it is not `done`, ask again with `changes` as what is confirmed.

    Where those end in "And 40 more", `more` has the rest. An `offer` is something that can be
    done as well, by asking again with `take_offer`.
    """

    done: bool
    changes: list[str]
    more: list[str] = field(default_factory=list)
    offer: str = ""


def propose(lines: Sequence[str], confirmed: Sequence[str] | None, offer: str = "") -> Proposal:
    """What is confirmed must be what happens: a result may have come in meanwhile."""
    changes, more = list(lines), []
    if len(changes) > _MOST_LINES:
        changes.sort(key=lambda line: not line.endswith(("set aside.", "called off.")))
        more = changes[_MOST_LINES:]
        check = hashlib.sha256("\n".join(more).encode()).hexdigest()[:8]
        changes[_MOST_LINES:] = [f"And {len(more)} more ({check})."]
    return Proposal(not changes or changes == confirmed, changes, more, offer)
