//! A real Chromium, driven over WebDriver. The name `phone.test` leads to loopback.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::running::Running;
use crate::scratch::Scratch;
use crate::wait::{wait_for, wait_showing};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    session: String,
    client: ureq::Agent,
    _driver: Running,
}

impl Browser {
    /// Headless, at the size of a phone.
    #[track_caller]
    pub fn phone(scratch: &Scratch, arguments: &[&str]) -> Browser {
        let screen = json!({"deviceMetrics": {"width": 390, "height": 800, "pixelRatio": 2, "touch": false}});
        Browser::start(scratch, &[&["--headless"], arguments].concat(), json!({"mobileEmulation": screen}))
    }

    #[track_caller]
    pub fn start(scratch: &Scratch, arguments: &[&str], mut options: Value) -> Browser {
        crate::require_offline();
        let driver = scratch.spawn(&["chromedriver", "--port=0"]);
        let port = wait_for("chromedriver", || {
            Some(driver.stdout().split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        });
        let usual = [
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP phone.test 127.0.0.1",
        ];
        options["args"] = json!([&usual, arguments].concat());
        let client =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let mut browser =
            Browser { session: format!("http://127.0.0.1:{port}/session"), client, _driver: driver };
        let wanted = json!({"capabilities": {"alwaysMatch": {"acceptInsecureCerts": true, "goog:chromeOptions": options}}});
        browser.session = format!(
            "{}/{}",
            browser.session,
            browser.post("", wanted).unwrap()["sessionId"].as_str().unwrap()
        );
        // With only loopback it would believe itself offline.
        browser.set_offline(false);
        browser
    }

    #[track_caller]
    pub fn open(&self, address: &str) {
        self.post("/url", json!({"url": address})).unwrap();
    }

    /// The body of a function, which may return a promise.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []})).unwrap()
    }

    #[track_caller]
    pub fn text(&self) -> String {
        self.run("return document.body.innerText").as_str().unwrap_or_default().replace('\u{A0}', " ")
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        wait_showing(&format!("{text:?} in the page"), || {
            if self.text().contains(text) { Ok(()) } else { Err(self.text()) }
        });
    }

    /// Clicks the last thing on show whose text or label starts with this, once it is there.
    #[track_caller]
    pub fn click(&self, label: &str) {
        let is_it =
            format!("starts-with(normalize-space(), \"{label}\") or starts-with(@aria-label, \"{label}\")");
        self.act("xpath", &format!("(//*[self::button or self::a or self::summary or self::label or @role='button'][{is_it}][self::summary or not(ancestor::details[not(@open)])])[last()]"), "click", json!({}));
    }

    #[track_caller]
    pub fn click_on(&self, selector: &str) {
        self.act("css selector", selector, "click", json!({}));
    }

    /// Into a file input, `text` is a path.
    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act("css selector", selector, "value", json!({"text": text}));
    }

    /// Types into whatever has the keyboard. WebDriver's characters name special keys, and a modifier holds to the end.
    #[track_caller]
    pub fn press(&self, keys: &str) {
        let (modifiers, plain): (Vec<char>, Vec<char>) =
            keys.chars().partition(|key| ('\u{E008}'..='\u{E00A}').contains(key));
        let stroke = |kind: &str, key: &char| json!({"type": kind, "value": key});
        let typed = plain.iter().flat_map(|key| [stroke("keyDown", key), stroke("keyUp", key)]);
        let held = |kind| modifiers.iter().map(move |key| stroke(kind, key));
        let actions: Value = held("keyDown").chain(typed).chain(held("keyUp")).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}))
            .unwrap();
    }

    #[track_caller]
    pub fn set_offline(&self, is_offline: bool) {
        self.devtools("Network.enable", json!({}));
        self.devtools(
            "Network.emulateNetworkConditions",
            json!({"offline": is_offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}),
        );
    }

    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters})).unwrap()
    }

    /// Saves a picture, if `BECKON_SCREENSHOTS` names a folder.
    pub fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("BECKON_SCREENSHOTS") else { return };
        let picture = BASE64_STANDARD
            .decode(self.devtools("Page.captureScreenshot", json!({}))["data"].as_str().unwrap());
        std::fs::write(Path::new(&folder).join(name).with_extension("png"), picture.unwrap()).unwrap();
    }

    /// Any other WebDriver command.
    pub fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        let mut response = self
            .client
            .post(format!("{}{path}", self.session))
            .send(body.to_string())
            .map_err(|error| error.to_string())?;
        let value =
            serde_json::from_reader::<_, Value>(response.body_mut().as_reader()).unwrap()["value"].take();
        if response.status().is_success() { Ok(value) } else { Err(value["message"].to_string()) }
    }

    #[track_caller]
    fn act(&self, using: &str, selector: &str, action: &str, body: Value) {
        wait_showing(selector, || {
            let found = self.post("/element", json!({"using": using, "value": selector}));
            let done = found.and_then(|found| {
                self.post(&format!("/element/{}/{action}", found[ELEMENT].as_str().unwrap()), body.clone())
            });
            done.map_err(|why| format!("{why}\n{}", self.text()))
        });
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.client.delete(&self.session).call();
    }
}
