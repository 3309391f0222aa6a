//! A headless browser on the built site, which is served under a sub-path.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use fantoccini::elements::Element;
use fantoccini::wd::{Capabilities, WebDriverCompatibleCommand};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use xtask::server::Server;

use crate::drivers::{self, Driver};
use crate::project;

pub const SUB_PATH: &str = "/some/sub-path/";
/// Only a hang should ever reach this, on however slow a machine.
const PATIENCE_SECS: u64 = 120;

/// What the page may draw with. All of it is in software, so no test needs a GPU.
#[derive(Clone, Copy)]
pub enum Graphics {
    Neither,
    WebGl,
    Both,
}

/// Dropping it fails the test if anything reached the console as an error.
pub struct Browser {
    pub server: Server,
    /// For the profile, downloads and the test's own files.
    scratch: TempDir,
    client: Client,
    runtime: Runtime,
    _driver: Driver,
    /// Only Chromium's driver tells what reached the console.
    has_log: bool,
}

impl Browser {
    /// Opens the page at this part of the address, such as `#/`.
    pub fn open(hash: &str) -> Self {
        Self::with_graphics(Graphics::Neither, hash)
    }

    pub fn with_graphics(graphics: Graphics, hash: &str) -> Self {
        Self::with_flags(graphics, &[], hash)
    }

    pub fn with_flags(graphics: Graphics, flags: &[String], hash: &str) -> Self {
        Self::start(&|scratch| drivers::chromium(scratch, graphics, flags), true, hash)
    }

    pub fn firefox(hash: &str) -> Self {
        Self::start(&drivers::firefox, false, hash)
    }

    fn start(launch: &dyn Fn(&Path) -> (Driver, Capabilities), has_log: bool, hash: &str) -> Self {
        let site = project("dist");
        assert!(site.join("index.html").exists(), "run `cargo xtask site` first");
        let server = Server::start(&site, SUB_PATH, 0).unwrap();
        let scratch = TempDir::new().unwrap();
        let (driver, capabilities) = launch(scratch.path());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = runtime.block_on(builder.capabilities(capabilities).connect(&driver.url));
        let browser =
            Self { server, scratch, client: client.unwrap(), runtime, _driver: driver, has_log };
        browser.load(hash);
        browser
    }

    /// Loads the page afresh, as following a link from elsewhere does.
    pub fn load(&self, hash: &str) {
        self.visit(&format!("{}{hash}", self.server.url));
    }

    /// Loads another copy of the page.
    pub fn visit(&self, url: &str) {
        self.go_to(url);
        self.find("main");
    }

