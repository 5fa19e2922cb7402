"""Taking in a table's finished match: once, and never over the director's word."""

from __future__ import annotations

import datetime
from collections.abc import Sequence

from companion.club.messages import Booking, Delivery
from companion.club.server import friendlies, seating
from companion.club.server.event_editor import EventEditor
from companion.club.server.proposal import Proposal
from companion.club.server.rows import THE_BOX, Claim, ClubTable, Ticket
from companion.club.server.store import Store
from companion.club.tournament.consequences import describe_outcome
from companion.club.tournament.event import Outcome
from companion.errors import ClubError, NotFoundError, NotYoursError
from companion.rules.match import Match


def _may_deliver(store: Store, table: ClubTable, number: str) -> bool:
    """A box that was removed and approved again has a new number. The director decides on it."""
    if (ticket := store.ticket(number)) is None:
        return number.startswith(f"{store.club_id}-")
    return ticket.table == table.id or ticket.table not in store.tables()


def is_wanted(store: Store, table: ClubTable, number: str) -> bool:
    return _may_deliver(store, table, number) and not store.has_record(number)


def _outcome(ticket: Ticket, match: Match) -> Outcome | None:
    """None unless the match that was booked was played to its end."""
    booking, winner = ticket.booking, match.winner
    booked = {*match.names} == {*booking.names} and match.rules.length == ticket.length
    if winner is None or not booked or match.score[winner.other] >= match.rules.length:
        return None
    first, second = ticket.pair[:: 1 if match.names[winner] == booking.names[0] else -1]
    score = match.rules.length, match.score[winner.other]
    date = datetime.date.fromtimestamp(ticket.called_at) if ticket.called_at else None
    return Outcome(ticket.key, first, second, match.rules.length, score=score, date=date)


def _conflict(store: Store, ticket: Ticket, outcome: Outcome) -> str | None:
    """What the club holds instead. Raises NotFound if the draw has no place for the result."""
    draw, names = store.draw(ticket.event), store.names()
    if held := draw.event.outcome(ticket.key, *ticket.pair):
        same_score = held.score is None or outcome.score == (held.length, held.score[1])
        agrees = held.winner == outcome.winner and same_score and not held.forfeit
        return None if agrees else describe_outcome(held, names)
    fixture = draw.fixtures.get(ticket.key)
    if fixture is None or not fixture.is_between(ticket.pair):
        raise NotFoundError("that match is no longer in the draw")
    return f"a walkover for {names[outcome.loser]}" if fixture.winner == outcome.loser else None


def _take_result(
    store: Store, table: ClubTable, number: str, match: Match
) -> tuple[str, str] | None:
    """Or else the kind and the ending of a note for the director."""
    ticket = store.ticket(number)
    if match.winner is None:
        return "notice", "ended with no winner"
    if ticket is None:
        return "conflict", "a match called since the backup was made"
    if (outcome := _outcome(ticket, match)) is None:
        return "notice", "which is not the match that was called"
    if ticket.table != table.id:
        return "conflict", "a match of a table that was removed"
    try:
        if held := _conflict(store, ticket, outcome):
            return "conflict", f"but the draw has {held}"
        if match.rests_on_a_guess:
            return "guess", "but the box had to guess part of that, and nobody has confirmed it"
        EventEditor(store, ticket.event).agreed_result(outcome)
    except ClubError as error:
        return "notice", f"but {error}"
    return None


def follow_guesses(store: Store) -> None:
    """A guess's note stays until its match has a result. Meanwhile the players' phones offer it."""
    open_guesses = set()
    for note in (note for note in store.notes() if note.kind == "guess"):
        ticket = store.ticket(note.ticket)
        draw = store.draws().get(ticket.event) if ticket else None
        if not (ticket and draw) or draw.event.outcome(ticket.key, *ticket.pair):
            store.close_note(note.id)
            continue
        open_guesses.add(match := (ticket.event, ticket.key))
        if seating.is_due(store.draws(), ticket) and match not in store.claims():
            guess = _outcome(ticket, store.record(ticket.id))
            assert guess and guess.score
            result = guess.winner, guess.loser, guess.length, guess.score[1]
            day = guess.date.toordinal() if guess.date else None
            store.put_claim(Claim(*match, THE_BOX, *result, day=day))
    for match, claim in store.claims().items():
        if claim.member == THE_BOX and match not in open_guesses:
            store.remove_claim(claim)


def deliver(store: Store, table: ClubTable, delivery: Delivery) -> None:
    """The record is kept, whatever becomes of its result."""
    number, match = delivery.ticket, delivery.match
    if not _may_deliver(store, table, number):
        raise NotYoursError("that match was not given to this table")
    if store.has_record(number):
        return
    store.add_record(number, match)
    if match.winner is None and (ticket := store.ticket(number)) and ticket.booking.friendly:
        friendlies.drop(store, ticket.event, ticket.key)  # nobody needs it played again
    elif match.games and (trouble := _take_result(store, table, number, match)):
        (one, other), (left, right) = match.names, match.score
        text = f"{table.name} reports {one:.40} {left}-{right} {other:.40}, {trouble[1]}."
        named = {name: player for player, name in store.names().items()}
        if ticket := store.ticket(number):  # a team is no member
            named |= dict(zip(ticket.booking.names, ticket.pair, strict=True))
        pair = (named.get(one, 0), named.get(other, 0)) if trouble[0] != "notice" else (0, 0)
        store.add_note(number, trouble[0], text, number, pair)
    store.release(number)


def _adopted(store: Store, number: str) -> Ticket:
    """A ticket for a record that has none, since a restore went back to before it was called."""
    match, names = store.record(number), store.names()
    title, terms = dict(match.tags).get("Event"), {"length": match.rules.length}
    for event, draw in reversed([*store.draws().items()]):
        for fixture in draw.fixtures.values():
            if not (pair := fixture.pair) or draw.full_title(fixture) != title:
                continue
            if {*(called := (names[pair[0]], names[pair[1]]))} == {*match.names}:
                booking = Booking(ticket=number, names=called, match={**terms}, clock={})
                ticket = Ticket(number, 0, event, fixture.key, pair, True, booking)
                store.add_ticket(ticket)
                store.release(number)
                store.reread_recorded(event)
                return ticket
    raise ClubError("the draw has no such match: enter the results before it first")


def settle(store: Store, number: int, use_table: bool, confirmed: Sequence[str] | None) -> Proposal:
    """Close a note; for a conflict or a guess, perhaps by taking the table's result."""
    note = next((note for note in store.notes() if note.id == number), None)
    proposal = Proposal(True, [])
    if note and use_table:
        ticket = None
        if note.kind in ("conflict", "guess"):
            ticket = store.ticket(note.ticket) or _adopted(store, note.ticket)
        if not ticket or not (outcome := _outcome(ticket, store.record(ticket.id))):
            raise ClubError("that note has no result to use")
        proposal = EventEditor(store, ticket.event, confirmed).result(
            outcome.key,
            outcome.winner,
            outcome.loser,
            outcome.score,
            length=outcome.length,
            date=outcome.date,
        )
    if proposal.done:
        store.close_note(number)
    return proposal
