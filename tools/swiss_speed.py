"""How long a Swiss takes to simulate, and to pair: `python -m tools.swiss_speed`."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from companion.club.server.event_editor import EventEditor, create_event
from companion.club.server.rows import Member
from companion.club.server.running_club import RunningClub
from companion.club.tournament.event import Outcome
from companion.club.tournament.plan import Plan


def _simulating(players, *options):
    command = [sys.executable, "-m", "companion", "club", "simulate", "--format", "swiss"]
    began = time.perf_counter()
    subprocess.run([*command, f"--players={players}", *options], capture_output=True, check=True)
    return time.perf_counter() - began


def _slowest_result(club, players, **plan):
    """Of those that end a round, until it is stored and the next round is called."""
    rng, slowest = Random(1), 0.0
    with club.changing() as store:
        members = [store.put_member(Member(None, f"Player {n}")) for n in range(players)]
        create_event(store, Plan(name="Swiss", format="swiss", seed="1", **plan))
        EventEditor(store, 1).enter(members)
    with club.changing() as store:
        EventEditor(store, 1).draw(club.snapshot.ratings)
    while due := (draw := club.snapshot.draw(1)).due:
        *others, last = (Outcome(f.key, *rng.sample(f.pair, 2), 7) for f in due)
        with club.changing() as store:
            store.put_event(1, replace(draw.event, outcomes=(*draw.event.outcomes, *others)))
        began = time.perf_counter()
        with club.changing() as store:
            EventEditor(store, 1).agreed_result(last)
        slowest = max(slowest, time.perf_counter() - began)
    return slowest


if __name__ == "__main__":
    for options in (), ("--lives=3",):
        small, large = (_simulating(players, *options) for players in (128, 512))
        print(f"simulate {' '.join(options)}: {small:.2f} s for 128, and {large:.2f} s for 512")
    for players, plan in (512, {}), (511, {}), (512, {"lives": 3}), (511, {"rounds": 30}):
        with tempfile.TemporaryDirectory() as scratch, RunningClub(Path(scratch)) as club:
            print(f"{players} players {plan}: {_slowest_result(club, players, **plan):.2f} s")
