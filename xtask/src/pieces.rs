//! Packs the page's modules into a few files. The splitter makes one for each set of pieces that
//! share code, and most of those are smaller than a request for them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

/// How much unwanted code is worth one request fewer.
const REQUEST_BYTES: usize = 8000;
const LOADER: &str = include_str!("../../public/pieces.js");
/// The path by which the page's wasm imports its loader. The splitter's default starts with `_`,
/// and GitHub Pages does not serve such names.
pub const LOADER_PATH: &str = "./pieces.js";

#[derive(Clone, Default)]
struct Pack<'a> {
    modules: Vec<&'a str>,
    pieces: BTreeSet<&'a str>,
    size_bytes: usize,
}

impl Pack<'_> {
    fn cost_bytes(&self) -> usize {
        self.pieces.len() * (self.size_bytes + REQUEST_BYTES)
    }

    fn with(&self, other: &Self) -> Self {
        Self {
            modules: [&self.modules[..], &other.modules].concat(),
            pieces: &self.pieces | &other.pieces,
            size_bytes: self.size_bytes + other.size_bytes,
        }
    }
}

/// `needs` has the modules of each piece. They lie in `from`.
pub fn pack(needs: HashMap<String, Vec<String>>, from: &Path, into: &Path) -> Result<()> {
    let needs = BTreeMap::from_iter(needs);
    let read = |module: &str| fs::read(from.join(format!("{module}.wasm")));
    let mut singles = BTreeMap::<&str, Pack>::new();
    for (piece, module) in needs.iter().flat_map(|it| it.1.iter().map(move |name| (it.0, name))) {
        let pack = singles.entry(module).or_default();
        (pack.modules, pack.size_bytes) = (vec![module.as_str()], read(module)?.len());
        pack.pieces.insert(piece);
    }

    let mut table = Vec::new();
    for (number, pack) in joined(singles.into_values().collect()).iter().enumerate() {
        let modules = pack.modules.iter().map(|it| read(it)).collect::<Result<Vec<_>, _>>()?;
        let (file, sizes) =
            (format!("pack-{number}.wasm"), Vec::from_iter(modules.iter().map(Vec::len)));
        fs::write(into.join(&file), modules.concat())?;
        table.push(json!({ "file": file, "sizes": sizes, "pieces": pack.pieces }));
    }
    let export = |piece| format!("export const __wasm_split_load_{piece} = loaderOf('{piece}');\n");
    let exports: String = needs.keys().map(export).collect();
    Ok(fs::write(
        into.join(LOADER_PATH),
        format!("{LOADER}const PACKS = {};\n{exports}", json!(table)),
    )?)
}

/// Joins the two packs whose joining saves the most, for as long as any saves something.
fn joined(mut packs: Vec<Pack>) -> Vec<Pack> {
    loop {
        let pairs = (0..packs.len()).flat_map(|later| (0..later).map(move |it| (it, later)));
        let savings = pairs.filter_map(|(earlier, later)| {
            let (one, other) = (&packs[earlier], &packs[later]);
            let saved =
                (one.cost_bytes() + other.cost_bytes()).checked_sub(one.with(other).cost_bytes());
            Some((saved?, earlier, later))
        });
        let Some((_, earlier, later)) = savings.max() else { return packs };
        let other = packs.remove(later);
        packs[earlier] = packs[earlier].with(&other);
    }
}
