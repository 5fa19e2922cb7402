"""The installer in a scratch root, and the command that it installs."""

import os
import pwd
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.box.test_appliance import CLUB_UNIT, SYSTEMD, UNIT
from tests.conftest import need


def test_the_scripts_pass_shellcheck():
    need("shellcheck")
    scripts = [*SYSTEMD.glob("*.sh"), *SYSTEMD.parent.glob("tests/soaks/vm/*.sh")]
    assert subprocess.run(["shellcheck", *scripts]).returncode == 0


def installer(root, *options, **variables):
    # The libraries come from this environment, so that nothing is fetched.
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PYTHON": sys.executable}
    environment = os.environ | offline | {"PYTHONPATH": sysconfig.get_path("purelib")} | variables
    command = [SYSTEMD / "install.sh", "--root", root, *options]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def files(root):
    return {
        path: path.readlink() if path.is_symlink() else path.stat().st_size
        for path in root.rglob("*")
        if (path.is_symlink() or path.is_file())
        and not {"failed-upgrade", "__pycache__"} & {*path.parts}
    }


def test_install_upgrade_and_uninstall_in_a_scratch_root(tmp_path):
    need("systemd-sysusers")
    root = tmp_path / "root"
    (root / "boot/firmware").mkdir(parents=True)
    (config := root / "boot/firmware/config.txt").write_text("[pi4]\narm_boost=1")

    def install(*options):
        done = installer(root, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "would write" in install("--dry-run", "--hotspot", "Club")
    assert [path for path in root.rglob("*") if path.is_file()] == [config]
    said, data = install("--hotspot", "Club"), root / "var/lib/backgammon-companion"
    assert re.search(r"PIN is (\d{6})", said)[1] == (data / "pin").read_text().strip()
    assert re.search(r"(?m)^gpio:.*companion", (root / "etc/group").read_text())
    assert (root / "etc/systemd/system/multi-user.target.wants" / UNIT).is_symlink()
    assert list(root.glob("opt/*/lib/*/site-packages/companion/web/static/table/index.html"))
    (network,) = (root / "etc/NetworkManager/system-connections").iterdir()
    assert ("ssid=Club" in network.read_text(), network.stat().st_mode & 0o777) == (True, 0o600)

    assert "pmf=1" in network.read_text() and "--country CODE" in said
    assert (root / "etc/systemd/system/timers.target.wants/backgammon-hotspot.timer").is_symlink()
    assert "Storage=persistent" in next(root.glob("etc/systemd/journald.conf.d/*")).read_text()

    # An upgrade that converts the journal, and then fails.
    (data / "settings.toml").write_text("# mine")
    (journal := data / "journal.sqlite3").write_text("old")
    before = files(root)
    (systemctl := tmp_path / "systemctl").write_text(
        f"#!/bin/sh\necho converted | tee {journal} {journal}-wal {root}/usr/local/bin/*; exit 1"
    )
    systemctl.chmod(0o755)
    failed = installer(root, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert (failed.returncode, "old version is still in use" in failed.stderr) == (1, True)
    assert files(root) == before
    assert (data / "failed-upgrade/journal.sqlite3").read_text() == "converted\n"

    current, profile = root / "opt/backgammon-companion", network.read_text()
    assert "\npairwise=ccmp\ngroup=ccmp\n" in profile
    network.write_text(re.sub(r".*=ccmp\n", "", profile))  # as the last release wrote it
    pin, said = (data / "pin").read_text(), install("--club", "--join", "--country", "gb")
    assert sorted(network.read_text().split()) == sorted(profile.split())
    assert (journal.read_text(), (data / "pin").read_text()) == ("old", pin)
    assert [*root.glob("opt/*.versions/*")] == [current.resolve()]
    assert config.read_text().count("[all]\ndtparam=i2c_arm=on") == 1
    assert f"with PIN {(data / 'club-pin').read_text().strip()}" in said
    assert (root / "etc/systemd/system/multi-user.target.wants" / CLUB_UNIT).is_symlink()
    install("--uninstall")
    assert not list(root.glob("opt/*")) and not list(root.rglob("backgammon-*.*"))
    assert (data / "settings.toml").read_text() == '# mine\n[club]\nserver = "auto"\n'


def test_an_unknown_country_is_refused_before_anything_is_done(tmp_path):
    done = installer(tmp_path, "--country", "UK")
    assert (done.returncode, "as GB" in done.stderr, [*tmp_path.iterdir()]) == (2, True, [])


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs root, as sudo gives")
def test_sudo_companion_works_in_a_home_folder_that_others_cannot_enter():
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch)).chmod(0o755)
        (home := folder / "home").mkdir(0o700)
        (home / "in.mat").write_text("match")
        os.chown(home, 1234, 1234)
        (program := folder / "program").write_text(
            '#!/bin/sh\nid -un; cd "$PWD" && test -r in.mat && cp in.mat "${2#--out=}"; exit 3'
        )
        program.chmod(0o755)
        script = (SYSTEMD / "companion.sh").read_text().replace("user=companion", "user=nobody")
        script = re.sub("(?m)^program=.*", f"program={program}", script)

        def sudo(*arguments):
            environment = os.environ | {"SUDO_UID": "1234", "SUDO_GID": "1234"}
            command = ["sh", "-c", script, "companion", *arguments]
            return subprocess.run(command, cwd=home, env=environment, capture_output=True)

        done = sudo("export", "--out=out.mat")
        assert (done.returncode, done.stdout, done.stderr) == (3, b"nobody\n", b"")
        assert (home / "out.mat").stat().st_uid == 1234
        (folder / "data").mkdir()
        sudo("export", folder / "data/kept")
        assert (folder / "data/kept").stat().st_uid == pwd.getpwnam("nobody").pw_uid
        assert sudo("run", home / "served").stderr == b"" and not (home / "served").exists()
