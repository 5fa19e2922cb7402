"""Finding a list's headings, and which column holds what."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from companion.club.lists.cells import Row, readings
from companion.club.names import plain
from companion.errors import ClubError


class Column(StrEnum):
    NAME = "name"
    REVERSED = "reversed"  # "Surname, First name" in one cell
    FIRST = "first"
    PARTICLE = "particle"  # the "van" that Dutch lists keep apart
    LAST = "last"
    RATING = "rating"
    EXPERIENCE = "experience"
    FEDERATION = "federation"


NAMES = {Column.NAME, Column.REVERSED, Column.FIRST, Column.LAST}
# In the languages of the encodings that are read, and a few more.
_FIRST = (
    "first(names?)?|(given|christian)names?|forenames?|fname|vorname|prenom|voornaam|forna[vm]n"
    "|etunimi|imie|jmeno|keresztnev|adi?|имя|ονομα|名"
)
_LAST = (
    "last(names?)?|surnames?|familynames?|lname|(nach|familien|zu)name|achternaam|apellidos?"
    "|cognome|nomdefamille|sobrenome|apelido|e[ft]terna[vm]n|sukunimi|nazwisko|prijmeni"
    "|vezeteknev|soyadi?|фамилия|επωνυμο|姓"
)
_NAME = "names?|naam|navn|namn|nom|nome|nombre|nimi|nev|isim|фио|ονοματεπωνυμο|氏名|名前|姓名"
_PLAYER = (
    "players?|entrants?|participants?|spieler(in)?|teilnehmer|joueurs?|jugador|giocatore|speler"
    "|spiller|spelare|zawodnik|gracz|hrac|oyuncu|игрок|участник|παικτης"
)
_MEMBER = "members?|mitglied(er)?|membres?|lid|leden|medlem|socio"
_NUMBER = "(no|nr|num|number|nummer|numero|id|#)"
_BODY = "federation|fed|national|verbands?|usbgf|ukbgf|bmab|wbif|wbgf|dbgv|ffbg|dbgf"
_RATING = "rating|wertung|реитинг|reyting|レーティンク|βαθμολογια"
_NOT_NOW = (
    "change|diff|delta|gain|prev|old|peak|high|low|best|max|min|start|initial|date|rank|games"
    "|matches|alte?|vorjahr|lastyear"
)
_AND = "(,|and|und|et|en|y|e|i|a|ve|и)?"
# Each column's headings, the surest first, as they are with no accents, spaces or brackets.
_HEADINGS = {
    Column.REVERSED: (f"({_LAST}|{_NAME}),({_FIRST}|{_NAME})|({_LAST}){_AND}({_FIRST})",),
    Column.NAME: (
        f"(whatis)?(your)?(full|real|display|vollstandiger|{_PLAYER}|{_MEMBER})?s?({_NAME})"
        "(complet[oa]?)?",
        f"({_FIRST}|{_LAST}|{_NAME}){_AND}({_FIRST}|{_LAST})|({_NAME})(of|du|des|del)({_PLAYER})s?",
        _PLAYER,
        _MEMBER,
    ),
    Column.FIRST: (_FIRST,),
    Column.PARTICLE: ("tussenvoegsels?",),
    Column.LAST: (_LAST,),
    Column.RATING: (
        f"(fibs|club|current|new|elo)?({_RATING}|elo)\\d*|fibs",
        f"(?!.*({_NOT_NOW}))(.*({_RATING}).*|(fibs|elo).*|.*(fibs|elo)|(rtg|puan)\\d*)",
    ),
    Column.EXPERIENCE: ("exp|xp|(fibs)?experienc(e|ia)(points)?|erfahrung|ervaring|erfaring|опыт",),
    Column.FEDERATION: (
        f"({_BODY})(member(ship)?)?{_NUMBER}|(licen[cs]e|lizenz|licencia){_NUMBER}?",
    ),
}
_PERHAPS_RATING = re.compile(
    "classement|classifica|ranking|grade|strength|points|punkte|puntos|score"
)
_HEADING_WITHIN = 30  # rows
_BLANK = re.compile(
    r"[-\u2013\u2014?]*|0([.,]0+)?|#?n/?a|null|none|nan|new|unrated|nr|tb[acd]", re.I
)


@dataclass(frozen=True)
class Layout:
    """`columns` count from 0. There may be no `headings`. Those with `years` are no ratings."""

    columns: Mapping[Column, int]
    headings: list[str]
    rows: list[Row]
    years: tuple[int, ...] = ()

    @property
    def width(self) -> int:
        return max(map(len, [self.headings, *(row.cells for row in self.rows)]))

    def values(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows if any(map(filled, cells[column:][:1]))]


def filled(cell: str) -> bool:
    return not _BLANK.fullmatch(cell)


def _is_text(values: Sequence[str]) -> bool:
    """Mostly words, and no addresses or codes."""
    words = [v for v in values if "@" not in v and len(re.findall(r"[^\W\d]", v)) > len(v) / 3]
    return 2 * len(words) > len(values)


def _word(heading: str) -> str:
    return re.sub(r"[^\w,;|#]|_", "", plain(heading))


def _bare(heading: str) -> str:
    return _word(re.sub(r"\(.*\)|\[.*\]", "", heading))


def _are_years(values: Sequence[str]) -> bool:
    """Of birth or of joining. No club's ratings are all whole numbers as high as these."""
    numbers, latest = _four_digits(values), datetime.date.today().year + 1
    return bool(numbers) and all(n.isdecimal() and 1920 <= int(n) <= latest for n in numbers)


