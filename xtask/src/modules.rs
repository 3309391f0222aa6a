//! Builds the site's wasm: the workers; the page, in pieces, so that a visitor fetches only the
//! code of the pages seen; and the viewer, twice.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Result, anyhow, ensure};
use regex::bytes::{Captures, Regex};
use wasm_bindgen_cli_support::Bindgen;
use wasm_split_cli_support::{Options, transform};
use xtask::shell::{Run, finish};

use crate::project::Project;
use crate::wasm::{TARGET, WasmTools};

const FEATURES: &str = "--enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
    --enable-sign-ext --enable-reference-types --enable-multivalue --enable-mutable-globals";
/// The name in the site, and the feature.
const VIEWERS: [(&str, &str); 2] = [("viewer-webgpu", "webgpu"), ("viewer-webgl2", "webgl")];

/// The name, the global that `worker.js` knows it by, and how wasm-opt treats it. The last two are
/// loaded beside another, in its worker.
const WORKERS: [(&str, &str, &str); 5] = [
    ("checker", "wasm_bindgen", "-O3"),
    ("reader", "wasm_bindgen", "-Os"),
    ("auditor", "wasm_bindgen", "-Os"),
    ("demos", "recount_demos", "-Os"),
    ("physics", "recount_physics", "-Os"),
];

pub fn add_to_site(project: &Project, tools: &WasmTools) -> Result<()> {
    let builder = &Builder {
        project,
        tools,
        built: WasmTools::target_folder(project).join(TARGET).join("site"),
        folder: crate::seal::code_folder(project),
    };
    fs::create_dir_all(&builder.folder)?;
    // In one build they share their libraries, and are linked side by side.
    let mut build = builder.cargo("build")?;
    for name in WORKERS.map(|(name, ..)| name).into_iter().chain(["page"]) {
        build.args(["--package", &format!("recount-{name}")]);
    }
    build.run()?;

    thread::scope(|scope| {
        let workers = scope.spawn(|| WORKERS.into_iter().try_for_each(|it| builder.worker(it)));
        let page = scope.spawn(|| builder.page());
        VIEWERS.into_iter().try_for_each(|viewer| builder.viewer(viewer))?;
        finish(workers).and(finish(page))
    })
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Builder<'a> {
    project: &'a Project,
    tools: &'a WasmTools,
    built: PathBuf,
    folder: PathBuf,
}

impl Builder<'_> {
    fn cargo(&self, verb: &str) -> Result<Command> {
        let mut cargo = self.tools.command(self.project, "cargo")?;
        cargo.args([verb, "--locked", "--profile", "site", "--target", TARGET]);
        Ok(cargo)
    }

    fn worker(&self, (name, global, level): (&str, &str, &str)) -> Result<()> {
        let module = format!("recount-{name}");
        let mut bindgen = self.bindgen(name, &module);
        bindgen.no_modules(true)?.no_modules_global(global)?.demangle(false);
        let mut output = bindgen.generate_output()?;
        crate::prune::prune(name, output.wasm_mut())?;
        output.emit(&self.folder)?;
        self.optimise_whole(&module, level)
    }

    fn viewer(&self, (module, feature): (&str, &str)) -> Result<()> {
        let mut build = self.cargo("rustc")?;
        build.args(["--package", "recount-viewer", "--crate-type", "cdylib"]);
        build.args(["--no-default-features", "--features", feature]).run()?;
        self.bindgen("viewer", module).web(true)?.generate(&self.folder)?;
        self.optimise_whole(module, "-Os")?;
        number_imports(&self.folder, module)
    }

    fn page(&self) -> Result<()> {
        let whole = fs::read(self.built.join("recount-page.wasm"))?;
        let (main, apart) = (self.built.join("main.wasm"), self.built.join("pieces"));
        let mut options = Options::new(&whole);
        (options.output_dir, options.main_out_path) = (&apart, &main);
        options.link_name = crate::pieces::LOADER_PATH;
        let pieces = transform(options)
            .map_err(|error| anyhow!("the page could not be split: {error:#}"))?;
        let mut bindgen = self.bindgen("main", "main");
        bindgen.web(true)?.demangle(false).keep_lld_exports(true).generate(&self.folder)?;
        for module in pieces.split_modules.into_iter().chain([self.folder.join("main_bg.wasm")]) {
            self.optimise(&module, &["-Oz", "--converge"])?;
        }
        crate::pieces::pack(pieces.prefetch_map, &apart, &self.folder)?;
        number_imports(&self.folder, "main")
    }

    fn bindgen(&self, built_as: &str, module: &str) -> Bindgen {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(self.built.join(format!("{built_as}.wasm"))).out_name(module);
        bindgen.remove_name_section(true).omit_default_module_path(false);
        bindgen
    }

    fn optimise_whole(&self, module: &str, level: &str) -> Result<()> {
        // A browser compiles a few huge functions more slowly than many small ones.
        let options = [level, "--one-caller-inline-max-function-size", "60"];
        self.optimise(&self.folder.join(format!("{module}_bg.wasm")), &options)
    }

    /// wasm-opt is slow, so each module's last result is kept.
    fn optimise(&self, module: &Path, options: &[&str]) -> Result<()> {
        let wasm_opt = self.tools.wasm_opt()?;
        let kept = self.built.join("optimised").join(module.file_name().unwrap_or_default());
        let (receipt, wanted) = (
            kept.with_extension("txt"),
            hash((fs::read(module)?, options, FEATURES, &wasm_opt)).to_string(),
        );
        if !fs::read_to_string(&receipt).is_ok_and(|made_from| made_from == wanted) {
            fs::create_dir_all(self.built.join("optimised"))?;
            fs::write(&receipt, "")?;
            let mut optimise = self.project.command(&wasm_opt);
            optimise
                .args(options)
                .args(["--strip-debug", "--strip-producers"])
                .args(FEATURES.split_whitespace());
            // It warns of the names that it is about to strip, so only a failure is shown.
            let output = optimise.arg(module).arg("--output").arg(&kept).output()?;
            ensure!(
                output.status.success(),
                "wasm-opt failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            fs::write(&receipt, wanted)?;
        }
        Ok(fs::copy(kept, module).map(drop)?)
    }
}

/// wasm-bindgen ends each import's name with a hash, which cannot be compressed. A count can.
fn number_imports(folder: &Path, module: &str) -> Result<()> {
    let import = Regex::new(r"(__wbg_[A-Za-z0-9_]+?_)([0-9a-f]{16})")?;
    let mut hashes_by_name = BTreeMap::<Vec<u8>, Vec<Vec<u8>>>::new();
    for path in [".js", "_bg.wasm"].map(|ending| folder.join(format!("{module}{ending}"))) {
        let bytes = fs::read(&path)?;
        let numbered = import.replace_all(&bytes, |found: &Captures| {
            let hashes = hashes_by_name.entry(found[1].to_vec()).or_default();
            let number = hashes.iter().position(|hash| *hash == found[2]).unwrap_or_else(|| {
                hashes.push(found[2].to_vec());
                hashes.len() - 1
            });
            [&found[1], format!("{number:016x}").as_bytes()].concat()
        });
        fs::write(path, numbered)?;
    }
    Ok(())
}
