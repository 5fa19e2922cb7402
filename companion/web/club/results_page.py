"""An event or a season as one HTML file for the club's website. It has no scripts or links out."""

from __future__ import annotations

from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from companion.club.server import history
from companion.club.server.snapshot import Snapshot
from companion.web.club import event_views, models
from companion.web.club.event_cache import EventCache
from companion.web.club.words import date_words, place_words

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(date_words=date_words, place_words=place_words)


def _rounds(shown: models.EventView) -> dict[str, list[tuple[str, str, str]]]:
    """Under each round's title, its matches in words; their scores; their lengths and dates."""
    rounds = defaultdict(list)
    for match in (match for match in shown["fixtures"] if all(match["players"])):
        date = match["date"]
        dated = f", {date_words(date)}" if date and date != shown["plan"].date else ""
        facts = f"to\u00a0{match['length']}{dated}" * (match["how"] == "played")
        score = "{}\u2013{}".format(*match["score"]) if match["score"] else ""
        rounds[match["title"]].append((match["told"].removesuffix(score), score, facts))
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
        badge=club.badge,
    )


def season(club: Snapshot, name: str) -> str:
    draws = history.season_draws(club, name).items()
    return _TEMPLATES.get_template("results.html").render(
        title=f"Season {name}",
        table=history.season_table(club, name),
        events=[
            (draw.plan, " and ".join(club.names[p] for p in draw.winners), _details(club, number))
            for number, draw in draws
            if not draw.is_friendly
        ],
        today=club.today,
        badge=club.badge,
    )
