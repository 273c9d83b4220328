//! Everything that a user can set, with its default. One section a file.

pub mod alerts;
pub mod chat;
pub mod desk;
pub mod links;
pub mod phone;
pub mod quiet_hours;
pub mod risk;
pub mod sound;
pub mod speech;
pub mod stuck;
pub mod voice;

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub alerts: alerts::AlertSettings,
    pub stuck: stuck::StuckSettings,
    pub desk: desk::DeskSettings,
    pub sound: sound::SoundSettings,
    pub speech: speech::SpeechSettings,
    pub voice: voice::VoiceSettings,
    pub phone: phone::PhoneSettings,
    pub chat: chat::ChatSettings,
    pub links: links::LinkSettings,
    pub risk: risk::RiskSettings,
}

/// A length of time, written as a number of seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub u32);

impl Seconds {
    pub fn duration(self) -> Duration {
        Duration::from_secs(self.0.into())
    }
}

/// A whole number within limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct Bounded<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> TryFrom<u32> for Bounded<MIN, MAX> {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        let is_within = (MIN..=MAX).contains(&number);
        is_within.then_some(Bounded(number)).ok_or_else(|| format!("expected a number from {MIN} to {MAX}"))
    }
}

/// A setting that is one of a few words, in any letter case. Further spellings follow a `|`.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal $(| $also:literal)*,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "super::Word")]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)*
        }

        impl TryFrom<super::Word> for $name {
            type Error = String;

            fn try_from(word: super::Word) -> Result<$name, String> {
                match word.folded().as_str() {
                    $($word $(| $also)* => Ok($name::$variant),)*
                    _ => Err(format!("expected one of: {}", [$($word),*].join(", "))),
                }
            }
        }
    };
}
use worded;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a word in quotes")]
enum Word {
    Flag(bool),
    Text(String),
}

impl Word {
    fn folded(&self) -> String {
        match self {
            Word::Flag(flag) => flag.to_string(),
            Word::Text(text) => text.trim().to_lowercase().replace(['_', ' '], "-"),
        }
    }
}
