"""Who is at the club, and which events are tonight's."""

from __future__ import annotations

import datetime
from collections.abc import Collection, Sequence

from companion.club.server import members
from companion.club.server.store import Store
from companion.club.tournament.draw import Draw

_NIGHT_ENDS = 6 * 3600  # seconds after midnight


def night_of(time: float) -> tuple[datetime.date, datetime.date]:
    """Its own date and its evening's, which in the small hours is the day before."""
    return datetime.date.fromtimestamp(time), datetime.date.fromtimestamp(time - _NIGHT_ENDS)


def tonight(store: Store) -> frozenset[datetime.date]:
    return frozenset(night_of(store.clock()))


def is_tonights(draw: Draw, dates: Collection[datetime.date]) -> bool:
    """An event in one sitting that is set for tonight, or has been taken up again tonight."""
    plan = draw.plan
    set_for = any(plan.date <= date <= plan.last_day for date in dates)
    return plan.format.is_one_sitting and (set_for or draw.last_played in dates)


def is_awaited(draw: Draw, dates: Collection[datetime.date]) -> bool:
    """Whether its players are expected to play tonight: a friendly match waits no longer."""
    return draw.plan.date in dates if draw.is_friendly else is_tonights(draw, dates)


def takes_entries(draw: Draw, dates: Collection[datetime.date]) -> bool:
    """Whether members may put themselves in it."""
    return is_tonights(draw, dates) and not (draw.event.places or draw.plan.doubles)


def mark(store: Store, players: Sequence[int], here: bool) -> None:
    members.require_all(store, players)
    store.set_presence(players, here)
