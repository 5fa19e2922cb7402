"""The manners of players whose dice the box rolls. They press, and answer what it asks."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from companion.referee.dialogue.events import Action, Choice
from companion.referee.dialogue.gestures import cube_button, play_button
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.table import Table
from companion.rules.cube import refuse_double
from companion.rules.match import Player, Result
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll
from companion.simulation.bodies import Bodies
from companion.simulation.handling import Handling
from companion.simulation.manners import GameCutShort, GaveUp
from companion.simulation.scene import CUBE_PAINT, Thing
from companion.simulation.truth import TrueTurn, Truth

_PATIENCE, _TRIES = 12.0, 12  # seconds for which they wait for the box, and times that they try
_BOTH_PLAY, _BOTH_CUBE = ([button(p) for p in Player] for button in (play_button, cube_button))


class Pressing:
    """`fumbles` says, at each roll, whether the opponent presses out of turn."""

    ignore_the_box = False

    def __init__(self, bodies: Bodies, handling: Handling) -> None:
        self._bodies, self._handling = bodies, handling
        self._stage, self._habits, self._rng = bodies.stage, bodies.habits, bodies.rng
        self.fumbles: Callable[[], bool] = lambda: False

    def begin_match(self, truth: Truth) -> None:
        self._truth = truth

    @property
    def _table(self) -> Table:
        return self._stage.eye.table

    def _press(self, *buttons: str, held: bool = False) -> None:
        seconds = self._rng.uniform(1.2, 2) if held else self._rng.uniform(0.07, 0.3)
        self._stage.press(buttons, seconds)

    def _until(self, done: Callable[[], bool], aim: str) -> Iterator[int]:
        """Counts the tries, with a glance at the display between them."""
        for attempt in range(_TRIES):
            if attempt and not done():
                self._bodies.wait(0.4, 1.3)
            if done():
                return
            yield attempt
        if not done():
            raise GaveUp(f"at {self._stage.now:.1f} s, in {self._table.phase}, trying to {aim}")

    def _intervene(self, why: str) -> None:
        self._stage.note("intervention")
        self._truth.interventions.append(f"at {self._stage.now:.1f} s: {why}")

    def _choose(self, player: Player, wanted: Callable[[Choice], bool]) -> bool:
        """False if the box offers no such answer."""
        question = self._table.question
        index = (
            next((n for n, c in enumerate(question.choices) if wanted(c)), -1) if question else -1
        )
        if question is None or index < 0:
            return False
        for _ in range((index - question.first) % len(question.choices)):
            self._press(cube_button(player))
            self._bodies.wait(0.15, 0.5)
        self._bodies.wait(0.5, 1)
        if self._table.question == question:
            self._press(play_button(player))
            if self._table.dialogue.agreed is player:
                self._press(play_button(player.other))
        return True

    def _play_on(self, player: Player) -> None:
        """Get rid of a question that came while they were busy."""
        for _ in self._until(lambda: not self._table.question, "dismiss a question"):
            self._stage.note("question dismissed")
            if not self._choose(player, lambda choice: choice.action is Action.RESUME):
                self._press("pause")

    def clear_away(self) -> None:
        for thing in self._stage.things:
            self._bodies.take(Player.A, thing)
        self._bodies.withdraw(Player.A)

    def _wait_while(self, phase: Phase) -> bool:
        """True if the box prompted them meanwhile, at which they clear the board."""
        until, prompted = self._stage.now + _PATIENCE, False
        while self._table.phase is phase and not self._table.question and self._stage.now < until:
            if self._table.dialogue.prompt and not prompted:
                prompted = True
                self._bodies.wait(0.4, 1.2)
                if self._table.phase is phase:
                    self.clear_away()
                    self._bodies.hands_off()
            self._stage.wait(0.1)
        return prompted

    def open_game(self) -> tuple[Player, Roll]:
        if self._table.phase is Phase.MATCH_OVER:
            raise GaveUp(f"at {self._stage.now:.1f} s, the box had ended the match")
        self._wait_while(Phase.SET_UP)
        for _ in self._until(lambda: self._table.phase is Phase.ROLLED, "open the game"):
            self._play_on(Player.A)
            self._wait_while(Phase.SET_UP)
            if self._table.phase is Phase.SET_UP:  # the box has named a point to put right
                self._handling.tidy_all(Player.A)
                self._bodies.hands_off()
                self._wait_while(Phase.SET_UP)
            if self._table.phase is Phase.SET_UP:
                self._intervene(f"the set-up was refused: {self._table.dialogue.prompt}")
                self._press(*_BOTH_CUBE)
            self._press(*_BOTH_PLAY)
        assert self._table.roll is not None
        return self._table.player, self._table.roll

    def begin_turn(self, player: Player, cube_is_theirs: bool) -> bool:
        if self._bodies.does(self._habits.clutter + self._habits.cup / 2):
            self._leave_something_lying(player)
        self._play_on(player)
        table = self._table
        to_roll = table.phase is Phase.TO_ROLL and table.player is player
        return to_roll and not refuse_double(table.match.rules, table.game, player)

    def _leave_something_lying(self, player: Player) -> None:
        """A cup, a die or a cube, in place of the last such thing."""
        rng, stage, spots = self._rng, self._stage, self._handling.spots
        for thing in stage.things:
            self._bodies.take(player, thing)
        things = (
            Thing(0, 0, rng.uniform(50, 70), stage.kit.frame, None),
            Thing(0, 0, 16, spots.paints[player], rng.randint(1, 6), rng.uniform(0, 3)),
            Thing(0, 0, 26, CUBE_PAINT, 0, rng.uniform(0, 3)),
        )
        if stood := spots.in_mid_field(rng.choice(things), rng.choice([-1, 1]), ()):
            stage.note("cup on the board" if stood.face is None else "clutter")
            self._bodies.set_down(player, stood)
        self._bodies.withdraw(player)

    def double(self, player: Player, value: int, taken: bool) -> bool:
        for _ in self._until(lambda: self._table.phase is not Phase.TO_ROLL, "double"):
            self._play_on(player)
            self._press(cube_button(player))
        self._bodies.think(player.other, 0.4 + self._bodies.about(3 * self._habits.thought))
        self._bodies.withdraw(player.other)
        for _ in self._until(lambda: self._table.phase is not Phase.DOUBLED, "answer a double"):
            self._play_on(player.other)
            self._press((play_button if taken else cube_button)(player.other))
        return True

    def roll(self, player: Player, number: int, closed_out: bool) -> Roll | None:
        def drawn() -> Roll | None:
            table = self._table
            if table.phase not in IN_GAME:
                self._intervene("the box ended the game too soon")
                raise GameCutShort
            if len(turns := table.game.turns) >= number:  # it skips a player who is closed out
                return turns[number - 1].roll
            return table.roll if table.phase is Phase.ROLLED and table.player is player else None

        for attempt in self._until(lambda: drawn() is not None, "roll"):
            self._play_on(player)
            self._press(play_button(player), held=attempt > 2)
        if self.fumbles():
            self._bodies.wait(1.5, 2)
            self._press(play_button(player.other))
        return drawn()

    def before_checker(self, turn: TrueTurn, last: bool) -> bool:
        return False

    def _is_over(self, turn: TrueTurn) -> bool:
        return self._table.phase not in IN_GAME or len(self._table.game.turns) >= turn.number

    def _ask_for_verdict(self, turn: TrueTurn) -> None:
        bodies, player = self._bodies, turn.player
        if bodies.does(0.5):
            self._handling.put_hit_checkers_down(player)
        bodies.withdraw(player)
        if not bodies.does(self._habits.late_hand, "press as the hand leaves"):
            bodies.arrive(player)
            self._stage.wait(bodies.about(0.3))
        self._play_on(player)
        if self._is_over(turn):
            return
        self._press(play_button(player))
        if self._table.phase is Phase.JUDGING and bodies.does(self._habits.early_press):
            bodies.wait(0.1, 0.6)
            if self._table.phase is Phase.JUDGING:
                self._stage.note("early press")
                self._press(play_button(player.other))
        turn.prompted |= self._wait_while(Phase.JUDGING)

    def _get_on(self, turn: TrueTurn, left: Position, heed_a_flag: bool) -> None:
        """Press whatever it takes for the turn to be over."""

        def fits(choice: Choice) -> bool:
            return choice.action is Action.BOARD_AFTER

        def done() -> bool:
            return self._is_over(turn) or (heed_a_flag and self._table.phase is Phase.FLAGGED)

        player = turn.player
        for _ in self._until(done, "end a turn"):
            table = self._table
            if table.question and left.win and self._award(player, left.win):
                self._intervene(f"asked who won after {turn}")
            elif table.question:
                self._intervene(f"asked {table.question.title!r} after {turn}")
                if not self._choose(player, fits):
                    self._choose(player, lambda choice: True)
            elif table.phase is Phase.FLAGGED:
                self._intervene(f"overruled a flag after {turn}")
                self._press(*_BOTH_CUBE)
            elif table.phase is Phase.JUDGING:
                self._intervene(f"went on with no verdict after {turn}")
                self._press(play_button(player), held=True)
            else:  # the press came too soon to count, or the box saw no move
                turn.prompted |= table.dialogue.prompt is not None
                self._press(play_button(player))
            turn.prompted |= self._wait_while(Phase.JUDGING)

    def end_turn(self, turn: TrueTurn) -> None:
        self._ask_for_verdict(turn)
        self._get_on(turn, turn.after, heed_a_flag=False)

    def end_illegally(self, turn: TrueTurn, slip: Position, legal: Position) -> Position:
        self._ask_for_verdict(turn)
        self._get_on(turn, slip, heed_a_flag=True)
        if self._table.phase is Phase.FLAGGED:
            turn.prompted = False  # that was about the slip
            self._bodies.wait(1, 5)
            if slip.shared_points() or not self._bodies.does(0.15):
                return legal
            self._press(play_button(turn.player.other), held=True)
            return slip if self._is_over(turn) else legal
        if not slip.shared_points():
            return slip
        # The players notice that themselves, and go by the box if they can.
        kept = [kept.after for kept in self._table.game.turns[turn.number - 1 : turn.number]]
        return next((r for r in legal_results(turn.before, turn.roll) if r in kept), legal)

    def _award(self, winner: Player, size: int) -> bool:
        wanted = Action.AWARD, winner, size
        return self._choose(winner, lambda c: (c.action, c.player, c.number) == wanted)

    def _resign_by_menu(self, loser: Player, size: int) -> None:
        for _ in self._until(lambda: self._table.phase not in IN_GAME, "resign"):
            if self._award(loser.other, size):
                continue
            self._play_on(loser)
            self._press("pause")
            self._choose(loser, lambda choice: choice.action is Action.RESIGN)
            if self._choose(loser, lambda c: (c.action, c.number) == (Action.OFFER, size)):
                self._bodies.wait(0.6, 2)
                self._press(play_button(loser.other))

    def resign(self, loser: Player, size: int) -> bool:
        told = self._bodies.does(0.6)
        if told:
            self._resign_by_menu(loser, size)
        return told

    def agree_result(self, result: Result, size: int, told: bool) -> None:
        if told and self._table.phase in IN_GAME:
            self._intervene("the end of the game was missed")
        until = self._stage.now + _PATIENCE / 2 * (not told)
        while self._table.phase in IN_GAME and not self._table.question and self._stage.now < until:
            self._stage.wait(0.2)
        self._resign_by_menu(result.winner.other, size)
        for _ in self._until(lambda: self._table.phase is not Phase.GAME_OVER, "agree the score"):
            self._bodies.wait(0.5, 2)
            self._play_on(result.winner)
            self._press(*_BOTH_PLAY)
