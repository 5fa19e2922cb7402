"""The words on the page's buttons."""

from __future__ import annotations

from companion.referee.dialogue.events import Action
from companion.referee.dialogue.taps import at_stake, offered
from companion.referee.inputs import Deed, Tap
from companion.referee.table import Table
from companion.web.table.models import ActionView

_LABELS = {
    Deed.ENTER_ROLL: "Enter the roll",
    Deed.SIT: "This side",
    Deed.START_ANYWAY: "Start anyway",
    Deed.IT_COUNTS: "It counts",
    Deed.GO_ON: "Go on unseen",
    Deed.ALLOW: "Let it stand",
    Deed.OVERRULE: "It was legal",
    Deed.CORRECT: "Correct it",
    Deed.REFUSE: "Play on",
}
_EXPECTED = Deed.ROLL, Deed.DONE, Deed.TAKE, Deed.ACCEPT, Deed.CONFIRM, Deed.AGREE, Deed.SIT


def _to_confirm(table: Table, tap: Tap) -> str | None:
    if tap.player is None:
        choices = table.question.choices if table.question else ()
        ends = any(c.label == tap.option and c.action is Action.SHUT_DOWN for c in choices)
        return "The match is saved, and the box switches off." if ends else None
    name, value = table.name(tap.player), table.cube.value
    return {
        Deed.DOUBLE: f"{name} doubles to {value * 2}.",
        Deed.PASS: f"{name} passes, and loses {value} point{'s' * (value > 1)}.",
        Deed.REDOUBLE: f"{name} takes, and doubles again at once.",
    }.get(tap.deed)


def _label(tap: Tap) -> str:
    if tap.deed is Deed.CHOOSE:
        return tap.option
    return _LABELS.get(tap.deed) or (tap.option if tap.deed is Deed.REDOUBLE else tap.deed).title()


def actions(table: Table) -> list[ActionView]:
    """With real dice, only a clock needs the buttons."""
    by_buttons = table.real_dice is None or table.clock is not None
    return [
        {
            "deed": tap.deed,
            "player": tap.player,
            "option": tap.option,
            "stake": at_stake(table),
            "label": _label(tap),
            "main": tap.deed in _EXPECTED
            and (by_buttons or tap.deed not in (Deed.DONE, Deed.TAKE)),
            "to_confirm": _to_confirm(table, tap),
        }
        for tap in offered(table)
    ]
