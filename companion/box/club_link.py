"""Runs in the table's loop: tells the link how things stand, and carries out the club's answers."""

from __future__ import annotations

import logging
import math
from dataclasses import replace
from typing import TypeAlias

from companion.box.club_connection import ClubConnection, Exchange
from companion.box.club_friendly import FriendlyMenu
from companion.box.delay import Past
from companion.box.match_terms import match_start
from companion.box.service import Service
from companion.club.messages import Booking, CubeShown, FriendlyRequest, Live, Report
from companion.errors import SettingsError
from companion.referee import inputs
from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.referee.match.state import BETWEEN_MATCHES, Phase
from companion.referee.table import Table
from companion.screens.screen import Screen
from companion.settings import make_settings
from companion.storage.journal import Journal

_CHANGE_OVER = 5  # seconds after a match, so that its players' last presses do not seat the next
_KEPT_FOR = 1200  # seconds for which a match that is set up at 0-0, and not begun, holds the table
_News: TypeAlias = tuple[Report, dict[str, int]]  # with the matches that are finished
_log = logging.getLogger(__name__)


def _live(table: Table) -> Live:
    position, cube, roll = table.shown_position, table.cube, table.roll
    return Live(
        names=table.match.names,
        score=table.match.score,
        length=table.match.rules.length,
        turn=sum(len(game.entries) for game in table.match.games),
        board=(position.mover, position.opponent) if position else None,
        player=table.player,
        light=table.light_player,
        dice=(roll.high, roll.low) if roll else None,
        cube=CubeShown(
            value=cube.value, owner=cube.owner, offer=cube.offer.value if cube.offer else None
        ),
        flagged=table.phase is Phase.FLAGGED,
        has_cube=table.match.rules.cube,
    )


def _call(table: Table) -> str:
    return f"{table.called_at:.3f}" if table.ticket and table.called_at is not None else ""


def _report(table: Table, friendly: FriendlyRequest | None) -> Report:
    ticket = table.ticket
    playing = bool(ticket) and table.phase is not Phase.SEATING
    return Report(
        free=table.free,
        ticket=ticket,
        begun=playing,
        live=_live(table) if playing else None,
        call=_call(table),
        friendly=friendly,
    )


def _delayed(reports: Past[_News], time: float) -> _News:
    """The latest, but with the board and the results of that time."""
    shown, finished = reports.at(time) or (Report(free=False), {})
    *earlier, report = (report for report, _ in reports.since(time))
    playing = next((one for one in earlier if one.begun), None)
    if playing and not (report.begun and report.ticket == playing.ticket):
        report = playing  # that match has yet to end on the screens
    return report.model_copy(update={"live": shown.live}), finished


