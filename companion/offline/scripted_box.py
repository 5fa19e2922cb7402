"""The real service with pictures, presses and time that come from a script."""

from collections.abc import Sequence

from PIL import Image

from calibration.geometry import Array
from calibration.profile import Profile
from companion.box.listeners import Listener
from companion.box.rollers import Roller
from companion.box.service import Devices, Service
from companion.referee.dialogue.gestures import HOLD
from companion.referee.table import Table
from companion.settings import Settings
from companion.storage.archive import Archive
from hardware.buttons import Edge
from hardware.displays import Display
from hardware.feed import Frame

FRAME = 0.1  # seconds


class ScriptedBox(Display):
    """It is its own devices. `picture` lies under the camera, and is None while that is dead."""

    def __init__(
        self,
        archive: Archive,
        settings: Settings,
        roller: Roller,
        profile: Profile | None = None,
        listeners: Sequence[Listener] = (),
        now: float = 0,
    ) -> None:
        self.now, self.presses = now, 0
        self.picture: Array | None = None
        self.lag = 0.0
        self.shown: Image.Image | None = None
        self._frame: Frame | None = None
        self._edges: list[Edge] = []
        self.service = Service(
            self._devices(settings), archive, settings, roller, now, profile, listeners
        )
        self.service.poll(now)

    def _devices(self, settings: Settings) -> Devices:
        return Devices(self, self, self)

    @property
    def table(self) -> Table:
        return self.service.table

    def latest(self) -> Frame | None:
        return self._frame

    def edges(self) -> list[Edge]:
        edges, self._edges = self._edges, []
        return edges

    def show(self, picture: Image.Image) -> bool:
        self.shown = picture
        return True

    def advance(self, seconds: float) -> None:
        """Let time pass, with a frame at the end of it."""
        self.now += seconds
        if self.picture is not None:
            self._frame = Frame(self.picture, self.now, self.lag)
        self.service.poll(self.now)

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME)):
            self.advance(FRAME)

    def set_button(self, button: str, down: bool) -> None:
        self._edges.append(Edge(button, down, self.now))

    def press(self, *buttons: str, held: bool = False) -> None:
        """One button, or several at once."""
        self.presses += len(buttons)
        for down in True, False:
            for button in buttons:
                self.set_button(button, down)
            self.advance(HOLD + FRAME if held and down else FRAME)
