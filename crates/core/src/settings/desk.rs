//! The `[desk]` section: how an alert looks, and where a click on it leads.

use serde::{Deserialize, Serialize};

use super::{Bounded, worded};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeskSettings {
    pub style: AlertStyle,
    pub theme: ThemeChoice,
    pub corner: Corner,
    /// In percent, on top of the screen's own scale.
    pub zoom: Bounded<50, 400>,
    /// The program that opens a project whose session has no window. Empty means the editor that is in use.
    pub editor: String,
}

worded! {
    /// The first thing to try. Where it cannot be shown, the next one is.
    AlertStyle {
        Card = "card",
        Notification = "notification",
        Terminal = "terminal",
        Off = "off" | "false",
    }
}

worded! {
    ThemeChoice {
        System = "system",
        Light = "light",
        Dark = "dark",
    }
}

worded! {
    Corner {
        TopRight = "top-right",
        TopLeft = "top-left",
        BottomRight = "bottom-right",
        BottomLeft = "bottom-left",
    }
}

impl Default for DeskSettings {
    fn default() -> DeskSettings {
        DeskSettings {
            style: AlertStyle::Card,
            theme: ThemeChoice::System,
            corner: Corner::TopRight,
            zoom: Bounded(100),
            editor: String::new(),
        }
    }
}
