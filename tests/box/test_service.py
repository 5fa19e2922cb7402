"""The service with its real devices: mock pins, and the display driver down to the bytes."""

from random import Random

import pytest

from companion.box.recovery import open_archive
from companion.box.rollers import ListedRoller
from companion.box.service import Devices
from companion.referee.match.state import Phase
from companion.rules import START
from companion.rules.match import Standing
from companion.screens.drawing import draw
from companion.settings import Settings
from companion.simulation.rig import OledBus, Rig
from companion.simulation.scene import Thing
from companion.storage.archive import JOURNAL, Archive
from hardware.buttons import Edge
from hardware.displays import Oled
from tests.rules.test_faults import after
from tests.storage.test_archive import play
from tests.support.frames import DrawnBoard

LEGAL = after(START, (8, 5), (6, 5))


@pytest.fixture
def board():
    return DrawnBoard()


@pytest.fixture
def rig(archive, board, profile):
    """A is to play 3-1."""
    with Rig(archive, Settings(), ListedRoller([3, 1, 6, 5, 2, 2]), profile) as rig:
        show(rig, board.picture(START))
        rig.press("play_a", "play_b")
        yield rig


def show(rig, picture, seconds=1):
    rig.picture = picture
    rig.wait(seconds)


def lights(rig):
    return [rig.pins.pin(number).state for number in (17, 27)]


def test_the_verdict_comes_with_the_press_and_the_light_passes(rig, board):
    show(rig, board.picture(LEGAL))
    assert lights(rig) == [True, False]
    rig.press("play_a")
    assert (rig.service.screen.text, lights(rig)) == ("Legal: 8/5 6/5", [False, True])
    assert rig.bus.picture().tobytes() == draw(rig.service.screen).tobytes()


def test_an_illegal_move_keeps_both_its_pictures(rig, board, archive):
    show(rig, board.picture(after(START, (8, 4), (6, 5))))
    rig.press("play_a")
    rig.wait(2)
    assert (rig.service.screen.title, lights(rig)) == ("ILLEGAL", [False, False])
    assert len(list((archive.folder / "pictures/disputed").iterdir())) == 2


def test_a_hand_that_is_still_moving_at_the_press_is_waited_out(rig, board):
    show(rig, board.picture(after(START, (8, 5)), hand=True))
    rig.press("play_a")
    rig.wait(0.7)
    assert rig.table.phase is Phase.JUDGING
    show(rig, board.picture(LEGAL))
    assert rig.table.game.turns[0].standing is Standing.LEGAL


def test_dice_the_cube_and_a_cup_on_the_board_change_nothing(rig, board):
    board.picture(LEGAL)
    kinds = (16, 5), (16, 2), (26, 0), (58, None)
    things = [
        Thing(-190 + 125 * n, 0, size, (235, 235, 235), face, Random(n).random())
        for n, (size, face) in enumerate(kinds)
    ]
    show(rig, board.scene.picture(board.checkers.all(), things))
    rig.press("play_a")
    assert rig.service.screen.text == "Legal: 8/5 6/5"


def test_a_dead_camera_leaves_a_gap_and_the_dice_go_on(rig, board):
    show(rig, None, seconds=5)
    rig.press("play_a")
    rig.press("play_b")
    assert (rig.service.screen.dice, rig.service.screen.status[0]) == ((6, 5), "no camera")
    show(rig, board.picture(LEGAL))
    assert rig.table.camera_working


def test_a_stuck_button_is_named_and_the_others_work(rig, board):
    rig.set_button("cube_b", down=True)
    show(rig, board.picture(LEGAL), seconds=5.5)
    assert rig.service.screen.text == "B's CUBE button is stuck"
    rig.press("play_a")
    assert rig.table.phase is Phase.TO_ROLL


def test_the_backup_is_offered_on_the_display_and_taken_by_button(tmp_path):
    with Archive(tmp_path) as archive:
        archive.open()
        table = play(archive).desk.table
    (tmp_path / JOURNAL).write_bytes(b"junk" * 1000)

    class OnePress:
        def edges(self):
            return [Edge("play_a", True, 1), Edge("play_a", False, 1.1)]

    bus = OledBus()
    with Archive(tmp_path) as archive:
        open_archive(archive, Devices(None, OnePress(), Oled("ssd1306", lambda: bus)), lambda: None)
        assert archive.journal.state(1) == table.state
    assert bus.picture().getbbox()
