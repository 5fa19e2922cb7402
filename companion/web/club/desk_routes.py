"""The director's routes for an event's money. No other route tells of it."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from companion.club.server import desk
from companion.club.server.running_club import RunningClub
from companion.club.tournament.prizes import MOST_POOLS, Desk, Pool, RoundTo, account
from companion.web.club.bodies import Strict
from companion.web.club.models import DeskView
from companion.web.common.routes import Number


class Pools(Strict):
    pools: Annotated[list[Pool], Field(max_length=MOST_POOLS)]
    round_to: RoundTo = 100


class Paid(Strict):
    pool: int
    players: list[int]
    paid: bool = True


def routes(club: RunningClub) -> APIRouter:
    router = APIRouter()

    @router.get("/events/{number}/desk")
    def accounts(number: Number) -> DeskView:
        now = club.snapshot
        draw, kept = now.draw(number), now.desks.get(number, Desk())
        players = *draw.event.entrants, *(p for payers in kept.paid.values() for p in payers)
        return {
            "pools": [
                {"pool": p, "paid": kept.paid.get(p.id, {}), "account": account(draw, kept, p)}
                for p in kept.pools
            ],
            "round_to": kept.round_to,
            "names": {player: now.names[player] for player in players},
        }

    @router.post("/events/{number}/desk")
    def set_pools(number: Number, body: Pools) -> None:
        with club.changing() as store:
            desk.set_pools(store, number, body.pools, body.round_to)

    @router.post("/events/{number}/paid")
    def settle(number: Number, body: Paid) -> None:
        with club.changing() as store:
            desk.settle(store, number, body.pool, body.players, body.paid)

    return router
