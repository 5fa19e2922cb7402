from pathlib import Path

import pytest

from companion.box.match_terms import match_start
from companion.errors import SettingsError
from companion.rules.match import Rules
from companion.rules.terms import Policy, Terms
from companion.settings import Settings, make_settings, read_settings, sections_of

TEXT = '[players]\na = "Zoë"\n[match]\npreset = "money"\nraccoon = true\n'


def read(tmp_path, data):
    (tmp_path / "settings.toml").write_bytes(data)
    return make_settings(read_settings(tmp_path / "settings.toml"))


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.upper().replace("ZOË", "Zoë").encode(),
        TEXT.replace(" = ", "\t=\u00a0 ").replace('"money"', "“money”").encode(),
    ],
)
def test_settings_read_the_same_however_they_are_saved(data, tmp_path):
    assert read(tmp_path, data) == read(tmp_path, TEXT.encode()) != Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[match]\nlenght = 5", "no setting called match.lenght"),
        ("[pins]\nplay_a = 6", "pin 6 is used twice"),
        ("[match\n", "not valid TOML"),
        ("version = 2", "newer release"),
        ('version = "2"', "newer release"),
        *((f"version = {bad}", "write version = 1") for bad in ('"one"', "0", "true")),
        ('[camera]\nsize = "large"', "as 1920x1080"),
    ],
)
def test_a_bad_setting_is_named(text, cause, tmp_path):
    with pytest.raises(SettingsError, match=cause):
        read(tmp_path, text.encode())


def test_a_version_may_be_quoted(tmp_path):
    assert read(tmp_path, b'version = "1"') == read(tmp_path, b"version = 1")


def test_the_presets_roll_unasked_whatever_the_version_line_says(tmp_path):
    stored = (Path(__file__).parent / "stored/1/settings.toml").read_bytes()
    files = b"", TEXT.encode(), stored
    assert [read(tmp_path, data).terms.auto_roll for data in files] == [True, True, True]


def test_with_no_cube_gammons_count_in_money_play():
    start = match_start(make_settings({"match": {"preset": "money", "cube": False}}))
    assert start.terms.rules == Rules(0, crawford=False, cube=False)


def test_the_presets():
    tournament, money = (make_settings({"match": {"preset": p}}) for p in ("tournament", "money"))
    starts = [match_start(s) for s in (tournament, money)]
    assert [(start.terms.rules, start.policy) for start in starts] == [
        (Rules(7), Policy.CORRECT),
        (Rules(0, crawford=False, jacoby=True, beaver=True), Policy.OPPONENT),
    ]


def test_the_installed_file_shows_every_setting_with_its_default(tmp_path):
    example = (Path(__file__).parents[1] / "systemd/settings.toml").read_text(encoding="utf-8")
    assert read(tmp_path, example.encode()) == Settings()
    sections = [value for value in Settings().model_dump().values() if isinstance(value, dict)]
    assert all(f"{key} = " in example for section in sections for key in section)


def test_every_term_is_a_setting():
    switched = {name: not value for name, value in Terms() if isinstance(value, bool)}
    numbers = {"length": 3, "automatic_doubles": 2, "delay": 5, "reserve_per_point": 9}
    numbers |= {"reserve_per_match": 30}
    chosen = switched | numbers | {"illegal_moves": "silent", "dice": "real", "auto_roll": False}
    assert chosen.keys() == Terms.model_fields.keys()
    assert make_settings(sections_of(chosen)).terms == Terms(**chosen)
