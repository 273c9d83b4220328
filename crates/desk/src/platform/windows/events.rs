//! The main thread's message loop, and the messages of the cards' window.

use std::cell::RefCell;
use std::ptr::{null, null_mut};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use beckon_core::keys::Key;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{VK_DOWN, VK_NEXT, VK_PRIOR, VK_UP};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    DefWindowProcW, DispatchMessageW, MA_NOACTIVATE, MSG, MsgWaitForMultipleObjects, PM_REMOVE, PeekMessageW,
    PostThreadMessageW, QS_ALLINPUT, TranslateMessage, WM_CHAR, WM_CLOSE, WM_KEYDOWN, WM_KILLFOCUS,
    WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MOUSEACTIVATE, WM_MOUSEMOVE, WM_MOUSEWHEEL, WM_NULL,
};

use crate::card::{Input, PAGE_LINES};
use crate::mailbox::{Message, Poster};

/// A wheel reports 120 for each notch.
const WHEEL_UNITS_A_LINE: isize = 40;

thread_local! {
    pub static POSTER: RefCell<Option<Poster>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub struct Waker {
    thread: u32,
}

impl Waker {
    /// On the main thread, before it has any window.
    pub fn new() -> Waker {
        // SAFETY: neither takes a pointer.
        unsafe {
            SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
            Waker { thread: GetCurrentThreadId() }
        }
    }

    pub fn wake(&self) {
        // SAFETY: it takes no pointers.
        unsafe { PostThreadMessageW(self.thread, WM_NULL, 0, 0) };
    }
}

pub fn receive<T>(messages: &Receiver<T>, timeout: Duration) -> Option<T> {
    let (deadline, mut next) = (Instant::now() + timeout, MSG::default());
    loop {
        // SAFETY: `next` is live, and only ever holds what the system put there.
        unsafe {
            while PeekMessageW(&mut next, null_mut(), 0, 0, PM_REMOVE) != 0 {
                TranslateMessage(&next);
                DispatchMessageW(&next);
            }
        }
        let (message, left) = (messages.try_recv().ok(), deadline.saturating_duration_since(Instant::now()));
        if message.is_some() || left.is_zero() {
            return message;
        }
        // SAFETY: with no handles it reads no pointer.
        unsafe { MsgWaitForMultipleObjects(0, null(), 0, left.as_millis() as u32 + 1, QS_ALLINPUT) };
    }
}

pub extern "system" fn on_message(window: HWND, kind: u32, word: WPARAM, long: LPARAM) -> LRESULT {
    let (x, y) = (f32::from(long as i16), f32::from((long >> 16) as i16));
    let input = match (kind, word as u16) {
        (WM_MOUSEACTIVATE, _) => return MA_NOACTIVATE as LRESULT,
        (WM_MOUSEMOVE, _) => Input::Moved(Some((x, y))),
        (WM_LBUTTONDOWN, _) => Input::Pressed(x, y),
        (WM_LBUTTONUP, _) => Input::Released(x, y),
        (WM_MOUSEWHEEL, _) => Input::Scrolled(-isize::from((word >> 16) as i16) / WHEEL_UNITS_A_LINE),
        (WM_KILLFOCUS | WM_CLOSE, _) => Input::LostKeyboard,
        (WM_KEYDOWN, VK_UP) => Input::Key(Key::Up),
        (WM_KEYDOWN, VK_DOWN) => Input::Key(Key::Down),
        (WM_KEYDOWN, VK_PRIOR) => Input::Scrolled(-PAGE_LINES),
        (WM_KEYDOWN, VK_NEXT) => Input::Scrolled(PAGE_LINES),
        (WM_CHAR, unit) => Input::Key(match char::from_u32(unit.into()) {
            Some('\r') => Key::Enter,
            Some('\u{1B}') => Key::Escape,
            Some('\u{8}') => Key::Backspace,
            Some('\t') => Key::Tab,
            Some(character) if !character.is_control() => Key::Char(character),
            _ => return 0,
        }),
        // SAFETY: these are the arguments that the system gave us.
        _ => return unsafe { DefWindowProcW(window, kind, word, long) },
    };
    POSTER.with_borrow(|poster| poster.as_ref().map(|poster| poster.post(Message::Card(input))));
    0
}
