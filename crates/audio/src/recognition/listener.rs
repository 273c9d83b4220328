//! Finds where an utterance begins and ends. The model makes words of any noise, so it only ever gets speech.

use std::ops::ControlFlow;
use std::time::Duration;

use earshot::Detector;

const FRAME: usize = 256;
const FRAME_MS: usize = 16;
const VOICED_SCORE: f32 = 0.5;
/// Fewer are a click or a knock.
const LEAST_VOICED_FRAMES: usize = 8;
/// Kept on each side, for the quiet start and end of a word.
const MARGIN_FRAMES: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Waits this long for it to begin.
    Command(Duration),
    Dictation,
    Recording,
}

pub struct Listener {
    detector: Box<Detector>,
    samples: Vec<f32>,
    frames: usize,
    /// The first and the last voiced frame, and how many there were.
    voiced: Option<(usize, usize, usize)>,
    /// In frames: for speech to begin, of silence that ends it, and of speech at most.
    patience: usize,
    pause: usize,
    longest: usize,
}

impl Listener {
    pub fn new(purpose: Purpose) -> Listener {
        let [patience, pause, longest] = match purpose {
            // "Yes, no wait" has pauses of up to 300 ms.
            Purpose::Command(patience) => [patience.as_millis() as usize, 450, 5_000],
            Purpose::Dictation => [8_000, 1_500, 30_000],
            Purpose::Recording => [usize::MAX; 3],
        }
        .map(|milliseconds| milliseconds / FRAME_MS);
        Listener {
            detector: Detector::default_boxed(),
            samples: Vec::new(),
            frames: 0,
            voiced: None,
            patience,
            pause,
            longest,
        }
    }

    /// Breaks once there is no reason to keep the microphone open.
    pub fn hear(&mut self, samples: &[f32]) -> ControlFlow<()> {
        self.samples.extend(samples.iter().map(|sample| sample.clamp(-1.0, 1.0)));
        while let Some(frame) = self.samples.get(self.frames * FRAME..(self.frames + 1) * FRAME) {
            let now = self.frames;
            self.frames += 1;
            if self.detector.predict_f32(frame) >= VOICED_SCORE {
                self.voiced =
                    Some(self.voiced.map_or((now, now, 1), |(first, _, count)| (first, now, count + 1)));
            }
            match self.voiced {
                Some((_, last, count)) if now - last >= self.pause && count < LEAST_VOICED_FRAMES => {
                    self.voiced = None
                }
                Some((first, last, _)) if now - last >= self.pause || now - first >= self.longest => {
                    return ControlFlow::Break(());
                }
                None if now >= self.patience => return ControlFlow::Break(()),
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    pub fn speech(self) -> Option<Vec<f32>> {
        let (first, last, _) = self.voiced.filter(|(_, _, count)| *count >= LEAST_VOICED_FRAMES)?;
        let end = ((last + 1 + MARGIN_FRAMES) * FRAME).min(self.samples.len());
        Some(self.samples[first.saturating_sub(MARGIN_FRAMES) * FRAME..end].to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::earcons::Sound;

    #[test]
    fn the_tone_that_plays_into_an_open_microphone_is_not_speech() {
        let tone = Sound::Understood.clip().resampled(16_000).unwrap().samples;
        let mut listener = Listener::new(Purpose::Command(Duration::from_secs(1)));
        assert!(listener.hear(&[&[0.0; 800][..], &tone, &[0.0; 32_000]].concat()).is_break());
        assert_eq!(listener.speech(), None);
    }
}
