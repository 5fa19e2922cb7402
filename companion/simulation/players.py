"""Two virtual players who play a match at their own pace, with either kind of dice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from companion.referee.reading import SEATINGS, Colour, Seating
from companion.rules.cube import cube_of, points_for, refuse_double
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Entry,
    Match,
    Player,
    Result,
    Standing,
    Turn,
)
from companion.rules.plays import legal_results
from companion.rules.position import OFF, START, Position, Roll, pips
from companion.simulation.bodies import Bodies
from companion.simulation.checkers import hinges_on_second_layer
from companion.simulation.handling import Carry, Handling
from companion.simulation.manners import GameCutShort, GaveUp, Manners
from companion.simulation.tactics import foregone_win, illegal_play, sensible_play
from companion.simulation.truth import TrueTurn, Truth

# The race lead from which they double, how readily, and how often a double is taken. With these
# they use the cube as in real matches: once a game, near turn 20, with half of the doubles taken.
_DOUBLING_LEAD, _DOUBLES, _TAKES = 1.1, 0.3, 0.52
_NEAR_THE_END = 7  # checkers off, from which no turn is hidden: the result must be in view
_SEEN_WITHIN = 0.5  # seconds that a box which is told nothing needs to see a move put right
_ANY_ROLL = Roll(2, 1)


class Finish(NamedTuple):
    """`told` says that the game's end was played out or pressed, and not only understood."""

    result: Result
    size: int
    told: bool


