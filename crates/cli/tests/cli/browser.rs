//! Headless Chromium, through chromedriver on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::on_path;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage";

pub(crate) struct Browser {
    driver: Child,
    port: u16,
    /// The path of the session, once there is one.
    session: String,
    profile: TempDir,
}

impl Browser {
    pub(crate) fn start() -> Self {
        let mut command = Command::new(on_path("chromedriver"));
        let mut driver = command.arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = |line: String| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
        };
        let port = lines.filter_map(port).next().expect("chromedriver names its port");
        let profile = TempDir::new().unwrap();
        let mut browser = Self { driver, port, session: "/session".into(), profile };

        let mut flags = Vec::from_iter(FLAGS.split_whitespace().map(String::from));
        flags.push(format!("--user-data-dir={}", browser.profile.path().display()));
        // Chromium's sandbox does not start as root.
        if browser.profile.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox".into());
        }
        let wanted = json!({
            "goog:chromeOptions": { "binary": on_path("chromium"), "args": flags },
            "goog:loggingPrefs": { "browser": "ALL" },
        });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        let (session, length) = (&self.session, body.len());
        let head = format!("Host: 127.0.0.1\r\nContent-Length: {length}\r\n");
        stream.write_all(
            format!("{method} {session}{path} HTTP/1.1\r\n{head}\r\n{body}").as_bytes(),
        )?;
        let mut reader = BufReader::new(stream);
        let headers = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let length =
            |line: String| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok();
        let length = headers.filter_map(length).last().unwrap_or(0);
        Ok(serde_json::from_reader::<_, Value>(reader.take(length))?["value"].take())
    }

    #[track_caller]
    pub(crate) fn post(&self, path: &str, body: Value) -> Value {
        let answer = self.request("POST", path, &body.to_string()).unwrap();
        assert!(answer.get("error").is_none(), "{path} {body}: {}", answer["message"]);
        answer
    }

    /// Opens a file afresh, in a window of this width that prefers `light` or `dark`.
    pub(crate) fn open(&self, file: &Path, fragment: &str, width: u32, scheme: &str) {
        let emulate = |name: &str, params: Value| {
            self.post(
                "/goog/cdp/execute",
                json!({ "cmd": format!("Emulation.{name}"), "params": params }),
            )
        };
        let window =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        emulate("setDeviceMetricsOverride", window);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        emulate("setEmulatedMedia", json!({ "features": features }));
        for url in ["about:blank".into(), format!("file://{}{fragment}", file.display())] {
            self.post("/url", json!({ "url": url }));
        }
    }

    #[track_caller]
    pub(crate) fn value(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// The text of each element that a selector matches.
    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        let each =
            format!("[...document.querySelectorAll({selector:?})].map(it => it.textContent)");
        serde_json::from_value(self.value(&each)).unwrap()
    }

    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    #[track_caller]
    pub(crate) fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub(crate) fn press(&self, selector: &str, keys: &str) {
        self.act(selector, "value", json!({ "text": keys }));
    }

    /// What the page has logged since the last call: errors, and requests that were blocked.
    pub(crate) fn log(&self) -> Value {
        self.post("/se/log", json!({ "type": "browser" }))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes Chromium, which would outlive its driver.
        let _ = self.request("DELETE", "", "");
        let _ = (self.driver.kill(), self.driver.wait());
    }
}
