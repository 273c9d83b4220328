//! How each system starts a program at login.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "macos", windows)), path = "linux.rs")]
mod system;

pub use self::system::{login_entry, login_file};

/// The hub's children have no console, so Windows would open one for ssh.
pub fn hide_window(_command: &mut std::process::Command) {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(_command, CREATE_NO_WINDOW);
    }
}
