CREATE TABLE chats (
    id            TEXT PRIMARY KEY,
    folder        TEXT NOT NULL,
    number        INTEGER NOT NULL,
    agent         TEXT NOT NULL,
    agent_session TEXT,
    title         TEXT NOT NULL,
    used_ms       INTEGER NOT NULL,
    UNIQUE (folder, number)
) STRICT;

CREATE TABLE entries (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    chat  TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    at_ms INTEGER NOT NULL,
    kind  TEXT NOT NULL,
    text  TEXT NOT NULL,
    facts TEXT
) STRICT;
CREATE INDEX entries_of_chat ON entries (chat, id);

-- The rest of a reply that is still arriving. Adding to entries.text would rewrite the whole reply each time.
CREATE TABLE pieces (
    id    INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    text  TEXT NOT NULL
) STRICT;
CREATE INDEX pieces_of_entry ON pieces (entry, id);