class Players:
    """`cheats` says, at each turn in view, whether it is to be ended on an illegal move."""

    def __init__(self, bodies: Bodies, handling: Handling, manners: Manners) -> None:
        self.stage, self.handling, self.manners = bodies.stage, handling, manners
        self._bodies, self._habits, self._rng = bodies, bodies.habits, bodies.rng
        self.cheats: Callable[[], bool] = lambda: False
        self.on_blackout: Callable[[bool], None] = lambda begins: None
        self._turns_hidden = 0
        self._slip: TrueTurn | None = None  # one that may yet come into view

    def play_match(self) -> Truth:
        """By the rules of the match that the box is ready for."""
        ready = self.stage.eye.table.match
        truth = self._truth = Truth(Match(ready.names, ready.rules))
        self._rules = ready.rules
        self.manners.begin_match(truth)
        self.handling.set_up(self._seat(Colour.LIGHT, self._bodies.does(0.5)))
        try:
            while truth.match.winner is None:
                self._game, self._turns = truth.match.next_game(), 0
                self._close_game(self._play_game())
        except GaveUp as reason:
            truth.gave_up = str(reason)
        return truth

    def _seat(self, colour: Colour, home_on_left: bool) -> Seating:
        """A's, with the home board on A's own side."""
        home = 12 * (self._bodies.sides[Player.A] > 0) + 11 * (not home_on_left)
        return next(seat for seat in SEATINGS if seat.colour is colour and seat.place(1) == home)

    def _next_seat(self) -> Seating:
        seat, does = self.handling.seats[Player.A], self._bodies.does
        swap = does(self._habits.swap_colours, "colours swapped")
        turn = does(self._habits.change_direction, "direction changed")
        home_on_left = (seat.place(1) % 12 == 0) != turn
        return self._seat(seat.colour.other if swap else seat.colour, home_on_left)

    def _enter(self, entry: Entry) -> None:
        self._game = replace(self._game, entries=(*self._game.entries, entry))

    def _play_game(self) -> Finish:
        bodies = self._bodies
        self.stage.wait(bodies.about(1 + self._habits.gap))
        player, opening = self.manners.open_game()
        turn = self._take_turn(player, START, opening)
        while not turn.after.win:
            player, position = player.other, turn.after.swapped()
            self.stage.wait(bodies.about(self._habits.gap))
            try:
                if not self._turns_hidden and (finish := self._before_rolling(player, position)):
                    return finish
                self._hide_or_show(player, position)
                roll = self.manners.roll(player, self._turns + 1, position.closed_out)
            except GameCutShort:
                result = self.stage.eye.table.game.result
                return Finish(result or Result(player, 1, Ending.RESIGNED), 1, told=True)
            turn = self._take_turn(player, position, roll)
        return self._won(player, turn.after.win, Ending.BORNE_OFF, turn.played)

    def _won(self, winner: Player, size: int, ending: Ending, told: bool) -> Finish:
        points = points_for(self._rules, cube_of(self._game), size)
        return Finish(Result(winner, points, ending), size, told)

    def _close_game(self, finish: Finish) -> None:
        truth = self._truth
        game = replace(self._game, result=finish.result)
        truth.match = replace(truth.match, games=(*truth.match.games, game))
        self.stage.note("game over")
        self._bodies.wait(0.5, 4)
        self._judge_view()
        if finish.told:
            self.manners.agree_result(*finish)
        self.manners.clear_away()
        if self._bodies.does(self._habits.talk * 10):
            self._talk(self._rng.choice(list(Player)))
        self.handling.set_up(self._next_seat() if truth.match.winner is None else None)
        if not finish.told:
            self.manners.agree_result(*finish)

    def _before_rolling(self, player: Player, position: Position) -> Finish | None:
        bodies, habits = self._bodies, self._habits
        if bodies.does(habits.concede) and (size := foregone_win(position.swapped(), self._rng)):
            self.stage.note("concession")
            return self._won(player.other, size, Ending.RESIGNED, self.manners.resign(player, size))
        allowed = not refuse_double(self._rules, self._game, player)
        in_time = self.manners.begin_turn(player, allowed)
        if (in_time or not self.manners.ignore_the_box) and bodies.does(habits.talk):
            bodies.think(player, bodies.about(2))
            self._talk(self._rng.choice(list(Player)))
            in_time = self.manners.begin_turn(player, allowed)
        lead = pips(position.opponent) / max(pips(position.mover), 1)
        if not (allowed and in_time and lead >= _DOUBLING_LEAD and bodies.does(_DOUBLES)):
            return None
        taken = bodies.does(_TAKES)
        bodies.think(player, bodies.about(2 * habits.thought))
        if not taken and bodies.does(habits.spoken_pass, "spoken double and pass"):
            bodies.withdraw(player)
            told = False
        else:
            self.stage.note("double taken" if taken else "double passed")
            bodies.withdraw(player)
            told = self.manners.double(player, cube_of(self._game).value * 2, taken)
        for caller, call in (
            (player, Call.DOUBLE),
            (player.other, Call.TAKE if taken else Call.PASS),
        ):
            self._enter(CubeAction(caller, call, cube_of(self._game).value_after(call)))
        if taken:
            return None
        if not told:
            self._truth.unseen_passes.add(len(self._truth.match.games) + 1)
        return self._won(player, 1, Ending.PASSED, told)

    def _hide_or_show(self, player: Player, position: Position) -> None:
        """Somebody may stand in the camera's way for a whole turn, or two."""
        bodies, off = self._bodies, max(position.mover[OFF], position.opponent[OFF])
        if self._turns_hidden:
            self.manners.begin_turn(player, False)
        elif (
            self.manners.ignore_the_box
            and off < _NEAR_THE_END
            and bodies.does(self._habits.hidden_turn, "hidden turn")
        ):
            bodies.hands_off()
            bodies.wait(0.4, 1.5)
            self._judge_view()
            self._turns_hidden = 1 + bodies.does(0.25)
            self.stage.black_out(True)
            self.on_blackout(True)

    def _disturb(self) -> None:
        """What happens round the table, at some time during the turn."""
        stage, bodies, habits = self.stage, self._bodies, self._habits
        bodies.fidget()
        if bodies.does(habits.bump, "bump"):
            stage.later(self._rng.uniform(0, 6), stage.bump)
        if bodies.does(habits.light_change, "light change"):
            stage.later(self._rng.uniform(0, 6), stage.change_light)
        if bodies.does(habits.lean_over, "leaning over"):
            begins = self._rng.uniform(0, 6)
            stage.later(begins, lambda: stage.black_out(True))
            stage.later(begins + self._rng.uniform(0.3, 2.5), lambda: stage.black_out(False))

    def _take_turn(self, player: Player, before: Position, roll: Roll | None) -> TrueTurn:
        self._turns += 1
        game, hidden = len(self._truth.match.games) + 1, self._turns_hidden > 0
        turn = TrueTurn(self.stage.now, player, roll or _ANY_ROLL, game, self._turns, before)
        turn.after = sensible_play(before, turn.roll, self._rng)
        turn.hidden, turn.thrown = hidden, roll is not None
        self._truth.turns.append(turn)
        if roll:
            self._disturb()
            self._play(turn)
        self._turns_hidden -= hidden
        if hidden and not self._turns_hidden:
            self._bodies.wait(0.2, 1.5)
            self.stage.black_out(False)
            self.on_blackout(False)
            self._bodies.wait(0.3, 1.5)
        standing = Standing.ILLEGAL if turn.stood else Standing.LEGAL
        self._enter(Turn(player, turn.roll, before, turn.after, standing, turn.began))
        return turn

    def _play(self, turn: TrueTurn) -> None:
        bodies, habits, handling, player = self._bodies, self._habits, self.handling, turn.player
        results = legal_results(turn.before, turn.roll)
        long = len(results) > 1 and bodies.does(habits.long_thought, "long thought")
        bodies.think(
            player, self._rng.uniform(6, 40) if long else 0.2 + bodies.about(habits.thought)
        )
        self._judge_view()
        forced_win = turn.after.win and all(result.win for result in results)
        if forced_win and bodies.does(habits.last_move_unplayed, "last move not played"):
            turn.played = False
            bodies.withdraw(player)
            return
        stacked = handling.checkers.stacked_at()
        if bodies.does(habits.trial_move):
            self._try_a_move(turn)
        cheating = not (turn.hidden or turn.before.closed_out) and self.cheats()
        if slip := cheating and illegal_play(turn.before, turn.roll, self._rng):
            self.stage.note(f"illegal move: {slip[1]}")
            self._move(turn, slip[0])
            stacked |= handling.checkers.stacked_at()
            turn.slip, turn.slip_stacked = slip[0], self._hinges(turn, slip[0], stacked)
            turn.after, self._slip = self.manners.end_illegally(turn, slip[0], turn.after), turn
            self.stage.note("illegal move stands" if turn.stood else "illegal move put right")
            if turn.stood:
                return
            self._judge_view()
        self._move(turn, turn.after)
        stacked |= handling.checkers.stacked_at()
        turn.stacked = bool(stacked) and self._hinges(turn, turn.after, stacked)
        if turn.slip:
            bodies.withdraw(player)
            bodies.arrive(player)
            turn.righted = self.stage.now + _SEEN_WITHIN * self.manners.ignore_the_box
        self.manners.end_turn(turn)

    def _hinges(self, turn: TrueTurn, result: Position, stacked: set[int]) -> bool:
        seat = self.handling.seats[turn.player]
        return hinges_on_second_layer(turn.before, turn.roll, result, seat, stacked)

    def _judge_view(self) -> None:
        """Before a checker is touched again: has the last slip been in view, with its dice?"""
        if (turn := self._slip) and turn.slip:
            seats, self._slip = self.handling.seats, None
            sides = (
                (seats[turn.player], turn.before.mover, turn.slip.mover),
                (seats[turn.player.other], turn.before.opponent, turn.slip.opponent),
            )
            turn.slip_in_view = turn.legible and not any(
                self.stage.unseen >> place & 1
                for seat, before, after in sides
                for point, place in enumerate(seat.places, 1)
                if before[point] != after[point]
            )

    def _carries(self, turn: TrueTurn, result: Position) -> list[Carry]:
        steps = legal_results(turn.before, turn.roll).get(result)
        if steps is not None and self.handling.position(turn.player) == turn.before:
            return self.handling.carries_of(turn.player, steps)
        return self.handling.carries_to(turn.player, result)

    def _move(self, turn: TrueTurn, result: Position, final: bool = True) -> None:
        bodies, habits, player = self._bodies, self._habits, turn.player
        carries, afresh = self._carries(turn, result), self.handling.position(player) == turn.before
        for index, carry in enumerate(carries):
            if index and bodies.does(habits.pause, "pause in a move"):
                bodies.think(player, bodies.about(habits.thought))
            lifted = self.manners.before_checker(turn, final and index == len(carries) - 1)
            # To lift the dice from a trial move and then wait would be to play it.
            if lifted and afresh and bodies.does(habits.pause):
                bodies.think(player, self._rng.uniform(0.2, 1.5))
            self.handling.carry(player, carry)
        if final and bodies.does(habits.square_up, "own checkers squared up"):
            self.handling.tidy(player, player)
        if final and bodies.does(habits.straighten_theirs, "opponent's checkers straightened"):
            self.handling.tidy(player, player.other)

    def _try_a_move(self, turn: TrueTurn) -> None:
        """It is looked at, and then taken back or turned into the move that is played."""
        bodies, rng = self._bodies, self._rng
        slip = illegal_play(turn.before, turn.roll, rng, tries=3) if bodies.does(0.4) else None
        self.stage.note("illegal trial move" if slip else "trial move")
        self._move(turn, slip[0] if slip else sensible_play(turn.before, turn.roll, rng), False)
        bodies.think(turn.player, rng.uniform(5, 30) if bodies.does(0.3) else bodies.about(2))
        if bodies.does(0.7):
            self._move(turn, turn.before, False)
            bodies.think(turn.player, bodies.about(self._habits.thought))

    def _talk(self, player: Player) -> None:
        """Set the board back by a turn or a few, perhaps show another play, and restore it."""
        bodies, handling = self._bodies, self.handling
        self._judge_view()
        self.stage.note("position set back")
        turn = self._truth.turns[-self._rng.randint(1, min(self._turns, 3))]
        shown = [turn.before, sensible_play(turn.before, turn.roll, self._rng)]
        for position in *shown[: self._rng.randint(1, 2)], None:
            for carry in handling.carries_to(turn.player, position or self._latest(turn.player)):
                handling.carry(player, carry)
            bodies.think(player, bodies.about(6 if position else 1))
        bodies.withdraw(player)

    def _latest(self, player: Player) -> Position:
        """The board as the last turn left it, from that player's side."""
        turn = self._truth.turns[-1]
        position = turn.after if turn.played else turn.before
        return position if turn.player is player else position.swapped()
