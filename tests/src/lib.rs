//! What the command-line tests, the browser tests and the benchmark share.
//! `cargo xtask test` and `cargo xtask bench` build what these need, and set their variables.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

pub mod browser;
pub mod demos;
mod drivers;
pub mod duels;
pub mod host;
pub mod real;
pub mod stores;
pub mod viewing;
pub mod worlds;

use std::env;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const CASES: &str = "tests/fixtures/draw/cases.jsonl";

/// A path in the checkout.
pub fn project(path: &str) -> PathBuf {
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("run this through cargo"))
        .join("..")
        .join(path)
}

/// The folder of the built site that holds its code.
pub fn code_folder() -> PathBuf {
    let mut paths = std::fs::read_dir(project("dist")).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.join("worker.js").exists()).expect("run `cargo xtask site` first")
}

/// A path from the environment, or the default.
pub fn setting(name: &str, default: impl Into<PathBuf>) -> PathBuf {
    env::var_os(name).map_or(default.into(), PathBuf::from)
}

pub fn python() -> Command {
    Command::new(setting("RECOUNT_PYTHON", "python3"))
}

/// That of the clean environment in which the wheel is installed, with `recount` on its path.
pub fn packaged_python() -> Command {
    let mut command = Command::new(setting("RECOUNT_PACKAGED_PYTHON", "python3"));
    let (ours, others) = (program().with_file_name(""), env::var_os("PATH").unwrap_or_default());
    let folders = [ours].into_iter().chain(env::split_paths(&others));
    command.env("PATH", env::join_paths(folders).unwrap()).arg("-B");
    command
}

/// The 120 cases that the official environment scored, each with its `expected`.
pub fn cases() -> Vec<Value> {
    let text = std::fs::read_to_string(project(CASES)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn write_lines(path: PathBuf, episodes: impl IntoIterator<Item = Value>) -> PathBuf {
    std::fs::write(
        &path,
        episodes.into_iter().map(|episode| format!("{episode}\n")).collect::<String>(),
    )
    .unwrap();
    path
}

pub fn unzip(archive: &Path, into: &Path) {
    zip::ZipArchive::new(std::fs::File::open(archive).unwrap()).unwrap().extract(into).unwrap();
}

/// Zips `directory` into `archive`, without compression.
pub fn write_zip(directory: &Path, archive: &Path) {
    const SCRIPT: &str = "import pathlib, sys, zipfile
root = pathlib.Path(sys.argv[1])
with zipfile.ZipFile(sys.argv[2], 'w') as archive:
    for path in sorted(filter(pathlib.Path.is_file, root.rglob('*'))):
        archive.write(path, path.relative_to(root))";
    assert!(python().args(["-c", SCRIPT]).args([directory, archive]).status().unwrap().success());
}

/// By Brotli at its highest quality, as a host would send it. That is slow, so results are kept.
pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    let folder = program().with_file_name("brotli");
    let kept = folder.join(format!("{:016x}", hasher.finish()));
    std::fs::read(&kept).unwrap_or_else(|_| {
        let mut input = tempfile::NamedTempFile::new().unwrap();
        input.write_all(bytes).unwrap();
        let script =
            "process.stdout.write(zlib.brotliCompressSync(fs.readFileSync(process.argv[1])))";
        let output =
            Command::new("node").args(["--eval", script]).arg(input.path()).output().unwrap();
        assert!(output.status.success(), "Node.js could not compress it");
        let packed = output.stdout;
        std::fs::create_dir_all(&folder).unwrap();
        let mut file = tempfile::NamedTempFile::new_in(&folder).unwrap();
        file.write_all(&packed).unwrap();
        file.persist(kept).unwrap();
        packed
    })
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// `recount`, as built beside the running test or benchmark.
pub fn program() -> PathBuf {
    let own = env::current_exe().unwrap();
    let mut places = own.ancestors().map(|folder| folder.join("recount"));
    places.find(|place| place.is_file()).expect("run `cargo build` first")
}

/// Runs `recount check`.
pub fn check(inputs: &[impl AsRef<OsStr>], options: &[&str]) -> Run {
    let output = Command::new(program()).arg("check").args(inputs).args(options).output();
    let output = output.unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    Run { status: output.status.code().unwrap(), stdout: String::from_utf8(output.stdout).unwrap() }
}

/// The seconds and the peak megabytes of a command on an input that it can read whole.
pub fn measure(command: &[&str], input: &Path) -> (f64, f64) {
    const MEASURE: &str = "import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 1, 3)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)";
    let output = python().args(["-c", MEASURE]).args(command).arg(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let (secs, megabytes) = printed.trim().split_once(' ').unwrap();
    (secs.parse().unwrap(), megabytes.parse().unwrap())
}
