"""Namesakes, leavers, repairing an import, and the results that are taken away."""

import re
from datetime import date, timedelta

import pytest

from tests.club.test_api import FOUR, refusal, sheet


def names(club, path="members"):
    return [member["name"] for member in club.get(path)]


def take_in(club, text, query=""):
    return club.upload(f"members/import?{query}", text.encode()).raise_for_status().json()


def test_namesakes_are_told_apart_and_each_is_found_again_by_a_second_import(club):
    listed = "Name,Rating\nJo Lee,1600\nJo Lee,1400"
    take_in(club, listed)
    assert names(club) == ["Jo Lee (no. 1)", "Jo Lee (no. 2)"]
    club.post("members/2", name="Jo Lee", rating=1400, tag="junior")
    assert names(club) == ["Jo Lee", "Jo Lee (junior)"]
    for text in "Name,Rating\nJo Lee,1400\nJo Lee,1600", club.client.get("members.csv").text:
        assert {row["state"] for row in take_in(club, text)["rows"]} == {"known"}
    club.post("members", name="Jo Lee", namesake=True)
    assert len({*names(club)}) == 3


def test_someone_who_has_left_is_hidden_and_keeps_their_results(club):
    club.start_event(FOUR[:2])
    club.enter("main.1.1")
    club.post("members/1", name="Ann", hidden=True, federation="GB 17")
    assert (names(club), names(club, "members?hidden=true")) == (["Bob"], ["Ann", "Bob"])
    assert len(club.get("members/1")["matches"]) == 1
    assert "GB 17" in "".join(sheet(club, "events/1/results.csv")[1])
    assert (
        refusal(club, "members", name="Cy", federation="gb 17") == "Ann has that federation number"
    )


def test_a_second_import_repairs_the_first(club):
    club.post("members", name="Founder")
    listed = "Name,Known as,Points,Licence\nA1,Ann,1600,17\nB2,Bob,1400,\nC3,Cy,1450,"
    take_in(club, listed)
    club.start_event(["Founder", "A1"])
    columns = "name=2&rating=3&update=true&remove=true"
    shown = take_in(club, listed, f"{columns}&dry_run=true")
    assert (shown["updated"], shown["added"], shown["removed"]) == (
        ["Ann"],
        ["Bob", "Cy"],
        ["B2", "C3"],
    )
    assert names(club) == ["A1", "B2", "C3", "Founder"]
    assert take_in(club, listed, columns) == shown
    assert [(m["name"], m["rating"]) for m in club.get("members")][:2] == [
        ("Ann", 1600),
        ("Bob", 1400),
    ]
    assert names(club) == ["Ann", "Bob", "Cy", "Founder"]
    take_in(club, "Name,Rating\nBob,1999")
    assert club.get("members")[1]["rating"] == 1400


def test_the_web_pages_stand_alone_and_keep_names_as_text(club):
    club.start_event(["<script>Zoë", "Émile"], name="A & B")
    club.enter("main.1.1", score=[7, 2])
    club.post("events", name="Next year's", date=str(date.today() + timedelta(400)))
    assert club.get("season")["season"] == str(date.today().year)
    for path in "events/1/results.html", "season.html":
        page = club.client.get(path).raise_for_status().text
        assert "&lt;script&gt;Zoë" in page and "A &amp; B" in page and "7\u20132" in page
        assert not re.search(r"<script|<link|src=|href=|url\(", page)
    assert len(sheet(club, "season/results.csv")) == 2
    club.post("members/2", name="Emil")
    for path in "events/1/results.html", "season.html", "season/results.csv":
        text = club.client.get(path).text
        assert "Emil" in text and "Émile" not in text


def members(club):
    found = (club.get(f"members/{member['id']}") for member in club.get("members"))
    return [(m["name"], m["federation"], *m["first"].values()) for m in found]


def test_federation_numbers_and_experience_are_corrected_and_nobody_is_doubled(club):
    head = "Name,Rating,Experience,Federation number\n"
    take_in(club, head + "Ann,1600,250,17\nBob,1400,10,18")
    assert take_in(club, head + "Ann,1600,250,71")["rows"][0]["state"] == "differs"
    assert members(club) == [("Ann", "17", 1600, 250), ("Bob", "18", 1400, 10)]
    take_in(club, head + "Ann,1600,0,18\nBob,1400,,17", "update=true")
    assert members(club) == [("Ann", "18", 1600, 0), ("Bob", "17", 1400, 10)]
    clash = club.upload("members/import?update=true", (head + "Ann,,,17").encode())
    assert "would share the federation number 17" in clash.json()["detail"]
    assert take_in(club, head + "Ann,1300,,99\nAnn,1600,,18")["added"] == ["Ann"]
    assert ("18", 1600) in [member[1:3] for member in members(club)]


def test_the_clubs_own_earlier_export_changes_no_rating(club):
    club.start_event(FOUR)
    club.enter("main.1.1")
    export = club.client.get("members.csv").text
    without_dates = "\n".join(line.rpartition(",")[0] for line in export.splitlines())
    for key in "main.1.2", "main.2.1":
        club.enter(key)
    ratings = club.get("members")
    for text in export, without_dates:
        assert take_in(club, text, "update=true")["updated"] == []
    assert club.get("members") == ratings
    club.enter("main.1.1", side=1)
    assert take_in(club, export, "update=true")["updated"] == []


@pytest.mark.parametrize("season", ["", "Winter", None])
def test_all_of_a_seasons_results_include_its_friendly_matches(club, season):
    club.upload("members/import", "\n".join(FOUR).encode())
    if season is not None:
        club.start_event(FOUR[:2], season=season)
        club.enter("main.1.1")
    club.post("members/presence", players=[3, 4])
    for member, opponent in (3, 4), (4, 3):
        club.phone(member).post("me/invite", json={"opponent": opponent, "length": 3})
    (friendly,) = club.overview["next"]
    club.enter(friendly["key"], event=friendly["event"])
    rows = sheet(club, "season/results.csv")[1:]
    assert [row[9] for row in rows] == ["Club night"] * (season is not None) + ["Friendly matches"]


def test_a_namesake_with_another_number_and_another_rating_replaces_nobody(club):
    head = "Name,Rating,Experience,Federation number\n"
    take_in(club, head + "Jo Lee,1700,300,GB1203")
    assert take_in(club, head + "Jo Lee,1710,300,GB1230", "update=true")["updated"] == ["Jo Lee"]
    assert take_in(club, head + "Jo Lee,1350,10,GB99", "update=true")["added"] == ["Jo Lee"]
    assert [member[1:3] for member in members(club)] == [("GB1230", 1710), ("GB99", 1350)]


def test_an_export_whose_result_has_been_undone_changes_no_rating(club):
    club.start_event(FOUR)
    club.enter("main.1.1")
    export = club.client.get("members.csv").text
    club.confirm("events/1/undo")
    assert take_in(club, export, "update=true")["updated"] == []
