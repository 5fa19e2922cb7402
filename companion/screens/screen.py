"""What the display says, before it is drawn. It gives the players no help with their moves."""

from __future__ import annotations

from dataclasses import dataclass, replace

from companion.referee.facts import Policy
from companion.referee.handlers.menu import PAUSED, SIZES
from companion.referee.reading import Colour
from companion.referee.table import DICE_ON_TABLE, Phase, Table
from companion.rules.cube import redouble
from companion.rules.match import Call, Ending, Player, Standing
from companion.rules.notation import play_between
from companion.rules.position import Position


@dataclass(frozen=True)
class ScoreLine:
    names: tuple[str, str]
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
    """A die of 0 is unrolled or unread. `status` is the left, middle and right of a line."""

    title: str
    text: str = ""
    footer: str = ""
    alarm: bool = False
    header: ScoreLine | None = None
    dice: tuple[int, ...] = ()
    diagram: Diagram | None = None
    status: tuple[str, str, str] | None = None
    link: str = ""


def describe(table: Table, link: str = "") -> Screen:
    """The `link` to the table's page is shown as a QR code at the head of the pause menu."""
    if (
        link
        and table.question
        and table.question.title == PAUSED
        and not (table.choice or table.notice)
    ):
        return Screen(
            PAUSED, "> Resume\nOr scan for the page", "PLAY: choose  CUBE: next", link=link
        )
    if table.phase is Phase.FLAGGED and not (table.question or table.resignation):
        return _flagged(table)
    if table.showing_position and not (table.question or table.resignation or table.notice):
        return Screen(
            "BEFORE",
            f"{_name(table, table.player)} to play {_dashed(table)}",
            "CUBE: back",
            diagram=_diagram(table),
        )
    screen = _overlay(table) or _phase(table)
    if notice := table.notice:
        screen = replace(
            screen, title=notice.title or screen.title, text=notice.text, alarm=bool(notice.title)
        )
    if table.start is None or table.booking:
        return screen
    return replace(screen, header=_header(table), status=None if screen.footer else _status(table))


def _name(table: Table, player: Player) -> str:
    """The first word of a long name, where that tells the players apart."""
    name, other = table.name(player), table.name(player.other)
    if name != other and name[:9] == other[:9]:  # namesakes differ only at the end
        at = next(n for n in range(9, len(name) + 2) if name[:n] != other[:n]) - 1
        return f"{name[:3]} {name[at - 1 :].strip(' ()')}"[:9].rstrip()
    first = name.partition(" ")[0]
    shorter = len(name) > 9 and len(first) > 2 and not other.startswith(first)
    return (first if shorter else name)[:9].rstrip()


def _dashed(table: Table) -> str:
    return f"{table.roll.high}-{table.roll.low}" if table.roll else ""


def _header(table: Table) -> ScoreLine:
    length = table.match.rules.length
    middle = f"/{length}{'C' * table.game.crawford}" if length else "$"
    return ScoreLine(
        (_name(table, Player.A), _name(table, Player.B)),
        table.match.score,
        middle,
        table.waiting_for,
    )


def _status(table: Table) -> tuple[str, str, str]:
    cube = table.cube
    middle = {Player.A: "<{}", Player.B: "{}>", None: "{}"}[cube.owner].format(f"[{cube.face}]")
    if table.clock is None:
        return "" if table.camera_working else "no camera", middle, ""
    delay, *reserves = table.clock.face
    left, right = (f"{seconds // 60}:{seconds % 60:02}" for seconds in reserves)
    return left, f"{middle} {delay}s" if table.camera_working else f"{middle} no cam", right


def _diagram(table: Table, marked: tuple[int, ...] = ()) -> Diagram | None:
    if table.position is None:
        return None
    seating = table.movers_seating
    on_right = seating is None or (seating.light_home_corner % 2 == 0) == (
        seating.colour is Colour.LIGHT
    )
    return Diagram(table.position, on_right, marked)


def _flagged(table: Table) -> Screen:
    assert table.flag is not None and table.start is not None
    footer = "Correct it, then PLAY"
    if table.start.policy is Policy.OPPONENT:
        footer = "Fix, or hold PLAY: allow"
    if table.real_dice:
        footer = "Correct it, or it stands"
    if table.notice:
        footer = table.notice.text if table.notice.bad_press is None else "No roll: move is illegal"
    elif table.agreed is not None:
        footer = f"Box wrong? {table.name(table.agreed.other)[:8]}: CUBE"
    fault = table.flag.fault
    return Screen(
        "ILLEGAL", fault.message, footer, alarm=True, diagram=_diagram(table, fault.points)
    )


