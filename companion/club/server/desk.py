"""The director's desk: an event's pools, and who has paid into them."""

from __future__ import annotations

from collections.abc import Sequence

from companion.club.server.store import Store
from companion.club.tournament.prizes import Desk, Pool
from companion.errors import ClubError, NotFoundError


def _desk(store: Store, event: int) -> Desk:
    if store.draw(event).is_friendly:
        raise ClubError("friendly matches have no desk")
    return store.desks().get(event, Desk())


def set_pools(store: Store, event: int, pools: Sequence[Pool], round_to: int) -> None:
    """What has been paid stays as it is, so a changed fee shows as owed or as a refund."""
    paid = _desk(store, event).paid
    if len(ids := {pool.id for pool in pools}) < len(pools):
        raise ClubError("two pools have the same id")
    if any(payers and pool not in ids for pool, payers in paid.items()):
        raise ClubError("a pool that holds money stays: untick its payments first")
    store.put_desk(event, Desk(pools=tuple(pools), round_to=round_to, paid=paid))


def settle(store: Store, event: int, number: int, players: Sequence[int], paid: bool) -> None:
    """They have paid just what is due to that pool; or else nothing."""
    desk, entered = _desk(store, event), store.draw(event).event
    if (pool := next((pool for pool in desk.pools if pool.id == number), None)) is None:
        raise NotFoundError(f"there is no pool {number}")
    payers = {p: amount for p, amount in desk.paid.get(number, {}).items() if p not in players}
    payers |= {p: pool.price(entered, p) for p in players if paid and p in entered.entrants}
    store.put_desk(event, desk.model_copy(update={"paid": {**desk.paid, number: payers}}))
