"""Reading pictures of one board, following it as it moves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.geometry import SURFACE, VIEW_SIZE, Array, homography, rectify, transform
from calibration.lattice import Lattice
from calibration.profile import Ornament, Profile
from companion.vision.board import ornament
from companion.vision.board.finder import board_at, find_board
from companion.vision.board.search import FOUND, in_picture
from companion.vision.board.straightening import straightened
from companion.vision.board.tracking import facing_as_before, follow
from companion.vision.checkers.cover import covering
from companion.vision.checkers.stacks import Rows
from companion.vision.dice.faces import KnownFaces
from companion.vision.dice.lens import Lens
from companion.vision.dice.pieces import read_dice
from companion.vision.network import (
    COVER,
    CUBE,
    DIE,
    Maps,
    peaks,
    run_large_network,
    run_network,
    steadied,
)
from companion.vision.observation import Observation, observe
from companion.vision.patching import Mapped

_DRIFT = 0.3  # in points' widths; past this the view is rectified afresh
_WELL_SEEN, _PLAINLY_BETTER = 0.75, 0.05  # a lattice's fit, and its lead over another's
_FAINTEST_DIE, _FAINTEST_BESIDE = 0.08, 0.2
_BESIDE = 32  # view pixels more on each side, where the cube may be kept
_NO_COVER = 0.01  # of the view
_SHIFTED = 1.5  # view pixels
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
    busy: Array | None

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

    @cached_property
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
        self.known_faces = KnownFaces()
        self.hurried = False  # players are waiting for a verdict
        # The view stays put through small drift, so that turns' pictures can be compared.
        self.view_corners = lattice.corners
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

    @property
    def _margin(self) -> int:
        return _BESIDE * self.reads_dice

    @property
    def framing(self) -> object:
        """Views can be compared cell by cell while this stays the same."""
        return self.view_corners.tobytes(), self.lattice.barrel, self._margin

    def view_of(self, picture: Array) -> Array:
        """With dice, it takes in what is beside the board."""
        return rectify(picture, self.view_corners, self.lattice.barrel, (self._margin,) * 2)

    def sample_of(self, picture: Array) -> Array:
        """One pixel for each cell of the view, which takes a fifth of the time."""
        onto = homography(self.lattice.barrel.bent(self.view_corners), (SURFACE + self._margin) / 2)
        size = VIEW_SIZE[0] // 2 + self._margin, VIEW_SIZE[1] // 2 + self._margin
        return cv2.warpPerspective(picture, onto, size, flags=cv2.INTER_NEAREST)

    def inner(self, mask: Array) -> Array:
        """Without the cells beside the board."""
        edge = self._margin // 2
        return mask[edge : edge + VIEW_SIZE[1] // 2, edge : edge + VIEW_SIZE[0] // 2]

    def hidden(self, busy: Array) -> Array:
        """What moves or was covered at the last glance, beside the board too."""
        assert self._last is not None
        return np.asarray(busy | covering(self._last[0].mapped.maps.values[COVER]))

    def glance(
        self,
        picture: Array,
        thorough: bool = False,
        view: Array | None = None,
        busy: Array | None = None,
        upright: Maps | None = None,
    ) -> Observation:
        """Read the board near where it last was. A thorough look uses the large network.

        A watcher gives the picture's `view` and its `busy` cells, and asks for the dice itself.
        It may have run the large network on that view already, which gave the `upright` maps.
        """
        for attempt in range(3):
            scan = self._scan(picture, thorough, view, busy, upright)
            view = upright = None  # another attempt has other corners
            lattice = self._followed(scan)
            stayed = (
                lattice.barrel == self.lattice.barrel and lattice.distance(scan.corners) < _DRIFT
            )
            self._last = scan, lattice
            if attempt == 2 or lattice.fit < FOUND or stayed:
                break
            self.lattice, self.view_corners = lattice, lattice.corners
        if lattice.barrel != self.lattice.barrel:  # too late to change the lens in this picture
            self._last = (
                scan,
                (lattice := follow(self.lattice, scan.maps.landmarks(), scan.to_view)),
            )
        if lattice.fit >= _WELL_SEEN:
            self.lattice = lattice
        return self.decoded(self.profile, self.reads_dice and busy is None)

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
        busy = None if scan.busy is None else self.inner(scan.busy)
        seen = observe(scan.view, scan.to_view, scan.maps, lattice, profile, known, busy)
        back, lowest = np.linalg.inv(scan.to_view), seen.solid & (seen.peaks.layers == 0)
        tops, places = transform(back, seen.peaks.tops[lowest]), seen.shares[lowest].argmax(axis=1)
        seen = replace(seen, rows=Rows(scan.picture, lattice, self.lens.focal, tops, places))
        if not with_dice or seen.cover.hand:
            return seen
        whole = scan.thorough and scan.busy is None  # a photograph, and no frame of a watched board
        return self._with_dice(seen, self._suspects(known), scan.thorough, profile, whole)[0]

    def suspects(self, where: Array) -> Array:
        """Of the last glance, in those cells of its wide view."""
        found = self._suspects(self.profile.ornaments if self.profile else ())
        x, y = ((found[:, :2] + self._margin) // 2).astype(int).T
        return np.asarray(found[where[y, x]])

    def with_dice(
        self, seen: Observation, where: Array, thorough: bool
    ) -> tuple[Observation, list[tuple[int, int]]]:
        """The last glance with the dice and cubes in those cells, and the cell of each."""
        seen, tops = self._with_dice(seen, self.suspects(where), thorough, self.profile, False)
        return seen, [(x, y) for x, y in ((tops + self._margin) // 2).astype(int).tolist()]

    def _suspects(self, known: tuple[Ornament, ...]) -> Array:
        assert self._last is not None
        scan = self._last[0]
        return np.asarray(
            scan.suspects[~ornament.which_are(scan.view, scan.suspects, known, "die")]
        )

    def _with_dice(
        self,
        seen: Observation,
        suspects: Array,
        thorough: bool,
        profile: Profile | None,
        whole: bool,
    ) -> tuple[Observation, Array]:
        assert self._last is not None
        scan, lattice = self._last
        back = np.linalg.inv(scan.to_view)
        spots = np.c_[transform(back, suspects[:, :2]), suspects[:, 2]]
        feet, colours = (
            transform(back, seen.peaks.feet[seen.solid]),
            profile.dice if profile else (),
        )
        found = read_dice(
            scan.picture,
            lattice,
            spots,
            feet,
            self.lens,
            thorough,
            colours,
            self.known_faces,
            whole,
        )
        seen = replace(seen, dice=tuple(found.dice), dice_looks=found.dice, cubes=found.cubes)
        return replace(seen, suspects=suspects), transform(scan.to_view, found.tops)

    def _scan(
        self,
        picture: Array,
        thorough: bool,
        view: Array | None,
        busy: Array | None,
        upright: Maps | None,
    ) -> _Scan:
        corners, last = self.view_corners, self._last[0] if self._last else None
        view = self.view_of(picture) if view is None else view
        if last and not thorough and last.corners is corners and last.margin == self._margin:
            mapped = last.mapped.brought_up_to(view)
        elif thorough:
            upright = upright or run_large_network(view)
            mapped = Mapped.of(view, steadied(upright, view, self.hurried))
        else:
            mapped = Mapped.of(view, run_network(view))
        return _Scan(picture, corners, self._margin, view, mapped, thorough, busy)

    def _followed(self, scan: _Scan) -> Lattice:
        """The board stays where it was until its uncovered parts say otherwise."""
        last_fit = self._last[1].fit if self._last else 0
        if scan.mapped.redone < _LITTLE and min(last_fit, self.lattice.fit) >= _WELL_SEEN:
            return self.lattice
        landmarks, covered = scan.maps.landmarks(), scan.maps.values[COVER] > 0
        covered = covered if scan.busy is None else covered | self.inner(scan.busy)
        if covered.mean() <= _NO_COVER:
            lattice = follow(self.lattice, landmarks, scan.to_view)
            size = scan.picture.shape[1], scan.picture.shape[0]
            seen = in_picture(landmarks, scan.to_view)
            return straightened(lattice, seen, size) if scan.thorough else lattice
        nodes = transform(scan.to_view, self.lattice.nodes())
        x, y = (
            (nodes // 2).astype(int).clip(0, np.array(covered.shape[::-1]) - 1).transpose(2, 0, 1)
        )
        spots, found = self.lattice.matches(in_picture(landmarks, scan.to_view))
        in_view, stayed = ~covered[y, x], replace(self.lattice, found=found, strays=0)
        shifts = np.abs(transform(scan.to_view, spots) - nodes)[in_view & (found > 0.5), 0]
        if len(shifts) >= _WELL_SEEN * in_view.sum() > 0 and np.median(shifts) < _SHIFTED:
            return stayed
        lattice = follow(self.lattice, landmarks, scan.to_view)
        plainly_moved = lattice.fit >= max(FOUND, stayed.fit + _PLAINLY_BETTER)
        return (
            lattice if plainly_moved or lattice.fit >= _WELL_SEEN or lattice.strays >= 4 else stayed
        )


def is_lost(observation: Observation) -> bool:
    """The board is not where it was thought to be, and no arm explains that."""
    lattice = observation.lattice
    if observation.cover.hand or observation.cover.mask.mean() > 0.1:
        return lattice.fit < 0.15 and observation.cover.mask.mean() < 0.4
    return lattice.fit < FOUND or (lattice.fit < _WELL_SEEN and lattice.strays >= 4)
