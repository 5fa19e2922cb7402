"""The questions that the box asks, the pause menu among them, and what their answers do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from companion.referee.dialogue import events, new_match
from companion.referee.dialogue.events import Action, Asked, Choice
from companion.referee.match import facts
from companion.referee.match.state import BETWEEN_MATCHES, DICE_ON_TABLE, IN_GAME, Phase
from companion.referee.reading import Die
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.rules.match import Ending, Player, Standing
from companion.rules.position import Roll, pips

PAUSED, LAST_ROLL = "Paused", "The last roll?"
SIZES = {1: "single game", 2: "gammon", 3: "backgammon"}
_NEEDS_BOTH = {
    Action.UNDO,
    Action.REROLL,
    Action.BOARD_BEFORE,
    Action.BOARD_AFTER,
    Action.END_MATCH,
    Action.CORRECT_ROLL,
    Action.COCKED,
    Action.SWAP_COLOURS,
}
CALLED_OFF = Asked(
    "Match called off",
    (Choice("Play on", Action.RESUME), Choice("End the match", Action.END_MATCH)),
)


def needs_both(table: Table, choice: Choice) -> bool:
    """With real dice a result becomes final unasked, so one that the club will count takes two."""
    counts = choice.action is Action.AWARD and table.real_dice and table.ticket
    return choice.action in _NEEDS_BOTH or bool(counts)


def pause(table: Table) -> Asked:
    phase, rolled = table.phase, table.phase in DICE_ON_TABLE
    sees = phase in IN_GAME and table.seating is not None and table.camera_working
    may_reroll = table.match.rules.opening_reroll and not (
        table.game.rerolled or table.game.entries
    )
    offered = {
        Choice("Resume", Action.RESUME): True,
        Choice("Call the director", Action.CALL_DIRECTOR): bool(table.ticket),
        Choice("Resign", Action.RESIGN): phase in IN_GAME and phase is not Phase.DOUBLED,
        Choice("Undo", Action.UNDO): table.undo is not None,
        Choice("Correct the roll", Action.CORRECT_ROLL): rolled and table.real_dice is not None,
        Choice("Cocked: roll again", Action.COCKED): rolled and table.real_dice is not None,
        Choice("Swap our colours", Action.SWAP_COLOURS): table.real_dice is not None
        and phase not in BETWEEN_MATCHES,
        Choice("Reroll opening", Action.REROLL): phase is Phase.ROLLED and may_reroll,
        Choice("Set board: to move" if rolled else "Set board", Action.BOARD_BEFORE): sees,
        Choice("Set board: moved", Action.BOARD_AFTER): sees and rolled,
        Choice("New match", Action.END_MATCH): phase not in BETWEEN_MATCHES,
        Choice("Shut down", Action.SHUT_DOWN): True,
        Choice("Names and terms", Action.SET_UP): table.free_at_box,
        Choice("That was wrong", Action.REPORT): True,
    }
    return Asked(PAUSED, tuple(choice for choice, shown in offered.items() if shown))


def match_length(table: Table) -> Asked:
    lengths = new_match.lengths_from(table.match.rules.length).items()
    return Asked("New match", tuple(Choice(label, Action.START, number=n) for n, label in lengths))


def cleared_board(table: Table) -> Asked:
    position, leader = table.position, table.player
    if result := table.game.result:
        leader = result.winner
    elif position and pips(position.mover) > pips(position.opponent) + 8:
        leader = leader.other
    awards = [
        Choice(f"{table.name(player)}: {name}", Action.AWARD, player, size)
        for player in (leader, leader.other)
        for size, name in SIZES.items()
    ]
    others = [Choice("Leave it" if result else "Play on", Action.RESUME)]
    if table.phase in DICE_ON_TABLE:
        others.append(Choice("Set board: moved", Action.BOARD_AFTER))
    return Asked("Cleared. Who won?", (*awards, *others), about_cleared_board=True)


def which_roll(dice: Sequence[Die] = (), doubles: bool = True) -> Asked:
    """The camera's guess comes first, then the rolls that share a die it is sure of."""
    seen, sure = (
        sorted((die.face for die in dice[:2]), reverse=True),
        {d.face for d in dice if d.sure},
    )
    rolls = [[high, low] for high in range(6, 0, -1) for low in range(high - (not doubles), 0, -1)]
    rolls.sort(key=lambda roll: (roll != seen, sure.isdisjoint(roll)))
    choices = (Choice(f"{high}-{low}", Action.ROLL, number=high * 10 + low) for high, low in rolls)
    return Asked("Which roll?", tuple(choices))


