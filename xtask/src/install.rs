//! Puts a missing program into the cache, from conda-forge or from its source.

use std::path::Path;

use anyhow::Result;
use xtask::shell::Run;

use crate::project::Project;

/// A debug build is ready minutes sooner, and is fast enough.
pub fn with_cargo(project: &Project, root: &Path, package: &str, version: &str) -> Result<()> {
    let mut install = project.cargo();
    install.env_remove("CARGO_TARGET_DIR").args(["install", "--locked", "--debug", "--root"]);
    install.arg(root).arg(format!("{package}@{version}")).run()
}

pub fn with_micromamba(project: &Project, prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut create = project.command("micromamba");
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    create.arg("--prefix").arg(prefix).args(packages).run()
}
