"""Fitting players' names into the room that a line has."""

from __future__ import annotations

_SHORTEST = 4


def shortened(name: str, other: str, room: int) -> str:
    """As much of the name as fits, in whole words where it can be, and unlike the other's."""
    if len(name) <= room:
        return name
    first, *rest = name.split()
    ways = [" ".join([first, *rest[:kept]]) for kept in range(len(rest) - 1, 0, -1)]
    ways += [f"{first} {rest[-1][0]}", first] if rest and len(first) > 2 else []
    theirs = other, f"{other.partition(' ')[0]} {other.rpartition(' ')[2][:1]}"
    for way in (*ways, name[:room].rstrip()):
        if len(way) <= room and (name == other or not any(t.startswith(way) for t in theirs)):
            return way
    # Namesakes differ only near the end.
    same = sum(name[:end] == other[:end] for end in range(1, len(name) + 1))
    ending = name[name.rfind(" ", 0, same + 1) + 1 :].strip("()")
    ending = ending if ending[: room // 2] not in other else name[same:]
    ending = ending[: max(room // 2, room - len(first) - 1)]
    return f"{first[: room - len(ending) - 1]} {ending}".strip()


def fitted(line: str, names: tuple[str, str] | None, room: int) -> str:
    """The line with a name in it shortened, if that is what it takes to fit."""
    for name in sorted(names or (), key=len, reverse=True):
        if len(line) > room and names and name in line:
            left = max(room - len(line) + len(name), _SHORTEST)
            line = line.replace(name, shortened(name, names[name == names[0]], left), 1)
    return line


def side_by_side(names: tuple[str, str], room: int) -> tuple[str, str]:
    """The two names in so many letters together. A short one leaves the other more."""
    left, right = (
        shortened(name, other, max(room // 2, room - len(other)))
        for name, other in (names, names[::-1])
    )
    return left, right
