"""What each button does in each phase."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from companion.referee.dialogue import events, menu, new_match
from companion.referee.dialogue.events import BadPress
from companion.referee.inputs import BothPressed, Key, Press, Stuck
from companion.referee.match import facts
from companion.referee.match.state import Phase
from companion.referee.ruling import Ruling
from companion.referee.watching import games, verdicts
from companion.rules.cube import Refusal, redouble
from companion.rules.match import Call, Ending, Player
from companion.rules.terms import Policy

# Seconds: a repeat this soon is a reflex, and so is an answer this soon after a double, or after
# a question that no press has asked for.
REPEAT, TOO_SOON_TO_ANSWER = 0.5, 1.0
# A player who presses this soon after the box has rolled for them meant to roll.
TOO_SOON_TO_HAVE_MOVED = 1.5


def _new_match(ruling: Ruling, player: Player, held: bool) -> None:
    ruling.decide(menu.match_length(ruling.table))


def _take_seat(ruling: Ruling, player: Player, held: bool) -> None:
    """The players press in the order in which the display names them."""
    if ruling.both_agree(player):
        ruling.decide(facts.SeatsTaken(first=player.other))


def _leave_seat(ruling: Ruling, player: Player, held: bool) -> None:
    if ruling.table.dialogue.agreed is not None:
        ruling.decide(events.Dismissed())


def _play_before_set_up(ruling: Ruling, player: Player, held: bool) -> None:
    if ruling.table.camera_working:
        ruling.refuse("Set up first. Both CUBE: start anyway")
    else:
        ruling.decide(facts.SetUpSeen(None))
        _opening_die(ruling, player, held)


def _overrule_set_up(ruling: Ruling, player: Player, held: bool) -> None:
    if ruling.both_agree(player):
        ruling.decide(facts.SetUpSeen(None))


def _opening_die(ruling: Ruling, player: Player, held: bool) -> None:
    table = ruling.table
    if table.real_dice:
        ruling.decide(menu.which_roll())
    elif table.opening_wanted(player):
        ruling.decide(facts.OpeningDie(player, ruling.dice(table.dice_drawn)))
    else:
        ruling.bad_press(BadPress.OUT_OF_TURN, f"{table.name(player)} has rolled already")


def _double_at_opening(ruling: Ruling, player: Player, held: bool) -> None:
    ruling.refuse(Refusal.OPENING, "NO DOUBLE")


def _has_turn(ruling: Ruling, player: Player) -> bool:
    if player is not ruling.table.player and ruling.table.closed_out:
        ruling.skip_closed_out_turn()
    return player is ruling.table.player


def _roll(ruling: Ruling, player: Player, held: bool) -> None:
    if ruling.table.board_wanted and ruling.table.camera_working and not held:
        ruling.refuse("Clear the board, or hold PLAY")
    elif _has_turn(ruling, player):
        if ruling.table.real_dice:
            ruling.decide(menu.which_roll())
        else:
            ruling.roll()
    else:
        ruling.bad_press(
            BadPress.OUT_OF_TURN, f"Out of turn: {ruling.table.name(player.other)} rolls"
        )


def _double(ruling: Ruling, player: Player, held: bool) -> None:
    if not _has_turn(ruling, player):
        ruling.refuse("Only on your own turn", "NO DOUBLE")
        return
    if refusal := ruling.table.why_no_double():
        ruling.refuse(refusal, "NO DOUBLE")
    elif ruling.table.dialogue.agreed is player:
        ruling.turn_cube(player, Call.DOUBLE)
    else:
        ruling.decide(events.Agreed(player))


def _may_answer(ruling: Ruling, player: Player) -> bool:
    table = ruling.table
    if player is not table.waiting_for:
        ruling.bad_press(BadPress.TOO_EARLY, f"{table.name(player.other)} has not answered")
        return False
    return ruling.now - table.phase_began >= TOO_SOON_TO_ANSWER


def _take(ruling: Ruling, player: Player, held: bool) -> None:
    if not _may_answer(ruling, player):
        return
    cube = ruling.table.cube
    assert cube.offer is not None
    rules = ruling.table.match.rules
    if held and (call := redouble(rules, cube)):
        ruling.turn_cube(player, call)
    elif held and rules.money:
        what = "beavers" if cube.offer.call is Call.DOUBLE else "more redoubles"
        ruling.refuse(f"No {what} in this game", "NO DOUBLE")
    else:
        ruling.turn_cube(player, Call.TAKE)


def _pass(ruling: Ruling, player: Player, held: bool) -> None:
    if not _may_answer(ruling, player):
        return
    if ruling.table.dialogue.agreed is not player:
        ruling.decide(events.Agreed(player))
    else:
        ruling.turn_cube(player, Call.PASS)


def _end_turn(ruling: Ruling, player: Player, held: bool) -> None:
    table = ruling.table
    if player is not table.player:
        ruling.bad_press(BadPress.TOO_EARLY, f"{table.name(player.other)} has not finished")
    elif (
        not table.dialogue.rolled_unasked
        or ruling.now - table.phase_began >= TOO_SOON_TO_HAVE_MOVED
    ):
        ruling.decide(facts.TurnEnded())


def _show_position(ruling: Ruling, player: Player, held: bool) -> None:
    if ruling.table.position:
        ruling.decide(events.PositionShown())


def _play_while_judging(ruling: Ruling, player: Player, held: bool) -> None:
    table = ruling.table
    if player is not table.player and not (table.dialogue.roll_queued or held or table.real_dice):
        ruling.decide(events.RollQueued())
    elif held and table.dialogue.prompt:
        verdicts.go_on(ruling)


def _play_when_flagged(ruling: Ruling, player: Player, held: bool) -> None:
    table = ruling.table
    assert table.flag is not None
    if player is table.player:
        ruling.decide(facts.TurnEnded())
    elif not held:
        ruling.bad_press(BadPress.TOO_EARLY, f"{table.name(table.player)}'s move is illegal")
    elif table.policy is Policy.CORRECT or table.flag.why_it_cannot_stand:
        ruling.refuse("It must be corrected")
    else:
        ruling.conclude(table.flag.stands)


def _overrule(ruling: Ruling, player: Player, held: bool) -> None:
    flag = ruling.table.flag
    assert flag is not None
    if ruling.both_agree(player):
        ruling.conclude(flag.overruled)


def _confirm_score(ruling: Ruling, player: Player, held: bool) -> None:
    if not ruling.both_agree(player):
        return
    if (result := ruling.table.game.result) and result.inferred:
        ruling.decide(facts.GameEnded(replace(result, inferred=False)))
    match = ruling.table.match
    ended = facts.MatchEnded(confirmed=match.rests_on_a_guess)
    ruling.decide(facts.NextGame() if match.winner is None else ended)


def _correct_result(ruling: Ruling, player: Player, held: bool) -> None:
    if (result := ruling.table.game.result) and result.inferred:
        ruling.decide(menu.cleared_board(ruling.table))


_HANDLERS: dict[tuple[Phase, Key], Callable[[Ruling, Player, bool], None]] = {
    (Phase.NO_MATCH, Key.PLAY): _new_match,
    (Phase.MATCH_OVER, Key.PLAY): _new_match,
    (Phase.SEATING, Key.PLAY): _take_seat,
    (Phase.SEATING, Key.CUBE): _leave_seat,
    (Phase.SET_UP, Key.PLAY): _play_before_set_up,
    (Phase.SET_UP, Key.CUBE): _overrule_set_up,
    (Phase.OPENING, Key.PLAY): _opening_die,
    (Phase.OPENING, Key.CUBE): _double_at_opening,
    (Phase.TO_ROLL, Key.PLAY): _roll,
    (Phase.TO_ROLL, Key.CUBE): _double,
    (Phase.DOUBLED, Key.PLAY): _take,
    (Phase.DOUBLED, Key.CUBE): _pass,
    (Phase.ROLLED, Key.PLAY): _end_turn,
    (Phase.ROLLED, Key.CUBE): _show_position,
    (Phase.JUDGING, Key.PLAY): _play_while_judging,
    (Phase.FLAGGED, Key.PLAY): _play_when_flagged,
    (Phase.FLAGGED, Key.CUBE): _overrule,
    (Phase.GAME_OVER, Key.PLAY): _confirm_score,
    (Phase.GAME_OVER, Key.CUBE): _correct_result,
}
# Where the two players are meant to press together.
_FOR_BOTH = {
    (Phase.SET_UP, Key.CUBE),
    (Phase.OPENING, Key.PLAY),
    (Phase.FLAGGED, Key.CUBE),
    (Phase.GAME_OVER, Key.PLAY),
}


def on_press(ruling: Ruling, press: Press) -> None:
    table, last, now = ruling.table, ruling.table.dialogue.last_press, ruling.now
    browsing = table.question is not None and press.key is Key.CUBE
    if last and press == last[0] and now - last[1] < REPEAT and not browsing:
        return
    unasked = table.question and not (last and last[1] >= table.dialogue.asked_at)
    if unasked and press.key is Key.PLAY and now - table.dialogue.asked_at < TOO_SOON_TO_ANSWER:
        return
    act_on(ruling, press)


def act_on(ruling: Ruling, press: Press) -> None:
    """One that is known to be no reflex."""
    table = ruling.table
    ruling.table = replace(table, dialogue=replace(table.dialogue, last_press=(press, ruling.now)))
    if press.player is None:
        if table.dialogue.asking:
            menu.dismiss(ruling)
        elif table.phase is not Phase.STARTING:
            ruling.decide(menu.pause(table))
    elif table.question and press.key is Key.CUBE:
        ruling.decide(events.NextChoice())
    elif table.question:
        menu.choose(ruling, press.player)
    elif press.held and press.key is Key.CUBE and table.free_at_box:
        ruling.decide(new_match.menu(ruling.usual.draft))
    elif offer := table.dialogue.resignation:
        if press.key is Key.CUBE:
            ruling.decide(events.Dismissed(), events.Noticed("Play on: no resignation"))
        elif press.player is not offer.player:
            ruling.end_game(press.player, offer.size, Ending.RESIGNED)
    elif table.cocked and press.key is Key.CUBE:
        games.overrule_cocked(ruling, press.player)
    elif handler := _HANDLERS.get((table.phase, press.key)):
        handler(ruling, press.player, press.held)


def on_both(ruling: Ruling, both: BothPressed) -> None:
    table = ruling.table
    if table.question:
        if both.key is Key.PLAY and menu.needs_both(
            table, table.question.choices[table.dialogue.choice]
        ):
            for player in Player:
                if ruling.table.question is table.question:
                    menu.choose(ruling, player)
    elif table.cocked and both.key is Key.CUBE and not table.dialogue.resignation:
        for player in Player:
            if not ruling.table.question:
                games.overrule_cocked(ruling, player)
    elif both.key and (table.phase, both.key) in _FOR_BOTH and not table.dialogue.resignation:
        for player in Player:
            wanted = table.phase is not Phase.OPENING or table.opening_wanted(player)
            if wanted and ruling.table.phase is table.phase and not ruling.table.question:
                _HANDLERS[table.phase, both.key](ruling, player, False)
    elif table.phase is Phase.SEATING:
        ruling.refuse("One at a time, as named")
    else:
        ruling.bad_press(BadPress.BOTH_AT_ONCE, "Both pressed at once")


def on_stuck(ruling: Ruling, stuck: Stuck) -> None:
    owner = "" if stuck.player is None else f"{ruling.table.name(stuck.player)}'s "
    ruling.bad_press(BadPress.STUCK, f"{owner}{stuck.key.name} button is stuck")
