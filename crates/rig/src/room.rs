//! A real sound server of one's own, with a speaker that is recorded and a microphone that can be spoken into.

use std::path::{Path, PathBuf};

use crate::running::Running;
use crate::scratch::Scratch;
use crate::wait::{wait_for, wait_until};

const RATE: usize = 16_000;

pub struct Room {
    recording: PathBuf,
    _servers: [Running; 2],
}

impl Room {
    /// Every later command in the scratch is in it.
    #[track_caller]
    pub fn start(scratch: &mut Scratch) -> Room {
        let socket = scratch.root().join("pulse").display().to_string();
        scratch.set_variable("PULSE_SERVER", format!("unix:{socket}"));
        let listen = format!("module-native-protocol-unix socket={socket} auth-anonymous=1");
        let mut server = scratch.command("pulseaudio");
        server.args([
            "-n",
            "--daemonize=no",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--disable-shm=yes",
        ]);
        let sinks = ["speaker", "mouth"].map(|name| format!("module-null-sink sink_name={name} norewinds=1"));
        for module in
            [&sinks[0], &sinks[1], "module-remap-source source_name=microphone master=mouth.monitor", &listen]
        {
            server.args(["-L", module]);
        }
        let server = Running::start(&mut server);
        wait_until("the sound server", || {
            scratch.spawn(&["pactl", "set-default-source", "microphone"]).finish().code == Some(0)
        });
        scratch.tool(&["pactl", "set-default-sink", "speaker"]);
        let recording = scratch.root().join("speaker.raw");
        let record = r#"exec parec -d speaker.monitor --latency-msec=20 --format=s16le --channels=1 --rate=16000 >"$0""#;
        let recorder = scratch.spawn(&["sh", "-c", record, &recording.to_string_lossy()]);
        let room = Room { recording, _servers: [recorder, server] };
        wait_until("the recording to start", || room.mark() > 0);
        room
    }

    /// How much has been recorded so far.
    pub fn mark(&self) -> usize {
        self.recording.metadata().map_or(0, |found| found.len() as usize / 2)
    }

    /// The first sound after `mark`, once it has been followed by this many milliseconds of silence.
    #[track_caller]
    pub fn wait_for_sound(&self, mark: usize, silence_ms: usize) -> Vec<f32> {
        wait_for("a sound", || {
            let samples = self.since(mark);
            let (first, last) = (samples.iter().position(is_audible)?, samples.iter().rposition(is_audible)?);
            (samples.len() - last > silence_ms * RATE / 1000).then(|| samples[first..last].to_vec())
        })
    }

    /// Waits until this much more has been recorded, and says whether all since `mark` was silence.
    #[track_caller]
    pub fn stays_silent(&self, mark: usize, milliseconds: usize) -> bool {
        let end = self.mark() + milliseconds * RATE / 1000;
        wait_until("the recording", || self.mark() > end);
        !self.since(mark).iter().any(is_audible)
    }

    pub fn seconds(sound: &[f32]) -> f32 {
        sound.len() as f32 / RATE as f32
    }

    /// Of these pitches in hertz, the one that a sound has most of.
    pub fn strongest(sound: &[f32], pitches: &[u32]) -> u32 {
        let strength = |pitch: &&u32| {
            let step = std::f32::consts::TAU * **pitch as f32 / RATE as f32;
            let part = |block: &[f32], wave: fn(f32) -> f32| {
                block.iter().zip(0..).map(|(sample, at)| sample * wave(step * at as f32)).sum::<f32>()
            };
            // In short blocks, so that a gap on a busy machine cannot cancel a tone out.
            sound
                .chunks(RATE / 25)
                .map(|block| part(block, f32::sin).hypot(part(block, f32::cos)))
                .sum::<f32>() as u32
        };
        *pitches.iter().max_by_key(strength).expect("some pitches")
    }

    fn since(&self, mark: usize) -> Vec<f32> {
        let bytes = std::fs::read(&self.recording).unwrap();
        bytes
            .as_chunks()
            .0
            .iter()
            .skip(mark)
            .map(|sample| f32::from(i16::from_le_bytes(*sample)) / 32768.0)
            .collect()
    }
}

impl Scratch {
    /// As the sound server sees it.
    pub fn is_microphone_open(&self) -> bool {
        self.tool(&["pactl", "list", "source-outputs"]).contains("application.name = \"Beckon\"")
    }

    #[track_caller]
    pub fn say_into_microphone(&self, clip: &Path) {
        wait_until("the microphone to open", || self.is_microphone_open());
        self.tool(&["paplay", "-d", "mouth", "--latency-msec=50", &clip.to_string_lossy()]);
    }
}

fn is_audible(sample: &f32) -> bool {
    sample.abs() > 0.002
}
