import pytest

from companion.matchfiles.check import check_text
from companion.matchfiles.formats.identifiers import identify_turns, read_pasted
from companion.rules import START, MalformedError, Position, Roll
from tests.matchfiles.test_check import MATCH

XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:7:10"


def test_every_id_that_we_write_reads_back():
    match = check_text(MATCH).match
    for game in match.games:
        for turn, ids in zip(game.turns, identify_turns(match.rules, game), strict=True):
            for text in ids.xgid, ids.xgid[5:], f"{ids.position_id}:{ids.match_id}":
                assert read_pasted(text) == (turn.before, turn.roll)


@pytest.mark.parametrize(
    "text",
    [
        "4HPwATDgc/ABMA UYnlAAAAAAAE",
        "GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n   Match ID   : UYnlAAAAAAAE",
        "GNUbg ID: 4HPwATDgc/ABMA:UYnlAAAAAAAE",
        "GNUBGID 4HPwATDgc/ABMA:UYnlAAAAAAAE",
        XGID.format("13"),
        XGID.format("00") + " 3-1",
        XGID.format("66") + " 31",
    ],
)
def test_ids_are_read_as_programs_copy_them(text):
    assert read_pasted(text) == (START, Roll(3, 1))


def test_an_xgid_may_have_the_top_player_on_roll():
    position, _ = read_pasted("XGID=-A--------------------b---:0:0:-1:31:0:0:0:7:10")
    assert position == Position.of({3: 2}, {1: 1})


@pytest.mark.parametrize(
    ("text", "cause"),
    [(XGID.format("D"), "give a roll"), (XGID.format("71"), "not a roll"), (XGID[:20], "XGID")],
)
def test_an_id_that_is_not_enough_says_why(text, cause):
    with pytest.raises(MalformedError, match=cause):
        read_pasted(text)


def test_plays_takes_a_pasted_id(companion):
    plain = companion("plays", START.id, "31").out
    assert companion("plays", XGID.format("31")).out == plain
    assert companion("plays", START.id, "UYnlAAAAAAAE").out == plain
