"""Commands that run the table's service: live, replayed or simulated."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.board import Mover
from companion.cli.common import ILLEGAL_FOUND, AsJson, Data, say
from companion.errors import UseError

ProfileFile = Annotated[
    Path | None,
    typer.Option(
        help="A profile from `calibrate`.", show_default="learned from the start position"
    ),
]


SettingsFile = Annotated[
    Path | None,
    typer.Option(help="A TOML file.", show_default="settings.toml in the data folder, if any"),
]
Camera = Annotated[
    str | None,
    typer.Option(help="picamera2, a webcam's number, a stream's URL, a video or a folder."),
]
Buttons = Annotated[str | None, typer.Option(help="gpio, keyboard or web.")]
Display = Annotated[
    str | None, typer.Option(help="ssd1306, sh1106, ssd1309, st7789, ili9341 or terminal.")
]
Listen = Annotated[
    str | None,
    typer.Option(help="The page's HOST:PORT, or off.", show_default="127.0.0.1:8080"),
]
POWER_OFF = 75  # the exit status on which the systemd unit switches the machine off


class Dice(StrEnum):
    buttons = "buttons"
    real = "real"


def run(
    settings: SettingsFile = None,
    camera: Camera = None,
    buttons: Buttons = None,
    display: Display = None,
    listen: Listen = None,
    player_a: Annotated[str | None, typer.Option(help="Player A's name, for a new match.")] = None,
    player_b: Annotated[str | None, typer.Option(help="Player B's name, for a new match.")] = None,
    length: Annotated[
        int | None, typer.Option(help="A new match's length; 0 for money play.")
    ] = None,
    dice: Annotated[
        Dice | None, typer.Option(case_sensitive=False, help="A new match's dice.")
    ] = None,
    profile: ProfileFile = None,
    record: Annotated[Path | None, typer.Option(help="Also write a folder for `replay`.")] = None,
    appliance: Annotated[
        bool,
        typer.Option(
            "--appliance",
            help="For the systemd unit: wait for missing devices, serve the page to the network, "
            "and exit 75 on Shut down.",
        ),
    ] = False,
    data: Data = None,
    as_json: AsJson = False,
    club: Annotated[
        str | None,
        typer.Option(help="The club's HOST:PORT; auto, to find it; or off.", show_default="off"),
    ] = None,
) -> None:
    """Referee at the table. A match that was under way is resumed."""
    from companion.box.recorders import check_recording_folder
    from companion.cli.commentator import Commentator
    from companion.settings import data_folder, load_settings
    from companion.web.table.serve import Run, serve

    folder = data or data_folder()
    overrides: dict[str, object] = {
        "camera.source": camera,
        "buttons.source": buttons,
        "display.driver": display,
        "web.listen": listen,
        "club.server": club,
        "players.a": player_a,
        "players.b": player_b,
        "match.length": length,
        "match.dice": dice,
    }
    chosen = load_settings(settings, folder, overrides)
    if record:
        check_recording_folder(record, folder)
    shut_down = serve(
        Run(chosen, folder, profile, record, appliance, as_json), Commentator(as_json)
    )
    raise typer.Exit(POWER_OFF if shut_down and appliance else 0)


def demo(
    out: Annotated[Path, typer.Option(help="The folder for demo.mat.")] = Path("demo"),
    web: Annotated[
        bool, typer.Option("--web", help="Play on a virtual table in the browser instead.")
    ] = False,
    listen: Listen = None,
    as_json: AsJson = False,
) -> None:
    """Play a short simulated match through the real vision, pins, display driver and journal."""
    from companion.cli.commentator import Commentator
    from companion.simulation.matches import play_demo, save_demo
    from companion.storage.archive import scratch_archive
    from companion.storage.destinations import check_folder

    if web:
        from companion.simulation.table_demo import serve_virtual

        serve_virtual(listen, Commentator(as_json), partial(say, as_json))
        return
    check_folder(out)
    with scratch_archive() as archive:
        match = play_demo(archive, [Commentator(as_json)])
    path = save_demo(match, out)
    say(as_json, {"event": "written", "file": str(path)}, f"Wrote {path}")


def replay(
    folder: Annotated[
        Path, typer.Argument(help="A folder with recording.jsonl, or a table's report.")
    ],
    profile: ProfileFile = None,
    position: Annotated[
        str | None,
        typer.Option(
            help="Start at this Position ID, or at the first `picture`'s position; A rolls."
        ),
    ] = None,
    mover: Annotated[
        Mover | None, typer.Option(case_sensitive=False, help="A's colour, with --position.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for replay.mat and the display's pictures.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the service on recorded pictures, presses and dice. Exits 1 if a move is illegal."""
    from calibration.profile import Profile
    from companion.box.recording import opened
    from companion.cli.commentator import Commentator
    from companion.offline.replay import replay
    from companion.storage.archive import PROFILE

    given = {key: value for key, value in (("position", position), ("mover", mover)) if value}
    commentator = Commentator(as_json)
    with opened(folder) as recording:
        recording = replace(recording, header=recording.header.model_copy(update=given))
        profile = profile or next(recording.folder.glob(PROFILE), None)
        replay(recording, Profile.load(profile) if profile else None, [commentator], out)
    raise typer.Exit(ILLEGAL_FOUND if commentator.saw_illegal else 0)


def simulate(
    out: Annotated[
        Path, typer.Option(help="The folder for each match's files. A run resumes from them.")
    ],
    matches: Annotated[int, typer.Option(min=1)] = 1,
    seed: int = 1,
    illegal_rate: Annotated[
        float, typer.Option(help="The share of turns, 0 to 1, that start with an illegal move.")
    ] = 0.1,
    length: Annotated[int, typer.Option(min=1, max=25, help="Each match's length.")] = 3,
    dice: Annotated[Dice, typer.Option(case_sensitive=False)] = Dice.buttons,
    pictures: Annotated[
        bool,
        typer.Option(help="Draw each frame for the vision, or tell the referee noisy readings."),
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Measure the referee on random boards, with players' habits and illegal moves."""
    from rich.console import Console
    from rich.progress import track

    from companion.simulation.matches import Options, simulate
    from companion.simulation.tally import COUNTS, DICE_COUNTS

    if not 0 <= illegal_rate <= 1:
        raise UseError("--illegal-rate must be from 0 to 1")
    console, total = Console(stderr=True), Counter[str]()
    played = simulate(
        out, Options(seed, length, illegal_rate, dice is Dice.real, pictures), matches
    )
    for counts in track(
        played, "Matches", matches, console=console, disable=not console.is_terminal
    ):
        total += counts
    answer = {name: total[name] for name in COUNTS + DICE_COUNTS * (dice is Dice.real)}
    say(
        as_json,
        answer,
        "\n".join(f"{count:7}  {name.replace('_', ' ')}" for name, count in answer.items()),
    )
