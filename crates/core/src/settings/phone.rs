//! The `[phone]` section: the web page, and pushes to a locked phone.

use serde::{Deserialize, Serialize};

use super::{Bounded, Seconds};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PhoneSettings {
    pub enabled: bool,
    /// Whether the next interactive chat asks to turn it on.
    pub offer: bool,
    /// Zero until one has been chosen.
    pub port: Bounded<0, 65535>,
    /// The address to listen on. Empty is every one, for private networks alone.
    pub bind: String,
    /// The outside address, where a proxy or a name of the user's own leads here.
    pub url: String,
    /// PEM files, in place of the self-signed certificate.
    pub certificate: String,
    pub key: String,
    /// The address of an ntfy topic. Empty means no pushes.
    pub ntfy: String,
    pub push_seconds: Seconds,
    pub keep_awake: bool,
}

impl Default for PhoneSettings {
    fn default() -> PhoneSettings {
        PhoneSettings {
            enabled: false,
            offer: true,
            port: Bounded(0),
            bind: String::new(),
            url: String::new(),
            certificate: String::new(),
            key: String::new(),
            ntfy: String::new(),
            push_seconds: Seconds(60),
            keep_awake: true,
        }
    }
}

impl PhoneSettings {
    pub fn pushes(&self) -> bool {
        self.enabled && !self.ntfy.trim().is_empty()
    }
}
