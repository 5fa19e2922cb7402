"""The formats and acts of an open: lives, re-entries, places, season points and prizes."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from companion.club.tournament import acts, entries, re_entries
from companion.club.tournament.consequences import consequences
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import OPEN, Outcome
from companion.club.tournament.hold_ups import RE_ENTRIES, hold_ups
from companion.club.tournament.plan import Flight, Plan
from companion.club.tournament.prizes import Desk, Pool, account
from companion.club.tournament.scoring import Scoring
from companion.club.tournament.swaps import swapped
from companion.errors import ClubError
from companion.simulation.club_night import simulate_event
from tests.club.tournament.test_formats import drawn, won
from tests.club.tournament.test_rules import NAMES, WEIGHTS, Step, attempt, counted

PLANS = {
    "lives": {"kind": "swiss", "lives": 2},
    "re-entries": {"re_entries": 2, "third_place": True, "last_chance": True},
    "shared knock-out": {"shared": True},
    "double": {"kind": "double"},
    "shared Swiss": {"kind": "swiss", "shared": True},
    "groups": {"kind": "groups", "third_place": True, "groups": 2},
    "shared league": {"kind": "league", "shared": True, "groups": 2},
}
NEW_ACTS = {"re-enter": 4, "take back": 1, "close": 1, "swap": 1, "penalty": 1}
every_plan = pytest.mark.parametrize("name", PLANS)


def open_act(act, draw, rng):
    event, (player, other) = draw.event, rng.sample(draw.event.entrants, 2)
    if act == "re-enter":
        return re_entries.re_entered(
            event, rng.choice([*re_entries.may_re_enter(draw)] or [0]), (), ()
        )
    if act == "take back":
        return re_entries.taken_back(event, rng.choice(event.re_entries or [[0]])[0], ())
    if act == "penalty" and draw.due:
        return acts.penalised(event, draw.due[0].key, draw.due[0].pair[0], rng.randrange(3))
    return (
        swapped(event, player, other, ()) if act == "swap" else acts.with_re_entries_closed(event)
    )


@cache
def steps(name):
    found, weights = [], WEIGHTS | NEW_ACTS
    for seed in range(40):
        rng = Random(seed)
        draw = Draw(drawn(rng.randint(4, 9), seed=str(seed), **PLANS[name]))
        for order in range(1, 170):
            (act,) = rng.choices([*weights], weights.values())
            if draw.finished or (act == "play" and not draw.due):
                continue
            with suppress(ClubError):
                new = act in NEW_ACTS
                event = open_act(act, draw, rng) if new else attempt(act, draw, rng, order)[1]
                if event != draw.event:
                    found.append(Step(act, 0, draw, draw := Draw(event)))
        assert draw.finished
    return found


def refills(before, after):
    """With lives, a result in place of a cleared one, after which its loser had played on."""
    new = after.event.outcomes[-1]
    later = (m for m in before.event.meetings if m.round > before.fixtures[new.key].round)
    return any(new.loser in meeting[1:] for meeting in later)


def finished(name):
    return [step.after for step in steps(name) if step.after.finished]


@every_plan
def test_only_a_correction_sets_a_result_aside_and_an_event_is_never_stuck(name):
    assert {"swap", "penalty"} <= {step.act for step in steps(name)}
    for act, _, before, after in steps(name):
        corrects = act in ("correct", "clear") or (act == "play" and refills(before, after))
        assert corrects or counted(before) <= counted(after)
        assert after.finished or after.due or OPEN in after.event.places
        if act in ("re-enter", "take back"):
            assert "re-ent" in consequences(before, after, NAMES, {})[0]


def test_nobody_who_is_out_of_lives_has_a_later_match():
    assert any({*s.before.fixtures} - {*s.after.fixtures} for s in steps("lives"))
    for _, _, _, draw in steps("lives"):
        losses = Counter()
        for fixture in draw.fixtures.values():
            assert max(losses[player] for player in fixture.pair) < 2
            losses[fixture.loser] += (fixture.loser, fixture.key) not in draw.event.re_entries


def test_a_correction_that_puts_someone_out_sets_their_later_match_aside():
    event = drawn(4, "swiss", lives=1)
    first, second = Draw(event).due
    (a, b), (c, d) = first.pair, second.pair
    played = won(won(won(event, a, b), c, d), a, c)
    corrected = acts.with_result(played, first.key, first.pair, Outcome(first.key, b, a, 7))
    assert [{*fixture.pair} for fixture in Draw(corrected).due] == [{b, c}]
    back = acts.with_result(corrected, first.key, first.pair, Outcome(first.key, a, b, 7))
    assert Draw(back).honours == {"Winner": a, "Runner-up": c}


def test_with_lives_a_finalist_who_leaves_is_second():
    event = drawn(4, "swiss", lives=1)
    (a, b), (c, d) = (fixture.pair for fixture in Draw(event).due)
    for gone, champion in (a, c), (c, a):
        left = Draw(entries.withdrawn(won(won(event, a, b), c, d), gone))
        assert left.honours == {"Winner": champion, "Runner-up": gone}


def test_a_title_is_shared_by_all_who_are_still_in_and_by_nobody_who_has_left():
    event = won(won(drawn(6, seeded=True, shared=True, consolation=False), 4, 5), 3, 6)
    four = Draw(acts.ended(event, True))
    assert {*four.joint_winners} == {1, 2, 3, 4} and Scoring().points(four)[1] > 0
    left = entries.withdrawn(won(event, 1, 4), 1)
    assert {*Draw(acts.ended(left, True)).joint_winners} == {2, 3}


def test_re_entries_are_offered_only_while_there_is_room():
    kept = won(drawn(4, seeded=True, re_entries=2), 3, 4)
    assert [*re_entries.may_re_enter(Draw(kept))] == [4]
    assert not re_entries.may_re_enter(Draw(acts.with_re_entries_closed(kept)))
    one_bye = won(drawn(7, seeded=True), 4, 5)
    assert [*re_entries.may_re_enter(Draw(one_bye))] == [5]
    assert not re_entries.may_re_enter(Draw(won(one_bye, 1, 4)))


@pytest.mark.parametrize("plan", [{}, {"kind": "swiss"}, {"kind": "swiss", "lives": 2}])
def test_a_penalty_follows_the_late_player_through_a_swap(plan):
    first, second = Draw(event := drawn(4, **plan)).due
    late = first.pair[0]
    draw = Draw(swapped(acts.penalised(event, first.key, late, 3), late, second.pair[0], ()))
    starts = {p: s for f in draw.due for p, s in zip(f.pair, draw.head_start(f), strict=True) if s}
    assert starts == {second.pair[1]: 3}


def test_rounding_takes_nobodys_whole_prize_for_the_winner():
    pool = Pool(id=1, name="Entry", fee=1050, shares={"main": [50, 30, 10, 10]})
    desk = Desk(round_to=500, paid={1: dict.fromkeys((1, 2, 3, 4), 1050)})
    assert [p.amount for p in account(Draw(drawn(4)), desk, pool).prizes] == [2200, 1000, 500, 500]


def test_nobody_is_in_a_knock_out_twice_at_once():
    assert {"re-enter", "take back", "close"} <= {step.act for step in steps("re-entries")}
    for _, _, _, draw in steps("re-entries"):
        waiting = [p for f in draw.fixtures.values() if f.winner is None for p in f.players if p]
        assert len(waiting) == len({*waiting})
        extra = Counter(player for player, _ in draw.event.re_entries)
        assert all(draw.event.places.count(p) == 1 + extra[p] for p in draw.event.entrants)


@every_plan
def test_every_entrant_gets_one_final_place_and_the_titles_are_at_the_top(name):
    for draw in finished(name):
        places = draw.places[Flight.MAIN]
        assert sorted(p for placed in places for p in placed.players) == sorted(draw.event.entrants)
        assert [p.first for p in places] == [1, *(p.last + 1 for p in places[:-1])]
        assert not draw.winners or {*places[0].players} == {*draw.winners}
        assert "Runner-up" not in draw.honours or places[1].players == (draw.honours["Runner-up"],)
    assert any(draw.joint_winners for draw in finished(name)) == name.startswith("shared")


@every_plan
def test_prizes_refunds_and_the_clubs_share_are_the_money_taken(name):
    rng = Random(1)
    for draw in [step.after for step in steps(name)[::9]] + finished(name):
        shares = {"main": [rng.choice([50, 33.3]), 20, 7.5], "consolation": [rng.choice([0, 15])]}
        prices = {key: rng.randrange(5000) for key in ("fee", "re_entry", "added")}
        pool = Pool(id=1, name="Pool", optional=rng.random() < 0.5, shares=shares, **prices)
        paid = {
            p: rng.choice([pool.price(draw.event, p), 700]) for p in rng.sample(range(1, 10), 6)
        }
        found = account(draw, Desk(round_to=rng.choice([1, 100, 500]), paid={1: paid}), pool)
        amounts = [*(prize.amount for prize in found.prizes), *found.refunds.values(), found.kept]
        assert sum(amounts) == sum(paid.values()) + pool.added and min(amounts) >= 0
        for first in {(prize.flight, prize.first) for prize in found.prizes}:
            joint = [prize.amount for prize in found.prizes if (prize.flight, prize.first) == first]
            assert max(joint) - min(joint) <= 1
        assert not pool.optional or {prize.player for prize in found.prizes} <= {None, *paid}


def test_joint_places_share_their_prizes_and_a_side_pool_is_for_those_in_it():
    draw = Draw(won(won(won(drawn(4, seeded=True, consolation=False), 1, 4), 2, 3), 1, 2))
    pools = [
        Pool(id=1, name="Entry", fee=2500, shares={"main": [50, 25, 15], "consolation": [5]}),
        Pool(id=2, name="Side", fee=1000, optional=True, shares={"main": [70, 30]}),
    ]
    desk = Desk(paid={1: dict.fromkeys((1, 2, 3, 4), 2500), 2: {2: 1000, 4: 1000}})
    entry, side = (account(draw, desk, pool) for pool in pools)
    assert {p.player: p.amount for p in entry.prizes} == {1: 5300, 2: 2600, 3: 800, 4: 800}
    assert (entry.kept, {p.player: p.amount for p in side.prizes}) == (500, {2: 1400, 4: 600})


@pytest.mark.parametrize("lives", [1, 2, 3, 5])
def test_with_lives_all_but_the_champion_lose_that_often_and_nobody_sits_out(lives):
    for count in [*range(2, 20), 33, 65]:
        rng, event = Random(count), drawn(count, "swiss", lives=lives)
        while due := Draw(event).due:
            playing = [player for fixture in due for player in fixture.pair]
            assert len(playing) == len({*playing})
            fixture = rng.choice(due[:4])
            outcome = Outcome(fixture.key, *rng.sample(fixture.pair, 2), 7)
            event = acts.advanced(replace(event, outcomes=(*event.outcomes, outcome)))
        draw, losses = Draw(event), Counter(outcome.loser for outcome in event.outcomes)
        assert all((losses[p] == lives) != (p == draw.winner) for p in event.entrants)
        assert draw.honours["Runner-up"] == event.outcomes[-1].loser
        first = {p: m.round for m in event.meetings[::-1] for p in m[1:]}
        assert max(first.values()) <= 2


def test_with_lives_two_who_come_free_with_the_same_record_play_at_once():
    event = drawn(8, "swiss", lives=3)
    (a, b), (c, d) = (fixture.pair for fixture in Draw(event).due[:2])
    event = won(event, a, b)
    assert len(Draw(event).due) == 3
    later = [{*fixture.pair} for fixture in Draw(won(event, c, d)).due if fixture.round == 2]
    assert sorted(later, key=min) == sorted([{a, c}, {b, d}], key=min)


def test_a_re_entry_gives_up_the_consolation_and_bars_a_correction():
    event = drawn(4, seeded=True, re_entries=2)
    assert [fixture.pair for fixture in Draw(event).due] == [(3, 4)]
    assert hold_ups(Draw(event)) == {RE_ENTRIES: 1, "main.1.4": 1}
    event = re_entries.re_entered(won(event, 3, 4), 4, (), ())
    assert not any(4 in f.players for f in Draw(event).fixtures.values() if f.flight != "main")
    with pytest.raises(ClubError, match="re-entered"):
        acts.with_result(event, "main.1.4", (3, 4), Outcome("main.1.4", 4, 3, 7))
    assert {f.pair for f in Draw(acts.with_re_entries_closed(event)).due} == {(1, 4), (2, 3)}


def test_a_late_entry_into_a_kept_place_leaves_it_kept():
    event = drawn(4, re_entries=2)
    assert entries.withdrawn(entries.entered(event, 5), 5) == event


def test_the_third_place_is_played_for_and_finalists_can_share_the_title():
    event = won(won(won(drawn(4, seeded=True, third_place=True, shared=True), 1, 4), 2, 3), 4, 3)
    assert [p.players for p in Draw(won(event, 2, 1)).places["main"]] == [(2,), (1,), (4,), (3,)]
    shared = Draw(acts.ended(event, True))
    assert (shared.joint_winners, shared.honours) == ((1, 2), {"Third place": 4})
    assert Scoring(win=0, by_field=False, places=(10, 6, 3)).points(shared) == {
        1: 8,
        2: 8,
        4: 3,
        3: 0,
    }


@pytest.mark.parametrize(
    "plan",
    [
        {"last_chance": True},
        {"format": "double"},
        {"format": "groups"},
        {"format": "swiss"},
        {"format": "swiss", "lives": 3},
    ],
)
def test_the_usual_season_points_put_the_champion_first(plan):
    for count in [*range(3, 18), 64]:
        _, draw, _ = simulate_event(Plan(name="Test", seed=str(count), **plan), count)
        points = Scoring().points(draw)
        assert points.pop(draw.winner) > max(points.values())


def test_a_large_swiss_repeats_no_pairing_and_keeps_scores_together():
    _, draw, _ = simulate_event(Plan(name="Test", format="swiss", seed="1"), 301)
    wins, gaps = Counter(), Counter()
    for fixture in draw.fixtures.values():
        if fixture.pair:
            gaps[fixture.round] += abs(wins[fixture.pair[0]] - wins[fixture.pair[1]])
        wins[fixture.winner] += 1
    assert len({frozenset(f.players) for f in draw.fixtures.values()}) == len(draw.fixtures)
    assert all(gaps[number] < number for number in gaps)  # one for each border between scores
