//! The speaker and the microphone on macOS and Windows.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};

use super::GLANCE;
use crate::clip::{Clip, mono};
use crate::performer::Stop;
use crate::recognition::RATE;

const PATIENCE: Duration = Duration::from_secs(3);
/// For the last of a sound to leave the device's buffers.
const TAIL: Duration = Duration::from_millis(120);
const CHUNK: usize = 512;

pub fn speaker() -> Result<String> {
    Ok(output()?.description()?.name().to_owned())
}

pub fn microphone() -> Result<String> {
    Ok(input()?.description()?.name().to_owned())
}

pub fn play(clip: Clip, stop: &Stop) -> Result<()> {
    let device = output().context("No sound could play")?;
    let config = device.default_output_config()?.config();
    let clip = clip.resampled(config.sample_rate)?;
    let lasts = Duration::from_secs_f64(clip.samples.len() as f64 / f64::from(clip.rate));
    let (mut samples, channels) = (clip.samples.into_iter(), usize::from(config.channels));
    let fill = move |frames: &mut [f32], _: &_| {
        frames.chunks_mut(channels).for_each(|frame| frame.fill(samples.next().unwrap_or(0.0)))
    };
    let stream = device.build_output_stream(config, fill, |_| {}, Some(PATIENCE))?;
    stream.play()?;
    let began = Instant::now();
    while began.elapsed() < lasts + TAIL && !stop.is_set() {
        std::thread::sleep(GLANCE);
    }
    Ok(())
}

/// The microphone is open for exactly as long as this runs.
pub fn record(stop: &Stop, mut hear: impl FnMut(&[f32]) -> ControlFlow<()>) -> Result<()> {
    let device = input()?;
    let config = device.default_input_config()?.config();
    let (ratio, channels) = (f64::from(RATE) / f64::from(config.sample_rate), usize::from(config.channels));
    let mut resampler = Async::<f32>::new_sinc(
        ratio,
        1.0,
        &SincInterpolationParameters::default(),
        CHUNK,
        1,
        FixedAsync::Input,
    )?;
    let (sender, arrivals) = mpsc::channel::<Vec<f32>>();
    let take = move |frames: &[f32], _: &_| drop(sender.send(mono(frames, channels).collect()));
    let stream = device.build_input_stream(config, take, |_| {}, Some(PATIENCE))?;
    stream.play()?;
    let mut waiting = Vec::new();
    while !stop.is_set() {
        while waiting.len() < CHUNK {
            waiting.extend(
                arrivals
                    .recv_timeout(PATIENCE)
                    .context("it sends nothing; check the system's privacy settings")?,
            );
        }
        let chunk: Vec<f32> = waiting.drain(..CHUNK).collect();
        if hear(&resampler.process(&InterleavedSlice::new(&chunk, 1, CHUNK)?, None)?.take_data()).is_break() {
            break;
        }
    }
    Ok(())
}

fn output() -> Result<cpal::Device> {
    cpal::default_host().default_output_device().context("there is no output device")
}

fn input() -> Result<cpal::Device> {
    cpal::default_host().default_input_device().context("there is no input device")
}
