"""The library's own file. The matches themselves are in the journal."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Self

from companion.storage.database import Database
from companion.storage.files import locked

# `listed` only saves reading the journal, and a row with no `entry` is to be read again. A match is
# known by when it `began` too, since a journal that was restored uses its numbers again.
_SCHEMA = """
CREATE TABLE listed (
    match INTEGER PRIMARY KEY, began REAL, entry TEXT, played TEXT, words TEXT, player_a TEXT,
    player_b TEXT, fingerprint TEXT, as_played TEXT, analysis_key TEXT, plies INTEGER, figures TEXT
);
CREATE INDEX by_date ON listed (played, match);
CREATE INDEX by_fingerprint ON listed (fingerprint);
CREATE INDEX by_as_played ON listed (as_played);
CREATE INDEX by_analysis ON listed (analysis_key);
CREATE INDEX unread ON listed (match) WHERE entry IS NULL;
CREATE TABLE read_up_to (event INTEGER NOT NULL, stored_at REAL);
INSERT INTO read_up_to VALUES (0, NULL);
CREATE TABLE removed (match INTEGER, began REAL, PRIMARY KEY (match, began));
CREATE TABLE films (match INTEGER, began REAL, video TEXT, turns TEXT, PRIMARY KEY (match, began));
CREATE TABLE videos (id TEXT PRIMARY KEY, data TEXT NOT NULL);
"""
# `mistakes` is read again with `listed`. `practice` says when each puzzle that was tried is due.
_PUZZLES = """
CREATE TABLE mistakes (match INTEGER, game INTEGER, step INTEGER, cube INTEGER, side INTEGER,
    loss REAL, PRIMARY KEY (match, game, step, cube)) WITHOUT ROWID;
CREATE TABLE practice (player TEXT, as_played TEXT, game INTEGER, step INTEGER, cube INTEGER,
    successes INTEGER, due REAL, PRIMARY KEY (player, as_played, game, step, cube));
UPDATE listed SET entry = NULL, plies = -1, figures = NULL;
"""


def folder_in(data: Path) -> Path:
    return data / "library"


class Store(Database):
    DESCRIPTION = "a library's list"
    APPLICATION_ID = 0x4247436C  # "BGCl"
    MIGRATIONS = (_SCHEMA, _PUZZLES)

    @staticmethod
    def path_in(data: Path) -> Path:
        return folder_in(data) / "library.sqlite3"

    @classmethod
    def of(cls, data: Path) -> Self:
        if (path := cls.path_in(data)).exists():
            return cls(path)
        with locked(path.with_name("making-lock"), refusal=None):
            return cls(path)

    def query(self, sql: str, *values: object) -> list[Any]:
        return self._rows(sql, *values)

    def change(self, sql: str, *values: object) -> None:
        with self.transaction():
            self._rows(sql, *values)
