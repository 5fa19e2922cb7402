"""Reading pictures of one board, following it as it moves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.geometry import SURFACE, VIEW_SIZE, Array, homography, rectify, transform
from calibration.lattice import Lattice
from calibration.profile import Ornament, Profile
from calibration.search import FOUND, in_picture
from calibration.straightening import straightened
from calibration.tracking import facing_as_before, follow
from companion.vision import ornament
from companion.vision.dice import read_dice
from companion.vision.finder import board_at, find_board
from companion.vision.lens import Lens
from companion.vision.network import COVER, CUBE, DIE, Maps, peaks, run_network, second_look
from companion.vision.observation import Observation, observe
from companion.vision.patching import Mapped
from companion.vision.stacks import Rows

_DRIFT = 0.3  # in points' widths; past this the view is rectified afresh
_WELL_SEEN, _PLAINLY_BETTER = 0.75, 0.05  # a lattice's fit, and its lead over another's
_FAINTEST_DIE, _FAINTEST_BESIDE = 0.08, 0.2
_BESIDE = 32  # view pixels more on each side, where the cube may be kept
_LITTLE = 0.15  # a board has not moved if no more than this share of its view has changed


@dataclass(frozen=True, eq=False)
class _Scan:
    """A picture's view from these corners, with `margin` pixels more on each side, and its maps."""

    picture: Array
    corners: Array
    margin: int
    wide_view: Array
    mapped: Mapped
    thorough: bool

    @cached_property
    def to_view(self) -> Array:
        return homography(self.corners, SURFACE)

    @property
    def view(self) -> Array:
        return self.wide_view[self.margin :, self.margin :][: VIEW_SIZE[1], : VIEW_SIZE[0]]

    @property
    def maps(self) -> Maps:
        values = self.mapped.maps.values[:, self.margin // 2 :, self.margin // 2 :]
        return Maps(values[:, : VIEW_SIZE[1] // 2, : VIEW_SIZE[0] // 2])

    def suspects(self) -> Array:
        """Where a die or the cube may be: rows of x and y in the view, and a strength."""
        values = self.mapped.maps.values
        found = peaks(np.maximum(values[DIE], values[CUBE]), _FAINTEST_DIE, reach=1)
        found[:, :2] -= self.margin
        beside = ((found[:, :2] < SURFACE[0] - 12) | (found[:, :2] > SURFACE[2] + 12)).any(axis=1)
        return np.asarray(found[~beside | (found[:, 2] > _FAINTEST_BESIDE)])


class BoardReader:
    def __init__(self, lattice: Lattice, profile: Profile | None = None) -> None:
        self.lattice, self.profile = lattice, profile
        self.reads_dice, self.lens = False, Lens(profile.focal if profile else None)
        self.hurried = False  # players are waiting for a verdict
        # The view stays put through small drift, so that turns' pictures can be compared.
        self.view_corners = lattice.corners
        self._clear: _Scan | None = None  # the last with no hand in it
        self._clear_fit = 0.0
        self._last: tuple[_Scan, Lattice] | None = None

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
        """Read the board near where it last was. A thorough look uses the large network."""
        for attempt in range(3):
            scan = self._scan(picture, thorough)
            lattice = self._followed(scan)
            stayed = (
                lattice.barrel == self.lattice.barrel and lattice.distance(scan.corners) < _DRIFT
            )
            if attempt == 2 or lattice.fit < FOUND or stayed:
                break
            self.lattice, self.view_corners = lattice, lattice.corners
        if lattice.barrel != self.lattice.barrel:  # too late to change the lens in this picture
            lattice = follow(self.lattice, scan.maps.landmarks(), scan.to_view)
        if lattice.fit >= _WELL_SEEN:
            self.lattice = lattice
        self._last = scan, lattice
        seen = self.decoded(self.profile, self.reads_dice)
        if not seen.cover.hand:
            self._clear, self._clear_fit = scan, lattice.fit
        return seen

    def read(self, picture: Array, thorough: bool = True) -> Observation:
        """Read the board wherever it has gone; raises BoardError if it is not in the picture."""
        observation = self.glance(picture, thorough)
        if is_lost(observation):
            self.lattice = facing_as_before(find_board(picture), self.lattice)
            self.view_corners = self.lattice.corners
            observation = self.glance(picture, thorough)
        return observation

    def decoded(
        self, profile: Profile | None, with_dice: bool, ornaments: tuple[Ornament, ...] = ()
    ) -> Observation:
        """The last glance again, knowing only this profile, or else these ornaments."""
        assert self._last is not None
        scan, lattice = self._last
        known = profile.ornaments if profile else ornaments
        seen = observe(scan.view, scan.to_view, scan.maps, lattice, profile, known)
        back, lowest = np.linalg.inv(scan.to_view), seen.solid & (seen.peaks.layers == 0)
        tops, places = transform(back, seen.peaks.tops[lowest]), seen.shares[lowest].argmax(axis=1)
        rows = Rows(scan.picture, lattice, self.lens.focal, tops, places)
        seen = replace(seen, rows=rows, every_row=scan.thorough or with_dice)
        if not with_dice or seen.cover.hand:
            return seen
        suspects = scan.suspects()
        suspects = suspects[~ornament.which_are(scan.view, suspects, known, "die")]
        spots = np.c_[transform(back, suspects[:, :2]), suspects[:, 2]]
        feet = transform(back, seen.peaks.feet[seen.solid])
        dice, cubes = read_dice(
            scan.picture,
            lattice,
            spots,
            feet,
            self.lens,
            scan.thorough,
            profile.dice if profile else (),
        )
        return replace(seen, dice=tuple(dice), dice_colours=dice, cubes=cubes, suspects=suspects)

    def _scan(self, picture: Array, thorough: bool) -> _Scan:
        corners, margin, clear = self.view_corners, _BESIDE * self.reads_dice, self._clear
        view = rectify(picture, corners, self.lattice.barrel, (margin, margin))
        if clear and not thorough and clear.corners is corners and clear.margin == margin:
            mapped = clear.mapped.brought_up_to(view)
        elif thorough:
            mapped = Mapped.of(view, second_look(view, self.hurried))
        else:
            mapped = Mapped.of(view, run_network(view))
        return _Scan(picture, corners, margin, view, mapped, thorough)

    def _followed(self, scan: _Scan) -> Lattice:
        if scan.mapped.redone < _LITTLE and min(self._clear_fit, self.lattice.fit) >= _WELL_SEEN:
            return self.lattice
        landmarks = scan.maps.landmarks()
        lattice = follow(self.lattice, landmarks, scan.to_view)
        if (scan.maps.values[COVER] > 0).mean() > 0.01:
            if lattice.fit < _WELL_SEEN and lattice.strays < 4:
                # Too little shows to move the board by, unless it plainly is not where it was.
                found = self.lattice.matches(in_picture(landmarks, scan.to_view))[1]
                if lattice.fit < max(FOUND, found.mean() + _PLAINLY_BETTER):
                    return replace(self.lattice, found=found, strays=0)
        elif scan.thorough:
            size = scan.picture.shape[1], scan.picture.shape[0]
            return straightened(lattice, in_picture(landmarks, scan.to_view), size)
        return lattice


def is_lost(observation: Observation) -> bool:
    """The board is not where it was thought to be, and no arm explains that."""
    lattice = observation.lattice
    if observation.cover.hand:
        return lattice.fit < 0.15 and observation.cover.mask.mean() < 0.4
    return lattice.fit < FOUND or (lattice.fit < _WELL_SEEN and lattice.strays >= 4)
