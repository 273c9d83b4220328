//! The cards' colours, as 0xRRGGBBAA. Every pair of text and ground has a contrast of at least 4.5.

use beckon_core::alert::AlertKind;
use beckon_core::tier::Tier;

pub type Colour = u32;
pub const WHITE: Colour = 0xFFFFFFFF;

pub struct Theme {
    pub card: Colour,
    pub edge: Colour,
    /// Under commands and plain buttons.
    pub well: Colour,
    pub hover: Colour,
    pub text: Colour,
    pub muted: Colour,
    pub blue: Tone,
    pub green: Tone,
    pub amber: Tone,
    pub red: Tone,
}

#[derive(Clone, Copy)]
pub struct Tone {
    /// For text on the card or on `wash`.
    pub ink: Colour,
    pub wash: Colour,
    /// Under white text.
    pub solid: Colour,
}

impl Theme {
    pub const LIGHT: Theme = Theme {
        card: 0xFFFFFFFF,
        edge: 0xC9CCD4FF,
        well: 0xF1F2F5FF,
        hover: 0x00000018,
        text: 0x17191FFF,
        muted: 0x5B6170FF,
        blue: Tone { ink: 0x1D4FD0FF, wash: 0xE4ECFFFF, solid: 0x2559E0FF },
        green: Tone { ink: 0x12693BFF, wash: 0xDFF5E7FF, solid: 0x177D47FF },
        amber: Tone { ink: 0x7D5200FF, wash: 0xFFF0C9FF, solid: 0x9A6400FF },
        red: Tone { ink: 0xB3211EFF, wash: 0xFFE4E1FF, solid: 0xCB2C28FF },
    };

    pub const DARK: Theme = Theme {
        card: 0x22242BFF,
        edge: 0x494D59FF,
        well: 0x32353FFF,
        hover: 0xFFFFFF18,
        text: 0xF2F3F6FF,
        muted: 0xA8AEBCFF,
        blue: Tone { ink: 0xA3BEFFFF, wash: 0x263659FF, solid: 0x3566E8FF },
        green: Tone { ink: 0x7FDDA6FF, wash: 0x1F3D2DFF, solid: 0x177D47FF },
        amber: Tone { ink: 0xF7CE6EFF, wash: 0x453818FF, solid: 0x9A6400FF },
        red: Tone { ink: 0xFFA9A2FF, wash: 0x522826FF, solid: 0xCB2C28FF },
    };

    pub fn of_tier(&self, tier: Tier) -> Tone {
        match tier {
            Tier::Low => self.green,
            Tier::Medium => self.amber,
            Tier::High | Tier::Critical => self.red,
        }
    }

    pub fn of_kind(&self, kind: AlertKind, tier: Option<Tier>) -> Tone {
        match kind {
            _ if tier.is_some_and(Tier::needs_confirmation) => self.red,
            AlertKind::Permission | AlertKind::Question | AlertKind::Plan | AlertKind::Paired => self.blue,
            AlertKind::Finished => self.green,
            AlertKind::Stuck => self.amber,
            AlertKind::Failed | AlertKind::Unasked => self.red,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(colour: Colour) -> f32 {
        let linear = colour.to_be_bytes().map(|part| ((f32::from(part) / 255.0 + 0.055) / 1.055).powf(2.4));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    }

    #[test]
    fn all_text_has_enough_contrast() {
        for theme in [Theme::LIGHT, Theme::DARK] {
            let tones = [theme.blue, theme.green, theme.amber, theme.red];
            let pairs = tones
                .iter()
                .flat_map(|tone| [(tone.ink, tone.wash), (tone.ink, theme.well), (WHITE, tone.solid)]);
            for (text, ground) in
                pairs.chain([(theme.muted, theme.card), (theme.muted, theme.well), (theme.text, theme.well)])
            {
                let ratio = (luminance(text) + 0.05) / (luminance(ground) + 0.05);
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{text:08X} on {ground:08X}");
            }
        }
    }
}
