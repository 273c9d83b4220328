//! The `[desk]` section: how an alert looks, and where a click on it leads.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeskSettings {
    pub style: AlertStyle,
    pub theme: ThemeChoice,
    pub corner: Corner,
    /// In percent, on top of the screen's own scale.
    pub zoom: u32,
    /// The program that opens a project whose session has no window. Empty means the editor that is in use.
    pub editor: String,
}

/// The first thing to try. Where it cannot be shown, the next one is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertStyle {
    Card,
    Notification,
    Terminal,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ThemeChoice {
    System,
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Corner {
    TopRight,
    TopLeft,
    BottomRight,
    BottomLeft,
}

impl Default for DeskSettings {
    fn default() -> DeskSettings {
        DeskSettings {
            style: AlertStyle::Card,
            theme: ThemeChoice::System,
            corner: Corner::TopRight,
            zoom: 100,
            editor: String::new(),
        }
    }
}
