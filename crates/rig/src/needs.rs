//! What the end-to-end tests need from `scripts/test`. Without it they fail, and never skip.

use std::path::PathBuf;

/// The program that `scripts/test` installed and named in `variable`.
#[track_caller]
pub fn installed_program(variable: &str) -> PathBuf {
    let Some(path) = std::env::var_os(variable) else {
        panic!("{variable} is not set. Run this test through scripts/test, which installs that program.");
    };
    std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{variable} names {path:?}: {error}"))
}

/// A real agent must have no way to reach its real service.
#[track_caller]
pub fn require_offline() {
    let interfaces = if_addrs::get_if_addrs().expect("the network interfaces can be listed");
    if let Some(outside) = interfaces.iter().find(|interface| !interface.is_loopback()) {
        panic!("This test runs only with loopback, but found {}. Run it through scripts/test.", outside.name);
    }
}
