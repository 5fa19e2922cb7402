"""A watcher that is shown ten frames a second."""

from companion.referee.following.evidence import likeliest_alone
from companion.referee.reading import Seating
from companion.vision.watcher import Need, Watcher

FRAME = 0.1  # seconds


def position_of(reading, profile):
    return likeliest_alone(reading.places, Seating(profile.light_home_corner))[0]


def covered(reading):
    return {index for index, place in enumerate(reading.places) if place.covered}


class Watched(Watcher):
    def __init__(self, profile, reads_dice=False):
        super().__init__(profile)
        self.reads_dice, self.time = reads_dice, 0.0

    def show(self, picture, frames=1, need=Need.CHANGES):
        """The last of the readings."""
        for _ in range(frames):
            self.time += FRAME
            reading = self.watch(picture, self.time, need)
        return reading

    def first_clear(self, picture, within, need=Need.CHANGES):
        """The first reading of the whole board, which must come within so many frames."""
        readings = (self.show(picture, need=need) for _ in range(within))
        return next(reading for reading in readings if not covered(reading))
