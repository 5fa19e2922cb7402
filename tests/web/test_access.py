from collections import Counter
from random import Random

from fastapi import HTTPException, Request

from companion.web.common.access import Access

PIN, DAY = "123456", 86_400


def with_cookie(token):
    return Request({"type": "http", "headers": [(b"cookie", f"director={token}".encode())]})


def attempt(access, *arguments):
    try:
        return access.log_in(*arguments) and 200
    except HTTPException as error:
        return error.status_code


def test_a_few_phones_that_guess_all_day_never_keep_out_the_directors_new_one():
    now, answers = [0], Counter()
    access = Access(PIN, lambda: now[0])
    for now[0] in range(0, DAY, 30):
        answers.update((phone, attempt(access, "0", phone)) for phone in "abc")
        if now[0] % 600 == 0:
            assert attempt(access, PIN, "director") == 200
    assert [answers[phone, 401] for phone in "abc"] == [20] * 3


def test_any_number_of_addresses_get_few_guesses_and_a_known_browser_still_gets_in():
    now, rng, answers = [0], Random(1), Counter()
    access = Access(PIN, lambda: now[0])
    token = access.log_in(PIN, "director")
    for now[0] in range(0, DAY, 20):
        answers[attempt(access, "0", str(rng.random()), str(rng.random()))] += 1
        if now[0] % 3000 == 0:
            access.log_out(with_cookie(token))
            token = access.log_in(PIN, "another address", token)
    assert answers[401] == 200
    assert [attempt(access, PIN, who) for who in ("stranger", "127.0.0.1")] == [429, 200]
    assert [attempt(access, "0", "x", token) for _ in range(6)] == [401] * 5 + [429]


def test_a_login_outlasts_a_restart_but_not_a_logout_or_a_new_pin(tmp_path):
    first = Access(PIN, file=(file := tmp_path / "logins"))
    kept, ended = (with_cookie(first.log_in(PIN, who)) for who in "ab")
    first.log_out(ended)
    again = Access(PIN, file=file)
    assert [again.is_director(r) for r in (kept, ended, with_cookie(""))] == [True, False, False]
    assert not Access("654321", file=file).is_director(kept)
    assert kept.cookies["director"] not in file.read_text() and file.stat().st_mode & 0o077 == 0
    file.write_text("[")
    assert not Access(PIN, file=file).is_director(kept)


def test_the_director_gets_in_when_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    access = Access(PIN, file=tmp_path / "file/logins")
    assert access.is_director(with_cookie(access.log_in(PIN, "a")))
