"""Starting a rated friendly match from the pause menu of an idle box, and cancelling it."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from dataclasses import replace

from companion.box.club_connection import Exchange
from companion.box.service import Service
from companion.club.messages import Answer, FriendlyRequest
from companion.referee.dialogue.events import Action, Asked, Choice, Noticed
from companion.referee.dialogue.menu import PAUSED
from companion.referee.match.state import Phase

_START = Choice("Rated match", Action.FOR_CLUB, number=-1)
_CANCEL = Choice("Cancel the match", Action.FOR_CLUB, number=-2)
_LENGTHS = (5, 7, 9, 11, 13, 15, 1, 3)


class FriendlyMenu:
    """Asks for two players and a length. `request` is then sent until the club has answered it."""

    def __init__(self, service: Service) -> None:
        self._service, self._handled = service, service.table.dialogue.chosen_for_club
        self._members: dict[int, str] = {}
        self._players: list[int] = []
        self.request: FriendlyRequest | None = None

    def poll(self, exchange: Exchange | None, now: float) -> None:
        service, table = self._service, self._service.table
        if self.request and (exchange is None or exchange.report.friendly == self.request):
            self.request = None
            if trouble := exchange.answer.refusal if exchange else "The club cannot be reached":
                service.tell(Noticed(trouble, "NO RATED MATCH"), now)
        if table.dialogue.chosen_for_club is not self._handled:
            self._handled = table.dialogue.chosen_for_club
            if self._handled and exchange:
                self._take(self._handled.number, exchange.answer, now)
        elif (
            exchange
            and (menu := table.question)
            and menu.title == PAUSED
            and not table.dialogue.choice
        ):
            entry = self._entry(exchange.answer)
            if entry and entry not in menu.choices:
                choices = *menu.choices[:-1], entry, menu.choices[-1]
                service.tell(replace(menu, choices=choices), now)

    def _entry(self, answer: Answer) -> Choice | None:
        table = self._service.table
        if table.phase is Phase.SEATING:
            return _CANCEL if answer.booking and answer.booking.friendly else None
        return _START if table.free and answer.members is not None else None

    def _ask(self, title: str, options: Iterable[tuple[int, str]], now: float) -> None:
        choices = (Choice(label, Action.FOR_CLUB, number=number) for number, label in options)
        self._service.tell(Asked(title, tuple(choices)), now)

    def _take(self, number: int, answer: Answer, now: float) -> None:
        if number == _CANCEL.number:
            self.request = FriendlyRequest(id=secrets.token_hex(4))
        elif number == _START.number:
            self._members, self._players = dict(answer.members or ()), []
            if len(self._members) < 2:
                self._service.tell(Noticed("Both must check in first", "NO RATED MATCH"), now)
            else:
                self._ask("First player", self._members.items(), now)
        elif len(self._players) == 2:
            pair, self._players = (self._players[0], self._players[1]), []
            self.request = FriendlyRequest(id=secrets.token_hex(4), players=pair, length=number)
        elif self._members.pop(number, None):  # a restart in the middle forgets the list
            self._players.append(number)
            if len(self._players) == 1:
                self._ask("Second player", self._members.items(), now)
            else:
                self._ask("Rated match", ((length, f"To {length}") for length in _LENGTHS), now)
