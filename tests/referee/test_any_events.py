"""Whatever is pressed or seen, the table stays sound and there is a way on."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from companion.errors import DirectiveError
from companion.matchfiles.audit import audit
from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.referee import inputs
from companion.referee.inputs import BothPressed, CameraReport, Key, Press, Restarted, Stuck
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import TimeControl
from companion.referee.reading import NOTHING_SEEN, Place, Reading
from companion.rules import START, Position
from companion.rules.match import Player, Rules
from companion.rules.terms import Policy
from companion.screens.drawing import draw
from companion.screens.screen import describe
from companion.simulation.tactics import illegal_play, sensible_play
from companion.storage.codec import decode, encode
from tests.support.desk import SEATING_OF_A, Desk, reading_of

ENDGAME = Position.of({6: 1, 2: 2, 1: 1}, {25: 1, 3: 6})
CLOSED_OUT = Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2) | {13: 3})
OVER = Phase.MATCH_OVER, Phase.STARTING


def some_reading(desk, rng):
    table = desk.table
    position = table.position or START
    if table.roll and rng.random() < 0.8:
        slip = illegal_play(position, table.roll, rng) if rng.random() < 0.2 else None
        position = slip[0] if slip else sensible_play(position, table.roll, rng)
    if rng.random() < 0.15:
        position = rng.choice([START, ENDGAME, Position.of({}, {})])
    places = list(reading_of(position, table.movers_seating or SEATING_OF_A).places)
    for _ in range(rng.choice([0, 0, 0, 1, 2, 25])):
        chances = (tuple(rng.random() for _ in range(rng.choice([0, 1, 2, 9]))) for _ in range(2))
        places[rng.randrange(25)] = Place(tuple(chances), covered=rng.random() < 0.2)
    return NOTHING_SEEN if rng.random() < 0.1 else Reading(tuple(places))


def anything(desk, rng):
    player, kind = rng.choice(list(Player)), rng.random()
    if kind < 0.3:
        return desk.see(some_reading(desk, rng), rng.choice([0.25, 0.25, 2]))
    if kind < 0.36:
        return desk.wait(rng.choice([0.1, 3, 6, 40]))
    if kind < 0.39:
        directives = [
            inputs.Settle(rng.random() < 0.5),
            inputs.Rewind(rng.randint(1, 4)),
            inputs.SetPosition(rng.choice([START, ENDGAME])),
            inputs.SetClock(player, 60),
            inputs.SetRoll(rng.randint(1, 6), rng.randint(1, 6)),
        ]
        with suppress(DirectiveError):
            return desk.tell(rng.choice(directives))
    events = {
        Press(Key.PLAY, desk.table.player): 20,
        Press(Key.PLAY, player, held=rng.random() < 0.4): 20,
        Press(Key.CUBE, player): 16,
        Press(Key.PAUSE): 3,
        BothPressed(rng.choice([Key.PLAY, Key.CUBE, None])): 5,
        CameraReport(rng.random() < 0.7): 2,
        Stuck(Key.PLAY, player): 1,
        Restarted(): 1,
    }
    return desk.tell(rng.choices(list(events), list(events.values()))[0], rng.choice([0.2, 1.1]))


def shows_a_running_clock(table):
    if table.clock is None or table.on_clock is None:
        return True
    later = replace(table, clock=table.clock.charged(table.on_clock, 1))
    return draw(describe(later)) != draw(describe(table))


def reaches_a_new_roll(desk):
    """By the five buttons alone, with no help from the camera, ending a game at most."""
    drawn = desk.table.dice_drawn
    if desk.table.question:
        desk.pause()
    for _ in range(6):
        table = desk.table
        if table.phase in OVER or table.dice_drawn > drawn:
            return True
        if table.question:
            desk.pause() if table.question.about_cleared_board else desk.play(Player.A)
        elif table.dialogue.resignation:
            desk.pause()
        elif table.phase in (Phase.SET_UP, Phase.FLAGGED):
            desk.both(Key.CUBE)
        elif table.phase in (Phase.OPENING, Phase.GAME_OVER):
            desk.both(Key.PLAY)
        else:
            desk.wait(3)
            player = table.player if table.waiting_for is None else table.waiting_for
            desk.play(player, held=table.phase is Phase.JUDGING or table.board_wanted)
    return False


@pytest.mark.parametrize("seed", range(60))
def test_there_is_always_a_way_on(seed):
    rng = Random(seed)
    rules = rng.choice([Rules(5, opening_reroll=True), Rules(0, False, False, True, True, True, 2)])
    rules = Rules(5, cube=False) if seed % 4 == 1 else rules
    control = rng.choice([None, TimeControl(12, 300)])
    desk = Desk(
        rules,
        rng.choice(list(Policy)),
        time_control=control,
        seed=str(seed),
        auto_roll=seed % 2 == 1,
    )
    if seed % 3 == 0:
        desk.start_from(rng.choice([ENDGAME, CLOSED_OUT]))
    for _ in range(250):
        seen = max(desk.table.dice_drawn, desk.table.dice_seen)
        if anything(desk, rng):
            assert draw(describe(desk.table)).getbbox()
            assert shows_a_running_clock(desk.table)
            assert max(desk.table.dice_drawn, desk.table.dice_seen) >= seen
            escape = Desk(seed=str(seed))
            escape.table, escape.now = desk.table, desk.now
            assert reaches_a_new_roll(escape), desk.table
        if desk.table.phase in OVER:
            break
    assert fold((at, decode(*encode(fact))) for at, fact in desk.history) == desk.table.state
    tags = ("DiceHash", desk.table.start.commitment), ("DiceSeed", str(seed))
    match = replace(desk.table.match, tags=tags)
    assert audit(match).problem is None
    for suffix in "mat", "sgf":
        assert check_text(FORMATS[suffix](match)).match.score == match.score
