//! Windows: the system's voice (SAPI), and NVDA.

use std::ptr;

use anyhow::{Context, Result, ensure};
use beckon_core::settings::speech::SpeechSettings;
use libloading::Library;
use windows::Win32::Media::Speech::{
    ISpObjectToken, ISpObjectTokenCategory, ISpVoice, SPCAT_VOICES, SPF_ASYNC, SPF_IS_NOT_XML,
    SPF_PURGEBEFORESPEAK, SPRS_DONE, SPVOICESTATUS, SpObjectTokenCategory, SpVoice,
};
use windows::Win32::System::Com::{CLSCTX_ALL, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx};
use windows::Win32::UI::WindowsAndMessaging::{SPI_GETSCREENREADER, SystemParametersInfoW};
use windows::core::{HSTRING, PCWSTR};

use super::GLANCE;
use crate::performer::Stop;

/// From NVDA's own download page. It is looked for beside this program alone.
const NVDA_LIBRARY: &str = "nvdaControllerClient.dll";

pub fn system_voice() -> Result<&'static str> {
    new_voice().map(|_| "SAPI")
}

pub fn speak(text: &str, settings: &SpeechSettings, stop: &Stop) -> Result<()> {
    let (voice, text) = (new_voice()?, HSTRING::from(text));
    let mut status = SPVOICESTATUS::default();
    // SAFETY: every pointer is to a live value, or null where that is allowed.
    unsafe {
        if !settings.voice.trim().is_empty() {
            voice.SetVoice(
                &voice_named(settings.voice.trim()).context("There is no such voice. Check speech.voice")?,
            )?;
        }
        // Ten steps make three times the speed.
        voice.SetRate((10.0 * (settings.rate.0 as f32 / 100.0).log(3.0)).round().clamp(-10.0, 10.0) as i32)?;
        voice.Speak(&text, (SPF_ASYNC.0 | SPF_IS_NOT_XML.0) as u32, None)?;
        loop {
            voice.WaitUntilDone(GLANCE.as_millis() as u32)?;
            voice.GetStatus(&mut status, ptr::null_mut())?;
            if status.dwRunningState == SPRS_DONE.0 as u32
                && status.ulCurrentStream == status.ulLastStreamQueued
            {
                return Ok(());
            }
            if stop.is_set() {
                return Ok(voice.Speak(PCWSTR::null(), SPF_PURGEBEFORESPEAK.0 as u32, None)?);
            }
        }
    }
}

/// NVDA and JAWS set this flag. Narrator does not.
pub fn has_screen_reader() -> bool {
    let mut is_running = 0_i32;
    // SAFETY: this query writes one BOOL.
    let asked = unsafe {
        SystemParametersInfoW(SPI_GETSCREENREADER, 0, Some((&raw mut is_running).cast()), Default::default())
    };
    asked.is_ok() && is_running != 0
}

pub fn reader_interface() -> Option<&'static str> {
    nvda().ok().map(|_| "NVDA's speech and braille")
}

pub fn tell_reader(text: &str) -> Result<()> {
    let (nvda, text) = (nvda()?, HSTRING::from(text));
    for function in ["nvdaController_speakText", "nvdaController_brailleMessage"] {
        // SAFETY: both take one wide string and return a status.
        let status =
            unsafe { nvda.get::<unsafe extern "system" fn(*const u16) -> u32>(function)?(text.as_ptr()) };
        ensure!(status == 0, "NVDA did not take the text");
    }
    Ok(())
}

fn nvda() -> Result<Library> {
    // SAFETY: the library has no start-up code, and this function takes nothing and returns a status.
    unsafe {
        let library = Library::new(std::env::current_exe()?.with_file_name(NVDA_LIBRARY))?;
        ensure!(
            library.get::<unsafe extern "system" fn() -> u32>("nvdaController_testIfRunning")?() == 0,
            "NVDA is not running"
        );
        Ok(library)
    }
}

fn new_voice() -> Result<ISpVoice> {
    // SAFETY: starting COM again on a thread is harmless.
    unsafe {
        let _ = CoInitializeEx(None, COINIT_MULTITHREADED);
        CoCreateInstance(&SpVoice, None, CLSCTX_ALL)
            .context("There is no voice to speak with. Add one in Settings, Speech")
    }
}

fn voice_named(name: &str) -> windows::core::Result<ISpObjectToken> {
    // SAFETY: COM has been started, and both strings outlive the calls.
    unsafe {
        let voices: ISpObjectTokenCategory = CoCreateInstance(&SpObjectTokenCategory, None, CLSCTX_ALL)?;
        voices.SetId(SPCAT_VOICES, false)?;
        voices.EnumTokens(&HSTRING::from(format!("Name={name}")), PCWSTR::null())?.Item(0)
    }
}
