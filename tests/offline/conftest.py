import json

import pytest

from tests.offline.films import SCENES, drawn


@pytest.fixture(scope="module")
def scenes():
    """Light opens with 3-1; dark throws cocked, and then plays 6-5 as 6-4."""
    return drawn(SCENES)


@pytest.fixture
def transcribe(tmp_path, companion):
    def run(*arguments):
        done = companion("transcribe", *arguments, "--out", tmp_path / "out.mat", "--json")
        done.remarks = [(r["kind"], int(r["time"])) for r in done.answers[0]["remarks"]]
        done.record = json.loads(companion("export", tmp_path / "out.mat", "--json").out)
        done.plays = [e.get("play", e["kind"]) for e in done.record["games"][0]["entries"]]
        return done

    return run
