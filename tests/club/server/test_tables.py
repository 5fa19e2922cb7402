"""Real table services and the real server, on loopback."""

import pytest

from companion.matchfiles.check import check_text
from companion.referee.inputs import BothPressed, Key, Press, SetUpMatch, Tick
from companion.referee.match.state import Phase
from companion.referee.match.terms import MatchStarted
from companion.rules.match import Player
from companion.rules.terms import Terms
from companion.settings import make_settings
from tests.soaks.club_evening import play_evening
from tests.support.club_process import until

TWO, FOUR = ["Ann", "Bob"], ["Ann", "Bob", "Cy", "Di"]
SHORT = {"length": 1}


def listen_until(box, condition):
    return until(lambda: box.listen() or condition())


def booked(box):
    return listen_until(box, lambda: box.table.phase is Phase.SEATING)


def play_on(box, steps):
    for _ in range(steps):
        box.act()


def play_out(box):
    """Returns the winner's name."""
    match = box.service.match + (box.table.phase is Phase.SEATING)
    until(lambda: box.act() or match in box.archive.journal.finished_tickets().values())
    record = box.archive.journal.match(match)
    return record.names[record.winner]


def choose(box, label):
    box.tell(Press(Key.PAUSE))
    while box.table.question.choices[box.table.dialogue.choice].label != label:
        box.tell(Press(Key.CUBE, Player.A))
    box.tell(Press(Key.PLAY, Player.A))


def test_an_evening_survives_kills_restarts_and_cut_links(tmp_path):
    tally = play_evening(tmp_path, seed=1)
    assert tally["matches"] == 15 + 13
    assert (
        min(tally[k] for k in ("servers killed", "links cut", "answers lost", "tables restarted"))
        >= 3
    )


def test_a_box_gets_no_match_until_its_code_is_approved(club):
    club.start_event(TWO)
    box = club.box(approve=False)
    listen_until(box, lambda: box.code)
    box.listen()
    assert box.service.screen.title == f"Code {box.code}"
    assert not club.overview["tables"]
    wrong = club.client.post("tables/approve", json={"code": "x", "name": "Table 1"})
    assert wrong.json() == {"detail": "no box is showing that code"}
    club.post("tables/approve", code=box.code, name="Table 1")
    assert booked(box)


@pytest.mark.parametrize("cube", [False, True])
def test_the_club_says_whether_there_is_a_cube_and_leaves_auto_roll_to_the_table(club, cube):
    box = club.box()
    box.service.settings = make_settings({"match": {"cube": not cube, "auto_roll": False}})
    club.start_event(TWO, terms={"length": 3, "cube": cube})
    booked(box)
    assert ("no cube" in box.service.screen.text) != cube
    play_on(box, 3)
    assert (box.table.match.rules.cube, box.table.start.terms.auto_roll) == (cube, False)


def test_the_match_comes_with_its_rules_and_the_players_choose_their_sides(club):
    box = club.box()
    club.start_event(TWO, terms={"length": 5, "clock": True, "delay": 9, "holland": True})
    booked(box)
    first, second = club.overview["tables"][0]["match"]["names"]
    screen = box.service.screen
    assert (screen.title, screen.text) == ("Match to 5", f"> {first}\n{second}\nclock, Holland")
    box.tell(BothPressed(Key.PLAY), Press(Key.PLAY, Player.B), Press(Key.PLAY, Player.B))
    assert box.service.screen.footer == f"{second}: press PLAY"
    box.tell(Press(Key.PLAY, Player.A))
    start = box.table.start
    assert (start.names, start.terms.length, start.terms.holland) == ((second, first), 5, True)
    assert (start.time_control.delay, start.time_control.reserve) == (9, 600)
    assert start.commitment and dict(start.tags)["Event"] == "Club night, Main final"


def test_the_score_shows_live_and_the_result_and_record_come_back(club):
    box = club.box()
    club.start_event(TWO, terms={"length": 3})
    booked(box)
    until(lambda: box.act() or sum(box.table.match.score))
    score = list(box.table.match.score)
    until(lambda: (club.get("state")["boards"].get("1") or {}).get("score") == score)
    winner = play_out(box)
    event = until(lambda: (event := club.get("events/1"))["finished"] and event)
    assert event["names"][str(event["winner"])] == winner
    text = club.client.get(f"records/{event['fixtures'][0]['record']}/download.mat").text
    checked = check_text(text)
    assert not checked.findings and checked.match.score == box.table.match.score
    listen_until(box, lambda: "The club has the record" in box.service.screen.text)


