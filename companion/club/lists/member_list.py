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
_GROUPS = (
    "juniors?|seniors?|veterans|youth|students|ladies|women|men|beginners|intermediates?|advanced"
    "|guests|visitors|reserves|committee|officers|waiting list|others|left|resigned|deceased"
    "|new|former|past|ex|honorary|life|full|social|associate|current|(in)?active|lapsed|expired"
    "|retired|(un)?paid|(un)?rated|provisional|(division|group|section|league|pool) \\w{1,3}"
    "|jugend|gaste|(in)?aktive?|passive?|ehemalige|ehrenmitglieder|anciens|invites|oud-leden"
)
_SECTION = re.compile(rf"\W*(({_GROUPS})([ -](members|players|mitglieder|membres))?)\W*(\d+\W*)?")
# Of the club's own list of members, whose ratings include the club's results.
_OWN_EXPORT = "rating", "experience", "last played"
_COUNT = re.compile(r"\d+ (members|players|mitglieder|spieler|membres|joueurs|leden)\b.*")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\b(19|20)\d\d\b"
_REMARK = re.compile(
    rf"\d+ [^\W\d].*|.*(:|=|@|www\.|{_DATE}).*|[*(\u2020].*|(\S+ ){{6,}}.*|(page|seite) \d.*"
    r"|((last )?updated|printed|exported|generated|as of|end of)\b.*"
)


@dataclass(frozen=True)
class Listed:
    """None is what the list does not say. A `current` rating is one that this club worked out."""

    name: str
    points: float | None
    experience: int | None
    federation: str
    current: bool = False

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
        return 0 if least == 0 and cell.startswith("0") else None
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


def _listed(line: int, cells: dict[Column, str], current: bool) -> Listed:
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
    experience = None if played is None else round(played)
    return Listed(name, points, experience, federation * filled(federation), current)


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


def _is_section(layout: Layout, row: Row) -> bool:
    """With a rating or a first name beside it, a word such as Senior is someone's name."""
    used = [cell for at, cell in enumerate(row.cells) if cell and at in layout.columns.values()]
    first, *others = map(plain, used or filter(None, row.cells))
    counted = all(re.fullmatch(r"\W*\d{0,2}\W*", cell) for cell in others)
    return first.endswith(":") or (counted and bool(_SECTION.fullmatch(first)))


def _headings_among_names(layout: Layout, taken: set[int]) -> set[int]:
    """Any other title has only its shape to tell it: alone among full rows, and unlike a name."""
    rows = [row for row in layout.rows if row.line not in taken]
    lone = [row for row in rows if sum(map(bool, row.cells)) == 1]
    full = [row for row in rows if sum(map(bool, row.cells)) > 1]
    names = [
        _name({c: r.cells[at] for c, at in layout.columns.items() if r.cells[at:]}) for r in full
    ]
    usual, lines, found = {*map(_shape, names)}, {row.line for row in layout.rows}, set()
    spaced = sum(row.line - 1 not in lines for row in full[1:]) > len(full) / 2
    for row in lone if len(full) >= max(2, 2 * len(lone)) else ():
        text = "".join(row.cells)
        if row is rows[-1] or _shape(text) in {"name", *usual}:
            continue
        if (row is not rows[0] and row.line - 1 not in lines and not spaced) or text.isupper():
            found.add(row.line)
        else:
            raise ClubError(
                f"line {row.line}: {text!r:.30} may be a heading or a player: "
                "end a heading with a colon, or give a player a rating"
            )
    return found


def _shape(text: str) -> str:
    *others, last = text.split() or [""]
    shapes = {
        "dated": re.search(_DATE, text),
        "capitals": text.isupper(),
        "one word": not others,
        "sentence": last.islower(),
    }
    return next((shape for shape, fits in shapes.items() if fits), "name")


def _remarks(layout: Layout) -> set[int]:
    """The lines of totals, of titles among the names, and of notes above and below them."""
    rows = layout.rows
    firsts = {row.line: plain(next(filter(None, row.cells))) for row in rows}
    found = {line for line, first in firsts.items() if _TOTAL.fullmatch(first)}
    found |= {row.line for row in rows if _is_section(layout, row)}
    gap = next((row.line for above, row in pairwise(rows) if row.line > above.line + 1), None)
    for from_below in (True,) if layout.headings else (True, False):
        for row in (row for row in rows[:: -1 if from_below else 1] if row.line not in found):
            if not _is_note(layout, row, gap is not None and (row.line >= gap) == from_below):
                break
            found.add(row.line)
    return found | _headings_among_names(layout, found)


def read_members(layout: Layout) -> MemberList:
    """Raises ClubError, naming the line, unless the whole list can be used."""
    columns, headings, remarks = layout.columns, layout.headings, _remarks(layout)
    if not columns.keys() & NAMES:
        raise ClubError("the list has several columns: head the one with names Name, or choose it")
    found: dict[tuple[str, ...], Listed] = {}
    repeated, skipped, words = set(), [], [*map(plain, headings)]
    played_at = words.index(_OWN_EXPORT[-1]) if {*words}.issuperset(_OWN_EXPORT) else layout.width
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
        found.setdefault(whole, _listed(line, cells, current=any(row[played_at:][:1])))
    if not 0 < len(found) <= MOST_MEMBERS:
        raise ClubError(f"the list has {len(found)} names, and may have 1 to {MOST_MEMBERS}")
    members = list(found.values())
    uses = Counter(same_name(member.name) for member in members)
    namesakes = {member.name for member in members if uses[same_name(member.name)] > 1}
    titles = dict(enumerate(headings))
    for at in layout.years:
        titles[at] = f"{titles.get(at) or f'column {at + 1}'} (it looks like years)"
    unused = [title for at, title in titles.items() if title and at not in columns.values()]
    return MemberList(members, unused, sorted(repeated), sorted(namesakes), skipped)
