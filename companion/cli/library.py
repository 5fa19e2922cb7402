"""The command that opens the library in the browser."""

from __future__ import annotations

from functools import partial
from typing import Annotated

import typer

from companion.cli.common import AsJson, Data, say


def library(
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to serve the page; port 0 is any.")
    ] = "127.0.0.1:8070",
    phones: Annotated[
        bool, typer.Option("--phones", help="Let phones on this network in from the start.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page. Never with --json.")] = True,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Open all your matches in the browser. Drop videos, match files and photographs on it."""
    from companion.settings import data_folder, listening_address
    from companion.web.library.serve import serve

    folder, address = (data or data_folder()).absolute(), listening_address(listen)
    serve(folder, address, phones, browser and not as_json, partial(say, as_json))
