"""Our files read back whole, and GNU Backgammon reads them as we do."""

import json
import re
import subprocess
from random import Random

import pytest

from companion.matchfiles.analysis.decisions import Choice
from companion.matchfiles.analysis.gnubg import find_gnubg
from companion.matchfiles.analysis.judging import analyse
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.formats.identifiers import identify_turns
from companion.rules import START, legal_plays
from companion.rules.match import Player, Rules, Standing
from companion.rules.terms import Policy
from tests.rules.test_faults import after
from tests.soaks.round_trip import ask_gnubg, differences
from tests.support.desk import Desk
from tests.support.random_match import RandomPlayers, random_match


@pytest.mark.parametrize("seed", range(24))
def test_a_random_match_survives_both_formats(seed, tmp_path, gnubg):
    assert differences(random_match(seed, gaps=seed % 4 == 3).table.match, tmp_path) == []


def irregular_game(faces, placed):
    """With an illegal play that stood, or a position taken from the board."""
    desk = Desk(policy=Policy.OPPONENT, faces=faces)
    desk.open_game()
    desk.move(after(START, (8, 5), (6, 5)) if placed else after(START, (8, 4), (24, 22)))
    if placed:
        desk.pause()
        desk.choose("Set board")
        desk.play(Player.B)
        desk.lay(after(START, (24, 13), (8, 2)))
    else:
        desk.play(desk.table.player.other, held=True)
    desk.play(desk.table.player)
    desk.move(legal_plays(desk.table.position, desk.table.roll)[0].result)
    return desk.table


@pytest.mark.parametrize("suffix", ["mat", "sgf"])
@pytest.mark.parametrize("placed", [False, True])
@pytest.mark.parametrize("faces", [[3, 1, 5, 2], [1, 3, 5, 2]])
def test_gnubg_ends_on_the_same_board(faces, placed, suffix, tmp_path, gnubg):
    table, path = irregular_game(faces, placed), tmp_path / f"game.{suffix}"
    path.write_text(FORMATS[suffix](table.match))
    assert re.findall(r"Position ID: (\S+)", ask_gnubg(path, "show board"))[-1] == table.position.id


@pytest.mark.parametrize("seed", [1, 2, 4, 6])
def test_gnubg_turns_our_xgid_into_our_other_ids(seed, gnubg):
    match = random_match(seed).table.match
    game = next(g for g in reversed(match.games) if len(g.turns) > 1)
    pairs = zip(game.turns, identify_turns(match.rules, game), strict=True)
    ids = [ids for turn, ids in pairs if turn.player is Player.B][-1]
    script = f"new game\nset xgid {ids.xgid}\nshow board\n"
    said = subprocess.run([find_gnubg(), "-tqr"], input=script, text=True, capture_output=True)
    assert re.findall(r"ID *: (\S+)", said.stdout)[-2:] == [ids.position_id, ids.match_id]


def test_json_has_times_verdicts_and_reasons():
    record = json.loads(FORMATS["json"](irregular_game([3, 1, 5, 2], placed=False).match))
    first, second = record["games"][0]["entries"]
    assert (first["verdict"], first["standing"], second["verdict"]) == (
        "illegal",
        Standing.ILLEGAL,
        "legal",
    )
    assert (first["position_id"], first["play"]) == (START.id, "24/22 8/4")
    assert first["reason"] and 0 < first["time"] < second["time"]


@pytest.mark.parametrize("suffix", ["mat", "sgf"])
def test_a_match_without_the_cube_stays_one_and_has_no_missed_doubles(suffix, tmp_path, gnubg):
    players = RandomPlayers(desk := Desk(Rules(length=0, cube=False)), Random(1))
    while not desk.table.game.result:
        players.act()
    (path := tmp_path / f"game.{suffix}").write_text(FORMATS[suffix](desk.table.match))
    match = check_file(path).match
    assert not match.rules.cube
    if suffix == "sgf":
        assert {mistake.kind for mistake in analyse(match, 0).mistakes} == {Choice.PLAY}
