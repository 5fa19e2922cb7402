"""Games' beginnings and ends, as the board shows them."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.dialogue import events, menu
from companion.referee.following.decoder import Decoder
from companion.referee.following.endings import concessions, is_decided
from companion.referee.following.set_up import NEAR_START, SetUp, check_set_up
from companion.referee.following.throws import pair_among
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import Colour, Seating
from companion.referee.ruling import Ruling
from companion.referee.watching import record, verdicts
from companion.referee.watching.belief import begin_again
from companion.rules.match import Player, Standing, Turn

# Seconds in which a match's result can be changed.
_FINAL_AFTER, _GUESS_FINAL_AFTER = 20.0, 120.0
_JOINED_WITHIN = 6  # entries; a game that has made no sense by then is joined afresh
# The least chance of a smaller win, for playing on to mean it and not a new match: at the table,
# and in a recording, which is meant to hold one match.
_STILL_PLAUSIBLE = 0.1, 0.005
_HOME_COUNTS_AS = 2.5  # moves by a hand
_LONG_AFTER = 5.0  # seconds


def _check_set_up(ruling: Ruling, set_up: SetUp) -> None:
    table = ruling.table
    ready = table.phase is Phase.OPENING
    if ready and table.light_home_corner is None:
        return  # the players have overruled the box
    if set_up.problem is None:
        if not ready or table.light_home_corner != set_up.light_home_corner:
            ruling.decide(facts.SetUpSeen(set_up.light_home_corner))
            begin_again(ruling)
    elif table.belief.scene.board.in_view and table.dialogue.prompt != events.Prompted(
        set_up.problem
    ):
        ruling.reject_set_up(set_up.problem)


def with_buttons(ruling: Ruling) -> None:
    table, decoder = ruling.table, ruling.table.belief.decoder
    if table.phase in (Phase.SET_UP, Phase.OPENING):
        _check_set_up(ruling, check_set_up(table.belief.scene.board.places))
    elif (
        decoder
        and table.phase in IN_GAME
        and decoder.cleared
        and not table.dialogue.asked_if_cleared
    ):
        verdicts.swept(ruling)


def with_real_dice(ruling: Ruling) -> None:
    table, scene, decoder = ruling.table, ruling.table.belief.scene, ruling.table.belief.decoder
    set_up, throws = check_set_up(scene.board.places), scene.throws.made
    thrown = bool(throws) and throws[-1].time == scene.time
    no_game = decoder is None or decoder.jumbled_since or table.phase is Phase.SET_UP
    if set_up.problem is None or (thrown and set_up.wrong_by <= NEAR_START and no_game):
        _begin_game(ruling, set_up.light_home_corner, thrown)
    elif table.phase is Phase.SET_UP:
        _check_set_up(ruling, set_up)
        if decoder and len(decoder.entries) > _JOINED_WITHIN:
            begin_again(ruling)
    elif table.phase is Phase.TO_ROLL and _swap_colours_if_due(ruling):
        begin_again(ruling, on_board=True)


def _begin_game(ruling: Ruling, corner: int, thrown: bool) -> None:
    """The start position is on the board, or was before a first move that was missed."""
    table, decoder = ruling.table, ruling.table.belief.decoder
    if decoder and (table.phase in IN_GAME or table.phase is Phase.GAME_OVER):
        if len(table.game.entries) < 2 and table.game.result is None:
            if corner == table.light_home_corner:
                return  # an opening move is being tried, or has been taken back
            ruling.decide(facts.GameRewritten(0))
        else:
            if table.game.result is None:
                record.end_game(ruling, decoder)
            result = ruling.table.game.result
            if result is None or (result.inferred and not thrown):
                ruling.believe(decoder=decoder.set_up_anew())
                return  # it stays on the display, to be corrected, until play goes on
            _next_game(ruling, decoder, thrown)
    table = ruling.table
    if table.phase is Phase.MATCH_OVER:
        by_the_club = table.start is not None and table.start.ticket
        if (
            table.seed is not None
            and not by_the_club
            and not (table.real_dice and table.real_dice.recorded)
        ):
            ruling.decide(facts.MatchRequested(table.match.rules.length))
        ruling.believe(decoder=None)
    elif table.phase is Phase.SET_UP or (
        table.phase is Phase.OPENING and table.light_home_corner != corner
    ):
        ruling.decide(facts.SetUpSeen(corner))
        scene = table.belief.scene
        lying = any(throw.ended is None and throw.dice for throw in scene.throws.made[-1:])
        # Dice that were there while the checkers were set up are left over from the last game.
        fresh = lying and scene.throws.made[-1].time >= max(scene.board.moved_by)
        ruling.believe(scene=replace(scene, moves_from=(0, 0)))
        _swap_colours_if_due(ruling)
        begin_again(ruling, thrown=thrown or fresh)


def _next_game(ruling: Ruling, decoder: Decoder, playing_on: bool) -> None:
    """That play goes on shows that a concession did not end the match, if it need not have."""
    table, result = ruling.table, ruling.table.game.result
    assert table.real_dice is not None
    if playing_on and result and result.inferred and table.match.winner is not None:
        least, length = _STILL_PLAUSIBLE[table.real_dice.recorded], table.match.rules.length
        for chance, other in concessions(decoder.last_standing(), decoder.terms):
            if chance >= least and max(replace(table.game, result=other).score_after) < length:
                ruling.decide(facts.GameEnded(other))
                break
    ruling.decide(facts.NextGame() if ruling.table.match.winner is None else facts.MatchEnded())


def _swap_colours_if_due(ruling: Ruling) -> bool:
    """Players keep their seats, so the side from which a colour is moved says whose it is.

    Until the hands have shown that, it is taken to be the side of its home board.
    """
    table, side_of_a = ruling.table, ruling.table.belief.side_of_a
    (top, bottom), corner = table.belief.scene.moves_from, table.light_home_corner
    if corner is None:
        return False
    light_below = bottom - top + _HOME_COUNTS_AS * (1 if Seating(corner).place(1) >= 12 else -1) > 0
    side = int(light_below == (table.colour_of_a is Colour.LIGHT))
    due = side_of_a not in (None, side) and len(table.match.games) > 1
    if due:
        ruling.decide(facts.ColoursSwapped(), events.Noticed("You have swapped colours"))
    ruling.believe(side_of_a=side_of_a if due else side)
    return due


def on_waiting(ruling: Ruling) -> None:
    """A match's last result becomes final by itself, since there may be no button to press."""
    table, dice = ruling.table, ruling.table.real_dice
    if (
        table.phase is Phase.GAME_OVER
        and dice
        and not dice.recorded
        and table.match.winner is not None
    ):
        result = table.game.result
        to_confirm = (result and result.inferred) or (table.ticket and table.match.rests_on_a_guess)
        if ruling.now - table.phase_began >= (_GUESS_FINAL_AFTER if to_confirm else _FINAL_AFTER):
            ruling.decide(facts.MatchEnded())


