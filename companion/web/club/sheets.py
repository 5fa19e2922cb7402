"""The CSV exports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from companion.club.server.member_list import write_csv
from companion.club.server.store import Store
from companion.web.club import views


def _sheet(rows: Iterable[Mapping[str, object]], *keys: str) -> bytes:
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
        if (winner := fixture["winner"]) and fixture["how"] != "bye":
            won, lost = fixture["score"] or (None, None)
            loser = sum(filter(None, fixture["players"])) - winner
            players = {"winner": names[winner], "loser": names[loser]}
            rows.append({**fixture, **players, "points_won": won, "points_lost": lost})
    keys = "flight", "round", "length", "winner", "loser", "points_won", "points_lost", "how"
    return _sheet(rows, *keys)
