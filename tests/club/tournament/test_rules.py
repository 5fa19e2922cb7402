"""Rules that hold at every step of random events with late entries, leavers and corrections."""

from collections import Counter
from functools import cache
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple

import pytest

from companion.club.tournament import acts, entries
from companion.club.tournament.consequences import consequences
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import BYE, Outcome
from companion.club.tournament.plan import Flight
from companion.errors import ClubError
from tests.club.tournament.test_formats import drawn, won

KINDS = "knockout", "double", "swiss", "round-robin", "league", "groups"
NAMES = {player: f"<{player}>" for player in range(1, 200)}
WEIGHTS = {"play": 14, "leave": 2, "return": 1, "enter": 2, "correct": 2, "clear": 1, "end": 0.4}
every_kind = pytest.mark.parametrize("kind", KINDS)


class Step(NamedTuple):
    act: str
    player: int
    before: Draw
    after: Draw


def attempt(act, draw, rng, order):
    """The player whom the act is about, and the event after it."""
    event, decided = draw.event, [f for f in draw.fixtures.values() if f.outcome]
    if act == "play" or (act in ("correct", "clear") and decided):
        fixture = rng.choice(draw.due if act == "play" else decided)
        score, forfeit = rng.choice([((7, rng.randrange(7)), False)] * 5 + [(None, True)])
        outcome = Outcome(fixture.key, *rng.sample(fixture.pair, 2), 7, order, score, forfeit)
        return 0, acts.with_result(
            event, fixture.key, fixture.pair, None if act == "clear" else outcome
        )
    if act == "leave":
        return (player := rng.choice(event.entrants)), entries.withdrawn(event, player)
    if (act == "enter" and len(event.entrants) < 10) or (act == "return" and event.withdrawn):
        player = rng.choice(event.withdrawn) if act == "return" else 20 + order
        return player, entries.entered(event, player)
    return 0, acts.ended(event, True) if act == "end" else event


@cache
def steps(kind):
    found = []
    for seed in range({"swiss": 200, "league": 20, "groups": 30}.get(kind, 50)):
        rng = Random(seed)
        groups = {"groups": rng.randint(1, 2)} if kind in ("league", "groups") else {}
        draw = Draw(drawn(rng.randint(4, 8), kind, seed=str(seed), last_chance=True, **groups))
        for order in range(1, 170):
            if draw.finished:
                break
            (act,) = rng.choices([*WEIGHTS], WEIGHTS.values())
            try:
                player, event = attempt(act, draw, rng, order)
            except ClubError:
                continue
            if event != draw.event:
                found.append(Step(act, player, draw, draw := Draw(event)))
        assert draw.finished
    assert {step.act for step in found} == {*WEIGHTS}
    return found


def shown(draw):
    return {key: (f.players, f.winner, f.outcome) for key, f in draw.fixtures.items()}


def is_cut_short(draw):
    return draw.event.ended and any(fixture.winner is None for fixture in draw.fixtures.values())


def counted(draw):
    return {fixture.outcome for fixture in draw.fixtures.values() if fixture.outcome}


def test_a_swiss_bye_goes_to_the_lowest_score_that_has_not_had_one():
    checked = 0
    for _, _, before, after in steps("swiss"):
        number, fixtures = len(after.event.pairings), after.fixtures.values()
        *_, (holder, other) = pairs = after.event.pairings[-1]
        old = before.event.pairings[number - 1 :][:1]
        if other == BYE and not (old and old[0][:-1] == pairs[:-1]):  # it has just been paired
            wins = Counter(f.winner for f in fixtures if f.round < number)
            byes = Counter(f.winner for f in fixtures if f.round < number and f.is_bye)
            field = {player for pair in pairs for player in pair} - {BYE}
            assert (byes[holder], wins[holder]) == min((byes[p], wins[p]) for p in field)
            checked += 1
    assert checked > 100


@every_kind
def test_no_title_is_won_without_play_wherever_the_event_is_ended(kind):
    for step in steps(kind):
        for draw in step.after, Draw(acts.ended(step.after.event, True)):
            played = [outcome for outcome in counted(draw) if not outcome.forfeit]
            winners = {outcome.winner for outcome in played}
            for title, player in draw.honours.items():
                losers = {outcome.loser for outcome in played if title == "Runner-up"}
                assert player in winners | losers


@every_kind
def test_two_players_who_leave_before_their_match_win_nothing_by_it(kind):
    void = 0
    for _, _, _, draw in steps(kind):
        for fixture in draw.due[:1]:
            event, (one, other) = draw.event, fixture.pair
            after = Draw(entries.withdrawn(entries.withdrawn(event, one), other))
            left = after.fixtures.get(fixture.key)
            won_by_it = left and left.how == "walkover" and left.winner in fixture.pair
            if won_by_it or (after.plan.format.has_bracket and after.winner in fixture.pair):
                # Only a correction opens a match after which the draw had gone on already.
                later = after.event.went_on(other, fixture.flight, fixture.round)
                assert later or counted(after) > counted(draw)
                assert {*event.outcomes} - counted(draw) or event.pairings[fixture.round :]
            void += bool(left and left.how == "void")
    assert void > 20


