"""Telling that a match file is of some other game than standard backgammon."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from companion.errors import MatchFileError

_VARIANT = re.compile(
    r"""\b(?: (?:nack|hyper|long|dupli|tourne)[ -]?gammon(?:[ -]?[123]\b)? | backgammon\ ?\+\ ?\d
        | (?:long|crazy)\ nard\w* | acey[ -]?deuce?y | plakoto | fevga | gul\ ?bara | tapa\b
        | mahbusa | moultezim | khachapuri )""",
    re.I | re.X,
)
# As `; [Variation "Nackgammon"]`, or `;Game type: Backgammon +1`.
_FIELD = re.compile(
    r"""[;#\s[]*+(?P<key>variation|variant|game[ _]?(?:type|mode|variant)|game|rules|type)
        \s*+[:="][\s"]*+(?P<value>[^"\]]{1,60})""",
    re.I | re.X,
)
_ORDINARY = re.compile(
    r"""\b(?:backgammon|standard|normal|regular|classic|default|none|portes|tavla|short|nardy?
        |match|money|game|session|play|points?|unlimited|tournament|\d+)\b|\W""",
    re.I | re.X,
)
_PLAYERS = re.compile(r"[;\s[]*+player|.*:\s*+\d+\s*+$", re.I)


@dataclass(frozen=True)
class Variant:
    """One that is not `declared` is only mentioned, perhaps in the name of an event."""

    line: int
    name: str
    declared: bool

    @property
    def refusal(self) -> MatchFileError:
        return MatchFileError(
            self.line, f"this is {self.name}, and only standard backgammon is read"
        )


def _ordinary(words: str) -> bool:
    return not _ORDINARY.sub("", words)


def _mentions(text: str) -> Iterator[Variant]:
    for number, whole in enumerate(text.split("\n"), 1):
        named, field = _VARIANT.search(whole), _FIELD.match(whole)
        key, value = (field["key"].lower(), field["value"]) if field else ("", whole)
        stated = key in ("variation", "variant")
        if named and not _PLAYERS.match(whole[:200]):
            yield Variant(number, named[0], stated or _ordinary(_VARIANT.sub("", value)))
        elif (stated or key.endswith(("type", "mode", "variant"))) and not _ordinary(value):
            yield Variant(number, value.strip(), stated)


def find_variant(text: str) -> Variant | None:
    """The variant that the text declares, or else the first that it mentions."""
    return max(_mentions(text), key=lambda variant: variant.declared, default=None)
