"""One test for each way in which other programs write what ours writes plainly."""

from dataclasses import replace

import pytest

from companion.matchfiles.check import check_file, check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.formats.identifiers import identify_turns
from companion.rules import MalformedError
from companion.rules.match import Ending, Player, Result, Standing
from tests.matchfiles.test_check import MATCH, findings

LAST_PLAY = "21: 25/23 24/23"
RESIGNED = MATCH.replace("                                  Wins 1 point", "      Wins 1 point")
SGF_ROOT = "(;FF[4]GM[6]MI[length:3][game:0][ws:{}][bs:{}]PW[Ann]PB[Bob]RU[{}]"


def game_of(text, number=-1):
    checked = check_text(text)
    assert checked.findings == []
    return checked.match.games[number]


@pytest.mark.parametrize("arrow", ["==> 2", "-> 2", "=>2", "= 2", "to 2"])
def test_any_arrow_leads_to_the_cubes_value(arrow):
    assert check_text(MATCH.replace("=> 2", arrow)) == check_text(MATCH)


@pytest.mark.parametrize("words", ["Concedes", "Resigns a gammon", "00: ????", "00:", "??: ???"])
def test_a_resignation_before_rolling_is_no_turn(words):
    game = game_of(RESIGNED.replace(LAST_PLAY, words))
    assert (len(game.turns), game.result) == (4, Result(Player.A, 1, Ending.RESIGNED))


@pytest.mark.parametrize("words", ["21: Concedes", "21: resigned", "21: 25/23", "21: Bar/24"])
def test_a_resignation_after_rolling_or_in_mid_move_leaves_the_roll_unplayed(words):
    game = game_of(RESIGNED.replace(LAST_PLAY, words))
    assert (len(game.turns), game.turns[-1].standing) == (5, Standing.UNPLAYED)


@pytest.mark.parametrize(
    ("right", "wrong"), [(LAST_PLAY, "21: 25/20"), ("42: 8/4 6/4", "42: 8/4    ")]
)
def test_only_the_last_play_may_be_cut_short_and_it_must_begin_legally(right, wrong):
    assert findings(RESIGNED.replace(right, wrong)) == [(2, 3, "illegal-play")]


def test_a_resigned_match_is_worth_what_the_winner_needs():
    text = MATCH.replace("Wins 1 point", "Wins 1004 point")
    assert game_of(text).result.points == 3


def test_a_result_beside_the_last_bear_off_goes_to_whoever_bore_off():
    text = (
        "3 point match\nGame 1\nAnn : 0    Bob : 0\n; Set Pos=-B----------------------b-/0\n"
        "  1) 21: 1/0 1/0                 Wins 1 point\n"
    )
    assert game_of(text).result == Result(Player.A, 1, Ending.BORNE_OFF)
    assert game_of(text.replace("-B-", "-D-")).result == Result(Player.B, 1, Ending.RESIGNED)


@pytest.mark.parametrize(
    "names", [("Zoë", "Bob"), ("Ann Lee", "Bob Ray"), ("Annabel Montgomery-Fitzwilliams", "B Ray")]
)
def test_one_game_may_have_only_names_above_it(names):
    moves = MATCH[MATCH.index("  1)") : MATCH.index(" Game 2")]
    match = check_text(" {:31}{}\n".format(*names) + moves).match
    assert (match.names, match.rules.money) == (names, True)
    assert match.games == check_text(MATCH).match.games[:1]


def test_several_games_still_need_a_length():
    with pytest.raises(MalformedError, match="7 point match"):
        check_text(MATCH[MATCH.index("  1)") :])


@pytest.mark.parametrize(
    ("score", "rules", "found"),
    [((2, 1), "Crawford", []), ((2, 1), "Crawford:CrawfordGame", [(1, 2, "illegal-cube")])],
)
def test_sgf_says_whether_a_lone_game_is_the_crawford_game(score, rules, found):
    text = (
        SGF_ROOT.format(*score, rules) + "RE[B+1];W[31hefe];B[42qusu];W[21mkkj];B[double];W[drop])"
    )
    assert findings(text) == found


