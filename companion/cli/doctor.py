"""`companion doctor`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, Data, say
from companion.cli.table import Buttons, Camera, Display, SettingsFile
from companion.errors import FileError, SettingsError


def doctor(
    settings: SettingsFile = None,
    camera: Camera = None,
    buttons: Buttons = None,
    display: Display = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to press all the buttons in.")] = 20,
    data: Data = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None,
        typer.Option(
            help="Also write a zip file for whoever helps you: the log, versions, settings and "
            "last pictures, with no PIN, key or seed."
        ),
    ] = None,
) -> None:
    """Check each part, say what to fix, and time a verdict. Exits 1 if something needs fixing."""
    import cv2

    from companion.box.doctor import Check, examine
    from companion.box.report import Report
    from companion.settings import data_folder, load_settings

    # lgpio changes the working directory, once it is imported.
    folder, report = (data or data_folder()).absolute(), report and report.absolute()
    overrides = {"camera.source": camera, "buttons.source": buttons, "display.driver": display}
    bundle, healthy = Report(folder), True
    if report:
        bundle.check_place(report)
    cv2.setNumThreads(1)
    try:
        bundle.settings = chosen = load_settings(settings, folder, overrides)
        checks = examine(chosen, folder, wait, partial(print, file=sys.stderr), bundle.keep_picture)
    except (SettingsError, FileError) as error:
        if not report:
            raise
        checks = iter([Check("settings", False, str(error))])
    for check in checks:
        mark = {True: "ok", False: "FIX", None: "-"}[check.ok]
        bundle.checks.append(f"{mark:4}{check.part:9} {check.message}")
        say(as_json, asdict(check), bundle.checks[-1])
        healthy &= check.ok is not False
    if report:
        bundle.write(report)
        written = Check("report", True, f"wrote {report}")
        say(as_json, asdict(written), f"Wrote {report}")
    raise typer.Exit(0 if healthy else ILLEGAL_FOUND)
