//! The lints and the tests.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};
use xtask::shell::{Run, apt_install, finish};

use crate::project::Project;
use crate::wasm::WasmTools;
use crate::{browser, node, python};

/// Where the tests find their tools.
type Settings = Vec<(&'static str, PathBuf)>;

pub fn run(project: &Project) -> Result<()> {
    project.cargo().args(["fmt", "--all", "--check"]).run()?;
    let wasm = WasmTools::ensure(project)?;
    // Installing waits for the network, and linking the site leaves a core idle.
    let mut settings = thread::scope(|scope| {
        let site = scope.spawn(|| wasm.build_site(project));
        let settings = install_tools_and_lint_python(project)?;
        wasm.clippy(project)?;
        finish(site).map(|()| settings)
    })?;

    // The command carries the site, so everything native comes after it.
    project.cargo().args(["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]).run()?;
    settings.push(("RECOUNT_PACKAGED_PYTHON", python::install_wheel(project, "dev")?));
    let mut tests = project.cargo();
    tests.envs(settings).args(["test", "--locked", "--no-fail-fast"]);
    // The tests that need the reference folder are marked `ignore`, so they are skipped by name.
    if let Some(reference) = project.reference() {
        tests.env("RECOUNT_REFERENCE", reference).args(["--", "--include-ignored"]);
    }
    tests.run()
}

fn install_tools_and_lint_python(project: &Project) -> Result<Settings> {
    let mut settings = browser::ensure()?;
    settings.extend(browser::ensure_firefox(project)?);
    browser::ensure_graphics_driver()?;
    ensure_openssl()?;
    settings.push(("RECOUNT_AXE", node::ensure_package(project, node::AXE)?));
    let python = python::ensure(project, "test", &python::TEST_PACKAGES)?;
    lint_python(project, &python)?;
    settings.push(("RECOUNT_PYTHON", python));
    Ok(settings)
}

/// The test of `SSL_CERT_FILE` makes its certificate with it.
fn ensure_openssl() -> Result<()> {
    let is_installed = which::which("openssl").is_ok() || apt_install(&["openssl"])?;
    ensure!(
        is_installed,
        "the tests need openssl. On Debian run:\n\n    sudo apt-get install openssl\n"
    );
    Ok(())
}

fn lint_python(project: &Project, python: &Path) -> Result<()> {
    project.command(python).args(["-m", "ruff", "check", "--no-cache"]).run()?;
    project.command(python).args(["-m", "ruff", "format", "--check", "--no-cache"]).run()?;
    let mut mypy = project.command(python);
    mypy.args(["-m", "mypy", "--config-file", "python/pyproject.toml", "python/recount"]);
    mypy.arg("--cache-dir").arg(project.cache.join("mypy")).run()
}
