"""Cutting the power while the buttons are pressed, and finding on the disk all that was shown."""

from __future__ import annotations

import json
import math
import subprocess
import time
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random

from companion.referee.dialogue.events import NoticeExpired, Prompted
from companion.referee.dialogue.gestures import BUTTONS, play_button
from companion.referee.dialogue.menu import PAUSED
from companion.referee.inputs import Press
from companion.referee.machine import step
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.table import Table
from tests.soaks.vm.journal import DATA, UNIT, Event, frame_for, read_events, with_any_camera
from tests.soaks.vm.machine import Machine, oled_frames

_NO_CAMERA = '[camera]\\nsource = "/dev/video0"\\n'
_IN_START_UP, _NEW_MATCH = 0.2, 0.04  # the share of cuts, and of presses
# The service first makes sure that its data's folder exists. Opening a FIFO waits for a writer.
_HOLD = "/var/lib/hold"
_WAIT_AT_THE_DATA = (
    "import sys; sys.addaudithook(lambda event, details: "
    f"event == 'os.mkdir' and str(details[0]) == '{DATA}' and open('{_HOLD}').close())"
)


class LostError(AssertionError):
    pass


def _buttons(table: Table) -> list[str]:
    """Those for a turn, or for the way to a new match, which writes exports and backups."""
    dialogue = table.dialogue
    if question := dialogue.question:
        if question.title == PAUSED and question.choices[dialogue.choice].label != "New match":
            return ["cube_a"]
        return ["play_a" if dialogue.agreed is None else play_button(dialogue.agreed.other)]
    player = table.waiting_for
    return ["play_a", "play_b"] if player is None else [play_button(player)]


def _pictures(stored: Table) -> dict[bytes, Table]:
    """Of a stored state, with each menu, notice and prompt that can come up over it here."""
    found, waiting = {}, with_any_camera(stored)
    while waiting:
        table = waiting.pop()
        unhurried = replace(table.dialogue, last_press=None, asked_at=-math.inf)
        table = replace(table, dialogue=unhurried)
        if table.state == stored.state and table.dialogue not in found:
            found[table.dialogue] = table
            waiting += [table.after(NoticeExpired(), table.time), *with_any_camera(table)]
            if table.phase is Phase.JUDGING:  # until the camera is missed
                waiting.append(table.after(Prompted("Clear the board", True), table.time))
            # A turn may be passed by itself, just before a press that was meant for it.
            late = [] if table.question else ["play_a", "play_b"]
            for button in {*_buttons(table), *late, *["pause"] * (table.phase in IN_GAME)}:
                waiting.append(step(table, Press(*BUTTONS[button]), table.time, lambda n: 1)[0])
    return {frame_for(table): table for table in found.values()}


@dataclass
class Progress:
    """`past` is the journal as it was last read; the files in `shown` hold what was shown since."""

    past: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    def count(self, **more: int) -> None:
        self.counts = Counter(self.counts) + Counter(more)

    def check(self, events: list[Event]) -> None:
        """Each picture that reached the display must be that of a stored state, in order."""
        stored = [repr(event.fact) for event in events]
        if stored[: len(self.past)] != self.past:
            raise LostError("facts that were on the disk have gone or changed")
        since = events[max(len(self.past) - 1, 0) :]
        pictures, at = [_pictures(event.after) for event in since], 0
        frames = [frame for name in self.shown for frame in oled_frames(Path(name)) if any(frame)]
        for frame in frames:
            at = next((n for n in range(at, len(pictures)) if frame in pictures[n]), None)
            if at is None:
                raise LostError(f"a picture in {self.shown} was shown, and the disk lacks it")
        self.count(
            pictures=len(set(frames)), unshown_kept=bool(frames) and frames[-1] not in pictures[-1]
        )
        self.counts["rolls"] = sum(isinstance(event.fact, facts.Rolled) for event in events)
        self.counts["matches"] = sum(isinstance(event.fact, MatchStarted) for event in events)
        self.past, self.shown = stored, []


def _next_press(table: Table, rng: Random) -> str:
    if table.phase in IN_GAME and not table.question and rng.random() < _NEW_MATCH:
        return "pause"
    return rng.choice(_buttons(table))


def _play(machine: Machine, rng: Random) -> None:
    """Returns at the moment for the cut: before, during or after the last press is stored."""
    for _ in range(rng.randint(2, 9)):
        machine.run("sleep 0.4")  # until the last press is stored, or the next may choose Shut down
        stored = read_events(machine)[-1].after
        table = _pictures(stored).get(oled_frames(machine.header)[-1], stored)
        machine.press(_next_press(table, rng))
    time.sleep(10 ** rng.uniform(-2.3, 0.3))


