//! Packages from npm: what the tests and the benchmark hand to a browser, and wasm-opt.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xtask::shell::Run;

use crate::project::Project;

pub const AXE: (&str, &str) = ("axe-core", "4.14.2");
pub const BINARYEN: (&str, &str) = ("binaryen", "132.0.0");
pub const RERUN: (&str, &str) = ("@rerun-io/web-viewer", "0.33.0");

/// The package's folder.
pub fn ensure_package(project: &Project, (name, version): (&str, &str)) -> Result<PathBuf> {
    let prefix = project.cache.join(format!("npm-{}-{version}", name.replace('/', "-")));
    let folder = prefix.join("node_modules").join(name);
    if folder.exists() {
        return Ok(folder);
    }
    ensure!(which::which("npm").is_ok(), "{name} is needed; install Node.js 26, which has npm");
    let mut npm = project.command("npm");
    npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]);
    npm.arg("--prefix").arg(prefix).arg(format!("{name}@{version}")).run()?;
    Ok(folder)
}
