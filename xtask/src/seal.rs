//! The last step of the site's build. Its code goes into a folder named by its hash, so that no
//! cache can mix two builds, and its policy gets the hashes of the only inline code that may run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use sha2::{Digest, Sha256};

use crate::project::Project;

/// `index.html` has these words where the hashes go.
const BUILD: &str = "BUILD_HASH";
const SCRIPTS: &str = "SCRIPT_HASHES";
const STYLES: &str = "STYLE_HASHES";
const BUILD_DIGITS: usize = 16;

pub fn code_folder(project: &Project) -> PathBuf {
    project.site().join(format!("app-{BUILD}"))
}

pub fn seal(project: &Project) -> Result<()> {
    let (site, code) = (project.site(), code_folder(project));
    fs::rename(site.join("worker.js"), code.join("worker.js"))?;
    let build = build_hash(&code)?;
    fs::rename(code, site.join(format!("app-{build}")))?;

    let index = site.join("index.html");
    let page = fs::read_to_string(&index)?.replace(BUILD, &build);
    // The page's pieces carry the other sheets, each as it is on disk.
    let sheets = sorted_files(&project.root.join("public/styles"))?;
    let sheets = sheets.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let styles = allowed(inline(&page, "style").chain(sheets.iter().map(String::as_str)));
    let scripts = allowed(inline(&page, "script"));
    Ok(fs::write(index, page.replace(SCRIPTS, &scripts).replace(STYLES, &styles))?)
}

/// The start of what `sha256sum * | sha256sum` prints there, in the C locale.
fn build_hash(folder: &Path) -> Result<String> {
    let mut listing = String::new();
    for file in sorted_files(folder)? {
        let hash = hex::encode(Sha256::digest(fs::read(&file)?));
        listing += &format!("{hash}  {}\n", file.strip_prefix(folder)?.display());
    }
    Ok(hex::encode(Sha256::digest(listing))[..BUILD_DIGITS].to_owned())
}

fn sorted_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn inline<'a>(page: &'a str, tag: &str) -> impl Iterator<Item = &'a str> {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let starts: Vec<_> = page.split(&opening).skip(1).collect();
    starts.into_iter().filter_map(move |rest| Some(rest.split_once('>')?.1.split_once(&closing)?.0))
}

fn allowed<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let source = |text| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    texts.map(source).collect::<Vec<_>>().join(" ")
}
