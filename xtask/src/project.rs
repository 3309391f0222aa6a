//! Where things are: the checkout, the per-user cache, and the build folder.

use std::env;
use std::ffi::OsStr;
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

pub struct Project {
    pub root: PathBuf,
    pub cache: PathBuf,
    pub target: PathBuf,
}

impl Project {
    pub fn locate() -> Result<Self> {
        // Read when run, not when built, since checkouts share one build folder.
        let mut root = setting("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        root.pop();
        let user_cache =
            || setting("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = setting("RECOUNT_CACHE").or_else(|| Some(user_cache()?.join("recount")));
        let cache = cache.context("there is no home folder; set RECOUNT_CACHE")?;
        let target = setting("CARGO_TARGET_DIR").unwrap_or_else(|| cache.join("target"));
        Ok(Self { root, cache, target })
    }

    pub fn site(&self) -> PathBuf {
        self.root.join("dist")
    }

    /// The folder of samples that are too large, or not ours, to commit.
    pub fn reference(&self) -> Option<PathBuf> {
        let default = || self.root.join("../shared/reference");
        Some(setting("RECOUNT_REFERENCE").unwrap_or_else(default)).filter(|folder| folder.is_dir())
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        // `cargo run` sets these for xtask itself. Build scripts that watch them would rebuild.
        let is_ours =
            |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
            command.env_remove(name);
        }
        command
    }

    pub fn cargo(&self) -> Command {
        self.command("cargo")
    }
}

pub fn setting(name: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(name)?).ok()
}