def _overlay(table: Table) -> Screen | None:
    if question := table.question:
        waiting = (
            "" if table.agreed is None else f"{_name(table, table.agreed.other)}: PLAY to agree"
        )
        label = f"> {question.choices[table.choice].label}"
        return Screen(question.title, label, waiting or "PLAY: choose  CUBE: next")
    if offer := table.resignation:
        text = f"a {SIZES[offer.size]}. {_name(table, offer.player.other)}?"
        return Screen(f"{_name(table, offer.player)} resigns", text, "PLAY: accept  CUBE: no")
    if table.cocked:
        waiting = (
            ""
            if table.agreed is None
            else f"It counts? {_name(table, table.agreed.other)[:7]}: CUBE"
        )
        return Screen(
            "COCKED", f"{table.cocked}\nRoll again", waiting or "Both CUBE: it counts", alarm=True
        )
    return None


def _phase(table: Table) -> Screen:
    prompt = table.prompt.text if table.prompt else ""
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
            text = "" if winner is None else f"{table.name(winner)[:16]} wins"
            return Screen("Match over", text, "PLAY: new match")
        case _:
            return Screen("Companion", "", "PLAY: new match")


def _seating(table: Table) -> Screen:
    booking = table.booking
    assert booking is not None
    first, second = (name[:19].rstrip() for name in booking.names)
    rules, asked = booking.rules, booking.names[table.agreed is not None]
    terms = {
        "clock": booking.time_control,
        "real dice": booking.real_dice,
        "no Crawford": not rules.crawford,
        "Holland": rules.holland,
        "reroll": rules.opening_reroll,
        "illegal may stand": booking.policy is Policy.OPPONENT,
        "no alerts": booking.policy is Policy.SILENT,
    }
    marks = ("> ", "") if table.agreed is None else ("", "> ")
    text = f"{marks[0]}{first}\n{marks[1]}{second}\n{', '.join(t for t, on in terms.items() if on)}"
    return Screen(f"Match to {rules.length}", text.strip(), f"{asked[:12].rstrip()}: press PLAY")


def _opening(table: Table, prompt: str) -> Screen:
    first = len(table.match.games) == 1 and table.start is not None and table.start.commitment
    footer = f"hash {table.start.commitment[:20]}" if first and table.start else ""
    if table.phase is Phase.SET_UP:
        if table.agreed is not None:
            return Screen(
                "Start anyway?", f"{_name(table, table.agreed.other)}: press CUBE", footer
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
    name = _name(table, table.player)
    if table.agreed is not None:
        return Screen(f"Double to {table.cube.value * 2}?", "", "CUBE: yes  PLAY: roll")
    if table.board_wanted:
        return Screen("Set board", "Reading the position")
    return Screen(f"{name} to roll", "\n".join(filter(None, (last_verdict(table), prompt))))


def last_verdict(table: Table) -> str:
    turns = table.game.turns
    if not turns or table.game.entries[-1] is not turns[-1]:
        return ""
    turn = turns[-1]
    if table.start and table.start.policy is Policy.SILENT:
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
        footer = "Hold PLAY: go on unseen" if table.prompt and table.prompt.can_play_on else ""
        return Screen("Checking", prompt, footer, dice=dice)
    # A roll that was waiting follows the verdict at once, so the verdict stays beside it.
    return Screen(
        _name(table, table.player), prompt or f"to move\n{_short_verdict(table)}".strip(), dice=dice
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
    name = _name(table, offer.player.other)
    if table.agreed is not None:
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
    footer = (
        ("Set up for the next game" if table.real_dice else "Both PLAY: confirm")
        if table.agreed is None
        else f"{_name(table, table.agreed.other)}: PLAY to agree"
    )
    title = f"{_name(table, result.winner)} wins {result.points}"
    if result.inferred:
        return Screen(
            f"{title}?", f"{text}, conceded", "CUBE: correct it" if table.agreed is None else footer
        )
    return Screen(title, text, footer)
