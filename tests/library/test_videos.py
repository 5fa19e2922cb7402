import shutil
from random import Random
from types import SimpleNamespace

import cv2
import pytest

from companion.errors import DiskFullError, UseError
from companion.library import videos as module
from companion.library import worker
from companion.library.catalogue import Catalogue
from companion.library.first_look import first_look
from companion.library.store import Store
from companion.library.videos import Order, Videos
from tests.offline.films import SCENES, TWO_MATCHES, drawn, film
from tests.support.frames import DrawnBoard

ORDER = Order(light="Ann", dark="Bob", length=1)


@pytest.fixture
def videos(tmp_path):
    with Store.of(tmp_path / "data") as store:
        yield Videos(store)


def send(videos, content, name="a.mp4", pieces=10**6):
    video = videos.begin(name, len(content), content[:100])
    for _ in range(pieces):
        if not (piece := video.next_piece):
            break
        for _ in range(2):  # the answer to the first may be lost
            videos.receive(videos.find(video.id), piece[0], content[slice(*piece)])
        video = videos.find(video.id)
    return video


@pytest.mark.parametrize("size", [1, 99, 100, 101, 200, 1234])
def test_an_upload_goes_on_where_it_broke_off(size, videos, monkeypatch):
    monkeypatch.setattr(module, "PIECE", 100)
    content = Random(size).randbytes(size)
    begun = send(videos, content, pieces=2)
    assert begun.received == min(size, 200)
    video = send(videos, content, "../the phone gave it another name.mov")
    assert (video.id, video.whole, videos.path(video).read_bytes()) == (begun.id, True, content)


def test_room_that_is_promised_to_one_upload_is_not_given_to_the_next(videos, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=6e9))
    videos.begin("first.mp4", 4 * 10**9, b"1")
    with pytest.raises(
        DiskFullError, match=r"second.mp4 needs 4.0 GB, and the disk has room for 1.7"
    ):
        videos.begin("second.mp4", 4 * 10**9, b"2")
    assert [video.name for video in videos.all()] == ["first.mp4"]


def test_an_order_that_cannot_be_is_refused(videos):
    video = send(videos, b"x")
    for wrong in {"score": (1, 0)}, {"start": 5, "end": 5}:
        with pytest.raises(UseError):
            videos.order(video, ORDER.model_copy(update=wrong))
    assert videos.next_due() is None


@pytest.fixture(scope="module")
def pictures():
    return drawn(SCENES)


def test_the_board_is_found_before_all_of_the_video_has_arrived(pictures, tmp_path):
    content = (path := film(tmp_path / "a.mp4", pictures)).read_bytes()
    half = len(content) // 2
    path.write_bytes(content[:half] + bytes(len(content) - half))
    look = first_look(path, 0.45)
    assert (look.warnings, look.size) == ([], pictures[0].shape[1::-1])
    assert sorted(sum(corner) for corner in look.corners) == pytest.approx(
        sorted(DrawnBoard().scene.corners().sum(axis=1)), abs=12
    )


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda picture: picture // 9, "too dark"),
        (
            lambda picture: cv2.resize(picture, None, None, 0.5, 0.5, cv2.INTER_AREA),
            "dice are too small",
        ),
        (lambda picture: cv2.resize(picture[:60, :60], (640, 480)), "no backgammon board"),
    ],
)
def test_what_will_spoil_the_reading_is_said_at_the_first_look(spoil, warning, pictures, tmp_path):
    look = first_look(film(tmp_path / "a.mp4", [*map(spoil, pictures[:3])]), 1)
    assert warning in " ".join(look.warnings)


def test_one_that_is_cancelled_goes_on_later_and_gives_each_of_its_matches(
    videos, tmp_path, monkeypatch
):
    data, video = (
        tmp_path / "data",
        send(videos, film(tmp_path / "a.mp4", drawn(TWO_MATCHES)).read_bytes()),
    )
    for name in "_REPORT_EVERY", "_CHECKPOINT_EVERY":
        monkeypatch.setattr(worker, name, 0)
    reported, update = [], Videos.update

    def cancel_after_a_move(self, video, **fields):
        if so_far := fields.get("so_far"):
            fields |= (
                {"wanted": False} if so_far.moves and not any(r.moves for r in reported) else {}
            )
            reported.append(so_far)
        update(self, video, **fields)

    monkeypatch.setattr(Videos, "update", cancel_after_a_move)
    videos.order(video, ORDER)
    worker.work(data)
    stopped, reports = videos.find(video.id), len(reported)
    assert (stopped.matches, stopped.finished, stopped.so_far.moves) == (
        [],
        False,
        ["Ann 31: 8/5 6/5"],
    )
    videos.order(stopped, ORDER)
    worker.work(data)
    assert reported[reports].time > stopped.so_far.time - 2
    assert (videos.find(video.id).matches, videos.find(video.id).finished) == ([1, 2], True)
    with Catalogue.of(data) as catalogue:
        began = catalogue.journal.began(2)
        assert catalogue.journal.match(2).names == ("Ann", "Bob")
    assert videos.film(2, began).turns[0][0].after == pytest.approx(20, abs=0.5)
    videos.delete(video)
    assert (videos.film(2, began), list((data / "library/videos").iterdir())) == (None, [])


def test_a_video_that_fails_holds_up_no_other(videos, tmp_path):
    for content in b"no video", b"nor this":
        videos.order(send(videos, content), ORDER)
    worker.work(tmp_path / "data")
    assert [video.problem for video in videos.all()] == [
        "a.mp4 is not a video that can be read"
    ] * 2
