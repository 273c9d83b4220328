//! Each system's windows, presence and notifications, behind the same names.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(target_os = "macos")]
pub use self::macos::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// The picture's bytes in the order that X11 and Windows want.
#[cfg(not(target_os = "macos"))]
fn blue_first(picture: &tiny_skia::Pixmap) -> Vec<u8> {
    let mut bytes = picture.data().to_vec();
    bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
    bytes
}
