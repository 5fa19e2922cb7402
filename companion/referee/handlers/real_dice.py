"""Real dice and no presses: each still goes to the decoder, and games begin and end."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.dialogue import events, menu
from companion.referee.handlers.catch_up import catch_up, summary
from companion.referee.inputs import Sight
from companion.referee.judging.decoder.beam import Decoder
from companion.referee.judging.decoder.costs import TIME_FOR_A_TURN
from companion.referee.judging.decoder.endings import concessions, is_decided
from companion.referee.judging.decoder.history import GameTerms, History
from companion.referee.judging.decoder.stills import SeenThrow, Still
from companion.referee.judging.set_up import check_set_up, misplaced
from companion.referee.judging.throws import on_surface
from companion.referee.match import facts
from companion.referee.match.state import BETWEEN_MATCHES, IN_GAME, Phase
from companion.referee.reading import Reading, Seating
from companion.referee.ruling import Ruling
from companion.referee.table import Following, Table
from companion.rules.match import Player
from companion.rules.position import START

_CLEARED_AFTER = 3.0  # seconds for which a board must stay jumbled before the game is taken as over
_FINAL_AFTER, _INFERRED_FINAL_AFTER = (
    20.0,
    120.0,
)  # seconds in which a match's result can be changed
_JOINED_WITHIN = 6  # entries; a game that has made no sense by then is joined afresh
_NEAR_START = 10  # checkers more or fewer than at the start: about two turns' worth
# The least chance of a smaller win, for playing on to mean it and not a new match: at the table,
# and in a recording, which is meant to hold one match.
_STILL_PLAUSIBLE = 0.1, 0.005


def _histories(table: Table, still: Still) -> tuple[History, ...]:
    """What the table holds, and every way to fill in what it does not."""
    corners = range(4) if table.light_home_corner is None else [table.light_home_corner]
    seatings = (
        [table.seating] if table.seating else [Seating(c, table.colour_of_a) for c in corners]
    )
    players = list(Player) if table.phase is Phase.OPENING else [table.player]
    position = START if table.phase is Phase.OPENING else table.position
    used, throw = still.throw.number if still.throw else 0, None
    if table.roll:
        dice = still.throw.dice if still.throw and still.lying and table.lying else ()
        throw = SeenThrow.known(table.roll, table.time, dice)
    certain, game = len(table.game.entries), table.game
    return tuple(
        History(
            game,
            seating,
            player,
            position,
            doubtful=table.doubtful,
            throw=throw,
            used=used,
            certain=certain,
        )
        for seating in seatings
        for player in players
    )


def _decoder(table: Table, reading: Reading) -> Decoder:
    """A press, the director or a restart outranks the camera: the decoder then starts afresh."""
    following = table.following
    if following and following.shown == summary(table):
        astray = len(following.decoder.best.game.entries) > _JOINED_WITHIN
        if not (astray and table.phase is Phase.SET_UP):
            return following.decoder
    if following:
        still = following.decoder.still
    else:
        lying = Still(-1, 0, reading).followed_by(replace(reading, dice=table.lying), 0, 0, False)
        still = replace(lying, number=0, cube=None)
    assert table.real_dice is not None
    terms = GameTerms(table.match.rules, table.real_dice)
    return Decoder(terms, _histories(table, still), still, len(table.game.entries))


def _keep(
    ruling: Ruling, decoder: Decoder, look_at: float | None = None, second_look: bool = False
) -> None:
    following = Following(decoder, summary(ruling.table), look_at, second_look)
    ruling.table = replace(ruling.table, following=following)


def _new_game_corner(decoder: Decoder, still: Still) -> int | None:
    """Light's home corner, if the still shows a game beginning. Its first turns may be missed."""
    set_up, best = check_set_up(still.reading), decoder.best
    if set_up.problem is None:
        return set_up.light_home_corner
    start = misplaced(still.reading, Seating(set_up.light_home_corner), START)
    if not still.thrown or start > _NEAR_START:
        return None
    if (
        best.position
        and misplaced(still.reading, best.seat(best.player), best.position) <= start + _NEAR_START
    ):
        return None
    return set_up.light_home_corner


def on_sight(ruling: Ruling, sight: Sight) -> None:
    table, reading, following = ruling.table, sight.reading, ruling.table.following
    decoder = _decoder(table, reading)
    restarted = following is None or following.decoder is not decoder
    second_look = following is not None and following.second_look and not restarted
    pressed = table.phase is Phase.JUDGING and sight.taken >= table.phase_began
    due = (
        following is not None and following.look_at is not None and ruling.now >= following.look_at
    )
    again = sight.again or (reading == decoder.still.reading and sight.hidden < TIME_FOR_A_TURN)
    if again and not (pressed or second_look or due or restarted):
        _show(ruling, decoder, following.look_at if following else None, confirmed=True)
        return
    time, hidden = ruling.now, sight.hidden
    if sight.again and second_look and decoder.previous:
        time, hidden, pressed = decoder.still.time, decoder.still.hidden, decoder.still.pressed
        decoder = decoder.previous
    still = decoder.still.followed_by(reading, time, hidden, pressed)
    if (
        (still.thrown or still.cube_moved)
        and table.question
        and table.question.title != menu.PAUSED
    ):
        ruling.decide(events.Dismissed())  # the players have gone on without answering
    if (corner := _new_game_corner(decoder, still)) is not None and not _is_paused(ruling.table):
        decoder = _begin_game(ruling, decoder, corner, still)
    if ruling.table.phase in BETWEEN_MATCHES:
        _keep(ruling, replace(decoder, still=still))
        return
    decoder = decoder.after(still)
    cleared = any(history.game.result for history in decoder.histories[1:])
    look_at = ruling.now + _CLEARED_AFTER if cleared and not due else None
    _show(ruling, decoder, look_at, confirmed=second_look)


