//! How to reach the hub, and what every one of Beckon's processes needs to know about the machine.

pub mod children;
pub mod client;
pub mod environment;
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

use beckon_core::ids::DecisionId;

/// Fifty random bits, in letters and digits that are hard to confuse when typed.
pub fn new_decision_id() -> DecisionId {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let bits = getrandom::u64().expect("the system has a source of random numbers");
    DecisionId((0..10).map(|place| char::from(ALPHABET[(bits >> (5 * place)) as usize % 32])).collect())
}
