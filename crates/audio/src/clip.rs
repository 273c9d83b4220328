//! Sound as mono samples, from a file or of our own making.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

/// What speakers and microphones work at. A file's header can claim anything.
const RATES: std::ops::RangeInclusive<u32> = 4_000..=384_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
}

impl Clip {
    /// Reads wav, mp3, ogg or aiff, and refuses one that lasts over `limit_seconds`.
    pub fn read(path: &Path, limit_seconds: usize) -> Result<Clip> {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let source = MediaSourceStream::new(Box::new(File::open(path)?), Default::default());
        let probed = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        );
        let mut format = probed.ok().context("it is not wav, mp3, ogg or aiff")?;
        let track = format.default_track(TrackType::Audio).context("it holds no sound")?;
        let codec =
            track.codec_params.as_ref().and_then(|codec| codec.audio()).context("it holds no sound")?;
        let (track, mut decoder) =
            (track.id, symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?);
        let (mut clip, mut frames) = (Clip { samples: Vec::new(), rate: 0 }, Vec::new());
        // What comes before a cut or damaged end is still worth having.
        while let Ok(Some(packet)) = format.next_packet() {
            let Some(Ok(decoded)) = (packet.track_id == track).then(|| decoder.decode(&packet)) else {
                continue;
            };
            decoded.copy_to_vec_interleaved::<f32>(&mut frames);
            clip.rate = decoded.spec().rate();
            clip.samples.extend(mono(&frames, decoded.spec().channels().count()));
            ensure!(
                clip.samples.len() <= limit_seconds * clip.rate.min(*RATES.end()) as usize,
                "it is longer than {limit_seconds} seconds"
            );
        }
        ensure!(!clip.samples.is_empty() && RATES.contains(&clip.rate), "it holds no sound");
        Ok(clip)
    }

    pub fn resampled(self, rate: u32) -> Result<Clip> {
        if rate == self.rate {
            return Ok(self);
        }
        let (ratio, length) = (f64::from(rate) / f64::from(self.rate), self.samples.len());
        let mut resampler = Async::<f32>::new_sinc(
            ratio,
            1.0,
            &SincInterpolationParameters::default(),
            1024,
            1,
            FixedAsync::Input,
        )?;
        let samples = resampler
            .process_all(&InterleavedSlice::new(&self.samples, 1, length)?, length, None)?
            .take_data();
        Ok(Clip { samples, rate })
    }

    /// Loudness goes roughly with the square of `percent`.
    pub fn at_volume(mut self, percent: u32) -> Clip {
        let gain = (percent as f32 / 100.0).powi(2);
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self
    }
}

pub fn mono(frames: &[f32], channels: usize) -> impl Iterator<Item = f32> {
    let mix = |frame: &[f32]| frame.iter().sum::<f32>() / frame.len() as f32;
    frames
        .chunks(channels.max(1))
        .map(mix)
        .map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 })
}
