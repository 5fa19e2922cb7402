"""Options and output that the commands share."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.errors import CompanionError, UseError
from companion.text import one_line

ILLEGAL_FOUND, BAD_INPUT = 1, 2

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Corners = Annotated[
    str | None,
    typer.Option(
        metavar="X0,Y0,...,X3,Y3",
        help="The playing surface's corners, clockwise; a row of points runs from 0 to 1.",
    ),
]
Data = Annotated[
    Path | None,
    typer.Option(help="The data folder.", show_default="backgammon-companion, among your data"),
]


def say(as_json: bool, answer: object, text: str) -> None:
    print(json.dumps(answer) if as_json else text, flush=True)


def cause_of(error: Exception) -> str | None:
    """The line for an error that the user can put right; None for a bug."""
    if hasattr(error, "format_message"):  # Typer does not export its errors' class
        return str(error.format_message())
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, CompanionError | OSError) else None


def complain(cause: str) -> None:
    print(f"companion: {one_line(cause)}", file=sys.stderr)


def points_of(score: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,4})\s*[-:,]\s*(\d{1,4})\s*", score)):
        raise UseError(f"--score is {score!r:.30}: give light's points and dark's, as 2-1")
    return int(found[1]), int(found[2])
