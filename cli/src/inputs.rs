//! What each argument stands for.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use audit::store::Settings;
use formats::address::Address;
use formats::limits::{MAX_PIECE_BYTES, MAX_STORE_FILE_BYTES};
use formats::real::Papers;
use formats::retry::Failure;
use formats::store::{Fetched, MANIFEST, Pool};
use formats::{ByteSource, Content, Found, Input, Item, Reader, RuleSheet, index, libero, remote};

use sim_core::draw::Recording;
use sim_core::real::Goal;

use crate::disk;
use crate::http::{Client, RangedFile};
use crate::store::Location;

/// Emits the arguments' episodes and errors, and returns their papers and stores, all in order.
pub fn read(
    arguments: &[PathBuf],
    rule_sheet: Option<&RuleSheet>,
    emit: &mut dyn FnMut(Item),
) -> (Papers, Vec<Location>) {
    let (mut inputs, mut remote_stores) = (Vec::new(), Vec::new());
    for argument in arguments {
        let mut store = None;
        match address_of(argument) {
            None => inputs.push((disk::name_of(argument), disk::open(argument))),
            Some(Err(cause)) => {
                inputs.push(("An address".to_owned(), Err(io::Error::other(cause))))
            }
            Some(Ok(Address::Folder(root))) => {
                let client = Client::new();
                let manifest = client.fetch(&format!("{root}{MANIFEST}"), MAX_STORE_FILE_BYTES);
                match open_indexed(&root, &client, &manifest) {
                    Some(folder) => inputs.push((root, folder)),
                    None => store = Some(Location::Remote { root, client, manifest }),
                }
            }
            Some(Ok(file)) => {
                inputs.push((file.name().to_owned(), open_remote(&file).map(Input::File)))
            }
        }
        remote_stores.push(store);
    }
    inputs.extend(rule_sheet.and_then(|sheet| {
        Some((sheet.name.clone(), Ok(Input::Rules(sheet.for_episodes()?.into()))))
    }));
    let Found { stores, papers, .. } = Reader::read(inputs, libero::read, emit);
    let mut local_stores = stores.into_iter();
    let locations = |remote: Option<_>| match remote {
        Some(store) => vec![store],
        None => local_stores.next().into_iter().flatten().map(Location::Local).collect(),
    };
    (papers, remote_stores.into_iter().flat_map(locations).collect())
}

/// A folder that is no store may have an index.
fn open_indexed(root: &str, client: &Client, manifest: &Fetched) -> Option<io::Result<Input>> {
    if !index::is_worth_fetching(manifest) {
        return None;
    }
    let Fetched::Found(listing) =
        client.fetch(&format!("{root}{}", index::FILE_NAME), MAX_STORE_FILE_BYTES)
    else {
        return None;
    };
    Some(index::open(root, &listing, RangedFile::new).map(|folder| Input::Folder(Arc::new(folder))))
}

fn open_remote(file: &Address) -> io::Result<Arc<dyn ByteSource>> {
    match file.is_read_by_range() {
        true => remote::open(RangedFile::new(file.url())),
        false => Ok(Arc::new(download(file)?)),
    }
}

/// A bad pool or rule sheet stops the run, since going on without it would answer another question.
pub fn settings(
    key: Option<[u8; 32]>,
    pool: Option<&Path>,
    rule_sheet: Option<&Path>,
) -> io::Result<Settings> {
    Ok(Settings {
        key,
        pool: pool.map(|path| load(path, |_, bytes| Pool::parse(bytes))).transpose()?,
        rule_sheet: rule_sheet.map(|path| load(path, RuleSheet::parse)).transpose()?,
    })
}

fn load<T>(argument: &Path, parse: impl FnOnce(&str, &[u8]) -> Result<T, String>) -> io::Result<T> {
    let (name, bytes) = match address_of(argument).transpose().map_err(io::Error::other)? {
        Some(address) => (address.name().to_owned(), download(&address)),
        None => (disk::name_of(argument), disk::read_stream(argument)),
    };
    let parsed = bytes.map_err(|error| error.to_string()).and_then(|bytes| parse(&name, &bytes));
    parsed.map_err(|cause| io::Error::other(format!("{name}: {cause}")))
}

fn address_of(argument: &Path) -> Option<Result<Address, String>> {
    argument
        .to_str()
        .filter(|text| Address::resembles(text) && !argument.exists())
        .map(Address::parse)
}

fn download(address: &Address) -> io::Result<Vec<u8>> {
    match Client::new().fetch(address.url(), MAX_PIECE_BYTES) {
        Fetched::Found(bytes) => Ok(bytes.into_vec()),
        Fetched::Absent => {
            Err(io::Error::other(Failure::Status { code: 404, retry_after: None }.advice()))
        }
        Fetched::Failed { cause, .. } => Err(io::Error::other(cause)),
    }
}

pub fn goals_in(file: &Path) -> io::Result<Vec<Goal>> {
    let mut error = None;
    let (papers, _) = read(&[file.to_owned()], None, &mut |item| {
        if let Item::Error { message, .. } = item {
            error.get_or_insert(message);
        }
    });
    match (<[_; 1]>::try_from(papers.goal_sets), error) {
        (_, Some(message)) => Err(io::Error::other(message)),
        (Ok([set]), None) => Ok(set.goals),
        _ => Err(io::Error::other(format!(
            "{}: it is not one file of REAL 2020's goals",
            file.display()
        ))),
    }
}

/// The demonstration of a file's first drawing.
pub fn demonstration_in(file: &Path) -> io::Result<Recording> {
    let mut first = None;
    read(&[file.to_owned()], None, &mut |item| match item {
        Item::Error { message, .. } => _ = first.get_or_insert(Err(message)),
        Item::Episode(ref episode) if let Content::Drawing(it) = &episode.content => {
            let shown = it.demonstration().unwrap_or(&it.recording);
            first.get_or_insert_with(|| Ok(Recording::clone(shown)));
        }
        _ => {}
    });
    first
        .unwrap_or_else(|| Err(format!("{}: it has no drawing", file.display())))
        .map_err(io::Error::other)
}
