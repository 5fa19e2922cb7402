"""An event or a season as one HTML file for the club's website. It has no scripts or links out."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined

from companion.club.server import history
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def event(club: Snapshot, number: int) -> str:
    shown = event_views.event(club, number)
    page = _TEMPLATES.get_template("results.html")
    return page.render(title=shown["plan"].name, table=None, events=[shown], today=club.today)


def season(club: Snapshot, name: str) -> str:
    numbers = (n for n, draw in history.season_draws(club, name).items() if not draw.is_friendly)
    return _TEMPLATES.get_template("results.html").render(
        title=f"Season {name}",
        table=history.season_table(club, name),
        events=[event_views.event(club, number) for number in numbers],
        today=club.today,
    )
