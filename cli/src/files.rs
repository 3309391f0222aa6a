//! Writing files so that none is ever seen half written, or lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use audit::words::escape_controls;

/// Puts the path before an error's cause.
pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", escape_controls(&path.to_string_lossy())))
}

pub fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all())
}

/// Replaces the file at `path` in one step, so that a reader, or a crash, sees the old content or
/// the new.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically(path, bytes, write_synced).map_err(at(path))
}

/// Calls `write` on a hidden temporary file beside `path`, and renames that to `path`.
fn write_atomically(
    path: &Path,
    bytes: &[u8],
    write: fn(&Path, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    // tempfile's own files are private, and a web server must be able to read this one.
    let temporary = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(path), |temporary| File::create_new(temporary))?
        .into_temp_path();
    write(&temporary, bytes)?;
    Ok(temporary.persist(path)?)
}

/// A file that is there already is left alone, which is no error if it is the same.
pub fn save_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let save = || {
        if let Ok(there) = fs::read(path) {
            return (there == bytes).then_some(()).ok_or_else(|| {
                io::Error::other("another is there already; choose another folder")
            });
        }
        path.parent().map(fs::create_dir_all).transpose()?;
        write_atomically(path, bytes, |temporary, bytes| fs::write(temporary, bytes))
    };
    save().map_err(at(path))
}

/// Two folders change places in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)
        .map_err(|error| io::Error::other(format!("its file system cannot swap two folders at once ({error}); publish on a local disk, and copy the store")))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::Error::other("publishing needs Linux or macOS, which can swap two folders at once"))
}
