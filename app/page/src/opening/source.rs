//! Where an address's `source` leads.

use formats::address::Address;
use protocol::{Listing, ListingKind};
use web_sys::Blob;

use super::examples::Example;
use crate::browser::blob_of;
use crate::http::download;

/// A file or a folder, not yet read.
#[derive(Clone)]
pub struct Picked {
    pub listing: Listing,
    pub files: Vec<Blob>,
}

#[derive(Clone)]
pub enum Source {
    Example(&'static Example),
    Local(Vec<Picked>),
    Remote(Address),
}

impl Source {
    /// Where to fetch a store's files from, if this is a store at an address.
    pub fn store_root(&self) -> Option<String> {
        match self {
            Self::Example(example) => example.store_root(),
            Self::Remote(Address::Folder(root)) => Some(root.clone()),
            Self::Local(_) | Self::Remote(Address::File(_)) => None,
        }
    }

    /// The inputs, where nothing has to be downloaded to hand them to a reader.
    pub fn at_hand(&self) -> Option<Vec<Picked>> {
        match self {
            Self::Local(picked) => Some(picked.clone()),
            Self::Remote(address)
                if address.is_read_by_range() || matches!(address, Address::Folder(_)) =>
            {
                let kind = match address.clone() {
                    Address::File(url) => ListingKind::Remote { url },
                    Address::Folder(root) => ListingKind::Indexed { root },
                };
                Some(vec![Picked {
                    listing: Listing { name: address.name().to_owned(), kind },
                    files: Vec::new(),
                }])
            }
            Self::Remote(_) | Self::Example(_) => None,
        }
    }

    pub async fn inputs(self) -> Result<Vec<Picked>, String> {
        if let Some(picked) = self.at_hand() {
            return Ok(picked);
        }
        let files = match self {
            Self::Local(_) => Vec::new(),
            Self::Example(example) => example
                .files
                .iter()
                .map(|name| (name.to_string(), format!("examples/{name}")))
                .collect(),
            Self::Remote(address) => vec![(address.name().to_owned(), address.url().to_owned())],
        };
        let mut picked = Vec::new();
        for (name, url) in files {
            let bytes = download(&url)
                .await
                .map_err(|cause| format!("{name} could not be fetched: {cause}"))?;
            picked.push(Picked {
                listing: Listing { name, kind: ListingKind::File },
                files: vec![blob_of(&bytes, "")],
            });
        }
        Ok(picked)
    }
}