@every_kind
def test_coming_and_going_never_sets_a_result_aside(kind):
    for act, _, before, after in steps(kind):
        assert act in ("correct", "clear") or counted(before) <= counted(after)


@every_kind
def test_a_withdrawal_a_late_entry_and_an_ending_are_undone_by_their_opposites(kind):
    for act, player, before, after in steps(kind):
        if act == "enter":
            undone = entries.withdrawn(after.event, player)
            assert undone == before.event
        elif act == "leave" and player in after.event.withdrawn:
            undone = entries.entered(after.event, player)
            if after.event.pairings != before.event.pairings:
                # The walkover ended its round, and the next one stays as it was paired.
                assert player not in undone.withdrawn
            elif counted(after) != counted(before):
                # The walkover brought back a result that had been set aside, which stays.
                assert counted(after) <= counted(Draw(undone)) and player not in undone.withdrawn
            else:
                assert shown(Draw(undone)) == shown(before)
                assert undone.withdrawn == before.event.withdrawn
        elif act == "end":
            undone = Draw(acts.ended(after.event, False))
            assert counted(undone) == counted(before) and not undone.finished


@every_kind
def test_a_preview_has_one_line_for_each_match_that_changes_and_names_who_is_in_it(kind):
    for act, _, before, after in steps(kind):
        if act not in ("correct", "clear"):
            continue
        lines, old, new = consequences(before, after, NAMES, {}), shown(before), shown(after)

        def seen(state):
            players, winner, outcome = state or ((), None, None)
            told = outcome and (outcome.score, outcome.forfeit)
            return ({*players} - {None, BYE}, winner or None, told) if any(players) else None

        changed = [key for key in old | new if seen(old.get(key)) != seen(new.get(key))]
        for key in changed:
            draw = after if key in new else before
            title, now = draw.title(draw.fixtures[key]), seen(new.get(key))
            halves = [line.partition(", in place of")[0] for line in lines]
            wanted = [NAMES[player] for player in now[0]] if now else ["no match"]
            assert any(h.startswith(title) and all(w in h for w in wanted) for h in halves)
        aside = (counted(before) - counted(after)) & {*after.event.outcomes}
        assert sum("set aside" in line for line in lines) == len(aside)
        for title in before.honours | after.honours:
            differs = before.honours.get(title) != after.honours.get(title)
            assert any(line.startswith(f"{title}:") for line in lines) == differs


@pytest.mark.parametrize("kind", KINDS[2:])
def test_the_tie_break_that_is_shown_does_separate_the_players(kind):
    seen = set()
    for step in steps(kind)[::3]:
        rows = step.after.standings
        unfinished = {f.group for f in step.after.fixtures.values() if f.winner is None}
        net = unfinished if step.after.event.ended and kind != "swiss" else ()
        score = {row: (row.group, row.wins - row.losses * (row.group in net)) for row in rows}
        for row in rows:
            level = [other for other in rows if score[other] == score[row] and other is not row]
            assert bool(row.tie_break) == bool(level)
            seen.add(row.tie_break)
            if row.tie_break == "fewer losses":
                assert all(other.losses != row.losses for other in level)
            elif any(other.losses != row.losses for other in level) and is_cut_short(step.after):
                level = [other for other in level if other.losses == row.losses]
            if row.tie_break == "opponents' wins":
                assert all(other.opponents != row.opponents for other in level)
            if row.tie_break == "points difference":
                assert any(other.margin != row.margin for other in level)
        assert all(score[a] >= score[b] for a, b in pairwise(rows) if a.group == b.group)
    assert {"head to head", "points difference", "lot"} < seen


@pytest.mark.parametrize("kind", ["league", "groups"])
def test_everyone_in_a_group_meets_everyone_else_in_it_once(kind):
    for _, _, _, draw in steps(kind)[::3]:
        meetings = sorted(f.pair for f in draw.fixtures.values() if f.group)
        groups = draw.event.groups
        assert meetings == sorted(p for group in groups for p in combinations(sorted(group), 2))
        assert sorted(player for group in groups for player in group) == sorted(draw.event.entrants)


def play_out_groups(event):
    while due := [fixture for fixture in Draw(event).due if fixture.group]:
        event = won(event, *due[0].pair)  # the lower number wins
    return Draw(event)


@pytest.mark.parametrize(("groups", "qualifiers"), [(2, 2), (3, 2), (4, 2), (5, 1), (4, 3), (8, 2)])
def test_the_best_of_each_group_go_on_and_do_not_meet_again_at_once(groups, qualifiers):
    event = drawn(4 * groups, "groups", seeded=True, groups=groups, qualifiers=qualifiers)
    first = [f for f in play_out_groups(event).fixtures.values() if f.key.startswith("main.1.")]
    through = sorted(player for fixture in first for player in fixture.players if player)
    assert through == sorted(p for group in event.groups for p in sorted(group)[:qualifiers])
    assert not any({*fixture.players} <= {*group} for fixture in first for group in event.groups)


