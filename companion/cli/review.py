"""The command that opens a match file for review in the browser."""

from __future__ import annotations

from functools import partial
from typing import Annotated

import typer

from companion.cli.common import AsJson, Data, say
from companion.cli.records import MatchFile


def review(
    match_file: MatchFile,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to serve the page; port 0 is any.")
    ] = "127.0.0.1:0",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Replay, correct and analyse a match file in the browser, beside its video."""
    from companion.settings import data_folder, listening_address
    from companion.web.study.file_review import serve_file

    address = listening_address(listen)
    serve_file(match_file, data or data_folder(), address, partial(say, as_json))
