//! Every format, through `Reader`, sound and damaged.

mod damage;
mod download;
mod folders;
mod json;
mod npz;
mod replay_buffer;

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use formats::{Content, Drawing, Episode, Folder, Input, Item, Reader};
use zip::write::SimpleFileOptions;

type Files = BTreeMap<String, Vec<u8>>;

const BUFFER: &[u8] = include_bytes!("../../../public/examples/three-tasks.zarr.zip");
const BUFFER_VARIANTS: &[u8] = include_bytes!("../../../tests/fixtures/draw/zarr-variants.zip");
const DEMONSTRATION: &[u8] = include_bytes!("../../../public/examples/demo_imported.npz");

#[derive(Default)]
struct Yield {
    episodes: Vec<Episode>,
    errors: Vec<String>,
    others: Vec<Item>,
}

impl Yield {
    fn ids(&self) -> Vec<&str> {
        self.episodes.iter().map(|episode| episode.id.as_str()).collect()
    }

    fn drawing(&self, index: usize) -> &Drawing {
        let Content::Drawing(drawing) = &self.episodes[index].content else {
            panic!("not a drawing")
        };
        drawing
    }

    #[track_caller]
    fn assert_one_error(&self, expected: &str) {
        assert!(
            matches!(&self.errors[..], [only] if only.contains(expected)),
            "{expected:?} in {:#?}",
            self.errors
        );
    }
}

fn read_all(inputs: impl IntoIterator<Item = (&'static str, Input)>) -> Yield {
    let mut read = Yield::default();
    let mut emit = |item| match item {
        Item::Episode(episode) => read.episodes.push(*episode),
        Item::Error { message, .. } => read.errors.push(message),
        other => read.others.push(other),
    };
    let inputs = inputs.into_iter().map(|(name, input)| (name.to_owned(), Ok(input)));
    Reader::read(inputs.collect(), formats::libero::read, &mut emit);
    read
}

fn file(bytes: impl AsRef<[u8]>) -> Input {
    Input::File(Arc::new(bytes.as_ref().to_vec()))
}

fn read_file(bytes: impl AsRef<[u8]>) -> Yield {
    read_all([("in", file(bytes))])
}

fn read_folder(files: Files) -> Yield {
    let (paths, contents): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    read_all([(
        "in",
        Input::Folder(Arc::new(Folder::new(paths, move |index| {
            Ok(Arc::new(contents[index].clone()))
        }))),
    )])
}

fn unzip(bytes: &[u8]) -> Files {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).expect("a sound fixture");
    let mut entry = |index| {
        let (mut entry, mut content) = (archive.by_index(index).ok()?, Vec::new());
        entry.read_to_end(&mut content).ok()?;
        Some((entry.name().ok()?.into_owned(), content))
    };
    (0..).map_while(&mut entry).collect()
}

fn zip(files: &Files) -> Vec<u8> {
    let write = || {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, content) in files {
            writer.start_file(
                path,
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )?;
            writer.write_all(content)?;
        }
        writer.finish()
    };
    write().expect("memory takes any write").into_inner()
}

fn line(id: &str) -> String {
    let board = r#"{"board_angle":0.5,"pen_start":[1,2],"actions":[[3.25,4,1],[5,6,0]]}"#;
    format!(r#"{{"id":"{id}","demo":{board},"attempt":{board}}}"#)
}
