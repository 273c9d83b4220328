//! Notifications through an icon in the notification area, the one way that needs no installed identity.

use beckon_core::ids::AlertId;
use windows_sys::Win32::UI::Shell::{
    NIF_ICON, NIF_INFO, NIIF_NOSOUND, NIM_ADD, NIM_DELETE, NIM_MODIFY, NOTIFYICONDATAW, Shell_NotifyIconW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{IDI_INFORMATION, LoadIconW};

use super::panel::new_window;
use super::wide;
use crate::mailbox::Poster;

/// An icon has one notification at a time.
pub struct Notifier {
    icon: NOTIFYICONDATAW,
    showing: Option<AlertId>,
}

impl Notifier {
    pub fn new(_poster: Poster) -> Notifier {
        let icon = NOTIFYICONDATAW {
            cbSize: size_of::<NOTIFYICONDATAW>() as u32,
            hWnd: new_window(0),
            uFlags: NIF_ICON | NIF_INFO,
            // SAFETY: this icon is the system's own.
            hIcon: unsafe { LoadIconW(std::ptr::null_mut(), IDI_INFORMATION) },
            dwInfoFlags: NIIF_NOSOUND,
            ..Default::default()
        };
        Notifier { icon, showing: None }
    }

    pub fn post(&mut self, alert: &AlertId, title: &str, body: &str, _stays: bool) -> Result<(), String> {
        (self.icon.szInfoTitle, self.icon.szInfo) = (fitted(title), fitted(body));
        self.showing = Some(alert.clone());
        // SAFETY: the data is live, and says its own size.
        let tell = |action| unsafe { Shell_NotifyIconW(action, &self.icon) } != 0;
        // The icon may be gone without our knowing, as when Explorer restarts.
        (tell(NIM_MODIFY) || tell(NIM_ADD)).then_some(()).ok_or_else(|| "the taskbar refused it".to_owned())
    }

    pub fn close(&mut self, alert: &AlertId) {
        if self.showing.take_if(|showing| showing == alert).is_some() {
            // SAFETY: as in `post`.
            unsafe { Shell_NotifyIconW(NIM_DELETE, &self.icon) };
        }
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        self.showing.clone().iter().for_each(|alert| self.close(alert));
    }
}

fn fitted<const N: usize>(text: &str) -> [u16; N] {
    let mut field = [0; N];
    field[..N - 1].iter_mut().zip(wide(text)).for_each(|(slot, unit)| *slot = unit);
    field
}
