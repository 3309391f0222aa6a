//! Starting Chromium and Firefox through their WebDriver servers.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

use fantoccini::wd::Capabilities;
use serde_json::json;

use crate::browser::Graphics;
use crate::setting;

pub fn firefox(scratch: &Path) -> (Driver, Capabilities) {
    let prefs = json!({"browser.download.folderList": 2, "browser.download.dir": scratch});
    let mut options =
        json!({"args": ["--headless", "--width=1360", "--height=1000"], "prefs": prefs});
    if let Ok(binary) = std::env::var("RECOUNT_FIREFOX") {
        options["binary"] = binary.into();
    }
    let mut command = Command::new(setting("RECOUNT_GECKODRIVER", "geckodriver"));
    command.args(["--websocket-port=0", "--profile-root"]).arg(scratch);
    (
        Driver::start(command, "Listening on 127.0.0.1:"),
        [("moz:firefoxOptions".into(), options)].into_iter().collect(),
    )
}

pub fn chromium(
    scratch: &Path,
    graphics: Graphics,
    more_flags: &[String],
) -> (Driver, Capabilities) {
    let flags = "--headless --window-size=1360,1000 --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage";
    let graphics = match graphics {
        Graphics::Neither => "--disable-gpu --disable-3d-apis",
        Graphics::WebGl => "--use-angle=swiftshader --enable-unsafe-swiftshader",
        Graphics::Both => {
            "--use-angle=swiftshader --enable-unsafe-swiftshader --enable-unsafe-webgpu \
            --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader"
        }
    };
    let mut arguments: Vec<_> =
        [flags, graphics].into_iter().flat_map(str::split_whitespace).map(String::from).collect();
    arguments.push(format!("--user-data-dir={}", scratch.join("profile").display()));
    arguments.extend_from_slice(more_flags);
    // Chromium will not start its sandbox as root.
    if xtask::shell::is_root() {
        arguments.push("--no-sandbox".into());
    }
    let mut options = json!({"args": arguments, "prefs": {"download.default_directory": scratch}});
    if let Ok(binary) = std::env::var("RECOUNT_CHROMIUM") {
        options["binary"] = binary.into();
    }
    let capabilities = [
        ("goog:chromeOptions".into(), options),
        ("goog:loggingPrefs".into(), json!({"browser": "ALL"})),
    ];
    let command = Command::new(setting("RECOUNT_CHROMEDRIVER", "chromedriver"));
    (Driver::start(command, "successfully on port "), capabilities.into_iter().collect())
}

pub struct Driver {
    process: Child,
    pub url: String,
}

impl Driver {
    /// It prints its port after `lead`. chromedriver gives up if the port that it drew for IPv6 is
    /// taken for IPv4, so it gets a few tries.
    fn start(mut command: Command, lead: &str) -> Self {
        command.arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null());
        let try_once = |_| {
            let process = command.spawn().expect("the browser's driver is needed");
            let mut driver = Self { process, url: String::new() };
            let mut lines =
                BufReader::new(driver.process.stdout.take().unwrap()).lines().map_while(Result::ok);
            let port = lines.find_map(|line| Some(line.split_once(lead)?.1.replace('.', "")))?;
            driver.url = format!("http://127.0.0.1:{port}");
            thread::spawn(move || lines.count());
            Some(driver)
        };
        (0..5).find_map(try_once).expect("a driver names its port")
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
