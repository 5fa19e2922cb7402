"""The page's named buttons."""

from random import Random

import pytest

from companion.errors import DirectiveError
from companion.referee import inputs
from companion.referee.dialogue.taps import offered
from companion.referee.inputs import Deed, Tap
from companion.referee.match.fold import fold
from companion.referee.match.state import Phase
from companion.referee.match.terms import RealDice
from companion.rules import START
from companion.rules.match import Player, Rules
from companion.rules.terms import Policy
from companion.web.table.rulings import rulings
from companion.web.table.views import live_state
from tests.referee.test_any_events import OVER, some_reading
from tests.rules.test_faults import after
from tests.support.desk import Desk

A, B = Player


def state(desk):
    return live_state(1, desk.table, None, 0)


def labels(desk, player):
    return [a["label"] for a in state(desk)["actions"] if a["player"] is player]


@pytest.fixture
def desk():
    """A has played 3-1, and B is to roll."""
    (desk := Desk(Rules(7), faces=[3, 1, 6, 5, 2, 2])).open_game()
    desk.move(after(START, (8, 5), (6, 5)))
    return desk


def test_the_buttons_are_named_for_what_they_do_now(desk):
    resign = ["Resign"] * 3
    assert (labels(desk, A), labels(desk, B)) == (resign, ["Roll", "Double", *resign])
    desk.tell(Tap(Deed.DOUBLE, B))
    assert (labels(desk, A), labels(desk, B)) == (["Take", "Pass"], [])
    desk.tell(Tap(Deed.TAKE, A), after=0.1)
    desk.tell(Tap(Deed.ROLL, B), after=0.1)
    assert (desk.table.cube.value, labels(desk, B)) == (2, ["Done", *resign])


def test_a_tap_that_comes_late_does_nothing_else(desk):
    desk.tell(Tap(Deed.ROLL, B))
    with pytest.raises(DirectiveError, match="moved on"):
        desk.tell(Tap(Deed.ROLL, B))
    assert desk.table.phase is Phase.ROLLED


def as_shown(desk, label):
    action = next(action for action in state(desk)["actions"] if action["label"] == label)
    return Tap(action["deed"], action["player"], action["option"], action["stake"])


def menu(choice):
    return [Tap(Deed.PAUSE), Tap(Deed.CHOOSE, None, choice)]


@pytest.mark.parametrize(
    ("first", "label", "meanwhile"),
    [
        (menu("Undo"), "Agree", [Tap(Deed.CLOSE), *menu("New match")]),
        (
            [Tap(Deed.RESIGN, B, "gammon")],
            "Accept",
            [Tap(Deed.REFUSE, A), Tap(Deed.RESIGN, B, "single game")],
        ),
    ],
)
def test_a_tap_does_not_answer_a_later_question_of_its_kind(desk, first, label, meanwhile):
    for tap in first:
        desk.tell(tap)
    late = as_shown(desk, label)
    for tap in meanwhile:
        desk.tell(tap)
    with pytest.raises(DirectiveError, match="moved on"):
        desk.tell(late)
    assert desk.tell(as_shown(desk, label))


def test_only_shut_down_is_confirmed_in_the_menu(desk):
    desk.tell(Tap(Deed.PAUSE))
    assert [a["label"] for a in state(desk)["actions"] if a["to_confirm"]] == ["Shut down"]


def test_resigning_takes_one_tap_from_each_player_and_the_end_says_who_won(desk):
    desk.tell(Tap(Deed.RESIGN, B, "gammon"))
    assert (labels(desk, A), labels(desk, B)) == (["Accept", "Play on"], [])
    desk.tell(Tap(Deed.ACCEPT, A))
    assert state(desk)["result"] == "Ann wins 2 points with a gammon."


@pytest.mark.parametrize("act", [inputs.Rewind(1), inputs.SetPosition(START)])
def test_after_the_director_the_next_step_is_to_put_the_checkers_so(desk, act):
    desk.tell(act)
    desk.watch(1)
    assert state(desk)["next"]["text"].startswith("Put the checkers as shown.")
    desk.lay(START)
    assert state(desk)["next"]["text"] in ("Ann to play 3-1.", "Bob to roll.")


def test_disputes_list_the_cube_and_mark_what_a_rewind_took_back(desk):
    for tap in Tap(Deed.DOUBLE, B), Tap(Deed.TAKE, A), Tap(Deed.ROLL, B):
        desk.tell(tap)
    desk.move(after(desk.table.position, (24, 13)))

    def listed():
        found = rulings(enumerate(desk.history))
        return [(r["text"], r.get("taken_back", False)) for r in found if "text" in r]

    texts = ["8/5 6/5", "double 2", "take 2", "24/13"]
    desk.tell(inputs.Rewind(2))
    assert listed() == [(text, text == "24/13") for text in texts]
    desk.tell(inputs.Rewind(1))
    assert listed() == [(text, True) for text in texts]


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_offered_can_be_tapped_and_does_something(seed):
    rng, real = Random(seed), RealDice() if seed % 3 == 0 else None
    desk = Desk(Rules(rng.choice([0, 5])), rng.choice(list(Policy)), seed=str(seed), real_dice=real)
    for _ in range(250):
        if desk.table.phase in OVER:
            break
        taps = [t for t in offered(desk.table) if t.deed is not Deed.RESIGN or rng.random() < 0.05]
        assert taps and state(desk)["next"]["text"]
        if rng.random() < 0.4:
            desk.see(some_reading(desk, rng), 1)
        else:
            assert desk.tell(tap := rng.choice(taps), after=2), tap
    assert fold(desk.history) == desk.table.state
