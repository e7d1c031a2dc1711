PRAGMA application_id = 1129595980; -- "CTDL"

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recorded_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    task_sha256 BLOB NOT NULL,
    project TEXT,
    verdict TEXT NOT NULL,
    confidence TEXT
) STRICT;

CREATE TABLE limits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record_id INTEGER NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    category TEXT NOT NULL,
    subject TEXT
) STRICT;

CREATE INDEX limits_by_record ON limits (record_id);
