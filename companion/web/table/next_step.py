"""What to do now, in a sentence, for players who are trying the table on its page."""

from __future__ import annotations

from companion.referee.dialogue.gestures import cube_button, play_button
from companion.referee.dialogue.menu import SIZES
from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.rules.cube import refuse_double
from companion.rules.match import Player
from companion.web.table.models import NextStep


def _step(text: str, *buttons: str) -> NextStep:
    return {"text": text, "buttons": buttons}


def _each_presses(table: Table, players: list[Player], purpose: str) -> NextStep:
    who = "Each player presses" if len(players) > 1 else f"{table.name(players[0])}: press"
    return _step(f"{who} PLAY {purpose}.", *(play_button(player) for player in players))


def _dialogue(table: Table) -> NextStep | None:
    if question := table.question:
        label = question.choices[table.dialogue.choice].label
        if table.dialogue.agreed is not None:
            return _each_presses(table, [table.dialogue.agreed.other], f"to agree to “{label}”")
        return _step(f"PLAY chooses “{label}”, and CUBE shows the next choice.", "play_a", "play_b")
    if offer := table.dialogue.resignation:
        purpose = f"to accept a {SIZES[offer.size]}, or CUBE to play on"
        return _each_presses(table, [offer.player.other], purpose)
    return None


def _move(table: Table) -> str:
    assert table.roll is not None
    colour = "light" if table.player is table.light_player else "dark"
    roll = f"{table.roll.high}-{table.roll.low}" if table.faces_read is None else "your roll"
    return f"{table.name(table.player)}: play {roll} with the {colour} checkers"


def _with_buttons(table: Table) -> NextStep:
    player = table.player if table.waiting_for is None else table.waiting_for
    name, play, cube = table.name(player), play_button(player), cube_button(player)
    match table.phase:
        case Phase.OPENING:
            waiting = [one for one in Player if table.opening_wanted(one)]
            return _each_presses(table, waiting, "to roll one die")
        case Phase.TO_ROLL if table.dialogue.agreed is not None:
            return _step(f"{name}: press CUBE again to double, or PLAY to roll.", cube)
        case Phase.TO_ROLL:
            may_double = refuse_double(table.match.rules, table.game, player) is None
            return _step(f"{name}: press PLAY to roll{', or CUBE to double' * may_double}.", play)
        case Phase.DOUBLED if table.dialogue.agreed is not None:
            return _step(f"{name}: press CUBE again to pass, or PLAY to take.", cube)
        case Phase.DOUBLED:
            return _step(f"{name}: press PLAY to take, or CUBE twice to pass.", play)
        case Phase.ROLLED:
            return _step(f"{_move(table)}, then press PLAY.", play)
        case Phase.FLAGGED:
            return _step(f"{name}: put the move right, then press PLAY.", play)
        case _:
            waiting = [one for one in Player if one is not table.dialogue.agreed]
            return _each_presses(table, waiting, "to confirm the score")


def _with_real_dice(table: Table) -> NextStep:
    name = table.name(table.player if table.waiting_for is None else table.waiting_for)
    match table.phase:
        case Phase.OPENING:
            return _step("Throw the dice: one for each player.", "throw")
        case Phase.TO_ROLL:
            return _step(f"{name}: throw the dice{' again' * bool(table.cocked)}.", "throw")
        case Phase.DOUBLED:
            return _step(f"{name}: take the cube, or set up the start position to pass.", "take")
        case Phase.ROLLED if table.clock:
            return _step(f"{_move(table)}, then press PLAY.", play_button(table.player))
        case Phase.ROLLED:
            return _step(f"{_move(table)}, then pick the dice up.", "pick-up")
        case Phase.FLAGGED:
            return _step(f"{name}: put the move right. It stands once the next dice are thrown.")
        case _:
            return _step("Set up the start position for the next game.", "start")


def next_step(table: Table) -> NextStep:
    """The `buttons` are the box's, or things to do at the board, such as `throw`."""
    if step := _dialogue(table):
        return step
    match table.phase:
        case Phase.NO_MATCH | Phase.MATCH_OVER | Phase.STARTING:
            return _step("Press PLAY for a new match.", "play_a", "play_b")
        case Phase.SEATING:
            return _step("The players press PLAY in the order in which the display names them.")
        case Phase.SET_UP:
            return _step("Set up the start position.", "start")
        case Phase.JUDGING:
            return _step(
                f"{table.dialogue.prompt.text}."
                if table.dialogue.prompt
                else "The box is checking."
            )
        case _:
            return _with_real_dice(table) if table.real_dice else _with_buttons(table)
