"""People's names: comparing, sorting and shortening them, and telling namesakes apart."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from companion.club.tournament.teams import is_team, people
from companion.settings import LONGEST_NAME

# The letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})


def same_name(name: str) -> str:
    """Equal for names that differ only in case, in their apostrophes or in how they are encoded."""
    return unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'")


def plain(text: str) -> str:
    """In lower case, with no accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN)


@lru_cache(maxsize=8192)
def alphabetical(name: str) -> tuple[str, str]:
    """A sort key that puts Émile among the Es, and Table 2 before Table 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), plain(name)), name


def _with(name: str, mark: object, most: int) -> str:
    ending = f" ({mark})"
    return name[: most - len(ending)].rstrip() + ending


def distinct(people: Mapping[int, tuple[str, str]]) -> dict[int, str]:
    """From each one's name and tag. Those whom that does not tell apart get their numbers."""
    found = {
        n: _with(name, tag, LONGEST_NAME) if tag else name for n, (name, tag) in people.items()
    }
    while True:
        uses = Counter(map(same_name, found.values()))
        if not (shared := [n for n, name in found.items() if uses[same_name(name)] > 1]):
            return found
        found |= {n: _with(people[n][0], f"no. {n}", LONGEST_NAME) for n in shared}


def _short_forms(name: str, number: int, most: int) -> Iterator[str]:
    """The likeliest to be recognised first. The last is nobody else's."""
    base, _, tag = name.removesuffix(")").rpartition(" (") if name[-1] == ")" else (name, "", "")
    first, *others = (base or name).split(" ")
    last = others[-1] if others else ""
    if len(name) <= most:
        yield name
    elif tag and base:
        yield _with(f"{first[0]}. {last}" if last else first, tag.removeprefix("no. ")[:6], most)
    else:
        forms = [f"{first[:count]}. {last}" for count in range(1, len(first) - 1)]
        forms += [f"{first} {last[:count]}." for count in range(1, len(last))]
        yield from (form for form in forms if last and "," not in name and len(form) <= most)
        yield f"{name[: most - 1]}…"
    yield _with(name, f"#{number}", most)


def shortened(names: Mapping[int, str], most: int) -> dict[int, str]:
    """Each of at most that many characters, and no two alike."""
    forms = {number: [*_short_forms(name, number, most)] for number, name in names.items()}
    while True:
        uses = Counter(same_name(left[0]) for left in forms.values())
        shared = [left for left in forms.values() if uses[same_name(left[0])] > 1 and left[1:]]
        if not shared:
            return {number: left[0] for number, left in forms.items()}
        for left in shared:
            del left[0]


class Names(dict[int, str]):
    """The members'. It also knows any team of two of them, within the length of a name."""

    @cached_property
    def _short(self) -> dict[int, str]:
        return shortened(self, (LONGEST_NAME - len(" & ")) // 2)

    def __missing__(self, entrant: int) -> str:
        if not is_team(entrant):
            raise KeyError(entrant)
        both = sorted(people(entrant))
        whole = " & ".join(self[member] for member in both)
        return whole if len(whole) <= LONGEST_NAME else " & ".join(self._short[m] for m in both)
