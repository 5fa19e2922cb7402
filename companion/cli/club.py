"""The club's commands."""

from __future__ import annotations

from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.common import AsJson, Data, say
from companion.errors import UseError

app = typer.Typer(add_completion=False)


class FormatChoice(StrEnum):
    knockout = "knockout"
    double = "double"
    swiss = "swiss"
    round_robin = "round-robin"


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
    pace: Annotated[float, typer.Option(min=0, max=60, help="Seconds for each step.")] = 0.25,
    stay: Annotated[bool, typer.Option(help="Keep the pages up once it is over.")] = True,
    listen: Listen = "127.0.0.1:8090",
    as_json: AsJson = False,
) -> None:
    """Play an evening on virtual tables, to look at in the browser. Nothing is kept."""
    from companion.club.tournament.plan import Plan
    from companion.simulation.club_demo import serve_demo

    values = {"name": "Club night", "format": kind.value, "terms": {"length": length}}
    serve_demo(
        Plan.model_validate(values), players, tables, pace, stay, listen, partial(say, as_json)
    )


@app.command()
def simulate(
    kind: FormatOption = FormatChoice.knockout,
    players: Annotated[int, typer.Option(min=2, max=512)] = 16,
    seed: int = 1,
    rounds: Annotated[int | None, typer.Option(min=1, max=30, help="For a Swiss event.")] = None,
    last_chance: Annotated[bool, typer.Option("--last-chance", help="For a knock-out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a whole event with random results."""
    from companion.club.tournament.plan import Plan
    from companion.simulation.club_night import simulate_event

    if (rounds and kind is not FormatChoice.swiss) or (
        last_chance and kind is not FormatChoice.knockout
    ):
        raise UseError("--rounds is for a Swiss event, and --last-chance for a knock-out")
    values = {"name": "Simulated", "format": kind.value, "seed": str(seed)[-40:]}
    plan = Plan.model_validate(values | {"rounds": rounds, "last_chance": last_chance})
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


@app.command("import")
def import_members(
    context: typer.Context,
    file: Path,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what it holds.")] = False,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Add the players in a CSV file to the members."""
    from companion.club.server import members
    from companion.club.server.member_list import MOST_BYTES, read_members
    from companion.club.server.running_club import RunningClub
    from companion.text import read_text

    listed = read_members(read_text(file, MOST_BYTES))
    remarks = {"Columns not used": listed.unused, "Listed more than once": listed.repeated}
    notes = [f"{remark}: {'; '.join(found)}" for remark, found in remarks.items() if found]
    if dry_run:
        rows = [(m.name, m.rating.points, m.rating.experience) for m in listed.members]
        found = [dict(zip(("name", "rating", "experience"), row, strict=True)) for row in rows]
        lines = ["{}: rating {:g}, experience {}".format(*row) for row in rows]
        say(as_json, {"members": found, "unused_columns": listed.unused}, "\n".join(lines + notes))
        return
    with RunningClub(_folder(context, data)) as club, club.changing() as store:
        done = members.import_members(store, listed)
    counts = f"{len(done.added)} added; {len(done.known)} were members already"
    say(as_json, asdict(done), "\n".join([counts, *notes]))


@app.command()
def backup(context: typer.Context, file: Path, data: Data = None) -> None:
    """Copy the club to a new file. The server may be running."""
    from companion.club.server.running_club import DATABASE
    from companion.club.server.store import Store

    if not (database := _folder(context, data) / DATABASE).exists():
        raise UseError(f"there is no club in {database.parent}")
    if file.exists():
        raise UseError(f"{file} exists already")
    with Store(database) as store:
        store.copy_to(file)
    print(f"The club is copied to {file}")


@app.command()
def restore(context: typer.Context, file: Path, data: Data = None) -> None:
    """Replace the club with a backup, while the server is stopped. The old file is kept."""
    from companion.club.server.backups import restore_stopped

    kept = restore_stopped(_folder(context, data), file)
    print("The club is restored" + (f"; what it held before is in {kept}" if kept else ""))
