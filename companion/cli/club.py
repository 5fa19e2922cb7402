"""The club's commands."""

from __future__ import annotations

import re
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.common import AsJson, Data, say
from companion.errors import UseError

if TYPE_CHECKING:
    from companion.club.lists.layout import Column

app = typer.Typer(add_completion=False)


class FormatChoice(StrEnum):
    knockout = "knockout"
    double = "double"
    swiss = "swiss"
    round_robin = "round-robin"
    league = "league"
    groups = "groups"


FormatOption = Annotated[FormatChoice, typer.Option("--format", case_sensitive=False)]
Listen = Annotated[str, typer.Option(help="The page's HOST:PORT.")]


def _folder(context: typer.Context, data: Path | None) -> Path:
    """--data may come before a subcommand or after it."""
    from companion.settings import data_folder

    before = context.parent.params.get("data") if context.parent else None
    return data or (Path(before) if before else data_folder())


@app.callback(invoke_without_command=True)
def club(
    context: typer.Context,
    listen: Listen = "0.0.0.0:8090",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Run the club's server: members, draws, tables and results."""
    if context.invoked_subcommand is None:
        from companion.web.club.serve import serve

        serve(_folder(context, data), listen, partial(say, as_json))


@app.command()
def demo(
    kind: FormatOption = FormatChoice.knockout,
    players: Annotated[int, typer.Option(min=2, max=32)] = 12,
    tables: Annotated[int, typer.Option(min=1, max=16)] = 4,
    length: Annotated[int, typer.Option(min=1, max=25, help="Of the main flight's matches.")] = 3,
    cube: Annotated[bool, typer.Option(help="Play with the doubling cube.")] = True,
    pace: Annotated[float, typer.Option(min=0, max=60, help="Seconds for each step.")] = 0.25,
    stay: Annotated[bool, typer.Option(help="Keep the pages up once it is over.")] = True,
    listen: Listen = "127.0.0.1:8090",
    as_json: AsJson = False,
) -> None:
    """Play an evening on virtual tables, to look at in the browser. Nothing is kept."""
    from companion.club.tournament.plan import Plan
    from companion.simulation.club_demo import serve_demo

    values = {"name": "Club night", "format": kind.value, "terms": {"length": length, "cube": cube}}
    serve_demo(
        Plan.model_validate(values), players, tables, pace, stay, listen, partial(say, as_json)
    )


@app.command()
def simulate(
    kind: FormatOption = FormatChoice.knockout,
    players: Annotated[int, typer.Option(min=2, max=512)] = 16,
    seed: int = 1,
    rounds: Annotated[int | None, typer.Option(min=1, max=30, help="For a Swiss event.")] = None,
    lives: Annotated[int | None, typer.Option(min=1, max=5, help="In place of rounds.")] = None,
    last_chance: Annotated[bool, typer.Option("--last-chance", help="For a knock-out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a whole event with random results."""
    from companion.club.tournament.plan import Plan
    from companion.simulation.club_night import simulate_event

    if ((rounds or lives) and kind is not FormatChoice.swiss) or (rounds and lives):
        raise UseError("a Swiss event takes either --rounds or --lives, and no other takes them")
    if last_chance and kind is not FormatChoice.knockout:
        raise UseError("--last-chance is for a knock-out")
    values = {"name": "Simulated", "format": kind.value, "seed": str(seed)[-40:]}
    options = {"rounds": rounds, "lives": lives, "last_chance": last_chance}
    plan = Plan.model_validate(values | options)
    names, draw, played = simulate_event(plan, players)
    matches, lines = [], []
    for fixture in map(draw.fixtures.__getitem__, played):
        winner, loser = names[fixture.winner or 0], names[fixture.loser or 0]
        both = [names[player] for player in fixture.pair or ()]
        matches.append(
            {"flight": fixture.flight, "round": fixture.round, "players": both, "winner": winner}
        )
        lines.append(f"{draw.title(fixture)}: {winner} beat {loser}")
    lines += [f"{title}: {names[player]}" for title, player in draw.honours.items()]
    say(as_json, {"winner": names[draw.winner or 0], "matches": matches}, "\n".join(lines))


def _chosen_columns(choices: list[str]) -> dict[Column, int | None]:
    from companion.club.lists.layout import Column

    chosen: dict[Column, int | None] = {}
    for choice in choices:
        if not (found := re.fullmatch(rf"({'|'.join(Column)})=(none|[1-9]\d{{0,3}})", choice)):
            raise UseError(f"--column takes KIND=NUMBER or KIND=none, for {', '.join(Column)}")
        chosen[Column(found[1])] = None if found[2] == "none" else int(found[2]) - 1
    return chosen


@app.command("import")
def import_members(
    context: typer.Context,
    file: Path,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what it holds.")] = False,
    column: Annotated[list[str] | None, typer.Option(help="As rating=3, counting from 1.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Correct existing members.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the last import's people who are not in it.")
    ] = False,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Add the players in a CSV file or an .xlsx workbook to the members."""
    from companion.club.lists.cells import MOST_BYTES
    from companion.club.lists.layout import find_layout
    from companion.club.lists.member_list import read_members

    with file.open("rb") as opened:
        layout = find_layout(opened.read(MOST_BYTES + 1), _chosen_columns(column or []))
    listed = read_members(layout)
    remarks = {
        "Columns not used": listed.unused,
        "Rows not used": listed.skipped,
        "Listed more than once": listed.repeated,
        "Several people are called": listed.namesakes,
    }
    notes = [f"{remark}: {'; '.join(found)}" for remark, found in remarks.items() if found]
    if dry_run:
        rows = [(m.name, *m.rating, m.federation) for m in listed.members]
        keys = "name", "rating", "experience", "federation"
        found = [dict(zip(keys, row, strict=True)) for row in rows]
        lines = ["{}: rating {:g}, experience {}".format(*row) for row in rows]
        answer = {"members": found, "unused_columns": listed.unused, "skipped": listed.skipped}
        say(as_json, answer, "\n".join(lines + notes))
        return
    from companion.club.server import member_import
    from companion.club.server.running_club import RunningClub

    with RunningClub(_folder(context, data)) as club, club.changing() as store:
        ratings = club.snapshot.ratings
        done = member_import.import_members(store, ratings, listed, False, update, remove)
    counts = f"{len(done.added)} added; {len(done.known)} were members already"
    counts += (
        f"; {len(done.updated)} corrected" * update + f"; {len(done.removed)} removed" * remove
    )
    if differing := [row.name for row in done.rows if row.state == "differs" and not update]:
        notes.append(f"Listed with other details, which --update takes: {'; '.join(differing)}")
    say(as_json, asdict(done), "\n".join([counts, *notes]))


@app.command()
def backup(context: typer.Context, file: Path, data: Data = None) -> None:
    """Copy the club to a new file, and check the copy. The server may be running."""
    from companion.club.server.running_club import DATABASE
    from companion.club.server.store import Store
    from companion.storage.destinations import check_destination

    if not (database := _folder(context, data) / DATABASE).exists():
        raise UseError(f"there is no club in {database.parent}")
    if file.exists():
        raise UseError(f"{file} exists already")
    check_destination(file, [".sqlite3"], data=database.parent)
    with Store.to_read(database) as store:
        store.back_up_to(file)
    print(f"The club is copied to {file}")


@app.command()
def restore(context: typer.Context, file: Path, data: Data = None) -> None:
    """Replace the club with a backup, while the server is stopped. The old file is kept."""
    from companion.club.server.backups import restore_stopped
    from companion.club.server.running_club import DAILY_COPIES
    from companion.settings import command_for

    folder, home = _folder(context, data), file.resolve().parent
    named = data or (context.parent and context.parent.params.get("data"))
    if not named and home.name == DAILY_COPIES and home.parent != folder.resolve():
        cure = command_for(home.parent, "club", "restore", file.absolute())
        raise UseError(f"that backup is not of the club in {folder}: say which, as in {cure}")
    kept, news = restore_stopped(folder, file)
    print(f"The club in {folder} is restored" + f"; what it held before is in {kept}" * bool(kept))
    if news:
        print(news)
