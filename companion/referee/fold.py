"""The table after each fact. Playing live and resuming from the journal both come through here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, assert_never

from companion.errors import HistoryError
from companion.referee import facts
from companion.referee.clock import Clock
from companion.referee.table import DICE_ON_TABLE, Phase, Table, WorkingMemory
from companion.referee.terms import MatchStarted
from companion.rules.cube import cube_of
from companion.rules.match import (
    SCORE_CONFIRMED,
    Call,
    CubeAction,
    Ending,
    Entry,
    Game,
    Match,
    Placement,
    Player,
    Score,
    Standing,
    Turn,
    for_player,
    opening_roll,
)
from companion.rules.plays import legal_results
from companion.rules.position import START, Position, Roll

_Value = TypeVar("_Value")


def fold(history: Iterable[tuple[float, facts.Fact]]) -> Table:
    table = Table()
    for at, fact in history:
        table = apply(table, fact, at)
    return table


def at_time(table: Table, at: float) -> Table:
    """The table with its clock run on to that time."""
    clock, at = table.clock, max(at, table.time)
    if clock and (player := table.on_clock) is not None:
        clock = clock.charged(player, at - table.time)
    return replace(table, time=at, clock=clock)


def apply(table: Table, fact: facts.Fact, at: float) -> Table:
    table = at_time(table, at)
    match fact:
        case facts.MatchRequested():
            return replace(_enter(table, Phase.STARTING), request=fact)
        case facts.Drafted(draft):
            return replace(table, draft=draft)
        case MatchStarted():
            clock = Clock.set_to(fact.time_control) if fact.time_control else None
            fresh = Table(
                start=fact,
                match=Match(fact.names, fact.rules, tags=fact.tags),
                clock=clock,
                time=at,
            )
            table = _next_game(replace(fresh, camera_working=table.camera_working), fact.score)
            crawford = table.game.crawford and not fact.after_crawford
            return _with_game(table, replace(table.game, crawford=crawford))
        case facts.MatchEnded(confirmed):
            tags = table.match.tags + ((SCORE_CONFIRMED, "by both players"),) * confirmed
            table = replace(table, match=replace(table.match, tags=tags))
            return replace(_enter(_unplayed_roll(table), Phase.MATCH_OVER), undo=None)
        case facts.SeedRevealed(seed):
            return replace(table, seed=seed)
        case facts.NextGame():
            return _next_game(table)
        case facts.SetUpSeen(corner):
            return replace(_enter(table, Phase.OPENING), light_home_corner=corner, seating=None)
        case facts.SetUpWrong(problem):
            return replace(_enter(table, Phase.SET_UP), prompt=facts.Prompted(problem))
        case facts.Seated(seating):
            return replace(table, seating=seating, light_home_corner=seating.light_home_corner)
        case facts.OpeningDie():
            return _opening_die(table, fact)
        case facts.Rolled():
            if table.phase is Phase.ROLLED:
                table = _with_game(table, replace(table.game, rerolled=True))
            rolled = replace(table, roll=fact.roll, undo=None)
            return replace(
                _enter(rolled, Phase.ROLLED),
                dice_drawn=table.dice_drawn + 2,
                board_wanted=False,
                rolled_unasked=fact.automatic,
            )
        case facts.TurnEnded():
            return _enter(table, Phase.JUDGING)
        case facts.RollQueued():
            return replace(table, roll_queued=True)
        case facts.NotMoved():
            waiting = replace(_enter(table, Phase.ROLLED), reminded_to_move=True)
            return replace(waiting, prompt=facts.Prompted("Move not made yet"))
        case facts.Prompted():
            return replace(table, prompt=fact, prompted_at=table.time)
        case facts.Flagged():
            return replace(_enter(table, Phase.FLAGGED), flag=fact, clock_at_flag=table.clock)
        case facts.Played():
            return _played(table, fact)
        case facts.Corrected(results, accuses):
            return _corrected(table, results, accuses)
        case facts.GameRewritten(keep, entries):
            return _rewritten(table, (*table.game.entries[:keep], *entries))
        case facts.FacesRead(faces):
            return replace(table, faces_read=faces)
        case facts.ColoursSwapped():
            return _colours_swapped(table)
        case facts.BoardWanted():
            wanted = _enter(_mark_for_undo(table), Phase.ROLLED if table.roll else table.phase)
            return replace(wanted, position=None, rivals=(), board_wanted=True)
        case facts.Placed(position, doubtful, cube):
            placed = _record(table, Placement(table.player, position, cube))
            if table.phase in (Phase.SET_UP, Phase.OPENING):
                placed = _enter(placed, Phase.TO_ROLL)
            return replace(
                placed,
                position=position,
                rivals=(),
                doubtful=frozenset(doubtful),
                board_wanted=False,
            )
        case facts.Agreed(player):
            return replace(table, agreed=player, notice=None, noticed_at=table.time)
        case facts.CubeTurned(player, call, value, inferred):
            action = CubeAction(player, call, value, table.time, inferred)
            turned = _record(_mark_for_undo(table), action)
            return _pass_clock(
                _enter(turned, Phase.TO_ROLL if call is Call.TAKE else Phase.DOUBLED)
            )
        case facts.ResignationOffered():
            return replace(_without_dialogue(table), resignation=fact)
        case facts.GameEnded(result):
            # Taking back a win by the last checker or by a pass takes back that action too.
            table = (
                table
                if result.ending in (Ending.BORNE_OFF, Ending.PASSED)
                else _mark_for_undo(table)
            )
            table = _unplayed_roll(table)
            return _enter(_with_game(table, replace(table.game, result=result)), Phase.GAME_OVER)
        case facts.Undone():
            return _undone(table)
        case facts.Asked():
            asked = table.asked_if_cleared or fact.about_cleared_board
            return replace(
                _without_dialogue(table), question=fact, choice=fact.first, asked_if_cleared=asked
            )
        case facts.NextChoice():
            choices = len(table.question.choices) if table.question else 1
            return replace(table, choice=(table.choice + 1) % choices, agreed=None)
        case facts.Dismissed() | facts.ShutDown():
            return _without_dialogue(table)
        case facts.Noticed():
            return replace(table, notice=fact, noticed_at=table.time)
        case facts.NoticeExpired():
            return replace(table, notice=None)
        case facts.PositionShown():
            return replace(table, showing_position=not table.showing_position, notice=None)
        case facts.CameraChanged(working):
            return replace(table, camera_working=working)
        case facts.Rewound(turn):
            return _rewound(table, turn)
        case facts.ClockSet(player, reserve):
            clock = _required(table.clock)
            reserves = for_player(clock.reserves, player, reserve)
            clock = replace(clock, reserves=reserves)
            return replace(table, clock=clock, clock_at_flag=clock, undo=None)
        case facts.DiceSeen(dice):
            return replace(table, lying=dice)
        case facts.Cocked():
            return _cocked(table, fact)
        case facts.RollCorrected(first, second):
            return replace(_enter(table, Phase.ROLLED), roll=Roll(first, second), undo=None)
        case facts.Starts(player):
            return replace(table, player=player)
        case facts.Booked(start):
            waiting = _enter(table, Phase.SEATING if start else Phase.MATCH_OVER)
            return replace(waiting, booking=start, called_at=None, request=None)
        case facts.SeatsTaken(first):
            booking = _required(table.booking)
            names = booking.names[first], booking.names[first.other]
            return replace(_enter(table, Phase.STARTING), booking=replace(booking, names=names))
        case facts.ChosenForClub():
            return replace(_without_dialogue(table), chosen_for_club=fact)
        case facts.DirectorCalled():
            return replace(_without_dialogue(table), called_at=table.time)
        case facts.ClockTicked() | facts.Directed():
            return table
        case _:
            assert_never(fact)


def _required(value: _Value | None) -> _Value:
    if value is None:
        raise HistoryError("a fact does not follow from those before it")
    return value


def _without_dialogue(table: Table) -> Table:
    return replace(table, question=None, choice=0, resignation=None, agreed=None, notice=None)


def _enter(table: Table, phase: Phase) -> Table:
    memory = table.memory
    return replace(
        _without_dialogue(table),
        phase=phase,
        phase_began=table.time,
        prompt=None,
        flag=None,
        cocked=None,
        faces_read=None,
        roll_queued=False,
        rolled_unasked=False,
        showing_position=False,
        memory=WorkingMemory(
            last_press=memory.last_press,
            last_press_at=memory.last_press_at,
            last_turns_reading=memory.last_turns_reading,
        ),
    )


def _with_game(table: Table, game: Game) -> Table:
    return replace(table, match=replace(table.match, games=(*table.match.games[:-1], game)))


def _record(table: Table, entry: Entry) -> Table:
    return _with_game(table, replace(table.game, entries=(*table.game.entries, entry)))


def _pass_clock(table: Table) -> Table:
    return replace(table, clock=table.clock.passed_over()) if table.clock else table


def _mark_for_undo(table: Table) -> Table:
    """Mark the place that an undo returns to."""
    return replace(table, undo=table)


def _undone(table: Table) -> Table:
    earlier = table.undo or table
    # Taking back a loss on time would only lose on time again.
    on_time = table.game.result is not None and table.game.result.ending is Ending.TIME
    earlier = replace(
        earlier,
        time=table.time,
        clock=None if on_time else table.clock,
        camera_working=table.camera_working,
        lying=(),
        called_at=table.called_at,
        memory=WorkingMemory(),
        following=None,
    )
    return _enter(earlier, Phase.ROLLED if earlier.phase in DICE_ON_TABLE else earlier.phase)


def _cocked(table: Table, fact: facts.Cocked) -> Table:
    game = replace(table.game, rerolled=table.game.rerolled or fact.reroll)
    phase = Phase.TO_ROLL if game.entries or game.rerolled else Phase.OPENING
    table = _enter(_with_game(table, game), phase)
    return replace(table, roll=None, opening=(None, None), cocked=fact.reason, undo=None)


def _rewound(table: Table, number: int) -> Table:
    game, turns = table.game, table.game.turns
    turn = _required(dict(enumerate(turns, 1)).get(number))
    index = next(index for index, entry in enumerate(game.entries) if entry is turn)
    later_rolls = len(turns) - number + (table.roll is not None)
    drawn = dice = table.dice_drawn - 2 * later_rolls
    doubled_at = set(table.may_double_at)
    for entry in game.entries[index + 1 :]:
        dice += 2 * isinstance(entry, Turn)
        if isinstance(entry, CubeAction) and entry.call is Call.DOUBLE:
            doubled_at.add(dice)
    table = _with_game(table, replace(game, entries=game.entries[:index], result=None))
    return replace(
        _pass_clock(_enter(table, Phase.ROLLED)),
        player=turn.player,
        roll=turn.roll,
        position=turn.before,
        dice_drawn=drawn,
        may_double_at=frozenset(doubled_at),
        dice_seen=max(table.dice_seen, table.dice_drawn),
        rivals=(),
        lying=(),
        doubtful=frozenset(),
        board_wanted=False,
        reminded_to_move=False,
        # The old position is about to be put back, which is no swept board.
        asked_if_cleared=True,
        undo=None,
    )


def _next_game(table: Table, score: Score | None = None) -> Table:
    match, clock = table.match, table.clock
    return Table(
        phase=Phase.SET_UP,
        start=table.start,
        match=replace(match, games=(*match.games, match.next_game(score))),
        dice_drawn=table.dice_drawn,
        dice_seen=table.dice_seen,
        lying=table.lying,
        called_at=table.called_at,
        clock=Clock.set_to(clock.control) if clock and match.rules.money else clock,
        camera_working=table.camera_working,
        time=table.time,
        phase_began=table.time,
        undo=table.undo,
        colour_of_a=table.colour_of_a,
        following=table.following,
    )


def _opening_die(table: Table, fact: facts.OpeningDie) -> Table:
    earlier = (None, None) if None not in table.opening else table.opening
    die_a, die_b = opening = for_player(earlier, fact.player, fact.face)
    table = replace(
        table, opening=opening, dice_drawn=table.dice_drawn + 1, undo=None, notice=None, cocked=None
    )
    if die_a is None or die_b is None:
        return table
    if opened := opening_roll(die_a, die_b):
        table = replace(table, player=opened[0], roll=opened[1], position=START)
        return _pass_clock(_enter(table, Phase.ROLLED))
    rules, game = table.match.rules, table.game
    if rules.money and game.stake < 2**rules.automatic_doubles:
        return _with_game(table, replace(game, stake=game.stake * 2))
    return table


def _unplayed_roll(table: Table) -> Table:
    if table.roll is None:
        return table
    turn = Turn(table.player, table.roll, table.position, None, Standing.UNPLAYED, table.time)
    return replace(_record(table, turn), roll=None)


def _played(table: Table, fact: facts.Played) -> Table:
    roll = _required(table.roll)
    if table.flag and fact.standing is not Standing.LEGAL:
        # The move stays as it was made, so the mover gained nothing by the time spent on it.
        table = replace(table, clock=table.clock_at_flag)
    turn = Turn(
        table.player, roll, table.position, fact.after, fact.standing, fact.at or table.time
    )
    table = _pass_clock(_enter(_record(_mark_for_undo(table), turn), Phase.TO_ROLL))
    return replace(
        table,
        player=turn.player.other,
        roll=None,
        position=fact.after.swapped() if fact.after else None,
        rivals=fact.rivals,
        doubtful=frozenset(fact.doubtful),
        prompt=facts.Prompted(fact.reminder) if fact.reminder else None,
        reminded_to_move=False,
        asked_if_cleared=False,
        board_wanted=False,
    )


def _corrected(table: Table, results: tuple[Position, ...], accuses: bool) -> Table:
    entries = list(table.game.entries)
    turns = [(index, entry) for index, entry in enumerate(entries) if isinstance(entry, Turn)]
    before = _required(dict(enumerate(reversed(turns), 1)).get(len(results)))[1].before
    for (index, turn), after in zip(turns[-len(results) :], results, strict=True):
        if before is not None and after not in legal_results(before, turn.roll):
            flagged = accuses or turn.standing is Standing.ILLEGAL
            standing = Standing.ILLEGAL if flagged else Standing.UNSEEN
        else:
            standing = Standing.LEGAL if turn.standing is Standing.LEGAL else Standing.UNVERIFIED
        entries[index] = replace(turn, before=before, after=after, standing=standing)
        before = after.swapped()
    return replace(_with_game(table, replace(table.game, entries=tuple(entries))), position=before)


def _rewritten(table: Table, entries: tuple[Entry, ...]) -> Table:
    entries = tuple(
        e for e in entries if not isinstance(e, Turn) or e.standing is not Standing.UNPLAYED
    )
    game = replace(table.game, entries=entries, result=None)
    player, position = table.player, START if game.rerolled else None
    for entry in entries:
        if isinstance(entry, Placement):
            player, position = entry.player, entry.position
        elif isinstance(entry, Turn):
            player, position = entry.player.other, entry.after.swapped() if entry.after else None
    phase = Phase.DOUBLED if cube_of(game).offer else Phase.TO_ROLL
    table = _enter(_with_game(table, game), phase if entries or game.rerolled else Phase.OPENING)
    return replace(
        table, player=player, position=position, roll=None, opening=(None, None), undo=None
    )


def _colours_swapped(table: Table) -> Table:
    game, result = table.game, table.game.result
    entries = tuple(replace(entry, player=entry.player.other) for entry in game.entries)
    result = replace(result, winner=result.winner.other) if result else None
    return replace(
        _with_game(_without_dialogue(table), replace(game, entries=entries, result=result)),
        player=table.player.other,
        seating=table.seating.swapped() if table.seating else None,
        colour_of_a=table.colour_of_a.other,
        undo=None,
    )


def opening_wanted(table: Table, player: Player) -> bool:
    """Whether the player still has to roll an opening die; after a tie, both have."""
    return table.opening[player] is None or None not in table.opening
