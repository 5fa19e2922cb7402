"""Namesakes, leavers, repairing an import, and the results that are taken away."""

import re
from datetime import date, timedelta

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
