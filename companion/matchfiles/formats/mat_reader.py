"""Reading .mat, .txt and .gam files, in the dialects of servers, programs and transcribers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from statistics import median

from companion.errors import MalformedError, MatchFileError
from companion.matchfiles.formats.identifiers import from_xg_board
from companion.matchfiles.formats.mat_cells import Cell, split_cells
from companion.matchfiles.formats.mat_writer import STANDING_TAGS, column_name
from companion.matchfiles.formats.parsed import (
    ParsedCall,
    ParsedGame,
    ParsedMatch,
    ParsedPosition,
    ParsedTurn,
)
from companion.rules.match import Call, Player
from companion.rules.position import OFF
from companion.text import one_line

_LONGEST_LINE = 1000
_GAM_NAME_WIDTH = 31
_TAG = re.compile(r';\s*+\[\s*+([^"]{1,60}+)\s*+"(.*)"\s*+\]')
_LENGTH = re.compile(
    r"(\d{1,4})[\s-]*points?\s+match\b|(?:money|unlimited)\s+(?:game|session|match|play)", re.I
)
_GAME = re.compile(r"game\s*(\d{1,9})\s*$", re.I)
_SCORES = re.compile(r"(.*?):\s*(\d{1,6})\s(.*):\s*(\d{1,6})$")
_NUMBER = re.compile(r"\s*(\d{1,4})\s*\)")
_FIRST_MOVE = re.compile(r"\s*1\s*\)\s*[1-6]-?[1-6]\s*:")
_SET_POSITION = re.compile(r";\s*(?i:set\s+pos)\s*=\s*([-A-Oa-o]{26})/(-?\d{1,2})")
_SWITCHES = {
    "crawford": "crawford",
    "jacoby": "jacoby",
    "beaver": "beaver",
    "raccoon": "raccoon",
    "holland": "holland",
    "openingreroll": "opening_reroll",
}
_REWRITTEN = re.compile(
    r"player [12].*|variation|cubelimit|automaticdoubles|g\d+ \w+|" + "|".join(_SWITCHES)
)
_KNOWN_TAGS = "Site", "Match ID", "Event", "Round", "EventDate", "EventTime", "DiceHash", "DiceSeed"


@dataclass
class _Row:
    line: int
    move: int | None
    cells: list[Cell]


@dataclass
class _Game:
    names: tuple[str, str] | None = None
    score: tuple[int, int] | None = None
    rows: list[_Row | ParsedPosition] = field(default_factory=list)
    number: int | None = None


def read_mat(text: str) -> ParsedMatch:
    tags: dict[str, str] = {}
    games: list[_Game] = []
    length: int | None = None
    heading, alone = "", False
    for number, raw in enumerate(text.split("\n"), 1):
        line, bare = raw.rstrip(), raw.strip()
        try:
            if games and (found := _SET_POSITION.match(bare)):
                games[-1].rows.append(_position(found[1], int(found[2])))
            elif found := _TAG.match(bare):
                tags.setdefault(one_line(found[1]), one_line(found[2]))
            elif not bare or bare[0] in ";#":
                continue
            elif len(line) > _LONGEST_LINE:
                raise MalformedError(f"a line cannot be over {_LONGEST_LINE} characters long")
            elif found := _GAME.match(bare):
                games.append(_Game(number=int(found[1])))
            elif games:
                _read_game_line(games[-1], number, line.expandtabs())
            elif found := _LENGTH.match(bare):
                length = int(found[1] or 0)
            elif _FIRST_MOVE.match(line):
                games.append(_lone_game(heading))
                _read_game_line(games[-1], number, line.expandtabs())
                alone = True
            else:
                heading = bare.expandtabs()
        except MalformedError as error:
            raise MatchFileError(number, str(error)) from error
        if length is None and len(games) > alone:
            raise MatchFileError(
                number, "no line such as '7 point match' comes before the first game"
            )
    if length is None and not alone:
        raise MatchFileError(1, "not a match file: no line such as '7 point match'")
    return _assemble(length or 0, tags, games)


def _lone_game(heading: str) -> _Game:
    """Jellyfish's .gam has no `Game` line, and only the names above the moves."""
    game = _Game()
    if _SCORES.match(heading):
        _read_game_line(game, 0, heading)
        return game
    ways = (
        re.split(r"\s{2,}", heading),
        heading.split(),
        [heading[:_GAM_NAME_WIDTH], heading[_GAM_NAME_WIDTH:]],
    )
    if names := next((way for way in ways if len(way) == 2 and all(way)), None):
        game.names = one_line(names[0]), one_line(names[1])
    return game


def _position(letters: str, power: int) -> ParsedPosition:
    cube = (2 ** abs(power), Player.A if power < 0 else Player.B) if power else None
    return ParsedPosition(from_xg_board(letters), cube)


def _read_game_line(game: _Game, number: int, line: str) -> None:
    if game.names is None and not game.rows and (found := _SCORES.match(line.strip())):
        game.names, game.score = (
            (one_line(found[1]), one_line(found[3])),
            (int(found[2]), int(found[4])),
        )
    elif found := _NUMBER.match(line):
        game.rows.append(_Row(number, int(found[1]), split_cells(line, found.end())))
    else:
        try:
            game.rows.append(_Row(number, None, split_cells(line, 0)))
        except MalformedError:
            # Transcribers leave remarks between the moves; a broken move must not pass as one.
            if re.search(r"\d\d\s*:\s*\w+/\w|^\s*\d", line):
                raise


