//! Runs libFuzzer on the targets of `fuzz/`. Stable Rust can instrument them.

use std::fs;

use anyhow::{Context, Result};
use xtask::shell::Run;

use crate::project::Project;

const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions -Coverflow-checks";
/// An input that needs more time or memory counts as a crash.
const OPTIONS: &str = "-max_total_time=600 -timeout=20 -rss_limit_mb=2048 -print_final_stats=1";

pub fn run(project: &Project, targets: &[&str]) -> Result<()> {
    let host = project.command("rustc").args(["--print", "host-tuple"]).answer();
    let host = host.context("rustc did not answer")?;
    for target in targets {
        let corpus = project.cache.join("fuzz").join(target);
        fs::create_dir_all(&corpus)?;
        let mut fuzzer = project.cargo();
        fuzzer
            .env("RUSTFLAGS", FLAGS)
            .env("RECOUNT_FUZZ_TARGET", target)
            .env("RAYON_NUM_THREADS", "1");
        // Naming the target keeps the flags away from build scripts.
        fuzzer.args(["run", "--locked", "--profile", "fuzz", "--target", &host]);
        fuzzer.args(["--package", "recount-fuzz", "--features", "libfuzzer-sys", "--"]);
        fuzzer.args(OPTIONS.split(' ')).arg(format!("-artifact_prefix={}-", corpus.display()));
        fuzzer.arg(corpus).run()?;
    }
    Ok(())
}
