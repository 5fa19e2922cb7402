"""Whole simulated matches: the demonstration, and the seeded runs that measure the referee."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from companion.box.listeners import Listener
from companion.box.rollers import SeededRoller
from companion.errors import CompanionError, UseError
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.mat_writer import write_mat
from companion.referee.table import Table
from companion.rules.match import Match
from companion.settings import Settings, make_settings
from companion.simulation.bodies import Bodies
from companion.simulation.camera import Camera
from companion.simulation.drawn_eye import DrawnEye
from companion.simulation.equipment import Equipment
from companion.simulation.habits import Habits
from companion.simulation.handling import Handling
from companion.simulation.noise import Noise
from companion.simulation.noisy_eye import NoisyEye
from companion.simulation.onlooker import Onlooker
from companion.simulation.players import Players
from companion.simulation.pressing import Pressing
from companion.simulation.rig import Rig
from companion.simulation.scene import Scene
from companion.simulation.stage import Eye, Stage
from companion.simulation.tally import Tally
from companion.simulation.throwing import Throwing
from companion.simulation.truth import Truth
from companion.storage.archive import Archive, scratch_archive
from companion.storage.destinations import check_folder, free_name
from companion.storage.files import write_whole

SIZE, PI_CAMERA = (1280, 720), (2304, 1296)
_SIZE_FOR_DICE = 1920, 1080
_LAST_LOOK = 20.0  # seconds for which the box may watch the table after the players have left
_DEMO = "Backgammon Companion demo"


@dataclass(frozen=True)
class Options:
    """What a run of matches is played with. `illegal_rate` is a share of the turns in view."""

    seed: int = 1
    length: int = 3
    illegal_rate: float = 0.1
    real_dice: bool = False
    pictures: bool = True


class Outcome(NamedTuple):
    """`table` is the referee's last. The `diary` says what the players did, and when."""

    truth: Truth
    record: Match
    counts: Counter[str]
    mishaps: list[str]
    diary: list[tuple[float, str]]
    habits: Habits
    table: Table


def _settings(length: int, real_dice: bool, habits: Habits) -> Settings:
    match = {
        "length": length,
        "illegal_moves": "opponent",
        "dice": "real" if real_dice else "buttons",
        "either_half": habits.baffle_box,
    }
    return make_settings({"players": {"a": "North", "b": "South"}, "match": match})


def _dice_seeds(rng: Random) -> Callable[[], str]:
    seeds = Random(rng.random())
    return lambda: f"{seeds.getrandbits(256):064x}"


def seat_players(
    kit: Equipment, eye: Eye, habits: Habits, real_dice: bool, tally: Tally, rng: Random
) -> Players:
    bodies = Bodies(Stage(kit, eye), habits, rng)
    handling = Handling(bodies)
    manners = Throwing(bodies, handling, tally.thrown) if real_dice else Pressing(bodies, handling)
    players = Players(bodies, handling, manners)
    players.on_blackout = tally.black_out
    return players


@contextmanager
def virtual_table(
    archive: Archive,
    scene: Scene,
    habits: Habits,
    length: int,
    rng: Random,
    listeners: Sequence[Listener] = (),
) -> Iterator[Players]:
    """Players with buttons, at the real box."""
    roller = SeededRoller(_dice_seeds(rng))
    with Rig(archive, _settings(length, False, habits), roller, listeners=listeners) as rig:
        eye = DrawnEye(rig, archive, scene, Random(rng.random()))
        yield seat_players(scene.kit, eye, habits, False, Tally(), rng)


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
    habits = Habits(
        speed=1500, off_centre=0.05, trial_move=0.05, late_hand=0.15, bump=0.03, light_change=0.05
    )
    with virtual_table(archive, demo_scene(rng), habits, 1, rng, listeners) as players:
        turns, rolls = count(1), count(1)
        assert isinstance(players.manners, Pressing)
        players.cheats = lambda: next(turns) in (4, 12, 19)
        players.manners.fumbles = lambda: next(rolls) == 5
        players.play_match()
        return players.stage.eye.record()


def save_demo(match: Match, folder: Path) -> Path:
    """As demo.mat, which it replaces only if that is an earlier demo's."""

    def is_taken(path: Path) -> bool:
        with suppress(CompanionError, OSError):
            return dict(check_file(path).match.tags).get("Event") != _DEMO
        return path.exists()

    path = free_name(folder / "demo.mat", is_taken)
    write_whole(path, write_mat(replace(match, tags=(("Event", _DEMO), *match.tags))))
    return path


def simulate_match(
    options: Options,
    number: int,
    onlookers: Sequence[Onlooker] = (),
    habits: Habits | None = None,
    noise: Noise | None = None,
) -> Outcome:
    """That match of the seed. Its habits and its noise are drawn at random, unless they are given.

    Both eyes get the same equipment, habits and dice. With real dice they get the same match.
    """
    rng, sees = (Random(f"{options.seed}/{number}{part}") for part in ("", "/eye"))
    kit, drawn, seeds, tally = (
        Equipment.at_random(rng),
        Habits.at_random(rng),
        _dice_seeds(rng),
        Tally(),
    )
    habits, onlookers = habits or drawn, [tally, *onlookers]
    settings = _settings(options.length, options.real_dice, habits)
    with ExitStack() as stack:
        eye: Eye
        if options.pictures:
            camera = Camera.at_random(kit, _SIZE_FOR_DICE if options.real_dice else SIZE, sees)
            archive = stack.enter_context(scratch_archive())
            rig = stack.enter_context(Rig(archive, settings, SeededRoller(seeds)))
            eye = DrawnEye(rig, archive, Scene(kit, camera, sees), sees, onlookers)
        else:
            eye = NoisyEye(kit, noise or Noise.at_random(sees), settings, seeds(), sees, onlookers)
        players = seat_players(kit, eye, habits, options.real_dice, tally, rng)
        players.cheats = lambda: rng.random() < options.illegal_rate
        truth, stage = players.play_match(), players.stage
        stage.wait(_LAST_LOOK)
        record = eye.record()
    tally.mark(truth, record)
    tally.counts["presses"] = stage.presses
    return Outcome(truth, record, tally.counts, tally.mishaps, stage.diary, habits, eye.table)


def simulate(folder: Path, options: Options, matches: int) -> Iterator[Counter[str]]:
    """Each match's counts. Those already in the folder from the same options are not replayed."""
    paths = [folder / f"match-{number:04}.json" for number in range(1, matches + 1)]
    check_folder(folder)
    kept = [_kept_counts(path, asdict(options)) for path in paths]
    for number, (path, counts) in enumerate(zip(paths, kept, strict=True), 1):
        if counts is None or not path.with_suffix(".mat").exists():
            outcome = simulate_match(options, number)
            counts = outcome.counts
            saved = {"options": asdict(options), "counts": counts, "mishaps": outcome.mishaps}
            write_whole(path, json.dumps(saved) + "\n")
            write_whole(path.with_suffix(".mat"), write_mat(outcome.record))
        yield counts


def _kept_counts(path: Path, options: object) -> Counter[str] | None:
    """None if that match has not been played. Raises UseError if its files are another's."""
    if not (path.exists() or path.with_suffix(".mat").exists()):
        return None
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (saved := json.loads(path.read_text()))["options"] == options:
            return Counter(saved["counts"])
    raise UseError(f"{path.parent} holds matches from other options: name another folder")
