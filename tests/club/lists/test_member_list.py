import csv
import io
import itertools

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.club.lists.cells import write_csv
from companion.club.lists.layout import Column, find_layout
from companion.club.lists.member_list import read_members
from companion.club.names import same_name
from companion.errors import ClubError, FileError
from companion.text import one_line

CLEAN = 'Name,Rating,Experience\nZoë Müller,1612.5,1200\n"Smith, Bob",1488,40\nRenée O\'Neil,,\n'
SEMICOLONS = "Name;Rating;Experience\nZoë Müller;1612,5;1.200\nSmith, Bob;1488;40\nRenée O'Neil;;\n"
MEMBERS = [("Zoë Müller", 1612.5, 1200), ("Smith, Bob", 1488, 40), ("Renée O'Neil", 1500, 0)]


def listed(data, chosen=None):
    return read_members(find_layout(data if isinstance(data, bytes) else data.encode(), chosen))


def read(data, chosen=None):
    return [(member.name, *member.rating) for member in listed(data, chosen).members]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        SEMICOLONS,
        f"sep=;\n{SEMICOLONS}",
        SEMICOLONS.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
        SEMICOLONS.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        f"Tuesday club, winter 2026,,\n,,\n{CLEAN}",
        f"Members\n\n{SEMICOLONS}",
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN + CLEAN.replace("'", "\u2019"),
        CLEAN.replace("1612.5", "\uff11\uff16\uff11\uff12\uff0e\uff15"),
        CLEAN + "Total,,1240\n",
        CLEAN.replace("Name,Rating,Experience", " PLAYER NAME , FIBS rating , Exp. "),
        CLEAN.replace("1612.5,1200", '"1,612.50","1,200"').replace("Neil,,", "Neil,n/a,-"),
        CLEAN.partition("\n")[2],
        CLEAN.replace("Rating", "Rating 2026").replace("1488", "1488*"),
        CLEAN.replace("Name,Rating,Experience", "Игрок,Рейтинг,Опыт"),
        CLEAN + ",,\n3 members,,\nUpdated 12/10/2026,,\n",
        CLEAN + "Average,1550,620\n\n* has not paid,,\nSecretary: Ann,,\n",
        CLEAN.replace("Renée", "Juniors:\nRenée"),
        workbook(
            [["Notes"]],
            [["Our club"], [], [None, "Name", "Elo", "Exp"], *([None, *m] for m in MEMBERS)],
        ),
    ],
    ids=itertools.count(),
)
def test_a_list_reads_the_same_however_it_is_saved(data):
    assert read(data) == MEMBERS


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nBob Ray",
        "Players\nAnn Lee\nBob Ray",
        "Players\n\nName\nAnn Lee\nBob Ray",
        "No.,Surname,First name,Phone\n1,Lee,Ann,555\n2,Ray,Bob,556",
        "Name;Vorname\nLee;Ann\nRay;Bob",
        "Member,Name\n17,Ann Lee\n18,Bob Ray",
        "Member,First,Surname\n17,Ann,Lee\n18,Bob,Ray",
        "Player;Nachname;Vorname\nA17;Lee;Ann\nA18;Ray;Bob",
        "Surname, First name;Rating\nLee, Ann;1500\nRay, Bob;1600",
        '"Name (Last, First)",Rating\n"Lee, Ann",1500\n"Ray, Bob",1600',
        "Imię;Nazwisko\nAnn;Lee\nBob;Ray",
        "1,Ann Lee,1500,ann@a.example\n2,Bob Ray,1600,bob@a.example",
        "Pelaaja;Luku\nAnn Lee;1500\nBob Ray;1600",
        "Season 2026\n\nAnn Lee\nBob Ray\n2 players",
        "Surname / First name;Rating\nLee, Ann;1500\nRay, Bob;1600",
        "Name;Rating\nAnn Lee;1510\n\nJuniors\nBob Ray;\n\nHighest;1510\nKeep confidential",
        "Member #,Player\n17,Ann Lee\n18,Bob Ray",
    ],
)
def test_names_are_found_in_any_layout(text):
    assert [name for name, _, _ in read(text)] == ["Ann Lee", "Bob Ray"]


