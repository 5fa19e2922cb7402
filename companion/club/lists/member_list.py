"""The people in a list."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from companion.club.lists.cells import Row
from companion.club.lists.layout import NAMES, Column, Layout, filled
from companion.club.names import plain, same_name
from companion.club.tournament.ratings import FIRST_RATING, Rating
from companion.errors import ClubError
from companion.settings import LONGEST_NAME
from companion.text import one_line

MOST_MEMBERS, LONGEST_FEDERATION_NUMBER = 5000, 20
LOWEST_RATING, HIGHEST_RATING, MOST_EXPERIENCE = 100, 4000, 10**6
_SUM = (
    "(grand |sub|club )?(totals?|totaal|totale|sum|summe|gesamt|count|anzahl|averages?|avg|mean"
    "|median|highest|lowest|mittelwert|durchschnitt|moyenne|gemiddelde|итого|всего|toplam|razem|celkem)"
    "( (of )?(members|players|ratings?))?"
)
_TOTAL = re.compile(rf"({_SUM}|(number|no\.) of \w+)\W*[\d.,]*")
_SECTION = re.compile(r".*:|juniors|seniors|guests|visitors|(new|former|past|honorary) members")
_COUNT = re.compile(r"\d+ (members|players|mitglieder|spieler|membres|joueurs|leden)\b.*")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\b(19|20)\d\d\b"
_REMARK = re.compile(
    rf"\d+ [^\W\d].*|.*(:|=|@|www\.|{_DATE}).*|[*(\u2020].*|(\S+ ){{6,}}.*|(page|seite) \d.*"
    r"|((last )?updated|printed|exported|generated|as of|end of)\b.*"
)


@dataclass(frozen=True)
class Listed:
    """None is what the list does not say."""

    name: str
    points: float | None
    experience: int | None
    federation: str

    @property
    def rating(self) -> Rating:
        return Rating(self.points or FIRST_RATING, self.experience or 0)


@dataclass(frozen=True)
class MemberList:
    """`unused` are the headings of the columns, and `skipped` the rows, that were passed over.

    A row that is `repeated` whole counts once. `namesakes` share a name and differ elsewhere.
    """

    members: list[Listed]
    unused: list[str]
    repeated: list[str]
    namesakes: list[str]
    skipped: list[str]


def _number(cell: str, what: str, line: int, least: int, most: int) -> float | None:
    if not filled(cell):
        return None
    thousands = r"^(\d)" if what == "rating" else r"^(\d{1,3})"  # so 1.523 is no low rating
    # Clubs mark a provisional rating in many ways.
    digits = re.sub(r"[ ']|(?<=\d) ?([*?p]|\(\D*\)|prov\w*\.?)$", "", same_name(cell))
    digits = re.sub(thousands + r"[.,](\d{3})(?=$|[.,]\d)", r"\1\2", digits)
    try:
        if least <= (number := float(digits.replace(",", "."))) <= most:
            return number
    except ValueError:
        pass
    raise ClubError(f"line {line}: the {what} {cell!r:.30} is no number from {least} to {most}")


def _name(cells: dict[Column, str]) -> str:
    last, _, first = cells.get(Column.REVERSED, "").partition(",")
    parts = (cells.get(column, "") for column in (Column.FIRST, Column.PARTICLE, Column.LAST))
    return cells.get(Column.NAME) or one_line(f"{first} {last}") or one_line(" ".join(parts))


def _listed(line: int, cells: dict[Column, str]) -> Listed:
    if not (name := _name(cells)):
        raise ClubError(f"line {line} has a rating but no name")
    if len(name) > LONGEST_NAME:
        raise ClubError(f"line {line}: a name has at most {LONGEST_NAME} characters")
    if "\ufffd" in name:
        raise ClubError(f"line {line} has a letter that cannot be read: save it as CSV UTF-8")
    if len(federation := cells.get(Column.FEDERATION, "")) > LONGEST_FEDERATION_NUMBER:
        most = LONGEST_FEDERATION_NUMBER
        raise ClubError(f"line {line}: a federation number has at most {most} characters")
    points = _number(cells.get(Column.RATING, ""), "rating", line, LOWEST_RATING, HIGHEST_RATING)
    played = _number(cells.get(Column.EXPERIENCE, ""), "experience", line, 0, MOST_EXPERIENCE)
    return Listed(name, points, round(played) if played else None, federation * filled(federation))


def _is_note(layout: Layout, row: Row, set_apart: bool) -> bool:
    first, *others = map(plain, filter(None, row.cells))
    at = layout.columns.get(Column.RATING, layout.width)
    rated = any(re.fullmatch(r"[\d.,' ]+", cell) for cell in row.cells[at : at + 1])
    alone = set_apart or (layout.width > 1 and not others)
    words = next(filter(None, row.cells)).split()
    sentence = set_apart and not others and words[0].istitle() and words[-1].islower()
    return bool(
        _COUNT.fullmatch(first) or (alone and not rated and (sentence or _REMARK.fullmatch(first)))
    )


def _remarks(layout: Layout) -> set[int]:
    """The lines of totals, of titles among the names, and of notes above and below them."""
    rows = layout.rows
    firsts = {row.line: plain(next(filter(None, row.cells))) for row in rows}
    found = {
        line
        for line, first in firsts.items()
        if _TOTAL.fullmatch(first) or _SECTION.fullmatch(first)
    }
    gap = next((row.line for above, row in pairwise(rows) if row.line > above.line + 1), None)
    for from_below in (True,) if layout.headings else (True, False):
        for row in (row for row in rows[:: -1 if from_below else 1] if row.line not in found):
            if not _is_note(layout, row, gap is not None and (row.line >= gap) == from_below):
                break
            found.add(row.line)
    return found


def read_members(layout: Layout) -> MemberList:
    """Raises ClubError, naming the line, unless the whole list can be used."""
    columns, headings, remarks = layout.columns, layout.headings, _remarks(layout)
    if not columns.keys() & NAMES:
        raise ClubError("the list has several columns: head the one with names Name, or choose it")
    found: dict[tuple[str, ...], Listed] = {}
    repeated, skipped = set(), []
    for line, row in layout.rows:
        cells = {column: row[at] for column, at in columns.items() if at < len(row)}
        if row == headings:
            continue
        if line in remarks or not any(cells.values()):
            skipped.append(f"line {line}: {' '.join(filter(None, row)):.60}")
            continue
        if headings and any(row[len(headings) :]):
            raise ClubError(f"line {line} has more columns than the headings: quote its commas")
        whole = tuple(f"{at} {same_name(cell)}" for at, cell in enumerate(row) if filled(cell))
        if whole in found:
            repeated.add(found[whole].name)
        found.setdefault(whole, _listed(line, cells))
    if not 0 < len(found) <= MOST_MEMBERS:
        raise ClubError(f"the list has {len(found)} names, and may have 1 to {MOST_MEMBERS}")
    members = list(found.values())
    uses = Counter(same_name(member.name) for member in members)
    namesakes = {member.name for member in members if uses[same_name(member.name)] > 1}
    unused = [cell for at, cell in enumerate(headings) if cell and at not in columns.values()]
    return MemberList(members, unused, sorted(repeated), sorted(namesakes), skipped)
