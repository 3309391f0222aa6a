//! The built site, which the command carries inside it.

use std::fs;
use std::io;
use std::path::Path;

pub const HOW_TO_GET: &str = "this `recount` was built without the viewer; in a checkout, `cargo xtask package` makes one that has it";

/// Each file with its path.
pub struct Viewer(pub &'static [(&'static str, &'static [u8])]);

impl Viewer {
    pub fn file(&self, path: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|(own, _)| *own == path).map(|(_, bytes)| *bytes)
    }

    /// Whether the site's build ran to its end. An interrupted one leaves `index.html` without
    /// wasm, or with the placeholder for the build hash.
    pub fn is_complete(&self) -> bool {
        let page = self.file("index.html").map(String::from_utf8_lossy);
        page.is_some_and(|page| !page.contains("BUILD_HASH"))
            && self.0.iter().any(|(path, _)| path.ends_with(".wasm"))
    }

    /// Whether `directory` holds every file of this build, unchanged.
    pub fn is_installed_in(&self, directory: &Path) -> bool {
        self.0.iter().all(|(path, expected)| {
            fs::read(directory.join(path)).is_ok_and(|actual| actual == *expected)
        })
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.0.iter().try_for_each(|(path, bytes)| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, bytes)
        })
    }
}

/// Whether Jekyll, which GitHub Pages runs by default, leaves the relative `path` out of a site.
pub fn is_dropped_by_jekyll(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with(['_', '.']))
}
