"""What the display says, before it is drawn. It gives the players no help with their moves."""

from __future__ import annotations

from dataclasses import dataclass, replace

from companion.referee.dialogue.menu import PAUSED, SIZES
from companion.referee.match.state import DICE_ON_TABLE, Phase
from companion.referee.reading import Colour
from companion.referee.table import Table
from companion.rules.cube import redouble
from companion.rules.match import Call, Ending, Player, Standing
from companion.rules.notation import play_between
from companion.rules.position import Position
from companion.rules.terms import Policy

_CHOOSING = "PLAY: choose  CUBE: next"


@dataclass(frozen=True)
class ScoreLine:
    score: tuple[int, int]
    middle: str
    active: Player | None


@dataclass(frozen=True)
class Diagram:
    """The board as the mover sits at it, with some of their points marked."""

    position: Position
    home_on_right: bool
    marked: tuple[int, ...] = ()


@dataclass(frozen=True)
class Screen:
    """A die of 0 is unrolled or unread. `status` is the left, middle and right of a line.

    The `names` stand whole in the text, and the drawing shortens them to the room that it has.
    """

    title: str
    text: str = ""
    footer: str = ""
    alarm: bool = False
    header: ScoreLine | None = None
    dice: tuple[int, ...] = ()
    diagram: Diagram | None = None
    status: tuple[str, str, str] | None = None
    link: str = ""
    names: tuple[str, str] | None = None
    next_choices: tuple[str, ...] = ()


def describe(table: Table, link: str = "") -> Screen:
    """The `link` to the table's page is shown as a QR code at the head of the pause menu."""
    question, dialogue = table.question, table.dialogue.asking
    if (
        link
        and question
        and question.title == PAUSED
        and not (table.dialogue.choice or table.dialogue.notice)
    ):
        return Screen(PAUSED, "> Resume\nOr scan for the page", _CHOOSING, link=link)
    if table.phase is Phase.FLAGGED and not dialogue:
        return _with_board(table, _flagged(table), table.flag.fault.points if table.flag else ())
    if table.dialogue.showing_position and not (dialogue or table.dialogue.notice):
        text = f"{table.name(table.player)} to play"
        return _with_board(table, Screen("BEFORE", text, "CUBE: back"))
    screen = _overlay(table) or _phase(table)
    if notice := table.dialogue.notice:
        title, alarm = notice.title or screen.title, bool(notice.title)
        screen = replace(screen, title=title, text=notice.text, alarm=alarm, next_choices=())
    if table.start is None or table.booking:
        return replace(screen, names=table.booking.names if table.booking else None)
    screen = replace(screen, names=table.match.names)
    if question and table.free_at_box:  # the last match's score would only be in the way
        return screen
    return replace(screen, header=_header(table), status=_status(table, screen))


def _header(table: Table) -> ScoreLine:
    length = table.match.rules.length
    middle = f"/{length}{'C' * table.game.crawford}" if length else "$"
    return ScoreLine(table.match.score, middle, table.waiting_for)


def _minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _status(table: Table, screen: Screen) -> tuple[str, str, str] | None:
    """It gives way to a footer, unless a clock is running."""
    if table.free_at_box and table.dialogue.agreed is None:
        return "", "Hold CUBE: names, terms", ""
    if screen.footer and (table.clock is None or table.on_clock is None):
        return None
    cube = table.cube
    shape = {Player.A: "<[{}]", Player.B: "[{}]>", None: "[{}]"}[cube.owner]
    middle = shape.format(cube.face) if table.match.rules.cube else ""
    if table.clock is None:
        return "" if table.camera_working else "no camera", middle, ""
    delay, *reserves = table.clock.face
    middle = f"{middle} {delay}s" if table.camera_working else f"{delay}s no camera"
    return _minutes(reserves[0]), middle.strip(), _minutes(reserves[1])


def _with_board(table: Table, screen: Screen, marked: tuple[int, ...] = ()) -> Screen:
    """The position before the move, its roll, and the mover's time."""
    status = None
    if table.clock:
        delay, *reserves = table.clock.face
        status = f"{_minutes(reserves[table.player])} {delay}s", "", ""
    return replace(
        screen,
        names=table.match.names,
        dice=(table.roll.high, table.roll.low) if table.roll else (),
        diagram=_diagram(table, marked),
        status=status,
    )


