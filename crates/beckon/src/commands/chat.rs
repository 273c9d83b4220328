//! `beckon chat`.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use beckon_chat::{Ending, Found, Manner, Options, Project, Which, history};
use beckon_core::session::Speech;
use beckon_core::settings::Settings;
use beckon_core::settings::speech::Switch;
use beckon_core::speech::Request;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::cli::{ChatArgs, Profile};
use crate::output::{complain, confirm, is_interactive, say};

/// What a shell reports for Ctrl+C.
const INTERRUPTED: u8 = 130;

pub fn run(paths: &Paths, arguments: ChatArgs) -> Result<ExitCode> {
    let settings = settings::load(&paths.settings_file())?;
    let folder = std::env::current_dir().context("Could not use this folder")?;
    let project = Project::open(
        &paths.data,
        &folder,
        beckon_agents::driver::drivable(&settings.chat).into_iter().map(Into::into).collect(),
    )?;
    let which = arguments.resume.map_or(if arguments.new { Which::New } else { Which::Last }, Which::Named);
    if arguments.list {
        history::list(&project, None)?.into_iter().for_each(say);
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.history {
        match project.find(&which, arguments.agent.as_deref())? {
            (_, Found::Stored(chat)) => history::transcript(&project, &chat, None, |lines| say(lines))?,
            (_, Found::BegunElsewhere(_)) => {
                say("That session is not a chat yet. `beckon chat --resume ID` makes it one.")
            }
            (_, Found::New) => say("This project has no chats yet."),
        }
        return Ok(ExitCode::SUCCESS);
    }
    let profile = arguments.profile;
    ensure!(
        profile == Profile::Voice || !arguments.no_phone,
        "That profile needs the phone. Leave out --no-phone."
    );
    let speech = match settings.speech.enabled {
        _ if arguments.silent || (profile == Profile::Phone && !arguments.voice) => Speech::Off,
        Switch::Off if !arguments.voice => Speech::BySettings,
        _ => Speech::On,
    };
    let is_attended = is_interactive() && arguments.prompt.is_none();
    if !arguments.no_phone && (profile != Profile::Voice || arguments.port.is_some() || is_attended) {
        let is_wanted = profile != Profile::Voice
            || arguments.port.is_some()
            || settings.phone.enabled
            || is_offer_taken(paths, &settings, speech, arguments.silent)?;
        let invited = if is_wanted { super::phone::offer_pairing(paths, arguments.port) } else { Ok(()) };
        // Only the phone profile is of no use without it.
        invited.or_else(|error| {
            if profile == Profile::Phone {
                Err(error)
            } else {
                complain(&error);
                Ok(())
            }
        })?;
    }
    let options = Options {
        which,
        agent: arguments.agent,
        mode: arguments.mode,
        speech,
        is_off_phone: arguments.no_phone,
    };
    let manner = Manner {
        prompt: arguments.prompt,
        takes_input: profile != Profile::Phone,
        prints_speech: arguments.silent,
        speaks_phone_prompts: profile != Profile::Voice,
    };
    Ok(match beckon_chat::run(project, paths, options, manner)? {
        Ending::Finished => ExitCode::SUCCESS,
        Ending::Failed => ExitCode::FAILURE,
        Ending::Interrupted => INTERRUPTED.into(),
    })
}

/// Asks only once.
fn is_offer_taken(paths: &Paths, settings: &Settings, speech: Speech, is_silent: bool) -> Result<bool> {
    const QUESTION: &str = "Answer and prompt from your phone too? This serves a page on your network.";
    if !settings.phone.offer {
        return Ok(false);
    }
    let hub = super::connect(paths)?;
    let text = format!("{QUESTION} Type yes or no.");
    if is_silent {
        say(beckon_terminal::in_place_of_speech(&text));
    } else if !beckon_audio::has_screen_reader() {
        hub.call(Call::Speech(Request::Say { text, speech }))?;
    }
    let is_taken = confirm(QUESTION)?;
    hub.set_setting("phone.offer", "false")?;
    if !is_taken {
        say("`beckon phone` turns it on later.");
    }
    Ok(is_taken)
}
