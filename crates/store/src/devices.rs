//! Paired phones. Only a hash of each one's cookie is kept.

use rusqlite::{OptionalExtension, Row, params};

use crate::{Result, Store};

const DAY_MS: i64 = beckon_core::time::DAY_MS as i64;
const LAPSES_AFTER_MS: i64 = 30 * DAY_MS;
/// Using a phone should not write at every request.
const NOTED_EVERY_MS: i64 = 60 * 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Device {
    pub id: String,
    pub name: String,
    /// Both in Unix milliseconds.
    pub paired_ms: i64,
    pub used_ms: i64,
}

impl Store {
    pub fn add_device(&self, name: &str, cookie_hash: &[u8], now_ms: i64) -> Result<Device> {
        let id = beckon_protocol::random_word(6);
        self.write(|connection| {
            connection.execute("DELETE FROM devices WHERE used_ms <= ?", [now_ms - LAPSES_AFTER_MS])?;
            connection.execute(
                "INSERT INTO devices VALUES (?1, ?2, ?3, ?4, ?4)",
                params![id, name, cookie_hash, now_ms],
            )
        })?;
        Ok(Device { id, name: name.to_owned(), paired_ms: now_ms, used_ms: now_ms })
    }

    /// Those that have not lapsed, oldest first.
    pub fn devices(&self, now_ms: i64) -> Result<Vec<Device>> {
        self.read(|connection| {
            let mut query = connection.prepare(
                "SELECT id, name, paired_ms, used_ms FROM devices WHERE used_ms > ? ORDER BY paired_ms",
            )?;
            query.query_map([now_ms - LAPSES_AFTER_MS], device_from)?.collect()
        })
    }

    /// The device with this cookie, which then counts as used.
    pub fn recognise_device(&self, cookie_hash: &[u8], now_ms: i64) -> Result<Option<Device>> {
        let find = "SELECT id, name, paired_ms, used_ms FROM devices WHERE cookie_hash = ? AND used_ms > ?";
        let found = self.read(|connection| {
            connection
                .prepare_cached(find)?
                .query_row(params![cookie_hash, now_ms - LAPSES_AFTER_MS], device_from)
                .optional()
        })?;
        if let Some(device) = found.as_ref().filter(|device| now_ms - device.used_ms > NOTED_EVERY_MS) {
            // A full disk must not lock the user out.
            let _ = self.write(|connection| {
                connection.execute("UPDATE devices SET used_ms = ? WHERE id = ?", params![now_ms, device.id])
            });
        }
        Ok(found)
    }

    /// False if there is no such device.
    pub fn revoke_device(&self, id: &str) -> Result<bool> {
        self.write(|connection| connection.execute("DELETE FROM devices WHERE id = ?", [id]))
            .map(|count| count > 0)
    }
}

fn device_from(row: &Row) -> rusqlite::Result<Device> {
    let (id, name, paired_ms, used_ms) = row.try_into()?;
    Ok(Device { id, name, paired_ms, used_ms })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_lapses_after_thirty_days_unused() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::open(data.path()).unwrap();
        store.add_device("iPhone", b"hash", 0).unwrap();
        let is_known = |day: i64| store.recognise_device(b"hash", day * DAY_MS).unwrap().is_some();
        assert_eq!([29, 58, 88].map(is_known), [true, true, false]);
        assert_eq!(store.devices(88 * DAY_MS).unwrap(), []);
    }
}