def test_a_longer_last_round_is_the_knock_outs_final_only():
    draw = Draw(drawn(8, "groups", variations=[{"round": -1, "terms": {"length": 11}}]))
    longer = [f for f in draw.fixtures.values() if draw.terms(f).length == 11]
    assert [(fixture.flight, draw.title(fixture)) for fixture in longer] == [(Flight.MAIN, "Final")]


def test_divisions_go_by_rating_and_each_has_its_winner():
    event = drawn(7, "league", groups=2)
    assert event.groups == ((1, 2, 3, 4), (5, 6, 7))
    event = entries.moved(event, 4, 2)
    assert play_out_groups(event).honours == {"Winner": 1, "Runner-up": 2, "Division 2": 4}
    with pytest.raises(ClubError, match="has been played"):
        entries.moved(won(event, 4, 5), 4, 1)
    with pytest.raises(ClubError, match="each division needs at least 2"):
        drawn(3, "league", groups=2)


def test_ending_a_swiss_in_its_first_round_does_not_crown_the_bye():
    event = drawn(5, "swiss", seeded=True)
    assert Draw(acts.ended(event, True)).honours == {}
    ended = Draw(acts.ended(won(event, 2, 4), True))
    assert (ended.winner, ended.standings[-1].player, ended.standings[0].wins) == (2, 4, 0)


def test_two_leavers_win_nothing_from_the_last_match_of_a_swiss_round():
    event = won(won(drawn(6, "swiss", seeded=True), 1, 4), 2, 5)
    both = Draw(entries.withdrawn(entries.withdrawn(event, 3), 6))
    assert both.fixtures["main.1.3"].how == "void"
    assert [row.wins for row in both.standings if row.player in (3, 6)] == [0, 0]


def test_someone_who_comes_back_to_a_swiss_leaves_earlier_walkovers_standing():
    event = won(entries.withdrawn(drawn(6, "swiss", seeded=True), 6), 1, 4)
    event = won(event, 2, 5)
    event = won(event, *Draw(event).due[0].pair)
    back = Draw(entries.entered(event, 6))
    assert back.fixtures["main.1.3"].how == "walkover"
    assert {fixture.round for fixture in back.due} == {2} and 6 in back.due[-1].pair


def test_nobody_passes_an_unfinished_match_by_having_played_in_a_round_that_was_cut_short():
    checked = 0
    for seed in range(200):
        rng, event = Random(seed), drawn(9, "swiss", seed=str(seed))
        while len(event.pairings) < 3:
            event = won(event, *rng.sample(Draw(event).due[0].pair, 2))
        earlier = Draw(acts.ended(event, True)).standings
        for fixture in rng.sample(Draw(event).due, rng.randint(1, 3)):
            event = won(event, *rng.sample(fixture.pair, 2))
        waiting = {player for fixture in Draw(event).due for player in fixture.pair}
        ended = Draw(acts.ended(event, True))
        places = [row.player for row in ended.standings]
        losses = Counter(outcome.loser for outcome in event.outcomes)
        assert losses[ended.winner] == min(losses[player] for player in places)
        # Only what told two players apart before the last round can put one of them above.
        before = {row.player: (row.wins, -row.losses, row.opponents) for row in earlier}
        for above, below in combinations(places, 2):
            if below in waiting and above not in waiting:
                assert before[above] >= before[below]
                checked += 1
    assert checked > 1000


@pytest.mark.parametrize("kind", ["round-robin", "league"])
def test_of_two_with_equal_wins_in_an_event_that_was_ended_the_fewer_losses_lead(kind):
    event = drawn(4, kind, seeded=True)
    for winner, loser in (1, 2), (3, 1), (4, 2):
        event = won(event, winner, loser)
    ended = Draw(acts.ended(event, True))
    assert [row.player for row in ended.standings][2:] == [1, 2]


@pytest.mark.parametrize("kind", ["round-robin", "league"])
def test_more_matches_do_not_lift_a_player_over_an_unbeaten_one_who_beat_her(kind):
    event = drawn(6, kind, seeded=True)
    for winner, loser in (2, 1), (2, 3), (1, 4), (1, 5), (1, 6):
        event = won(event, winner, loser)
    assert Draw(acts.ended(event, True)).honours == {"Winner": 2, "Runner-up": 1}


def test_coming_back_to_a_swiss_changes_no_finished_round_and_nobody_elses_match():
    returns = [step for step in steps("swiss") if step.act == "return"]
    for _, player, before, after in returns:
        newest = len(before.event.pairings)
        was_paired = any(player in pair for pair in before.event.pairings[-1])
        for key, old in before.fixtures.items():
            new = after.fixtures[key]
            if old.round < newest and old.winner and not was_paired:
                assert (new.players, new.winner) == (old.players, old.winner)
            elif old.pair and player not in old.pair:
                assert new.pair == old.pair
    assert len(returns) > 30
