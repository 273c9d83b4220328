//! The cards' window: a panel that never activates Beckon, on every Space and above full-screen applications.

use accesskit::TreeUpdate;
use accesskit_macos::SubclassingAdapter;
use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSBackingStoreType, NSBitmapImageRep, NSColor, NSDeviceRGBColorSpace, NSImage,
    NSImageView, NSPanel, NSScreen, NSStatusWindowLevel, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::{NSPoint, NSRect, NSSize};
use tiny_skia::Pixmap;

use super::events::{LISTENING, Listening};
use crate::card::{Area, Bridge, Screen};
use crate::mailbox::Poster;

define_class!(
    /// A panel with no title bar refuses the keyboard unless it says otherwise.
    #[unsafe(super(NSPanel))]
    #[thread_kind = MainThreadOnly]
    #[name = "BeckonKeyPanel"]
    struct KeyPanel;

    impl KeyPanel {
        #[unsafe(method(canBecomeKeyWindow))]
        fn can_become_key_window(&self) -> bool {
            true
        }
    }
);

/// Places are counted in pixels from the top left of the screen's free area.
pub struct Panel {
    panel: Retained<NSPanel>,
    view: Retained<NSImageView>,
    free_area: NSRect,
    scale: f64,
    has_keyboard: bool,
    reader: SubclassingAdapter,
}

impl Panel {
    pub fn open(poster: Poster, bridge: Bridge, has_keyboard: bool) -> Result<Panel, String> {
        let main = MainThreadMarker::new().ok_or("windows belong to the main thread")?;
        let screen = NSScreen::mainScreen(main).ok_or("there is no screen")?;
        let (style, backing) = (
            NSWindowStyleMask::Borderless | NSWindowStyleMask::NonactivatingPanel,
            NSBackingStoreType::Buffered,
        );
        let start = NSRect::new(screen.visibleFrame().origin, NSSize::new(1.0, 1.0));
        let panel = if has_keyboard {
            // SAFETY: this is NSPanel's own initialiser, with its own argument types.
            let panel: Retained<KeyPanel> = unsafe {
                msg_send![KeyPanel::alloc(main), initWithContentRect: start, styleMask: style, backing: backing, defer: false]
            };
            panel.into_super()
        } else {
            NSPanel::initWithContentRect_styleMask_backing_defer(
                NSPanel::alloc(main),
                start,
                style,
                backing,
                false,
            )
        };
        panel.setLevel(NSStatusWindowLevel);
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces | NSWindowCollectionBehavior::FullScreenAuxiliary,
        );
        panel.setHidesOnDeactivate(false);
        panel.setOpaque(false);
        panel.setHasShadow(false);
        panel.setBackgroundColor(Some(&NSColor::clearColor()));
        panel.setAcceptsMouseMovedEvents(true);
        let view = NSImageView::new(main);
        // SAFETY: the pointer is to a live NSView, which the adapter retains.
        let reader = unsafe {
            SubclassingAdapter::new(Retained::as_ptr(&view).cast_mut().cast(), bridge.clone(), bridge)
        };
        // Only now: AccessKit must have the view before a window has.
        panel.setContentView(Some(&view));
        LISTENING.set(Some(Listening { window: panel.clone().into_super(), poster, has_keyboard }));
        Ok(Panel {
            panel,
            view,
            free_area: screen.visibleFrame(),
            scale: screen.backingScaleFactor(),
            has_keyboard,
            reader,
        })
    }

    pub fn screen(&self) -> Screen {
        let appearance =
            NSApplication::sharedApplication(self.panel.mtm()).effectiveAppearance().name().to_string();
        let NSSize { width, height } = self.free_area.size;
        let area =
            Area { x: 0.0, y: 0.0, width: (width * self.scale) as f32, height: (height * self.scale) as f32 };
        Screen { area, scale: self.scale as f32, is_dark: appearance.contains("Dark"), blends: true }
    }

    pub fn show(&mut self, picture: &Pixmap, (x, y): (i32, i32), is_solid: bool) -> Result<(), String> {
        let (width, height) = (picture.width() as isize, picture.height() as isize);
        // SAFETY: with no planes given, it allocates its own, in the very layout and size of the picture.
        let bitmap = unsafe {
            let bitmap = NSBitmapImageRep::initWithBitmapDataPlanes_pixelsWide_pixelsHigh_bitsPerSample_samplesPerPixel_hasAlpha_isPlanar_colorSpaceName_bytesPerRow_bitsPerPixel(
                NSBitmapImageRep::alloc(), std::ptr::null_mut(), width, height, 8, 4, true, false, NSDeviceRGBColorSpace, 4 * width, 32,
            );
            let bitmap = bitmap.ok_or("no memory for the picture")?;
            bitmap.bitmapData().copy_from_nonoverlapping(picture.data().as_ptr(), picture.data().len());
            bitmap
        };
        let size = NSSize::new(width as f64 / self.scale, height as f64 / self.scale);
        let image = NSImage::initWithSize(NSImage::alloc(), size);
        bitmap.setSize(size);
        image.addRepresentation(&bitmap);
        self.view.setImage(Some(&image));
        let (area, [x, y]) = (self.free_area, [x, y].map(|length| f64::from(length) / self.scale));
        self.panel.setFrame_display(
            NSRect::new(
                NSPoint::new(area.origin.x + x, area.origin.y + area.size.height - y - size.height),
                size,
            ),
            true,
        );
        self.panel.setIgnoresMouseEvents(!is_solid);
        if !self.panel.isVisible() {
            self.panel.orderFrontRegardless();
            if self.has_keyboard {
                self.panel.makeKeyWindow();
            }
        }
        Ok(())
    }

    pub fn describe(&mut self, tree: TreeUpdate) {
        let events =
            [self.reader.update_if_active(|| tree), self.reader.update_view_focus_state(self.has_keyboard)];
        events.into_iter().flatten().for_each(|events| events.raise());
    }
}

/// The application in front never stopped being active, so the keyboard goes back to it.
impl Drop for Panel {
    fn drop(&mut self) {
        LISTENING.set(None);
        self.panel.orderOut(None);
    }
}
