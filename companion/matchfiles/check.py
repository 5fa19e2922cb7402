"""From anyone's match file to a match, and to what is wrong in it."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from companion.errors import MalformedError
from companion.matchfiles.analysis.summary import Analysis
from companion.matchfiles.formats.game_check import Finding, GameCheck, Kind
from companion.matchfiles.formats.mat_reader import read_mat
from companion.matchfiles.formats.packed import reading
from companion.matchfiles.formats.parsed import ParsedCall, ParsedGame, ParsedMatch, ParsedPosition
from companion.matchfiles.formats.sgf_reader import in_utf8, read_sgf
from companion.matchfiles.formats.variants import find_variant
from companion.rules.cube import points_for
from companion.rules.match import Call, Ending, Game, Match, Player, Result, Rules
from companion.rules.position import pips
from companion.text import as_text, check_size

MOST_BYTES = 10_000_000
FILE_ENDINGS = ".mat", ".txt", ".gam", ".sgf", ".xg", ".xgp", ".bgf"
_XG, _BGF = b"RGMH", re.compile(rb'\{[^\n]{0,500}"BGF"', re.I)


@dataclass(frozen=True)
class Checked:
    """`points` are each game's as they are reported, and `analysis` is one that the file holds."""

    match: Match
    findings: list[Finding]
    points: list[int]
    analysis: Analysis | None = None


def check_file(path: Path) -> Checked:
    with path.open("rb") as file:
        return check_bytes(file.read(MOST_BYTES + 1), path)


def check_bytes(data: bytes, called: object) -> Checked:
    """The format is told from the content, and not from a file's name."""
    check_size(data, MOST_BYTES, called)
    try:
        if data.startswith(_XG):
            return _check_xg(data)
        if _BGF.match(data):
            from companion.matchfiles.formats import bgf_reader

            with reading(bgf_reader.PROGRAM):
                parsed = bgf_reader.read_bgf(data, MOST_BYTES)
            return _check(parsed)
        return check_text(as_text(in_utf8(data), MOST_BYTES, called))
    except MalformedError as error:
        raise MalformedError(f"{called}, {error}") from error


def _check_xg(data: bytes) -> Checked:
    # Here, since their library takes a tenth of a second to load.
    from companion.matchfiles.analysis import xg_analysis
    from companion.matchfiles.formats import xg_reader

    with reading(xg_reader.PROGRAM):
        header, games = xg_reader.decode(data, MOST_BYTES)
        checked = _check(parsed := xg_reader.as_written(header, games))
        analysis = xg_analysis.stored_analysis(checked.match, games)
    # XG credits a resigned match with 1004 times the cube. The score counts only what was needed.
    points = [game.points or due for game, due in zip(parsed.games, checked.points, strict=True)]
    return replace(checked, points=points, analysis=analysis)


def check_text(text: str) -> Checked:
    if text.startswith('{"'):
        raise MalformedError("a JSON export is for scripts: give the .mat or the SGF")
    variant = find_variant(text)
    if variant and variant.declared:
        raise variant.refusal
    checked = _check(read_sgf(text) if re.match(r"\s*\(\s*;", text) else read_mat(text))
    if variant and any(finding.kind is Kind.ILLEGAL_PLAY for finding in checked.findings):
        raise variant.refusal
    return checked


def _check(parsed: ParsedMatch) -> Checked:
    match = Match(parsed.names, _rules(parsed), tags=tuple(parsed.tags.items()))
    findings: list[Finding] = []
    for number, game in enumerate(parsed.games, 1):
        expected, decided = match.score, match.winner is not None
        blank = replace(
            match.next_game(game.score), stake=_stake(match.rules, game), rerolled=game.rerolled
        )
        if blank.crawford and not match.games:
            blank = replace(blank, crawford=_begins_with_crawford(blank, game))
        # Files whose results are missing or wrong disagree with the next score for that reason.
        explained = (
            not match.games
            or (game.number or 0) - (parsed.games[number - 2].number or 0) > 1  # an excerpt
            or match.games[-1].result is None
            or (
                findings
                and findings[-1].game == number - 1
                and findings[-1].kind is Kind.WRONG_SCORE
            )
        )
        if blank.score != expected and not (explained or decided):
            message = "The score is written as {}-{}, but the games before make it {}-{}"
            findings.append(
                Finding(number, None, Kind.WRONG_SCORE, message.format(*blank.score, *expected))
            )
        check = GameCheck(number, match.names, match.rules, blank)
        check.play(game)
        following = parsed.games[number].score if number < len(parsed.games) else None
        result, complaint = _result(check, game, following, "jacoby" in parsed.options)
        findings += check.findings
        if complaint and not decided:
            findings.append(Finding(number, None, Kind.WRONG_SCORE, complaint))
        match = replace(match, games=(*match.games, replace(check.game, result=result)))
    return Checked(match, findings, [g.result.points if g.result else 0 for g in match.games])