def test_a_single_column_keeps_its_commas():
    assert [name for name, _, _ in read("Name\nLee, Ann\nRay, Bob")] == ["Lee, Ann", "Ray, Bob"]


def test_a_name_that_is_there_twice_is_pointed_out():
    assert listed("Name,Rating\nJo Lee,0\nAl,\nJO LEE,").repeated == ["Jo Lee"]


def test_two_rows_of_one_name_that_differ_are_two_people():
    found = listed("Name,Email\nJo Lee,jo@a.example\nJo Lee,lee@a.example")
    assert (len(found.members), found.namesakes, found.repeated) == (2, ["Jo Lee"], [])


def test_of_several_ratings_the_current_one_is_taken():
    assert read("Name,Rating 2025,Rating 2026,Rating change\nAnn,1400,1450,50") == [
        ("Ann", 1450, 0)
    ]
    assert read("Name,Peak rating,BMAB rating\nAnn,1700,1450") == [("Ann", 1450, 0)]


def test_a_heading_that_may_mean_a_place_is_a_rating_only_if_its_numbers_are():
    assert read("Nom;Classement\nAnn;1510") == [("Ann", 1510, 0)]
    assert read("Nom;Classement\nAnn;151") == [("Ann", 1500, 0)]


def test_rows_that_are_passed_over_are_named():
    assert listed("Name;Rating\nAnn;\n\nBob 2;\n2 members;").skipped == ["line 5: 2 members"]


def test_the_columns_can_be_chosen():
    text = "Name,Old,New,Known as\nAnn,1400,1450,Annie"
    assert read(text, {Column.RATING: 2, Column.NAME: 3}) == [("Annie", 1450, 0)]
    assert read("Name,Rating\nAnn,strong", {Column.RATING: None}) == [("Ann", 1500, 0)]
    with pytest.raises(ClubError, match="no column 9"):
        read(text, {Column.RATING: 8})


@pytest.mark.parametrize(
    "data", [workbook([["Ann"]])[:900], b"\xd0\xcf\x11\xe0 old"], ids=["cut", "xls"]
)
def test_a_workbook_that_cannot_be_read_is_refused(data):
    with pytest.raises(FileError, match=r"save it as \.xlsx or CSV"):
        read(data)


def test_columns_that_are_passed_over_are_named():
    assert listed("Name,Email,Paid\nAnn,a@b.example,yes").unused == ["Email", "Paid"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 names"),
        ("Name,Rating\nAnn,strong", "line 2: the rating 'strong'"),
        ("Name,Rating\nAnn,15000", "line 2: the rating"),
        ("Name,Rating\n,1500", "line 2 has a rating but no name"),
        ("Name,Rating\nAnn,1512,5", "line 2 has more columns"),
        ("Name\n" + "x" * 41, "line 2: a name has at most 40"),
        ("Who,Where\nAnn,Leeds", "head the one with names Name"),
        ('Name,Rating\n"Ann,1500\nBob,1600\n', "line 2 .* quotation mark"),
        ("\n".join(f"P{n}" for n in range(5001)), "1 to 5000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_list_that_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(ClubError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "name", ["=1+1", "+44", "-Al", "@home", "007", "1/2", "TRUE", "May 5", "'t Hooft"]
)
def test_an_export_keeps_a_name_as_text_and_reads_back(name):
    data = write_csv([("Name", "Rating"), (name, 1512.5)])
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1] == [f"'{name}", "1512.5"]
    assert read(data) == [(name, 1512.5, 0)]


@given(
    st.lists(
        st.text("ab,;\t\"'=|#é李 -1", max_size=8).map(one_line).filter(bool),
        min_size=1,
        unique_by=same_name,
    )
)
def test_any_names_come_back_from_an_export(names):
    data = write_csv([("Name", "Rating"), *((name, 1500) for name in names)])
    assert read(data) == [(name, 1500, 0) for name in names]