def _four_digits(values: Sequence[str]) -> list[str]:
    """Empty unless most of them have four. A total or a count among them is passed over."""
    found = [number[0] for value in values if (number := re.match(r"\d{4}\b([.,]\d+)?", value))]
    return found if 2 * len(found) >= len(values) else []


def _year(heading: str) -> str:
    return max(re.findall(r"(?:19|20)\d\d", heading), default="9999")


def _headed(cells: Sequence[str]) -> dict[Column, int]:
    """Empty unless this is a row of headings. Of several years' ratings, the latest is taken."""
    words = [*map(_bare, cells)]
    found: dict[Column, int] = {}
    for column, patterns in _HEADINGS.items():
        for pattern in patterns:
            fits = [at for at, word in enumerate(words) if re.fullmatch(pattern, word)]
            if fits := [at for at in fits if at not in found.values()]:
                dated = column is Column.RATING
                found[column] = max(fits, key=lambda at: _year(cells[at]) * dated)
                break
    if (at := found.get(Column.NAME)) is not None:
        if re.search(f"({_LAST}),?({_FIRST})", _word(cells[at])):  # as "Name (Last, First)"
            found[Column.REVERSED] = found.pop(Column.NAME)
        elif (
            re.fullmatch(_NAME, words[at]) and len(found.keys() & {Column.FIRST, Column.LAST}) == 1
        ):
            other = Column.LAST if Column.FIRST in found else Column.FIRST  # as "Vorname; Name"
            found[other] = found.pop(Column.NAME)
    return found if found.keys() & NAMES else {}


def _without_member_numbers(layout: Layout) -> Layout:
    """A column headed Member or Player may hold numbers, with the names elsewhere."""
    columns = dict(layout.columns)
    at, parts = columns.get(Column.NAME), columns.keys() & {Column.FIRST, Column.LAST}
    if at is not None and not re.fullmatch(_HEADINGS[Column.NAME][0], _word(layout.headings[at])):
        values = layout.values(at)
        if len(parts) == 2 or (values and all(re.fullmatch(r"\D{0,3}\d+", v) for v in values)):
            del columns[Column.NAME]
    return replace(layout, columns=columns)


