"""Each sight goes to the decoder, and then the table is brought into line with it."""

from __future__ import annotations

from companion.referee.dialogue import events, menu
from companion.referee.following.decoder import Decoder
from companion.referee.following.evidence import visible
from companion.referee.following.plays import position_on
from companion.referee.inputs import Sight
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import FULL_ROW, Reading
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.referee.watching import games, real_dice, verdicts
from companion.referee.watching.belief import begin_again, take_note
from companion.rules.match import Standing, Turn
from companion.rules.position import BAR


def watch(ruling: Ruling, sight: Sight | None) -> None:
    """After any input, of which the decisions so far are the outcome."""
    take_note(ruling)
    if sight:
        _see(ruling, sight)
    if sight and not (ruling.table.dialogue.asking or ruling.table.belief.putting_back):
        _follow(ruling)
    table = ruling.table
    if not table.dialogue.asking:
        if table.phase is Phase.JUDGING and table.belief.decoder:
            verdicts.judge_turn(ruling, table.belief.decoder)
        games.on_waiting(ruling)


def _see(ruling: Ruling, sight: Sight) -> None:
    table, belief, reading = ruling.table, ruling.table.belief, sight.reading
    if not table.real_dice and (reading.dice or reading.cubes):
        reading = Reading(reading.places, hands=reading.hands)  # those are only decoration
    scene = belief.scene.after(reading, min(sight.taken, ruling.now), sight.lag)
    decoder = belief.decoder.after(scene) if belief.decoder else None
    ruling.believe(scene=scene, decoder=decoder, second_look=False)
    if decoder and belief.putting_back:
        _wait_for_the_move(ruling, decoder)
    if table.question and decoder and table.real_dice and table.question.title != menu.PAUSED:
        thrown = len(scene.throws.made) > len(belief.scene.throws.made)
        # After a match's last game, no throw comes to dismiss a question about its last roll.
        over = table.question.title == menu.LAST_ROLL and (decoder.cleared or decoder.best.won)
        if thrown or over or scene.cube.moved_at > belief.scene.cube.moved_at:
            ruling.decide(events.Dismissed())  # the players have gone on without answering


def _wait_for_the_move(ruling: Ruling, decoder: Decoder) -> None:
    """Putting the checkers back is no play, and nor is lifting the dice or laying the roll out."""
    table, made = ruling.table, decoder.scene.throws.made
    thrown = any(not (t.lone or table.roll in t.rolls) for t in made[-1:])
    turn = verdicts.turn_in_play(table, decoder)
    played = turn and turn.standing is Standing.LEGAL and (turn.time or 0) > made[0].time
    if thrown or played or not table.position or table.position.closed_out:
        ruling.believe(putting_back=False)
    elif _shows_position(table):
        ruling.believe(put_back=True)
        begin_again(ruling, on_board=True)


def _shows_position(table: Table) -> bool:
    position, seat, places = table.position, table.movers_seating, table.belief.scene.board.places
    return (
        position is not None
        and seat is not None
        and all(
            min(seen, FULL_ROW) == min(due, FULL_ROW)
            for one, side in ((seat, position.mover), (seat.swapped(), position.opponent))
            for seen, due in zip(visible(places, one)[1:BAR], side[1:BAR], strict=True)
        )
    )


def _follow(ruling: Ruling) -> None:
    table, decoder = ruling.table, ruling.table.belief.decoder
    if table.board_wanted and table.phase is not Phase.JUDGING:
        if decoder and table.phase in IN_GAME and decoder.scene.board.in_view:
            position = position_on(decoder.scene, decoder.best._replace(player=table.player))
            if position and not position.win:
                ruling.decide(facts.Placed(position))
                begin_again(ruling, on_board=True)
        return
    (games.with_real_dice if table.real_dice else games.with_buttons)(ruling)
    table, decoder = ruling.table, ruling.table.belief.decoder
    if decoder is None or table.dialogue.asking or table.board_wanted:
        return
    illegal = (e for e in decoder.entries if isinstance(e, Turn) and e.standing is Standing.ILLEGAL)
    if all(turn in table.game.entries for turn in illegal) or verdicts.looked_twice(ruling):
        (real_dice.catch_up if table.real_dice else verdicts.revise_earlier)(ruling, decoder)
