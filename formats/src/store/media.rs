//! The episodes that one of Recount's own stores keeps under their hashes.

use std::sync::Arc;

use crate::real::Papers;
use crate::{Input, Item, ReadDemos, Reader};

/// A store's own names for them, which are hashes, would say nothing in a message.
pub const EPISODE_NAME: &str = "episode.npz";
pub const ENTRY_NAME: &str = "entry.zip";

/// One file, by its path in a store or by any other name.
pub fn read(path: &str, bytes: Vec<u8>, read_demos: ReadDemos) -> (Vec<Item>, Papers) {
    let (name, mut items) =
        (if path.ends_with(".zip") { ENTRY_NAME } else { EPISODE_NAME }, Vec::new());
    let input = (name.to_owned(), Ok(Input::File(Arc::new(bytes))));
    let found = Reader::read(vec![input], read_demos, &mut |item| items.push(item));
    (items, found.papers)
}
