"""What the referee does with what it sees, and with not seeing."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.dialogue import events, menu
from companion.referee.handlers import real_dice
from companion.referee.inputs import Sight
from companion.referee.judging.lines import BestLine, judge_lines
from companion.referee.judging.set_up import check_set_up
from companion.referee.judging.sighting import looks_jumbled, read_position
from companion.referee.judging.verdict import Doubt, Judgement, Verdict, judge
from companion.referee.match import facts
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import SEATINGS, Colour, Reading, Seating
from companion.referee.ruling import Ruling
from companion.referee.table import Table
from companion.rules.match import Player, Standing
from companion.rules.plays import legal_results
from companion.rules.terms import Policy

LOOKS_TO_ACCUSE = 3
LOOKS_TO_DOUBT = 2
# Seconds.
COVERED_PATIENCE, STRAIGHTEN_PATIENCE, SWEPT_PATIENCE = 2.5, 4.0, 3.0

COVER_LEAVES_WITHIN = 1.5

UNSEEN = facts.Played(None, Standing.UNSEEN)


def on_sight(ruling: Ruling, sight: Sight) -> None:
    table, reading = ruling.table, sight.reading
    if reading.hand:
        return
    # Where the players have asked for the position to be read afresh, there is nothing to follow.
    unknown = table.board_wanted or (table.phase is Phase.JUDGING and table.position is None)
    if table.real_dice and not unknown:
        real_dice.on_sight(ruling, sight)
        table = ruling.table
        if table.phase is not Phase.SET_UP:
            return
    if table.dialogue.asking:
        return
    if table.phase in (Phase.SET_UP, Phase.OPENING):
        _check_set_up(ruling, reading)
    elif table.phase is Phase.JUDGING:
        if sight.taken >= table.phase_began:
            _judge_turn(ruling, reading)
    elif table.phase in IN_GAME and (seating := table.movers_seating):
        if table.board_wanted:
            position, doubtful = read_position(reading, seating)
            if not position.shared_points() and not (position.win or position.swapped().win):
                ruling.decide(facts.Placed(position, tuple(sorted(doubtful))))
        elif table.position:
            since = table.memory.jumbled_since
            since = ruling.now if since is None else since
            jumbled = looks_jumbled(reading, seating, table.position)
            ruling.remember(replace(table.memory, jumbled_since=since if jumbled else None))


def _check_set_up(ruling: Ruling, reading: Reading) -> None:
    table, set_up = ruling.table, check_set_up(reading)
    ready = table.phase is Phase.OPENING
    if ready and table.light_home_corner is None:
        return  # the players have overruled the box
    if set_up.problem is None:
        if not ready or table.light_home_corner != set_up.light_home_corner:
            ruling.decide(facts.SetUpSeen(set_up.light_home_corner))
    elif ready or table.dialogue.prompt is None or table.dialogue.prompt.text != set_up.problem:
        ruling.reject_set_up(set_up.problem)


def _seated(table: Table, movers: Seating) -> facts.Seated:
    return facts.Seated(movers if table.player is Player.A else movers.swapped())


def _opening_seating(table: Table, reading: Reading) -> Seating | None:
    """Whose checkers are whose shows in the opening move."""
    if table.position is None or table.roll is None or table.game.entries:
        return None
    position, roll = table.position, table.roll
    corner = table.light_home_corner
    seatings = SEATINGS if corner is None else [Seating(corner, colour) for colour in Colour]

    def strangeness(seating: Seating) -> tuple[bool, bool, float]:
        judgement = judge(position, roll, reading, seating)
        others_moved = judgement.seen.opponent != position.opponent
        return judgement.doubt is Doubt.JUMBLED, others_moved, judgement.misfit

    return min(seatings, key=strangeness)


def _rediscover_seating(ruling: Ruling, reading: Reading) -> None:
    """The opening went unseen: only one seating makes a legal play of two turns' pictures."""
    table, earlier = ruling.table, ruling.table.memory.last_turns_reading
    assert table.roll is not None
    fitting = []
    for seating in SEATINGS if earlier else ():
        assert earlier is not None
        before, doubtful = read_position(earlier, seating)
        judgement = judge(before, table.roll, reading, seating)
        known = table.light_home_corner in (None, seating.light_home_corner)
        if (
            known
            and not doubtful
            and judgement.verdict is Verdict.LEGAL
            and judgement.result != before
        ):
            fitting.append((seating, judgement.result))
    if len(fitting) == 1:
        ruling.conclude(_seated(table, fitting[0][0]), replace(UNSEEN, after=fitting[0][1]))
    else:
        ruling.conclude(UNSEEN)
        ruling.remember(replace(ruling.table.memory, last_turns_reading=reading))


def _take_from_board(ruling: Ruling, reading: Reading, seating: Seating) -> None:
    position, doubtful = read_position(reading, seating)
    if position.swapped().win:
        ruling.decide(menu.cleared_board(ruling.table))
    elif position.shared_points():
        ruling.conclude(UNSEEN)
    else:
        ruling.conclude(replace(UNSEEN, after=position, doubtful=tuple(sorted(doubtful))))


