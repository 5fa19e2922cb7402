"""A short drawn game, and videos of pictures."""

import struct
from fractions import Fraction

import av
import numpy as np

from companion.rules import START
from companion.simulation.scene import Thing
from tests.rules.test_faults import after

LEGAL = after(START, (8, 5), (6, 5))
SLIP = after(LEGAL.swapped(), (24, 18), (13, 9)).swapped()


def dice(first, second, y=0, **second_die):
    paint = 235, 238, 240
    return [
        Thing(-120, y, 17, paint, first, 0.3),
        Thing(90, y + 10, 17, paint, second, 1.1, **second_die),
    ]


SCENES = [(START, []), (START, dice(3, 1)), (LEGAL, []), (LEGAL, [])]
SCENES += [(LEGAL, dice(2, 2)[:1]), (LEGAL, dice(2, 2)[:1]), (LEGAL, dice(6, 5, -25))]
SCENES += [(SLIP, []), (SLIP, [])]
PLAYS = ["8/5 6/5", "24/18 13/9"]


def film(path, pictures, moments=(0, 0.4, 0.8, 1.2, 1.6), rotation=0, **tags):
    """Two seconds a picture, with frames at those moments of them."""
    with av.open(str(path), "w", options={"movflags": "faststart"}) as video:
        stream = video.add_stream("mpeg4", 25, options={"b": "6M", "g": "3"})
        stream.height, stream.width = np.rot90(pictures[0], -rotation // 90).shape[:2]
        stream.codec_context.time_base = Fraction(1, 1000)
        video.metadata.update(tags)
        for number, picture in enumerate(pictures):
            turned = np.ascontiguousarray(np.rot90(picture, -rotation // 90))
            for moment in moments:
                frame = av.VideoFrame.from_ndarray(turned, "bgr24")
                frame.pts, frame.time_base = round((2 * number + moment) * 1000), Fraction(1, 1000)
                video.mux(stream.encode(frame))
        video.mux(stream.encode())
    if rotation:  # as a phone marks it: the track's display matrix
        upright = struct.pack(">9i", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
        head, _, tail = path.read_bytes().rpartition(upright)
        path.write_bytes(
            head + struct.pack(">9i", 0, -1 << 16, 0, 1 << 16, 0, 0, 0, 0, 1 << 30) + tail
        )
    return path
