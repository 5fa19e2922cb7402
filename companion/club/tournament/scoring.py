"""What an event is worth in its season. `Scoring` is stored: add to it, with defaults."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import Annotated

from pydantic import Field

from companion.club.tournament.draw import Draw
from companion.club.tournament.plan import Choices, Flight

_Points = Annotated[int, Field(ge=0, le=1000)]


class Scoring(Choices, frozen=True):
    """`places` are for the first, the second and so on. `lower` is for winning the consolation or
    a lower division. `by_field` multiplies those by the rounds that a knock-out of the field has.
    """

    entry: _Points = 0
    win: _Points = 1
    places: Annotated[tuple[_Points, ...], Field(max_length=128)] = (10, 7, 4, 4, 2, 2, 2, 2)
    lower: _Points = 2
    last_chance: _Points = 0
    by_field: bool = True

    def _for_places(self, draw: Draw) -> defaultdict[int, float]:
        """The first two are only for those who hold the titles. Joint places share theirs."""
        values, found = [*self.places, 0, 0, 0], defaultdict[int, float](float)
        sharing = draw.joint_winners or (draw.plan.shared and draw.winner)
        for at, title in () if sharing else enumerate(("Winner", "Runner-up")):
            values[at] = values[at if title in draw.honours else 2]
        for first, last, players in draw.places.get(Flight.MAIN, ()):
            found |= dict.fromkeys(players, sum(values[first - 1 : last]) / len(players))
        return found

    def points(self, draw: Draw) -> dict[int, int]:
        """For each entrant. One who has no title, and has played no match, gets none."""
        earned = self._for_places(draw)
        for title, player in draw.honours.items():
            is_lower = title == Flight.CONSOLATION.label or title.startswith("Division")
            earned[player] += self.lower * is_lower
            earned[player] += self.last_chance * (title == Flight.LAST_CHANCE.label)
        size = math.log2(max(len(draw.event.entrants), 2)) if self.by_field else 1
        outcomes = [fixture.outcome for fixture in draw.fixtures.values() if fixture.outcome]
        wins = Counter(outcome.winner for outcome in outcomes)
        played = {*wins, *draw.winners, *(o.loser for o in outcomes if not o.forfeit)}
        return {p: self.entry + self.win * wins[p] + round(earned[p] * size) for p in played}
