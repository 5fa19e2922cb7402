"""`companion doctor`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, Data, say
from companion.cli.table import Buttons, Camera, Display, SettingsFile


def doctor(
    settings: SettingsFile = None,
    camera: Camera = None,
    buttons: Buttons = None,
    display: Display = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to press all the buttons in.")] = 20,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Check each part, say what to fix, and time a verdict. Exits 1 if something needs fixing."""
    import cv2

    from companion.box.doctor import examine
    from companion.settings import data_folder, load_settings

    folder, healthy = data or data_folder(), True
    overrides = {"camera.source": camera, "buttons.source": buttons, "display.driver": display}
    chosen = load_settings(settings, folder, overrides)
    cv2.setNumThreads(1)
    for check in examine(chosen, folder, wait, lambda text: print(text, file=sys.stderr)):
        mark = {True: "ok", False: "FIX", None: "-"}[check.ok]
        say(as_json, asdict(check), f"{mark:4}{check.part:9} {check.message}")
        healthy &= check.ok is not False
    raise typer.Exit(0 if healthy else ILLEGAL_FOUND)
