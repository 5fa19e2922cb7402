import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.matchfiles.check import check_file, check_text
from companion.matchfiles.formats.export import FORMATS
from companion.rules import MalformedError

MATCH = """\
; [Event "Café night"]
3 point match

 Game 1
 Zoë : 0                         Bob : 0
  1) 65: 24/18 18/13             31: 8/5 6/5
  2) 41: 13/9 9/8                44: 13/9 13/9 6/2 6/2
  3)  Doubles => 2                Takes
  4) 21: 13/11 11/10             53: 13/8 13/10
      Wins 2 points

 Game 2
 Zoë : 2                         Bob : 0
  1)                             62: 24/18 13/11
  2) 61: 13/7* 8/7               66:
  3) 42: 8/4 6/4                 21: 25/23 24/23
                                  Wins 1 point
"""


def findings(text):
    return [(f.game, f.move, f.kind) for f in check_text(text).findings]


def test_a_clean_match_has_no_findings():
    assert (findings(MATCH), check_text(MATCH).match.score) == ([], (2, 1))


@pytest.mark.parametrize(
    ("plain", "dialect"),
    [
        ("65: 24/18 18/13", "56: 24/13      "),
        ("24/18 18/13", "24/18/13   "),
        ("13/9 13/9 6/2 6/2", "13/9(2) 6/2(2)"),
        ("13/7* 8/7", "13/7 8/7 "),
        ("25/23", "Bar/23"),
        ("66:", "66: Cannot Move"),
        ("Wins 2 points", "Wins 2 point"),
        ("  3)  Doubles", "; a remark\n  3)  Doubles"),
        ("      Wins 2", "  5)\n  6)  Wins 2"),
        ("  " * 8 + " Wins 1 point", "  " * 8 + " Wins 1 point\n\n\n"),
    ],
)
def test_dialects_read_alike(plain, dialect):
    assert plain in MATCH
    assert check_text(MATCH.replace(plain, dialect)) == check_text(MATCH)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_read_alike(encoding, line_end, tmp_path):
    path = tmp_path / "match.txt"
    path.write_bytes(MATCH.replace("\n", line_end).encode(encoding))
    assert check_file(path) == check_text(MATCH)


def test_letter_case_changes_only_the_names():
    assert check_text(MATCH.upper()).match.games == check_text(MATCH).match.games


@pytest.mark.parametrize(
    ("right", "wrong", "found"),
    [
        ("53: 13/8 13/10", "53: 13/8 13/11", (1, 4, "illegal-play")),
        (
            "  3) 42: 8/4 6/4                 21:",
            "  3)  Doubles => 2   Takes\n  4) 42: 8/4 6/4   21:",
            (2, 3, "illegal-cube"),
        ),
        ("Zoë : 2", "Zoë : 1", (2, None, "wrong-score")),
        ("Wins 2 points", "Wins 1 point", (1, None, "wrong-score")),
    ],
)
def test_one_fault_gives_one_finding(right, wrong, found):
    consequence = (" Wins 1 point", " Wins 2 points") if "Doubles" in wrong else ("", "")
    assert findings(MATCH.replace(right, wrong).replace(*consequence)) == [found]


def test_what_cannot_be_understood_gets_its_line():
    with pytest.raises(MalformedError, match="line 7: there is no point 29"):
        check_text(MATCH.replace("9/8 ", "29/8"))


@given(st.sampled_from(["mat", "sgf"]), st.integers(0, 10**6))
def test_a_mangled_file_is_checked_or_refused_with_a_line(suffix, seed):
    rng, text = Random(seed), FORMATS[suffix](check_text(MATCH).match)
    for _ in range(rng.randint(1, 6)):
        at, elsewhere = rng.randrange(len(text)), rng.randrange(len(text))
        text = text[:at] + text[elsewhere:][: rng.randrange(12)] + text[at + rng.randrange(6) :]
    try:
        match = check_text(text).match
    except MalformedError as error:
        assert str(error).startswith("line ")
    else:
        assert len(json.loads(FORMATS["json"](match))["games"]) == len(match.games)
        assert check_text(FORMATS["mat"](match)).match.rules.length == match.rules.length
