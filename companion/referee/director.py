"""What the director may do that the players' buttons cannot. Each act is named in the journal."""

from __future__ import annotations

from typing import assert_never

from companion.referee import facts, inputs
from companion.referee.ruling import Ruling
from companion.referee.table import BETWEEN_MATCHES, DICE_ON_TABLE, IN_GAME, Phase
from companion.rules.position import Position


class DirectiveError(ValueError):
    """It cannot be done now; nothing has changed."""


def direct(ruling: Ruling, directive: inputs.Directive) -> None:
    table = ruling.table
    match directive:
        case inputs.Settle(stands):
            if table.flag is None:
                raise DirectiveError("no move is flagged")
            ruling.say(facts.Directed("let the move stand" if stands else "overruled the box"))
            ruling.conclude(table.flag.stands if stands else table.flag.overruled)
        case inputs.Rewind(turn):
            if table.phase not in (*IN_GAME, Phase.GAME_OVER) or not 0 < turn <= len(
                table.game.turns
            ):
                raise DirectiveError("only a turn of the present game can be played again")
            ruling.say(facts.Directed(f"rewound to turn {turn}"), facts.Rewound(turn))
        case inputs.SetPosition(position):
            _set_position(ruling, position.swapped() if table.player else position)
        case inputs.SetClock(player, reserve):
            if table.clock is None or table.phase in BETWEEN_MATCHES:
                raise DirectiveError("no clock is in use")
            words = f"set {table.name(player)}'s reserve to {reserve:g} s"
            ruling.say(facts.Directed(words), facts.ClockSet(player, reserve))
        case inputs.SetRoll(first, second):
            if not table.real_dice or table.phase not in (
                Phase.OPENING,
                Phase.TO_ROLL,
                *DICE_ON_TABLE,
            ):
                raise DirectiveError("only a roll of real dice that is due or in play can be set")
            if first == second and table.roll and not (table.game.entries or table.game.rerolled):
                raise DirectiveError("an opening roll is no double")
            ruling.say(facts.Directed(f"set the roll to {first}-{second}"), facts.Dismissed())
            ruling.accept_roll(first, second)
        case inputs.EndMatch():
            if table.phase not in BETWEEN_MATCHES:
                ruling.say(facts.Directed("ended the match"), facts.MatchEnded())
            elif table.booking:
                ruling.say(facts.Booked(None))
        case _:
            assert_never(directive)


def _set_position(ruling: Ruling, position: Position) -> None:
    if ruling.table.phase not in IN_GAME:
        raise DirectiveError("a position can be set only during a game")
    if position.shared_points():
        raise DirectiveError("both sides are on one point")
    if position.win or position.swapped().win:
        raise DirectiveError("each side needs a checker on the board")
    ruling.say(facts.Directed("set the position"), facts.BoardWanted(), facts.Placed(position))
