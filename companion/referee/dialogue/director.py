"""What the director may do that the players' buttons cannot. Each act is named in the journal."""

from __future__ import annotations

from itertools import takewhile
from typing import assert_never

from companion.errors import DirectiveError
from companion.referee import inputs
from companion.referee.dialogue import events, menu
from companion.referee.match import facts
from companion.referee.match.state import BETWEEN_MATCHES, DICE_ON_TABLE, IN_GAME, Phase
from companion.referee.ruling import Ruling
from companion.referee.watching import games
from companion.rules.cube import redouble, refuse_double
from companion.rules.match import Call, CubeAction, Ending, Player
from companion.rules.position import Position


def direct(ruling: Ruling, directive: inputs.Directive) -> None:
    table = ruling.table
    match directive:
        case inputs.Settle(stands):
            if table.flag is None:
                raise DirectiveError("no move is flagged")
            if stands and (why := table.flag.why_it_cannot_stand):
                raise DirectiveError(f"this move cannot stand, because {why}")
            ruling.decide(facts.Directed("let the move stand" if stands else "overruled the box"))
            ruling.conclude(table.flag.stands if stands else table.flag.overruled)
        case inputs.Rewind(turn):
            _rewind(ruling, turn)
        case inputs.SetPosition(position):
            _set_position(ruling, position.swapped() if table.player else position)
        case inputs.SetClock(player, reserve):
            if table.clock is None or table.phase in BETWEEN_MATCHES:
                raise DirectiveError("no clock is in use")
            words = f"set {table.name(player)}'s reserve to {reserve:g} s"
            ruling.decide(facts.Directed(words), facts.ClockSet(player, reserve))
        case inputs.SetRoll(first, second):
            if not table.real_dice or table.phase not in (
                Phase.OPENING,
                Phase.TO_ROLL,
                *DICE_ON_TABLE,
            ):
                raise DirectiveError("only a roll of real dice that is due or in play can be set")
            if first == second and table.roll and not (table.game.entries or table.game.rerolled):
                raise DirectiveError("an opening roll is no double")
            ruling.decide(facts.Directed(f"set the roll to {first}-{second}"), events.Dismissed())
            ruling.accept_roll(first, second)
        case inputs.MakeCall(player, call):
            _make_call(ruling, player, call)
        case inputs.Resign(player, size):
            _resign(ruling, player, size)
        case inputs.SwapColours():
            ruling.decide(facts.ColoursSwapped())
        case inputs.EndMatch():
            if not table.idle:
                ruling.decide(facts.Directed("ended the match"))
            if table.phase not in BETWEEN_MATCHES:
                ruling.decide(facts.MatchEnded())
            elif table.booking:
                ruling.decide(facts.Booked(None))
        case _:
            assert_never(directive)


def _rewind(ruling: Ruling, turn: int) -> None:
    table = ruling.table
    if table.phase not in (*IN_GAME, Phase.GAME_OVER) or not 0 < turn <= len(table.game.turns):
        raise DirectiveError("only a turn of the present game can be played again")
    cube = table.after(facts.Rewound(turn), ruling.now).cube
    undoubled = f", and the cube to {cube.value}" * (cube != table.cube)
    ruling.decide(facts.Directed(f"rewound to turn {turn}{undoubled}"), facts.Rewound(turn))
    if ruling.table.position:
        ruling.decide(events.PositionShown())
    if table.clock:  # nobody's time runs while the checkers are put back
        ruling.decide(menu.pause(ruling.table))
    if undoubled:
        ruling.refuse(f"Back to {cube.value}. The double may be made again", "CUBE")


def _make_call(ruling: Ruling, player: Player, call: Call) -> None:
    last_calls = takewhile(lambda e: isinstance(e, CubeAction), reversed(ruling.table.game.entries))
    if any(isinstance(e, CubeAction) and (e.player, e.call) == (player, call) for e in last_calls):
        return  # the camera has seen it already
    if ruling.table.roll and player is not ruling.table.player:
        games.end_turn(ruling)
    table, rules = ruling.table, ruling.table.match.rules
    if call is Call.DOUBLE:
        fits = table.phase is Phase.TO_ROLL and not refuse_double(rules, table.game, player)
    else:
        answers = Call.TAKE, Call.PASS, redouble(rules, table.cube)
        fits = table.phase is Phase.DOUBLED and call in answers
    if not fits or player is not table.waiting_for:
        raise DirectiveError(f"{table.name(player)} cannot {call} now")
    if player is not table.player and call is Call.DOUBLE:
        ruling.skip_closed_out_turn()
    ruling.turn_cube(player, call)


def _resign(ruling: Ruling, player: Player, size: int) -> None:
    games.end_turn(ruling)
    phase, result = ruling.table.phase, ruling.table.game.result
    if not (result and result.inferred) and (phase not in IN_GAME or phase is Phase.DOUBLED):
        raise DirectiveError("no game can be resigned now")
    ruling.end_game(player.other, size, Ending.RESIGNED)


def _set_position(ruling: Ruling, position: Position) -> None:
    if ruling.table.phase not in IN_GAME:
        raise DirectiveError("a position can be set only during a game")
    if position.shared_points():
        raise DirectiveError("both sides are on one point")
    if position.win or position.swapped().win:
        raise DirectiveError("each side needs a checker on the board")
    ruling.decide(facts.Directed("set the position"), facts.BoardWanted(), facts.Placed(position))
