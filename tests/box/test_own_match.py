"""Players set up their own match at the box, and their choices are kept."""

from random import Random

import pytest

from companion.box.kept_terms import TERMS
from companion.errors import DirectiveError
from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.referee.inputs import Key, Press, SetUpMatch
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted, TimeControl
from companion.rules.match import Player
from companion.rules.terms import Terms
from companion.screens.drawing import draw
from companion.settings import Settings, make_settings
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk

A, B = Player
HOLD_CUBE = Press(Key.CUBE, A, held=True)
DRAFT = MatchStarted(("North", "South"), Terms(length=5, clock=True, cube=False))


def choose(desk, *labels):
    for label in labels:
        desk.choose(label)


def next_match(desk):
    desk.service.clear_table(desk.now)
    desk.wait(1)
    desk.play(A)
    desk.play(A)
    return desk.table.start


def test_every_term_is_set_with_the_buttons(archive):
    desk = ServedDesk(archive, Settings())
    desk.tell(SetUpMatch(MatchStarted(("North", "South"), Terms())))
    assert "Hold CUBE" in desk.service.screen.status[1]
    desk.tell(HOLD_CUBE)
    choose(desk, "Name A: North", "South", "Name B: South", "Spell a new name")
    choose(desk, "F G H I J", "J", "A B C D E", "a", "Rub out", "K L M N O", "o", "Space")
    choose(desk, "U V W X Y Z", "Z", "Done", "7 points", "9 points", "No clock", "Button dice")
    choose(desk, "A starts on 0", "8", "B starts on 0", "3", "Crawford is next", "Start the match")
    start, game = desk.table.start, desk.table.game
    assert (start.names, start.terms.length) == (("South", "Jo Z"), 9)
    assert (game.score, game.crawford) == ((8, 3), False)
    assert start.real_dice and start.time_control == TimeControl(12, 3.5 * 120)


def test_the_choices_outlast_a_restart_but_the_score_does_not(archive):
    desk = ServedDesk(archive, Settings())
    terms = DRAFT.terms.but({"delay": 8, "reserve_per_point": 60})
    desk.tell(SetUpMatch(MatchStarted(DRAFT.names, terms, score=(1, 2))))
    start = next_match(ServedDesk(archive, Settings()))
    assert (start.names, start.time_control) == (DRAFT.names, TimeControl(8, 300))
    assert (start.terms.length, start.terms.cube, start.score) == (5, False, (0, 0))


@pytest.mark.parametrize("damage", [None, "{", '{"configured": {}, "chosen": {"match": {"x": 1}}}'])
def test_the_settings_win_once_they_are_edited_or_the_choices_are_damaged(damage, archive):
    ServedDesk(archive, Settings()).tell(SetUpMatch(DRAFT))
    if damage:
        (archive.folder / TERMS).write_text(damage)
    settings = Settings() if damage else make_settings({"match": {"dice": "buttons"}})
    assert next_match(ServedDesk(archive, settings)).names == ("A", "B")


def test_a_match_under_way_cannot_be_replaced(archive):
    desk = ServedDesk(archive, Settings())
    desk.open_game()
    desk.tell(HOLD_CUBE)
    with pytest.raises(DirectiveError, match="in use"):
        desk.tell(SetUpMatch(DRAFT))
    assert (desk.table.question, desk.table.phase) == (None, Phase.ROLLED)


@pytest.mark.parametrize("after_crawford", [False, True])
def test_a_match_begun_elsewhere_is_exported_without_a_fault(after_crawford, archive):
    desk = ServedDesk(archive, Settings())
    draft = MatchStarted(("A", "B"), Terms(length=5), score=(4, 2), after_crawford=after_crawford)
    desk.tell(SetUpMatch(draft))
    players = RandomPlayers(desk, Random(3))
    while desk.table.phase is not Phase.MATCH_OVER:
        players.act()
    match = archive.journal.match(desk.service.match)
    assert (match.games[0].score, match.games[0].crawford) == ((4, 2), not after_crawford)
    for suffix in "mat", "sgf":
        checked = check_text(FORMATS[suffix](match))
        assert (checked.match.score, list(checked.findings)) == (match.score, [])


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_pressed_in_the_menu_gives_a_sound_match(seed, archive):
    desk, rng = ServedDesk(archive, Settings()), Random(seed)
    for _ in range(250):
        key = rng.choice([Key.PLAY, Key.CUBE, Key.CUBE])
        desk.tell(Press(key, rng.choice([A, B])) if desk.table.question else HOLD_CUBE)
        start = desk.table.start
        assert all(start.names) and max(start.score) < max(start.terms.length, 1)
        assert draw(desk.service.screen).getbbox()
