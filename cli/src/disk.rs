//! Paths as inputs.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use audit::words::escape_controls;
use formats::limits::{MAX_PIECE_BYTES, MEGABYTE};
use formats::{ByteSource, Folder, Input, is_clutter};
use percent_encoding::{CONTROLS, percent_encode};
use walkdir::{DirEntry, WalkDir};

use crate::files::at;

/// The last part of the path, which is all that a browser would know of it.
pub fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().ok();
    let name = path.file_name().or_else(|| whole.as_deref()?.file_name());
    decode_name(name.unwrap_or(path.as_os_str()))
}

/// Writes each byte that is not UTF-8 as `%XX`, so that distinct names stay distinct. A backslash
/// escape would become a path separator in a published zip.
fn decode_name(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks
        .map(|chunk| format!("{}{}", chunk.valid(), percent_encode(chunk.invalid(), CONTROLS)))
        .collect()
}

/// `path` relative to `root`, with `/` between its components.
fn get_relative_path(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).iter().map(decode_name).collect::<Vec<_>>().join("/")
}

pub fn open(path: &Path) -> io::Result<Input> {
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => io::Error::other(format!(
            "there is nothing at {}",
            escape_controls(&path.to_string_lossy())
        )),
        _ => error,
    })?;
    Ok(if metadata.is_dir() {
        Input::Folder(Arc::new(open_folder(path)))
    } else if metadata.is_file() {
        Input::File(Arc::new(UnopenedFile { path: path.to_owned(), size: metadata.len() }))
    } else {
        Input::File(Arc::new(read_stream(path)?))
    })
}

pub fn open_folder(root: &Path) -> Folder {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for entry in walk_directory(root, is_clutter) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err((path, cause)) => errors.push((get_relative_path(root, &path), cause)),
        }
    }
    let paths: Vec<_> = files.iter().map(|file| get_relative_path(root, file)).collect();
    Folder::new(paths, move |index| open_file(&files[index])).with_errors(errors)
}

/// Checks an entrant's `directory` before its files are published: every entry must be readable,
/// and every symlink must resolve inside it. Hidden entries are not checked, so the caller must
/// not publish them. The error names the first entry that fails.
pub fn ensure_confined(directory: &Path) -> io::Result<()> {
    let root = directory.canonicalize().map_err(at(directory))?;
    for entry in walk_directory(directory, |name| name.starts_with('.') || is_clutter(name)) {
        let entry = entry.map_err(|(path, cause)| at(&path)(io::Error::other(cause)))?;
        let path = entry.path();
        if entry.path_is_symlink() && !path.canonicalize().map_err(at(path))?.starts_with(&root) {
            return Err(at(path)(io::Error::other(
                "it is a symlink that leads out of the entrant's directory, and publishing it \
                would disclose its target; remove it, or replace it with the entrant's own file",
            )));
        }
    }
    Ok(())
}

/// Yields each entry below `root`, or the path of an unreadable one and the cause. Symlinks are
/// followed, since download caches consist of them; one to an ancestor adds no file, and is skipped.
fn walk_directory(
    root: &Path,
    is_ignored: fn(&str) -> bool,
) -> impl Iterator<Item = Result<DirEntry, (PathBuf, String)>> {
    let is_included = move |path: &Path| {
        path == root || !is_ignored(&path.file_name().unwrap_or_default().to_string_lossy())
    };
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| is_included(entry.path())).filter_map(move |entry| {
        let error = match entry {
            Ok(entry) => return Some(Ok(entry)),
            Err(error) => error,
        };
        let (path, cause) = (error.path().unwrap_or(root), error.io_error()?);
        let cause = match cause.kind() {
            ErrorKind::NotFound if path.is_symlink() => {
                "it is a dangling symlink; restore its target, or remove it".to_owned()
            }
            _ => cause.to_string(),
        };
        is_included(path).then(|| Err((path.to_owned(), cause)))
    })
}

fn open_file(path: &Path) -> io::Result<Arc<dyn ByteSource>> {
    let file = File::open(path)?;
    Ok(Arc::new(FileSegment {
        start: 0,
        size: file.metadata()?.len(),
        file: Arc::new(file.into()),
    }))
}

/// A pipe has no size and cannot be read by range.
pub fn read_stream(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_PIECE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_PIECE_BYTES
    {
        let limit = MAX_PIECE_BYTES / MEGABYTE;
        return Err(io::Error::other(format!(
            "a pipe may bring at most {limit} MB; save it as a file"
        )));
    }
    Ok(bytes)
}

/// The `size` bytes of an open file from the offset `start`.
pub struct FileSegment {
    pub file: Arc<Mutex<File>>,
    pub start: u64,
    pub size: u64,
}

impl ByteSource for FileSegment {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + offset))?;
        file.read_exact(buffer)
    }
}

/// All arguments are listed before any is read, and there may be more than can be open at once.
struct UnopenedFile {
    path: PathBuf,
    size: u64,
}

impl ByteSource for UnopenedFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        open_file(&self.path)?.read_at(offset, buffer)
    }
}
