//! An organiser's signing key, in a file of its own.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use ed25519_dalek::SigningKey;
use walkdir::{DirEntry, WalkDir};

use crate::files::at;

/// It starts the file, so that a key is known wherever it lies, and is never taken for a public one.
pub const MARK: &str = "recount-secret-key-1 ";

/// How much of each file in a store is searched for the mark.
const SEARCHED_BYTES: u64 = 4096;

pub fn public_hex(key: &SigningKey) -> String {
    hex::encode(key.verifying_key())
}

pub fn generate(path: &Path) -> io::Result<SigningKey> {
    let folder =
        std::path::absolute(path)?.parent().unwrap_or(path).canonicalize().map_err(at(path))?;
    if let Some(store) = folder.ancestors().find(|it| super::site::is_store(it)) {
        return Err(io::Error::other(format!(
            "{} is a store, and is published; keep the key elsewhere",
            store.display()
        )));
    }
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    // A temporary file is private from the start.
    let mut file = tempfile::NamedTempFile::new_in(folder).map_err(at(path))?;
    writeln!(file, "{MARK}{}", hex::encode(secret))?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path).map_err(|failure| match failure.error.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other(format!(
            "{}: it is there already, and a key is never overwritten",
            path.display()
        )),
        _ => at(path)(failure.error),
    })?;
    Ok(SigningKey::from_bytes(&secret))
}

/// For signing the store in `folder`.
pub fn load(path: &Path, folder: &Path) -> io::Result<SigningKey> {
    let (text, mut secret) = (read(path).map_err(at(path))?, [0; 32]);
    let digits = text.strip_prefix(MARK);
    if digits.is_none_or(|digits| hex::decode_to_slice(digits, &mut secret).is_err()) {
        return Err(io::Error::other(format!(
            "{}: it is not a key that `recount keygen` wrote",
            path.display()
        )));
    }
    let is_key = |it: &DirEntry| it.file_type().is_file() && holds_key(it.path()).unwrap_or(false);
    if let Some(copy) = WalkDir::new(folder).follow_links(true).into_iter().flatten().find(is_key) {
        return Err(io::Error::other(format!(
            "{}: it is a signing key inside the store, and would be published; move it out",
            copy.path().display()
        )));
    }
    Ok(SigningKey::from_bytes(&secret))
}

fn holds_key(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    formats::decoded(fs::File::open(path)?).take(SEARCHED_BYTES).read_to_end(&mut start)?;
    let is_secret = |rest: &str| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 64;
    Ok(String::from_utf8_lossy(&start).split(MARK).skip(1).any(is_secret))
}

fn read(path: &Path) -> io::Result<String> {
    let text = formats::store::utf8(&fs::read(path)?).map_err(io::Error::other)?;
    Ok(text.trim().to_owned())
}
