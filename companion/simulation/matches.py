"""Whole simulated matches: the demonstration, and the seeded runs that measure the referee."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

from companion.box.listeners import Listener
from companion.box.rollers import SeededRoller
from companion.errors import CompanionError, UseError
from companion.matchfiles.check import check_file
from companion.matchfiles.mat_writer import write_mat
from companion.rules.match import Match
from companion.settings import Settings, make_settings
from companion.simulation.camera import Camera
from companion.simulation.checkers import Habits
from companion.simulation.equipment import Equipment
from companion.simulation.free_play import FreePlay
from companion.simulation.free_play_tally import DrawnOnlooker, Tally
from companion.simulation.players import Players, Verdicts
from companion.simulation.rig import Rig
from companion.simulation.scene import Scene
from companion.simulation.thrown_dice import COCKED_KINDS
from companion.storage.archive import Archive, scratch_archive
from companion.storage.destinations import check_folder, free_name
from companion.storage.files import write_whole

SIZE, PI_CAMERA = (1280, 720), (2304, 1296)
DICE_COUNTS = (
    *("throws", "wrong_rolls", "questions", "false_cocked", "hidden_turns", "matches_scored"),
    *(f"{count}_{kind}" for kind in COCKED_KINDS for count in ("cocked", "caught")),
)
COUNTS = (
    *("legal_turns", "false_alarms", "unsure", "illegal_turns", "caught"),
    *("matches", "matches_exact", "turns", "presses"),
    *("stacked_legal_turns", "stacked_unsure", "stacked_prompts"),
    *("stacked_illegal_turns", "stacked_caught", "stacked_matches"),
)
_DEMO = "Backgammon Companion demo"


def _settings(length: int, dice: str) -> Settings:
    match = {"length": length, "illegal_moves": "opponent", "dice": dice}
    return make_settings({"players": {"a": "North", "b": "South"}, "match": match})


@contextmanager
def virtual_table(
    archive: Archive,
    scene: Scene,
    habits: Habits,
    length: int,
    rng: Random,
    listeners: Sequence[Listener] = (),
) -> Iterator[Players]:
    settings = _settings(length, "buttons")
    verdicts, seeds = Verdicts(), Random(rng.random())
    roller = SeededRoller(lambda: f"{seeds.getrandbits(256):064x}")
    with Rig(archive, settings, roller, listeners=[verdicts, *listeners]) as rig:
        yield Players(rig, verdicts, scene, habits, rng)


def demo_scene(rng: Random, size: tuple[int, int] = SIZE) -> Scene:
    kit = replace(
        Equipment.at_random(Random(2)),
        felt=(70, 115, 40),
        points=((170, 210, 230), (40, 45, 150)),
        checkers=((228, 236, 240), (36, 32, 32)),
        frame=(45, 75, 125),
        table=(150, 165, 175),
    )
    return Scene(kit, Camera.over(kit, size, math.radians(12), math.pi / 2, 0.03, 0.8), rng)


def play_demo(archive: Archive, listeners: Sequence[Listener]) -> Match:
    """A 1-point match, with three illegal moves and a press out of turn."""
    rng = Random(7)
    habits = Habits(off_centre=0.05, trial_move=0.05, late_hand=0.15, bump=0.03, light_change=0.05)
    with virtual_table(archive, demo_scene(rng), habits, 1, rng, listeners) as players:
        turns, rolls = count(1), count(1)
        players.cheats = lambda: next(turns) in (4, 11, 19)
        players.fumbles = lambda: next(rolls) == 6
        players.play_match()
        return archive.journal.match(players.rig.service.match)


def save_demo(match: Match, folder: Path) -> Path:
    """As demo.mat, which it replaces only if that is an earlier demo's."""

    def is_taken(path: Path) -> bool:
        with suppress(CompanionError, OSError):
            return dict(check_file(path).match.tags).get("Event") != _DEMO
        return path.exists()

    path = free_name(folder / "demo.mat", is_taken)
    write_whole(path, write_mat(replace(match, tags=(("Event", _DEMO), *match.tags))))
    return path


def _with_no_presses(
    scene: Scene, habits: Habits, length: int, illegal_rate: float, rng: Random
) -> tuple[Match, Counter[str], list[str]]:
    tally, settings = Tally(), _settings(length, "real")
    with (
        scratch_archive() as archive,
        Rig(archive, settings, SeededRoller(), listeners=[tally]) as rig,
    ):
        play = FreePlay(
            scene.kit, habits, DrawnOnlooker(rig, tally, scene, habits, rng), illegal_rate, rng
        )
        truth = play.play_match(rig.table.match.rules)
        record = archive.journal.match(1)
    tally.mark(play, truth, record)
    tally.counts.update(turns=sum(len(game.turns) for game in truth.games), presses=rig.presses)
    return record, tally.counts, tally.mishaps


def simulate_match(
    seed: int,
    number: int,
    length: int,
    illegal_rate: float,
    on_mishap: Callable[[Players, str], None] | None = None,
    real_dice: bool = False,
) -> tuple[Match, Counter[str], list[str]]:
    rng = Random(f"{seed}/{number}")
    kit = Equipment.at_random(rng)
    scene = Scene(kit, Camera.at_random(kit, PI_CAMERA if real_dice else SIZE, rng), rng)
    habits = Habits.at_random(rng)
    if real_dice:
        return _with_no_presses(scene, habits, length, illegal_rate, rng)
    with (
        scratch_archive() as archive,
        virtual_table(archive, scene, habits, length, rng) as players,
    ):
        players.cheats = lambda: rng.random() < illegal_rate
        if on_mishap:
            players.on_mishap = lambda text: on_mishap(players, text)
        players.play_match()
        match = archive.journal.match(players.rig.service.match)
    recorded = [(turn.roll, turn.after) for game in match.games for turn in game.turns]
    exact = recorded == players.truth and not players.tally["interventions"]
    pairs = enumerate(zip(recorded, players.truth, strict=False))
    first_wrong = next((index for index, (kept, true) in pairs if kept != true), -1)
    hidden = players.stacked_turns.get(first_wrong, False)
    counts = Counter(matches=1, matches_exact=int(exact), stacked_matches=int(hidden))
    counts.update(turns=len(players.truth), presses=players.rig.presses)
    return match, players.tally + counts, players.mishaps


def simulate(
    folder: Path, seed: int, matches: int, length: int, illegal_rate: float, real_dice: bool = False
) -> Iterator[Counter[str]]:
    """Each match's counts. Those already in the folder from the same options are not replayed."""
    options = {"seed": seed, "length": length, "illegal_rate": illegal_rate, "real_dice": real_dice}
    paths = [folder / f"match-{number:04}.json" for number in range(1, matches + 1)]
    check_folder(folder)
    kept = [_kept_counts(path, options) for path in paths]
    for number, (path, counts) in enumerate(zip(paths, kept, strict=True), 1):
        if counts is None or not path.with_suffix(".mat").exists():
            match, counts, mishaps = simulate_match(
                seed, number, length, illegal_rate, None, real_dice
            )
            saved = {"options": options, "counts": counts, "mishaps": mishaps}
            write_whole(path, json.dumps(saved) + "\n")
            write_whole(path.with_suffix(".mat"), write_mat(match))
        yield counts


def _kept_counts(path: Path, options: object) -> Counter[str] | None:
    """None if that match has not been played. Raises UseError if its files are another's."""
    if not (path.exists() or path.with_suffix(".mat").exists()):
        return None
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (saved := json.loads(path.read_text()))["options"] == options:
            return Counter(saved["counts"])
    raise UseError(f"{path.parent} holds matches from other options: name another folder")
