//! LIBERO files to test with: ours, and copies that h5py edits or repeats.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{check, project, python, setting};

pub const BOWL: &str = "public/examples/bowl-on-plate.hdf5";
pub const BASKET: &str = "public/examples/can-in-basket.hdf5";

/// An edit sees `data`, `demo` (`demo_0`) and its `states`, which are written back unless it sets
/// them to `None`. `at(joint)` is the column of a joint's first position. `keep_rows(rows)`
/// keeps those steps of every dataset, and `keep_first_demo()` deletes the other demos.
const EDITOR: &str = r#"
import re, sys, h5py, numpy as np
file = h5py.File(sys.argv[1], "r+")
data = file["data"]
demo = data["demo_0"]
states, scene = demo["states"][:], demo.attrs["model_file"]
def at(joint):
    before = re.findall(r"<joint [^>]*>", scene[:scene.index(f'<joint name="{joint}"')])
    return 1 + sum(7 if 'type="free"' in other else 1 for other in before)
def replace(name, **options):
    del demo[name]
    return demo.create_dataset(name, **options)
def keep_rows(rows):
    global states
    states = states[rows]
    for name in {"actions", "rewards", "dones"} & set(demo):
        replace(name, data=demo[name][:][rows])
    demo.attrs["num_samples"] = len(states)
def keep_first_demo():
    for name in set(data) - {"demo_0"}:
        del data[name]
    data.attrs["num_demos"] = 1
exec(sys.argv[2])
if states is not None:
    replace("states", data=states)
file.close()
"#;

pub fn edited(source: &str, copy: PathBuf, edit: &str) -> PathBuf {
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::write(&copy, fs::read(project(source)).unwrap()).unwrap();
    assert!(
        python().args(["-c", EDITOR]).arg(&copy).arg(edit).status().unwrap().success(),
        "{edit}"
    );
    copy
}

/// The exit status and report for `demo_0` of `source` alone, after `edit`.
pub fn check_edited_demo(source: &str, edit: &str) -> (i32, Value) {
    let directory = tempfile::tempdir().unwrap();
    let edit = format!("keep_first_demo()\n{edit}");
    let run = check(&[edited(source, directory.path().join("a.hdf5"), &edit)], &["--json"]);
    (run.status, run.json())
}

/// The messages of the findings whose check id starts with `check_prefix`.
pub fn list_messages<'a>(report: &'a Value, check_prefix: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["check"].as_str().unwrap().starts_with(check_prefix))
        .map(|finding| finding["message"].as_str().unwrap())
        .collect()
}

/// See `repeat.py`.
pub fn repeated(source: &Path, copy: PathBuf, [demos, picture_side, laps]: [usize; 3]) -> PathBuf {
    let mut repeat = python();
    repeat.arg(project("tests/oracles/libero/repeat.py")).args([source, &copy]);
    assert!(
        repeat
            .args([demos, picture_side, laps].map(|number| number.to_string()))
            .status()
            .unwrap()
            .success()
    );
    copy
}

/// The `files` of an `expected.json`, which LIBERO's own code wrote.
pub fn expected_in(folder: &Path) -> Vec<Value> {
    let expected: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    expected["files"].as_array().unwrap().clone()
}

/// For each demo of one of our files.
pub fn true_ranges(file: &str) -> Vec<Value> {
    let files = expected_in(&project("tests/fixtures/libero"));
    let demos = &files.iter().find(|it| it["file"] == file).unwrap()["demos"];
    demos.as_array().unwrap().iter().map(|demo| demo["true_ranges"].clone()).collect()
}

pub fn reference() -> PathBuf {
    setting("RECOUNT_REFERENCE", project("../shared/reference")).join("libero")
}
