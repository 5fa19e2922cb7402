"""An event or a season as one HTML file for the club's website. It has no scripts or links out."""

from __future__ import annotations

from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from companion.club.server import history
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views, models

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _with_rounds(
    shown: models.EventView,
) -> tuple[models.EventView, dict[str, list[tuple[str, str]]]]:
    """Under each round's title, its matches in words, with the length and any other date."""
    rounds = defaultdict(list)
    for match in (match for match in shown["fixtures"] if all(match["players"])):
        dated = f", {match['date']}" * (match["date"] != shown["plan"].date)
        facts = f"to\u00a0{match['length']}{dated}" * (match["how"] == "played")
        rounds[match["title"]].append((match["told"], facts))
    return shown, rounds


def event(club: Snapshot, number: int) -> str:
    shown = event_views.event(club, number)
    page = _TEMPLATES.get_template("results.html")
    return page.render(
        title=shown["plan"].name, table=None, events=[_with_rounds(shown)], today=club.today
    )


def season(club: Snapshot, name: str) -> str:
    numbers = (n for n, draw in history.season_draws(club, name).items() if not draw.is_friendly)
    return _TEMPLATES.get_template("results.html").render(
        title=f"Season {name}",
        table=history.season_table(club, name),
        events=[_with_rounds(event_views.event(club, number)) for number in numbers],
        today=club.today,
    )
