"""How things stand and what is to be done now, in a sentence or two, for the pages."""

from __future__ import annotations

from companion.referee.dialogue.gestures import cube_button, play_button
from companion.referee.dialogue.menu import SIZES
from companion.referee.match.state import Phase
from companion.referee.table import Table
from companion.rules.match import Call, Ending, Player
from companion.web.table.models import NextStep

_BOTH = "play_a", "play_b"


def _step(text: str, *buttons: str) -> NextStep:
    return {"text": text, "buttons": buttons}


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * (words[-1:] not in ".?")


def _waiting(table: Table) -> list[str]:
    return [play_button(player) for player in Player if player is not table.dialogue.agreed]


def _dialogue(table: Table) -> NextStep | None:
    if question := table.question:
        if (agreed := table.dialogue.agreed) is None:
            return _step(_sentence(question.title), *_BOTH)
        label = question.choices[table.dialogue.choice].label
        return _step(f"{table.name(agreed.other)} must agree to “{label}”.", *_waiting(table))
    if offer := table.dialogue.resignation:
        text = f"{table.name(offer.player)} offers to resign a {SIZES[offer.size]}."
        return _step(text, play_button(offer.player.other))
    return None


def _seating(table: Table) -> NextStep:
    assert table.booking is not None
    names, first = table.booking.names, table.dialogue.agreed is None
    text = f"The club calls {names[0]} and {names[1]}. On which side does {names[not first]} sit?"
    return _step(text)


def _opening(table: Table) -> NextStep:
    waiting = [player for player in Player if table.opening_wanted(player)]
    tie = f"Both rolled {table.opening[0]}. " * (None not in table.opening)
    if table.real_dice:
        return _step(f"{tie}Throw the dice: one for each player.", "throw")
    who = "Each player" if len(waiting) > 1 else table.name(waiting[0])
    return _step(f"{tie}{who} rolls one die.", *map(play_button, waiting))


def _in_game(table: Table) -> NextStep:
    player = table.player if table.to_act is None else table.to_act
    name, real = table.name(player), table.real_dice is not None
    again = cube_button(player) if table.dialogue.agreed is not None else play_button(player)
    if table.board_wanted:
        return _step("The position is being read from the board.")
    if table.phase is Phase.TO_ROLL:
        cocked = f"Cocked: {_sentence(table.cocked)} " if table.cocked else ""
        text = f"{cocked}{name} to roll{' again' * bool(cocked)}."
        return _step(text, "throw" if real else again)
    if (offer := table.cube.offer) and table.phase is Phase.DOUBLED:
        verb = "doubles" if offer.call is Call.DOUBLE else f"{offer.call}s"
        text = f"{table.name(offer.player)} {verb} to {offer.value}. {name} to take or pass."
        return _step(text, "take" if real else again)
    if table.phase is Phase.FLAGGED:
        stands = " It stands once the next dice are thrown." * real
        return _step(f"{name} to put the move right.{stands}", *[play_button(player)] * (not real))
    if table.phase is Phase.JUDGING or table.roll is None:
        return _step("The box is checking the move.")
    roll = f"{table.roll.high}-{table.roll.low}" if table.faces_read is None else "the roll"
    ends = "pick-up" if real and not table.clock else play_button(player)
    return _step(f"{name} to play {roll}.", ends)


def result_words(table: Table) -> str | None:
    """Who has won the game that has just ended, or the match."""
    result, match = table.game.result, table.match
    if table.phase is Phase.MATCH_OVER and match.winner is not None:
        score = "{} to {}".format(*sorted(match.score, reverse=True))
        return f"{table.name(match.winner)} wins the match, {score}."
    if table.phase is not Phase.GAME_OVER or result is None:
        return None
    size = result.points // table.cube.value
    how = {Ending.PASSED: "as the double was passed", Ending.TIME: "on time"}.get(result.ending)
    won = f"{table.name(result.winner)} wins {result.points} point{'s' * (result.points > 1)}"
    won += f" {how}" if how else f" with a {SIZES[size]}" if size in (2, 3) else ""
    return (
        won + ", and the match" * (match.winner is not None) + ", it seems" * result.inferred + "."
    )


def _in_phase(table: Table) -> NextStep:
    match table.phase:
        case Phase.NO_MATCH | Phase.MATCH_OVER | Phase.STARTING:
            return _step("The table is free for a new match.", *_BOTH)
        case Phase.SEATING:
            return _seating(table)
        case Phase.SET_UP:
            return _step("Set up the start position.", "start")
        case Phase.OPENING:
            return _opening(table)
        case Phase.GAME_OVER if table.real_dice and table.match.winner is None:
            return _step("Set up the start position for the next game.", "start")
        case Phase.GAME_OVER:
            return _step("Both players confirm the score.", *_waiting(table))
        case _:
            return _in_game(table)


def next_step(table: Table) -> NextStep:
    """The `buttons` are the box's, or things to do at the board, such as `throw`."""
    step, dialogue = _dialogue(table) or _in_phase(table), table.dialogue
    if table.board_to_restore:
        step = _step(f"Put the checkers as shown. Then: {step['text']}", "back")
    said = dialogue.notice or (None if dialogue.asking else dialogue.prompt)
    if said and _sentence(said.text) != step["text"]:
        step["text"] += f" {_sentence(said.text)}"
    return step
