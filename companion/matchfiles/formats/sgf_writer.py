"""A match as GNU Backgammon's SGF. White is player A.

Properties that begin with X are ours, for what SGF has no place for; other programs skip them.
"""

from __future__ import annotations

from companion.rules.match import (
    CUT_SHORT,
    UNKNOWN_LENGTH,
    Call,
    CubeAction,
    Ending,
    Game,
    Match,
    Placement,
    Player,
    Standing,
    Turn,
)
from companion.rules.plays import legal_results
from companion.rules.position import BAR, OFF, Position
from companion.text import one_line

COLOURS = "WB"
TAG_PROPERTIES = {
    "Site": "PC",
    "Event": "EV",
    "Round": "RO",
    "Transcriber": "AN",
    "DiceHash": "XH",
    "DiceSeed": "XD",
    UNKNOWN_LENGTH: "XL",
    CUT_SHORT: "XC",
}
_CALLS = {Call.TAKE: "take", Call.PASS: "drop"}


def letter(player: Player, point: int) -> str:
    if point in (BAR, OFF):
        return "y" if point == BAR else "z"
    return chr(96 + (point if player is Player.A else BAR - point))


def _text(value: str) -> str:
    return one_line(value).replace("\\", "\\\\").replace("]", "\\]").replace(":", "\\:")


def _root(match: Match, number: int, game: Game) -> str:
    rules, tags = match.rules, dict(match.tags)
    node = ";FF[4]GM[6]CA[UTF-8]AP[Backgammon Companion:1]"
    node += f"MI[length:{rules.length}][game:{number}][ws:{game.score[0]}][bs:{game.score[1]}]"
    node += f"PW[{_text(match.names[0])}]PB[{_text(match.names[1])}]"
    if number == 0:
        node += f"DT[{_text(tags['EventDate'].replace('.', '-'))}]" if "EventDate" in tags else ""
        node += "".join(
            f"{name}[{_text(tags[tag])}]" for tag, name in TAG_PROPERTIES.items() if tag in tags
        )
    named = {"Crawford": rules.crawford, "CrawfordGame": game.crawford, "Jacoby": rules.jacoby}
    named["NoCube"] = not rules.cube
    if any(named.values()):
        node += f"RU[{':'.join(name for name, on in named.items() if on)}]"
    options = "holland", "beaver", "raccoon", "automatic_doubles", "opening_reroll"
    node += "XO" + "".join(f"[{option}:{int(getattr(rules, option))}]" for option in options)
    node += f"CV[{game.stake}]" if game.stake > 1 else ""
    node += "XG[rerolled]" * game.rerolled
    if result := game.result:
        how = {Ending.RESIGNED: "R", Ending.TIME: "R]XT[time"}.get(result.ending, "")
        node += f"RE[{COLOURS[result.winner]}+{result.points}{how}]"
        node += "XI[inferred]" * result.inferred
    return node


def _set_up(position: Position, player: Player) -> str:
    node = f";PL[{COLOURS[player]}]AE[a:y]"
    for owner, side in (player, position.mover), (player.other, position.opponent):
        checkers = "".join(f"[{letter(owner, p)}]" * side[p] for p in range(1, BAR + 1))
        node += f"A{COLOURS[owner]}{checkers}" if checkers else ""
    return node


def _set_cube(placement: Placement) -> list[str]:
    if placement.cube is None:
        return []
    value, owner = placement.cube
    return [f";CP[{'c' if owner is None else COLOURS[owner].lower()}]", f";CV[{value}]"]


def _turn(turn: Turn) -> list[str]:
    steps = (
        legal_results(turn.before, turn.roll).get(turn.after)
        if turn.before and turn.after
        else None
    )
    play = "".join(
        letter(turn.player, step.start) + letter(turn.player, step.end) for step in steps or ()
    )
    node = f";{COLOURS[turn.player]}[{turn.roll}{play}]"
    node += "" if turn.standing is Standing.LEGAL else f"XS[{turn.standing}]"
    if steps is None and turn.after:
        return [node + "XR[follows]", _set_up(turn.after.swapped(), turn.player.other)]
    return [node]


def write_sgf(match: Match) -> str:
    games = []
    for number, game in enumerate(match.games):
        nodes = [_root(match, number, game)]
        for entry in game.entries:
            if isinstance(entry, Placement):
                nodes += [*_set_cube(entry), _set_up(entry.position, entry.player)]
            elif isinstance(entry, CubeAction):
                node = f";{COLOURS[entry.player]}[{_CALLS.get(entry.call, 'double')}]"
                nodes.append(node + "XS[inferred]" * entry.inferred)
            else:
                nodes += _turn(entry)
        games.append("(" + "\n".join(nodes) + ")\n")
    return "".join(games)
