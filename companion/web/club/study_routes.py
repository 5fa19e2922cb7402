"""Analysing the club's records, and a player's PR over time. Anyone may use these."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Depends

from companion.club.server.record_index import RecordIndex
from companion.club.server.running_club import RunningClub
from companion.club.server.snapshot import Snapshot
from companion.errors import AnalysisError
from companion.matchfiles.analysis import gnubg
from companion.matchfiles.analysis.summary import REFINED
from companion.matchfiles.review.revisions import Record
from companion.storage.analyses import Analyses
from companion.web.club import member_views
from companion.web.club.models import PlayerMatch
from companion.web.club.public_routes import shown_member
from companion.web.common.access import Access
from companion.web.common.analysis_routes import analysis_routes

_AT_ONCE = 20  # of one player's matches, so that others still find room in the queue
_READING = 0.04  # seconds that one request may spend on records which are not in the index


@dataclass(frozen=True)
class MatchPerformance:
    record: str
    date: str
    opponent_name: str
    pr: float
    decisions: int


@dataclass(frozen=True)
class PlayerPerformance:
    """`pr` is over all the decisions in `matches`, which are those analysed, the oldest first.

    One with only provisional figures is among them, and also `waiting` or `unanalysed`.
    `unread` records are in no other count. Asking again goes on with them.
    """

    available: bool
    pr: float | None
    matches: list[MatchPerformance]
    waiting: int
    unanalysed: int
    unread: int


def routes(club: RunningClub, access: Access, analyses: Analyses) -> APIRouter:
    shown = Depends(shown_member(club, access))
    router, index = APIRouter(), RecordIndex(club, analyses)

    def record(ticket: str) -> Record:
        """A table sends a record only once its match has ended."""
        with club.reading() as store:
            return Record(store.record(ticket))

    @lru_cache(maxsize=8)  # a page asks again and again while records are unread
    def played(now: Snapshot, member: int) -> dict[str, PlayerMatch]:
        matches = member_views.player(now, member)["matches"]
        return {ticket: match for match in matches if (ticket := match["record"])}

    @router.get("/members/{number}/performance")
    def performance(number: Annotated[int, shown]) -> PlayerPerformance:
        queued = analyses.waiting()  # first, since one leaves the queue once it is kept
        read = index.look_up([*(matches := played(club.snapshot, number))], _READING)
        own, found = [entry for entry in read if number in entry.members], []
        for entry in (entry for entry in own if entry.figures):
            match, figures = matches[entry.ticket], entry.figures[entry.members.index(number)]
            date, opponent = str(match["date"]), match["opponent_name"]
            found.append(MatchPerformance(entry.ticket, date, opponent, *figures))
        waiting = sum(entry.key in queued for entry in own if not entry.refined)
        decisions = sum(match.decisions for match in found)
        return PlayerPerformance(
            available=gnubg.find_gnubg() is not None,
            pr=round(sum(m.pr * m.decisions for m in found) / decisions, 2) if decisions else None,
            matches=found,
            waiting=waiting,
            unanalysed=sum(not entry.refined for entry in own) - waiting,
            unread=len(matches) - len(read),
        )

    @router.post("/members/{number}/performance")
    def analyse_matches(number: Annotated[int, shown]) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        read = index.look_up([*played(club.snapshot, number)], math.inf)
        due = [entry.ticket for entry in read if number in entry.members and not entry.refined]
        for ticket in due[-_AT_ONCE:]:
            analyses.request(record(ticket).match, REFINED)

    router.include_router(analysis_routes("/records/{ticket}", record, analyses))
    return router
