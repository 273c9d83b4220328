//! The log that all of Beckon's processes share. Never give it a command, a diff or a sentence made from one.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};

use beckon_core::text::one_line;

use crate::files;
use crate::paths::Paths;

/// The log is this file and the one before it, so at most twice this.
const FILE_LIMIT_BYTES: u64 = 512 * 1024;

/// A log that cannot be written must not stop an alert, so errors are dropped.
pub fn write(paths: &Paths, source: &str, message: impl Display) {
    let _ = append(paths, &format!("{source}: {message}"));
}

fn append(paths: &Paths, message: &str) -> io::Result<()> {
    let path = paths.log_file();
    let open = || files::private_file().create(true).append(true).open(&path);
    let mut file = open().or_else(|_| files::create_private_folder(&paths.data).and_then(|()| open()))?;
    let time = jiff::Zoned::now().strftime("%Y-%m-%d %H:%M:%S%.3f").to_string();
    file.write_all(format!("{time} {}\n", one_line(message, 500)).as_bytes())?;
    if file.metadata()?.len() > FILE_LIMIT_BYTES {
        fs::rename(&path, path.with_extension("log.1"))?;
    }
    Ok(())
}
