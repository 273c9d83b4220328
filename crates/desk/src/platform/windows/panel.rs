//! The cards' window: layered, topmost, and never activated unless the user asks for the keyboard.

use std::ptr::{null, null_mut};

use accesskit::TreeUpdate;
use accesskit_windows::SubclassingAdapter;
use tiny_skia::Pixmap;
use windows_sys::Win32::Foundation::{HWND, POINT, SIZE};
use windows_sys::Win32::Graphics::Gdi::{
    AC_SRC_ALPHA, AC_SRC_OVER, BITMAPINFO, BITMAPINFOHEADER, BLENDFUNCTION, CreateCompatibleDC,
    CreateDIBSection, DIB_RGB_COLORS, DeleteDC, DeleteObject, GetMonitorInfoW, MONITOR_DEFAULTTOPRIMARY,
    MONITORINFO, MonitorFromWindow, SelectObject,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Registry::{HKEY_CURRENT_USER, RRF_RT_REG_DWORD, RegGetValueW};
use windows_sys::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, GWL_EXSTYLE, GetForegroundWindow, IDC_ARROW, IsWindowVisible,
    LoadCursorW, RegisterClassW, SW_SHOWNOACTIVATE, SetForegroundWindow, SetWindowLongW, ShowWindow,
    ULW_ALPHA, UpdateLayeredWindow, WNDCLASSW, WS_EX_LAYERED, WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW,
    WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_POPUP,
};
use windows_sys::core::w;

use super::events::{POSTER, on_message};
use crate::card::{Area, Bridge, Screen};
use crate::mailbox::Poster;

const USUAL_DPI: u32 = 96;

pub struct Panel {
    window: HWND,
    style: u32,
    /// The window that had the keyboard before.
    previous: HWND,
    reader: Option<SubclassingAdapter>,
}

/// A hidden window of ours, or null.
pub fn new_window(style: u32) -> HWND {
    // SAFETY: the strings are static, and registering the class a second time only fails.
    unsafe {
        let (module, name) = (GetModuleHandleW(null()), w!("Beckon"));
        let cursor = LoadCursorW(null_mut(), IDC_ARROW);
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hInstance: module,
            hCursor: cursor,
            lpszClassName: name,
            ..Default::default()
        });
        CreateWindowExW(style, name, name, WS_POPUP, 0, 0, 1, 1, null_mut(), null_mut(), module, null())
    }
}

impl Panel {
    pub fn open(poster: Poster, bridge: Bridge, has_keyboard: bool) -> Result<Panel, String> {
        let style = WS_EX_LAYERED
            | WS_EX_TOPMOST
            | WS_EX_TOOLWINDOW
            | if has_keyboard { 0 } else { WS_EX_NOACTIVATE };
        let window = new_window(style);
        if window.is_null() {
            return Err(std::io::Error::last_os_error().to_string());
        }
        POSTER.set(Some(poster));
        let reader = Some(SubclassingAdapter::new(accesskit_windows::HWND(window), bridge.clone(), bridge));
        // SAFETY: it takes nothing.
        Ok(Panel { window, style, previous: unsafe { GetForegroundWindow() }, reader })
    }

    pub fn screen(&self) -> Screen {
        let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        let (mut dpi, mut same_dpi, mut is_light, mut size) = (USUAL_DPI, USUAL_DPI, 1_u32, 4);
        // SAFETY: every pointer is to a live value of the size that goes with it.
        unsafe {
            let monitor = MonitorFromWindow(self.previous, MONITOR_DEFAULTTOPRIMARY);
            GetMonitorInfoW(monitor, &mut info);
            GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi, &mut same_dpi);
            let key = w!("Software\\Microsoft\\Windows\\CurrentVersion\\Themes\\Personalize");
            RegGetValueW(
                HKEY_CURRENT_USER,
                key,
                w!("AppsUseLightTheme"),
                RRF_RT_REG_DWORD,
                null_mut(),
                (&raw mut is_light).cast(),
                &mut size,
            );
        }
        let [x, y, right, bottom] =
            [info.rcWork.left, info.rcWork.top, info.rcWork.right, info.rcWork.bottom]
                .map(|edge| edge as f32);
        Screen {
            area: Area { x, y, width: right - x, height: bottom - y },
            scale: dpi as f32 / USUAL_DPI as f32,
            is_dark: is_light == 0,
            blends: true,
        }
    }

    pub fn show(&mut self, picture: &Pixmap, (x, y): (i32, i32), is_solid: bool) -> Result<(), String> {
        let size = SIZE { cx: picture.width() as i32, cy: picture.height() as i32 };
        // A negative height puts the first row at the top.
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: size.cx,
            biHeight: -size.cy,
            biPlanes: 1,
            biBitCount: 32,
            ..Default::default()
        };
        let blend = BLENDFUNCTION {
            BlendOp: AC_SRC_OVER as u8,
            BlendFlags: 0,
            SourceConstantAlpha: u8::MAX,
            AlphaFormat: AC_SRC_ALPHA as u8,
        };
        let (bytes, mut bits) = (crate::platform::blue_first(picture), null_mut());
        // SAFETY: the bitmap has the size of `bytes`, and what is created here is deleted here.
        unsafe {
            let bitmap = CreateDIBSection(
                null_mut(),
                &BITMAPINFO { bmiHeader: header, ..Default::default() },
                DIB_RGB_COLORS,
                &mut bits,
                null_mut(),
                0,
            );
            if bitmap.is_null() {
                return Err("no memory for the picture".to_owned());
            }
            bits.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            let context = CreateCompatibleDC(null_mut());
            SelectObject(context, bitmap);
            UpdateLayeredWindow(
                self.window,
                null_mut(),
                &POINT { x, y },
                &size,
                context,
                &POINT::default(),
                0,
                &blend,
                ULW_ALPHA,
            );
            DeleteDC(context);
            DeleteObject(bitmap);
            SetWindowLongW(
                self.window,
                GWL_EXSTYLE,
                (self.style | if is_solid { 0 } else { WS_EX_TRANSPARENT }) as i32,
            );
            if IsWindowVisible(self.window) == 0 {
                ShowWindow(self.window, SW_SHOWNOACTIVATE);
                if self.style & WS_EX_NOACTIVATE == 0 {
                    SetForegroundWindow(self.window);
                }
            }
        }
        Ok(())
    }

    pub fn describe(&mut self, tree: TreeUpdate) {
        self.reader
            .as_mut()
            .and_then(|reader| reader.update_if_active(|| tree))
            .into_iter()
            .for_each(|events| events.raise());
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        POSTER.set(None);
        self.reader = None;
        // SAFETY: each of these checks its handle.
        unsafe {
            if GetForegroundWindow() == self.window {
                SetForegroundWindow(self.previous);
            }
            DestroyWindow(self.window);
        }
    }
}
