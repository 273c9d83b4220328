//! The few words in the status bar.

use beckon_core::ids::SessionId;
use beckon_core::session::SessionState;
use beckon_core::view::{BoardView, SessionView};

use crate::messages::Status;

/// It speaks for this window's sessions, and for any other that needs the user.
pub fn of(board: &BoardView, is_own: impl Fn(&SessionId) -> bool) -> Status {
    let has_own = board.sessions.iter().any(|session| is_own(&session.id));
    let counts =
        |session: &&SessionView| !has_own || is_own(&session.id) || session.state == SessionState::NeedsYou;
    let sessions: Vec<&SessionView> = board.sessions.iter().filter(counts).collect();
    let neediest = sessions.iter().min_by_key(|session| session.state.rank());
    let text = match (&board.listening, neediest) {
        (Some(_), _) => "Listening…".to_owned(),
        (None, None) => "Beckon".to_owned(),
        (None, Some(first)) => {
            let alike: Vec<_> = sessions.iter().filter(|session| session.state == first.state).collect();
            let who = if alike.iter().all(|session| session.agent == first.agent) {
                &first.agent
            } else {
                "Agents"
            };
            let state = match first.state {
                SessionState::NeedsYou => "Needs You",
                SessionState::Finished => "Done",
                _ => &first.state_words,
            };
            match (alike.len(), sessions.len()) {
                (_, 1) => format!("{who}: {state}"),
                (count, all) if count == all => format!("{who}: {state} ({all})"),
                (count, all) => format!("{who}: {state} ({count} of {all})"),
            }
        }
    };
    Status {
        label: format!("{} {}", beckon_core::text::sentence(&text), board.headline),
        text,
        state: neediest.map(|first| first.state),
    }
}
