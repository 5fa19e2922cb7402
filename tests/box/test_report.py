"""`doctor --report`, and what the doctor says of a display that it cannot hear."""

import json
import os
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from companion.box import doctor
from hardware import displays
from tests.box.test_appliance import LcdBus, checks

PIN, KEY, SEED = "481516", "5e" * 32, "c0ffee00" * 8
STREAM = "rtsp://admin:hunter@2@127.0.0.1:1/live?token=sesame"
NO_DEVICES = "--buttons", "web", "--display", "terminal"


@pytest.fixture(autouse=True)
def untimed(monkeypatch):
    monkeypatch.setattr(doctor, "_speed", lambda: doctor.Check("speed", True, "not timed"))


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A used data folder, and a log that holds each of its secrets."""
    (folder := tmp_path / "data/pictures/disputed").mkdir(parents=True)
    for event in range(15):
        ((folder if event == 14 else folder.parent) / f"00001-{event:08}.jpg").write_bytes(b"jpeg")
    (tmp_path / "data/pin").write_text(PIN + "\n")
    (tmp_path / "data/club-key").write_text(KEY + "\n")
    (journalctl := tmp_path / "journalctl").write_text(
        f"#!/bin/sh\necho 'the camera hangs; PIN {PIN}, Bearer {KEY}, seed {SEED}, {STREAM}'"
    )
    journalctl.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return tmp_path / "data"


def contents(path):
    with ZipFile(path) as bundle:
        return {name: bundle.read(name).decode("latin-1") for name in bundle.namelist()}


def test_a_report_holds_the_log_versions_settings_and_pictures_and_no_secret(data, companion):
    (data / "settings.toml").write_text(f'# Wi-Fi: letmein\n[camera]\nsource = "{STREAM}"')
    done = companion("doctor", *NO_DEVICES, "--report", data.parent / "report.zip")
    found = contents(data.parent / "report.zip")
    assert (done.status, "the camera hangs" in found["log.txt"]) == (1, True)
    assert "FIX camera" in found["checks.txt"] and "numpy " in found["versions.txt"]
    assert "127.0.0.1:1" in json.loads(found["settings.json"])["camera"]["source"]
    pictures = sorted(name[-12:] for name in found if name.startswith("pictures/"))
    assert pictures == [f"{event:08}.jpg" for event in range(5, 15)]
    for secret in PIN, KEY, SEED, "hunter", "sesame", "letmein":
        assert secret not in "".join(found.values())


def test_settings_that_stop_the_box_do_not_stop_the_report(data, companion):
    (data / "settings.toml").write_text("[camera]\nmains_hz = 55")
    assert companion("doctor").status == 2
    assert companion("doctor", "--report", data.parent / "report.zip").status == 1
    assert "camera.mains_hz is 55" in contents(data.parent / "report.zip")["checks.txt"]


@pytest.mark.parametrize(("name", "cause"), [("pin", "is no report"), ("no/x.zip", "no folder")])
def test_a_report_overwrites_nothing_else(data, companion, name, cause):
    done = companion("doctor", "--report", data / name)
    assert (done.status, cause in done.err, (data / "pin").read_text()) == (2, True, PIN + "\n")


def test_an_spi_display_gets_a_test_picture_and_is_not_said_to_work(
    companion, monkeypatch, tmp_path
):
    monkeypatch.setattr(Device, "pin_factory", pins := MockFactory())
    panel, sent, resets = LcdBus((240, 240)), [], []

    def writebytes(data):
        resets.append([state.state for state in pins.pin(25).states])
        if pins.pin(24).state:
            sent[-1][1].extend(data)
        else:
            sent.append((data[0], []))

    spi = SimpleNamespace(open=lambda port, device: None, writebytes=writebytes)
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: spi))
    monkeypatch.setattr(displays, "_SPI_DEVICE", tmp_path)
    monkeypatch.setattr(displays, "_control_pins", displays._ControlPins)
    done = companion("doctor", "--buttons", "web", "--display", "st7789", "--json")
    ok, message = checks(done)["display"]
    assert (ok, "cannot be detected" in message) == (None, True)
    # With no CS pin it needs a clock that idles high, and a reset once the clock does so.
    assert (spi.mode, resets[0][-1], resets[1][-1]) == (3, False, True)
    for code, data in sent:
        panel.command(code)
        panel.data(data)
    assert np.array_equal(panel.frame[120, [40, 120, 200]], np.eye(3) * 255)
    assert panel.frame[[0, -1]].all() and panel.frame[:, [0, -1]].all()
