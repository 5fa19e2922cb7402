"""A replay must doubt a stream's pictures as the table did."""

import numpy as np

from companion.box.kept_terms import KeptTerms
from companion.box.recorders import Recorder
from companion.box.recording import Recording
from companion.settings import Settings
from hardware.feed import Frame


def test_a_recording_keeps_how_old_each_picture_may_be(tmp_path, archive):
    recorder = Recorder(tmp_path / "recording", KeptTerms(archive, Settings()), [], None)
    for at, lag in (1, 0), (2, 4):
        recorder.frame(Frame(np.zeros((8, 8, 3), np.uint8), at, lag), at, changed=True, read=False)
    assert [cue.lag for cue in Recording.load(tmp_path / "recording").cues] == [0, 4]
