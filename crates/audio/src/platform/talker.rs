//! A program that speaks its input. The text never goes in its arguments, which every user can read.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::GLANCE;
use crate::performer::Stop;

pub const USUAL_WORDS_A_MINUTE: u32 = 175;

pub fn talk(command: &mut Command, text: &str, stop: &Stop) -> Result<()> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let (input, text) = (child.stdin.take(), format!("{text}\n"));
    // It reads no faster than it speaks.
    std::thread::spawn(move || input.map(|mut input| input.write_all(text.as_bytes())));
    while child.try_wait()?.is_none() {
        if stop.is_set() {
            child.kill()?;
        }
        std::thread::sleep(GLANCE / 2);
    }
    ensure!(
        stop.is_set() || child.wait()?.success(),
        "{} failed. Check speech.voice",
        command.get_program().display()
    );
    Ok(())
}
