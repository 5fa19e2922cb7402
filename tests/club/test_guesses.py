"""A result that a box had to guess counts only when a person has confirmed it."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.club.messages import Delivery
from companion.rules.match import SCORE_CONFIRMED, Ending, Game, Match, Player, Result, Rules
from tests.club.test_api import FOUR, Box
from tests.club.test_members_pages import Phone, check, director
from tests.club.test_pages import tap

A, B = Player


def guessed(club, tags=()):
    """The first game was conceded unseen, and the second borne off. Returns winner and loser."""
    box = Box(club, "T1")
    club.start_event(FOUR[:2], terms={"length": 3})
    booking, first = box.report()["booking"], Game(result=Result(A, 1, Ending.RESIGNED, True))
    games = first, replace(first, score=(1, 0), result=Result(A, 2, Ending.BORNE_OFF))
    match = Match(tuple(booking["names"]), Rules(3), games, tags)
    body = Delivery(ticket=booking["ticket"], match=match).model_dump(mode="json")
    box.client.post("table/record", json=body).raise_for_status()
    assert box.report()["booking"] is None
    return [FOUR.index(name) + 1 for name in booking["names"]]


def standing(club):
    ratings = {member["rating"] for member in club.get("members")}
    return club.fixture("main.1.1")["winner"], ratings != {1500}, len(club.get("notes"))


def test_the_director_confirms_it_and_can_undo_that(club):
    winner, _ = guessed(club)
    assert standing(club) == (None, False, 1) and club.fixture("main.1.1")["record"]
    club.confirm(f"notes/{club.get('notes')[0]['id']}", use_table=True)
    assert standing(club) == (winner, True, 0) and club.fixture("main.1.1")["score"] == [3, 0]
    club.confirm("events/1/undo")
    assert standing(club) == (None, False, 1) and not club.overview["tables"][0]["match"]


def test_what_the_players_confirmed_at_the_box_counts_at_once(club):
    winner, _ = guessed(club, ((SCORE_CONFIRMED, "by both players"),))
    assert standing(club) == (winner, True, 0)


@pytest.mark.parametrize("box_was_right", [True, False])
def test_it_takes_both_phones_and_they_outrank_the_box(club, box_was_right):
    pair = guessed(club)[:: 1 if box_was_right else -1]
    for member in pair:
        assert standing(club)[:2] == (None, False)
        body = {"event": 1, "key": "main.1.1", "won": member == pair[0], "points": 0}
        club.phone(member).post("me/result", json=body).raise_for_status()
    assert standing(club) == (pair[0], True, 0)


def test_the_pages_ask_for_it(browser, club, problems):
    winner, loser = (FOUR[number - 1] for number in guessed(club))
    desk, phone = director(browser, club, problems), Phone(browser, club, problems)
    expect(desk.locator(".alarm")).to_contain_text("had to guess")
    check(desk, "director-guess")
    expect(phone.of(loser).locator(".claim")).to_have_text(
        f"The box guesses: {winner} beat {loser} 3-0."
    )
    check(phone.page, "phone-guess")
    tap(phone.page, "Confirm")
    expect(phone.headline).to_have_text(f"Waiting for {winner} to confirm")
    tap(phone.of(winner), "Confirm")
    expect(phone.headline).to_have_text("No match for you now")
    assert club.get("events/1")["finished"]


@pytest.mark.parametrize("mishap", ["leaves", "ends", "takes it back"])
def test_a_guess_waits_for_a_person_whatever_else_happens(club, mishap):
    winner, _ = guessed(club)
    for undone in False, True:
        if mishap == "leaves":
            club.confirm("events/1/entrants", players=[winner], present=undone)
        elif mishap == "ends":
            club.confirm("events/1/end", over=not undone)
        else:
            body = {"event": 1, "key": "main.1.1"} | ({} if undone else {"won": True})
            club.phone(winner).post(f"me/{'object' if undone else 'result'}", json=body)
        assert [note["kind"] for note in club.get("notes")] == ["guess"]
    assert club.phone(winner).get("me").json()["matches"][0]["claim"]["guessed"]
    assert not club.overview["tables"][0]["match"]
    club.confirm(f"notes/{club.get('notes')[0]['id']}", use_table=False)
    assert club.overview["tables"][0]["match"]
