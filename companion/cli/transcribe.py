"""`companion transcribe`."""

from __future__ import annotations

import math
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, Corners, points_of, say
from companion.errors import NoGameError, UseError

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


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
    start: Annotated[str, typer.Option(metavar="M:SS", help="Where to begin reading.")] = "0",
    end: Annotated[str | None, typer.Option(metavar="M:SS", help="Where to stop.")] = None,
) -> None:
    """Write a file for each recorded match with real dice. Exits 1 if a move is illegal."""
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
        "match.either_half": either_half,
        **transcription.SETTINGS,
    }
    chosen = make_settings(read_settings(settings) if settings else {}, overrides)
    points, to = points_of(score), chosen.match.stated_length
    if to and to <= max(points):
        raise UseError(f"a match to {to} is over at {score}: give its --length")
    given = None if corners is None else parse_corners(corners)
    span = _seconds(start, "--start"), math.inf if end is None else _seconds(end, "--end")
    transcript_files.check(out, video, [calls, settings])
    listed, footage = read_calls(calls) if calls else [], Footage(video, speed, in_order)
    if span[0] >= min(span[1], footage.length or math.inf):
        raise UseError(f"nothing lies between --start {start} and the end")
    task: transcription.Task | None = transcription.Task(chosen, points, live, listed, given, *span)
    notes = ["No --length was given, so the games are written as money play"] * (to is None)
    if footage.paths != video:
        notes.append(f"The parts were filmed in this order: {', '.join(map(str, footage.paths))}")
    console, status, first = Console(stderr=True), 0, True
    cv2.setNumThreads(1)  # the other core decodes
    with _stop_signals() as heard:
        while task and (first or not heard):
            try:
                with Progress(console=console, disable=not console.is_terminal) as bar:
                    show = partial(
                        _show, bar, bar.add_task("Transcribing", total=footage.length or None)
                    )
                    done = transcription.transcribe(footage, task, show, lambda: bool(heard))
            except NoGameError:
                if first:
                    raise
                break
            path = transcript_files.save(done, out, first)
            remarks = [asdict(remark) for remark in done.remarks]
            answer = {"file": str(path), "remarks": remarks, "cut_short": done.cut_short}
            say(as_json, answer, "\n".join([*done.lines(), *notes * first, f"Wrote {path}"]))
            status = ILLEGAL_FOUND if any(r.kind == "illegal" for r in done.remarks) else status
            task, first = done.rest, False
    raise typer.Exit(128 + heard[0] if heard else status)


def _show(bar: Progress, line: TaskID, time: float, _: object) -> None:
    bar.update(line, completed=time)


def _seconds(text: str, option: str) -> float:
    if not re.fullmatch(r"\d{1,6}(:[0-5]\d){0,2}(\.\d+)?", text.strip()):
        raise UseError(f"{option} is {text!r:.30}: give a time in the video, as 12:30")
    return float(sum(float(part) * 60**power for power, part in enumerate(text.split(":")[::-1])))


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
