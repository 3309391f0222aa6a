//! Episodes of our own worlds.

mod edits;
mod physics;
mod recording;

use recount_tests::python;
use recount_tests::real::Scratch;
use recount_tests::worlds::FIXTURES;
use serde_json::Value;

/// An edit sees `meta`, and the arrays in `a`. With `as_json` set, the copy is JSON.
const EDITOR: &str = r#"
import json, sys, numpy as np
a = dict(np.load(sys.argv[1]))
meta, as_json = json.loads(str(a.pop("meta"))), False
exec(sys.argv[3])
if as_json:
    rows = {name: [[x for x in row if x == x] for row in it.tolist()] if it.ndim > 1 else it.tolist() for name, it in a.items()}
    json.dump(meta | rows, open(sys.argv[2] + ".json", "w"))
else:
    np.savez(sys.argv[2], meta=json.dumps(meta), **a)
"#;

fn edited(fixture: &str, edit: &str) -> Scratch {
    edited_in(FIXTURES, fixture, edit)
}

/// A folder with nothing but an edited copy of an npz of a zip.
pub fn edited_in(zip: &str, fixture: &str, edit: &str) -> Scratch {
    let files = Scratch::of(zip);
    let source = tempfile::NamedTempFile::new().unwrap();
    std::fs::copy(files.path(&format!("{fixture}.npz")), &source).unwrap();
    for entry in std::fs::read_dir(files.root()).unwrap() {
        files.remove(entry.unwrap().file_name().to_str().unwrap());
    }
    let status = python()
        .args(["-c", EDITOR])
        .arg(source.path())
        .arg(files.path("edited"))
        .arg(edit)
        .status();
    assert!(status.unwrap().success(), "{edit}");
    files
}

/// The check and the message of each.
fn faults(report: &Value) -> Vec<(&str, &str)> {
    let faults = report["findings"].as_array().unwrap().iter().filter(|it| it["level"] == "fault");
    faults.map(|it| (it["check"].as_str().unwrap(), it["message"].as_str().unwrap())).collect()
}
