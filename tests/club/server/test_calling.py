"""Rules of calling, undoing and showing, over random evenings with several events at once."""

import re
from contextlib import suppress
from random import Random

import pytest

from companion.club.server import claims, friendlies
from companion.club.server.box_registry import put_table
from companion.club.server.event_editor import EventEditor, create_event
from companion.club.server.rows import Member
from companion.club.server.running_club import DATABASE, RunningClub
from companion.club.server.store import Store
from companion.club.tournament.plan import Plan
from companion.errors import ClubError
from companion.web.club import event_views, floor_views, phone_views, results_page

PLAYERS = range(1, 11)
ACTS = (
    *["result"] * 6, *["presence"] * 3, *["report"] * 3, "correct", "entry", "put off", "length",
    "undo", "seat", "friendly", "redraw", "end",
)  # fmt: skip


class Evening:
    def __init__(self, club, rng, kind, tables, called_too=lambda: False):
        self.club, self.rng, self.called_too = club, rng, called_too
        with club.changing() as store:
            for player in PLAYERS:
                store.put_member(Member(None, f"P{player}"))
            for number in range(tables):
                put_table(store, None, f"T{number}", True)
        for format_ in kind, "round-robin", "league":
            with club.changing() as store:
                number = create_event(store, Plan(name=format_, format=format_, seed="1"))
            self.edit(number, "enter", rng.sample(PLAYERS, 7 if number == 1 else 4))
            self.edit(number, "draw", club.snapshot.ratings)

    def edit(self, number, act, *arguments):
        """As a director who confirms what is shown."""
        with self.club.changing() as store:
            proposal = getattr(EventEditor(store, number), act)(*arguments)
            if proposal and not proposal.done:
                assert getattr(EventEditor(store, number, proposal.changes), act)(*arguments).done

    def act(self, act, number):
        rng, now = self.rng, self.club.snapshot
        draw, player = now.draw(number), rng.choice(PLAYERS)
        fixtures = [
            f for f in draw.fixtures.values() if (f.outcome if act == "correct" else f.is_due)
        ]
        fixture = rng.choice(fixtures) if fixtures else None
        if act in ("result", "correct") and fixture:
            self.edit(
                number, "result", fixture.key, *rng.sample(fixture.pair, 2), None, player == 1
            )
        elif act == "entry":
            self.edit(number, "enter" if rng.random() < 0.5 else "withdraw", [player])
        elif act == "put off" and fixture:
            self.edit(number, "put_off", fixture.key, fixture.key not in draw.event.put_off)
        elif act == "length":
            terms = draw.plan.terms.but({"length": rng.randint(5, 11)})
            self.edit(
                number, "plan", draw.plan.model_copy(update={"terms": terms}), self.called_too()
            )
        elif act == "seat" and fixture:
            self.edit(number, "seat", fixture.key, rng.randint(1, 3), {})
        elif act == "redraw":
            self.edit(number, *(["take_draw_back"] if draw.fixtures else ["draw", now.ratings]))
        elif act in ("undo", "end"):
            self.edit(number, act, *[not draw.event.ended] * (act == "end"))
        else:
            with self.club.changing() as store:
                if act == "presence":
                    store.set_presence([player], rng.random() < 0.7)
                elif act == "report" and fixture:
                    for member in rng.sample(fixture.pair, rng.randint(1, 2)):
                        claims.report(store, member, number, fixture.key, rng.random() < 0.5, None)
                elif act == "friendly":
                    pair = rng.sample(PLAYERS, 2)
                    friendlies.invite(store, *pair, 3)
                    friendlies.invite(store, *pair[::-1], 3)


def room(now):
    """All that Undo is to put back."""
    calls = {(t.table, t.event, t.key, t.pair, t.length) for t in now.calls}
    events = {number: draw.event for number, draw in now.draws.items()}
    return events, calls, now.here, dict(now.claims), {*now.notes}, now.last_acts


def check_calls(before, now, undone=False):
    players = [player for ticket in now.calls for player in ticket.pair]
    players += [player for waiting in now.queue for player in waiting.pair]
    assert len(players) == len({*players}) and {*players} <= now.here
    assert len(now.seated) == len(now.calls) or not now.tables
    assert not now.queue or len(now.seated) == len(now.tables) > 0
    for ticket in now.calls:
        draw = now.draws[ticket.event]
        assert ticket.key not in draw.event.put_off
        if ticket not in before.calls and not undone:
            assert ticket.length == draw.terms(draw.fixtures[ticket.key]).length


