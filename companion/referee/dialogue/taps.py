"""The page's buttons, which are named for what they do now. Each does what presses would."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from companion.errors import DirectiveError
from companion.referee.dialogue import buttons, events, menu
from companion.referee.dialogue.events import Action
from companion.referee.inputs import Deed, Key, Press, Tap
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.rules.cube import redouble, refuse_double
from companion.rules.match import Call, Player
from companion.rules.terms import Policy

_BY_CUBE = Deed.REFUSE, Deed.START_ANYWAY, Deed.OVERRULE, Deed.IT_COUNTS, Deed.CORRECT
_BY_HOLDING = Deed.GO_ON, Deed.ALLOW
_ELSEWHERE_ON_THE_PAGE = Action.RESIGN, Action.SET_UP


def _each_to_agree(table: Table, deed: Deed) -> Iterator[Tap]:
    return (Tap(deed, player) for player in Player if player is not table.dialogue.agreed)


def _to_throw(table: Table, player: Player) -> Tap:
    return Tap(Deed.ENTER_ROLL if table.real_dice else Deed.ROLL, player)


def _may_double(table: Table, player: Player) -> bool:
    if player is table.player:
        return table.why_no_double() is None
    return refuse_double(table.match.rules, table.game, player) is None  # the other is closed out


def _in_phase(table: Table) -> Iterator[Tap]:
    player = table.player if table.to_act is None else table.to_act
    match table.phase:
        case Phase.SEATING:
            yield from _each_to_agree(table, Deed.SIT)
        case Phase.SET_UP if table.camera_working:
            yield from _each_to_agree(table, Deed.START_ANYWAY)
        case Phase.SET_UP | Phase.OPENING:
            yield from (_to_throw(table, one) for one in Player if table.opening_wanted(one))
        case Phase.TO_ROLL:
            waits = table.board_wanted and table.camera_working
            yield Tap(Deed.GO_ON, player) if waits else _to_throw(table, player)
            if _may_double(table, player):
                yield Tap(Deed.DOUBLE, player)
        case Phase.DOUBLED:
            yield from (Tap(Deed.TAKE, player), Tap(Deed.PASS, player))
            if call := redouble(table.match.rules, table.cube):
                yield Tap(Deed.REDOUBLE, player, call)
        case Phase.ROLLED:
            yield Tap(Deed.DONE, player)
        case Phase.JUDGING if table.dialogue.prompt and table.dialogue.prompt.can_play_on:
            yield Tap(Deed.GO_ON, player)
        case Phase.FLAGGED if table.flag:
            yield Tap(Deed.DONE, player)
            if table.policy is not Policy.CORRECT and not table.flag.why_it_cannot_stand:
                yield Tap(Deed.ALLOW, player.other)
            yield from _each_to_agree(table, Deed.OVERRULE)
        case Phase.GAME_OVER:
            yield from _each_to_agree(table, Deed.CONFIRM)
            if table.game.result and table.game.result.inferred:
                yield Tap(Deed.CORRECT, table.game.result.winner)


def offered(table: Table) -> list[Tap]:
    dialogue = table.dialogue
    if question := table.question:
        if dialogue.agreed is not None:
            return [Tap(Deed.AGREE, dialogue.agreed.other), Tap(Deed.CLOSE)]
        choices = [c for c in question.choices if c.action not in _ELSEWHERE_ON_THE_PAGE]
        closing = [] if any(c.action is Action.RESUME for c in choices) else [Tap(Deed.CLOSE)]
        return [*(Tap(Deed.CHOOSE, None, choice.label) for choice in choices), *closing]
    if offer := dialogue.resignation:
        return [Tap(Deed.ACCEPT, offer.player.other), Tap(Deed.REFUSE, offer.player.other)]
    taps = list(_in_phase(table))
    if table.cocked:
        taps = [tap for tap in taps if tap.deed is not Deed.DOUBLE]
        taps += _each_to_agree(table, Deed.IT_COUNTS)
    if table.phase in IN_GAME and table.phase is not Phase.DOUBLED:
        taps += (Tap(Deed.RESIGN, one, size) for one in Player for size in menu.SIZES.values())
    return taps if table.phase is Phase.STARTING else [*taps, Tap(Deed.PAUSE)]


def at_stake(table: Table) -> str:
    """What gives a button its meaning, besides its name."""
    dialogue = table.dialogue
    if table.question and dialogue.agreed is not None:
        return table.question.choices[dialogue.choice].label
    if dialogue.resignation:
        return menu.SIZES[dialogue.resignation.size]
    return f"game {len(table.match.games)}, cube {table.cube.value}"


def _choose(ruling: Ruling, label: str) -> None:
    """For the player who opened the question, where that matters."""
    table, last = ruling.table, ruling.table.dialogue.last_press
    assert table.question is not None
    choices = table.question.choices
    index = [choice.label for choice in choices].index(label)
    ruling.decide(*[events.NextChoice()] * ((index - table.dialogue.choice) % len(choices)))
    players = choices[index].player, last[0].player if last else None, table.player
    menu.choose(ruling, next(player for player in players if player is not None))


def on_tap(ruling: Ruling, tap: Tap) -> None:
    """One meant for an earlier moment is refused, so it needs no guard against reflexes."""
    on_offer = replace(tap, stake="") in offered(ruling.table)
    if not on_offer or tap.stake not in ("", at_stake(ruling.table)):
        raise DirectiveError("that cannot be done now: the table has moved on")
    deed, player = tap.deed, tap.player
    if deed is Deed.CHOOSE:
        _choose(ruling, tap.option)
    elif player is None:
        buttons.act_on(ruling, Press(Key.PAUSE))
    elif deed is Deed.RESIGN:
        size = next(size for size, name in menu.SIZES.items() if name == tap.option)
        ruling.decide(events.ResignationOffered(player, size))
    elif deed in (Deed.DOUBLE, Deed.TAKE, Deed.PASS, Deed.REDOUBLE):
        if deed is Deed.DOUBLE and player is not ruling.table.player:
            ruling.skip_closed_out_turn()
        ruling.turn_cube(player, Call(tap.option or deed))
    else:
        key = Key.CUBE if deed in _BY_CUBE else Key.PLAY
        buttons.act_on(ruling, Press(key, player, held=deed in _BY_HOLDING))