def _judge_turn(ruling: Ruling, reading: Reading) -> None:
    table = ruling.table
    seating = _opening_seating(table, reading) or table.movers_seating
    if seating is None:
        _rediscover_seating(ruling, reading)
        return
    best_line = judge_lines(table, reading, seating)
    if best_line is None:
        _take_from_board(ruling, reading, seating)
        return
    judgement, memory = best_line.judgement, table.memory
    seated = () if table.movers_seating == seating else (_seated(table, seating),)
    conclusion = (*seated, *best_line.corrections, best_line.played)
    # No prompt would uncover a second layer, but a second look may count it.
    if judgement.verdict is Verdict.LEGAL or (judgement.doubt is Doubt.STACK and memory.looks):
        ruling.conclude(*conclusion)
        return
    earlier = memory.judgement
    same = earlier is not None and (earlier.verdict, earlier.seen) == (
        judgement.verdict,
        judgement.seen,
    )
    looks, agreeing = memory.looks + 1, memory.agreeing_looks * same + 1
    ruling.remember(
        replace(
            memory,
            looks=looks,
            agreeing_looks=agreeing,
            judgement=judgement,
            conclusion=conclusion,
        )
    )
    accusing = judgement.verdict is Verdict.ILLEGAL or judgement.doubt is Doubt.NOT_MOVED
    if accusing and agreeing >= LOOKS_TO_ACCUSE:
        _accuse(ruling, best_line, seated)
    elif looks < (3 * LOOKS_TO_ACCUSE if accusing else LOOKS_TO_DOUBT) or _may_be_a_hand(
        ruling, reading, judgement
    ):
        return
    elif judgement.doubt is Doubt.JUMBLED or (judgement.seen.win and not judgement.result.win):
        ruling.decide(menu.cleared_board(table))
    elif judgement.doubt is Doubt.EARLIER and not judgement.seen.shared_points():
        ruling.conclude(*seated, replace(best_line.as_it_stands(), standing=Standing.UNSEEN))
    elif table.dialogue.roll_queued or table.policy is Policy.SILENT:
        go_on_unverified(ruling)
    elif table.dialogue.prompt is None or table.dialogue.prompt.can_play_on:
        asking = judgement.doubt in (Doubt.UNCLEAR, Doubt.TIE) and judgement.reason
        ruling.decide(events.Prompted(asking or "Straighten the checkers"))


def _may_be_a_hand(ruling: Ruling, reading: Reading, judgement: Judgement) -> bool:
    """A hand whose sleeve goes unnoticed is like a cup, except that it soon leaves."""
    in_the_way = any(reading.places[place].covered for place in judgement.doubtful)
    return in_the_way and ruling.now - ruling.table.phase_began < COVER_LEAVES_WITHIN


def _accuse(ruling: Ruling, best_line: BestLine, seated: tuple[facts.Fact, ...]) -> None:
    table, judgement = ruling.table, best_line.judgement
    assert judgement.fault is not None
    untouched = judgement.doubt is Doubt.NOT_MOVED
    if untouched and not table.reminded_to_move and table.policy is not Policy.SILENT:
        ruling.decide(facts.NotMoved())
        return
    flag = facts.Flagged(
        judgement.fault, judgement.seen, best_line.as_it_stands(), best_line.played
    )
    if table.policy is Policy.SILENT:
        ruling.conclude(*seated, flag.stands)
    else:
        ruling.decide(*seated, flag)


def go_on_unverified(ruling: Ruling) -> None:
    """With the best legal reading if there was one, asking only between equally likely plays."""
    table = ruling.table
    judgement, conclusion = table.memory.judgement, table.memory.conclusion
    if judgement is None or judgement.doubt is Doubt.JUMBLED:
        ruling.conclude(UNSEEN)
    elif judgement.doubt is Doubt.TIE and isinstance(played := conclusion[-1], facts.Played):
        ruling.decide(*conclusion[:-1])
        ruling.decide(menu.which_play(ruling.table, judgement, played))
    else:
        ruling.conclude(*conclusion)


def on_waiting(ruling: Ruling) -> None:
    """Time has passed, or the camera has failed."""
    table, now = ruling.table, ruling.now
    if table.dialogue.asking:
        return
    if table.phase is Phase.JUDGING:
        prompt = table.dialogue.prompt
        straightening = prompt is not None and not prompt.can_play_on
        if not table.camera_working or (
            straightening
            and (
                table.dialogue.roll_queued
                or now - table.dialogue.prompted_at >= STRAIGHTEN_PATIENCE
            )
        ):
            go_on_unverified(ruling)
        elif prompt is None and now - table.phase_began >= COVERED_PATIENCE:
            ruling.decide(events.Prompted("Clear the board", can_play_on=True))
    elif table.real_dice:
        real_dice.on_waiting(ruling)
    elif table.phase in IN_GAME and not table.dialogue.asked_if_cleared:
        since = table.memory.jumbled_since
        if since is not None and now - since >= SWEPT_PATIENCE:
            _swept(ruling)


def _swept(ruling: Ruling) -> None:
    table = ruling.table
    results = legal_results(table.position, table.roll) if table.position and table.roll else {}
    if winning := [result for result in results if result.win]:
        ruling.conclude(facts.Played(winning[0], Standing.UNVERIFIED))
    else:
        ruling.decide(menu.cleared_board(table))
