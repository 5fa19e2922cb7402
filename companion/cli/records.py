"""Commands for the journal and for match files."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.common import BAD_INPUT, ILLEGAL_FOUND, AsJson, Data, cause_of, complain, say
from companion.errors import CompanionError, StorageError, UseError
from companion.rules.match import Match

if TYPE_CHECKING:
    from companion.matchfiles.analysis.summary import Analysis
    from companion.matchfiles.check import Checked

Which = Annotated[
    str | None,
    typer.Argument(
        metavar="[MATCH]",
        help="A number from `matches`, or a match file.",
        show_default="the latest",
    ),
]
_KINDS = ".mat, .txt, .gam, .sgf, .xg, .xgp or .bgf, of at most 10 MB"
MatchFile = Annotated[Path, typer.Argument(help=f"A {_KINDS}.")]
MatchFiles = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help=f"Each is {_KINDS}; or a folder of them.")
]


class ExportFormat(StrEnum):
    mat = "mat"
    sgf = "sgf"
    json = "json"


def matches(data: Data = None, as_json: AsJson = False) -> None:
    """List the matches in the journal."""
    from companion.settings import data_folder
    from companion.storage.archive import has_held_matches
    from companion.storage.lookup import open_journal

    summaries = []
    if data or has_held_matches(data_folder()):
        with open_journal(data) as journal:
            summaries = journal.summaries()
    for summary in summaries:
        kind = f"to {summary.length}" if summary.length else "money"
        state = "imported" if summary.imported else "finished" if summary.finished else "in play"
        players = "{} {} - {} {}".format(summary.names[0], *summary.score, summary.names[1])
        answer = asdict(summary) | {
            "began": summary.began.astimezone().isoformat(timespec="seconds")
        }
        say(
            as_json,
            answer,
            f"{summary.id:5}  {summary.began:%Y-%m-%d %H:%M}  {kind:6} {state:9} {players}",
        )
    if not (summaries or as_json):
        print("No matches yet.")


def export(
    which: Which = None,
    out: Annotated[
        Path | None, typer.Option(help="The file to write.", show_default="standard output")
    ] = None,
    form: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, show_default="by --out's ending, or mat"),
    ] = None,
    turn: Annotated[
        str | None,
        typer.Option(metavar="GAME.TURN", help="Only this turn's Position ID, Match ID and XGID."),
    ] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Write a match as .mat, SGF or JSON."""
    from companion.matchfiles.formats.export import ENDINGS, FORMATS, writer_for
    from companion.storage.destinations import check_destination, corrections_of
    from companion.storage.files import write_whole
    from companion.storage.lookup import find_record

    if out and turn is None:
        read = [] if which is None or which.isdecimal() else [Path(which)]
        # The ending must agree with --format, though any format may go into a .txt.
        endings = [e for e in ENDINGS if form in (None, ENDINGS[e]) or e == ".txt"]
        check_destination(out, endings, [*read, *map(corrections_of, read)], data)
    match = find_record(which, data)[0].match
    if turn is not None:
        _identify(match, turn, as_json)
    elif out:
        write_whole(out.resolve(), (FORMATS[form] if form else writer_for(out))(match))
        say(as_json, {"file": str(out)}, f"Wrote {out}")
    else:
        print(FORMATS[form or ("json" if as_json else "mat")](match), end="")


def _identify(match: Match, turn: str, as_json: bool) -> None:
    from companion.matchfiles.formats.identifiers import identify_turns

    game_number = turn.partition(".")[0]
    known = {
        f"{game_number}.{index}": identifiers
        for number, game in enumerate(match.games, 1)
        if str(number) == game_number
        for index, identifiers in enumerate(identify_turns(match.rules, game), 1)
    }
    if turn not in known:
        raise UseError(
            f"there is no turn {turn}: give GAME.TURN, as 1.5, counting both players' turns"
        )
    if (found := known[turn]) is None:
        raise UseError(f"the position at turn {turn} was not seen")
    say(as_json, asdict(found), f"{found.position_id}:{found.match_id}\n{found.xgid}")


def audit(which: Which = None, data: Data = None, as_json: AsJson = False) -> None:
    """Derive every roll of a finished match again from its seed. Exits 1 if any differs."""
    from companion.matchfiles.audit import audit
    from companion.storage.lookup import find_record

    found = audit(find_record(which, data)[0].match)
    outcome = (
        f"FAILED: {found.problem}"
        if found.problem
        else f"All {found.rolls} rolls follow from the seed."
    )
    say(
        as_json,
        asdict(found) | {"ok": not found.problem},
        f"hash {found.hash}\nseed {found.seed}\n{outcome}",
    )
    raise typer.Exit(ILLEGAL_FOUND if found.problem else 0)


def _for_each(given: Iterable[Path], as_json: bool, work: Callable[[Path], int]) -> None:
    """Exits with the worst status. One bad file does not keep the others from being done."""
    from companion.storage.lookup import match_files

    paths, status = [path for each in given for path in match_files(each)], 0
    for path in paths:
        if len(paths) > 1 and not as_json:
            print(f"{path}:", flush=True)
        try:
            status = max(status, work(path))
        except (CompanionError, OSError) as error:
            if len(paths) == 1 or isinstance(error, StorageError):
                raise
            cause, status = cause_of(error) or "", BAD_INPUT
            complain(cause if str(path) in cause else f"{path}: {cause}")
    raise typer.Exit(status)


