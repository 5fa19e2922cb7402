"""Reading GNU Backgammon's SGF."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from companion.errors import MalformedError, MatchFileError
from companion.matchfiles.formats.parsed import (
    ParsedCall,
    ParsedGame,
    ParsedMatch,
    ParsedPosition,
    ParsedResignation,
    ParsedTurn,
)
from companion.matchfiles.formats.sgf_writer import COLOURS, TAG_PROPERTIES, letter
from companion.matchfiles.formats.variants import Variant
from companion.rules.match import Call, Player, Standing
from companion.rules.plays import Step
from companion.rules.position import BAR, Position, Roll
from companion.text import one_line

_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]++)|\[((?:[^\\\]]++|\\.)*+)\])", re.S)
_POINTS = {player: {letter(player, point): point for point in range(BAR + 1)} for player in Player}
_CALLS = {
    "double": Call.DOUBLE,
    "take": Call.TAKE,
    "accept": Call.TAKE,
    "drop": Call.PASS,
    "pass": Call.PASS,
    "reject": Call.PASS,
    "beaver": Call.BEAVER,
    "raccoon": Call.RACCOON,
}
# Programs name the standard, and write Windows' superset of it.
_WINDOWS_CHARSETS = {"shift_jis": "cp932", "gb2312": "gbk", "iso-8859-1": "cp1252"}
_OWNERS = {"w": Player.A, "b": Player.B}


@dataclass
class _Node:
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return one_line(next(iter(self.values.get(name, [])), ""))

    def numbers(self, name: str) -> dict[str, int]:
        """A property of the form `[key:1][other:2]`."""
        pairs = (
            re.fullmatch(r"\s*(\w+)\s*:\s*(\d{1,6})\s*", value)
            for value in self.values.get(name, [])
        )
        return {pair[1].lower(): int(pair[2]) for pair in pairs if pair}


def in_utf8(data: bytes) -> bytes:
    """An SGF file recoded from the charset that it names; anything else as it is.

    A file that has been saved again keeps its old `CA`, so UTF-8 is believed before that is.
    """
    if named := re.match(rb"\s*\(\s*;.{0,4000}?(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})", data, re.S):
        charset = named[1].decode().lower()
        for encoding in "utf-8", _WINDOWS_CHARSETS.get(charset, charset):
            with suppress(UnicodeError, LookupError):
                return data.decode(encoding).encode()
    return data


def _trees(text: str) -> list[list[_Node]]:
    """Each game's main line; variations are passed over."""
    trees: list[list[_Node]] = []
    at, line, depth, ended, name = text.index("("), 1, 0, False, ""
    line += text.count("\n", 0, at)
    node: _Node | None = None
    while found := _TOKEN.match(text, at):
        line += text.count("\n", at, found.end())
        at, mark = found.end(), found[1]
        if mark == "(":
            if depth == 0:
                trees.append([])
                ended = False
            depth += 1
        elif depth == 0:
            raise MatchFileError(line, "there is text outside the games' brackets")
        elif mark == ")":
            depth, ended = depth - 1, True
        elif mark == ";":
            node, name = _Node(line), ""
            trees[-1] += [] if ended else [node]
        elif found[2]:
            name = found[2].upper()
        elif node and name:
            node.values.setdefault(name, []).append(re.sub(r"\\\n|\\(.)", r"\1", found[3]))
        else:
            raise MatchFileError(line, "a value in [ ] has no name before it")
    if rest := text[at:].lstrip():
        raise MatchFileError(
            line + text.count("\n", at, len(text) - len(rest)), f"cannot understand {rest[:30]!r}"
        )
    if depth or not all(trees):
        raise MatchFileError(line, "the file ends in the middle of a game")
    return trees


def _move(player: Player, number: int, text: str) -> ParsedTurn | ParsedCall | ParsedResignation:
    text = text.lower().replace(" ", "")
    if text in _CALLS:
        return ParsedCall(player, number, _CALLS[text])
    if resigns := re.fullmatch(r"resign(?::?([1-3])|:\d+)?", text):
        return ParsedResignation(player, int(resigns[1] or 0) or None)
    if not re.fullmatch(r"\d\d(?:[a-z]{2}){0,8}", text):
        raise MalformedError(f"cannot understand the move {text[:30]!r}")
    points = [_POINTS[player][c] for c in text[2:]]
    return ParsedTurn(
        player, number, Roll.parse(text[:2]), list(map(Step, points[::2], points[1::2]))
    )


