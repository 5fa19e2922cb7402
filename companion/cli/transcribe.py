"""`companion transcribe`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, say


def transcribe(
    video: Annotated[
        Path, typer.Argument(help="From a fixed overhead camera; or a folder of pictures.")
    ],
    out: Annotated[Path, typer.Option(help="The match file. Its remarks go beside it.")] = Path(
        "match.mat"
    ),
    calls: Annotated[
        Path | None, typer.Option(help="Cube actions and resignations, as `12:30 light doubles`.")
    ] = None,
    light: Annotated[str, typer.Option(help="Who has the light checkers.")] = "Light",
    dark: Annotated[str, typer.Option(help="Who has the dark ones.")] = "Dark",
    length: Annotated[int | None, typer.Option(help="0 for money play.", show_default="7")] = None,
    either_half: Annotated[
        bool, typer.Option("--either-half/--right-half", help="Where dice may land.")
    ] = True,
    settings: Annotated[Path | None, typer.Option(help="A TOML file, for the other rules.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write the match file of a recorded match with real dice. Exits 1 if a move is illegal."""
    from rich.console import Console
    from rich.progress import Progress

    from companion.matchfiles.mat_writer import write_mat
    from companion.offline import transcription
    from companion.settings import make_settings, read_settings

    overrides: dict[str, object] = {
        "players.a": light,
        "players.b": dark,
        "match.length": length,
        "match.dice": "real",
        "match.either_half": either_half,
        "match.illegal_moves": "silent",
        "clock.enabled": False,
        "display.saver_minutes": 0,
    }
    chosen = make_settings(read_settings(settings) if settings else {}, overrides)
    listed = transcription.read_calls(calls) if calls else []
    footage, console = transcription.Footage(video), Console(stderr=True)
    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        Progress(console=console, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Transcribing", total=footage.length or None)
        frames = footage.frames(lambda time: bar.update(task, completed=time))
        match, remarks = transcription.transcribe(frames, listed, chosen)

    def when(time: float) -> str:
        return (
            f"{time // 60:.0f}:{int(time % 60):02}" if footage.is_video else f"picture {time:.0f}"
        )

    lines = [f"{when(r.time)}, game {r.game}, {r.kind}: {r.text}" for r in remarks]
    lines.append("Cube actions and resignations are not seen: only those of --calls are recorded.")
    out.write_text(write_mat(match), encoding="utf-8")
    out.with_suffix(".remarks.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    answer = {"file": str(out), "remarks": [asdict(remark) for remark in remarks]}
    say(as_json, answer, "\n".join([*lines, f"Wrote {out}"]))
    raise typer.Exit(ILLEGAL_FOUND if any(remark.kind == "illegal" for remark in remarks) else 0)
