from pathlib import Path
from random import Random

import numpy as np
import pytest

from companion.errors import FileError
from companion.vision.pictures import load_picture
from tests.support.frames import drawn_start

# Our drawn board, stored as an iPhone does: in tiles, on its side, with a note to turn it.
HEIC = Path(__file__).with_name("pictures") / "start.heic"


def test_a_heic_photograph_is_read_upright_and_in_its_colours(companion):
    assert np.abs(load_picture(HEIC).astype(int) - drawn_start()).mean() < 6
    [read] = companion("read", HEIC, "--json").answers
    assert read["top"] == [-2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5]


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_heic_is_read_or_refused_in_words(seed, tmp_path):
    rng, data = Random(seed), bytearray(HEIC.read_bytes())
    if seed % 2:
        del data[rng.randrange(len(data)) :]
    else:
        data[rng.randrange(1000)] ^= 0xFF
    (path := tmp_path / "IMG_0001.HEIC").write_bytes(data)
    try:
        assert load_picture(path).ndim == 3 and not seed % 2
    except FileError as error:
        assert "IMG_0001.HEIC is" in str(error)
