"""Two virtual players at a virtual table, and a tally of how the referee treats them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from companion.box.listeners import Listener
from companion.offline.scripted_box import FRAME
from companion.referee.dialogue.buttons import TOO_SOON_TO_HAVE_MOVED
from companion.referee.dialogue.events import Action, Prompted
from companion.referee.dialogue.gestures import cube_button, play_button
from companion.referee.match.facts import Flagged, NotMoved, Played
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import SEATINGS
from companion.referee.table import Decision, Table
from companion.rules.cube import refuse_double
from companion.rules.match import Player, Standing
from companion.rules.position import START, Position, Roll, pips
from companion.simulation.checkers import Checkers, Habits, hinges_on_second_layer
from companion.simulation.rig import Rig
from companion.simulation.scene import Arm, Scene, Thing
from companion.simulation.tactics import illegal_play, sensible_play

_LONGEST_WAIT = 12.0
# The race lead from which they double, how readily, and how often a double is taken. With these
# they use the cube as in real matches: once a game, near turn 20, with half of the doubles taken.
_DOUBLING_LEAD, _DOUBLES, _TAKES = 1.1, 0.3, 0.52


@dataclass
class Verdicts(Listener):
    """What the referee has said of the turn under way."""

    said: list[Played | Flagged | NotMoved] = field(default_factory=list)
    prompted: bool = False

    def fact(self, fact: Decision, before: Table) -> None:
        if isinstance(fact, Played | Flagged | NotMoved):
            self.said.append(fact)
        self.prompted |= isinstance(fact, Prompted) and before.phase is Phase.JUDGING


class Players:
    """`truth` holds every turn as it was really played; `mishaps` says what went wrong where."""

    def __init__(
        self, rig: Rig, verdicts: Verdicts, scene: Scene, habits: Habits, rng: Random
    ) -> None:
        self.rig, self.scene, self._verdicts, self._habits, self._rng = (
            rig,
            scene,
            verdicts,
            habits,
            rng,
        )
        self.checkers = Checkers(scene.kit, habits, rng)
        self.tally: Counter[str] = Counter()
        self.truth: list[tuple[Roll, Position]] = []
        self.stacked_turns: dict[int, bool] = {}
        self.mishaps: list[str] = []
        self.cheats: Callable[[], bool] = lambda: False
        self.fumbles: Callable[[], bool] = lambda: False
        self.on_mishap: Callable[[str], None] = lambda text: None
        self._things: list[Thing] = []
        self._seating = SEATINGS[0]  # of the player on turn, as is the position
        self._position = START
        self._stacked_before: set[int] = set()
        self._turns_before = 0

    def play_match(self) -> None:
        while self.rig.table.phase is not Phase.MATCH_OVER:
            self._open_game()
            while self.rig.table.phase in IN_GAME:
                if self.rig.table.phase is Phase.TO_ROLL:
                    self._double_or_roll()
                else:
                    self._take_turn()
            self.rig.advance(1)
            self.rig.press("play_a", "play_b")

    def _does(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _show(self, reaching: Player | None = None, seconds: float = 2 * FRAME) -> None:
        arm = (
            None if reaching is None else Arm.at_random(self.scene.kit, reaching * 2 - 1, self._rng)
        )
        self.rig.picture = self.scene.picture(self.checkers.all(), self._things, arm)
        self.rig.wait(seconds)

    def _wait_while(self, phase: Phase) -> None:
        began = self.rig.now
        while (
            self.rig.table.phase is phase
            and not self.rig.table.question
            and self.rig.now - began < _LONGEST_WAIT
        ):
            if self.rig.table.dialogue.prompt:  # asked to clear the board, or to straighten it
                self._things = []
            self._show(seconds=FRAME)

    def _mishap(self, kind: str, detail: object) -> None:
        self.tally[kind] += 1
        self.mishaps.append(f"turn {len(self.truth) + 1}: {kind}: {detail}")
        self.on_mishap(self.mishaps[-1])

    def _open_game(self) -> None:
        rig = self.rig
        seating_of_a = self._rng.choice(SEATINGS)
        self._things, self._position = [], START
        self.checkers.sweep()
        self.checkers.arrange(START, seating_of_a)
        self._show()
        self._wait_while(Phase.SET_UP)
        if rig.table.phase is Phase.SET_UP:
            self._mishap("set_ups_refused", rig.table.dialogue.prompt)
            rig.press("cube_a", "cube_b")
        self._seating = seating_of_a.swapped() if self._open_with_dice() else seating_of_a

    def _open_with_dice(self) -> Player:
        while self.rig.table.phase in (Phase.SET_UP, Phase.OPENING):
            self.rig.advance(1)
            self.rig.press("play_a", "play_b")
        return self.rig.table.player

    def _double_or_roll(self) -> None:
        rig, table, player = self.rig, self.rig.table, self.rig.table.player
        rig.advance(0.6)
        lead = pips(self._position.opponent) / max(pips(self._position.mover), 1)
        if rig.table.phase is not Phase.TO_ROLL:
            return
        if (
            lead < _DOUBLING_LEAD
            or refuse_double(table.match.rules, table.game, player)
            or not self._does(_DOUBLES)
        ):
            rig.press(play_button(player))
            return
        answer = (
            [play_button(player.other)] if self._does(_TAKES) else [cube_button(player.other)] * 2
        )
        for button in cube_button(player), cube_button(player), *answer:
            rig.press(button)
            rig.advance(1.2)

    def _disturb(self) -> None:
        habits, kit, rng = self._habits, self.scene.kit, self._rng
        if self._does(habits.bump):
            self.scene.bump(hard=self._does(0.15))
        if self._does(habits.light_change):
            self.scene.change_light()
        if self._does(habits.clutter):
            paint = rng.choice([(235.0, 235.0, 235.0), (30.0, 30.0, 170.0), (25.0, 25.0, 25.0)])
            kinds: list[tuple[float, int | None]] = [
                (16, rng.randint(1, 6)),
                (16, rng.randint(1, 6)),
                (26, 0),
                (58, None),
            ]
            self._things = [
                Thing(
                    rng.choice([-1, 1]) * rng.uniform(kit.bar / 2 + size, kit.half_width - size),
                    rng.uniform(-0.6, 0.6) * kit.diameter,
                    size,
                    paint,
                    face,
                    rng.uniform(0, 3),
                )
                for size, face in kinds
                if self._does(0.6 if face is not None else 0.25)
            ]

    def _move(self, result: Position, player: Player) -> bool:
        """Make the move and end the turn. True if it hinges on a second layer."""
        roll = self.rig.table.roll
        assert roll is not None
        if self.rig.table.dialogue.rolled_unasked:  # nobody reads a roll and plays it faster
            self.rig.advance(TOO_SOON_TO_HAVE_MOVED)
        self.checkers.arrange(result, self._seating)
        self._verdicts.said, self._verdicts.prompted = [], False
        self._clear_the_way()
        self._end_turn(player, self._does(self._habits.late_hand))
        self._wait_while(Phase.JUDGING)
        stacked = self._stacked_before | self.checkers.stacked_at()
        hinges = hinges_on_second_layer(self._position, roll, result, self._seating, stacked)
        self.stacked_turns[len(self.truth)] = hinges
        return hinges

    def _clear_the_way(self) -> None:
        """What lies where a checker goes is picked up."""
        self._things = [
            thing
            for thing in self._things
            if all(
                math.dist((c.x, c.y), (thing.x, thing.y))
                > thing.size * 0.75 + self.scene.kit.diameter / 2
                for c in self.checkers.all()
            )
        ]

    def _end_turn(self, player: Player, late: bool) -> None:
        rig = self.rig
        self._show(player, FRAME)
        self._show(self._rng.choice(list(Player)) if late else None, 4 * FRAME)
        rig.press(play_button(player))
        if late and rig.table.phase is Phase.JUDGING and self._does(self._habits.early_press):
            rig.press(play_button(player.other))

    def _take_turn(self) -> None:
        table, rng = self.rig.table, self._rng
        player, roll = table.player, table.roll
        assert roll is not None
        if self.fumbles():
            self.rig.advance(TOO_SOON_TO_HAVE_MOVED)
            self.rig.press(play_button(player.other))
        self._disturb()
        self._stacked_before, self._turns_before = self.checkers.stacked_at(), len(table.game.turns)
        if self._does(self._habits.trial_move):
            self.checkers.arrange(
                sensible_play(self._position, roll, Random(rng.random())), self._seating
            )
            self._show(seconds=4 * FRAME)
            self.checkers.arrange(self._position, self._seating)
        slip = illegal_play(self._position, roll, rng) if self.cheats() else None
        result = self._illegal_move(player, *slip) if slip else None
        if result is None:
            result = sensible_play(self._position, roll, rng)
            self._legal_move(player, result)
        self._note_turn(roll, result)
        if self._position.closed_out and self.rig.table.player is player:
            # The box has drawn dice for the player who cannot enter, and gone on.
            self._note_turn(self.rig.table.game.turns[-1].roll, self._position)
        if result.win and self.rig.table.phase in IN_GAME:
            self._mishap("interventions", "the end of the game was missed")
            self._resign(player.other)

    def _note_turn(self, roll: Roll, result: Position) -> None:
        self.truth.append((roll, result))
        self._position, self._seating = result.swapped(), self._seating.swapped()

    def _illegal_move(self, player: Player, result: Position, reason: object) -> Position | None:
        """Returns the result if it stood; None if it is to be taken back."""
        prefix = "stacked_" * self._move(result, player)
        self.tally[f"{prefix}illegal_turns"] += 1
        self.tally[f"illegal: {reason}"] += 1
        if self.rig.table.phase is Phase.FLAGGED:
            self.tally[f"{prefix}caught"] += 1
            self.rig.advance(2)
            if result.shared_points() or not self._does(0.15):
                return None
            self.rig.press(play_button(player.other), held=True)
            return None if self.rig.table.phase is Phase.FLAGGED else result
        self._mishap(
            f"{prefix}missed",
            f"{reason}, {self._position.id} to {result.id}, {self._verdicts.said[-1:]}",
        )
        self._get_on(player)
        if result.shared_points():  # the players notice that themselves, and go by the box
            result = self.rig.table.game.turns[-1].after or self._position
            self.checkers.arrange(result, self._seating)
        return result

    def _legal_move(self, player: Player, result: Position) -> None:
        prefix = "stacked_" * self._move(result, player)
        self.tally[f"{prefix}legal_turns"] += 1
        verdict = self._verdicts.said[0] if self._verdicts.said else None
        detail = f"{self._position.id} to {result.id}"
        if isinstance(verdict, Flagged | NotMoved):
            self._mishap(
                "false_alarms",
                f"{detail}, {verdict.fault.message if isinstance(verdict, Flagged) else verdict}",
            )
        elif verdict is None or verdict.standing is not Standing.LEGAL or self._verdicts.prompted:
            self.tally["stacked_prompts"] += bool(prefix) and self._verdicts.prompted
            self._mishap(
                f"{prefix}unsure",
                f"{detail}, {verdict and (verdict.standing.value, verdict.doubtful)}",
            )
        self._get_on(player)

    def _get_on(self, player: Player) -> None:
        """Press whatever it takes for the turn to be over."""
        rig = self.rig
        for _ in range(12):
            table = rig.table
            if (
                table.phase not in (Phase.ROLLED, Phase.JUDGING, Phase.FLAGGED)
                or table.player is not player
                or len(table.game.turns) > self._turns_before  # the opponent is closed out
            ):
                return
            self.tally["interventions"] += 1
            rig.advance(1)
            if table.question:
                self._choose(
                    Action.BOARD_AFTER if table.question.about_cleared_board else Action.PICK
                )
            elif table.phase is Phase.FLAGGED:
                rig.press("cube_a", "cube_b")
            else:
                rig.press(play_button(player), held=table.phase is Phase.JUDGING)
            self._wait_while(Phase.JUDGING)
        raise RuntimeError(f"the table is stuck in {rig.table.phase}")

    def _choose(self, action: Action, player: Player = Player.A) -> None:
        rig = self.rig
        assert rig.table.question is not None
        for _ in range([choice.action for choice in rig.table.question.choices].index(action)):
            rig.press(cube_button(player))
        rig.advance(0.6)
        rig.press(play_button(player))
        if rig.table.dialogue.agreed is player:
            rig.press(play_button(player.other))

    def _resign(self, loser: Player) -> None:
        self.rig.press("pause")
        self._choose(Action.RESIGN, loser)
        self._choose(Action.OFFER, loser)
        self.rig.press(play_button(loser.other))