def _is_paused(table: Table) -> bool:
    return bool(table.dialogue.asking)


def _show(ruling: Ruling, decoder: Decoder, look_at: float | None, confirmed: bool) -> None:
    question = ruling.table.question
    if question and question.title == menu.LAST_ROLL and decoder.best.over:
        ruling.decide(events.Dismissed())  # after a match's last game, no throw comes to do that
    if _is_paused(ruling.table) or ruling.table.phase in BETWEEN_MATCHES:
        _keep(ruling, decoder, look_at)
        return
    wanted = catch_up(ruling, decoder, confirmed)
    _keep(ruling, decoder, wanted.look_at or look_at, wanted.second_look)


def _begin_game(ruling: Ruling, decoder: Decoder, corner: int, still: Still) -> Decoder:
    """The start position is on the board. Returns the decoder that is to take that still."""
    table = ruling.table
    if table.phase in IN_GAME or table.phase is Phase.GAME_OVER:
        if len(decoder.best.game.entries) < 2 and table.game.result is None:
            if corner == table.light_home_corner and not (table.game.entries and still.thrown):
                return decoder  # an opening move is being tried, or has been taken back
            ruling.decide(facts.GameRewritten(0))
        else:
            decoder = _end_game(ruling, decoder)
            result = ruling.table.game.result
            if result and result.inferred and not still.thrown:
                return decoder  # it stays on the display, to be corrected, until play goes on
            _next_game(ruling, decoder.best, playing_on=still.thrown)
    table = ruling.table
    if table.phase is Phase.MATCH_OVER:
        by_the_club = table.start is not None and table.start.ticket
        if table.seed is not None and not by_the_club and not decoder.terms.dice.recorded:
            ruling.decide(facts.MatchRequested(table.match.rules.length))
    elif table.phase is Phase.SET_UP or (
        table.phase is Phase.OPENING and table.light_home_corner != corner
    ):
        ruling.decide(facts.SetUpSeen(corner))
    if ruling.table.phase is not Phase.OPENING or not ruling.decided:
        return decoder
    return replace(decoder, histories=_histories(ruling.table, decoder.still), given=0)


def _end_game(ruling: Ruling, decoder: Decoder) -> Decoder:
    decoder = decoder.ended(ruling.now)
    catch_up(ruling, decoder, confirmed=True)
    return decoder


def _next_game(ruling: Ruling, last: History, playing_on: bool) -> None:
    """That play goes on shows that a concession did not end the match, if it need not have."""
    table, result = ruling.table, ruling.table.game.result
    assert table.real_dice is not None
    if playing_on and result and result.inferred and table.match.winner is not None:
        least, length = (
            _STILL_PLAUSIBLE[table.real_dice.recorded],
            table.match.rules.length,
        )
        for chance, other in concessions(last, table.match.rules):
            if chance >= least and max(replace(table.game, result=other).score_after) < length:
                ruling.decide(facts.GameEnded(other))
                break
    ruling.decide(facts.NextGame() if ruling.table.match.winner is None else facts.MatchEnded())


def on_waiting(ruling: Ruling) -> None:
    """A match's last result becomes final by itself, since there may be no button to press."""
    table, result = ruling.table, ruling.table.game.result
    assert table.real_dice is not None
    if table.phase is not Phase.GAME_OVER or table.match.winner is None or table.real_dice.recorded:
        return
    to_confirm = (result and result.inferred) or (table.ticket and table.match.rests_on_a_guess)
    patience = _INFERRED_FINAL_AFTER if to_confirm else _FINAL_AFTER
    if ruling.now - table.phase_began >= patience:
        ruling.decide(facts.MatchEnded())


def end_turn(ruling: Ruling) -> None:
    """Something shows that the turn is over, though its dice may still lie."""
    table = ruling.table
    if table.following and table.phase in IN_GAME and table.following.shown == summary(table):
        decoder = table.following.decoder
        still = decoder.still.followed_by(decoder.still.reading, ruling.now, 0, pressed=True)
        catch_up(ruling, decoder := decoder.after(still), confirmed=True)
        if ruling.table.flag:
            ruling.conclude(ruling.table.flag.stands)
        _keep(ruling, decoder)


def on_recording_end(ruling: Ruling) -> None:
    """A game that is decided gets its result, and an open one none."""
    table = ruling.table
    if table.following is None or table.phase not in (*IN_GAME, Phase.GAME_OVER):
        return
    decoder = _decoder(table, table.following.decoder.still.reading)
    if is_decided(decoder.best, table.match.rules):
        _keep(ruling, _end_game(ruling, decoder))
    elif decoder.best.open or table.flag:
        end_turn(ruling)


def overrule_cocked(ruling: Ruling, player: Player) -> None:
    if ruling.both_agree(player):
        dice = sorted(ruling.table.lying, key=lambda die: die not in on_surface([die]))[:2]
        ruling.decide(menu.which_roll(dice))
