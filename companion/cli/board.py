"""Commands for one picture, one turn or one position."""

from __future__ import annotations

import re
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.common import ILLEGAL_FOUND, AsJson, Corners, points_of, say
from companion.errors import UseError
from companion.offline.corners import Corner
from companion.rules import MalformedError, Roll, legal_plays, notations
from companion.storage.files import write_whole

if TYPE_CHECKING:
    from calibration.profile import Profile
    from companion.offline.positions import Told
    from companion.vision.observation import Observation


class Mover(StrEnum):
    light = "light"
    dark = "dark"


def calibrate(
    image: Annotated[Path, typer.Argument(help="A picture of the start position.")],
    out: Annotated[Path, typer.Option(help="The profile to write.")],
    corners: Corners = None,
    as_json: AsJson = False,
) -> None:
    """Learn a board's place, colours and direction of play."""
    from calibration.geometry import parse_corners
    from companion.errors import BoardError
    from companion.storage.destinations import check_destination
    from companion.vision import calibrate
    from companion.vision.pictures import load_picture

    check_destination(out, [".json"], [image])
    given = None if corners is None else parse_corners(corners)
    try:
        profile = calibrate.calibrate(load_picture(image), given)
    except BoardError as error:
        raise BoardError(f"{image}: {error}") from error
    write_whole(out.resolve(), profile.as_text())
    x, y = profile.lattice(profile.picture_size).picture_corners[profile.light_home_corner]
    text = f"Saved {out}. The light checkers bear off at the corner near ({x:.0f}, {y:.0f})."
    say(as_json, profile.model_dump(), text)


def read(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...")],
    corners: Corners = None,
    profile: Annotated[Path | None, typer.Option(help="A profile from `calibrate`.")] = None,
    overlay: Annotated[Path | None, typer.Option(help="Draw what was seen into this file.")] = None,
    as_json: AsJson = False,
    on_roll: Annotated[
        Mover | None,
        typer.Option(case_sensitive=False, help="Give the XGID, the GNU ID and the best play."),
    ] = None,
    home: Annotated[
        Corner | None,
        typer.Option(help="Where the player on roll bears off.", show_default="by the position"),
    ] = None,
    dice: Annotated[str | None, typer.Option(help="As 31.", show_default="as seen")] = None,
    cube: Annotated[
        str | None, typer.Option(help="As 2-light, or 1.", show_default="as seen")
    ] = None,
    length: Annotated[int, typer.Option(min=0, max=9999, help="0 is money play.")] = 0,
    score: Annotated[str, typer.Option(metavar="LIGHT-DARK")] = "0-0",
) -> None:
    """Count the checkers and read the dice. With no options the board is found in the picture."""
    from calibration.geometry import parse_corners
    from calibration.profile import Profile
    from companion.errors import BoardError
    from companion.vision.overlay import draw_overlay
    from companion.vision.pictures import load_picture, save_picture
    from companion.vision.reader import BoardReader

    given = None if corners is None else parse_corners(corners)
    learned = Profile.load(profile) if profile else None
    if not on_roll and (home or dice or cube or length or score != "0-0"):
        raise UseError("those options describe a position: add --on-roll light, or dark")
    told = on_roll and _told(on_roll, length, score, home, dice, cube)
    overlays = _overlays(overlay, images) if overlay else []
    for number, image in enumerate(images):
        picture = load_picture(image)
        try:
            reader = BoardReader.for_picture(picture, given, learned)
            reader.reads_dice = True
            seen = reader.read(picture)
            position = _position(seen, told, learned) if told else ({}, [])
        except BoardError as error:
            raise BoardError(f"{image}: {error}") from error
        if overlays:
            overlays[number].parent.mkdir(parents=True, exist_ok=True)
            save_picture(overlays[number], draw_overlay(picture, seen))
        _report(image, seen, as_json, *position)


def _overlays(named: Path, images: list[Path]) -> list[Path]:
    """One for each picture, numbered if there are several."""
    from companion.storage.destinations import check_destination
    from companion.vision.pictures import WRITTEN

    if named.suffix.lower() not in WRITTEN:
        raise UseError(f"{named} must end in .png or .jpg")
    numbered = [named.with_stem(f"{named.stem}-{n + 1}") for n in range(len(images))]
    for path in (paths := numbered if len(images) > 1 else [named]):
        check_destination(path, WRITTEN, images)
    return paths


def _told(
    on_roll: Mover, length: int, score: str, home: Corner | None, dice: str | None, cube: str | None
) -> Told:
    from companion.offline.positions import Told
    from companion.referee.reading import Colour

    found = re.fullmatch(r"1|(2|4|8|16|32|64)-(light|dark)", cube.lower()) if cube else None
    if cube and not found:
        raise UseError(f"--cube is {cube!r:.30}: give its value and its owner, as 2-light, or 1")
    held = found and (int(found[1] or 1), Colour[found[2].upper()] if found[2] else None)
    roll = Roll.parse(dice) if dice else None
    return Told(Colour[on_roll.upper()], length, points_of(score), home, roll, held)


