//! Chromium, Firefox and their drivers for the browser tests, and a graphics driver for the native ones.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::install;
use crate::project::{Project, setting};

const PROGRAMS: [(&str, &[&str]); 2] = [
    ("RECOUNT_CHROMIUM", &["chromium", "chromium-browser", "google-chrome", "chrome"]),
    ("RECOUNT_CHROMEDRIVER", &["chromedriver"]),
];
const DEBIAN_PACKAGES: [&str; 2] = ["chromium", "chromium-driver"];

/// The two settings that the tests read, with their values.
pub fn ensure() -> Result<Vec<(&'static str, PathBuf)>> {
    if let Some(found) = find() {
        return Ok(found);
    }
    if !xtask::shell::apt_install(&DEBIAN_PACKAGES)? {
        bail!(
            "the browser tests need Chromium and chromedriver. Set {} and {}, or on Debian run:\n\n    sudo apt-get install {}\n",
            PROGRAMS[0].0,
            PROGRAMS[1].0,
            DEBIAN_PACKAGES.join(" ")
        );
    }
    find().context("Chromium was installed, but is not on the PATH")
}

/// Firefox checks that the physics gives the same bits in a second browser.
pub fn ensure_firefox(project: &Project) -> Result<[(&'static str, PathBuf); 2]> {
    const GECKODRIVER: &str = "0.36.0";
    let find = || setting("RECOUNT_FIREFOX").or_else(|| on_path(&["firefox-esr", "firefox"]));
    if find().is_none() && !xtask::shell::apt_install(&["firefox-esr"])? {
        bail!(
            "a browser test needs Firefox. Set RECOUNT_FIREFOX, or on Debian run:\n\n    sudo apt-get install firefox-esr\n"
        );
    }
    let prefix = project.cache.join(format!("geckodriver-{GECKODRIVER}"));
    let driver = setting("RECOUNT_GECKODRIVER").or_else(|| on_path(&["geckodriver"]));
    let driver = driver.unwrap_or_else(|| prefix.join("bin/geckodriver"));
    if !driver.exists() && which::which("micromamba").is_ok() {
        install::with_micromamba(project, &prefix, &[&format!("geckodriver={GECKODRIVER}")])?;
    } else if !driver.exists() {
        install::with_cargo(project, &prefix, "geckodriver", GECKODRIVER)?;
    }
    let firefox = find().context("Firefox was installed, but is not on the PATH")?;
    Ok([("RECOUNT_FIREFOX", firefox), ("RECOUNT_GECKODRIVER", driver)])
}

fn on_path(names: &[&str]) -> Option<PathBuf> {
    names.iter().find_map(|name| which::which(name).ok())
}

/// Mesa's draws in software, so no GPU is needed. Other systems come with a driver.
pub fn ensure_graphics_driver() -> Result<()> {
    const PACKAGE: &str = "mesa-vulkan-drivers";
    let has_one = !cfg!(target_os = "linux")
        || ["/usr/share", "/etc"].iter().any(|root| {
            Path::new(root)
                .join("vulkan/icd.d")
                .read_dir()
                .is_ok_and(|mut drivers| drivers.next().is_some())
        });
    if !has_one && !xtask::shell::apt_install(&[PACKAGE])? {
        bail!(
            "the renderer's tests need a Vulkan driver. On Debian run:\n\n    sudo apt-get install {PACKAGE}\n"
        );
    }
    Ok(())
}

fn find() -> Option<Vec<(&'static str, PathBuf)>> {
    PROGRAMS
        .iter()
        .map(|&(name, programs)| Some((name, setting(name).or_else(|| on_path(programs))?)))
        .collect()
}
