"""The library at a table and at a club, and the way in for phones."""

import httpx
import pytest

from companion.library.store import Store
from companion.library.videos import Order, Videos
from companion.matchfiles.check import check_text
from companion.rules import play_between
from companion.vision.pictures import save_picture
from companion.web.common.access import Access
from companion.web.common.server import Server
from companion.web.library.serve import Listeners, make_app
from hardware import network
from tests.library.test_videos import send
from tests.offline.films import THEIR_PLAYS, TWO_MATCHES, drawn, film
from tests.support.club_process import ClubProcess, Director, until
from tests.support.frames import drawn_start
from tests.support.library_process import upload
from tests.web.test_records import running

ORDER = {"light": "Ann", "dark": "Bob", "length": 1, "start": 15}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("film") / "a.mp4", drawn(TWO_MATCHES))


def table_at(data, tmp_path):
    data.mkdir(exist_ok=True)
    (data / "pin").write_text("123456")
    (camera := tmp_path / "camera").mkdir()
    save_picture(camera / "start.jpg", drawn_start())
    return running(data, camera)


@pytest.fixture(params=["table", "club"])
def director(request, tmp_path):
    if request.param == "club":
        with ClubProcess(tmp_path / "data") as club:
            yield club.director()
    else:
        with table_at(tmp_path / "data", tmp_path) as (_, url):
            yield Director(url, "123456")


def test_behind_the_pin_a_video_becomes_a_match(director, video):
    key = upload(director, video)
    director.post(f"library/videos/{key}/order", **ORDER)
    [number] = until(lambda: director.get("library/videos")[0]["matches"])
    match = check_text(director.client.get(f"library/matches/{number}/download.mat").text).match
    plays = [play_between(turn.before, turn.after, turn.roll) for turn in match.games[0].turns]
    assert plays == THEIR_PLAYS[1]
    film_part = f"library/matches/{number}/film/parts/1"
    middle = director.client.get(film_part, headers={"Range": "bytes=5-9"})
    assert (middle.status_code, middle.content) == (206, video.read_bytes()[5:10])
    assert director.client.get(f"{director.url}/library.html").is_success

    with director.visitor() as visitor:
        asked = [visitor.get(path) for path in ("library/matches", "library/videos", film_part)]
        asked.append(visitor.post(f"library/videos/{key}/delete", json={}))
        binary = {"Content-Type": "application/octet-stream"}
        asked.append(visitor.post("library/videos?name=b&size=1", content=b"1", headers=binary))
    assert {answer.status_code for answer in asked} == {401}


def test_a_table_goes_on_with_a_video_unasked_when_it_starts(video, tmp_path):
    with Store.of(data := tmp_path / "data") as store:
        videos = Videos(store)
        videos.order(waiting := send(videos, video.read_bytes()), Order(**ORDER))
        with table_at(data, tmp_path):
            assert until(lambda: videos.find(waiting.id).matches)


def test_phones_get_in_only_while_they_are_turned_on(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "network_addresses", lambda: ["127.0.0.2"])
    listeners = Listeners()
    app = make_app(tmp_path, Access("123456"), "123456", listeners)
    with Server(app, None, "127.0.0.1:0") as listeners.own:
        director, phones = (
            Director(listeners.own.url, "123456"),
            f"http://127.0.0.2:{listeners.own.port}",
        )
        for on in True, False, True, False:
            director.post("phones", on=on)
            assert director.get("phones")["link"] == f"{phones}/library.html" * on
            assert director.client.get("phones/code.svg").is_success == on
            if on:
                assert Director(phones, "123456").get("library/matches")["count"] == 0
                assert (
                    httpx.get(f"{phones}/api/phones/code.svg", trust_env=False).status_code == 401
                )
            else:
                with pytest.raises(httpx.ConnectError):
                    httpx.get(phones, trust_env=False)
