//! `beckon mute` and `beckon unmute`.

use anyhow::Result;
use beckon_core::event::Mute;
use beckon_protocol::calendar::now_ms;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

use crate::output::say;

pub fn begin(paths: &Paths, duration: Option<&str>) -> Result<()> {
    let length = duration.map(super::milliseconds_in).transpose()?;
    let mute = Mute { until: length.map(|length| now_ms() as u64 + length) };
    super::connect(paths)?.call(Call::Mute(Some(mute)))?;
    say(describe(mute));
    Ok(())
}

pub fn end(paths: &Paths) -> Result<()> {
    super::connect(paths)?.call(Call::Mute(None))?;
    say("Beckon is no longer muted.");
    Ok(())
}

pub fn describe(mute: Mute) -> String {
    let until = mute.until.and_then(|until| Timestamp::from_millisecond(until as i64).ok());
    match until.map(|until| until.to_zoned(TimeZone::system())) {
        Some(until) if until.date() == Zoned::now().date() => {
            format!("Muted until {}.", until.strftime("%H:%M"))
        }
        Some(until) => format!("Muted until {}.", until.strftime("%H:%M on %-d %B")),
        None => "Muted until `beckon unmute`.".to_owned(),
    }
}
