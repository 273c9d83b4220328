//! Beckon's own sounds. Each has its own tune and rhythm, so that they differ even on a poor speaker.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use beckon_core::alert::Earcon;
use beckon_core::settings::sound::SoundSettings;
use beckon_protocol::paths::Paths;

use crate::clip::Clip;

const RATE: u32 = 44_100;
const CUSTOM_LIMIT_SECONDS: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sound {
    Earcon(Earcon),
    MicrophoneOpens,
    MicrophoneShuts,
    /// A spoken answer was understood. Short, since a "no" during it would go unheard.
    Understood,
    Tick,
}

/// Pitch in hertz, start and length in milliseconds, and loudness.
type Note = (f32, u32, u32, f32);

impl Sound {
    pub fn clip(self) -> Clip {
        let notes: &[Note] = match self {
            Sound::Earcon(Earcon::NeedsYou) => &[(659.3, 0, 200, 0.5), (987.8, 120, 320, 0.5)],
            Sound::Earcon(Earcon::HighRisk) => &[
                (1244.5, 0, 110, 0.6),
                (880.0, 110, 110, 0.6),
                (1244.5, 220, 110, 0.6),
                (880.0, 330, 240, 0.6),
            ],
            Sound::Earcon(Earcon::Finished) => {
                &[(523.3, 0, 260, 0.3), (659.3, 70, 260, 0.3), (784.0, 140, 380, 0.3)]
            }
            Sound::Earcon(Earcon::Failed) => &[(392.0, 0, 240, 0.55), (277.2, 200, 400, 0.6)],
            Sound::MicrophoneOpens => &[(1046.5, 0, 60, 0.35), (1568.0, 55, 80, 0.35)],
            Sound::MicrophoneShuts => &[(1046.5, 0, 60, 0.3), (698.5, 55, 80, 0.3)],
            Sound::Understood => &[(1318.5, 0, 60, 0.4)],
            Sound::Tick => &[(1760.0, 0, 25, 0.12)],
        };
        let count = |milliseconds: u32| (milliseconds * RATE / 1000) as usize;
        let mut samples =
            vec![
                0.0;
                notes.iter().map(|(_, start, length, _)| count(*start) + count(*length)).max().unwrap_or(0)
            ];
        for (pitch, start, length, loudness) in notes {
            for (index, sample) in samples[count(*start)..][..count(*length)].iter_mut().enumerate() {
                let (time, progress) = (index as f32 / RATE as f32, index as f32 / count(*length) as f32);
                // A quick rise and a fall to nothing, so that neither end clicks.
                let envelope = (time / 0.004).min(1.0) * (1.0 - progress).powi(2);
                *sample += loudness
                    * envelope
                    * ((TAU * pitch * time).sin() + 0.25 * (2.0 * TAU * pitch * time).sin());
            }
        }
        Clip { samples, rate: RATE }
    }
}

/// The user's own file for an earcon, if they chose one.
pub fn custom(earcon: Earcon, settings: &SoundSettings, paths: &Paths) -> Option<Result<Clip>> {
    let (setting, file) = settings.file(earcon)?;
    let path = paths.of_setting(file);
    Some(
        Clip::read(&path, CUSTOM_LIMIT_SECONDS)
            .with_context(|| format!("{setting} names {}, which cannot be played", path.display())),
    )
}