class ClubLink:
    def __init__(self, service: Service, journal: Journal, connection: ClubConnection) -> None:
        self._service, self._connection = service, connection
        self._journal, self._stage = journal, (-1, False)
        self._finished: dict[str, int] = {}
        self._reports = Past[_News]()
        self._reported: tuple[Table, FriendlyRequest | None] | None = None
        self._friendly = FriendlyMenu(service)
        self._applied: Exchange | None = None
        self._warned_of = ""
        self._call_delivered = self._call_undelivered = _call(service.table)
        self._asked_to_join, self._free_from = False, 0.0
        self._set_up = 0, 0.0  # a match, and since when it has waited
        service.amend_screen = self._amend_screen

    def poll(self, now: float) -> None:
        service, exchange = self._service, self._connection.exchange
        if not service.table.idle:
            self._free_from = now + _CHANGE_OVER
        self._drop_abandoned_set_up(now)
        self._friendly.poll(exchange, now)
        self._send(now)
        if exchange and exchange is not self._applied:
            self._applied = exchange
            self._apply_answer(exchange, now)
            service.settle(now)
            self._send(now)
        call = _call(service.table)
        if not exchange and call not in ("", self._call_delivered, self._call_undelivered):
            self._call_undelivered = call
            service.tell(events.Noticed("Please fetch the director", "NO NETWORK"), now)

    def _drop_abandoned_set_up(self, now: float) -> None:
        service, table, exchange = self._service, self._service.table, self._connection.exchange
        waiting = table.free_at_box and not (table.free or table.question or any(table.match.score))
        if not (waiting and exchange and exchange.answer.table) or self._set_up[0] != service.match:
            self._set_up = service.match, now
        elif now - self._set_up[1] > _KEPT_FOR:
            service.clear_table(now)

    def _send(self, now: float) -> None:
        """The club's pages are public, so the board and the result wait for the table's delay."""
        self._note_changes(now)
        if latest := self._reports.at(math.inf):
            delay = self._service.delay
            self._connection.tell(*_delayed(self._reports, now - delay) if delay else latest)

    def _note_changes(self, now: float) -> None:
        service, table = self._service, self._service.table
        request = self._friendly.request
        if self._reported and self._reported[0] is table and self._reported[1] is request:
            return
        stage = service.match, table.phase in BETWEEN_MATCHES
        if stage != self._stage:
            if table.phase is Phase.MATCH_OVER and table.seed is None:
                return  # the record is not whole until its seed is revealed
            self._stage, self._finished = stage, self._journal.finished_tickets()
        self._reported = table, request
        if (news := (_report(table, request), self._finished)) != self._reports.at(math.inf):
            self._reports.add(now, news)

    def _apply_answer(self, exchange: Exchange, now: float) -> None:
        service, (report, answer) = self._service, exchange
        if answer.code:
            self._asked_to_join = True
            if service.table.ticket and service.table.idle:  # it has been removed, or replaced
                service.clear_table(now)
            return
        if self._asked_to_join:
            self._asked_to_join = False
            service.tell(events.Noticed(f"Joined as {answer.table}"), now)
        if report.call not in ("", self._call_delivered):
            self._call_delivered = report.call
            service.tell(events.Noticed("The director has been told"), now)
        booking, ticket = answer.booking, service.table.ticket
        if ticket and ticket == report.ticket and (booking is None or booking.ticket != ticket):
            self._call_off(now)
        elif booking and booking.ticket == ticket:
            self._warned_of = ""
        free = service.table.free and now >= self._free_from
        if booking and free and booking.ticket not in self._finished:
            self._book(booking, now)

    def _call_off(self, now: float) -> None:
        table = self._service.table
        if table.idle or table.match.winner is not None:
            self._service.clear_table(now)
        elif table.ticket != self._warned_of and not table.dialogue.asking:
            # The director may have tapped the wrong match, so the players have the last word.
            self._warned_of = table.ticket
            self._service.tell(inputs.CalledOff(), now)

    def _book(self, booking: Booking, now: float) -> None:
        values = self._service.settings.model_dump()
        values["players"] = dict(zip("ab", booking.names, strict=True))
        for section, changes in ("match", booking.match), ("clock", booking.clock):
            values[section] |= {key: changes[key] for key in changes.keys() & values[section]}
        try:
            settings = make_settings(values)
        except SettingsError as error:
            if booking.ticket != self._warned_of:
                _log.warning("the club's match cannot be played here: %s", error)
            self._warned_of = booking.ticket
            return
        start = match_start(settings, booking.score)
        if self._service.clear_table(now):
            self._service.tell(facts.Booked(replace(start, ticket=booking.ticket)), now)

    def _amend_screen(self, screen: Screen) -> Screen:
        table, exchange = self._service.table, self._connection.exchange
        if table.question or table.dialogue.notice or not table.free:
            return screen
        if exchange and exchange.answer.code:
            text = "To join the club, give the director this code"
            return Screen(f"Code {exchange.answer.code}", text, "Or just play")
        if table.phase is Phase.MATCH_OVER and table.start and table.start.ticket:
            held = table.start.ticket in self._connection.confirmed
            state = "The club has the record" if held else "The record will be sent"
            return replace(screen, text=f"{screen.text}\n{state}".strip())
        return screen
