from companion.referee.dialogue.gestures import Gestures
from companion.referee.inputs import BothPressed, Key, Press, Stuck
from companion.rules.match import Player

PLAY_A = Press(Key.PLAY, Player.A)


def made(*edges, gestures=None):
    gestures = gestures or Gestures()
    return [gesture for edge in edges if (gesture := gestures.edge(*edge))]


def test_contact_bounce_is_one_press():
    edges = [("play_a", index % 2 == 0, index * 0.01) for index in range(8)]
    assert made(*edges) == [PLAY_A]


def test_a_hold_is_told_from_a_press_on_release():
    assert made(("play_a", True, 0), ("play_a", False, 1.2)) == [Press(Key.PLAY, Player.A, True)]


def test_overlapping_presses_are_one_gesture():
    edges = (
        ("play_a", True, 0),
        ("play_b", True, 0.1),
        ("play_a", False, 0.2),
        ("play_b", False, 0.3),
    )
    assert made(*edges) == [BothPressed(Key.PLAY)]


def test_a_stuck_button_is_reported_once_and_leaves_the_others_working():
    gestures = Gestures()
    gestures.edge("cube_b", True, 0)
    assert gestures.stuck(6) + gestures.stuck(7) == [Stuck(Key.CUBE, Player.B)]
    edges = ("play_a", True, 8), ("play_a", False, 8.1), ("cube_b", False, 9)
    assert made(*edges, gestures=gestures) == [PLAY_A]
