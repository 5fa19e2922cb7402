"""eXtreme Gammon's and BGBlitz's files. Those here are our own; test_shared.py has real ones."""

import gzip
import zlib
from dataclasses import replace
from random import Random

import pytest

from companion.errors import CompanionError
from companion.matchfiles.check import check_bytes
from companion.rules import Roll
from companion.rules.match import Call, CubeAction, Placement, Player, Rules, Standing, Turn
from tests.support.packed_files import (
    as_bgf,
    as_xg,
    cube_record,
    header,
    move_record,
    packed,
    record,
)
from tests.support.true_match import DOUBLED_AT, true_match, with_entries


@pytest.mark.parametrize("seed", range(4))
def test_a_match_with_no_analysis_keeps_every_play(seed):
    match = replace(true_match(seed, turns=200), names=("Zoë 🎲", "北の岬"))
    checked = check_bytes(as_xg(match), "a.xg")
    assert (checked.match, checked.findings, checked.analysis) == (match, [], None)
    assert dict(checked.match.tags) == {"EventDate": "2025.12.09", "EventTime": "18.00"}


def test_a_beaver_is_no_pass():
    match = true_match(1, games=1)
    doubler = match.games[0].entries[DOUBLED_AT].player
    beaver = CubeAction(doubler.other, Call.BEAVER, 4), CubeAction(doubler, Call.TAKE, 4)
    match = replace(with_entries(match, 1, DOUBLED_AT + 1, *beaver), rules=Rules(0))
    assert check_bytes(as_xg(match), "a.xg").match.games[0].entries == match.games[0].entries


def test_the_stored_analysis_is_given_as_extreme_gammons(tmp_path, companion):
    (path := tmp_path / "a.xg").write_bytes(as_xg(true_match(2), losses=(0.01, 0.2)))
    [answer] = companion("analyse", path, "--json").answers
    assert (answer["engine"], answer["plies"]) == ("eXtreme Gammon", 3)
    assert [player["pr"] for player in answer["players"]] == [5, 100]
    assert {m["mark"] for m in answer["mistakes"] if m["player"]} == {"blunder"}


def test_a_saved_position_has_its_cube_its_player_and_its_dice():
    position = true_match(3).games[0].entries[9].before
    turn = Turn(Player.B, Roll(6, 1), position, None, Standing.UNPLAYED)
    start = header(("A", "B"), 7), record(1, (12, "2i", 2, 3))
    cube = cube_record(Player.B, position.swapped(), power=-2)
    placed = Placement(Player.B, position, (4, Player.B))
    [game] = check_bytes(packed(*start, cube), "a.xgp").match.games
    assert (game.score, game.entries) == ((2, 3), (placed,))
    move = move_record(turn, position.swapped(), power=-2)
    assert check_bytes(packed(*start, cube, move), "a.xgp").match.games[0].entries == (placed, turn)


def test_a_bgblitz_match():
    match = replace(true_match(1, turns=8), names=("Ann", "Bob"))
    checked = check_bytes(as_bgf(match), "a.bgf")
    assert (checked.match, checked.findings) == (match, [])
    assert dict(checked.match.tags) == {"EventDate": "2026.03.14"}


BGF = b'{"format":"BGF"}\n'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed(bytes(10_000_001)), "unpacks to more than the limit of 10 MB"),
        (BGF + gzip.compress(b":)\n" + bytes(10_000_000)), "unpacks to more than the limit"),
        (BGF + gzip.compress(zlib.compress(b":)\n" + bytes(10**8))), "BGBlitz file is damaged"),
        (as_xg(true_match(1))[:-200], "cut short"),
        (packed(header(("A", "B"), 7, (96, "i", 1))), "this is Nackgammon"),
        (b"RGMH", "eXtreme Gammon file is damaged"),
    ],
    ids=["large .xg", "large .bgf", ".bgf packed twice", "cut", "variant", "no records"],
)
def test_what_cannot_be_read_is_named(data, cause):
    with pytest.raises(CompanionError, match=f"its name, .*{cause}"):
        check_bytes(data, "its name")


def test_no_damage_to_the_records_is_a_crash():
    whole, rng, refused = as_xg(true_match(1, games=1, turns=8), (0.1, 0.1)), Random(1), 0
    for _ in range(300):
        body = bytearray(zlib.decompress(whole[8232:]))
        for _ in range(6):
            body[rng.randrange(len(body) // 2560) * 2560 + rng.randrange(130)] = rng.randrange(256)
        try:
            check_bytes(packed(body), "a.xg")
        except CompanionError:
            refused += 1
    assert 0 < refused < 300
