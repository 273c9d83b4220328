//! What past turns did, as counts, tiers and kinds of effect.

use beckon_core::ids::SessionId;
use beckon_core::summary::TurnRecord;
use rusqlite::{Row, params};

use crate::{Result, Store};

const KEPT_MS: i64 = 30 * beckon_core::time::DAY_MS as i64;

impl Store {
    pub fn add_turn(&self, turn: &TurnRecord, now_ms: i64) -> Result<()> {
        let TurnRecord { session, agent, project, ended, tally } = turn;
        let tally = serde_json::to_string(tally).expect("a tally is plain data");
        self.write(|connection| {
            connection.execute("DELETE FROM turns WHERE ended_ms < ?", [now_ms - KEPT_MS])?;
            let row = params![session.0, agent, project, *ended as i64, tally];
            connection.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?)", row).map(drop)
        })
    }

    pub fn turns_since(&self, since_ms: i64, now_ms: i64) -> Result<Vec<TurnRecord>> {
        self.read(|connection| {
            let mut query = connection.prepare("SELECT * FROM turns WHERE ended_ms >= ?")?;
            query.query_map([since_ms.max(now_ms - KEPT_MS)], turn_from)?.collect()
        })
    }
}

fn turn_from(row: &Row) -> rusqlite::Result<TurnRecord> {
    let (session, agent, project, ended, tally): (_, _, _, i64, String) = row.try_into()?;
    let tally = serde_json::from_str(&tally).unwrap_or_default();
    Ok(TurnRecord { session: SessionId(session), agent, project, ended: ended as u64, tally })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_kept_for_thirty_days() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::open(data.path()).unwrap();
        let (agent, project, tally) = Default::default();
        let turns = [TurnRecord { session: "a".into(), agent, project, ended: 5, tally }];
        store.add_turn(&turns[0], 5).unwrap();
        assert_eq!(store.turns_since(0, KEPT_MS).unwrap(), turns);
        store.add_turn(&TurnRecord { ended: 9, ..turns[0].clone() }, KEPT_MS + 6).unwrap();
        assert_eq!(store.turns_since(0, 0).unwrap().iter().map(|turn| turn.ended).collect::<Vec<_>>(), [9]);
    }
}
