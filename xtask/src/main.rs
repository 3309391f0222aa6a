//! `cargo xtask`: the commands that set up, build, test and time Recount.

mod browser;
mod fuzz;
mod install;
mod modules;
mod node;
mod package;
mod pieces;
mod project;
mod prune;
mod python;
mod seal;
mod test;
mod wasm;

use std::env;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use xtask::server::Server;
use xtask::shell::Run;

use crate::project::Project;
use crate::wasm::WasmTools;

const BENCH_PARTS: [&str; 9] =
    ["chamber", "drawings", "duels", "libero", "loading", "real", "scaling", "stores", "worlds"];
const USAGE: &str = "\
usage: cargo xtask COMMAND

  serve [--port N]   build the site and its samples, and serve them on loopback (port 8080)
  site               build the optimised site into dist/
  package            make the site's archive, the recount command and the wheel, in packages/
  fuzz TARGET...     fuzz each reader for ten minutes; fuzz/src/samples.rs lists them
  test               run the lints, the native tests and the browser tests
  bench [PART...]    time Recount beside its peers: chamber, drawings, duels, libero, loading, real, scaling, stores, worlds

Missing tools go into a per-user cache. docs/development.md lists the settings.";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match Project::locate().and_then(|project| run(&project, &arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(project: &Project, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["serve"] => serve(project, 8080),
        ["serve", "--port", port] => {
            serve(project, port.parse().context("--port takes a port number")?)
        }
        ["site"] => WasmTools::ensure(project)?.build_site(project),
        ["package"] => package::run(project),
        ["fuzz", targets @ ..] if !targets.is_empty() => fuzz::run(project, targets),
        ["test"] => test::run(project),
        ["bench", parts @ ..] if parts.iter().all(|part| BENCH_PARTS.contains(part)) => {
            bench(project, parts)
        }
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown arguments\n\n{USAGE}"),
    }
}

fn serve(project: &Project, port: u16) -> Result<()> {
    let samples = project.cache.join("sample-site");
    // Taking the port first makes a clash fail before the build, not after.
    let server = Server::start(&samples, "/", port).context("choose another with --port")?;
    WasmTools::ensure(project)?.build_site(project)?;
    project
        .cargo()
        .args(["run", "--locked", "--bin", "recount", "--", "demo"])
        .arg(samples)
        .run()?;
    println!("Recount is at {} (Ctrl+C stops it)", server.url);
    loop {
        std::thread::park();
    }
}

fn bench(project: &Project, only: &[&str]) -> Result<()> {
    let browser = browser::ensure()?;
    let python = python::ensure(project, "bench", &python::BASELINE_PACKAGES)?;
    WasmTools::ensure(project)?.build_site(project)?;
    project.cargo().args(["build", "--locked", "--release", "--package", "recount"]).run()?;
    let mut bench = project.cargo();
    let is_wanted = |part| only.is_empty() || only.contains(&part);
    if is_wanted("loading") {
        bench.env("RECOUNT_RERUN", node::ensure_package(project, node::RERUN)?);
    }
    if is_wanted("duels") {
        bench.env("RECOUNT_PACKAGED_PYTHON", python::install_wheel(project, "release")?);
    }
    bench
        .envs(browser)
        .env("RECOUNT_PYTHON", python)
        .env("RECOUNT_ENGINES", python::ensure(project, "engines", &python::ENGINE_PACKAGES)?)
        .env("RECOUNT_PANDAS", python::ensure(project, "pandas", &python::PANDAS_PACKAGES)?);
    bench.args(["run", "--locked", "--quiet", "--release", "--bin", "bench", "--"]);
    bench.arg(project.target.join("release").join("recount")).args(only).run()
}
