"""Players who go by their own board, and play on whatever has failed."""

from __future__ import annotations

from random import Random

from companion.referee.dialogue.events import Action
from companion.referee.dialogue.gestures import cube_button, play_button
from companion.referee.match.state import IN_GAME, Phase
from companion.referee.reading import Seating
from companion.rules.match import Player
from companion.rules.position import START
from companion.simulation.checkers import Checkers
from companion.simulation.habits import Habits
from companion.simulation.matches import demo_scene
from companion.simulation.tactics import sensible_play
from tests.soaks.day.box import FailingBox

_SEATING_OF_A = Seating(light_home_corner=2)
_THINKING = 2, 9  # steps of three seconds, since after four with no frame the camera has failed


class Players:
    def __init__(self, box: FailingBox, rng: Random) -> None:
        self._box, self._rng, self._scene = box, rng, demo_scene(rng)
        self._checkers = Checkers(self._scene.kit, Habits(), rng)
        self._position = self._winner = None  # the position is from A's side
        self._lay(START)

    def _lay(self, position) -> None:
        if position != self._position:
            self._position = position
            self._checkers.arrange(position, _SEATING_OF_A)
            self._box.camera.scene[:] = self._scene.picture(self._checkers.all(), [])

    def _press(self, *buttons: str) -> None:
        self._box.advance(1.1)  # longer than any reflex
        self._box.press(*buttons)

    def _choose(self, action: Action, player: Player) -> None:
        question = self._box.table.question
        wanted = [choice.action for choice in question.choices].index(action)
        while self._box.table.dialogue.choice != wanted:
            self._press(cube_button(player))
        self._press(play_button(player))

    def act(self) -> None:
        box, table = self._box, self._box.table
        if table.dialogue.asking:
            self._press("pause")
        elif not table.ticket or table.phase is Phase.JUDGING:
            box.advance(0.3 if table.ticket else 3)
        elif table.phase is Phase.SEATING:
            for button in "cube_a", "play_a", "play_b":
                self._press(button)
        elif table.phase is Phase.SET_UP:
            self._winner = None
            self._lay(START)
            box.advance(1)
            if box.table.phase is Phase.SET_UP and not box.table.camera_working:
                self._press("cube_a", "cube_b")
        elif table.phase in IN_GAME and self._winner is not None:  # the end went unseen
            self._press("pause")
            for action in Action.RESIGN, Action.OFFER:
                self._choose(action, self._winner.other)
            self._press(play_button(self._winner))
        elif table.phase is Phase.TO_ROLL:
            self._press(play_button(table.waiting_for))
        elif table.phase is Phase.ROLLED:
            self._take_turn(table.player, table.roll)
        elif table.phase is Phase.FLAGGED:
            box.counts["false alarms"] += 1
            self._press("cube_a", "cube_b")
        elif table.phase in (Phase.OPENING, Phase.GAME_OVER):
            self._press("play_a", "play_b")
        else:
            box.advance(3)

    def _take_turn(self, player: Player, roll) -> None:
        before = self._position.swapped() if player else self._position
        result = sensible_play(before, roll, self._rng)
        for _ in range(self._rng.randint(*_THINKING)):
            self._box.advance(3)
        if self._rng.random() < 0.03:
            self._scene.change_light()
        self._lay(result.swapped() if player else result)
        self._winner = player if result.win else None
        self._box.advance(0.5)
        self._press(play_button(player))
        self._box.counts["turns"] += 1
