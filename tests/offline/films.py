"""A short drawn game, and videos of pictures."""

import struct
from fractions import Fraction

import av
import numpy as np

from companion.rules import START
from companion.simulation.scene import Thing
from tests.rules.test_faults import after
from tests.support.frames import DrawnBoard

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


def film(path, pictures, moments=(0, 0.4, 0.8, 1.2, 1.6), rotation=0, codec="mpeg4", **tags):
    """Two seconds a picture, with frames at those moments of them."""
    with av.open(str(path), "w", options={"movflags": "faststart"}) as video:
        stream = video.add_stream(codec, 25, options={"b": "6M", "g": "3", "preset": "ultrafast"})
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


def short_match(reply):
    """Two turns, which are then conceded by setting the board up again."""
    answered = after(LEGAL.swapped(), *reply).swapped()
    roll = dice(*(start - end for start, end in reply), -25)
    return [*SCENES[:4], (LEGAL, roll), (answered, []), (answered, []), (START, [])]


TWO_MATCHES = [*short_match([(24, 18), (18, 13)]), *short_match([(13, 9), (13, 10)])]
THEIR_PLAYS = [["8/5 6/5", "24/13"], ["8/5 6/5", "13/10 13/9"]]


def drawn(scenes):
    board, pictures = DrawnBoard(), []
    for position, things in scenes:
        board.picture(position)
        pictures.append(board.scene.picture(board.checkers.all(), things))
    return pictures


def counting(path, seconds, codec="libx264", thumbnail=False):
    """Ten frames a second, each with its number of white columns. Key frames are 9 s apart."""
    with av.open(str(path), "w") as video:
        small = video.add_stream(codec, 10, width=32, height=32) if thumbnail else None
        stream = video.add_stream(codec, 10, options={"g": "90", "sc_threshold": "0", "qp": "0"})
        stream.width, stream.height = 256, 120
        for number in range(seconds * 10):
            for track in filter(None, (small, stream)):
                pixels = np.zeros((track.height, track.width, 3), np.uint8)
                pixels[:, :number] = 255
                video.mux(track.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        for track in filter(None, (small, stream)):
            video.mux(track.encode())
    return path
