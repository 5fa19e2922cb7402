"""What only the director may read, and what stays shut out after a restore."""

import shutil
from contextlib import ExitStack

import pytest

from companion.club.server.running_club import DATABASE
from tests.club.conftest import Club
from tests.club.test_api import FOUR, Box, routes

NUMBERS = "GB 1771", "GB 1882"


def test_without_the_pin_nobody_reads_a_federation_number_or_who_has_left(club):
    club.start_event(FOUR[:2])
    club.enter("main.1.1")
    club.post("members/1", name="Ann", federation=NUMBERS[0], hidden=True)
    club.post("members/2", name="Bob", federation=NUMBERS[1])
    club.post("members", name="Never Played", hidden=True)
    public = [path[1:] for method, path in [*routes(club)][1] if method == "GET"]
    paths = {p.replace("{number}", n) for p in public for n in "123" if "stream" not in p}
    paths |= {"members?hidden=true", "members/1/performance"}
    with_pin = "".join(club.client.get(path).text for path in paths)
    assert all(secret in with_pin for secret in (*NUMBERS, "Never Played"))
    for stranger in club.visitor(), club.phone(2):
        answers = {path: stranger.get(path) for path in paths}
        seen = "".join(answer.text for answer in answers.values())
        assert not any(secret in seen for secret in (*NUMBERS, "Never Played"))
        for path in "members?hidden=true", "members/1", "members/1/performance":
            assert answers[path].status_code == 401
        assert "Ann" in answers["events/1/results.csv"].text
        assert "Ann" not in answers["members.csv"].text and answers["members/2"].is_success


def works(club, link):
    return club.visitor().post("me/login", json={"link": link}).is_success


def is_let_in(club, name):
    key = {"Authorization": f"Bearer {name:_<32}"}
    return not club.visitor().post("table/report", json={"free": True}, headers=key).json()["code"]


@pytest.mark.parametrize("how", ["page", "command", "page of a new club", "damaged", "missing"])
def test_what_was_shut_out_since_the_backup_stays_out(how, tmp_path, companion):
    backup, folder = tmp_path / "backup", tmp_path / "club"
    with ExitStack() as stack:
        club = Club(tmp_path, stack)
        club.upload("members/import", "\n".join(FOUR).encode())
        links = [link["url"].split("=")[1] for link in club.post("members/links")]
        for name in "kept", "removed", "replaced":
            Box(club, name)
        backup.write_bytes(club.client.get("backup").content)
        club.post("members/1/revoke")
        club.post("members/2", name="Bob", hidden=True)
        club.post("members/3", name="Cyril")
        club.post("tables/2/remove")
        new_box = {"Authorization": f"Bearer {'new':_<32}"}
        code = club.visitor().post("table/report", json={"free": True}, headers=new_box).json()
        club.confirm("tables/approve", code=code["code"], name="replaced")
    if how == "damaged":
        (folder / DATABASE).write_bytes(b"x" * 5000)
    elif how in ("missing", "page of a new club"):
        shutil.rmtree(folder)
    if not how.startswith("page"):
        done = companion("club", "restore", backup, "--data", folder)
        assert (done.status, "have stopped" in done.out) == (0, how != "command")
    with ExitStack() as stack:
        club, known = Club(tmp_path, stack), how in ("page", "command")
        if how.startswith("page"):
            club.upload("restore", backup.read_bytes()).raise_for_status()
        assert [works(club, link) for link in links] == [False, False, known, known]
        boxes = [is_let_in(club, name) for name in ("kept", "removed", "replaced", "new")]
        assert boxes == [known, False, False, known]
        assert (len(club.get("notes")), club.get("members/2")["hidden"]) == (not known, known)
        if not known:
            Box(club, "kept")
            assert is_let_in(club, "kept") and len(club.overview["tables"]) == 3
