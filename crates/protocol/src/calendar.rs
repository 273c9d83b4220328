//! Days and times in words.

use jiff::civil::Date;
use jiff::{Timestamp, Zoned};

/// Words days and times as they are seen from one moment and place.
pub struct Calendar {
    pub now: Zoned,
}

impl Calendar {
    pub fn local() -> Calendar {
        Calendar { now: Zoned::now() }
    }

    /// "Today", "Yesterday", "Friday 1 January 2027".
    pub fn day(&self, unix_ms: i64) -> String {
        match self.at(unix_ms).date() {
            date if date == self.now.date() => "Today".to_owned(),
            date if self.now.date().yesterday().is_ok_and(|yesterday: Date| yesterday == date) => {
                "Yesterday".to_owned()
            }
            date => date.strftime("%A %-d %B %Y").to_string(),
        }
    }

    pub fn time(&self, unix_ms: i64) -> String {
        self.at(unix_ms).strftime("%H:%M").to_string()
    }

    pub fn moment(&self, unix_ms: i64) -> String {
        format!("{} at {}", self.day(unix_ms), self.time(unix_ms))
    }

    fn at(&self, unix_ms: i64) -> Zoned {
        Timestamp::from_millisecond(unix_ms).unwrap_or_default().to_zoned(self.now.time_zone().clone())
    }
}

pub fn now_ms() -> i64 {
    Timestamp::now().as_millisecond()
}
