//! The request belongs to the thread, and the phone's process has only one that makes it.

use windows_sys::Win32::System::Power::{ES_CONTINUOUS, ES_SYSTEM_REQUIRED, SetThreadExecutionState};

pub struct Wakefulness;

impl Wakefulness {
    pub fn begin() -> Wakefulness {
        // SAFETY: it takes no pointers.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED) };
        Wakefulness
    }
}

impl Drop for Wakefulness {
    fn drop(&mut self) {
        // SAFETY: it takes no pointers.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS) };
    }
}