def _position(
    seen: Observation, told: Told, profile: Profile | None
) -> tuple[dict[str, object], list[str]]:
    """As JSON, and as lines."""
    from companion.matchfiles.analysis.gnubg import HOW_TO_INSTALL
    from companion.offline.positions import pictured

    found = pictured(seen, told, profile.light_home_corner if profile else None)
    ids, best = found.identifiers, found.best_play
    answer = asdict(ids) | {"home": found.home, "doubtful": found.doubtful, "best_play": best}
    lines = [f"{told.on_roll.name.lower()} is on roll, and bears off at the {found.home}"]
    lines += ["some checkers were not plainly seen: check the position"] * found.doubtful
    lines += [ids.xgid, f"{ids.position_id}:{ids.match_id}"]
    if found.roll:
        lines.append(f"best play of {found.roll}: {best or HOW_TO_INSTALL}")
    return answer, lines


def _report(
    image: Path, seen: Observation, as_json: bool, more: dict[str, object], lines: list[str]
) -> None:
    from companion.referee.following.throws import pair_among, why_cocked

    pair = pair_among(seen.dice)
    cocked = next(iter(why_cocked(pair, None, on_checkers=False)), None)
    faces = sorted((die.face for die in pair if die.sure), reverse=True)
    *points, bar = seen.counts().tolist()
    signed = [light if light >= dark else -dark for light, dark in points]
    confidence = [round(value, 3) for value in seen.confidences()]
    answer = {
        "file": str(image),
        "corners": seen.lattice.picture_corners.round(1).tolist(),
        "top": signed[:12],
        "bottom": signed[12:],
        "bar": bar,
        "clear": seen.clear,
        "dice": faces,
        "cocked": cocked,
        "cubes": [{"x": cube.x, "y": cube.y, "value": cube.value} for cube in seen.cubes],
        "confidence": {"top": confidence[:12], "bottom": confidence[12:24], "bar": confidence[24]},
    }
    cells = [
        f"{f'{n:+}' if n else '.':>3}{'?' if sure < 0.8 else ' '}"
        for n, sure in zip(signed, confidence, strict=False)
    ]
    rows = ["|".join("".join(cells[at : at + 6]) for at in (start, start + 6)) for start in (0, 12)]
    state = "clear" if seen.clear else "something covers the board"
    if pair:
        shown = [*map(str, faces), *"?" * (len(pair) - len(faces))]
        state += f"; dice {'-'.join(shown)}" + (f", cocked. {cocked}" if cocked else "")
    closing = f"bar: {bar[0]} light, {bar[1]} dark; {state}"
    say(as_json, answer | more, "\n".join([f"{image} (+ light, - dark)", *rows, closing, *lines]))


def judge(
    before: Annotated[Path, typer.Argument(help="The board before the turn.")],
    after: Annotated[Path, typer.Argument(help="The board after it.")],
    profile: Annotated[Path, typer.Option(help="A profile from `calibrate`.")],
    mover: Annotated[Mover, typer.Option(case_sensitive=False)],
    dice: Annotated[str, typer.Option(help="The roll, as 31.")],
    as_json: AsJson = False,
) -> None:
    """Judge one turn from two pictures. Exits 1 if it is illegal."""
    from calibration.profile import Profile
    from companion.offline.photographs import judge_pictures
    from companion.referee.reading import Colour
    from companion.vision.pictures import load_picture

    roll, learned, colour = Roll.parse(dice), Profile.load(profile), Colour[mover.upper()]
    turn = judge_pictures(load_picture(before), load_picture(after), learned, colour, roll)
    words = filter(None, ["no move" if turn.play == "" else turn.play, turn.reason])
    say(as_json, asdict(turn), f"{turn.verdict}: {'. '.join(words)}")
    raise typer.Exit(ILLEGAL_FOUND if turn.verdict == "illegal" else 0)


def plays(
    pasted: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID] [ROLL]",
            help="An XGID, or a Position ID with or without its Match ID; then a roll, as 31, "
            "unless the ID holds one.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the legal plays. With no arguments, answer each `ID ROLL` line of standard input."""
    if pasted:
        _list_plays(" ".join(pasted), as_json)
        return
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            if text := line.decode("utf-8-sig", errors="replace").strip():
                _list_plays(text, as_json)
        except MalformedError as error:
            raise MalformedError(f"line {number}: {error}") from error


def _list_plays(pasted: str, as_json: bool) -> None:
    from companion.matchfiles.formats.identifiers import read_pasted

    found = legal_plays(*read_pasted(pasted))
    listed = [
        {"play": text, "position_id": play.result.swapped().id}
        for text, play in zip(notations(found), found, strict=True)
    ]
    text = "\n".join(f"{play['position_id']}  {play['play']}" for play in listed)
    say(as_json, {"plays": listed}, text or "no move")
