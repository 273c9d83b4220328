//! The main thread's event loop. It takes the panel's input straight from the queue, so no view has to.

use std::cell::RefCell;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use beckon_core::keys::Key;
use objc2::MainThreadMarker;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplication, NSApplicationActivationPolicy, NSEvent, NSEventMask, NSEventModifierFlags, NSEventType,
    NSWindow,
};
use objc2_foundation::{NSDate, NSDefaultRunLoopMode, NSPoint};

use crate::card::{Input, PAGE_LINES};
use crate::mailbox::{Message, Poster};

/// Losing the keyboard puts no event in our queue.
const KEYBOARD_GLANCE: Duration = Duration::from_millis(200);

pub struct Listening {
    pub window: Retained<NSWindow>,
    pub poster: Poster,
    pub has_keyboard: bool,
}

thread_local! {
    pub static LISTENING: RefCell<Option<Listening>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub struct Waker;

impl Waker {
    /// On the main thread, before any other can wake it.
    pub fn new() -> Waker {
        if let Some(main) = MainThreadMarker::new() {
            let app = NSApplication::sharedApplication(main);
            app.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
            app.finishLaunching();
        }
        Waker
    }

    pub fn wake(&self) {
        autoreleasepool(|_| {
            // SAFETY: the application already exists, and Apple allows postEvent:atStart: from any thread.
            let app = NSApplication::sharedApplication(unsafe { MainThreadMarker::new_unchecked() });
            let event = NSEvent::otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2(
                NSEventType::ApplicationDefined, NSPoint::ZERO, NSEventModifierFlags::empty(), 0.0, 0, None, 0, 0, 0,
            );
            event.iter().for_each(|event| app.postEvent_atStart(event, false));
        });
    }
}

pub fn receive<T>(messages: &Receiver<T>, timeout: Duration) -> Option<T> {
    let (app, deadline) =
        (NSApplication::sharedApplication(MainThreadMarker::new()?), Instant::now() + timeout);
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let message = messages.try_recv().ok();
        if message.is_some() || left.is_zero() {
            return message;
        }
        let has_keyboard = LISTENING
            .with_borrow(|listening| listening.as_ref().is_some_and(|listening| listening.has_keyboard));
        autoreleasepool(|_| {
            let until = NSDate::dateWithTimeIntervalSinceNow(
                if has_keyboard { left.min(KEYBOARD_GLANCE) } else { left }.as_secs_f64(),
            );
            // SAFETY: the mode is a constant of Foundation's.
            let event = app.nextEventMatchingMask_untilDate_inMode_dequeue(
                NSEventMask::Any,
                Some(&until),
                unsafe { NSDefaultRunLoopMode },
                true,
            );
            let was_ours = LISTENING.with_borrow(|listening| {
                listening.as_ref().is_some_and(|listening| listening.take(event.as_deref()))
            });
            event.iter().filter(|_| !was_ours).for_each(|event| app.sendEvent(event));
        });
    }
}

impl Listening {
    fn take(&self, event: Option<&NSEvent>) -> bool {
        let input = match event.filter(|event| event.windowNumber() == self.window.windowNumber()) {
            Some(event) => self.input(event),
            None => (self.has_keyboard && !self.window.isKeyWindow()).then_some(Input::LostKeyboard),
        };
        let is_taken = input.as_ref().is_some_and(|input| !matches!(input, Input::LostKeyboard));
        input.into_iter().for_each(|input| self.poster.post(Message::Card(input)));
        is_taken
    }

    fn input(&self, event: &NSEvent) -> Option<Input> {
        let (point, scale) = (event.locationInWindow(), self.window.backingScaleFactor());
        let (x, y) = ((point.x * scale) as f32, ((self.window.frame().size.height - point.y) * scale) as f32);
        Some(match event.r#type() {
            NSEventType::LeftMouseDown => Input::Pressed(x, y),
            NSEventType::LeftMouseUp => Input::Released(x, y),
            NSEventType::MouseMoved => Input::Moved(Some((x, y))),
            NSEventType::ScrollWheel => Input::Scrolled(-event.deltaY().round() as isize),
            NSEventType::KeyDown
                if !event
                    .modifierFlags()
                    .intersects(NSEventModifierFlags::Command | NSEventModifierFlags::Control) =>
            {
                Input::Key(match event.characters()?.to_string().chars().next()? {
                    '\r' | '\u{3}' => Key::Enter,
                    '\u{1B}' => Key::Escape,
                    '\u{7F}' => Key::Backspace,
                    '\t' => Key::Tab,
                    '\u{F700}' => Key::Up,
                    '\u{F701}' => Key::Down,
                    '\u{F72C}' => return Some(Input::Scrolled(-PAGE_LINES)),
                    '\u{F72D}' => return Some(Input::Scrolled(PAGE_LINES)),
                    '\u{F702}'..='\u{F8FF}' | '\0'..'\u{20}' => return None,
                    character => Key::Char(character),
                })
            }
            _ => return None,
        })
    }
}
