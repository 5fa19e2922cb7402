"""The settings file."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from companion.errors import SettingsError, UseError
from companion.rules.terms import ClockTimes, DiceKind, Length, Options, Policy, Terms
from companion.text import one_line, read_text

LONGEST_NAME, _LARGEST_FILE = 40, 100_000
MATCH_SECTIONS = {"players", "match", "clock"}
_PRESETS = {"tournament": Terms(), "money": Terms(length=0, illegal_moves=Policy.OPPONENT)}


def _name(text: str) -> str:
    if not 0 < len(name := one_line(text)) <= LONGEST_NAME:
        raise ValueError(f"a name has 1 to {LONGEST_NAME} characters")
    return name


def _listening_address(text: str | None) -> str | None:
    found = re.fullmatch(r"off|(?:localhost|[\d.]{7,15}):(\d{1,5})", text or "off")
    if not found or int(found[1] or 0) > 65535:
        raise ValueError("give an address and a port, as 0.0.0.0:8080, or off")
    return text


def _club_address(text: str | None) -> str | None:
    address = text and text.removeprefix("http://").rstrip("/")
    found = re.fullmatch(
        r"[a-z\d][a-z\d.-]{0,200}(?::(\d{1,5}))?", "off" if text is None else address or ""
    )
    if not found or int(found[1] or 0) > 65535:
        raise ValueError("give the club's address, as 192.168.1.5:8090, or auto, or off")
    return address


def _picture_size(text: str) -> str:
    text = re.sub(r"\s*[x*\N{MULTIPLICATION SIGN}]\s*", "x", text)
    if not re.fullmatch(r"auto|[1-9]\d{2,3}x[1-9]\d{2,3}", text):
        raise ValueError("give a width and a height, as 1920x1080, or auto")
    return text


def _version(value: object) -> int:
    number = str(value).strip()
    if number != "1":
        newer = re.fullmatch(r"[1-9]\d*", number)
        raise ValueError(
            "the settings are from a newer release: upgrade to use them"
            if newer
            else "write version = 1, or leave it out"
        )
    return 1


_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_name)]
_Pin = Annotated[int, Field(ge=0, le=27)]


class _Section(
    BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
):
    pass


class PlayerSettings(_Section, frozen=True):
    a: Name = "A"
    b: Name = "B"


class MatchSettings(_Section, Options, frozen=True):
    """The terms, but for the clock. What is left unset comes from the preset."""

    preset: Annotated[Literal["tournament", "money"], _AnyCase] = "tournament"
    length: Length | None = None
    illegal_moves: Annotated[Policy | None, _AnyCase] = None
    auto_roll: bool = True
    dice: Annotated[DiceKind, _AnyCase] = "buttons"
    event: Annotated[str, AfterValidator(one_line)] = ""
    site: Annotated[str, AfterValidator(one_line)] = ""

    @property
    def stated_length(self) -> int | None:
        return 0 if self.length is None and self.preset == "money" else self.length


class ClockSettings(_Section, ClockTimes, frozen=True):
    enabled: bool = False


class CameraSettings(_Section, frozen=True):
    source: str = "picamera2"
    seconds_per_picture: float = Field(5, gt=0)
    height_cm: float = Field(80, ge=10, le=1000)
    mains_hz: Literal[50, 60] | None = None
    size: Annotated[str, _AnyCase, AfterValidator(_picture_size)] = "auto"
    focus: float | None = Field(None, ge=0, le=65535)


class ButtonSettings(_Section, frozen=True):
    source: Annotated[Literal["gpio", "keyboard", "web"], _AnyCase] = "gpio"


class PinSettings(_Section, frozen=True):
    play_a: _Pin = 5
    play_b: _Pin = 6
    cube_a: _Pin = 16
    cube_b: _Pin = 26
    pause: _Pin = 22
    light_a: _Pin = 17
    light_b: _Pin = 27
    buzzer: _Pin = 13

    @model_validator(mode="after")
    def _all_different(self) -> Self:
        pins = list(self.model_dump().values())
        if twice := [pin for pin in pins if pins.count(pin) > 1]:
            raise ValueError(f"pin {twice[0]} is used twice")
        return self


class DisplaySettings(_Section, frozen=True):
    driver: Annotated[
        Literal["ssd1306", "sh1106", "ssd1309", "st7789", "ili9341", "terminal"], _AnyCase
    ] = "ssd1306"
    port: int = Field(1, ge=0)
    address: int = Field(0x3C, ge=0x03, le=0x77)
    upside_down: bool = False
    width: Literal[240, 320] | None = None
    saver_minutes: float = Field(10, ge=0)


class WebSettings(_Section, frozen=True):
    listen: Annotated[Annotated[str, _AnyCase] | None, AfterValidator(_listening_address)] = None


class ClubSettings(_Section, frozen=True):
    server: Annotated[Annotated[str, _AnyCase] | None, AfterValidator(_club_address)] = None


class StorageSettings(_Section, frozen=True):
    pictures_mb: float = Field(2000, ge=0)


class Settings(_Section, frozen=True):
    version: Annotated[Literal[1], BeforeValidator(_version)] = 1
    players: PlayerSettings = PlayerSettings()
    match: MatchSettings = MatchSettings.model_validate({})
    clock: ClockSettings = ClockSettings.model_validate({})
    camera: CameraSettings = CameraSettings.model_validate({})
    buttons: ButtonSettings = ButtonSettings()
    pins: PinSettings = PinSettings()
    display: DisplaySettings = DisplaySettings.model_validate({})
    web: WebSettings = WebSettings()
    club: ClubSettings = ClubSettings()
    storage: StorageSettings = StorageSettings.model_validate({})

    @property
    def terms(self) -> Terms:
        match = self.match.model_dump(include=set(Terms.model_fields), exclude_none=True)
        clock = self.clock.model_dump()
        clock["clock"] = clock.pop("enabled")
        return _PRESETS[self.match.preset].but(match | clock)


def sections_of(terms: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Some or all of a match's terms, as the settings name them under `match` and `clock`."""
    match = dict(terms)
    clock = {name: match.pop(name) for name in ClockTimes.model_fields if name in match}
    if "clock" in match:
        clock["enabled"] = match.pop("clock")
    return {"match": match, "clock": clock}


