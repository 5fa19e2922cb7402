"""A restore brings back no phone link and no box that has been shut out since the backup."""

from __future__ import annotations

import secrets
from dataclasses import replace

from companion.club.server.store import Store

_NOBODY_HOLDS = "none-"  # begins the key of a table whose box has to be approved again
_UNKNOWN = (
    "The restore could not tell which phone links and boxes had been shut out since the backup, "
    "so all of them have stopped. Give out new links, and add each box again under its old name."
)


def has_box(key: str | None) -> bool:
    return key is not None and not key.startswith(_NOBODY_HOLDS)


def carry_over(replaced: Store | None, restored: Store) -> str | None:
    """Only what the replaced club still let in is let in. Returns any news for the director."""
    with restored.transaction():
        if replaced and replaced.club_id == restored.club_id:
            return _follow(replaced, restored)
        linked = [member for member in restored.members().values() if member.link]
        boxes = [table for table in restored.tables().values() if has_box(table.key)]
        for member in linked:
            restored.put_member(replace(member, link=""))
        for table in boxes:
            restored.put_table(
                table.id, table.name, _NOBODY_HOLDS + secrets.token_hex(8), table.open
            )
        if not (linked or boxes):
            return None
        restored.add_note(secrets.token_hex(8), "notice", _UNKNOWN)
        return _UNKNOWN


def _follow(replaced: Store, restored: Store) -> str | None:
    people, tables, carried = replaced.members(), replaced.tables(), set()
    for number, old in restored.members().items():
        now = people.get(number)
        # After an earlier restore, a number may have been given to someone else.
        marks = ("identity", "name", "link") if now else ()
        same = any(getattr(old, mark) == getattr(now, mark) != "" for mark in marks)
        kept = (
            replace(old, link=now.link, hidden=old.hidden or now.hidden)
            if now and same
            else replace(old, link="")
        )
        carried.add(kept.link)
        if kept != old:
            restored.put_member(kept)
    approved = {table.key for table in tables.values()}
    known = {table.key for table in restored.tables().values()}
    for number, table in restored.tables().items():
        if table.key is None or table.key in approved:
            continue
        if (new := tables.get(number)) and new.name == table.name and new.key not in known:
            restored.put_table(number, table.name, new.key, table.open)  # its box was replaced
        else:
            restored.remove_table(number)
    ended = [replaced.names()[n] for n, m in people.items() if m.link and m.link not in carried]
    if not ended:
        return None
    news = f"The backup does not know these members, so their links have ended: {'; '.join(ended)}."
    restored.add_note(secrets.token_hex(8), "notice", news)
    return news
