//! Files in memory. A path such as `a.npz!meta.npy` is an array that is zipped only when read.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use formats::{Folder, Input};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub type Files = BTreeMap<String, Arc<Vec<u8>>>;

pub fn read(path: &str) -> Arc<Vec<u8>> {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").expect("run this through cargo");
    Arc::new(std::fs::read(Path::new(&manifest).join("..").join(path)).unwrap())
}

pub fn unzip(bytes: &[u8], prefix: &str) -> Files {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        entry.is_file().then(|| (format!("{prefix}{}", entry.name().unwrap()), Arc::new(bytes)))
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).filter_map(entry).collect()
}

pub fn folder(files: Files) -> Input {
    let (mut plain, mut zips) = (Files::new(), BTreeMap::new());
    for (path, bytes) in files {
        let Some((zip, entry)) = path.split_once('!') else {
            plain.insert(path, bytes);
            continue;
        };
        let writer =
            zips.entry(zip.to_owned()).or_insert_with(|| ZipWriter::new(Cursor::new(Vec::new())));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(entry, stored).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    plain.extend(
        zips.into_iter().map(|(path, zip)| (path, Arc::new(zip.finish().unwrap().into_inner()))),
    );
    let (paths, contents): (Vec<_>, Vec<_>) = plain.into_iter().unzip();
    Input::Folder(Arc::new(Folder::new(paths, move |index| Ok(contents[index].clone()))))
}
