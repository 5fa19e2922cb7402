"""Reading pictures of one board, following it as it moves."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.geometry import SURFACE, Array, homography, rectify, transform
from calibration.lattice import Lattice
from calibration.profile import Profile
from calibration.search import FOUND
from calibration.tracking import facing_as_before, follow
from companion.vision.dice import read_dice
from companion.vision.finder import board_at, find_board
from companion.vision.lens import Lens
from companion.vision.network import COVER, DIE, peaks, with_mirror_images
from companion.vision.observation import Observation, observe
from companion.vision.patching import Mapped

_DRIFT = 0.3  # in points' widths; past this the view is rectified afresh
_WELL_SEEN = 0.75
_FAINTEST_DIE = 0.02


class BoardReader:
    def __init__(self, lattice: Lattice, profile: Profile | None = None) -> None:
        self.lattice = lattice
        self.reads_dice, self.lens = False, Lens()
        # The view stays put through small drift, so that turns' pictures can be compared.
        self.view_corners = lattice.corners
        self._mapped: Mapped | None = None
        self._mapped_by: Array | None = None
        self._palette = np.array([profile.light, profile.dark]) if profile else None
        self._checker_size = profile.checker_size if profile else None

    @classmethod
    def for_picture(
        cls, picture: Array, corners: Array | None = None, profile: Profile | None = None
    ) -> BoardReader:
        """Raises BoardError if the board has to be looked for and is not there."""
        if corners is not None:
            return cls(board_at(picture, corners), profile)
        if profile is not None:
            return cls(profile.lattice((picture.shape[1], picture.shape[0])), profile)
        return cls(find_board(picture))

    def glance(self, picture: Array, thorough: bool = False) -> Observation:
        """Read the board near where it last was. A thorough look reads all of it, four times."""
        for attempt in range(3):
            corners = self.view_corners
            view, to_view = rectify(picture, corners), homography(corners, SURFACE)
            known = None if thorough or self._mapped_by is not corners else self._mapped
            mapped = known.brought_up_to(view) if known else Mapped.whole(view)
            maps = mapped.maps
            lattice = follow(self.lattice, maps.landmarks(), to_view)
            covered = (maps.values[COVER] > 0).mean() > 0.01
            if covered and lattice.fit < _WELL_SEEN and lattice.strays < 4:
                # Too little shows to move by.
                lattice = Lattice(self.lattice.halves, self.lattice.length, lattice.found)
            if attempt == 2 or lattice.fit < FOUND or lattice.distance(corners) < _DRIFT:
                break
            self.lattice, self.view_corners = lattice, lattice.corners
        if lattice.fit >= _WELL_SEEN:
            self.lattice = lattice
        if thorough:
            maps = with_mirror_images(view, maps)
        seen = observe(view, to_view, maps, lattice, self._palette, self._checker_size)
        if not seen.cover.hand:
            self._mapped, self._mapped_by = mapped, corners
        if self.reads_dice and not seen.cover.hand:
            found = peaks(maps.values[DIE], _FAINTEST_DIE)
            found[:, :2] = transform(np.linalg.inv(to_view), found[:, :2])
            suspects = found[np.argsort(-found[:, 2])]
            checkers = seen.spots[seen.solid]
            seen = replace(seen, dice=read_dice(picture, lattice, suspects, checkers, self.lens))
        return seen

    def read(self, picture: Array, thorough: bool = True) -> Observation:
        """Read the board wherever it has gone; raises BoardError if it is not in the picture."""
        observation = self.glance(picture, thorough)
        if is_lost(observation):
            self.lattice = facing_as_before(find_board(picture), self.lattice)
            self.view_corners = self.lattice.corners
            observation = self.glance(picture, thorough)
        return observation


def is_lost(observation: Observation) -> bool:
    """The board is not where it was thought to be, and no arm explains that."""
    lattice = observation.lattice
    if observation.cover.hand:
        return lattice.fit < 0.15 and observation.cover.mask.mean() < 0.4
    return lattice.fit < FOUND or (lattice.fit < _WELL_SEEN and lattice.strays >= 4)