class PowerCuts:
    """Each cut is followed by a whole boot, with everything on one disk."""

    name = "booted"

    def __init__(self, folder: Path, lying: bool = False) -> None:
        self._folder, self._lying = folder, lying
        self._own = folder / "runs" / (self.name + "-lying" * lying)
        self._disk, self._saved = self._own / "disk.img", self._own / "progress.json"

    def _prepare(self) -> None:
        subprocess.run(["cp", "--sparse=always", self._folder / "disk.img", self._disk], check=True)

    def _switch_on(self, header: Path) -> Machine:
        return Machine(self._folder, self._disk, header, lying=self._lying)

    def _hold(self, machine: Machine) -> None:
        """Leaves the disk mounted, and the service not yet at its journal."""
        machine.run(f"until touch {DATA}; do sleep 0.1; done")
        machine.run(f"grep -q video0 {DATA}/settings.toml || {{ {_configure(_NO_CAMERA)}; sync; }}")

    def _release(self, machine: Machine) -> None:
        assert not oled_frames(machine.header), "the journal was read too late to be sure of"

    def run(self, cuts: int) -> dict[str, int]:
        if not self._saved.exists():
            self._own.mkdir(parents=True, exist_ok=True)
            self._prepare()
            self._save(Progress())
        progress = Progress(**json.loads(self._saved.read_text()))
        while progress.shown or progress.counts.get("cuts", 0) < cuts:
            self._once(progress, last=progress.counts.get("cuts", 0) >= cuts)
            self._save(progress)
            print(f"  {self.name}: {dict(progress.counts)}", flush=True)
        return progress.counts

    def _save(self, progress: Progress) -> None:
        self._saved.write_text(json.dumps(asdict(progress) | {"counts": dict(progress.counts)}))

    def _once(self, progress: Progress, last: bool) -> None:
        number = progress.counts.get("cuts", 0)
        rng, header = Random(number), self._own / f"header-{time.time_ns()}.bin"
        with self._switch_on(header) as machine:
            self._hold(machine)
            progress.check(events := read_events(machine))
            progress.shown = [str(header)]
            self._save(progress)
            self._release(machine)
            if not last and number and rng.random() < _IN_START_UP:
                time.sleep(rng.uniform(0, 3))
                progress.count(cuts=1, in_start_up=1)
                return
            frames = machine.until("a picture", lambda: [*filter(any, oled_frames(header))], 0.2)
            if events and frames[0] not in _pictures(events[-1].after):
                # A change of match that was cut short is finished before anything is shown.
                assert events[-1].after.phase not in IN_GAME, "it resumed with another picture"
            if last:
                self._look_round(machine)
                progress.shown = []
            else:
                _play(machine, rng)
                progress.count(cuts=1)

    def _look_round(self, machine: Machine) -> None:
        assert machine.run(f"systemctl show -P NRestarts {UNIT}").strip() == "0"
        assert not machine.run(f"find {DATA} -name '*aside*' -o -name 'damaged*'")
        assert not machine.run(f"find {DATA} -path '*/matches/*' -empty ! -name '*.part'")


def _configure(settings: str) -> str:
    return f"printf '{settings}' >{DATA}/settings.toml"


class QuickPowerCuts(PowerCuts):
    """The data folder has a disk of its own, and that is the one which is cut.

    Emulating a boot and Python's imports takes minutes. So the machine is frozen once, just before
    the service first opens its data, and each start goes on from there: it checks and mounts the
    disk as the cut left it, and lets the service open it.
    """

    name = "resumed"

    def _prepare(self) -> None:
        subprocess.run(
            ["mke2fs", "-qF", "-t", "ext4", "-b", "4096", self._disk, "256M"], check=True
        )
        system, memory = self._frozen()
        if memory.exists():
            return
        subprocess.run(["cp", "--sparse=always", self._folder / "disk.img", system], check=True)
        with Machine(self._folder, self._disk, self._own / "header.bin", system) as machine:
            machine.run(f"until touch {DATA}; do sleep 0.1; done")
            machine.run(_configure(_NO_CAMERA + '[web]\\nlisten = "off"\\n'))
            machine.run(
                f"mkfifo -m 666 {_HOLD} && cd /opt/backgammon-companion/lib/*/site-packages"
            )
            machine.put("hold.pth", _WAIT_AT_THE_DATA.encode())
            machine.run(f"cd / && systemctl restart --no-block {UNIT}")
            machine.until("the display", lambda: oled_frames(machine.header))
            machine.run(f"pid=$(systemctl show -P MainPID {UNIT})")
            machine.run("until grep -qE 'partner|fifo' /proc/$pid/wchan; do sleep 0.2; done")
            machine.run("e2fsck -V; busybox tar --help; mount -V; blockdev --flushbufs /dev/vdb")
            machine.freeze(memory.with_suffix(".part"))
        memory.with_suffix(".part").rename(memory)

    def _frozen(self) -> tuple[Path, Path]:
        return self._folder / "runs/frozen.img", self._folder / "runs/frozen.memory"

    def _switch_on(self, header: Path) -> Machine:
        return Machine(self._folder, self._disk, header, *self._frozen(), self._lying)

    def _hold(self, machine: Machine) -> None:
        status, said = machine.attempt("e2fsck -p /dev/vdb")
        assert status <= 1, said
        machine.run(f"mount -o noatime /dev/vdb {DATA} && chown companion: {DATA}")

    def _release(self, machine: Machine) -> None:
        super()._release(machine)
        machine.run(f"exec 7>{_HOLD}")