@pytest.mark.parametrize(("trailer", "found"), [(1, []), (0, [(1, 1, "illegal-cube")])])
def test_a_mat_that_begins_at_match_point_may_be_past_the_crawford_game(trailer, found):
    text = f"3 point match\nGame 4\nAnn : 2    Bob : {trailer}\n  1) 31: 8/5 6/5     Doubles => 2\n"
    assert [finding for finding in findings(text) if finding[2] != "wrong-score"] == found


@pytest.mark.parametrize("result", ["RE[W+2Resign]", "RE[W+R]", ""])
def test_sgf_resignations_are_offered_refused_and_accepted(result):
    offers = ";B[42];B[resign:1];W[reject];B[resign:2];W[accept])"
    game = game_of(SGF_ROOT.format(0, 0, "Crawford") + result + ";W[31hefe]" + offers)
    assert game.result == Result(Player.A, 2, Ending.RESIGNED)
    assert [turn.standing for turn in game.entries] == [Standing.LEGAL, Standing.UNPLAYED]


@pytest.mark.parametrize(
    ("charset", "saved_as", "name"),
    [
        ("Shift_JIS", "shift_jis", "江戸の表"),  # holds the bytes of ] and of a backslash
        ("Big5", "big5", "許功蓋"),
        ("KOI8-R", "koi8-r", "Иван"),
        ("ISO-8859-1", "utf-8", "Zoë"),
        ("no-such-charset", "utf-8", "Zoë"),
    ],
)
def test_sgf_is_read_in_the_charset_that_it_names(charset, saved_as, name, tmp_path):
    text = f"(;FF[4]GM[6]CA[{charset}]PW[{name}]PB[Bob];W[31hefe])"
    (tmp_path / "game.sgf").write_bytes(text.encode(saved_as))
    assert check_file(tmp_path / "game.sgf").match.names == (name, "Bob")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ('; [Variation "NackGammon"]', "NackGammon"),
        ('; [Variation "Snake"]', "Snake"),
        ('; [Game type "Hypergammon 3"]', "Hypergammon 3"),
        (";Game type: Backgammon +1", r"Backgammon \+1"),
        ("; Nackgammon", "Nackgammon"),
        ("Nackgammon match", "Nackgammon"),
    ],
)
def test_a_variant_is_refused_by_name(line, name):
    with pytest.raises(MalformedError, match=f"line 1: this is {name},"):
        check_text(f"{line}\n{MATCH}")


@pytest.mark.parametrize(
    "line",
    ['; [Event "After the nackgammon final"]', ";Game type: Snake", "; we tried Plakoto too"],
)
def test_a_variant_that_is_only_mentioned_is_believed_once_plays_do_not_fit(line):
    assert findings(f"{line}\n{MATCH}") == []
    with pytest.raises(MalformedError, match="only standard backgammon"):
        check_text(f"{line}\n{MATCH}".replace("24/18 18/13", "23/17 17/12"))


@pytest.mark.parametrize("line", [";Game type: Backgammon", '; [Player 1 "Nackgammon Fan"]'])
def test_ordinary_headers_name_no_variant(line):
    assert findings(f"{line}\n{MATCH}".replace("13/10", "13/11")) == [(1, 4, "illegal-play")]


def test_sgf_names_its_variant_in_the_rules():
    with pytest.raises(MalformedError, match="this is Nackgammon"):
        check_text(SGF_ROOT.format(0, 0, "Crawford:Nackgammon") + ";W[31hefe])")


@pytest.mark.parametrize("start", ["31: 8/5", "  2) 41"])
def test_an_overlong_line_is_refused_and_not_cut(start):
    with pytest.raises(MalformedError, match=r"line [67]: .* over 1000 characters"):
        check_text(MATCH.replace(start, " " * 1000 + start))


@pytest.mark.parametrize("suffix", ["mat", "sgf"])
def test_a_set_position_keeps_its_cube(suffix):
    match = check_text(
        "7 point match\nGame 1\nAnn : 0    Bob : 0\n; Set Pos=-b----E-C---eE---c-e----B-/-2\n"
        "  1) 31: 8/5 6/5                 42: 8/4 6/4\n"
    ).match
    again = check_text(FORMATS[suffix](match)).match
    assert again == replace(match, tags=())
    cubes = [ids.xgid.split(":")[1:3] for ids in identify_turns(again.rules, again.games[0])]
    assert cubes == [["2", "1"], ["2", "-1"]]
