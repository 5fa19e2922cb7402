"""Options and output that the commands share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

ILLEGAL_FOUND = 1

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
