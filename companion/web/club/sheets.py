"""The CSV exports. Federation numbers are left blank, except for the director."""

from __future__ import annotations

import codecs
import datetime
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from operator import itemgetter

from companion.club.lists.cells import write_csv
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views, member_views
from companion.web.club.event_cache import EventCache


def _sheet(rows: Iterable[Mapping[str, object]], keys: str) -> bytes:
    headings = [key.replace("_", " ").capitalize() for key in keys.split()]
    return write_csv([headings, *([row[key] for key in keys.split()] for row in rows)])


def members(club: Snapshot, for_director: bool) -> bytes:
    listed = member_views.member_list(club, for_director)
    rows = ({**member, "federation_number": member["federation"]} for member in listed)
    return _sheet(rows, "name rating experience federation_number last_played")


def season(club: Snapshot, name: str | None, for_director: bool) -> bytes:
    table = member_views.season(club, name)["table"]
    numbers = {row.player: club.members[row.player].federation * for_director for row in table}
    rows = (asdict(row) | {"federation_number": numbers[row.player]} for row in table)
    return _sheet(rows, "name points events titles wins losses federation_number last_played")


_RESULT_KEYS = (
    "flight round length winner loser points_won points_lost how date event title "
    "winner_federation_number loser_federation_number"
)


def _line(*cells: object) -> bytes:
    return write_csv([cells]).removeprefix(codecs.BOM_UTF8)


@EventCache
def _result_lines(club: Snapshot, number: int) -> list[tuple[datetime.date, bytes, bytes]]:
    """Each for anyone, and for the director. A spreadsheet would take 7-3 for a date."""
    draw, lines = club.draw(number), []
    for fixture in draw.fixtures.values():
        if (winner := fixture.winner) and (loser := fixture.loser):
            outcome, pair = fixture.outcome, (winner, loser)
            date = draw.date_of(outcome) if outcome else draw.last_played or draw.plan.date
            row = (
                *(fixture.flight, fixture.round, event_views.length_of(club, number, fixture)),
                *(club.names[player] for player in pair),
                *((outcome and outcome.score) or (None, None)),
                *(fixture.how, date, draw.plan.name, draw.title(fixture)),
            )
            numbers = [club.federation(player) for player in pair]
            public = _line(*row, "", "")
            lines.append((date, public, _line(*row, *numbers) if any(numbers) else public))
    return lines


def results(club: Snapshot, events: Iterable[int], for_director: bool) -> bytes:
    """By date, and then as in the draw."""
    lines = sorted((line for n in events for line in _result_lines(club, n)), key=itemgetter(0))
    return _sheet([], _RESULT_KEYS) + b"".join(
        whole if for_director else public for _, public, whole in lines
    )
