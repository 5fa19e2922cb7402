from dataclasses import replace

import pytest

from companion.screens.colour import draw_in_colour
from companion.screens.drawing import draw
from companion.screens.screen import describe
from tests.referee.test_turns import ILLEGAL, opened

LONGEST = [
    "Opponent's checker moved from the 16 point to the 12",
    "Opponent's checker moved on or off the bar",
    "Nothing was moved, but 5-2 has a play",
    "Borne off too early: 13 point not home",
    "bar/20 24/18 13/11 13/10 does not fit 6-5",
]


@pytest.mark.parametrize("message", LONGEST)
@pytest.mark.parametrize("drawn", [draw, lambda screen: draw_in_colour(screen, (240, 240))])
def test_the_longest_reasons_are_shown_to_their_end(message, drawn):
    desk = opened()
    desk.move(ILLEGAL)
    screen = describe(desk.table)
    said = screen.text.split("\n")[0]
    whole, altered = (
        drawn(replace(screen, text=screen.text.replace(said, text))).tobytes()
        for text in (message, message[:-1] + "#")
    )
    assert whole != altered
