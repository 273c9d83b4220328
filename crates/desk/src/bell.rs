//! An alert in the session's own terminal, for where there is no desktop.

use beckon_core::session::{Place, Session};
use beckon_core::text::one_line;
use beckon_core::wording::Words;

use crate::platform;

/// Terminals drop or cut longer sequences.
const TEXT_LIMIT: usize = 200;

/// Whether its user sits at the far end of ssh, and so not at this machine's screen.
pub fn is_remote(session: &Session) -> bool {
    let variables = &session.facts.place.variables;
    // A tmux pane keeps the variables of whoever started it, wherever it is attached now.
    variables.contains_key("SSH_TTY") && !variables.contains_key("TMUX")
}

/// False if the session has no terminal here.
pub fn ring(session: &Session, words: &Words) -> bool {
    let place = &session.facts.place;
    let terminal = place.process.and_then(|agent| platform::terminal_of(agent.pid));
    terminal.is_some_and(|terminal| platform::write_to_terminal(&terminal, &sequence(place, words)).is_ok())
}

/// A terminal that does not know a notification sequence ignores it, so only those known to show it get one.
fn sequence(place: &Place, words: &Words) -> String {
    let text = one_line(&words.line(), TEXT_LIMIT);
    let variable = |name: &str| place.variables.get(name).map_or("", String::as_str);
    match (variable("TERM_PROGRAM"), variable("TERM")) {
        _ if place.variables.contains_key("TMUX") => "\x07".to_owned(),
        ("iTerm.app" | "WezTerm" | "ghostty", _)
        | (_, "xterm-kitty" | "xterm-ghostty" | "wezterm" | "foot" | "foot-extra") => {
            format!("\x1b]9;{text}\x1b\\")
        }
        _ => "\x07".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(variables: &[(&str, &str)], sentence: &str, expected: &str) {
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let words = Words {
            heading: "Claude failed".to_owned(),
            risk: None,
            sentence: sentence.to_owned(),
            agent: "Claude".to_owned(),
            project: "shop".to_owned(),
            title: None,
            from_subagent: false,
        };
        assert_eq!(sequence(&Place { process: None, variables }, &words), expected);
    }

    #[test]
    fn a_terminal_gets_its_notification_or_the_bell_but_never_both() {
        check(&[("TERM", "xterm-256color")], "No.", "\x07");
        check(&[("TERM", "xterm-kitty")], "No.", "\x1b]9;Claude failed. No. Claude in shop.\x1b\\");
        check(&[("TERM_PROGRAM", "WezTerm"), ("TMUX", "/tmp/s,1,0")], "No.", "\x07");
    }

    #[test]
    fn text_cannot_end_the_sequence() {
        let expected = "\x1b]9;Claude failed. a<U+0007><U+001B>[2J<U+009C> Claude in shop.\x1b\\";
        check(&[("TERM", "foot")], "a\x07\x1b[2J\u{9c}", expected);
    }
}
