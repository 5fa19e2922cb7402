"""`companion transcribe`."""

from __future__ import annotations

import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, Corners, say
from companion.errors import UseError


def transcribe(
    video: Annotated[
        list[Path],
        typer.Argument(
            metavar="VIDEO...",
            help="From an overhead camera, in one or more parts; or a folder of pictures.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            help="The .mat, .sgf or .json file. Its remarks go beside it.",
            show_default="match.mat, or the next free number",
        ),
    ] = None,
    calls: Annotated[
        Path | None, typer.Option(help="What the camera cannot see, as `12:30 light doubles`.")
    ] = None,
    light: Annotated[str, typer.Option(help="Who has the light checkers.")] = "Light",
    dark: Annotated[str, typer.Option(help="Who has the dark ones.")] = "Dark",
    length: Annotated[
        int | None, typer.Option(help="0 for money play.", show_default="not known")
    ] = None,
    either_half: Annotated[
        bool, typer.Option("--either-half/--right-half", help="Where dice may land.")
    ] = True,
    settings: Annotated[Path | None, typer.Option(help="A TOML file, for the other rules.")] = None,
    as_json: AsJson = False,
    live: Annotated[
        bool, typer.Option("--live", help="Never look ahead, just as at the table.")
    ] = False,
    score: Annotated[
        str, typer.Option(metavar="LIGHT-DARK", help="Where the recording begins.")
    ] = "0-0",
    speed: Annotated[
        float,
        typer.Option(
            min=0.01, max=1000, help="For a time-lapse: how many times faster than life it plays."
        ),
    ] = 1,
    in_order: Annotated[
        bool, typer.Option("--in-order", help="Take the parts as given, whatever their times.")
    ] = False,
    corners: Corners = None,
) -> None:
    """Write the match file of a recorded match with real dice. Exits 1 if a move is illegal."""
    import cv2
    from rich.console import Console
    from rich.progress import Progress

    from calibration.geometry import parse_corners
    from companion.offline import transcript_files, transcription
    from companion.offline.calls import read_calls
    from companion.offline.footage import Footage
    from companion.settings import make_settings, read_settings

    overrides: dict[str, object] = {
        "players.a": light,
        "players.b": dark,
        "match.length": length,
        "match.dice": "real",
        "match.either_half": either_half,
        "clock.enabled": False,
        "display.saver_minutes": 0,
    }
    chosen = make_settings(read_settings(settings) if settings else {}, overrides)
    points, to = _points(score), chosen.match.stated_length
    if to and to <= max(points):
        raise UseError(f"a match to {to} is over at {score}: give its --length")
    given = None if corners is None else parse_corners(corners)
    transcript_files.check(out, video, [calls, settings])
    listed, footage = read_calls(calls) if calls else [], Footage(video, speed, in_order)
    console = Console(stderr=True)
    cv2.setNumThreads(1)  # the other core decodes
    with (
        _stop_signals() as heard,
        Progress(console=console, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Transcribing", total=footage.length or None)
        done = transcription.transcribe(
            footage,
            listed,
            chosen,
            points,
            live,
            on_progress=lambda time: bar.update(task, completed=time),
            stopped=lambda: bool(heard),
            corners=given,
        )
        path = transcript_files.save(done, out)
    lines = done.lines()
    if footage.paths != video:
        lines.insert(
            0, f"The parts were filmed in this order: {', '.join(map(str, footage.paths))}"
        )
    if to is None:
        lines.append("No --length was given, so the games are written as money play")
    remarks = [asdict(remark) for remark in done.remarks]
    answer = {"file": str(path), "remarks": remarks, "cut_short": done.cut_short}
    say(as_json, answer, "\n".join([*lines, f"Wrote {path}"]))
    if done.cut_short:
        raise typer.Exit(128 + heard[0])
    raise typer.Exit(ILLEGAL_FOUND if any(r.kind == "illegal" for r in done.remarks) else 0)


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Those that ask it to stop are only listed, so that the work can be kept."""
    heard: list[int] = []
    kinds = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    wanted = [kind for kind in kinds if signal.getsignal(kind) is not signal.SIG_IGN]  # as by nohup
    usual = [signal.signal(kind, lambda number, _: heard.append(number)) for kind in wanted]
    try:
        yield heard
    finally:
        for kind, handler in zip(wanted, usual, strict=True):
            signal.signal(kind, handler)


def _points(score: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,4})\s*[-:,]\s*(\d{1,4})\s*", score)):
        raise UseError(f"--score is {score!r:.30}: give light's points and dark's, as 2-1")
    return int(found[1]), int(found[2])
