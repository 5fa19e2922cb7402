"""What the eye with no pictures tells the referee."""

from dataclasses import replace
from random import Random

import pytest

from companion.referee.inputs import Press, Sight
from companion.referee.reading import BAR_PLACE, MOST_GAINED, Colour, Seating
from companion.rules.position import START
from companion.settings import make_settings
from companion.simulation import noisy_eye
from companion.simulation.checkers import Checkers
from companion.simulation.equipment import Equipment
from companion.simulation.habits import Habits
from companion.simulation.matches import Options, simulate_match
from companion.simulation.noise import Noise
from companion.simulation.onlooker import Onlooker
from companion.simulation.scene import Thing
from companion.simulation.stage import Stage

KIT, FIVE = Equipment.at_random(Random(1)), Seating(0).place(6)
DIE = Thing(KIT.column(8), 0, 15, (0, 0, 0), 4)


class Inputs(Onlooker):
    def __init__(self):
        self.events = []

    def told(self, event, at, table):
        self.events.append(event)


class Bench:
    """The start position, and a hand on the top row's side."""

    def __init__(self, **noise):
        self.inputs = Inputs()
        eye = noisy_eye.NoisyEye(
            KIT, Noise(**noise), make_settings({}), "0", Random(1), [self.inputs]
        )
        self.stage, self.checkers = Stage(KIT, eye), Checkers(KIT, Habits(stacks=1), Random(1))
        self.hand = self.stage.new_hand(-1, 1)
        self.checkers.arrange(START, Seating(0))
        self.stage.lay(self.checkers.piles)
        self.first = self.sights(1)[-1].reading

    def sights(self, seconds):
        self.inputs.events.clear()
        self.stage.wait(seconds)
        return [event for event in self.inputs.events if isinstance(event, Sight)]

    def cover(self, x, y):
        self.stage.send(self.hand, (x, y), 2000)
        return self.sights(1)[-1].reading

    def uncover(self, place):
        """What is said of the place once it is in view again."""
        self.stage.send(self.hand, self.hand.home, 2000)
        places = (sight.reading.places[place] for sight in self.sights(2))
        return [seen for seen in places if not seen.covered]


def freeze(monkeypatch, time):
    """From then on, the referee takes no notice of anything."""
    step = noisy_eye.step
    monkeypatch.setattr(
        noisy_eye, "step", lambda t, e, at, dice: step(t, e, at, dice) if at < time else (t, [])
    )


def test_a_still_board_is_told_twice_a_second_and_at_once_after_a_press():
    bench = Bench()
    assert len(bench.sights(3)) == 6
    for _ in range(3):
        bench.stage.press(["cube_a"], 0.1)
        assert isinstance(bench.inputs.events[-1], Press) and bench.sights(0.1)


def test_a_hand_covers_only_what_it_is_over_and_shows_its_side():
    reading = Bench().cover(KIT.column(FIVE), KIT.along(FIVE, 60))
    covered = {place for place, seen in enumerate(reading.places) if seen.covered}
    assert FIVE in covered and len(covered) <= 6 and max(covered - {BAR_PLACE}) < 12
    assert reading.hands == (True, False)


def test_a_change_is_told_once_and_a_square_stack_shows_only_as_a_gain():
    bench = Bench()
    bench.cover(KIT.column(FIVE), KIT.along(FIVE, 60))
    bench.checkers.put(FIVE, Colour.LIGHT)
    bench.checkers.tidy(FIVE)
    bench.stage.lay(bench.checkers.piles)
    first, *later = bench.uncover(FIVE)
    assert (first.count(Colour.LIGHT), first.unchanged, first.rest_unchanged) == (5, False, True)
    assert first.gained[MOST_GAINED + 1] == 1
    assert later and all(seen.unchanged and not seen.gained for seen in later)


def test_a_misread_place_stays_so_until_it_is_touched():
    bench = Bench(missed=1)
    bench.cover(KIT.column(FIVE), KIT.along(FIVE, 60))
    assert bench.first.places[FIVE].count(Colour.LIGHT) == 4
    assert {seen.chances for seen in bench.uncover(FIVE)} == {bench.first.places[FIVE].chances}


def test_a_die_needs_two_frames_and_is_remembered_under_a_hand_that_has_taken_it():
    bench = Bench()
    bench.stage.exchange(None, DIE)
    assert not any(sight.reading.dice for sight in bench.sights(0.11))
    (die,) = bench.sights(0.1)[-1].reading.dice
    assert (die.face, die.sure, die.half, die.covered) == (4, True, 1, False)
    bench.cover(DIE.x, DIE.y)
    bench.stage.exchange(DIE, None)
    assert bench.sights(1)[-1].reading.dice == (replace(die, covered=True),)
    bench.stage.send(bench.hand, bench.hand.home, 2000)
    assert not bench.sights(1)[-1].reading.dice


def test_a_blackout_covers_every_place_and_one_frame_more():
    bench = Bench()
    bench.stage.black_out(True)
    assert all(place.covered for place in bench.sights(1.01)[-1].reading.places)
    bench.stage.black_out(False)
    assert all(place.covered for sight in bench.sights(0.1) for place in sight.reading.places)
    assert not any(place.covered for place in bench.sights(0.1)[-1].reading.places)


def test_points_are_misread_about_as_often_as_by_the_real_vision():
    rng, checkers = Random(1), Checkers(KIT, Habits(), Random(1))
    checkers.arrange(START, Seating(0))
    pile, noises = checkers.piles[FIVE], [Noise.at_random(rng) for _ in range(200)]
    seen = [noise.count(pile, {}, rng).chances for noise in noises for _ in range(100)]
    wrong = sum([sum(c > 0.5 for c in colour) for colour in read] != [5, 0] for read in seen)
    assert 0.005 < wrong / len(seen) < 0.01


def test_no_face_is_both_sure_and_wrong():
    rng, noise = Random(1), Noise(blank_face=0.2, unsure_face=0.2, wrong_face=0.2)
    dice = [die for _ in range(300) for die in noise.dice(DIE, KIT, rng)]
    assert {(d.face == 4, d.sure) for d in dice} == {(True, True), (True, False), (False, False)}


@pytest.mark.parametrize("real_dice", [False, True])
def test_the_same_seed_gives_the_same_match(real_dice, monkeypatch):
    if real_dice:  # these players need no referee, and are quicker without
        freeze(monkeypatch, 0.1)
    options, heard = Options(3, 1, 0.1, real_dice, pictures=False), [Inputs() for _ in range(3)]
    diaries = [
        simulate_match(options, n, [each]).diary for n, each in zip((1, 1, 2), heard, strict=True)
    ]
    assert diaries[0] == diaries[1] != diaries[2]
    assert heard[0].events == heard[1].events != heard[2].events


def test_simulate_plays_with_no_pictures_and_resumes(companion, tmp_path):
    command = "simulate", "--length", 1, "--out", tmp_path, "--json"
    (counts,) = companion(*command, "--no-pictures").answers
    assert counts["matches"] == 1 and counts["presses"] > counts["turns"] > 0
    assert companion(*command, "--no-pictures").answers == [counts]
    assert "other options" in companion(*command).err


def test_players_with_buttons_give_up_on_a_box_that_has_frozen(monkeypatch):
    freeze(monkeypatch, 60)
    counts = simulate_match(Options(1, 7, pictures=False), 1).counts
    assert (counts["matches_stuck"], counts["matches_exact"]) == (1, 0)