def _report(checked: Checked, as_json: bool, closing: str, **more: object) -> None:
    match = checked.match
    results = [game.result for game in match.games]
    answer = {
        "players": match.names,
        "length": match.rules.length,
        "games": [
            {"winner": result and result.winner, "points": points}
            for result, points in zip(results, checked.points, strict=True)
        ],
        "findings": [asdict(finding) for finding in checked.findings],
    }
    lines = [
        "{} {} - {} {}".format(match.names[0], *match.score, match.names[1])
        + f", {len(results)} game(s)"
    ]
    lines += [
        f"game {f.game}{f', move {f.move}' if f.move else ''}: {f.kind}: {f.message}"
        for f in checked.findings
    ]
    say(as_json, answer | more, "\n".join([*lines, closing]))


def check(files: MatchFiles, as_json: AsJson = False) -> None:
    """Find illegal plays, illegal cube actions and wrong scores. Exits 1 if there are any."""
    from companion.matchfiles.check import check_file

    def one(path: Path) -> int:
        checked = check_file(path)
        closing = f"{len(checked.findings) or 'No'} fault(s) found."
        _report(checked, as_json, closing, file=str(path))
        return ILLEGAL_FOUND if checked.findings else 0

    _for_each(files, as_json, one)


def import_match(files: MatchFiles, data: Data = None, as_json: AsJson = False) -> None:
    """Store match files in the library as they were played, faults and all, with corrections."""
    from companion.library.catalogue import Catalogue
    from companion.matchfiles.review.revisions import Record
    from companion.settings import data_folder
    from companion.storage.corrected_file import CorrectedFile

    def one(path: Path) -> int:
        file = CorrectedFile(path)
        checked, revisions = file.checked, file.revisions
        match = file.video.timed(Record(checked.match)) if file.video else checked.match
        with Catalogue.of(data or data_folder()) as catalogue:
            number, known = catalogue.add(match, revisions, checked.analysis)
        closing = f"{'Known already' if known else 'Stored'} as match {number}."
        _report(checked, as_json, closing, file=str(path), id=number, known=known)
        return 0

    _for_each(files, as_json, one)


def analyse(
    which: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[MATCH]...",
            help="Numbers from `matches`, match files, or folders of them.",
            show_default="the latest",
        ),
    ] = None,
    plies: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=3,
            help="0 is quick and rough, and 3 takes about twenty times as long as 2.",
            show_default="the analysis that came with the match, or 2",
        ),
    ] = None,
    worst: Annotated[int, typer.Option(min=0, help="How many moves to list for each player.")] = 3,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Each player's PR, luck and worst moves, by GNU Backgammon. Not for a match in play."""
    from companion.matchfiles.analysis.summary import REFINED
    from companion.settings import data_folder
    from companion.storage.analyses import Analyses
    from companion.storage.lookup import find_record

    def one(path: Path | None) -> int:
        record, finished = find_record(name := str(path) if path else None, data)
        if not finished:
            raise UseError("this match is not finished, and analysis would help a player")
        analyses, stored = Analyses(data or data_folder()), plies is None and record.own_analysis
        depth = REFINED if plies is None else plies
        analysis = (stored or analyses.made(record.match, depth, _show_progress)).with_worst(worst)
        answer = {"match": name, **asdict(analysis), "provisional": analysis.provisional}
        say(as_json, answer, _in_words(analysis))
        return 0

    if which:
        _for_each(which, as_json, one)
    else:
        one(None)


def _in_words(analysis: Analysis) -> str:
    from companion.matchfiles.analysis.decisions import Choice

    lines = []
    for side, player in enumerate(analysis.players):
        lines.append(
            f"{player.name}: PR {player.pr:.1f} over {player.decisions} decisions (checker play "
            f"{player.checker_pr:.1f}, cube {player.cube_pr:.1f}), luck {player.luck:+.3f}"
            + f", {player.grade}"
            * bool(player.grade)
        )
        lines += [
            f"  {m.game}.{m.turn:<3} {m.dice}: {m.played}, better {m.best} (-{m.loss:.3f})"
            for m in player.worst
        ]
        lines += [
            f"  {m.game}.{m.turn:<3} {m.kind.replace('-', ' ')} (-{m.loss:.3f})"
            for m in analysis.mistakes
            if m.player == side and m.mark and m.kind is not Choice.PLAY
        ]
    if analysis.left_out:
        why = (
            "were not analysed"
            if analysis.came_with_file
            else "rest on a guess, which review can settle,"
        )
        lines.append(f"{analysis.left_out} turn(s) {why} and are left out")
    rough = ", which is provisional" * analysis.provisional
    return "\n".join([*lines, f"By {analysis.engine} at {analysis.plies} plies{rough}"])


def _show_progress(done: float) -> None:
    if sys.stderr.isatty():
        print(f"Analysed {done:4.0%}", end="\r" if done < 1 else "\n", file=sys.stderr)