@pytest.mark.parametrize("verdict", ["agrees", "keep", "use"])
def test_a_late_result_never_overrules_the_director(club, verdict):
    box = club.box()
    club.start_event(TWO, terms=SHORT)
    booked(box)
    names = club.overview["tables"][0]["match"]["names"]
    box.wire.cut = True
    side = names.index(play_out(box))
    assert "will be sent" in box.service.screen.text
    club.enter("main.1.1", side if verdict == "agrees" else 1 - side)
    entered, box.wire.cut = club.fixture("main.1.1")["winner"], False
    until(lambda: club.fixture("main.1.1")["record"])
    assert club.fixture("main.1.1")["winner"] == entered
    if verdict == "agrees":
        assert (club.get("notes"), club.fixture("main.1.1")["score"]) == ([], [1, 0])
        return
    (note,) = club.get("notes")
    assert note["text"].endswith(f"but the draw has {names[1 - side]} beat {names[side]}.")
    club.confirm(f"notes/{note['id']}", use_table=verdict == "use")
    assert (club.fixture("main.1.1")["winner"] == entered) == (verdict == "keep")
    assert not club.get("notes") and len(club.get("members/1")["matches"]) == 1


def test_a_result_entered_by_mistake_does_not_end_the_match_at_the_table(club):
    box, _ = club.box(), club.start_event(TWO, terms=SHORT)
    booked(box)
    play_on(box, 8)
    club.enter("main.1.1")
    listen_until(box, lambda: box.service.screen.title == "Match called off")
    box.tell(Press(Key.PLAY, Player.A))
    club.confirm("events/1/clear", key="main.1.1", winner=1, loser=2)
    play_out(box)
    assert until(lambda: club.fixture("main.1.1")["score"]) == [1, 0]
    assert not club.get("notes")


@pytest.mark.parametrize("seated", [False, True])
def test_a_match_not_yet_begun_gives_way_to_the_next(club, seated):
    box, _ = club.box(), club.start_event(FOUR)
    booked(box)
    play_on(box, seated)
    ticket = box.table.ticket
    club.enter("main.1.1", forfeit=True)
    listen_until(box, lambda: box.table.phase is Phase.SEATING and box.table.ticket != ticket)
    assert club.overview["tables"][0]["match"]["key"] == "main.1.2"
    assert not club.get("notes")


def test_new_terms_reach_a_table_until_its_players_have_sat_down(club):
    def shorten(length):
        plan = club.get("events/1")["plan"]
        club.post("events/1/plan", plan=plan | {"terms": {"length": length}})

    box, _ = club.box(), club.start_event(TWO)
    booked(box)
    shorten(5)
    listen_until(box, lambda: box.service.screen.title == "Match to 5")
    box.act()
    until(lambda: club.overview["tables"][0]["state"] == "playing")
    shorten(3)
    assert club.fixture("main.1.1")["length"] == box.table.match.rules.length == 5


def test_a_friendly_match_is_left_alone(club):
    box = club.box()
    box.tell(BothPressed(Key.CUBE), BothPressed(Key.PLAY))
    listen_until(box, lambda: club.overview["tables"][0]["state"] == "in use")
    club.start_event(TWO)
    assert club.overview["tables"][0]["match"] is None and len(club.overview["next"]) == 1


def test_a_match_given_up_is_kept_and_called_again(club):
    box, _ = club.box(), club.start_event(TWO)
    booked(box)
    play_on(box, 10)
    choose(box, "New match")
    box.tell(Press(Key.PLAY, Player.B))
    booked(box)
    (note,) = club.get("notes")
    assert note["text"].endswith("ended with no winner.")
    assert club.get(f"records/{note['ticket']}")["games"][0]["steps"]


def test_a_call_reaches_the_director_once_even_through_a_cut(club):
    box, _ = club.box(), club.start_event(TWO)
    booked(box)
    box.wire.cut = True
    until(lambda: box.link.exchange is None)
    choose(box, "Call the director")
    box.listen()
    assert box.service.screen.title == "NO NETWORK"
    box.wire.cut = False
    listen_until(box, lambda: box.service.screen.text == "The director has been told")
    (note,) = club.get("notes")
    assert note["text"] == "Table 1 calls the director."
    club.post(f"notes/{note['id']}")
    play_on(box, 4)
    until(lambda: club.get("state")["boards"].get("1"))
    assert not club.get("notes")


