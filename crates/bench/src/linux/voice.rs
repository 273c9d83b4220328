//! Recognising a one-second answer: the "yes" in `BECKON_BENCH_YES`.

use beckon_audio::recognition::Recogniser;
use beckon_core::speech::Command as Spoken;
use beckon_rig::{Room, installed_program};

use super::*;

/// Stock whisper.cpp 1.8.3 with tiny.en, for one second of sound, as measured once on the same kind of machine.
const WHISPER: Duration = Duration::from_millis(900);

pub fn run(_: &Bench) {
    let mut scratch = Scratch::new(beside_this_program("beckon"));
    let _room = Room::start(&mut scratch);
    let (model, said) = (installed_program("BECKON_TEST_MODEL"), installed_program("BECKON_BENCH_YES"));
    // Cut where the word ends, so that the end of the file is the end of speech.
    let clip = scratch.root().join("yes.wav");
    scratch.tool(&[
        "sox",
        &said.to_string_lossy(),
        &clip.to_string_lossy(),
        "reverse",
        "silence",
        "1",
        "0.02",
        "1%",
        "reverse",
    ]);

    let recogniser = Recogniser::load(&model).unwrap();
    let took = median(21, || {
        time(|| assert_eq!(recogniser.transcribe_file(&said).unwrap().command(), Some(Spoken::Allow)))
    });
    let ratio = format!("1/{:.0}", WHISPER.div_duration_f64(took));
    row(
        "Recognising a one-second answer on one thread, against whisper.cpp",
        format!("{took:.1?} against {WHISPER:?}"),
        ratio,
        "1/20",
    );

    scratch.ok(&["voice", "on", "--model", &model.to_string_lossy()]);
    scratch.ok(&["config", "set", "speech.rate", "300"]);
    let stage = Stage::on(scratch);
    let acknowledged = || {
        let mut hook = stage.hook(stage.payload(0, "PermissionRequest").to_string().as_bytes());
        stage.scratch.say_into_microphone(&clip);
        let ended = Instant::now();
        // The tone starts as the microphone shuts.
        let (shut, ()) = stage.next(|event| (event == Event::Listening { listening: None }).then_some(()));
        hook.wait().unwrap();
        stage.next(|event| matches!(event, Event::Resolved(_)).then_some(()));
        shut - ended
    };
    row(
        "End of speech to its acknowledgement",
        format!("{:.0?}", median(5, acknowledged)),
        String::new(),
        "700 ms",
    );
}