def _begins_with_crawford(blank: Game, game: ParsedGame) -> bool:
    """For a file that begins in mid-match, one point from its end."""
    if game.crawford is not None:
        return game.crawford
    turned = any(
        isinstance(item, ParsedCall) or (isinstance(item, ParsedPosition) and item.cube)
        for item in game.items
    )
    # The trailer wins the Crawford game, or no game follows it.
    return 0 in blank.score or not turned


def _rules(parsed: ParsedMatch) -> Rules:
    money = parsed.length == 0
    offers = "".join(
        "d" if isinstance(item, ParsedCall) and item.call not in (Call.TAKE, Call.PASS) else " "
        for game in parsed.games
        for item in game.items
    )
    # A money file that is silent about beavers allowed those that it holds.
    options: dict[str, Any] = {
        "crawford": True,
        "beaver": "dd" in offers,
        "raccoon": "ddd" in offers,
    }
    types: dict[str, Any] = {
        field.name: type(field.default) for field in fields(Rules) if field.name != "length"
    }
    options |= {name: types[name](value) for name, value in parsed.options.items() if name in types}
    off = ("crawford", "holland") if money else ("jacoby", "beaver", "raccoon", "automatic_doubles")
    return Rules(parsed.length, **options | {name: types[name](0) for name in off})


def _stake(rules: Rules, game: ParsedGame) -> int:
    """Automatic doubles are seldom written down, but the first double gives them away."""
    first = next((item.value for item in game.items if isinstance(item, ParsedCall)), None)
    stake = game.stake or (first // 2 if rules.money and first else 1)
    return stake if stake.bit_count() == 1 else 1


def _result(
    check: GameCheck, parsed: ParsedGame, following: tuple[int, int] | None, jacoby_stated: bool
) -> tuple[Result | None, str | None]:
    game, cube, rules, position = check.game, check.cube, check.rules, check.position
    winner, sizes, ending = None, [1, 2, 3], Ending.TIME if parsed.on_time else Ending.RESIGNED
    if check.passed_by is not None:
        winner, sizes, ending = check.passed_by.other, [1], Ending.PASSED
    for player, side in (
        zip(Player, (position, position.swapped()), strict=True) if position else ()
    ):
        if side.win and winner is None:
            winner, sizes, ending = player, [side.win], Ending.BORNE_OFF
    resigned = check.resignation if winner is None else None
    if resigned and resigned.size and not parsed.points:
        sizes = [resigned.size]
    due = {points_for(rules, cube, size) for size in sizes}
    if rules.money and not jacoby_stated:
        due.add(points_for(replace(rules, jacoby=True), cube, sizes[0]))

    gains = [now - was for was, now in zip(game.score, following or game.score, strict=True)]
    gainer = Player(gains[1] > 0) if min(gains) == 0 < max(gains) else None
    candidates: list[Player | None] = [
        # Some transcribers put the result wherever there is room on the last line.
        *((winner, gainer) if parsed.beside_bear_off else ()),
        *(parsed.winner, winner, gainer),
        resigned.player.other if resigned else None,
        _resigned_to(game) if parsed.points else None,
    ]
    if not (named := [player for player in candidates if player is not None]):
        return None, None
    credited = named[0]
    unwritten = min(due) if ending is Ending.RESIGNED else max(due)
    points = parsed.points or (gains[credited] if gainer is credited else unwritten)
    result = Result(credited, points, ending, parsed.result_inferred)
    name = check.names[credited]
    if winner is not None and credited is not winner:
        return result, f"{name} is credited with a game that {check.names[winner]} won"
    needed = rules.length - game.score[credited]
    # The last game's points may be capped or not, and a whole match may be resigned.
    clinches = not rules.money and points >= needed and (max(due) >= needed or winner is None)
    if clinches and points > max(due) and ending is not Ending.TIME:
        return replace(result, points=needed), None  # one server writes 1004 times the cube
    if points in due or clinches:
        return result, None
    worth = " or ".join(map(str, sorted(due)))
    return result, f"{name} is given {points}, but the game is worth {worth}"


def _resigned_to(game: Game) -> Player | None:
    """For a last game whose `Wins` has lost its column: whoever was ahead in the race."""
    for turn in reversed(game.turns):
        if turn.after:
            behind = pips(turn.after.mover) > pips(turn.after.opponent)
            return turn.player.other if behind else turn.player
    return None