@given(st.text('Name,;"\n\t1.5 Rating', max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        assert all(name and 100 <= rating <= 4000 for name, rating, _ in read(text))
    except ClubError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee 1612.5\nBo Ek 1488\nCy Du\n",
        "1. Ann Lee (1612.5)\n2. Bo Ek (1488)\n3. Cy Du\n",
        "Name      Rating\n----------------\nAnn Lee   1612.5\nBo Ek     1488\nCy Du     1500\n",
        "- Ann Lee - 1612.5\n- Bo Ek: 1488\n- Cy Du\n",
        "| Name | Rating |\n|---|---:|\n| Ann Lee | 1612.5 |\n| Bo Ek | 1488 |\n| Cy Du | |\n",
        "Username,Real name,Rating\nann,Ann Lee,1612.5\nbo,Bo Ek,1488\ncy,Cy Du,\n",
        "Your name,Phone,Rating\nAnn Lee,0123,1612.5\nBo Ek,0456,1488\nCy Du,0789,\n",
    ],
)
def test_a_list_may_be_typed_as_in_a_message_or_come_from_a_form(text):
    assert read(text) == [("Ann Lee", 1612.5, 0), ("Bo Ek", 1488, 0), ("Cy Du", 1500, 0)]


def test_numbers_that_tell_names_apart_are_no_ratings():
    assert [name for name, *_ in read("Guest 1001\nGuest 1002\n")] == ["Guest 1001", "Guest 1002"]


@pytest.mark.parametrize(
    "heading",
    [
        "Lapsed",
        "LAPSED MEMBERS",
        "Inactive (2)",
        "-- Division 2 --",
        "\nDormant",
        "DORMANT",
        "NOT RENEWED",
        "\nMoved away",
        "\nLapsed in 2024",
        "Gäste",
    ],
)
@pytest.mark.parametrize("comma", ["", ","])
def test_a_sections_heading_is_no_player(heading, comma):
    text = f"Name,Rating\nAnn Lee,1500\nBob Ray,1600\n{heading}{comma}\nCy Du,1400\nDi Ek,1450"
    assert [name for name, *_ in read(text)] == ["Ann Lee", "Bob Ray", "Cy Du", "Di Ek"]
    assert len(listed(text).skipped) == 1


def test_a_lone_word_that_could_be_either_is_asked_about_and_one_with_a_rating_is_a_player():
    text = "Name,Rating\nAnn Lee,1500\n{}\nBob Ray,1600\nCy Du,1400"
    with pytest.raises(ClubError, match="line 3: 'Dormant' may be a heading or a player"):
        read(text.format("Dormant,"))
    assert read(text.format("Senior,1700"))[1] == ("Senior", 1700, 0)
    with pytest.raises(ClubError, match="may be a heading"):
        read(text.format("Not renewed,"))
    bare = read("Ann Lee\n\nPriya\nJOJO\nBob Ray\nCy Du\nDi Ek\nEd Fox")
    assert [name for name, *_ in bare[1:3]] == ["Priya", "JOJO"]


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("Ann Lee,2019\nBob Ray,1998", [1500, 1500]),
        ("Pelaaja;Liittynyt\nAnn Lee;2019\nBob Ray;1998", [1500, 1500]),
        ("Ann Lee (2019)\nBob Ray (1998)", [1500, 1500]),
        ("Name,Rating since\nAnn Lee,2019\nBob Ray,1998", [1500, 1500]),
        ("Ann Lee,2019\nBob Ray,1998*\nTotal,2", [1500, 1500]),
        ("Ann Lee,1950,300\nBob Ray,1985,250", [1500, 1500]),
        ("Ann Lee,1961,1612\nBob Ray,1998,1488", [1612, 1488]),
    ],
)
def test_a_column_of_years_is_no_rating_and_that_is_said(text, ratings):
    assert [rating for _, rating, _ in read(text)] == ratings
    assert "looks like years" in listed(text).unused[0]


def test_high_ratings_are_taken_where_the_heading_or_the_director_says_so():
    assert (
        read("Name,Rating\nAnn,2019") == read("Ann,2019", {Column.RATING: 1}) == [("Ann", 2019, 0)]
    )


def test_a_heading_in_a_numbered_list_is_no_player():
    text = "No.,Name,Rating\n101,Ann Lee,1500\n102,Lapsed,\n103,Bob Ray,1600"
    assert [name for name, *_ in read(text)] == ["Ann Lee", "Bob Ray"]
