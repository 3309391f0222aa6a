//! Stores for tests: the samples, edited copies of them, and a generated one of any size.

mod draft;
mod generated;
mod vector;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use draft::{Draft, SECRET, public_key};
pub use generated::Generated;
pub use vector::{VectorStore, create_model};

use crate::{project, unzip};

pub const LEDGER: &str = "public/examples/ledger";
pub const POOL: &str = "tests/fixtures/duel/pool.json";

/// The right verdict for each sample, by its name.
pub fn expected() -> serde_json::Map<String, Value> {
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/duel/expected.json")).unwrap();
    expected["stores"].as_object().unwrap().clone()
}

/// Lays a sample out in `scratch`. A doctored one is kept as its differences from a clean one.
pub fn sample(name: &str, scratch: &Path) -> PathBuf {
    let (packed, folder) = (scratch.join("packed"), scratch.join(name));
    if !packed.exists() {
        unzip(&project("tests/fixtures/duel/stores.zip"), &packed);
    }
    match name.strip_prefix("tampered/") {
        None if name == "store-a" => copy(&project(LEDGER), &folder),
        None => copy(&packed.join(name), &folder),
        Some(fault) => {
            copy(
                &packed.join(if fault.starts_with("b-") { "store-b" } else { "store-small" }),
                &folder,
            );
            copy(&packed.join(name), &folder);
            let removed = fs::read_to_string(folder.join("REMOVED")).unwrap();
            removed
                .lines()
                .chain(["REMOVED"])
                .for_each(|path| fs::remove_file(folder.join(path)).unwrap());
        }
    }
    folder
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap().replace(": Infinity", ": \"Infinity\""))
        .unwrap()
}

fn write(path: PathBuf, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
