"""An event or a season as one HTML file for the club's website. It has no scripts or links out."""

from __future__ import annotations

from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from companion.club.server import history
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views, models
from companion.web.club.event_cache import EventCache

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _rounds(shown: models.EventView) -> dict[str, list[tuple[str, str]]]:
    """Under each round's title, its matches in words, with the length and any other date."""
    rounds = defaultdict(list)
    for match in (match for match in shown["fixtures"] if all(match["players"])):
        dated = f", {match['date']}" * (match["date"] != shown["plan"].date)
        facts = f"to\u00a0{match['length']}{dated}" * (match["how"] == "played")
        rounds[match["title"]].append((match["told"], facts))
    return rounds


@EventCache
def _details(club: Snapshot, number: int) -> str:
    """As HTML, with everything in it escaped."""
    shown = event_views.event(club, number)
    return _TEMPLATES.get_template("event.html").render(event=shown, rounds=_rounds(shown))


def event(club: Snapshot, number: int) -> str:
    return _TEMPLATES.get_template("results.html").render(
        title=club.draw(number).plan.name,
        table=None,
        details=_details(club, number),
        today=club.today,
    )


def season(club: Snapshot, name: str) -> str:
    draws = history.season_draws(club, name).items()
    return _TEMPLATES.get_template("results.html").render(
        title=f"Season {name}",
        table=history.season_table(club, name),
        events=[
            (draw.plan, draw.winner and club.names[draw.winner], _details(club, number))
            for number, draw in draws
            if not draw.is_friendly
        ],
        today=club.today,
    )