def data_folder() -> Path:
    """Where the journal lives unless --data says otherwise."""
    if folder := os.environ.get("COMPANION_DATA"):
        return Path(folder)
    return platformdirs.user_data_path("backgammon-companion", appauthor=False)


def listening_address(listen: str) -> str:
    """For a command that is nothing without its page."""
    try:
        address = make_settings({}, {"web.listen": listen}).web.listen
    except SettingsError:
        address = None
    if address is None or address == "off":
        raise UseError(f"--listen is {listen!r:.60}: give an address and a port, as 0.0.0.0:8090")
    return address


def command_for(folder: Path, *words: object) -> str:
    """A command to paste, which acts on that data folder from anywhere."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"`{join(['companion', *map(str, words), '--data', str(folder.absolute())])}`"


def load_settings(path: Path | None, folder: Path, overrides: Mapping[str, object]) -> Settings:
    """From that file, or else from the data folder's own if it has one."""
    usual = folder / "settings.toml"
    values = read_settings(path or usual) if path or usual.exists() else {}
    return make_settings(values, overrides)


def _lower_keys(values: dict[str, Any]) -> dict[str, Any]:
    lowered = {
        key.strip().lower().replace("-", "_"): _lower_keys(value)
        if isinstance(value, dict)
        else value
        for key, value in values.items()
    }
    if len(lowered) < len(values):
        raise SettingsError(f"a setting is given twice among {', '.join(values)}")
    return lowered


def read_settings(path: Path) -> dict[str, Any]:
    """The file's values. Keys, true and false may be in any case, and quotes may be curly."""
    text = read_text(path, _LARGEST_FILE)
    text = re.sub(r"(?im)^([^=#\n]*=[ \t]*)(true|false|0x)", lambda m: m[1] + m[2].lower(), text)
    text = re.sub(r'(?m)^([^=#\n]*=[ \t]*)[“”„]([^"\n]*)[“”]', r'\1"\2"', text)
    try:
        return _lower_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from error


def make_settings(
    values: dict[str, Any], overrides: Mapping[str, object] | None = None
) -> Settings:
    """Overrides are named `section.key`; those that are None are passed over."""
    values = dict(values)
    for name, value in (overrides or {}).items():
        section, key = name.split(".")
        if value is not None and isinstance(values.get(section, {}), dict):
            values[section] = {**values.get(section, {}), key: value}
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise SettingsError(f"there is no setting called {name}") from error
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise SettingsError(f"setting {name} is {first['input']!r:.60}: {cause}") from error


def changed(settings: Settings, changes: Mapping[str, Mapping[str, object]]) -> Settings:
    """With these values in these sections."""
    values = settings.model_dump()
    return make_settings(values | {part: values[part] | {**new} for part, new in changes.items()})
