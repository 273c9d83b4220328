ALTER TABLE chats ADD COLUMN is_off_phone INTEGER NOT NULL DEFAULT 0;

CREATE TABLE devices (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    cookie_hash BLOB NOT NULL UNIQUE,
    paired_ms   INTEGER NOT NULL,
    used_ms     INTEGER NOT NULL
) STRICT;

CREATE TABLE turns (
    session  TEXT NOT NULL,
    agent    TEXT NOT NULL,
    project  TEXT NOT NULL,
    ended_ms INTEGER NOT NULL,
    tally    TEXT NOT NULL
) STRICT;
CREATE INDEX turns_by_time ON turns (ended_ms);
