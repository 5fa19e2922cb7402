"""The club's file: its members, events, seasons and money, and the checking of all of it."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from companion.club.names import Names, distinct
from companion.club.server.floor_store import FloorStore
from companion.club.server.rows import Badge, Member, SideEffects
from companion.club.tournament.draw import Draw
from companion.club.tournament.event import Event
from companion.club.tournament.prizes import Desk
from companion.club.tournament.ratings import Rating
from companion.club.tournament.scoring import Scoring
from companion.errors import DamagedError, NotFoundError
from companion.storage.database import check_whole, scratch_copy

PRESENCE_LASTS = 12 * 3600  # seconds: longer than any evening, and over before the next
_MOST_UNDO = 1000  # acts, over all events
_EVENT, _SIDE_EFFECTS = TypeAdapter(Event), TypeAdapter(SideEffects)


class Store(FloorStore):
    def check(self) -> None:
        """Reads every page and every event; raises DamagedError."""
        check_whole(self.path, indexes=True)
        try:
            self.members(), self.tables(), self.draws(), self.held_tickets(), self.notes()
            self.scorings(), self.desks()
        except ValidationError as error:
            raise DamagedError(f"{self.path} is damaged") from error

    def back_up_to(self, path: Path) -> None:
        """Raises DamagedError, leaving what is at the path, unless all of the copy can be read."""

        def check(unfinished: Path) -> None:
            with scratch_copy(unfinished, path.parent) as copy, Store(copy) as store:
                store.check()
                store._check_records()

        try:
            self.copy_to(path, check)
        except DamagedError as error:
            cause = str(error).replace(f"{path}.part", str(self.path))
            raise DamagedError(f"no backup was made: {cause}") from error

    def _check_records(self) -> None:
        try:
            for (data,) in self._db.execute("SELECT data FROM records"):
                zlib.decompress(data)  # which has a checksum
        except (zlib.error, TypeError) as error:
            raise DamagedError(f"{self.path} is damaged in a match's record") from error

    def take_over(self, other: Store) -> None:
        """Become a copy of the other, in one transaction."""
        with self.transaction():
            other._db.backup(self._db)
        self._memory = dict(other._memory)

    def next_order(self) -> int:
        self._rows("UPDATE club SET results = results + 1")
        return self.last_order()

    def last_order(self) -> int:
        return int(self._rows("SELECT results FROM club")[0][0])

    def _members(self) -> tuple[dict[int, Member], dict[int, str]]:
        found = {
            row[0]: Member(
                row[0], row[1], Rating(*row[2:4]), row[4], row[5], bool(row[6]), *row[7:]
            )
            for row in self._rows("SELECT * FROM members")
        }
        return found, Names(distinct({number: (m.name, m.tag) for number, m in found.items()}))

    def members(self) -> Mapping[int, Member]:
        return self._kept("members", self._members)[0]

    def names(self) -> Mapping[int, str]:
        """As they are shown: no two are alike."""
        return self._kept("members", self._members)[1]

    def put_member(self, member: Member) -> int:
        number, name, first, *rest = astuple(member)
        query = "REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._change("members", query, number, name, *first, *rest)

    def remove_member(self, number: int) -> None:
        self._change("members", "DELETE FROM members WHERE id = ?", number)
        self._change("presence", "DELETE FROM presence WHERE member = ?", number)

    def presence(self) -> dict[int, bool]:
        """Who has checked in, or out, lately."""
        rows = self._kept("presence", lambda: self._rows("SELECT * FROM presence"))
        since = self.clock() - PRESENCE_LASTS
        return {member: bool(here) for member, here, at in rows if at > since}

    def here(self) -> frozenset[int]:
        return frozenset(member for member, here in self.presence().items() if here)

    def set_presence(self, members: Iterable[int], here: bool | None) -> None:
        """None is neither checked in nor out."""
        for member in members:
            query = "REPLACE INTO presence VALUES (?, ?, ?)"
            self._change("presence", query, member, bool(here), self.clock() * (here is not None))

    def check_in_times(self) -> dict[int, float]:
        return dict(self._rows("SELECT member, at FROM presence"))

    def move_check_in(self, member: int, at: float) -> None:
        self._change("presence", "UPDATE presence SET at = ? WHERE member = ?", at, member)

    def draws(self) -> Mapping[int, Draw]:
        def read() -> dict[int, Draw]:
            rows = self._rows("SELECT id, data FROM events ORDER BY id")
            return {number: Draw(_EVENT.validate_json(data)) for number, data in rows}

        return self._kept("draws", read)

    def open_draws(self) -> Mapping[int, Draw]:
        def read() -> dict[int, Draw]:
            rows = self._rows("SELECT id FROM events WHERE NOT finished ORDER BY id")
            return {number: self.draws()[number] for (number,) in rows}

        return self._kept("open draws", read)

    def draw(self, number: int) -> Draw:
        if number not in self.draws():
            raise NotFoundError(f"there is no event {number}")
        return self.draws()[number]

    def put_event(self, number: int | None, event: Event) -> int:
        draws, draw, data = self.draws(), Draw(event), _EVENT.dump_json(event).decode()
        query = "REPLACE INTO events VALUES (?, ?, ?)"
        number = self._change("open draws", query, number, draw.finished, data)
        self._memory["draws"] = {**draws, number: draw}
        return number

    def remove_event(self, number: int) -> None:
        self._memory["draws"] = {n: draw for n, draw in self.draws().items() if n != number}
        self._change("open draws", "DELETE FROM events WHERE id = ?", number)
        self._change("acts", "DELETE FROM undo WHERE event = ?", number)
        self._change("desks", "DELETE FROM desks WHERE event = ?", number)

    def last_acts(self) -> Mapping[int, str]:
        """For each event, in words, what `undo` would take back."""
        query = "SELECT event, act FROM undo WHERE id IN (SELECT max(id) FROM undo GROUP BY event)"
        return self._kept("acts", lambda: dict(self._rows(query)))

    def remember_for_undo(self, number: int, act: str) -> None:
        """Call it before the act is stored."""
        data = zlib.compress(_EVENT.dump_json(self.draw(number).event), 1)
        query = "INSERT INTO undo (event, act, data) VALUES (?, ?, ?)"
        newest = self._change("acts", query, number, act, data)
        self._rows("DELETE FROM undo WHERE id <= ?", newest - _MOST_UNDO)
        self._memory["new acts"] = {**self._memory.get("new acts", {}), newest: number}

    def rewrite_acts(self, number: int, change: Callable[[int, Event], Event]) -> None:
        """What `undo` would bring back of that event."""
        for act, data in self._rows("SELECT id, data FROM undo WHERE event = ?", number):
            event = change(number, _EVENT.validate_json(zlib.decompress(data)))
            data = zlib.compress(_EVENT.dump_json(event), 1)
            self._rows("UPDATE undo SET data = ? WHERE id = ?", data, act)

    def note_side_effects(self, of_event: Callable[[int], SideEffects]) -> None:
        """For the acts remembered since this was last called."""
        for act, event in self._memory.pop("new acts", {}).items():
            data = _SIDE_EFFECTS.dump_json(of_event(event)).decode()
            self._rows("UPDATE undo SET side_effects = ? WHERE id = ?", data, act)

    def before_last_act(self, number: int) -> tuple[Event, SideEffects] | None:
        query = "SELECT data, side_effects FROM undo WHERE event = ? ORDER BY id DESC LIMIT 1"
        for data, effects in self._rows(query, number):
            return _EVENT.validate_json(zlib.decompress(data)), _SIDE_EFFECTS.validate_json(effects)
        return None

    def forget_last_act(self, number: int) -> None:
        query = "DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE event = ?)"
        self._change("acts", query, number)

    def badge(self) -> Badge:
        return self._kept("badge", lambda: Badge(*self._rows("SELECT name, colour FROM club")[0]))

    def put_badge(self, badge: Badge) -> None:
        self._change("badge", "UPDATE club SET name = ?, colour = ?", *astuple(badge))

    def scorings(self) -> Mapping[str, Scoring]:
        """Of the seasons that do not have the usual one."""
        read, query = Scoring.model_validate_json, "SELECT * FROM seasons"
        return self._kept("seasons", lambda: {name: read(data) for name, data in self._rows(query)})

    def put_scoring(self, season: str, scoring: Scoring) -> None:
        query = "REPLACE INTO seasons VALUES (?, ?)"
        self._change("seasons", query, season, scoring.model_dump_json())

    def desks(self) -> Mapping[int, Desk]:
        """By event."""
        read, query = Desk.model_validate_json, "SELECT * FROM desks"
        return self._kept("desks", lambda: {event: read(data) for event, data in self._rows(query)})

    def put_desk(self, event: int, desk: Desk) -> None:
        self._memory["desks"] = {**self.desks(), event: desk}
        self._rows("REPLACE INTO desks VALUES (?, ?)", event, desk.model_dump_json())
