from hypothesis import given
from hypothesis import strategies as st

from companion.club.names import alphabetical, distinct, same_name, shortened
from companion.screens.names import side_by_side
from companion.text import one_line

_WORDS = st.sampled_from(["A.", "An", "Anna", "ANNA", "Andreas", "Schneider", "(no. 1)", "x" * 12])
_NAMES = st.lists(_WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(_NAMES, st.just("") | _WORDS), max_size=12))
def test_no_two_people_are_shown_alike_in_full_or_in_short(people):
    names = distinct(dict(enumerate(people)))
    for shown, most in (names, 40), (shortened(names, 15), 15):
        assert len({*map(same_name, shown.values())}) == len(people)
        assert all(0 < len(name) <= most and name == one_line(name) for name in shown.values())


def test_short_names_keep_as_much_as_tells_them_apart():
    names = ["Andreas Schneider", "Annabel Schneider", "Alexandra Schneider", "Christopher Lee-Ray"]
    short = shortened(dict(enumerate(names)), 15)
    assert [*short.values()] == ["And. Schneider", "Ann. Schneider", "Al. Schneider", "C. Lee-Ray"]


def test_a_boxs_display_keeps_namesakes_apart():
    assert len({*side_by_side(("Jon Dunnowick", "Jon Dunnowick (junior)"), 18)}) == 2


def test_names_sort_as_a_person_would_have_them():
    names = ["ann", "Émile", "Eva", "Łukasz", "Max", "Player 2", "Player 10", "Zoë"]
    assert sorted(set(names), key=alphabetical) == names != sorted(names)
