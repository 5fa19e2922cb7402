"""Prints what happens at the table."""

from __future__ import annotations

from companion.box.listeners import Listener
from companion.cli.common import say
from companion.referee.match.facts import Flagged, Played
from companion.referee.table import Decision, Table
from companion.rules.match import Standing
from companion.screens.commentary import report


class Commentator(Listener):
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.saw_illegal = False

    def fact(self, fact: Decision, before: Table) -> None:
        stood = isinstance(fact, Played) and fact.standing is Standing.ILLEGAL
        self.saw_illegal |= stood or isinstance(fact, Flagged)
        if told := report(fact, before):
            say(self._as_json, told, str(told["text"]))