def which_roll_was_it(rolls: Sequence[Roll]) -> Asked:
    choices = (Choice(f"{r.high}-{r.low}", Action.LAST_ROLL, number=int(str(r))) for r in rolls)
    return Asked(LAST_ROLL, tuple(choices))


def dismiss(ruling: Ruling) -> None:
    """Leave the question unanswered. A turn that it held up goes back to its player."""
    question = ruling.table.question
    held_up = (
        question is not None
        and ruling.table.phase is Phase.JUDGING
        and question.about_cleared_board
    )
    ruling.decide(facts.NotMoved() if held_up else events.Dismissed())


def choose(ruling: Ruling, player: Player) -> None:
    table = ruling.table
    assert table.question is not None
    choice = table.question.choices[table.dialogue.choice]
    if needs_both(table, choice) and not ruling.both_agree(player):
        return
    match choice.action:
        case Action.RESUME:
            dismiss(ruling)
        case Action.RESIGN:
            sizes = [
                Choice(name.capitalize(), Action.OFFER, player, size)
                for size, name in SIZES.items()
            ]
            title = f"{table.name(player)} resigns"
            ruling.decide(Asked(title, (*sizes, Choice("Play on", Action.RESUME))))
        case Action.OFFER:
            if player is choice.player:
                ruling.decide(events.ResignationOffered(player, choice.number))
        case Action.UNDO:
            ruling.decide(facts.Undone())
        case Action.REROLL:
            if table.real_dice:
                ruling.decide(facts.Cocked("Both agreed", reroll=True))
            else:
                ruling.roll()
        case Action.COCKED:
            ruling.decide(facts.Cocked("Both agreed"))
        case Action.CORRECT_ROLL:
            ruling.decide(which_roll(doubles=bool(table.game.entries or table.game.rerolled)))
        case Action.ROLL:
            high, low = divmod(choice.number, 10)
            ruling.decide(events.Dismissed())
            # An opening roll is entered by the player who won it.
            ruling.accept_roll(*((low, high) if player else (high, low)))
        case Action.LAST_ROLL:
            roll, turn = Roll(*divmod(choice.number, 10)), table.game.turns[-1]
            named = replace(turn, roll=roll, standing=Standing.UNVERIFIED)
            ruling.decide(facts.GameRewritten(len(table.game.entries) - 1, (named,)))
        case Action.SWAP_COLOURS:
            ruling.decide(facts.ColoursSwapped(), events.Dismissed())
        case Action.BOARD_BEFORE:
            ruling.decide(facts.BoardWanted())
        case Action.BOARD_AFTER:
            ruling.decide(facts.BoardWanted(), facts.TurnEnded())
        case Action.END_MATCH:
            ruling.decide(facts.MatchEnded())
            ruling.decide(match_length(ruling.table))
        case Action.CALL_DIRECTOR:
            ruling.decide(facts.DirectorCalled(), events.Dismissed())
            ruling.decide(events.Noticed("Calling the director"))
        case Action.FOR_CLUB:
            ruling.decide(events.ChosenForClub(choice.number))
        case Action.SHUT_DOWN:
            ruling.decide(events.ShutDown())
        case Action.REPORT:
            ruling.decide(events.ReportWanted(), events.Noticed("Saving the last minute"))
        case Action.START:
            ruling.decide(facts.MatchRequested(choice.number))
        case Action.SET_UP | Action.TERM | Action.SPELL | Action.LETTERS | Action.BEGIN:
            new_match.choose(ruling, choice)
        case Action.AWARD:
            assert choice.player is not None
            ruling.end_game(choice.player, choice.number, Ending.RESIGNED)
        case _:
            assert_never(choice.action)
