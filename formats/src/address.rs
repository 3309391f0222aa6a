//! Addresses as people paste them.

use crate::folder::has_ending;
use crate::sniff::INITIAL_STATES_ENDINGS;

const HUGGING_FACE_HOSTS: [&str; 3] = ["huggingface.co", "www.huggingface.co", "hf.co"];
const FILE_ENDINGS: [&str; 10] =
    [".csv", ".tsv", ".npy", ".zip", ".json", ".jsonl", ".ndjson", ".npz", ".toml", ".bddl"];
pub(crate) const HDF5_ENDINGS: [&str; 2] = [".hdf5", ".h5"];
const MCAP_ENDINGS: [&str; 1] = [".mcap"];
/// A link to one of these means the folder that it is in.
const FOLDER_PAGES: [&str; 4] =
    [crate::index::FILE_NAME, "manifest.json", "index.html", "README.md"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    File(String),
    /// A store's root, or a folder with an index. It ends with a slash.
    Folder(String),
}

impl Address {
    /// Whether the text is meant as an address and not as a path, be it usable or not.
    pub fn resembles(text: &str) -> bool {
        text.contains("://")
            || HUGGING_FACE_HOSTS.contains(&text.split('/').next().unwrap_or_default())
    }

    /// ```
    /// use formats::address::Address;
    ///
    /// assert_eq!(
    ///     Address::parse("hf.co/datasets/owner/name/tree/main?x=1"),
    ///     Ok(Address::Folder("https://huggingface.co/datasets/owner/name/resolve/main/".into()))
    /// );
    /// ```
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().split('#').next().unwrap_or_default().replace(' ', "%20");
        let (text, query) = text.split_once('?').unwrap_or((&text, ""));
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
        let scheme = scheme.to_ascii_lowercase();
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let port =
            host.rsplit(']').next().and_then(|rest| rest.split_once(':')).map(|(_, port)| port);
        if host.contains('@') {
            return Err(
                "an address with a password in it would be shown in the report; leave that out"
                    .into(),
            );
        }
        let is_host = |c: char| c.is_alphanumeric() || "-._:[]".contains(c);
        let is_web =
            ["http", "https"].contains(&&*scheme) && !host.is_empty() && host.chars().all(is_host);
        if !is_web || port.is_some_and(|port| port.parse::<u16>().is_err()) {
            return Err("it is not a web address, which starts with https:// or http://".into());
        }

        let (url, query) = match HUGGING_FACE_HOSTS.contains(&&*host.to_ascii_lowercase()) {
            true => (hugging_face(path)?, ""),
            false => (format!("{scheme}://{host}/{path}"), query),
        };
        let (folder, name) = url.rsplit_once('/').unwrap_or((&url, ""));
        Ok(if name.is_empty() || FOLDER_PAGES.contains(&name) {
            Self::Folder(format!("{folder}/"))
        } else if [&FILE_ENDINGS[..], &HDF5_ENDINGS, &MCAP_ENDINGS, &INITIAL_STATES_ENDINGS]
            .iter()
            .any(|endings| has_ending(name, endings))
        {
            Self::File(if query.is_empty() { url } else { format!("{url}?{query}") })
        } else {
            Self::Folder(url + "/")
        })
    }

    /// A file's path as part of an address.
    pub(crate) fn escape(path: &str) -> String {
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        path.bytes().map(escape).collect()
    }

    /// HDF5 files are mostly pictures, which a check never reads, and an MCAP file is only identified.
    pub fn is_read_by_range(&self) -> bool {
        has_ending(self.name(), &HDF5_ENDINGS) || has_ending(self.name(), &MCAP_ENDINGS)
    }

    pub fn url(&self) -> &str {
        let (Self::File(url) | Self::Folder(url)) = self;
        url
    }

    /// What the report calls it. A query is left out, since it may be a token.
    pub fn name(&self) -> &str {
        match self {
            Self::File(url) => {
                url.split('?').next().and_then(|url| url.rsplit('/').next()).unwrap_or(url)
            }
            Self::Folder(url) => url,
        }
    }
}

/// A dataset's pages send no CORS headers, but its files under `resolve` do.
fn hugging_face(path: &str) -> Result<String, String> {
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
    let ["datasets", owner, name, rest @ ..] = &parts[..] else {
        return Err(
            "a Hugging Face address must be that of a dataset: huggingface.co/datasets/OWNER/NAME"
                .into(),
        );
    };
    let (revision, inner) = match rest {
        ["tree" | "blob" | "resolve" | "raw" | "commit" | "commits", revision, inner @ ..] => {
            (*revision, inner)
        }
        _ => ("main", &[][..]),
    };
    Ok(format!(
        "https://huggingface.co/datasets/{owner}/{name}/resolve/{revision}/{}",
        inner.join("/")
    ))
}
