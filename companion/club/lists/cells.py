"""A file as rows of text, and rows as CSV that a spreadsheet shows as text."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from companion.errors import ClubError, FileError
from companion.text import as_text, one_line

MOST_BYTES, MOST_ROWS, _MOST_COLUMNS, _MOST_UNPACKED = 1_000_000, 20_000, 100, 30_000_000
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@'#(.\d\uff1d\uff0b\uff0d\uff20]|(true|false|\w{3,9}[ -]?\d+)$", re.I)

# A list that was typed, as in a message: "3. Ann Lee (1612)".
_BULLET = re.compile(r"\A(\d{1,3}[.)]|[-*\u2022\u2013]) ")
_RATED = re.compile(r"(.*?[^\W\d]\.?)[ :\u2013-]+\(?([12]\d{3}(?:\.\d+)?)\)?")
_RULE = re.compile(r"[-=_:+]{3,}|")


class Row(NamedTuple):
    line: int
    cells: list[str]


def _unguarded(cell: str) -> str:
    if guarded := re.fullmatch(r'="(.*)"', cell):
        return guarded[1]
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell


def _text_rows(text: str, delimiter: str) -> list[Row]:
    """An open quote swallows the empty last row."""
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=delimiter, skipinitialspace=True)
    rows, start, row = [], 1, []
    try:
        for row in reader:
            cells = [_unguarded(one_line(cell)) for cell in row]
            if not (all(map(_RULE.fullmatch, cells)) or row[0].startswith(("# ", "```"))):
                rows.append(Row(start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise ClubError(f"line {start} of the list cannot be read: {error}") from error
    if row:
        line = rows[-1].line if rows else 1
        raise ClubError(f"line {line} opens a quotation mark that is not closed")
    return rows


def _typed(rows: list[Row]) -> list[Row]:
    """One column may have numbers or bullets before most of its names, and ratings after them."""
    if any(len(row.cells) > 1 for row in rows):
        return rows
    texts, most = [row.cells[0] for row in rows], max(len(rows) // 2, 1)
    if sum(bool(_BULLET.match(text)) for text in texts) > most:
        texts = [_BULLET.sub("", text) for text in texts]
    cells, rated = [[text] for text in texts], [_RATED.fullmatch(text) for text in texts]
    if len({found[1] for found in rated if found}) > most:
        cells = [[*f.groups()] if f else [text, ""] for f, text in zip(rated, texts, strict=True)]
        if texts[0].lower().endswith(" rating"):
            cells[0] = texts[0].rsplit(" ", 1)
    return [Row(row.line, own) for row, own in zip(rows, cells, strict=True)]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return "" if value is None else one_line(str(value))


def _sheets(data: bytes) -> list[list[Row]]:
    import openpyxl  # it is slow to load, and seldom needed

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist) > _MOST_UNPACKED:
        raise FileError(f"the workbook unpacks to over the limit of {_MOST_UNPACKED // 10**6} MB")
    found = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        values = sheet.iter_rows(1, MOST_ROWS, 1, _MOST_COLUMNS, values_only=True)
        filled = ((line, row) for line, row in enumerate(values, 1) if any(row))
        rows = [Row(line, [*map(_as_text, row)]) for line, row in filled]
        width = max((at for row in rows for at, cell in enumerate(row.cells, 1) if cell), default=0)
        if width and sheet.sheet_state == "visible":
            found.append([Row(line, cells[:width]) for line, cells in rows if any(cells)])
    return found or [[]]


def readings(data: bytes) -> list[list[Row]]:
    """The rows that hold anything: of each sheet, or by each delimiter. The likeliest is first."""
    if len(data) > MOST_BYTES:
        raise FileError(f"the list is over the limit of {MOST_BYTES // 10**6} MB")
    if data.startswith((_ZIP, _OLD_EXCEL)):
        try:
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
                return _sheets(data)
        except FileError:
            raise
        except Exception as error:  # the library has no one error for a file that it cannot read
            raise FileError("that workbook cannot be read: save it as .xlsx or CSV") from error
    text = re.sub(r'\A"?sep=.*', "", as_text(data, MOST_BYTES, "the list"))
    usual = next((delimiter for delimiter in "\t;" if delimiter in text), ",")
    found = []
    for delimiter in dict.fromkeys(usual + "\t;,|"):
        with suppress(ClubError):
            found.append(_text_rows(text, delimiter))
    likeliest, *others = found or [_text_rows(text, usual)]
    return [_typed(likeliest), *others]


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")
