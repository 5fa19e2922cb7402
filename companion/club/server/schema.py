"""The tables of the club's file, version by version. A released script is never changed."""

_FIRST = """
CREATE TABLE club (id TEXT NOT NULL, results INTEGER NOT NULL);
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, rating REAL NOT NULL,
    experience INTEGER NOT NULL
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, finished INTEGER NOT NULL, data TEXT NOT NULL
);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT UNIQUE, open INTEGER NOT NULL
);
CREATE TABLE tickets (
    ticket TEXT PRIMARY KEY, at_table INTEGER NOT NULL, event INTEGER NOT NULL, key TEXT NOT NULL,
    one INTEGER NOT NULL, other INTEGER NOT NULL, begun INTEGER NOT NULL, booking TEXT NOT NULL,
    released INTEGER NOT NULL
);
CREATE INDEX tickets_held ON tickets (released);
CREATE INDEX tickets_by_event ON tickets (event);
CREATE TABLE records (ticket TEXT PRIMARY KEY, games INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, cause TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, text TEXT NOT NULL,
    ticket TEXT NOT NULL, open INTEGER NOT NULL
);
INSERT INTO club VALUES (lower(hex(randomblob(4))), 0);
"""

# The players of the events under way are marked as here, so that an upgrade calls nothing off.
_SECOND = """
ALTER TABLE members ADD COLUMN tag TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN federation TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN batch INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN link TEXT NOT NULL DEFAULT '';
ALTER TABLE notes ADD COLUMN one INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD COLUMN other INTEGER NOT NULL DEFAULT 0;
CREATE TABLE presence (member INTEGER PRIMARY KEY, here INTEGER NOT NULL, at REAL NOT NULL);
CREATE TABLE claims (
    event INTEGER NOT NULL, key TEXT NOT NULL, member INTEGER NOT NULL, winner INTEGER NOT NULL,
    loser INTEGER NOT NULL, length INTEGER NOT NULL, points INTEGER, note INTEGER NOT NULL,
    PRIMARY KEY (event, key)
);
CREATE TABLE invitations (
    member INTEGER PRIMARY KEY, opponent INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE TABLE undo (
    id INTEGER PRIMARY KEY, event INTEGER NOT NULL, act TEXT NOT NULL, data BLOB NOT NULL
);
INSERT OR IGNORE INTO presence
    SELECT value, 1, strftime('%s', 'now') FROM events, json_each(data, '$.places')
    WHERE NOT finished AND value > 0;
"""
_THIRD = "ALTER TABLE undo ADD COLUMN side_effects TEXT NOT NULL DEFAULT '{}';"

# The seasons that have begun keep the points that they had.
_FOURTH = """
ALTER TABLE club ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE club ADD COLUMN colour TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN identity TEXT NOT NULL DEFAULT '';
UPDATE members SET identity = lower(hex(randomblob(8)));
ALTER TABLE tickets ADD COLUMN called_at REAL;
ALTER TABLE claims ADD COLUMN day INTEGER;
CREATE TABLE replies (
    event INTEGER NOT NULL, key TEXT NOT NULL, member INTEGER NOT NULL, yes INTEGER NOT NULL,
    PRIMARY KEY (event, key, member)
);
CREATE TABLE desks (event INTEGER PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE seasons (name TEXT PRIMARY KEY, scoring TEXT NOT NULL);
INSERT OR IGNORE INTO seasons
    SELECT coalesce(
        nullif(json_extract(data, '$.plan.season'), ''),
        ltrim(substr(json_extract(data, '$.plan.date'), 1, 4), '0')
    ), '{"entry": 0, "win": 1, "places": [3, 2], "lower": 1, "last_chance": 0, "by_field": false}'
    FROM events
    WHERE json_array_length(data, '$.places') AND json_extract(data, '$.plan.format') != 'friendly';
"""
MIGRATIONS = _FIRST, _SECOND, _THIRD, _FOURTH
