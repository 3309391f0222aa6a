//! `recount index`: lists a directory, so that it can be read at a URL.

use std::io;
use std::path::Path;

use audit::words::count;
use formats::{Input, index};

use crate::console::{print_diagnostic, print_line};
use crate::disk;
use crate::files::{at, replace_file};
use crate::viewer::is_dropped_by_jekyll;

/// Replaces the index in `directory`. If an entry cannot be listed, the old index is kept, since
/// a partial one would hide files from its readers.
pub fn run(directory: &Path) -> io::Result<()> {
    let Input::Folder(files) = disk::open(directory)? else {
        let cause = "it is not a directory; a single file needs no index";
        return Err(at(directory)(io::Error::other(cause)));
    };
    for relative_path in index::listed(&files) {
        let path = directory.join(relative_path);
        // A name that is not UTF-8 is listed with escapes, and no file has that path.
        let encoding_error = (!path.exists()).then_some("its path is not UTF-8; rename it");
        if let Some(cause) = files.find_error(relative_path).or(encoding_error) {
            return Err(at(&path)(io::Error::other(format!("{cause}. No index was written"))));
        }
    }
    let (text, file_count) = index::write(&files);
    if file_count == 0 {
        return Err(at(directory)(io::Error::other("it holds no files to list")));
    }
    let index_path = directory.join(index::FILE_NAME);
    replace_file(&index_path, text.as_bytes())?;
    if let Some(path) = index::listed(&files).find(|path| is_dropped_by_jekyll(path)) {
        print_diagnostic(&format!(
            "GitHub Pages serves {path} only if the site's root has a file named .nojekyll."
        ));
    }
    print_line(&format!(
        "Listed {} in {}. Run this again whenever files are added or removed.",
        count(file_count, "file"),
        index_path.display()
    ))
}