def _second_column(games: list[_Game]) -> float | None:
    """Where the right column begins, roughly; None if the spacing says nothing."""
    rows = [row for game in games for row in game.rows if isinstance(row, _Row) and row.cells]
    pairs = [row.cells for row in rows if len(row.cells) == 2]
    if not any(cells[1].gap > 2 for cells in pairs) and not any(
        row.cells[0].gap > 12 for row in rows
    ):
        return None
    if not pairs:
        return 20
    return (
        min(
            median(cells[0].column for cells in pairs) + median(cells[1].column for cells in pairs),
            50,
        )
        / 2
    )


def _written_game(game: _Game, divide: float | None) -> ParsedGame:
    parsed, move = ParsedGame(game.score, number=game.number), 0
    for index, row in enumerate(game.rows):
        if isinstance(row, ParsedPosition):
            parsed.items.append(row)
            continue
        move = row.move or move
        for cell, player in zip(row.cells, _columns(game, index, parsed, divide), strict=True):
            if outcome := cell.outcome:
                won, points = outcome
                if won or parsed.points is None:
                    parsed.points = points
                    parsed.winner = player if won or player is None else player.other
                    parsed.beside_bear_off = cell is not row.cells[0] and _bore_off(parsed)
            elif player is not None:
                try:
                    parsed.items += cell.actions(player, move)
                except MalformedError as error:
                    raise MatchFileError(row.line, str(error)) from error
    return parsed


def _bore_off(game: ParsedGame) -> bool:
    last = game.items[-1] if game.items else None
    return isinstance(last, ParsedTurn) and any(step.end == OFF for step in last.steps or ())


def _columns(
    game: _Game, index: int, so_far: ParsedGame, divide: float | None
) -> list[Player | None]:
    row = game.rows[index]
    assert isinstance(row, _Row)
    cells = row.cells
    if len(cells) > 2 and not cells[2].outcome:
        raise MatchFileError(row.line, "a line holds one entry for each player, and this has more")
    if len(cells) >= 2:
        if divide is not None and cells[0].gap > divide and cells[1].outcome:
            return [Player.B] + [None] * (len(cells) - 1)
        return [Player.A, Player.B] + [None] * (len(cells) - 2)
    if not cells:
        return []
    if divide is not None and cells[0].column > 0:
        return [Player(cells[0].column >= divide)]
    if cells[0].outcome:
        return [None]
    # With the spacing gone, the players' taking turns tells the column.
    acted = [item.player for item in so_far.items if isinstance(item, ParsedTurn | ParsedCall)]
    more = any(
        isinstance(later, _Row) and len(later.cells) > 1 and not later.cells[0].outcome
        for later in game.rows[index + 1 : index + 2]
    )
    return [acted[-1].other if acted else Player(more)]


def _assemble(length: int, tags: dict[str, str], games: list[_Game]) -> ParsedMatch:
    lowered = {key.lower(): value for key, value in tags.items()}
    tagged = [lowered.get(f"player {n}", default) for n, default in ((1, "A"), (2, "B"))]
    names = list(next((game.names for game in games if game.names), tagged))
    for side in Player:  # a tag has the whole name, though `Player 1` may be either column
        fitting = [
            name for name in (tagged[side], tagged[side.other]) if column_name(name) == names[side]
        ]
        names[side] = fitting[0] if fitting else names[side]
    options = {
        option: int(lowered[key].lower() in ("on", "true", "yes", "1"))
        for key, option in _SWITCHES.items()
        if key in lowered
    }
    if limit := _numbers(lowered.get("automaticdoubles", "")):
        options["automatic_doubles"] = limit[0]
    if lowered.get("cubelimit", "").strip() == "1":
        options["cube"] = 0
    divide = _second_column(games)
    parsed = [_written_game(game, divide) for game in games]
    for number, game in enumerate(parsed, 1):
        game.stake = next(iter(_numbers(lowered.get(f"g{number} stake", ""))), None)
        game.rerolled = f"g{number} opening" in lowered
        game.result_inferred = lowered.get(f"g{number} result", "").lower() == "inferred"
        game.on_time = lowered.get(f"g{number} ending", "").lower() == "time"
        inferred = _numbers(lowered.get(f"g{number} inferreddoubles", ""))
        doubles = (i for i in game.items if isinstance(i, ParsedCall) and i.call is Call.DOUBLE)
        for count, double in enumerate(doubles, 1):
            double.inferred = count in inferred
        for standing, tag in STANDING_TAGS.items():
            game.standings |= dict.fromkeys(
                _numbers(lowered.get(f"g{number} {tag.lower()}", "")), standing
            )
    spelling = {key.lower(): key for key in _KNOWN_TAGS}
    kept = {
        spelling.get(key.lower(), key): value
        for key, value in tags.items()
        if not _REWRITTEN.fullmatch(key.lower())
    }
    return ParsedMatch((names[0], names[1]), length, parsed, options, kept)


def _numbers(text: str) -> list[int]:
    return [int(word) for word in re.findall(r"\d{1,6}", text)]
