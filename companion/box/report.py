"""One zip file of what someone needs to find a fault from afar, and nothing that is secret."""

from __future__ import annotations

import platform
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import nlargest
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile
from zipfile import Path as ZipPath

from calibration.geometry import Array
from companion.errors import UseError
from companion.settings import Settings
from companion.storage.archive import PROFILE
from companion.storage.destinations import check_destination
from companion.storage.files import replacing
from companion.vision.pictures import to_jpeg

_PICTURES, _LOG_LINES = 10, 5000
_SECRET_FILES = "pin", "club-pin", "club-key"
_SEED_OR_KEY = re.compile(r"[0-9a-fA-F]{32,}")
# Only the host is kept: a stream's password may come before it or after it.
_URL = re.compile(r'://(?:[^\s"]*@)?(?P<host>[^\s"/?]*)[^\s"]*')
_UNITS = "backgammon-companion", "backgammon-club", "backgammon-hotspot"
_LOGS = {
    "log.txt": [f"--unit={unit}" for unit in _UNITS],
    "kernel-log.txt": ["--priority=warning", "_TRANSPORT=kernel"],  # low voltage, cables, the card
}


@dataclass
class Report:
    """`settings` stays None where they cannot be read. Their file's comments are never included."""

    folder: Path
    settings: Settings | None = None
    checks: list[str] = field(default_factory=list)
    _picture: Array | None = None

    def keep_picture(self, picture: Array) -> None:
        self._picture = picture

    def check_place(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise UseError(f"there is no folder {path.parent} for the report")
        if path.is_file() and not (is_zipfile(path) and ZipPath(path, "checks.txt").exists()):
            raise UseError(f"{path} is there already, and is no report: name another file")
        check_destination(path, [".zip"], data=self.folder)

    def write(self, path: Path) -> None:
        texts = {
            "checks.txt": "\n".join(self.checks) + "\n",
            "files.txt": self._files(),
            **{name: _system_log(filters) for name, filters in _LOGS.items()},
        }
        if self.settings:
            texts["settings.json"] = self.settings.model_dump_json(indent=2)
        with replacing(path) as unfinished, ZipFile(unfinished, "w", ZIP_DEFLATED) as bundle:
            bundle.writestr("versions.txt", _versions())
            for name, text in texts.items():
                bundle.writestr(name, self._without_secrets(text))
            if self._picture is not None:
                bundle.writestr("camera.jpg", to_jpeg(self._picture))
            for file in self.folder / PROFILE, *self._last_pictures():
                with suppress(FileNotFoundError):  # a running table prunes them
                    bundle.writestr(str(file.relative_to(self.folder)), file.read_bytes())

    def _last_pictures(self) -> list[Path]:
        return nlargest(_PICTURES, self.folder.glob("pictures/**/*.jpg"), lambda path: path.name)

    def _files(self) -> str:
        lines = []
        for path in sorted(self.folder.glob("*")):
            with suppress(FileNotFoundError):
                size = "" if path.is_dir() or path.name in _SECRET_FILES else path.stat().st_size
                lines.append(f"{size:>12} {path.name}\n")
        return "".join(lines)

    def _without_secrets(self, text: str) -> str:
        text = _URL.sub(r"://\g<host>", _SEED_OR_KEY.sub("[removed]", text))
        for name in _SECRET_FILES:
            with suppress(FileNotFoundError):
                if secret := (self.folder / name).read_text(errors="replace").strip():
                    text = text.replace(secret, "[removed]")
        return text


def _versions() -> str:
    lines = [platform.platform(), f"Python {platform.python_version()}"]
    with suppress(OSError):
        lines.append(platform.freedesktop_os_release()["PRETTY_NAME"])
    with suppress(OSError):
        lines.append(Path("/proc/device-tree/model").read_text().strip("\0"))
    libraries = sorted({f"{found.name} {found.version}" for found in distributions()})
    return "\n".join([*lines, "", *libraries, ""])


def _system_log(filters: list[str]) -> str:
    command = ["journalctl", "--no-pager", "--output=short-iso", f"--lines={_LOG_LINES}", *filters]
    try:
        done = subprocess.run(command, capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"The system's log cannot be read: {error}\n"
    return (done.stdout + done.stderr).decode(errors="replace")
