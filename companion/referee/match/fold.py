"""The match after each fact. Playing live and resuming from the journal both come through here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, assert_never

from companion.errors import HistoryError
from companion.referee.match import facts
from companion.referee.match.clock import Clock
from companion.referee.match.state import DICE_ON_TABLE, MatchState, Phase
from companion.referee.match.terms import MatchStarted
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
    Score,
    Standing,
    Turn,
    for_player,
    opening_roll,
)
from companion.rules.position import START, Roll

_Value = TypeVar("_Value")


def fold(history: Iterable[tuple[float, facts.Fact]]) -> MatchState:
    state = MatchState()
    for at, fact in history:
        state = apply(state, fact, at)
    return state


def at_time(state: MatchState, at: float) -> MatchState:
    """The match with its clock run on to that time."""
    clock, at = state.clock, max(at, state.time)
    if clock and (player := state.on_clock) is not None:
        clock = clock.charged(player, at - state.time)
    return replace(state, time=at, clock=clock)


def apply(state: MatchState, fact: facts.Fact, at: float) -> MatchState:
    state = at_time(state, at)
    match fact:
        case facts.MatchRequested():
            return replace(_enter(state, Phase.STARTING), request=fact)
        case MatchStarted():
            clock = Clock.set_to(fact.time_control) if fact.time_control else None
            fresh = MatchState(
                start=fact,
                match=Match(fact.names, fact.terms.rules, tags=fact.tags),
                clock=clock,
                time=at,
            )
            state = _next_game(fresh, fact.score)
            crawford = state.game.crawford and not fact.after_crawford
            return _with_game(state, replace(state.game, crawford=crawford))
        case facts.MatchEnded(confirmed):
            tags = state.match.tags + ((SCORE_CONFIRMED, "by both players"),) * confirmed
            state = replace(state, match=replace(state.match, tags=tags))
            return replace(_enter(_unplayed_roll(state), Phase.MATCH_OVER), undo=None)
        case facts.SeedRevealed(seed):
            return replace(state, seed=seed)
        case facts.NextGame():
            return _next_game(state)
        case facts.SetUpSeen(corner):
            return replace(_enter(state, Phase.OPENING), light_home_corner=corner, seating=None)
        case facts.SetUpLost():
            return _enter(state, Phase.SET_UP)
        case facts.Seated(seating):
            return replace(state, seating=seating, light_home_corner=seating.light_home_corner)
        case facts.OpeningDie():
            return _opening_die(state, fact)
        case facts.Rolled():
            if state.phase is Phase.ROLLED:
                state = _with_game(state, replace(state.game, rerolled=True))
            rolled = replace(_enter(state, Phase.ROLLED), roll=fact.roll, undo=None)
            return replace(rolled, dice_drawn=state.dice_drawn + 2, board_wanted=False)
        case facts.TurnEnded():
            return _enter(state, Phase.JUDGING)
        case facts.NotMoved():
            return replace(_enter(state, Phase.ROLLED), reminded_to_move=True)
        case facts.Flagged():
            return replace(_enter(state, Phase.FLAGGED), flag=fact, clock_at_flag=state.clock)
        case facts.Played():
            return _played(state, fact)
        case facts.TurnRevised(index, turn):
            return _revised(state, index, turn)
        case facts.GameRewritten(keep, entries):
            return _rewritten(state, (*state.game.entries[:keep], *entries))
        case facts.FacesRead(faces):
            return replace(state, faces_read=faces)
        case facts.ColoursSwapped():
            return _colours_swapped(state)
        case facts.BoardWanted():
            wanted = _enter(_mark_for_undo(state), Phase.ROLLED if state.roll else state.phase)
            return replace(wanted, position=None, board_wanted=True)
        case facts.Placed(position, cube):
            placed = _record(state, Placement(state.player, position, cube))
            if state.phase in (Phase.SET_UP, Phase.OPENING):
                placed = _enter(placed, Phase.TO_ROLL)
            return replace(placed, position=position, board_wanted=False)
        case facts.CubeTurned(player, call, value, inferred):
            action = CubeAction(player, call, value, state.time, inferred)
            turned = _record(_mark_for_undo(state), action)
            return _pass_clock(
                _enter(turned, Phase.TO_ROLL if call is Call.TAKE else Phase.DOUBLED)
            )
        case facts.GameEnded(result):
            # Taking back a win by the last checker or by a pass takes back that action too.
            state = (
                state
                if result.ending in (Ending.BORNE_OFF, Ending.PASSED)
                else _mark_for_undo(state)
            )
            state = _unplayed_roll(state)
            return _enter(_with_game(state, replace(state.game, result=result)), Phase.GAME_OVER)
        case facts.Undone():
            return _undone(state)
        case facts.Rewound(turn):
            return _rewound(state, turn)
        case facts.ClockSet(player, reserve):
            clock = _required(state.clock)
            reserves = for_player(clock.reserves, player, reserve)
            clock = replace(clock, reserves=reserves)
            return replace(state, clock=clock, clock_at_flag=clock, undo=None)
        case facts.Cocked():
            return _cocked(state, fact)
        case facts.RollCorrected(first, second):
            return replace(_enter(state, Phase.ROLLED), roll=Roll(first, second), undo=None)
        case facts.Starts(player):
            return replace(state, player=player)
        case facts.Booked(start):
            waiting = _enter(state, Phase.SEATING if start else Phase.MATCH_OVER)
            return replace(waiting, booking=start, called_at=None, request=None)
        case facts.SeatsTaken(first):
            booking = _required(state.booking)
            names = booking.names[first], booking.names[first.other]
            score = booking.score[first], booking.score[first.other]
            seated = replace(booking, names=names, score=score)
            return replace(_enter(state, Phase.STARTING), booking=seated)
        case facts.DirectorCalled():
            return replace(state, called_at=state.time, clock_stopped=False)
        case facts.ClockStopped() | facts.ClockStarted():
            return replace(state, clock_stopped=isinstance(fact, facts.ClockStopped))
        case facts.ClockTicked() | facts.Directed():
            return state
        case _:
            assert_never(fact)


def _required(value: _Value | None) -> _Value:
    if value is None:
        raise HistoryError("a fact does not follow from those before it")
    return value


def _enter(state: MatchState, phase: Phase) -> MatchState:
    state = replace(state, flag=None, cocked=None, faces_read=None, clock_stopped=False)
    return replace(state, phase=phase, phase_began=state.time)


def _with_game(state: MatchState, game: Game) -> MatchState:
    return replace(state, match=replace(state.match, games=(*state.match.games[:-1], game)))


def _record(state: MatchState, entry: Entry) -> MatchState:
    return _with_game(state, replace(state.game, entries=(*state.game.entries, entry)))


def _pass_clock(state: MatchState) -> MatchState:
    return replace(state, clock=state.clock.passed_over()) if state.clock else state


def _mark_for_undo(state: MatchState) -> MatchState:
    """Mark the place that an undo returns to."""
    return replace(state, undo=state)


def _undone(state: MatchState) -> MatchState:
    earlier = state.undo or state
    # Taking back a loss on time would only lose on time again.
    on_time = state.game.result is not None and state.game.result.ending is Ending.TIME
    clock = None if on_time else state.clock
    earlier = replace(earlier, time=state.time, clock=clock, called_at=state.called_at)
    return _enter(earlier, Phase.ROLLED if earlier.phase in DICE_ON_TABLE else earlier.phase)


def _cocked(state: MatchState, fact: facts.Cocked) -> MatchState:
    game = replace(state.game, rerolled=state.game.rerolled or fact.reroll)
    phase = Phase.TO_ROLL if game.entries or game.rerolled else Phase.OPENING
    state = _enter(_with_game(state, game), phase)
    return replace(state, roll=None, opening=(None, None), cocked=fact.reason, undo=None)


def _rewound(state: MatchState, number: int) -> MatchState:
    game, turns = state.game, state.game.turns
    turn = _required(dict(enumerate(turns, 1)).get(number))
    index = next(index for index, entry in enumerate(game.entries) if entry is turn)
    later_rolls = len(turns) - number + (state.roll is not None)
    drawn = dice = state.dice_drawn - 2 * later_rolls
    doubled_at = set(state.may_double_at)
    for entry in game.entries[index + 1 :]:
        dice += 2 * isinstance(entry, Turn)
        if isinstance(entry, CubeAction) and entry.call is Call.DOUBLE:
            doubled_at.add(dice)
    state = _with_game(state, replace(game, entries=game.entries[:index], result=None))
    return replace(
        _pass_clock(_enter(state, Phase.ROLLED)),
        player=turn.player,
        roll=turn.roll,
        position=turn.before,
        dice_drawn=drawn,
        may_double_at=frozenset(doubled_at),
        dice_seen=max(state.dice_seen, state.dice_drawn),
        board_wanted=False,
        reminded_to_move=False,
        undo=None,
    )


def _next_game(state: MatchState, score: Score | None = None) -> MatchState:
    match, clock = state.match, state.clock
    return MatchState(
        phase=Phase.SET_UP,
        start=state.start,
        match=replace(match, games=(*match.games, match.next_game(score))),
        dice_drawn=state.dice_drawn,
        dice_seen=state.dice_seen,
        called_at=state.called_at,
        clock=Clock.set_to(clock.control) if clock and match.rules.money else clock,
        time=state.time,
        phase_began=state.time,
        undo=state.undo,
        colour_of_a=state.colour_of_a,
    )


def _opening_die(state: MatchState, fact: facts.OpeningDie) -> MatchState:
    earlier = (None, None) if None not in state.opening else state.opening
    die_a, die_b = opening = for_player(earlier, fact.player, fact.face)
    state = replace(state, opening=opening, dice_drawn=state.dice_drawn + 1, undo=None, cocked=None)
    if die_a is None or die_b is None:
        return state
    if opened := opening_roll(die_a, die_b):
        state = replace(state, player=opened[0], roll=opened[1], position=START)
        return _pass_clock(_enter(state, Phase.ROLLED))
    rules, game = state.match.rules, state.game
    if rules.money and game.stake < 2**rules.automatic_doubles:
        return _with_game(state, replace(game, stake=game.stake * 2))
    return state


def _unplayed_roll(state: MatchState) -> MatchState:
    if state.roll is None:
        return state
    turn = Turn(state.player, state.roll, state.position, None, Standing.UNPLAYED, state.time)
    return replace(_record(state, turn), roll=None)


def _played(state: MatchState, fact: facts.Played) -> MatchState:
    roll = _required(state.roll)
    if state.flag and fact.standing is not Standing.LEGAL:
        # The move stays as it was made, so the mover gained nothing by the time spent on it.
        state = replace(state, clock=state.clock_at_flag)
    turn = Turn(
        state.player, roll, state.position, fact.after, fact.standing, fact.at or state.time
    )
    state = _pass_clock(_enter(_record(_mark_for_undo(state), turn), Phase.TO_ROLL))
    return replace(
        state,
        player=turn.player.other,
        roll=None,
        position=fact.after.swapped() if fact.after else None,
        reminded_to_move=False,
        board_wanted=False,
    )


def _revised(state: MatchState, index: int, turn: Turn) -> MatchState:
    entries = state.game.entries
    was = _required(dict(enumerate(entries)).get(index))
    turn = replace(turn, time=was.time if isinstance(was, Turn) else None)
    later = entries[index + 1 :]
    state = _with_game(state, replace(state.game, entries=(*entries[:index], turn, *later)))
    if all(isinstance(entry, CubeAction) for entry in later):
        return replace(state, position=turn.after.swapped() if turn.after else None)
    return state


def _rewritten(state: MatchState, entries: tuple[Entry, ...]) -> MatchState:
    entries = tuple(
        e for e in entries if not isinstance(e, Turn) or e.standing is not Standing.UNPLAYED
    )
    game = replace(state.game, entries=entries, result=None)
    player, position = state.player, START if game.rerolled else None
    for entry in entries:
        if isinstance(entry, Placement):
            player, position = entry.player, entry.position
        elif isinstance(entry, Turn):
            player, position = entry.player.other, entry.after.swapped() if entry.after else None
    phase = Phase.DOUBLED if cube_of(game).offer else Phase.TO_ROLL
    state = _enter(_with_game(state, game), phase if entries or game.rerolled else Phase.OPENING)
    return replace(
        state, player=player, position=position, roll=None, opening=(None, None), undo=None
    )


def _colours_swapped(state: MatchState) -> MatchState:
    game, result = state.game, state.game.result
    entries = tuple(replace(entry, player=entry.player.other) for entry in game.entries)
    result = replace(result, winner=result.winner.other) if result else None
    return replace(
        _with_game(state, replace(game, entries=entries, result=result)),
        clock_stopped=False,
        player=state.player.other,
        seating=state.seating.swapped() if state.seating else None,
        colour_of_a=state.colour_of_a.other,
        undo=None,
    )