def test_after_a_restore_the_tables_send_their_results_again(club):
    box, _ = club.box(), club.start_event(FOUR, terms=SHORT, consolation=False)
    booked(box)
    backup = club.client.get("backup").content
    for _ in range(2):
        booked(box)
        play_out(box)
    until(lambda: club.fixture("main.1.2")["winner"])
    before = [club.fixture(key)["winner"] for key in ("main.1.1", "main.1.2")]
    club.upload("restore", backup).raise_for_status()
    (note,) = listen_until(box, lambda: club.get("notes"))
    assert note["text"].endswith("a match called since the backup was made.")
    club.confirm(f"notes/{note['id']}", use_table=True)
    assert [club.fixture(key)["winner"] for key in ("main.1.1", "main.1.2")] == before
    assert club.fixture("main.1.2")["record"] and not club.get("notes")


def open_entry(box, label):
    """The link adds its entry to the pause menu once that is open."""
    box.tell(Press(Key.PAUSE))
    listen_until(box, lambda: label in [choice.label for choice in box.table.question.choices])
    pick(box, label)


def pick(box, label):
    while box.table.question.choices[box.table.dialogue.choice].label != label:
        box.tell(Press(Key.CUBE, Player.A))
    box.tell(Press(Key.PLAY, Player.A))
    box.listen()


def test_two_members_start_a_rated_match_at_a_box(club):
    box = club.box()
    club.upload("members/import", b"Ann\nBob\nCy\nDi")
    club.post("members/presence", players=[1, 2, 4])

    def start(*answers):
        listen_until(
            box, lambda: box.link.exchange and len(box.link.exchange.answer.members or ()) == 3
        )
        open_entry(box, "Rated match")
        assert [choice.label for choice in box.table.question.choices] == ["Ann", "Bob", "Di"]
        for answer in answers:
            pick(box, answer)
        booked(box)

    start("Ann", "Bob", "To 7")
    open_entry(box, "Cancel the match")
    listen_until(box, lambda: not box.table.ticket)
    start("Di", "Ann", "To 1")
    winner = play_out(box)
    (match,) = until(lambda: club.get("members/4")["matches"])
    assert (match["won"], match["length"], match["opponent"]) == (winner == "Di", 1, 1)
    assert match["record"] and match["rating"] != 1500
    assert len(club.get("events/1")["fixtures"]) == 1


@pytest.mark.parametrize("how", ["removed", "replaced"])
def test_a_box_that_is_dropped_while_calling_players_shows_its_code_again(club, how):
    box, _ = club.box(), club.start_event(TWO)
    booked(box)
    if how == "removed":
        club.post("tables/1/remove")
    else:
        spare = club.box("Spare", approve=False)
        body = {"code": until(lambda: spare.code), "name": "TABLE 1"}
        asked = club.post("tables/approve", **body)
        assert not asked["done"] and "has a box already" in asked["changes"][0]
        assert club.overview["tables"][0]["state"] == "called"
        club.confirm("tables/approve", **body)
        booked(spare)
    listen_until(box, lambda: box.service.screen.title.startswith("Code "))


def test_the_club_does_not_take_a_box_at_which_a_match_has_been_set_up(club):
    box = club.box()
    box.tell(SetUpMatch(MatchStarted(("North", "South"), Terms(length=7), score=(5, 4))))
    listen_until(box, lambda: club.overview["tables"][0]["state"] == "in use")
    club.start_event(TWO)
    box.listen()
    assert (box.table.match.score, club.overview["tables"][0]["match"]) == ((5, 4), None)


@pytest.mark.parametrize(("score", "kept"), [((0, 0), False), ((5, 4), True)])
def test_a_set_up_that_nobody_plays_gives_the_table_up_unless_it_has_a_score(club, score, kept):
    box = club.box()
    listen_until(box, lambda: not box.code)
    box.tell(SetUpMatch(MatchStarted(("North", "South"), Terms(length=7), score=score)))
    for _ in range(4 * 21 * 60):  # each is a quarter of a second
        box.listen()
    assert box.table.free != kept


@pytest.mark.parametrize("waited", [0, 550])
def test_the_club_shows_neither_board_nor_result_before_the_tables_delay(club, waited):
    (box := club.box()).service.set_delay(600)
    box.listen()
    box.tell(*[Tick()] * waited)
    club.start_event(TWO, terms=SHORT)
    booked(box)
    play_on(box, 6)
    listen_until(box, lambda: club.club.snapshot.calls[0].begun)
    assert club.club.reports[1].live is None
    winner = play_out(box)
    for _ in range(20):
        until(lambda was=box.link.exchange: box.listen() or box.link.exchange is not was)
    assert not club.club.snapshot.draw(1).event.outcomes
    box.tell(*[Tick()] * 550)  # ten minutes
    listen_until(box, lambda: club.club.snapshot.draw(1).finished)
    assert club.club.snapshot.names[club.club.snapshot.draw(1).event.outcomes[0].winner] == winner