def _diagram(table: Table, marked: tuple[int, ...]) -> Diagram | None:
    if table.position is None:
        return None
    seating = table.movers_seating
    on_right = seating is None or (seating.light_home_corner % 2 == 0) == (
        seating.colour is Colour.LIGHT
    )
    return Diagram(table.position, on_right, marked)


def _flagged(table: Table) -> Screen:
    assert table.flag is not None
    footer = "Correct it, then PLAY"
    if table.policy is Policy.OPPONENT and not table.flag.why_it_cannot_stand:
        footer = "Fix, or hold PLAY: allow"
    if table.real_dice:
        footer = "Correct it, or it stands"
    if table.dialogue.notice:
        footer = (
            table.dialogue.notice.text
            if table.dialogue.notice.bad_press is None
            else "No roll: move is illegal"
        )
    elif table.dialogue.agreed is not None:
        footer = f"Box wrong? {table.name(table.dialogue.agreed.other)}: CUBE"
    return Screen("ILLEGAL", table.flag.fault.message, footer, alarm=True)


def _overlay(table: Table) -> Screen | None:
    if question := table.question:
        waiting = (
            ""
            if table.dialogue.agreed is None
            else f"{table.name(table.dialogue.agreed.other)}: PLAY to agree"
        )
        labels = [choice.label for choice in question.choices]
        label, *following = labels[table.dialogue.choice :] + labels[: table.dialogue.choice]
        return Screen(
            question.title, f"> {label}", waiting or _CHOOSING, next_choices=tuple(following[:4])
        )
    if offer := table.dialogue.resignation:
        text = f"a {SIZES[offer.size]}. {table.name(offer.player.other)}?"
        return Screen(f"{table.name(offer.player)} resigns", text, "PLAY: accept  CUBE: no")
    if table.cocked:
        waiting = (
            ""
            if table.dialogue.agreed is None
            else f"It counts? {table.name(table.dialogue.agreed.other)}: CUBE"
        )
        return Screen(
            "COCKED", f"{table.cocked}\nRoll again", waiting or "Both CUBE: it counts", alarm=True
        )
    return None


def _phase(table: Table) -> Screen:
    prompt = table.dialogue.prompt.text if table.dialogue.prompt else ""
    if table.phase in DICE_ON_TABLE:
        return _moving(table, prompt)
    match table.phase:
        case Phase.SEATING:
            return _seating(table)
        case Phase.SET_UP | Phase.OPENING:
            return _opening(table, prompt)
        case Phase.TO_ROLL:
            return _to_roll(table, prompt)
        case Phase.DOUBLED:
            return _doubled(table)
        case Phase.GAME_OVER:
            return _game_over(table)
        case Phase.MATCH_OVER:
            winner = table.match.winner
            text = "" if winner is None else f"{table.name(winner)} wins"
            return Screen("Match over", text, "PLAY: new match")
        case _:
            return Screen("Companion", "", "PLAY: new match")


def _seating(table: Table) -> Screen:
    booking = table.booking
    assert booking is not None
    first, second = booking.names
    rules, asked = booking.terms.rules, booking.names[table.dialogue.agreed is not None]
    terms = {
        "from {}-{}".format(*booking.score): any(booking.score),
        "clock": booking.time_control,
        "real dice": booking.real_dice,
        "no cube": not rules.cube,
        "no Crawford": not rules.crawford,
        "Holland": rules.holland,
        "reroll": rules.opening_reroll,
        "illegal may stand": booking.policy is Policy.OPPONENT,
        "no alerts": booking.policy is Policy.SILENT,
    }
    marks = ("> ", "") if table.dialogue.agreed is None else ("", "> ")
    text = f"{marks[0]}{first}\n{marks[1]}{second}\n{', '.join(t for t, on in terms.items() if on)}"
    return Screen(f"Match to {rules.length}", text.strip(), f"{asked}: press PLAY")


