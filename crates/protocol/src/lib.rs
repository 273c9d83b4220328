//! How to reach the hub, and what every one of Beckon's processes needs to know about the machine.

pub mod calendar;
pub mod children;
pub mod client;
pub mod environment;
pub mod errand;
pub mod files;
pub mod follower;
pub mod hook;
pub mod log;
pub mod messages;
pub mod paths;
pub mod platform;
pub mod process;
pub mod settings;
pub mod start;
pub mod version;
pub mod watcher;
pub mod web;

use beckon_core::ids::DecisionId;

pub fn new_decision_id() -> DecisionId {
    DecisionId(random_word(10))
}

/// Five random bits a character, in letters and digits that are hard to confuse when typed.
pub fn random_word(length: usize) -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}
