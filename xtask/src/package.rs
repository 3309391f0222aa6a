//! The three things that are handed out. None needs the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;
use xtask::shell::Run;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::project::Project;
use crate::python;
use crate::wasm::WasmTools;

pub fn run(project: &Project) -> Result<()> {
    WasmTools::ensure(project)?.build_site(project)?;
    project.cargo().args(["build", "--locked", "--release", "--package", "recount"]).run()?;
    let program = project.target.join("release").join(format!("recount{EXE_SUFFIX}"));
    let wheel = python::build_wheel(project, "release")?;

    let folder = project.root.join("packages");
    fs::create_dir_all(&folder)?;
    let archive = folder.join(concat!("recount-", env!("CARGO_PKG_VERSION"), "-site.zip"));
    zip_folder(&project.site(), &archive)?;
    println!("{}", archive.display());
    for built in [program, wheel] {
        let copy = folder.join(built.file_name().unwrap_or_default());
        fs::copy(built, &copy)?;
        println!("{}", copy.display());
    }
    Ok(())
}

fn zip_folder(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            zip.start_file_from_path(path.strip_prefix(folder)?, SimpleFileOptions::default())?;
            io::copy(&mut File::open(path)?, &mut zip)?;
        }
    }
    Ok(zip.finish().map(drop)?)
}
