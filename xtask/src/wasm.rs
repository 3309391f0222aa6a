//! The tools that build the site. For each: what is installed; else what a package manager has.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::project::{Project, setting};
use crate::{install, node};
use xtask::shell::Run;

pub const TARGET: &str = "wasm32-unknown-unknown";
const TRUNK: &str = "0.22.1";
/// The newest that conda-forge has, where they come ready built.
const PREBUILT_TRUNK: &str = "0.21.14";
const PREBUILT_BINARYEN: &str = "121";
/// `erase_components` makes leptos build faster, and the page smaller.
const FLAGS: [&str; 2] = ["-Ctarget-feature=+simd128", "--cfg=erase_components"];
const PACKAGES: [&str; 9] = [
    "recount-page",
    "recount-demos",
    "recount-physics",
    "recount-viewer",
    "recount-checker",
    "recount-reader",
    "recount-auditor",
    "recount-protocol",
    "recount-viewer-protocol",
];

pub struct WasmTools {
    /// Folders that go before the user's `PATH`.
    bins: Vec<PathBuf>,
    flags: Vec<String>,
}

impl WasmTools {
    pub fn ensure(project: &Project) -> Result<Self> {
        let mut tools = Self { bins: Vec::new(), flags: FLAGS.map(String::from).into() };
        ensure_target(project)?;
        tools.hide_local_paths(project)?;
        tools.add_prebuilt(project)?;
        tools.ensure_trunk(project)?;
        tools.ensure_wasm_opt(project)?;
        Ok(tools)
    }

    pub fn clippy(&self, project: &Project) -> Result<()> {
        let mut clippy = self.command(project, "cargo")?;
        clippy.args(["clippy", "--locked", "--all-targets", "--target", TARGET]);
        clippy.args(PACKAGES.iter().flat_map(|package| ["--package", package]));
        clippy.args(["--", "-D", "warnings"]).run()
    }

    pub fn build_site(&self, project: &Project) -> Result<()> {
        let mut trunk = self.command(project, "trunk")?;
        trunk.args(["--skip-version-check", "build", "--dist"]).arg(project.site()).run()?;
        crate::modules::add_to_site(project, self)?;
        crate::seal::seal(project)
    }

    pub fn target_folder(project: &Project) -> PathBuf {
        project.target.join("wasm")
    }

    fn path(&self) -> Result<OsString> {
        let users_path = env::var_os("PATH").unwrap_or_default();
        Ok(env::join_paths(self.bins.iter().cloned().chain(env::split_paths(&users_path)))?)
    }

    pub fn command(&self, project: &Project, program: &str) -> Result<Command> {
        let mut command = project.command(program);
        // In a folder of its own, so that it neither waits for the native build nor disturbs it.
        command.env("PATH", self.path()?).env("CARGO_TARGET_DIR", Self::target_folder(project));
        // Trunk would misread the usual `NO_COLOR=1`.
        command.env_remove("NO_COLOR").env("CARGO_ENCODED_RUSTFLAGS", self.flags.join("\x1f"));
        Ok(command)
    }

    /// Panic messages name source files, and the wasm must not depend on where those lie.
    fn hide_local_paths(&mut self, project: &Project) -> Result<()> {
        let ask = |arguments: &[&str]| {
            self.command(project, "rustc")?.args(arguments).answer().context("rustc did not answer")
        };
        let (sysroot, version) = (ask(&["--print", "sysroot"])?, ask(&["-vV"])?);
        let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: "));
        let mut aliases = vec![
            (
                Path::new(&sysroot).join("lib/rustlib/src/rust"),
                format!("/rustc/{}", commit.unwrap_or_default()),
            ),
            (project.target.clone(), "target".into()),
        ];
        let home = setting("CARGO_HOME").context("run this as `cargo xtask`")?;
        let registries = fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten();
        aliases.extend(registries.map(|registry| (registry.path(), "crates".into())));
        aliases.sort();
        let flag = |(path, alias): (PathBuf, String)| {
            format!("--remap-path-prefix={}={alias}", path.display())
        };
        self.flags.extend(aliases.into_iter().map(flag));
        Ok(())
    }

    fn add_prebuilt(&mut self, project: &Project) -> Result<()> {
        let packages = [format!("trunk={PREBUILT_TRUNK}"), format!("binaryen={PREBUILT_BINARYEN}")];
        let prefix = project.cache.join(packages.join("-").replace('=', "-"));
        if ["trunk", "wasm-opt"].iter().all(|program| which::which(program).is_ok()) {
            return Ok(());
        }
        if !prefix.join("bin/wasm-opt").exists() && which::which("micromamba").is_ok() {
            install::with_micromamba(project, &prefix, &[&packages[0], &packages[1]])?;
        }
        self.bins.push(prefix.join("bin"));
        Ok(())
    }

    fn ensure_trunk(&mut self, project: &Project) -> Result<()> {
        let root = project.cache.join(format!("trunk-{TRUNK}"));
        self.bins.insert(0, root.join("bin"));
        let answer = self.command(project, "trunk")?.arg("--version").answer();
        let is_recent = |answer: String| !answer.contains(" 0.1") && !answer.contains(" 0.20");
        if answer.is_some_and(is_recent) {
            Ok(())
        } else {
            install::with_cargo(project, &root, "trunk", TRUNK)
        }
    }

    fn ensure_wasm_opt(&mut self, project: &Project) -> Result<()> {
        if self.wasm_opt().is_err() {
            self.bins.push(node::ensure_package(project, node::BINARYEN)?.join("../.bin"));
        }
        Ok(())
    }

    pub fn wasm_opt(&self) -> Result<PathBuf> {
        which::which_in("wasm-opt", Some(self.path()?), ".")
            .context("wasm-opt is missing; install binaryen, which has it")
    }
}

fn ensure_target(project: &Project) -> Result<()> {
    let mut rustc = project.command("rustc");
    let folder = rustc.args(["--print", "target-libdir", "--target", TARGET]).answer();
    if folder.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    project.command("rustup").args(["target", "add", TARGET]).run().with_context(|| {
        format!("this Rust cannot build for WebAssembly. Install rustup (https://rustup.rs), then run `rustup target add {TARGET}`")
    })
}
