"""The `companion` command. Its modules import what a command needs only when it runs."""

from __future__ import annotations

import io
import logging
import os
import sys
from collections.abc import Sequence

import colorama
import typer

from companion.cli import board, club, doctor, library, records, review, table, transcribe
from companion.cli.common import BAD_INPUT, cause_of, complain
from companion.errors import BUG

FAULT = 70

app = typer.Typer(
    help="A camera referee, dice roller and match logger for a real backgammon board.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in table.run, doctor.doctor, table.demo, table.replay, table.simulate:
    app.command(rich_help_panel="The table")(command)
for tool in board.calibrate, board.read, board.judge, board.plays, transcribe.transcribe:
    app.command(rich_help_panel="Boards and moves")(tool)
app.command(rich_help_panel="Records")(library.library)
for keeper in records.matches, records.export, records.audit, records.check, records.analyse:
    app.command(rich_help_panel="Records")(keeper)
app.command(rich_help_panel="Records")(review.review)
app.command("import", rich_help_panel="Records")(records.import_match)
app.add_typer(club.app, name="club", rich_help_panel="The club")


def main(arguments: Sequence[str] | None = None) -> int:
    # OpenCV and FFmpeg would add lines of their own to our one.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # Our matrices are tiny, and the idle threads of numpy's BLAS would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # in any locale
    colorama.just_fix_windows_console()
    logging.basicConfig(format="companion: %(message)s")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return int(app(arguments or ["--help"], "companion", standalone_mode=False) or 0)
    except typer.Abort:
        return 130
    except Exception as error:
        if (cause := cause_of(error)) is None:
            logging.exception(BUG)
            return FAULT
        complain(cause)
        return BAD_INPUT
