"""When the club's clock jumps, what was dated by it tonight moves with it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Self

from companion.club.server.presence import night_of
from companion.club.server.store import Store
from companion.club.tournament.event import Event, Outcome


@dataclass(frozen=True)
class Earlier:
    """What was stored before the server started: the last event, result and call, and check-ins.

    A clock that has stood still since then takes all that for tonight's, and it is not.
    """

    event: int = 0
    result: int = 0
    ticket: int = 0
    check_ins: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, store: Store) -> Self:
        events = max(store.draws(), default=0)
        return cls(events, store.last_order(), store.last_ticket(), store.check_in_times())


def redate(store: Store, seconds: float, earlier: Earlier) -> None:
    """The store's clock is about to jump by so much."""
    dates = dict(zip(night_of(now := store.clock()), night_of(now + seconds), strict=True))

    def moved(outcome: Outcome) -> Outcome:
        if outcome.order > earlier.result and outcome.date and outcome.date in dates:
            return replace(outcome, date=dates[outcome.date])
        return outcome

    def redated(number: int, event: Event) -> Event:
        plan = event.plan
        # Start times were typed for a day that the director meant.
        if number > earlier.event and plan.date in dates and not plan.times:
            plan = plan.model_copy(update={"date": dates[plan.date]})
        return replace(event, plan=plan, outcomes=tuple(map(moved, event.outcomes)))

    for number, draw in store.draws().items():
        if (event := redated(number, draw.event)) != draw.event:
            store.put_event(number, event)
            store.rewrite_acts(number, redated)
    store.move_calls(seconds, after=earlier.ticket)
    for member, at in store.check_in_times().items():
        if at and (seconds < 0 or at != earlier.check_ins.get(member)):
            store.move_check_in(member, at + seconds)
