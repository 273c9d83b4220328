//! Carries out one act at a time, on a thread of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};
use beckon_core::settings::Settings;
use beckon_protocol::log;
use beckon_protocol::paths::Paths;

use crate::clip::Clip;
use crate::conductor::{Act, Outcome};
use crate::earcons::{self, Sound};
use crate::platform;
use crate::recognition::{Heard, Listener, Purpose, Recogniser, model};

/// Set to cut an act short.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

pub struct Performer {
    work: Sender<Work>,
    stop: Stop,
    thread: JoinHandle<()>,
}

enum Work {
    Perform(Act, Box<Settings>),
    LoadModel(Box<Settings>),
}

struct Stage {
    paths: Paths,
    stop: Stop,
    model: Option<(PathBuf, Model)>,
}

/// It loads while the decision is being announced.
enum Model {
    Loading(JoinHandle<Result<Recogniser>>),
    Ready(Box<Recogniser>),
}

impl Stop {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Performer {
    pub fn start(paths: Paths, done: impl Fn(Outcome) + Send + 'static) -> Performer {
        let (work, queue) = mpsc::channel();
        let stop = Stop::default();
        let mut stage = Stage { paths, stop: stop.clone(), model: None };
        let thread = std::thread::spawn(move || {
            for work in queue {
                match work {
                    Work::LoadModel(settings) => stage.load_model(&settings),
                    Work::Perform(act, settings) => {
                        done(stage.perform(&act, &settings).unwrap_or_else(|error| {
                            let why = beckon_core::text::sentence(&format!("{error:#}"));
                            if !matches!(act, Act::TellReader(_)) {
                                log::write(&stage.paths, "audio", &why);
                            }
                            Outcome::Failed(why)
                        }))
                    }
                }
            }
        });
        Performer { work, stop, thread }
    }

    /// Only once the act before it has had its outcome.
    pub fn perform(&self, act: Act, settings: &Settings) {
        self.stop.0.store(false, Ordering::Relaxed);
        let _ = self.work.send(Work::Perform(act, Box::new(settings.clone())));
    }

    pub fn load_model(&self, settings: &Settings) {
        let _ = self.work.send(Work::LoadModel(Box::new(settings.clone())));
    }

    pub fn cancel(&self) {
        self.stop.0.store(true, Ordering::Relaxed);
    }

    /// So that no voice talks on after this process has gone.
    pub fn finish(self) {
        self.cancel();
        drop(self.work);
        let _ = self.thread.join();
    }
}

impl Stage {
    fn perform(&mut self, act: &Act, settings: &Settings) -> Result<Outcome> {
        match act {
            Act::Play(sound) => self.play(*sound, settings)?,
            // Some voices read double brackets as phonemes or commands.
            Act::Speak(text) => {
                platform::speak(&text.replace('[', "[ ").replace('\n', " "), &settings.speech, &self.stop)?
            }
            Act::TellReader(text) => platform::tell_reader(text)?,
            Act::Listen(patience) => {
                return self.listen(Purpose::Command(*patience), settings).map(Outcome::Heard);
            }
            Act::Acknowledge(patience) => {
                // The tone plays with the microphone open, or a "no" that began under it would be missed.
                let (tone, stop) = (self.clip(Sound::Understood, settings), self.stop.clone());
                std::thread::spawn(move || platform::play(tone, &stop));
                return self.listen(Purpose::Command(*patience), settings).map(Outcome::Heard);
            }
            Act::Dictate => return self.listen(Purpose::Dictation, settings).map(Outcome::Heard),
        }
        Ok(Outcome::Done)
    }

    fn play(&self, sound: Sound, settings: &Settings) -> Result<()> {
        platform::play(self.clip(sound, settings), &self.stop)
    }

    fn clip(&self, sound: Sound, settings: &Settings) -> Clip {
        let custom = if let Sound::Earcon(earcon) = sound {
            earcons::custom(earcon, &settings.sound, &self.paths)
        } else {
            None
        };
        let custom = custom.and_then(|clip| {
            clip.inspect_err(|error| log::write(&self.paths, "audio", format!("{error:#}"))).ok()
        });
        // The microphone's tones are its audible sign, so the volume cannot hide them.
        let is_sign = !matches!(sound, Sound::Earcon(_) | Sound::Tick);
        let volume = settings.sound.volume.0.max(if is_sign { 50 } else { 0 });
        custom.unwrap_or_else(|| sound.clip()).at_volume(volume)
    }

    fn load_model(&mut self, settings: &Settings) {
        let folder = model::folder(&settings.voice, &self.paths);
        if self.model.as_ref().is_none_or(|(loaded, _)| *loaded != folder) {
            self.model =
                Some((folder.clone(), Model::Loading(std::thread::spawn(move || Recogniser::load(&folder)))));
        }
    }

    fn listen(&mut self, purpose: Purpose, settings: &Settings) -> Result<Option<Heard>> {
        self.load_model(settings);
        let has_loaded = matches!(&self.model, Some((_, Model::Loading(loading))) if loading.is_finished());
        // A model that is known to be broken is no reason to open the microphone.
        if has_loaded {
            self.recogniser()?;
        }
        let mut listener = Listener::new(purpose);
        platform::record(&self.stop, |samples| listener.hear(samples))
            .map_err(|error| anyhow!("The microphone could not be used: {error:#}"))?;
        let is_dropped = self.stop.is_set() && purpose != Purpose::Dictation;
        listener
            .speech()
            .filter(|_| !is_dropped)
            .map(|speech| self.recogniser()?.transcribe(&speech))
            .transpose()
    }

    fn recogniser(&mut self) -> Result<&Recogniser> {
        let (folder, model) = self.model.take().ok_or_else(|| anyhow!("The voice model is not loaded"))?;
        let ready = match model {
            Model::Ready(ready) => ready,
            Model::Loading(loading) => {
                Box::new(loading.join().map_err(|_| anyhow!("The voice model could not be loaded"))??)
            }
        };
        match self.model.insert((folder, Model::Ready(ready))) {
            (_, Model::Ready(ready)) => Ok(ready),
            (_, Model::Loading(_)) => unreachable!("it was just made ready"),
        }
    }
}

/// For `beckon voice test`: the tone, then one utterance.
pub fn try_microphone(paths: &Paths, settings: &Settings, on_open: impl FnOnce()) -> Result<Option<Heard>> {
    let mut stage = Stage { paths: paths.clone(), stop: Stop::default(), model: None };
    stage.load_model(settings);
    stage.recogniser()?;
    let _ = stage.play(Sound::MicrophoneOpens, settings);
    on_open();
    let heard =
        stage.listen(Purpose::Command(Duration::from_secs(settings.voice.listen_seconds.0.into())), settings);
    let _ = stage.play(Sound::MicrophoneShuts, settings);
    heard
}