def _opening(table: Table, prompt: str) -> Screen:
    first = len(table.match.games) == 1 and table.start is not None and table.start.commitment
    footer = f"hash {table.start.commitment[:20]}" if first and table.start else ""
    if table.phase is Phase.SET_UP:
        if table.dialogue.agreed is not None:
            return Screen(
                "Start anyway?", f"{table.name(table.dialogue.agreed.other)}: press CUBE", footer
            )
        if not table.camera_working:
            return Screen("No board seen", "PLAY: roll without the camera", footer)
        return Screen("Set up", prompt[:1].upper() + prompt[1:] or "Looking for the board", footer)
    dice = tuple(die or 0 for die in table.opening)
    if all(dice):
        return Screen("Tie", "Roll again", dice=dice)
    return Screen(
        "Opening", "Each throw one die" if table.real_dice else "Each press PLAY", footer, dice=dice
    )


def _to_roll(table: Table, prompt: str) -> Screen:
    name = table.name(table.player)
    if table.dialogue.agreed is not None:
        return Screen(f"Double to {table.cube.value * 2}?", "", "CUBE: yes  PLAY: roll")
    if table.board_wanted:
        return Screen("Set board", "Reading the position")
    return Screen(f"{name} to roll", "\n".join(filter(None, (last_verdict(table), prompt))))


def last_verdict(table: Table) -> str:
    turns = table.game.turns
    if not turns or table.game.entries[-1] is not turns[-1]:
        return ""
    turn = turns[-1]
    if table.policy is Policy.SILENT:
        return "Recorded"
    words = {
        Standing.LEGAL: "Legal",
        Standing.UNVERIFIED: "Unverified",
        Standing.ILLEGAL: "Stands",
        Standing.INFERRED: "Inferred",
    }
    if turn.before is None or turn.after is None:
        return "Not checked"
    play = play_between(turn.before, turn.after, turn.roll) or "no move"
    return f"{words.get(turn.standing, 'Not checked')}: {play}"


def _moving(table: Table, prompt: str) -> Screen:
    assert table.roll is not None
    dice: tuple[int, ...] = table.roll.high, table.roll.low
    if table.faces_read is not None:
        dice = (*table.faces_read, 0, 0)[:2]
    if table.phase is Phase.JUDGING:
        footer = (
            "Hold PLAY: go on unseen"
            if table.dialogue.prompt and table.dialogue.prompt.can_play_on
            else ""
        )
        return Screen("Checking", prompt, footer, dice=dice)
    # A roll that was waiting follows the verdict at once, so the verdict stays beside it.
    return Screen(
        table.name(table.player), prompt or f"to move\n{_short_verdict(table)}".strip(), dice=dice
    )


def _short_verdict(table: Table) -> str:
    word = last_verdict(table).partition(":")[0]
    return {
        "Legal": "last: OK",
        "Unverified": "last: ?",
        "Inferred": "last: ?",
        "Not checked": "last: ?",
    }.get(word, "")


def _doubled(table: Table) -> Screen:
    offer = table.cube.offer
    assert offer is not None
    name = table.name(offer.player.other)
    if table.dialogue.agreed is not None:
        return Screen(f"Pass for {table.cube.value}?", name, "CUBE: pass  PLAY: take")
    again = redouble(table.match.rules, table.cube)
    hint = f"\nHold PLAY: {again}" if again else ""
    title = f"{'Doubled' if offer.call is Call.DOUBLE else offer.call.title()} to {offer.value}"
    if table.real_dice:
        return Screen(title, f"{name} to answer", "Take the cube, or set up")
    return Screen(title, f"{name} to answer{hint}", "PLAY: take  CUBE: pass")


def _game_over(table: Table) -> Screen:
    result = table.game.result
    assert result is not None
    size = result.points // table.cube.value
    how = {Ending.PASSED: "The double was passed", Ending.TIME: "On time"}
    text = how.get(result.ending) or SIZES.get(size, "").capitalize()
    title = f"{table.name(result.winner)} wins {result.points}"
    deciding = table.match.winner is not None
    footer = "Both PLAY: confirm"
    if result.inferred:
        title, text, footer = f"{title}?", f"{text}, conceded\n{footer}", "CUBE: correct it"
    elif table.real_dice and deciding and table.match.rests_on_a_guess:
        text = "Is the score right?"
    elif table.real_dice:
        footer = "Set up for the next game"
    if table.dialogue.agreed is not None:
        footer = f"{table.name(table.dialogue.agreed.other)}: PLAY to agree"
    return Screen(title, text, footer)