def _with_likely_rating(layout: Layout) -> Layout:
    """Some headings mean a rating in one list, and a place, a tally or a year in another."""
    columns, plainly = dict(layout.columns), _HEADINGS[Column.RATING][0]
    for at, heading in enumerate(() if Column.RATING in columns else layout.headings):
        values = layout.values(at) if _PERHAPS_RATING.fullmatch(_word(heading)) else ()
        if values and all(re.fullmatch(r"[12]\d{3}([.,]\d+)?", value) for value in values):
            columns.setdefault(Column.RATING, at)
    rating = columns.get(Column.RATING)
    if (
        rating is not None
        and not re.fullmatch(plainly, _bare(layout.headings[rating]))
        and _are_years(layout.values(rating))
    ):
        del columns[Column.RATING]
        return replace(layout, columns=columns, years=(rating,))
    return replace(layout, columns=columns)


def _by_content(rows: list[Row]) -> Layout:
    """With no headings that are known: one column of words, and then the numbers."""
    layout = Layout({}, [], rows)
    # Titles and headings are the rows above the first that has a number beside something else.
    numeric = (any(re.fullmatch(r"[\d.,' ]{3,}", c) for c in r.cells[1:]) for r in rows[:5])
    if start := next((at for at, found in enumerate(numeric) if found), 0):
        above = rows[start - 1].cells
        if sum(map(filled, above)) > 1 and not any(re.search(r"\d|@", cell) for cell in above):
            layout = Layout({}, above, rows[start:])
    used = [at for at in range(layout.width) if layout.values(at)]
    text = [at for at in used if _is_text(layout.values(at))] or used[:1] or [0]
    if len(text) > 1:
        return layout
    numbers = [at for at in used if at > text[0] and "@" not in "".join(layout.values(at))]
    layout = replace(layout, years=tuple(at for at in numbers if _are_years(layout.values(at))))
    numbers = [at for at in numbers if at not in layout.years]
    if layout.years and numbers and not _four_digits(layout.values(numbers[0])):
        numbers = []  # what follows a column that may be ratings after all is no rating
    if len(numbers) > 2 or (layout.headings and len(numbers) > 1):
        return layout
    kinds = zip((Column.RATING, Column.EXPERIENCE), numbers, strict=False)
    return replace(layout, columns={Column.NAME: text[0], **dict(kinds)})


def find_layout(data: bytes, chosen: Mapping[Column, int | None] | None = None) -> Layout:
    """`chosen` columns overrule those found; None leaves one out."""
    headed = []
    for order, rows in enumerate(every := readings(data)):
        tried = [_headed(row.cells) for row in rows[:_HEADING_WITHIN]]
        for at, (columns, below) in enumerate(pairwise([*tried, {}])):
            if len(columns) > len(below):  # a title may be a heading's word too
                layout = Layout(columns, rows[at].cells, rows[at + 1 :])
                fits = layout.width == len(layout.headings)
                headed.append(((len(columns), len(layout.headings), fits, -order, -at), layout))
    if headed:
        best = max(headed, key=lambda found: found[0])[1]
        layout = _with_likely_rating(_without_member_numbers(best))
    else:
        layout = _by_content(every[0])
    if not chosen:
        return layout
    if beyond := [at for at in chosen.values() if at is not None and at >= layout.width]:
        raise ClubError(f"the list has no column {beyond[0] + 1}")
    renamed = any(chosen.get(column) is not None for column in (Column.NAME, Column.REVERSED))
    split = any(chosen.get(column) is not None for column in (Column.FIRST, Column.LAST))
    dropped = NAMES if renamed else {Column.NAME, Column.REVERSED} if split else set()
    kept = {
        c: at for c, at in layout.columns.items() if c not in dropped and at not in chosen.values()
    }
    return replace(
        layout, columns={c: at for c, at in {**kept, **chosen}.items() if at is not None}
    )
