"""Analysing the club's records, and a player's PR over time. Anyone may use these."""

from dataclasses import dataclass
from functools import lru_cache

from fastapi import APIRouter

from companion.club.server.running_club import RunningClub
from companion.errors import AnalysisError
from companion.matchfiles import gnubg
from companion.rules.match import Match
from companion.storage.analyses import Analyses, key_of
from companion.web.club import member_views
from companion.web.club.models import PlayerMatch
from companion.web.common.analysis_routes import analysis_routes
from companion.web.common.routes import Number

_AT_ONCE = 20  # of one player's matches, so that others still find room in the queue


@dataclass(frozen=True)
class MatchPerformance:
    record: str
    date: str
    opponent_name: str
    pr: float
    decisions: int


@dataclass(frozen=True)
class PlayerPerformance:
    """`pr` is over all the decisions in `matches`, which are those analysed, the oldest first."""

    available: bool
    pr: float | None
    matches: list[MatchPerformance]
    waiting: int
    unanalysed: int


@dataclass(frozen=True)
class _Recorded:
    """`members` are in the order of the record's columns; none if its names were not booked."""

    key: str
    members: tuple[int, ...]


def routes(club: RunningClub) -> APIRouter:
    router, analyses = APIRouter(), Analyses(club.folder)

    def record(ticket: str) -> Match:
        """A table sends a record only once its match has ended."""
        with club.reading() as store:
            return store.record(ticket)

    @lru_cache(maxsize=10_000)  # a player's page is drawn again at every result
    def recorded(ticket: str) -> _Recorded:
        with club.reading() as store:
            match, booked = store.record(ticket), store.ticket(ticket)
        members = dict(zip(booked.booking.names, booked.pair, strict=True)) if booked else {}
        known = members.keys() == {*match.names} and any(game.turns for game in match.games)
        return _Recorded(key_of(match), tuple(members[name] for name in match.names if known))

    def played(member: int) -> dict[str, PlayerMatch]:
        matches = member_views.player(club.snapshot, member)["matches"]
        return {
            ticket: match
            for match in matches
            if (ticket := match["record"]) and member in recorded(ticket).members
        }

    @router.get("/members/{number}/performance")
    def performance(number: Number) -> PlayerPerformance:
        found, waiting, matches = [], 0, played(number)
        for ticket, match in matches.items():
            key, side = recorded(ticket).key, recorded(ticket).members.index(number)
            queued = analyses.is_waiting(key)  # first, since it leaves the queue once it is kept
            if analysis := analyses.kept_as(key):
                own, date, opponent = (
                    analysis.players[side],
                    str(match["date"]),
                    match["opponent_name"],
                )
                found.append(MatchPerformance(ticket, date, opponent, own.pr, own.decisions))
            else:
                waiting += queued
        decisions = sum(match.decisions for match in found)
        pr = sum(m.pr * m.decisions for m in found) / decisions if decisions else None
        available, unanalysed = gnubg.find_gnubg() is not None, len(matches) - len(found) - waiting
        return PlayerPerformance(available, pr and round(pr, 2), found, waiting, unanalysed)

    @router.post("/members/{number}/performance")
    def analyse_matches(number: Number) -> None:
        if gnubg.find_gnubg() is None:
            raise AnalysisError(gnubg.HOW_TO_INSTALL)
        due = [ticket for ticket in played(number) if not analyses.kept_as(recorded(ticket).key)]
        for ticket in due[-_AT_ONCE:]:
            analyses.request(record(ticket), plies=0)

    router.include_router(analysis_routes("/records/{ticket}", record, analyses))
    return router