def _set_up(node: _Node) -> Position:
    try:
        sides = [
            Counter(_POINTS[p][c.strip().lower()] for c in node.values.get(f"A{COLOURS[p]}", []))
            for p in Player
        ]
    except KeyError as error:
        raise MalformedError(f"there is no point {error}") from error
    return Position.of(*({point: n for point, n in side.items() if point} for side in sides))


def _set_cube(game: ParsedGame, edits: _Node) -> None:
    if not re.fullmatch(r"\d{1,5}", edits.text("CV")):
        return
    value, owner = int(edits.text("CV")), _OWNERS.get(edits.text("CP").lower())
    if not game.items and owner is None:
        game.stake = value
    elif game.items and isinstance(game.items[-1], ParsedPosition) and owner is not None:
        game.items[-1].cube = value, owner


def _game(nodes: list[_Node]) -> ParsedGame:
    root, info = nodes[0], nodes[0].numbers("MI")
    game = ParsedGame(
        (info.get("ws", 0), info.get("bs", 0)),
        on_time="XT" in root.values,
        result_inferred="XI" in root.values,
        rerolled="XG" in root.values,
        crawford="crawfordgame" in root.text("RU").lower(),
    )
    if found := re.match(r"([WB])\s*\+\s*(\d{0,6})", root.text("RE").upper()):
        game.winner, game.points = Player(COLOURS.index(found[1])), int(found[2] or 0) or None
    turns, move, awaiting = 0, 0, None
    edits = _Node(root.line)  # since the last move: the cube may be set before or after the board
    for node in nodes:
        try:
            edits.values |= node.values
            if node.values.keys() & {"AE", "AW", "AB"}:
                position = _set_up(node)
                if awaiting:
                    awaiting.steps, awaiting.board = (
                        None,
                        position.swapped() if awaiting.player else position,
                    )
                else:
                    game.items.append(ParsedPosition(position))
                awaiting = None
            _set_cube(game, edits)
            for player in Player:
                if COLOURS[player] in node.values:
                    edits = _Node(node.line)
                    move += player is Player.A or not move
                    item, awaiting = _move(player, move, node.text(COLOURS[player])), None
                    game.items.append(item)
                    if isinstance(item, ParsedCall):
                        item.inferred = "XS" in node.values
                    if isinstance(item, ParsedTurn):
                        turns += 1
                        standing = node.text("XS").lower()
                        if standing in (Standing.UNVERIFIED, Standing.UNSEEN, Standing.INFERRED):
                            game.standings[turns] = Standing(standing)
                        # An illegal play that left both colours on a point has no position.
                        lost = standing == Standing.ILLEGAL and not (item.steps or node.text("XR"))
                        if lost or standing in (Standing.UNSEEN, Standing.UNPLAYED):
                            item.steps = None
                        # Other programs write an illegal play as a bare roll, then the position.
                        bare = not item.steps and "XO" not in root.values
                        awaiting = item if bare or node.text("XR") else None
        except MalformedError as error:
            raise MatchFileError(node.line, str(error)) from error
    return game


def read_sgf(text: str) -> ParsedMatch:
    trees = _trees(text)
    root = trees[0][0]
    rules = root.text("RU").lower().split(":")
    if root.text("GM") != "6":
        raise MatchFileError(root.line, "this SGF file is not of backgammon")
    for first, *_ in trees:
        if variant := re.search(r"(?:nack|hyper)\w{0,20}", first.text("RU"), re.I):
            raise Variant(first.line, variant[0], declared=True).refusal
    options = {
        "crawford": int("crawford" in rules or "crawfordgame" in rules),
        "jacoby": int("jacoby" in rules),
        "cube": int("nocube" not in rules),
    } | root.numbers("XO")
    tags = {tag: root.text(name) for tag, name in TAG_PROPERTIES.items()}
    tags["EventDate"] = root.text("DT").replace("-", ".")
    names = root.text("PW") or "White", root.text("PB") or "Black"
    length = root.numbers("MI").get("length", 0)
    return ParsedMatch(
        names, length, list(map(_game, trees)), options, {k: v for k, v in tags.items() if v}
    )
