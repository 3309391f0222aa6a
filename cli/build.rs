//! Lists the built site's files, if there are any, for the command to carry.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let site = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../dist");
    println!("cargo::rerun-if-changed={}", site.display());
    let mut entries = String::new();
    for file in walkdir::WalkDir::new(&site)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file())
    {
        let path = file.path().strip_prefix(&site)?.to_string_lossy().replace('\\', "/");
        entries += &format!("({path:?}, include_bytes!({:?})),", file.path());
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("site.rs"), format!("&[{entries}]"))?)
}
