"""The CSV exports."""

from __future__ import annotations

from collections.abc import Iterable

from companion.club.server.member_list import write_csv
from companion.club.server.store import Store
from companion.web.club import views
from companion.web.common.match_views import Json


def _sheet(rows: Iterable[Json], *keys: str) -> bytes:
    headings = [key.replace("_", " ").capitalize() for key in keys]
    return write_csv([headings, *([row[key] for key in keys] for row in rows)])


def members(store: Store) -> bytes:
    return _sheet(views.member_list(store), "name", "rating", "experience")


def season(store: Store, name: str | None) -> bytes:
    table = views.season(store, name)["table"]
    return _sheet(table, "name", "points", "events", "titles", "wins", "losses")


def results(store: Store, number: int) -> bytes:
    """The score has two columns, since a spreadsheet takes 7-3 for a date."""
    event = views.event(store, number)
    names, rows = event["names"], []
    for fixture in event["fixtures"]:
        if fixture["how"] not in (None, "bye"):
            winner, (won, lost) = fixture["winner"], fixture["score"] or (None, None)
            players = {"winner": names[winner], "loser": names[sum(fixture["players"]) - winner]}
            rows.append(fixture | players | {"points_won": won, "points_lost": lost})
    keys = "flight", "round", "length", "winner", "loser", "points_won", "points_lost", "how"
    return _sheet(rows, *keys)
