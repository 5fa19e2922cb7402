"""Which recorded turns' pictures show a step, after any corrections."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from companion.matchfiles.review.revisions import Origin, Record
from companion.rules.match import Turn

_Shown = TypeVar("_Shown")


def around_steps(
    record: Record, game: int, around: Callable[[Origin], tuple[_Shown | None, _Shown | None]]
) -> Iterator[tuple[_Shown | None, _Shown | None]]:
    """Before and after each step of a game, and its end, from what is so `around` a turn.

    A step that was no recorded turn lies between the turns on either side of it.
    """

    def recorded(*numbers: int) -> list[Origin]:
        games = (n for n in numbers if 0 < n <= len(record.match.games))
        return [origin for number in games for origin in record.origins(number) if origin]

    origins, index = record.origins(game), 0
    filmed = any(origins)
    for entry in *record.game(game).entries, None:
        own = origins[index] if isinstance(entry, Turn) else None
        earlier = [*filter(None, origins[:index])] if filmed else recorded(game - 1)
        later = [*filter(None, origins[index:])] if filmed else recorded(game + 1)
        index += isinstance(entry, Turn)
        if own or (earlier and not later):
            yield around(own or earlier[-1])
        else:
            yield (
                around(earlier[-1])[1] if earlier else None,
                around(later[0])[0] if later else None,
            )