def check_what_is_shown(now, number):
    event, draw = event_views.event(now, number), now.draws[number]
    page = results_page.event(now, number)
    for shown in (fixture for fixture in event["fixtures"] if all(fixture["players"])):
        outcome, told = draw.fixtures[shown["key"]].outcome, shown["told"]
        assert told in re.sub("<.*?>", "", page)
        assert told.endswith("not played") == (event["ended"] and not shown["how"])
        assert not outcome or shown["length"] == outcome.length
        if shown["how"] in ("forfeit", "walkover"):
            assert shown["given_by"] in {*shown["players"]} - {shown["winner"]}
            assert told.startswith(f"P{shown['given_by']} ({shown['how']})")
        if shown["how"] == "played":
            assert str(outcome.length) in event["summary"].partition("to ")[2].partition(" ·")[0]
    assert ("Left early" in page) == bool(event["withdrawn"])
    for player in PLAYERS:
        called = any(player in ticket.pair for ticket in now.calls)
        mine = phone_views.own_page(now, player)
        assert called == bool(mine["matches"] and mine["matches"][0]["called"])
    assert floor_views.overview(now, {}, "", {})["notes"] == len(floor_views.notes(now))


@pytest.mark.parametrize("tables", [0, 3])
@pytest.mark.parametrize("kind", ["knockout", "double", "swiss", "groups"])
def test_a_random_evening(tmp_path, kind, tables):
    rng = Random(f"{kind}{tables}")
    with RunningClub(tmp_path) as club:
        evening, pasts = Evening(club, rng, kind, tables), {1: [], 2: [], 3: []}
        for _ in range(150):
            before, act, number = club.snapshot, rng.choice(ACTS), rng.choice([1, 1, 2, 3])
            with suppress(ClubError):
                evening.act(act, number)
            now = club.snapshot
            check_calls(before, now, undone=act == "undo")
            check_what_is_shown(now, number)
            old, new = before.draws[number].event, now.draws[number].event
            if act == "undo" and pasts[number]:
                assert new == pasts[number].pop()
            elif act != "undo" and (
                new != old or (act in ("seat", "entry") and room(now) != room(before))
            ):
                pasts[number].append(old)
        for number, past in pasts.items():
            while past:
                evening.edit(number, "undo")
                assert club.snapshot.draws[number].event == past.pop()
        now = club.snapshot
    with Store(tmp_path / DATABASE) as store:  # what was kept in memory is what is on disk
        assert {n: d.event for n, d in store.draws().items()} == {
            n: d.event for n, d in now.draws.items()
        }
        assert (store.claims(), store.notes(), store.here()) == (now.claims, now.notes, now.here)
        assert all(ticket in store.held_tickets() for ticket in now.calls)


@pytest.mark.parametrize("tables", [0, 1, 3])
@pytest.mark.parametrize("kind", ["knockout", "double", "swiss", "groups"])
def test_any_act_and_then_undo_give_the_same_events_tables_and_lengths(tmp_path, kind, tables):
    rng, undone = Random(f"undo {kind}{tables}"), set()
    with RunningClub(tmp_path) as club:
        evening = Evening(club, rng, kind, tables, lambda: rng.choice([True, False, None]))
        for _ in range(200):
            act = rng.choice([act for act in ACTS if act != "undo"])
            before, number = club.snapshot, rng.choice([1, 1, 2, 3])
            with suppress(ClubError):
                evening.act(act, number)
            if act not in ("presence", "report", "friendly") and room(club.snapshot) != room(
                before
            ):
                evening.edit(number, "undo")
                assert room(club.snapshot) == room(before), act
                undone.add(act)
                if act != "end" and rng.random() < 0.5:  # the evening must go on as well
                    with suppress(ClubError):
                        evening.act(act, number)
    assert undone >= {"result", "entry", "put off", "length", "end"}


def test_a_result_saved_as_it_was_is_no_act(tmp_path):
    with RunningClub(tmp_path) as club:
        evening = Evening(club, Random(1), "knockout", 0)
        first, second = club.snapshot.draw(1).due[:2]
        for fixture in first, second:
            evening.edit(1, "result", fixture.key, *fixture.pair)
        before = room(club.snapshot)
        evening.edit(1, "result", first.key, *first.pair)
        assert room(club.snapshot) == before
        evening.edit(1, "undo")
        assert club.snapshot.draw(1).fixtures[second.key].is_due