    /// Loads any page afresh.
    pub fn go_to(&self, url: &str) {
        for url in ["about:blank", url] {
            self.runtime.block_on(self.client.goto(url)).unwrap();
        }
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The value of a JavaScript expression, in which `$` and `$$` select elements.
    pub fn eval(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)]; return ({expression})"
        );
        self.runtime.block_on(self.client.execute(&script, Vec::new())).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, expression: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        if patiently(|| (self.eval(expression) == expected).then_some(())).is_none() {
            panic!(
                "`{expression}` is {}, not {expected}, on:\n{}",
                self.eval(expression),
                self.eval("document.body.innerText")
            );
        }
    }

    /// Waits until the element's text contains `expected`.
    #[track_caller]
    pub fn expect(&self, selector: &str, expected: &str) {
        self.wait_for(
            &format!("$({})?.textContent.includes({})", json!(selector), json!(expected)),
            true,
        );
    }

    #[track_caller]
    pub fn wait_for_status(&self, status: &str) {
        self.wait_for("$('#progress')?.dataset.status", status);
    }

    #[track_caller]
    fn find(&self, selector: &str) -> Element {
        self.wait_for(&format!("$({}) !== null", json!(selector)), true);
        self.runtime.block_on(self.client.find(Locator::Css(selector))).unwrap()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.runtime.block_on(self.find(selector).click()).unwrap();
    }

    /// Types into whatever has the focus.
    pub fn press(&self, keys: impl ToString) {
        let keys = keys.to_string();
        let actions = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.post("actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions.collect::<Vec<_>>()}]}));
    }

    /// Touches the middle of an element.
    #[track_caller]
    pub fn tap(&self, selector: &str) {
        self.find(selector);
        let point = self.eval(&format!("(it => (it.scrollIntoView({{block: 'center'}}), it = it.getBoundingClientRect(), {{x: it.x + it.width / 2, y: it.y + it.height / 2}}))($({}))", json!(selector)));
        for (kind, points) in [("touchStart", json!([point])), ("touchEnd", json!([]))] {
            self.devtools("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
    }

    /// For each condition, how many seconds after following the link it first held.
    pub fn secs_until<const N: usize>(&self, url: &str, conditions: [&str; N]) -> [f64; N] {
        let waits = conditions.map(|condition| {
            format!(
                "new Promise(tell => new MutationObserver((_, it) => {condition} && (it.disconnect(), tell(performance.now() / 1000)))
                    .observe(document, {{subtree: true, childList: true, characterData: true, attributes: true}}))"
            )
        });
        self.prepare(&format!(
            "{{ const $ = s => document.querySelector(s); self.times = [{}] }}",
            waits.join(",")
        ));
        self.go_to(url);
        std::array::from_fn(|index| self.eval(&format!("times[{index}]")).as_f64().unwrap())
    }

    /// Since the page was loaded. Under 50 ms it is 0.
    pub fn longest_task_ms(&self) -> Value {
        self.eval("(it => (it.observe({type: 'longtask', buffered: true}), Math.max(0, ...it.takeRecords().map(task => task.duration))))(new PerformanceObserver(() => {}))")
    }

    pub fn become_phone(&self) {
        let screen = json!({"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true});
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
        self.devtools("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
    }

    /// From now on, runs this before each page's own code.
    pub fn prepare(&self, script: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    /// Chooses files, or a folder, in a file input.
    pub fn pick(&self, selector: &str, paths: &[PathBuf]) {
        self.runtime
            .block_on(self.find(selector).send_keys(&whole_paths(paths).join("\n")))
            .unwrap();
    }

    /// Drags files or folders from outside the browser, and drops them on the page.
    pub fn drop_files(&self, paths: &[PathBuf]) {
        let data = json!({"items": [], "files": whole_paths(paths), "dragOperationsMask": 1});
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.devtools(
                "Input.dispatchDragEvent",
                json!({"type": kind, "x": 200, "y": 200, "data": data}),
            );
        }
    }

    pub fn export_report(&self) -> String {
        self.download("#export:enabled", "recount-report.json")
    }

    /// Clicks, and gives the text of the file that this saves.
    pub fn download(&self, selector: &str, name: &str) -> String {
        String::from_utf8(self.download_bytes(selector, name)).unwrap()
    }

    pub fn download_bytes(&self, selector: &str, name: &str) -> Vec<u8> {
        self.click(selector);
        self.saved(name)
    }

    /// Chromium gives a download its name only once it is whole, though it may first reserve it.
    pub fn saved(&self, name: &str) -> Vec<u8> {
        let path = self.scratch(name);
        let bytes = patiently(|| fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        fs::remove_file(path).unwrap();
        bytes.unwrap()
    }

    pub fn devtools(&self, method: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({"cmd": method, "params": parameters}))
    }

    /// The errors logged since the last call.
    pub fn take_console_errors(&self) -> Vec<String> {
        let log = self.post("se/log", json!({"type": "browser"}));
        let errors = log.as_array().unwrap().iter().filter(|entry| entry["level"] == "SEVERE");
        errors.map(|entry| entry["message"].to_string()).collect()
    }

    fn post(&self, path: &'static str, body: Value) -> Value {
        self.runtime.block_on(self.client.issue_cmd(Post { path, body })).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let errors = if self.has_log { self.take_console_errors() } else { Vec::new() };
        _ = self.runtime.block_on(self.client.clone().close());
        match thread::panicking() {
            true => eprintln!("console errors: {errors:#?}"),
            false => assert!(errors.is_empty(), "console errors: {errors:#?}"),
        }
    }
}

/// Tries until it gives something, or `None` at the end of our patience.
pub fn patiently<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    let secs = std::env::var("RECOUNT_PATIENCE_SECS").ok().and_then(|secs| secs.parse().ok());
    while start.elapsed().as_secs() < secs.unwrap_or(PATIENCE_SECS) {
        if let Some(value) = attempt() {
            return Some(value);
        }
        thread::sleep(Duration::from_millis(20).max(start.elapsed() / 10));
    }
    None
}

fn whole_paths(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.canonicalize().unwrap().display().to_string()).collect()
}

/// A command that fantoccini has no method for.
#[derive(Debug)]
struct Post {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for Post {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
