//! What `beckon doctor` says of sound, speech and voice answers.

use beckon_core::alert::Earcon;
use beckon_core::check::Check;
use beckon_core::session::Speech;
use beckon_core::settings::Settings;
use beckon_core::settings::speech::Route;
use beckon_protocol::paths::Paths;

use crate::recognition::Recogniser;
use crate::{earcons, platform};

pub fn check(settings: &Settings, paths: &Paths) -> Vec<Check> {
    let mut checks = vec![match platform::speaker() {
        _ if !settings.sound.enabled => {
            Check::note("Sounds are off. `beckon config set sound.enabled true` turns them on.")
        }
        Ok(name) => Check::fine(format!("Sounds play on {name}.")),
        Err(error) => Check::note(format!("No sound can play: {error:#}.")),
    }];
    let earcons = [Earcon::NeedsYou, Earcon::HighRisk, Earcon::Finished, Earcon::Failed];
    let unplayable =
        earcons.into_iter().filter_map(|earcon| earcons::custom(earcon, &settings.sound, paths)?.err());
    checks.extend(unplayable.map(|error| {
        Check::fault(format!("{error:#}. Beckon's own sound plays until you mend that setting."))
    }));
    checks.push(speech(settings));
    checks.extend(voice(settings, paths));
    checks
}

fn speech(settings: &Settings) -> Check {
    let has_reader = platform::has_screen_reader();
    let route = match (settings.speech.route.resolved(has_reader), platform::reader_interface()) {
        (Route::Reader, Some(name)) => {
            format!("{name}, or the text of the Beckon surface that has the keyboard")
        }
        (Route::Reader | Route::Notification, _) => {
            "your screen reader, as a notification or as the text of the Beckon surface that has the keyboard"
                .to_owned()
        }
        _ => match platform::system_voice() {
            Ok(name) => format!("the system voice, {name}"),
            Err(error) if settings.speaks(Speech::BySettings) == Some(true) => {
                return Check::fault(format!("{error:#}."));
            }
            Err(error) => return Check::note(format!("{error:#}.")),
        },
    };
    match settings.speaks(Speech::BySettings).unwrap_or(has_reader) {
        true => Check::fine(format!("Speech goes to {route}.")),
        false => Check::note(format!(
            "Speech is off for watched sessions. `beckon config set speech.enabled on` sends it to {route}."
        )),
    }
}

fn voice(settings: &Settings, paths: &Paths) -> Vec<Check> {
    if !settings.voice.enabled {
        return vec![Check::note("Voice answers are off. `beckon voice on` turns them on.")];
    }
    let model = Recogniser::load(&crate::recognition::model::folder(&settings.voice, paths));
    vec![
        model.map_or_else(
            |error| Check::fault(format!("{error:#}")),
            |_| Check::fine("The voice model loads."),
        ),
        match platform::microphone() {
            Ok(name) => Check::fine(format!("The microphone is {name}. `beckon voice test` tries it.")),
            Err(error) => Check::fault(format!(
                "There is no microphone: {error:#}. Connect one, or run `beckon voice off`."
            )),
        },
    ]
}
