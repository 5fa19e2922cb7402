from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.club.tournament import acts, entries
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import BYE, Event, Outcome
from companion.club.tournament.plan import EventFormat, Flight, Plan
from companion.errors import ClubError
from companion.simulation.club_night import simulate_event

KINDS = EventFormat.KNOCKOUT, EventFormat.DOUBLE, EventFormat.SWISS, EventFormat.ROUND_ROBIN


def drawn(count, kind="knockout", **plan):
    """Player 1 has the highest rating."""
    names = {player: f"P{player}" for player in range(1, count + 1)}
    event = Event(Plan(**{"name": "Test", "format": kind, "seed": "1", **plan}), tuple(names))
    return acts.drawn(event, names, {player: -player for player in names})


def won(event, winner, loser, score=None):
    fixture = next(f for f in Draw(event).due if {*f.players} == {winner, loser})
    return acts.with_result(
        event, fixture.key, fixture.pair, Outcome(fixture.key, winner, loser, 7, 0, score)
    )


def troubled_evening(event, rng):
    """Some of the matches that are due end at each step; people come late, and leave."""
    newcomer = len(event.entrants)
    for _ in range(500):
        draw = Draw(event)
        if draw.finished:
            return draw
        assert draw.due, "unfinished, with nothing to play"
        if event.plan.format is not EventFormat.ROUND_ROBIN:
            players = [player for fixture in draw.due for player in fixture.pair]
            assert len(players) == len(set(players))
        assert not {player for fixture in draw.due for player in fixture.pair} & {*event.withdrawn}
        if (chance := rng.random()) < 0.2:
            after = entries.withdrawn(event, rng.choice(event.entrants))
        elif chance < 0.4:
            try:
                after = entries.entered(event, newcomer := newcomer + 1)
            except ClubError:
                continue
        else:
            ended = rng.sample(draw.due, rng.randint((len(draw.due) + 1) // 2, len(draw.due)))
            outcomes = tuple(Outcome(f.key, *rng.sample(f.pair, 2), 7) for f in ended)
            after = acts.advanced(replace(event, outcomes=event.outcomes + outcomes))
        event = after
    raise AssertionError("it does not finish")


def check_nobody_is_lost(draw):
    event, fixtures = draw.event, list(draw.fixtures.values())
    counted = [fixture.outcome for fixture in fixtures if fixture.outcome]
    assert sorted(counted, key=repr) == sorted(event.outcomes, key=repr)
    assert sorted(filter(None, event.places)) == sorted(event.entrants)
    assert draw.winner in event.entrants or event.withdrawn
    rounds = Counter((f.flight, f.round, p) for f in fixtures for p in f.players if p)
    assert max(rounds.values()) == 1
    losses = Counter(fixture.loser for fixture in fixtures)
    present = [player for player in event.entrants if player not in event.withdrawn]
    gone = {player for fixture in fixtures if fixture.how == "void" for player in fixture.pair}
    assert gone <= {*event.withdrawn}
    if event.plan.format is EventFormat.DOUBLE:
        winner = fixtures[-1].winner
        assert all(losses[p] == 2 for p in event.entrants if p != winner and p not in gone)
        assert winner == BYE or losses[winner] < 2
    elif event.plan.format is EventFormat.KNOCKOUT:
        coming = set(event.entrants)
        for flight in filter(
            draw.last_fixtures.get, (Flight.MAIN, Flight.CONSOLATION, Flight.LAST_CHANCE)
        ):
            here, last = [f for f in fixtures if f.flight is flight], draw.last_fixtures[flight]
            assert {p for f in here for p in f.players if p} == coming
            out = {player for f in here if f.how == "void" for player in f.pair}
            assert sorted(f.loser for f in here if f.loser) == sorted(coming - out - {last.winner})
            coming -= {*last.players, *out}
    elif event.plan.format is EventFormat.ROUND_ROBIN:
        meetings = sorted(tuple(sorted(f.pair)) for f in fixtures if f.pair)
        assert meetings == list(combinations(sorted(event.entrants), 2))
    else:
        assert len(event.pairings) == event.swiss_rounds or len(present) < 2
        for player in present:
            played = sorted(number for _, number, p in rounds if p == player)
            assert played == list(
                range(len(event.pairings) - len(played) + 1, len(event.pairings) + 1)
            )


def check_byes_are_fair(draw):
    event = draw.event
    byes = [f for f in draw.fixtures.values() if f.is_bye and f.flight is Flight.MAIN]
    if event.plan.format.has_bracket:
        assert event.withdrawn or all(fixture.round == 1 and fixture.winner for fixture in byes)
        half = len(event.places) // 2
        return abs(event.places[:half].count(BYE) - event.places[half:].count(BYE))
    had = Counter()
    for fixture in byes:
        field = [
            p for f in draw.fixtures.values() if f.round == fixture.round for p in f.players if p
        ]
        assert had[fixture.winner] == min(had[player] for player in field)
        had[fixture.winner] += 1
    return 0


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(
    count=st.one_of(st.integers(2, 12), st.integers(2, 128)),
    seed=st.integers(0, 10**6),
    last_chance=st.booleans(),
    rounds=st.none() | st.integers(1, 9),
)
def test_events_finish_through_withdrawals_and_late_entries(kind, count, seed, last_chance, rounds):
    event = drawn(count, kind, seed=str(seed), last_chance=last_chance, rounds=rounds)
    draw = troubled_evening(event, Random(seed))
    check_nobody_is_lost(draw)
    check_byes_are_fair(draw)


@pytest.mark.parametrize("kind", KINDS)
def test_every_size_from_2_to_128(kind):
    for count in range(2, 129):
        rounds = 3 if kind is EventFormat.SWISS and count > 32 else None
        plan = Plan(name="Test", format=kind, seed=str(count), last_chance=True, rounds=rounds)
        _, draw, _ = simulate_event(plan, count)
        assert draw.finished
        check_nobody_is_lost(draw)
        assert check_byes_are_fair(draw) <= 1


@pytest.mark.parametrize("count", range(3, 13))
def test_a_swiss_repeats_no_pairing_until_everyone_has_met(count):
    for seed in range(4):
        plan = Plan(name="Test", format="swiss", seed=str(seed), rounds=count - 1 + count % 2)
        pairings = simulate_event(plan, count)[1].event.pairings
        meetings = [frozenset(pair) for pairs in pairings for pair in pairs]
        assert len(meetings) == len(set(meetings))


def test_a_swiss_pairs_equal_scores():
    _, draw, _ = simulate_event(Plan(name="Test", format="swiss", seed="5"), 64)
    wins = Counter()
    for fixture in draw.fixtures.values():
        assert fixture.round > 4 or wins[fixture.pair[0]] == wins[fixture.pair[1]]
        wins[fixture.winner] += 1
    assert (draw.event.swiss_rounds, wins[draw.winner]) == (6, 6)


def test_seeds_get_the_byes_and_meet_last():
    assert drawn(6, seeded=True).places == (1, BYE, 4, 5, 2, BYE, 3, 6)


def test_a_draw_depends_on_its_seed_and_not_on_who_came_first():
    names = {player: f"P{player}" for player in range(1, 17)}
    backwards = Event(Plan(name="Again", seed="1"), tuple(reversed(names)))
    again = acts.drawn(backwards, names, dict.fromkeys(names, 0))
    assert again.places == drawn(16).places != drawn(16, seed="2").places


def test_a_late_entry_takes_the_lowest_seeds_bye_unless_that_player_has_gone_on():
    event = drawn(6, seeded=True)
    assert entries.entered(event, 7).places[4:6] == (2, 7)
    event = won(event, 3, 6)
    assert entries.entered(event, 7, seated={"main.2.2"}).places[:2] == (1, 7)
    event = won(won(event, 2, 3), 4, 5)
    assert entries.entered(event, 7, seated={"main.2.1"}).places[:2] == (1, 7)
    with pytest.raises(ClubError, match="no bye is left"):
        entries.entered(event, 7, begun={"main.2.1"})


def test_a_walkover_stands_when_its_winner_leaves_after_playing_on():
    event = won(entries.withdrawn(drawn(4, seeded=True), 4), 2, 3)
    assert Draw(entries.withdrawn(event, 1)).honours == {"Winner": 2}
    event = entries.withdrawn(won(event, 2, 1), 1)
    assert Draw(event).honours == {"Winner": 2, "Runner-up": 1}


def test_the_unbeaten_player_must_lose_twice():
    event = won(drawn(2, "double"), 1, 2)
    assert Draw(won(event, 1, 2)).winner == 1
    event = won(event, 2, 1)
    assert Draw(event).winner is None
    assert Draw(won(event, 2, 1)).winner == 2


def test_a_two_way_tie_goes_to_the_winner_of_their_own_match():
    event = won(drawn(4, "round-robin"), 2, 1, (7, 6))
    for winner, loser, points in (1, 3, 0), (1, 4, 0), (2, 3, 6), (4, 2, 0), (3, 4, 6):
        event = won(event, winner, loser, (7, points))
    assert [row.player for row in Draw(event).standings] == [2, 1, 3, 4]


def test_a_corrected_swiss_result_pairs_the_next_round_afresh_unless_it_has_begun():
    event = won(won(drawn(4, "swiss", seeded=True), 1, 3), 2, 4)
    assert event.pairings[1] == ((1, 2), (3, 4))
    overturned = "main.1.1", (1, 3), Outcome("main.1.1", 3, 1, 7)
    assert acts.with_result(event, *overturned).pairings[1] == ((2, 3), (1, 4))
    assert acts.with_result(event, *overturned, begun={"main.2.2"}).pairings == event.pairings


def test_each_flight_and_round_has_its_own_terms():
    variations = [
        {"flight": "main", "round": -1, "terms": {"length": 11}},
        {"round": 1, "terms": {"length": 2}},
        {"flight": "main", "terms": {"clock": True, "length": 9}},
    ]
    draw = Draw(drawn(8, last_chance=True, variations=variations))
    terms = {(f.flight, f.round): draw.terms(f) for f in draw.fixtures.values()}
    assert [terms["main", number].length for number in (1, 2, 3)] == [2, 9, 11]
    assert (terms["consolation", 2].length, terms["last-chance", 2].length) == (5, 3)
    assert terms["main", 3].clock and not terms["consolation", 3].clock


def test_the_first_rounds_terms_do_not_reach_a_double_eliminations_final():
    draw = Draw(drawn(4, "double", variations=[{"round": 1, "terms": {"length": 3}}]))
    assert [draw.terms(draw.fixtures[key]).length for key in ("main.1.1", "final.1.1")] == [3, 7]


def test_a_swiss_drawn_again_counts_its_rounds_again():
    event = entries.entered(acts.undrawn(drawn(4, "swiss")), 5)
    names = {player: str(player) for player in event.entrants}
    assert acts.drawn(event, names, dict.fromkeys(names, 0)).swiss_rounds == 3


def test_a_swiss_can_stop_after_a_round_though_the_next_is_paired():
    event = won(won(drawn(5, "swiss", seeded=True), 1, 3, (7, 0)), 2, 4, (7, 3))
    shorter = acts.replanned(event, event.plan.model_copy(update={"rounds": 1}))
    for stopped in shorter, acts.ended(event, over=True):
        assert (len(stopped.pairings), Draw(stopped).honours) == (1, {"Winner": 1, "Runner-up": 2})
    assert acts.ended(acts.ended(event, over=True), over=False) == event


def test_a_bye_takes_no_result():
    with pytest.raises(ClubError, match="no longer meet"):
        acts.with_result(
            drawn(3, seeded=True), "main.1.1", (1, BYE), Outcome("main.1.1", 1, BYE, 7)
        )
