"""Taking in a table's finished match: once, and never over the director's word."""

from __future__ import annotations

from collections.abc import Sequence

from companion.club.consequences import told
from companion.club.directing import Directed, Proposal
from companion.club.event import Outcome
from companion.club.messages import Booking, Delivery
from companion.club.plan import ClubError
from companion.club.store import ClubTable, NotFound, Store, Ticket
from companion.rules.match import Match


class NotYours(ClubError):
    pass


def is_wanted(store: Store, table: ClubTable, number: str) -> bool:
    ticket = store.ticket(number)
    ours = ticket.table == table.id if ticket else number.startswith(f"{store.club_id}-")
    return ours and not store.has_record(number)


def _outcome(ticket: Ticket, match: Match) -> Outcome | None:
    """None unless the match that was booked was played to its end."""
    booking, winner = ticket.booking, match.winner
    booked = {*match.names} == {*booking.names} and match.rules.length == ticket.length
    if winner is None or not booked or match.score[winner.other] >= match.rules.length:
        return None
    first, second = ticket.pair[:: 1 if match.names[winner] == booking.names[0] else -1]
    score = match.rules.length, match.score[winner.other]
    return Outcome(ticket.key, first, second, match.rules.length, score=score)


def _enter(store: Store, event: int, outcome: Outcome, confirmed: Sequence[str] | None) -> Proposal:
    return Directed(store, event, confirmed).result(
        outcome.key, outcome.winner, outcome.loser, outcome.score, length=outcome.length
    )


def _conflict(store: Store, ticket: Ticket, outcome: Outcome) -> str | None:
    """What the club holds instead. Raises NotFound if the draw has no place for the result."""
    draw, names = store.draw(ticket.event), store.names()
    if held := draw.event.outcome(ticket.key, *ticket.pair):
        same_score = held.score is None or outcome.score == (held.length, held.score[1])
        agrees = held.winner == outcome.winner and same_score and not held.forfeit
        return None if agrees else told(held, names)
    fixture = draw.fixtures.get(ticket.key)
    if fixture is None or {*fixture.players} != {*ticket.pair}:
        raise NotFound("the draw has changed")
    return f"a walkover for {names[outcome.loser]}" if fixture.winner == outcome.loser else None


def deliver(store: Store, table: ClubTable, delivery: Delivery) -> None:
    number, match = delivery.ticket, delivery.match
    if not is_wanted(store, table, number):
        if store.has_record(number) and (
            (ticket := store.ticket(number)) is None or ticket.table == table.id
        ):
            return
        raise NotYours("that match was not given to this table")
    store.add_record(number, match)
    store.release(number)
    if not match.games:
        return
    played = "{} reports {} {}-{} {}".format(
        table.name, match.names[0][:40], *match.score, match.names[1][:40]
    )
    ticket = store.ticket(number)
    if ticket is None:
        text = f"{played}, a match called since the backup was made."
        store.add_note(number, "notice" if match.winner is None else "conflict", text, number)
    elif (outcome := _outcome(ticket, match)) is None:
        store.add_note(number, "notice", f"{played}, ended with no winner.", number)
    else:
        try:
            if held := _conflict(store, ticket, outcome):
                store.add_note(number, "conflict", f"{played}, but the draw has {held}.", number)
            elif not (proposal := _enter(store, ticket.event, outcome, None)).done:
                _enter(store, ticket.event, outcome, proposal.changes)  # only the score is new
        except NotFound:
            store.add_note(number, "notice", f"{played}, a match no longer in the draw.", number)


def _adopted(store: Store, number: str) -> Ticket:
    """A ticket for a record that has none, since a restore went back to before it was called."""
    match, names = store.record(number), store.names()
    for event, draw in store.draws(finished_too=False).items():
        for fixture in draw.due:
            one, other = pair = fixture.pair or (0, 0)
            if {names[one], names[other]} == {*match.names}:
                terms: dict[str, str | int] = {"length": match.rules.length}
                called = names[one], names[other]
                booking = Booking(ticket=number, names=called, match=terms, clock={})
                store.add_ticket(
                    ticket := Ticket(number, 0, event, fixture.key, pair, True, booking)
                )
                store.release(number)
                return ticket
    raise ClubError("those two are not due to meet: enter the results before theirs first")


def settle(store: Store, number: int, use_table: bool, confirmed: Sequence[str] | None) -> Proposal:
    """Close a note; for a conflict, perhaps by taking the table's result."""
    note = next((note for note in store.notes() if note.id == number), None)
    proposal = Proposal(True, [])
    if note and use_table:
        ticket = None
        if note.kind == "conflict":
            ticket = store.ticket(note.ticket) or _adopted(store, note.ticket)
        if not ticket or not (outcome := _outcome(ticket, store.record(ticket.id))):
            raise ClubError("that note has no result to use")
        proposal = _enter(store, ticket.event, outcome, confirmed)
    if proposal.done:
        store.close_note(number)
    return proposal
