"""Lint and type-check the pages' scripts, against types made from the routes' response models.

A script names a model as `/** @import { EventView } from "api/club" */`, or from "api/table".
With `--write`, Biome also formats the scripts.
"""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

from companion.web.club import app as club
from companion.web.library import serve
from companion.web.table import app as table
from companion.web.table.messages import Site
from tools import old_browsers

ROOT = Path(__file__).parents[1]
PAGES, TYPES = Path("companion/web/static"), ROOT / "build/api"


def run(tool, *arguments, **options):
    return subprocess.run([ROOT / "node_modules/.bin" / tool, *arguments], cwd=ROOT, **options)


def write_types():
    TYPES.mkdir(parents=True, exist_ok=True)
    apps = {
        "club": club.make_app(MagicMock(folder=TYPES), *[MagicMock()] * 4),
        "table": table.make_app(
            Site(TYPES, "", None, virtual=True), MagicMock(started=lambda: None)
        ),
    }
    apps["table"].include_router(serve.switch_route(MagicMock(), MagicMock()), prefix="/api")
    for name, app in apps.items():
        (schema := TYPES / f"{name}.json").write_text(json.dumps(app.openapi()))
        flags = "--root-types", "--root-types-no-schema-prefix", "-o", TYPES / f"{name}.d.ts"
        run("openapi-typescript", schema, *flags, check=True)


def main():
    write_types()
    types = run("tsc", "--pretty", "false").returncode
    print(*(late := old_browsers.faults(ROOT)), sep="\n")
    lint = run("biome", "check", "--error-on-warnings", *sys.argv[1:], PAGES).returncode
    return bool(types or late or lint)


if __name__ == "__main__":
    sys.exit(main())
