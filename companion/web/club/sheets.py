"""The CSV exports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from companion.club.lists.cells import write_csv
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views, member_views


def _sheet(rows: Iterable[Mapping[str, object]], keys: str) -> bytes:
    headings = [key.replace("_", " ").capitalize() for key in keys.split()]
    return write_csv([headings, *([row[key] for key in keys.split()] for row in rows)])


def members(club: Snapshot) -> bytes:
    rows = ({**m, "federation_number": m["federation"]} for m in member_views.member_list(club))
    return _sheet(rows, "name rating experience federation_number last_played")


def season(club: Snapshot, name: str | None) -> bytes:
    table = member_views.season(club, name)["table"]
    rows = (asdict(r) | {"federation_number": club.members[r.player].federation} for r in table)
    return _sheet(rows, "name points events titles wins losses federation_number last_played")


def results(club: Snapshot, events: Iterable[int]) -> bytes:
    """By date, and then as in the draw. A spreadsheet would take a score of 7-3 for a date."""
    rows = []
    for number in events:
        event, draw = event_views.event(club, number), club.draws[number]
        for fixture in event["fixtures"]:
            if (winner := fixture["winner"]) and fixture["how"] != "bye":
                won, lost = fixture["score"] or (None, None)
                row = {**fixture, "event": draw.plan.name, "points_won": won, "points_lost": lost}
                row["date"] = fixture["date"] or draw.last_played or draw.plan.date
                loser = sum(filter(None, fixture["players"])) - winner
                for side, player in ("winner", winner), ("loser", loser):
                    row[side] = club.names[player]
                    row[f"{side}_federation_number"] = club.members[player].federation
                rows.append(row)
    keys = "flight round length winner loser points_won points_lost how date event title"
    rows.sort(key=lambda row: str(row["date"]))
    return _sheet(rows, f"{keys} winner_federation_number loser_federation_number")
