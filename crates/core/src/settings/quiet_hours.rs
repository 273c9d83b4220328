//! A daily span without sound, written as `22:00-07:30`. Empty means none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

const DAY_SECONDS: u32 = 24 * 60 * 60;

/// The start and the end, in seconds into the day. The default span has no length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct QuietHours(u32, u32);

impl QuietHours {
    /// How long until they end, if this time of day is inside them.
    pub fn remaining(self, seconds_into_day: u32) -> Option<Duration> {
        let since_start = |time: u32| (time + DAY_SECONDS - self.0) % DAY_SECONDS;
        let left = since_start(self.1).checked_sub(since_start(seconds_into_day))?;
        (left > 0).then(|| Duration::from_secs(left.into()))
    }
}

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(text: String) -> Result<QuietHours, String> {
        if text.trim().is_empty() {
            return Ok(QuietHours::default());
        }
        text.split_once(['-', '–'])
            .and_then(|(start, end)| Some(QuietHours(time_of_day(start)?, time_of_day(end)?)))
            .ok_or_else(|| "expected a span on the 24-hour clock, such as \"22:00-07:30\", or \"\"".into())
    }
}

impl From<QuietHours> for String {
    fn from(QuietHours(start, end): QuietHours) -> String {
        let clock = |time: u32| format!("{:02}:{:02}", time / 3600, time / 60 % 60);
        if start == end { String::new() } else { format!("{}-{}", clock(start), clock(end)) }
    }
}

fn time_of_day(text: &str) -> Option<u32> {
    let (hours, minutes) = text.trim().split_once(':')?;
    let (hours, minutes): (u32, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
    (hours <= 24 && minutes < 60).then(|| (hours * 3600 + minutes * 60) % DAY_SECONDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(span: &str, time: &str, minutes_left: Option<u64>) {
        let hours = QuietHours::try_from(span.to_owned()).unwrap();
        let left = hours.remaining(time_of_day(time).unwrap());
        assert_eq!(left.map(|left| left.as_secs() / 60), minutes_left, "{span} at {time}");
    }

    #[test]
    fn spans_may_cross_midnight() {
        check("22:00-07:30", "23:00", Some(510));
        check("22:00 - 7:30", "07:29", Some(1));
        check("22:00-07:30", "07:30", None);
        check("22:00-07:30", "12:00", None);
        check("12:00-24:00", "12:00", Some(720));
        check("", "00:00", None);
    }

    #[test]
    fn other_spellings_are_refused() {
        for span in ["10pm-7am", "22:00", "25:00-07:00", "22:61-07:00"] {
            assert!(QuietHours::try_from(span.to_owned()).is_err(), "{span}");
        }
    }
}
