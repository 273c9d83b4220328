//! `beckon mute` and `beckon unmute`.

use anyhow::{Context, Result};
use beckon_core::event::Mute;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, Zoned};

use crate::output::say;

pub fn begin(paths: &Paths, duration: Option<&str>) -> Result<()> {
    let until = duration.map(|duration| {
        end_of(duration)
            .with_context(|| format!("\"{duration}\" is not a length of time. Give one such as 30m or 2h."))
    });
    let mute = Mute { until: until.transpose()? };
    super::connect(paths)?.call(Call::Mute(Some(mute)))?;
    say(describe(mute));
    Ok(())
}

pub fn end(paths: &Paths) -> Result<()> {
    super::connect(paths)?.call(Call::Mute(None))?;
    say("Not muted.");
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

fn end_of(duration: &str) -> Option<u64> {
    let unit = if duration.trim().parse::<f64>().is_ok() { "m" } else { "" };
    let span: Span = format!("{}{unit}", duration.trim().to_lowercase())
        .parse()
        .ok()
        .filter(|span: &Span| span.is_positive())?;
    Zoned::now().checked_add(span).ok()?.timestamp().as_millisecond().try_into().ok()
}
