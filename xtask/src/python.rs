//! Python environments in the cache: for the tests, for our wheel, and for the benchmark's peers.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::project::{Project, setting};
use xtask::shell::Run;

/// The tests run the manual's examples, hold its JSON Schema to the reader, and edit HDF5 files.
pub const TEST_PACKAGES: [&str; 7] =
    ["ruff==0.17.8", "mypy==2.5.0", "maturin==1.17.3", "numpy", "gymnasium", "jsonschema", "h5py"];
/// The versions that the official environments pin. They have wheels for Python up to 3.11.
pub const BASELINE_PACKAGES: [&str; 5] = [
    "pygame==2.6.1",
    "opencv-python-headless==4.11.0.86",
    "numpy==1.26.4",
    "mujoco==2.3.7",
    "h5py",
];

/// This needs a newer NumPy than those allow, and reads CSV twice as fast as 3.0 does.
pub const PANDAS_PACKAGES: [&str; 1] = ["pandas==3.1.2"];

/// Of `real_robots` only the scene's files are used, and its own needs are hard to build.
pub const ENGINE_PACKAGES: [&str; 4] =
    ["pybullet==3.2.7", "mujoco==3.3.0", "--no-deps", "real_robots==0.1.21"];

/// The interpreter of an environment that has these packages. Those after `--no-deps` come alone.
pub fn ensure(project: &Project, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = project.cache.join(format!("python-{name}"));
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (receipt, wanted) = (folder.join("packages.txt"), packages.join("\n"));
    if python.exists() && fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }
    let base = setting("RECOUNT_BASE_PYTHON").unwrap_or_else(|| "python3".into());
    project.command(base).args(["-m", "venv", "--clear"]).arg(&folder).run().context(
        "this needs Python 3 with venv. Set RECOUNT_BASE_PYTHON, or on Debian run `sudo apt-get install python3-venv`",
    )?;
    let alone_from = packages.iter().position(|&it| it == "--no-deps").unwrap_or(packages.len());
    for part in
        <[_; 2]>::from(packages.split_at(alone_from)).into_iter().filter(|it| !it.is_empty())
    {
        project.command(&python).args(["-m", "pip", "install", "--quiet"]).args(part).run()?;
    }
    fs::write(receipt, wanted)?;
    Ok(python)
}

pub fn build_wheel(project: &Project, profile: &str) -> Result<PathBuf> {
    let (tools, folder) = (ensure(project, "test", &TEST_PACKAGES)?, project.cache.join("wheel"));
    _ = fs::remove_dir_all(&folder);
    let mut maturin = project.command(tools.with_file_name("maturin"));
    maturin.env("CARGO_TARGET_DIR", &project.target).args([
        "build",
        "--locked",
        "--strip",
        "--profile",
        profile,
    ]);
    maturin.args(["--manifest-path", "python/Cargo.toml", "--out"]).arg(&folder).run()?;
    Ok(fs::read_dir(&folder)?.next().context("maturin made no wheel")??.path())
}

/// Gives the interpreter of an environment that has our wheel, its needs, pytest, and MuJoCo for
/// the recorder's tests.
pub fn install_wheel(project: &Project, profile: &str) -> Result<PathBuf> {
    let wheel = build_wheel(project, profile)?;

    let python = ensure(project, &format!("wheel-{profile}"), &["pytest", "mujoco"])?;
    for options in [&["--force-reinstall", "--no-deps"][..], &[]] {
        let mut pip = project.command(&python);
        pip.args(["-m", "pip", "install", "--quiet"])
            .args(options)
            .arg(format!("{}[libero]", wheel.display()))
            .run()?;
    }
    Ok(python)
}