def end_turn(ruling: Ruling) -> None:
    """With real dice, something shows that the turn is over, though its dice may still lie."""
    table, decoder = ruling.table, ruling.table.belief.decoder
    if not (decoder and table.real_dice and table.phase in IN_GAME):
        return
    if decoder.throw:
        scene = decoder.scene.pressed(decoder.best.throw_number, decoder.scene.time)
        decoder = decoder.after(scene).after(replace(scene, time=scene.time + _LONG_AFTER))
    last = decoder.entries[-1] if decoder.entries else None
    unmoved = (
        isinstance(last, Turn) and last.standing is Standing.ILLEGAL and last.after == last.before
    )
    if last and not (decoder.throw or unmoved):
        ruling.believe(decoder=decoder)
        record.write(ruling, decoder.entries, None)


def on_recording_end(ruling: Ruling) -> None:
    """A game that is decided gets its result, and an open one none."""
    table, decoder = ruling.table, ruling.table.belief.decoder
    if decoder and table.phase in IN_GAME and table.game.entries:
        if is_decided(decoder.last_standing(), decoder.terms):
            record.end_game(ruling, decoder)
        else:
            end_turn(ruling)


def overrule_cocked(ruling: Ruling, player: Player) -> None:
    if ruling.both_agree(player):
        lying = [die for die, _ in ruling.table.belief.scene.throws.lying]
        ruling.decide(menu.which_roll(pair_among(lying)))
