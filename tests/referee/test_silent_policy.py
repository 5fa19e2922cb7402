"""An illegal move that nobody is told of is still not recorded as a legal one."""

import json

import pytest

from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.doubts import NO_POSITION
from companion.referee.match.fold import fold
from companion.referee.match.terms import RealDice
from companion.referee.reading import Die, Lie
from companion.rules import START, Position
from companion.rules.match import Player, Standing
from companion.rules.terms import Policy
from companion.screens.screen import describe
from companion.storage.codec import decode, encode
from companion.web.common.match_views import entry_view
from companion.web.table.rulings import rulings
from tests.referee.following.test_later_turns import after_a_doubt
from tests.referee.test_real_dice import show, thrown
from tests.rules.test_faults import after
from tests.support.desk import Desk

ONTO_CLOSED = Position(after(START, (6, 1), (8, 5)).mover, START.opponent)
REPLY = after(ONTO_CLOSED.swapped(), (13, 7), (13, 8))


@pytest.fixture(params=["buttons", "real dice"])
def desk(request):
    """A has played 5-3 onto B's anchor. Nobody notices, and B plays 6-5."""
    if request.param == "buttons":
        desk = Desk(policy=Policy.SILENT, faces=[5, 3, 6, 5])
        desk.open_game()
        desk.move(ONTO_CLOSED)
        assert describe(desk.table).text == "Recorded"
        desk.play(Player.B)
        desk.move(REPLY)
        return desk
    desk = Desk(policy=Policy.SILENT, real_dice=RealDice())
    opening = Die(5, True, Lie.FLAT, 3, 6), Die(3, True, Lie.FLAT, 10, 6)
    for position, dice in (START, ()), (START, opening), (ONTO_CLOSED, opening), (ONTO_CLOSED, ()):
        show(desk, position, dice)
    assert describe(desk.table).text == "Recorded"
    show(desk, ONTO_CLOSED, thrown(6, 5))
    show(desk, REPLY.swapped())
    return desk


def test_a_move_onto_a_closed_point_is_illegal_in_the_journal_and_on_the_pages(desk):
    stored = [(at, decode(*encode(fact))) for at, fact in desk.history]
    turn, _ = fold(stored).game.turns
    for view in entry_view(turn), rulings(enumerate(stored))[0]:
        assert (view["standing"], view["reason"]) == (Standing.ILLEGAL, NO_POSITION)


def test_no_export_has_it_as_legal(desk):
    texts = {suffix: write(desk.table.match) for suffix, write in FORMATS.items()}
    assert json.loads(texts.pop("json"))["games"][0]["entries"][0]["verdict"] == "illegal"
    for text in texts.values():
        turn = check_text(text).match.games[0].turns[0]
        assert turn.after is None and turn.standing in (Standing.ILLEGAL, Standing.UNSEEN)


def test_the_directors_page_shows_a_turn_as_later_pictures_have_settled_it():
    desk, _, rival = after_a_doubt()
    desk.move(after(rival.swapped(), (24, 13)))
    listed, turn = rulings(enumerate(desk.history))[0], desk.table.game.turns[0]
    assert turn.after == rival and entry_view(turn).items() <= listed.items()
