"""What reaches the referee from the page and from the club, as a recording holds it."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter

from companion.referee import inputs
from companion.referee.dialogue import events
from companion.referee.match import facts
from companion.rules.position import BAR, CHECKERS
from companion.storage.old_events import with_todays_terms

# These names and their classes' fields are part of the recording's format.
_KINDS: dict[str, type[inputs.Input]] = {
    "tap": inputs.Tap,
    "settle": inputs.Settle,
    "rewind": inputs.Rewind,
    "position": inputs.SetPosition,
    "clock": inputs.SetClock,
    "roll": inputs.SetRoll,
    "end-match": inputs.EndMatch,
    "new-match": inputs.SetUpMatch,
    "booking": facts.Booked,
    "called-off": inputs.CalledOff,
    "notice": events.Noticed,
    "question": events.Asked,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def written(event: inputs.Input) -> dict[str, Any] | None:
    """None for what a replay works out for itself, from the pictures, the buttons and the time."""
    if (name := _NAMES.get(type(event))) is None:
        return None
    return {"kind": name, **TypeAdapter(type(event)).dump_python(event, mode="json")}


def read_act(values: object) -> inputs.Input:
    """Raises ValueError."""
    kind = _KINDS.get(str(values.get("kind"))) if isinstance(values, dict) else None
    if kind is None:
        raise ValueError(f"its kind must be one of {', '.join(_KINDS)}")
    act: inputs.Input = TypeAdapter(kind).validate_python(with_todays_terms(values))
    if isinstance(act, inputs.SetPosition):
        sides = act.position.mover, act.position.opponent
        if any(len(side) != BAR + 1 or min(side) < 0 or sum(side) != CHECKERS for side in sides):
            raise ValueError(f"each side has {BAR + 1} counts, which add up to {CHECKERS}")
    if isinstance(act, events.Asked) and not 0 <= act.first < len(act.choices):
        raise ValueError("a question needs its choices")
    return act
