import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.club.server.member_list import read_members, same_name, write_csv
from companion.errors import ClubError
from companion.text import as_text, one_line

CLEAN = 'Name,Rating,Experience\nZoë Müller,1612.5,1200\n"Smith, Bob",1488,40\nRenée O\'Neil,,\n'
SEMICOLONS = "Name;Rating;Experience\nZoë Müller;1612,5;1.200\nSmith, Bob;1488;40\nRenée O'Neil;;\n"
MEMBERS = [("Zoë Müller", 1612.5, 1200), ("Smith, Bob", 1488, 40), ("Renée O'Neil", 1500, 0)]


def read(data):
    text = as_text(data if isinstance(data, bytes) else data.encode(), 10**6, "the list")
    return [(m.name, m.rating.points, m.rating.experience) for m in read_members(text).members]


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
    ],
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
        "Member #,Player\n17,Ann Lee\n18,Bob Ray",
    ],
)
def test_names_are_found_in_any_layout(text):
    assert [name for name, _, _ in read(text)] == ["Ann Lee", "Bob Ray"]


def test_a_single_column_keeps_its_commas():
    assert [name for name, _, _ in read("Name\nLee, Ann\nRay, Bob")] == ["Lee, Ann", "Ray, Bob"]


def test_a_name_that_is_there_twice_is_pointed_out():
    assert read_members("Name,Rating\nJo Lee,0\nAl,\nJO LEE,").repeated == ["Jo Lee"]


def test_columns_that_are_passed_over_are_named():
    assert read_members("Name,Email,Paid\nAnn,a@b.example,yes").unused == ["Email", "Paid"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 names"),
        ("Name,Rating\nAnn,strong", "line 2: the rating 'strong'"),
        ("Name,Rating\nAnn,15000", "line 2: the rating"),
        ("Name,Rating\n,1500", "line 2 has a rating but no name"),
        ("Name,Rating\nAnn,1500\n\nANN,1600", "lines 2 and 4 are both ANN"),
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
