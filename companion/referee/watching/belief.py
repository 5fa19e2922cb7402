"""Keeping the decoder abreast of the table. A press, the director or a restart outranks it."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.dialogue.events import CameraChanged
from companion.referee.following.decoder import Decoder
from companion.referee.following.history import GameTerms, History
from companion.referee.following.throws import Throw, pair_among
from companion.referee.match import facts
from companion.referee.match.state import BETWEEN_MATCHES, Phase
from companion.referee.reading import NOTHING_SEEN, Colour, Seating
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.rules.match import Player, Standing, Turn
from companion.rules.position import START


def _seatings(table: Table) -> list[Seating]:
    """With button dice, whose checkers are whose shows only in the moves."""
    if table.seating:
        return [table.seating]
    corners = range(4) if table.light_home_corner is None else [table.light_home_corner]
    colours = [table.colour_of_a] if table.real_dice else list(Colour)
    return [Seating(corner, colour) for corner in corners for colour in colours]


def _is_followed(table: Table) -> bool:
    """With real dice, a game may be joined without its start position."""
    waiting = table.phase is Phase.SET_UP and not table.real_dice
    return not (waiting or table.phase in BETWEEN_MATCHES)


def begin_again(ruling: Ruling, on_board: bool = False, thrown: bool = False) -> None:
    """From the table, and every way to fill in what it does not hold.

    Its position may be known to be `on_board`. Dice that have just been `thrown` are yet to play.
    """
    table, scene = ruling.table, ruling.table.belief.scene.from_now(thrown)
    if table.roll:
        # Whatever dice lie there stand for it, so that lifting them ends the turn.
        dice = pair_among([die for die, _ in scene.throws.lying])
        told = Throw(ruling.now, scene.board, dice, table.roll)
        scene = replace(scene, throws=replace(scene.throws, made=(told,)))
        if table.phase in (Phase.JUDGING, Phase.FLAGGED):
            scene = scene.pressed(0, table.phase_began)
    elif table.game.turns and table.real_dice and scene.time < 0:
        scene = scene.told(table.game.turns[-1].roll, ruling.now)  # those dice may still lie there
    terms = GameTerms(table.match.rules, table.game, table.real_dice)
    opening = table.phase is Phase.OPENING
    histories = [
        History.at(terms, scene, seating, player, START if opening else table.position, on_board)
        for seating in _seatings(table)
        for player in (Player if opening and table.real_dice else [table.player])
    ]
    if table.roll:
        histories = [history._replace(throw=0) for history in histories]
    elif thrown:
        histories = [history._replace(throws_used=0) for history in histories]
    decoder = Decoder.of(terms, scene, histories) if _is_followed(table) else None
    ruling.believe(scene=scene, decoder=decoder)


def _with_move_standing(decoder: Decoder) -> Decoder:
    """The players agree that the last move was illegal, so no history may say otherwise."""
    histories, last = (item.history for item in decoder.ranked), len(decoder.entries) - 1
    agreeing = [
        h
        for h in histories
        for e in h.entries[last:]
        if isinstance(e, Turn) and e.standing is Standing.ILLEGAL
    ]
    return Decoder.of(decoder.terms, decoder.scene, agreeing) if agreeing else decoder


def take_note(ruling: Ruling) -> None:
    """Of what has been decided other than from the decoder's own histories."""
    table, decisions = ruling.table, ruling.decided[ruling.noted :]
    scene, decoder, ruling.noted = table.belief.scene, table.belief.decoder, len(ruling.decided)
    outranked, on_board = decoder is None and _is_followed(table), False  # as after a restart
    for decision in decisions:
        if decision == CameraChanged(working=False):
            scene = scene.after(NOTHING_SEEN, ruling.now)
        if not isinstance(decision, facts.Fact) or isinstance(decision, facts.Aside):
            continue
        going_back = isinstance(decision, facts.Undone | facts.Rewound | facts.Placed)
        ruling.believe(putting_back=going_back, put_back=False)
        last = len(scene.throws.made) - 1
        in_play = decoder.best.throw_number if decoder and table.real_dice else last
        match decision:
            case facts.TurnEnded() if in_play >= 0:
                scene = scene.pressed(in_play, ruling.now)
            case facts.Played(after, Standing.UNVERIFIED) if after:
                outranked = on_board = True  # the box has been overruled
            case _ if table.real_dice:
                outranked = True
            case facts.Played(_, Standing.ILLEGAL) if decoder:
                decoder = _with_move_standing(decoder)
            case facts.Rolled() if table.game.entries:
                scene = scene.told(decision.roll, ruling.now)
            case facts.Played() if in_play >= 0:
                if not scene.throws.made[in_play].pressed:  # a closed-out player's turn
                    scene = scene.pressed(in_play, ruling.now)
            case facts.CubeTurned() | facts.GameEnded():
                pass  # with button dice the decoder follows only the checkers
            case _:
                outranked = True
    if (scene, decoder) != (table.belief.scene, table.belief.decoder):
        ruling.believe(scene=scene, decoder=decoder.after(scene) if decoder else None)
    if outranked:
        begin_again(ruling, on_board)
