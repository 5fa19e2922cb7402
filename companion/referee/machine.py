"""The referee: a pure function from a table and an input to what follows."""

from __future__ import annotations

from companion.referee import inputs
from companion.referee.dialogue import buttons, director, events, menu, new_match, taps
from companion.referee.match import facts
from companion.referee.match.fold import at_time
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.match.terms import MatchStarted
from companion.referee.ruling import NOTHING_USUAL, Dice, Ruling, Usual
from companion.referee.table import Decision, Table
from companion.referee.watching import games, sights
from companion.rules.match import Ending, Result

NOTICE_SECONDS, CONFIRM_SECONDS = 3.0, 5.0
_SLOW_TO_AGREE = Phase.FLAGGED, Phase.SEATING


def step(
    table: Table, event: inputs.Input, now: float, dice: Dice, usual: Usual = NOTHING_USUAL
) -> tuple[Table, list[Decision]]:
    """The new table, and what was decided. The facts must be on disk before anyone is shown it."""
    ruling = Ruling(table, max(now, table.time), dice, usual)
    _call_time(ruling)
    match event:
        case inputs.Press():
            buttons.on_press(ruling, event)
        case inputs.BothPressed():
            buttons.on_both(ruling, event)
        case inputs.Stuck():
            buttons.on_stuck(ruling, event)
        case inputs.Tap():
            taps.on_tap(ruling, event)
        case inputs.Sight():
            pass
        case inputs.CameraReport(working):
            if working != table.camera_working:
                ruling.decide(events.CameraChanged(working))
        case inputs.Advice(text):
            said = table.dialogue.prompt == events.Prompted(text)
            if table.phase is Phase.SET_UP and not (said or table.question):
                ruling.reject_set_up(text)
        case inputs.StartFrom(position, seating):
            ruling.decide(facts.Seated(seating), facts.Placed(position))
        case inputs.Restarted():
            if table.clock and table.phase in IN_GAME and not table.dialogue.asking:
                ruling.decide(menu.pause(table))  # nobody's time runs until the players are back
        case inputs.Tick():
            _tick(ruling)
        case inputs.RecordingEnded():
            games.on_recording_end(ruling)
        case inputs.SetUpMatch(draft):
            new_match.begin(ruling, draft)
        case inputs.CalledOff():
            ruling.decide(menu.CALLED_OFF)
        case MatchStarted() | facts.SeedRevealed() | facts.Booked():
            ruling.decide(event)
        case events.Asked() | events.Noticed():
            ruling.decide(event)
        case _:
            director.direct(ruling, event)
    sights.watch(ruling, event if isinstance(event, inputs.Sight) else None)
    _stop_clock_for_questions(ruling)
    return ruling.table, ruling.decided


def _stop_clock_for_questions(ruling: Ruling) -> None:
    table = ruling.table
    stop = table.clock is not None and table.phase in IN_GAME and table.dialogue.asking
    if stop != table.clock_stopped:
        ruling.decide(facts.ClockStopped() if stop else facts.ClockStarted())


def _call_time(ruling: Ruling) -> None:
    table = ruling.table
    if (player := table.on_clock) is None:
        return
    clock = at_time(table, ruling.now).clock
    if clock and clock.delay + clock.reserves[player] <= 0:
        rules, winner = table.match.rules, player.other
        points = table.cube.value if rules.money else rules.length - table.game.score[winner]
        ruling.decide(facts.GameEnded(Result(winner, points, Ending.TIME)))


def _tick(ruling: Ruling) -> None:
    table, age = ruling.table, ruling.now - ruling.table.dialogue.noticed_at
    confirming = (
        table.dialogue.agreed is not None
        and not table.question
        and table.phase is not Phase.GAME_OVER
    )
    if table.dialogue.notice and age >= NOTICE_SECONDS:
        ruling.decide(events.NoticeExpired())
    elif confirming and age >= CONFIRM_SECONDS * (3 if table.phase in _SLOW_TO_AGREE else 1):
        ruling.decide(events.Dismissed())
    elif (
        table.clock
        and (clock := at_time(table, ruling.now).clock)
        and clock.face != table.clock.face
    ):
        # Each second that is shown is journalled, so that a power cut cannot give time back.
        ruling.decide(facts.ClockTicked())
