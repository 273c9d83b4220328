//! Other programs' windows, and signs of the user.

use std::path::Path;
use std::time::Duration;

use windows_sys::Win32::Foundation::{CloseHandle, HWND, LPARAM};
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO};
use windows_sys::Win32::UI::Shell::{QUNS_PRESENTATION_MODE, QUNS_QUIET_TIME, SHQueryUserNotificationState};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GW_OWNER, GetForegroundWindow, GetWindow, GetWindowTextW, GetWindowThreadProcessId,
    IsIconic, IsWindowVisible, SW_RESTORE, SetForegroundWindow, ShowWindowAsync,
};

use crate::place::{Window, WindowId};

pub struct Desktop;

impl Desktop {
    pub fn open() -> Desktop {
        Desktop
    }

    pub fn windows(&self) -> Vec<Window> {
        extern "system" fn collect(window: HWND, list: LPARAM) -> i32 {
            // SAFETY: `list` is the vector below, which outlives the call.
            unsafe { (*(list as *mut Vec<HWND>)).push(window) };
            1
        }
        let mut handles: Vec<HWND> = Vec::new();
        // SAFETY: see `collect`.
        unsafe { EnumWindows(Some(collect), (&raw mut handles) as LPARAM) };
        // Explorer is an ancestor of nearly every program.
        handles
            .into_iter()
            .filter_map(describe)
            .filter(|window| !window.program.eq_ignore_ascii_case("explorer.exe"))
            .collect()
    }

    pub fn active(&self) -> Option<WindowId> {
        // SAFETY: it takes nothing.
        Some(unsafe { GetForegroundWindow() } as u64).filter(|handle| *handle != 0).map(WindowId)
    }

    pub fn idle(&self) -> Option<Duration> {
        let mut input = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: 0 };
        // SAFETY: `input` is live, and says its own size.
        unsafe {
            (GetLastInputInfo(&mut input) != 0)
                .then(|| Duration::from_millis(GetTickCount().wrapping_sub(input.dwTime).into()))
        }
    }

    /// Windows has no public way to ask about its Do Not Disturb switch, only about these two states.
    pub fn do_not_disturb(&self) -> bool {
        let mut state = 0;
        // SAFETY: `state` is live.
        unsafe { SHQueryUserNotificationState(&mut state) };
        matches!(state, QUNS_PRESENTATION_MODE | QUNS_QUIET_TIME)
    }

    /// Allowed, since this process has just had the user's click or key.
    pub fn raise(&self, window: &Window, _terminal: Option<&Path>) {
        let handle = window.id.0 as HWND;
        // SAFETY: each of these checks the handle.
        unsafe {
            if IsIconic(handle) != 0 {
                ShowWindowAsync(handle, SW_RESTORE);
            }
            SetForegroundWindow(handle);
        }
    }
}

fn describe(handle: HWND) -> Option<Window> {
    let (mut pid, mut title) = (0, [0; 512]);
    // SAFETY: each of these checks the handle, and both buffers are live.
    let length = unsafe {
        if IsWindowVisible(handle) == 0 || !GetWindow(handle, GW_OWNER).is_null() {
            return None;
        }
        GetWindowThreadProcessId(handle, &mut pid);
        GetWindowTextW(handle, title.as_mut_ptr(), title.len() as i32)
    };
    let title =
        String::from_utf16_lossy(title.get(..usize::try_from(length).ok().filter(|length| *length > 0)?)?);
    Some(Window { id: WindowId(handle as u64), pid: Some(pid), program: program_of(pid)?, title })
}

/// Not through the process table, which Windows copies whole for each question.
fn program_of(pid: u32) -> Option<String> {
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: each call checks the handle, and the buffer is live and as long as it is said to be.
    let is_read = unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
        let is_read = QueryFullProcessImageNameW(process, 0, path.as_mut_ptr(), &mut length) != 0;
        CloseHandle(process);
        is_read
    };
    let path = String::from_utf16_lossy(path.get(..length as usize).filter(|_| is_read)?);
    path.rsplit('\\').next().map(str::to_owned)
}
