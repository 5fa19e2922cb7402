"""Reading a list of players as spreadsheets save it, and writing CSV that they show as text."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from companion.club.tournament.ratings import FIRST_RATING, Rating
from companion.errors import ClubError
from companion.settings import LONGEST_NAME
from companion.text import one_line

MOST_BYTES, MOST_MEMBERS = 1_000_000, 5000
LOWEST_RATING, HIGHEST_RATING, MOST_EXPERIENCE = 100, 4000, 10**6
# Each column's headings, the surest first.
_HEADINGS = {
    "name": (
        r"(full|players?|members?)?names?|naam|navn|namn|nom|nome|nombre",
        r"players?|entrants?|participants?|spieler|joueurs?|jugador",
        r"members?",
    ),
    "first": (r"first(names?)?|givenname|forename|vorname|prenom|voornaam",),
    "last": (r"last(name)?|surname|familyname|nachname|achternaam|apellidos?|cognome",),
    "rating": (r"(fibs|club|current|elo)?(rating|elo)|fibs|wertung",),
    "experience": (r"exp|experience|erfahrung",),
}
_HEADING_WITHIN = 30  # rows
_BLANK = re.compile(r"[-\u2013\u2014?]*|0|#?n/?a|null|none|nan|new|unrated", re.I)
_FOOTER = re.compile(r"(grand )?(total|summe|average)s?:?", re.I)
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@'#(.\d\uff1d\uff0b\uff0d\uff20]|(true|false|\w{3,9}[ -]?\d+)$", re.I)


@dataclass(frozen=True)
class Listed:
    name: str
    rating: Rating


@dataclass(frozen=True)
class MemberList:
    """`unused` are the headings of the columns that were passed over.

    A name that is `repeated` counts once, though it may be two people's.
    """

    members: list[Listed]
    unused: list[str]
    repeated: list[str]


def same_name(name: str) -> str:
    """Equal for names that differ only in case, in their apostrophes or in how they are encoded."""
    return unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'")


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """Those that hold something, each with its line. An open quote swallows the empty last one."""
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=delimiter, skipinitialspace=True)
    rows, start, row = [], 1, []
    try:
        for row in reader:
            cells = [_unguarded(one_line(cell)) for cell in row]
            if any(cells) and not row[0].startswith(("# ", "```")):
                rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise ClubError(f"line {start} of the list cannot be read: {error}") from error
    if row:
        raise ClubError(
            f"line {rows[-1][0] if rows else 1} opens a quotation mark that is not closed"
        )
    return rows


def _unguarded(cell: str) -> str:
    if guarded := re.fullmatch(r'="(.*)"', cell):
        return guarded[1]
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell


def _columns(cells: Sequence[str]) -> dict[str, int]:
    """Empty unless this is the row of headings."""
    plain = [unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", cell).lower()) for cell in cells]
    words = [re.sub(r"[^\w,;|#]|_", "", cell) for cell in plain]
    found: dict[str, int] = {}
    for column, patterns in _HEADINGS.items():
        for pattern, (index, word) in product(patterns, enumerate(words)):
            if re.fullmatch(pattern, word):
                found.setdefault(column, index)
    if "name" in found and ("first" in found) != ("last" in found):  # as "Vorname; Name"
        found["last" if "first" in found else "first"] = found.pop("name")
    return found if found.keys() & {"name", "first", "last"} else {}


def _table(text: str) -> tuple[dict[str, int], list[str], list[tuple[int, list[str]]]]:
    """The columns, their headings, and the rows below."""
    text = re.sub(r'\A"?sep=.*', "", text)
    headed = []
    for delimiter in "\t;,|":
        try:
            rows = _rows(text, delimiter)
        except ClubError:
            continue
        tried = [_columns(cells) for _, cells in rows[:_HEADING_WITHIN]]
        for at, (columns, below) in enumerate(pairwise([*tried, {}])):
            if len(columns) > len(below):  # a title may be a heading's word too
                cells = rows[at][1]
                headed.append(((len(columns), len(cells), -at), columns, cells, rows[at + 1 :]))
    if headed:
        return max(headed, key=lambda found: found[0])[1:]
    rows = _rows(text, next((delimiter for delimiter in "\t;" if delimiter in text), ","))
    for line, cells in rows:
        if any(cells[3:]) or re.search(r"[^\W\d]", "".join(c for c in cells[1:] if _filled(c))):
            raise ClubError(f"line {line} has several columns: head the one with names Name")
    return {"name": 0, "rating": 1, "experience": 2}, [], rows


def _filled(cell: str) -> bool:
    return not _BLANK.fullmatch(cell)


def _number(cell: str, what: str, line: int, least: int, most: int) -> float:
    thousands = r"^(\d)" if what == "rating" else r"^(\d{1,3})"  # so 1.523 is no low rating
    plain = re.sub(
        thousands + r"[.,](\d{3})(?=$|[.,]\d)", r"\1\2", re.sub("[ ']", "", same_name(cell))
    )
    try:
        if least <= (number := float(plain.replace(",", "."))) <= most:
            return number
    except ValueError:
        pass
    raise ClubError(f"line {line}: the {what} {cell!r:.30} is no number from {least} to {most}")


def _listed(line: int, cells: dict[str, str]) -> Listed:
    name = cells.get("name") or one_line(f"{cells.get('first', '')} {cells.get('last', '')}")
    if not name:
        raise ClubError(f"line {line} has a rating but no name")
    if len(name) > LONGEST_NAME:
        raise ClubError(f"line {line}: a name has at most {LONGEST_NAME} characters")
    if "\ufffd" in name:
        raise ClubError(f"line {line} has a letter that cannot be read: save it as CSV UTF-8")
    points, experience = FIRST_RATING, 0.0
    if _filled(cell := cells.get("rating", "")):
        points = _number(cell, "rating", line, LOWEST_RATING, HIGHEST_RATING)
    if _filled(cell := cells.get("experience", "")):
        experience = _number(cell, "experience", line, 0, MOST_EXPERIENCE)
    return Listed(name, Rating(points, round(experience)))


def read_members(text: str) -> MemberList:
    """Raises ClubError, naming the line, unless the whole list can be used."""
    columns, headings, rows = _table(text)
    found: dict[str, tuple[int, Listed]] = {}
    repeated = set()
    for line, row in rows:
        cells = {column: row[index] for column, index in columns.items() if index < len(row)}
        footer = line == rows[-1][0] and _FOOTER.fullmatch(next(filter(None, row)))
        if footer or row == headings or not any(cells.values()):
            continue
        if headings and any(row[len(headings) :]):
            raise ClubError(f"line {line} has more columns than the headings: quote its commas")
        listed = _listed(line, cells)
        earlier, same = found.setdefault(same_name(listed.name), (line, listed))
        if same.rating != listed.rating:
            raise ClubError(f"lines {earlier} and {line} are both {listed.name}: tell them apart")
        if earlier != line:
            repeated.add(same.name)
    if not 0 < len(found) <= MOST_MEMBERS:
        raise ClubError(f"the list has {len(found)} names, and may have 1 to {MOST_MEMBERS}")
    unused = [cell for at, cell in enumerate(headings) if cell and at not in columns.values()]
    return MemberList([listed for _, listed in found.values()], unused, sorted(repeated))


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")
