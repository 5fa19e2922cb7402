import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.screens.colour import draw_in_colour
from companion.screens.drawing import draw
from companion.screens.lettering import in_our_letters, readable
from companion.screens.names import fitted, shortened, side_by_side
from companion.screens.screen import describe
from companion.text import one_line
from tests.referee.test_turns import FACES, ILLEGAL, LEGAL, opened
from tests.support.desk import Desk

names = st.text(max_size=40).map(one_line).filter(bool)


@pytest.mark.parametrize(
    ("name", "other", "room", "shown"),
    [
        ("Christopher", "Bob", 13, "Christopher"),
        ("Mary Ann Evans", "Bob", 13, "Mary Ann"),
        ("Alexandra Petrova", "Bob", 13, "Alexandra P"),
        ("Alexandra Petrova", "Bob", 6, "Alexan"),
        ("John Smithson", "John Smithers", 10, "John son"),
        ("John Smithson (2)", "John Smithson (1)", 9, "John 2"),
        ("John Williams", "John Smith", 9, "John W"),
    ],
)
def test_a_name_keeps_what_fits_and_what_tells_it_apart(name, other, room, shown):
    assert shortened(name, other, room) == shown


def test_names_use_the_room_that_there_is():
    pair = "Bartholomew Roberts", "Jo"
    assert side_by_side(pair, 17) == ("Bartholomew R", "Jo")
    assert fitted("Bartholomew Roberts to roll", pair, 21) == "Bartholomew R to roll"


@given(names, names, st.integers(4, 25))
def test_a_shortened_name_fits(name, other, room):
    assert 0 < len(shortened(name, other, room)) <= room


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Zoë Łukasz", "Zoë Łukasz"), ("Иван", "Иван"), ("李小龍", "LiXiaoLong"), ("דוד", "dvd")],
)
def test_letters_that_the_fonts_lack_are_spelled_in_latin_ones(name, shown):
    assert readable(name) == shown


def test_a_name_that_cannot_be_spelled_is_the_players_letter():
    desk = Desk(faces=FACES, names=("Ann", "\u200d"))
    desk.open_game()
    desk.move(LEGAL)
    assert in_our_letters(describe(desk.table)).title == "Player B to roll"


@given(st.tuples(names, names))
def test_any_names_are_drawn(pair):
    screen = describe(Desk(names=pair).table)
    assert draw(screen).getbbox() and draw_in_colour(screen, (240, 240)).getbbox()


def test_the_illegal_screen_keeps_the_roll():
    desk = opened()
    desk.move(ILLEGAL)
    assert describe(desk.table).dice == (3, 1)
