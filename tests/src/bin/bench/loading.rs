//! Times a first visit, beside Rerun's web viewer.

use std::fs;
use std::sync::Arc;

use recount_tests::browser::{Browser, Graphics};
use recount_tests::duels::{Desk, EXPERT, page_of_site};
use recount_tests::{compressed, setting};

use crate::slow_host::{self, files_under};

const RERUN_PAGE: &str = "<!doctype html><link rel=icon href=data:,><body><script type=module>
    import { WebViewer } from './index.js';
    await new WebViewer().start(null, null, { hide_welcome_screen: true });
    document.body.classList.add('ready');
    </script>";
const TRIES: usize = 3;

pub fn run(_: &str, _: &Browser) {
    let desk = Desk::crowned();
    desk.play("duel", "heavy", 0, [EXPERT; 2]);
    desk.publish("--duel duel");
    let mut files = files_under(&desk.path("site"), "", &|path| !path.contains("/examples/"));
    let rerun = setting("RECOUNT_RERUN", "node_modules/@rerun-io/web-viewer");
    let packed = |name| compressed(&fs::read(rerun.join(name)).unwrap());
    files.extend([
        ("/rerun/index.html".into(), compressed(RERUN_PAGE.as_bytes())),
        ("/rerun/index.js".into(), packed("index.js")),
        ("/rerun/re_viewer".into(), packed("re_viewer.js")),
        ("/rerun/re_viewer_bg.wasm".into(), packed("re_viewer_bg.wasm")),
    ]);
    let files = Arc::new(files);

    println!("\nA first visit. Seconds, and how many times sooner than Rerun is ready.\n");
    println!("| Line | Rerun | A heavy duel's table | A unit's first 3D frame |");
    println!("| --- | ---: | ---: | ---: |");
    for (line, bits_per_sec) in [("Unthrottled", f64::INFINITY), ("10 Mbit/s", 1e7)] {
        let url = slow_host::start(Arc::clone(&files), bits_per_sec);
        let rerun = secs_until(&format!("{url}rerun/index.html"), "body.ready");
        let [table, frame] =
            [("duel?", ".rates"), ("unit?unit=pp-000&", "#stage canvas[data-frames]")]
                .map(|(page, selector)| secs_until(&page_of_site(&url, page), selector))
                .map(|secs| format!("{secs:.2} ({:.1}×)", rerun / secs));
        println!("| {line} | {rerun:.2} | {table} | {frame} |");
    }
}

/// The best of a few, each in a new browser with an empty cache.
fn secs_until(url: &str, selector: &str) -> f64 {
    let once = |_| {
        let browser = Browser::with_graphics(Graphics::Both, "#/none");
        browser.devtools("Network.clearBrowserCache", serde_json::json!({}));
        browser.secs_until(url, [&format!("$('{selector}')")])[0]
    };
    (0..TRIES).map(once).fold(f64::INFINITY, f64::min)
}
