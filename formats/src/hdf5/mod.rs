//! HDF5 through `hdf5-pure`, by byte range, with limits on what is read and errors in our words.

mod cut_short;
mod metadata_cache;
mod subgroups;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use hdf5_pure::{AttrValue, DType, Dataset, FilterId, FormatError, Group};

use crate::cache::Cached;
use crate::error::{Error, Result, Within, invalid};
use crate::limits::{MAX_CHUNK_BYTES, MEGABYTE};
use crate::source::ByteSource;
use cut_short::CutShort;
use metadata_cache::MetadataCache;
pub use subgroups::Subgroups;

pub struct File {
    file: hdf5_pure::File,
    cut_short: Option<Arc<CutShort>>,
    source: Arc<dyn ByteSource>,
}

impl File {
    /// A file that is cut short opens too, for the sake of the demos that arrived.
    pub fn open(source: Arc<dyn ByteSource>) -> Result<Self> {
        let source: Arc<dyn ByteSource> =
            Arc::new(MetadataCache::new(Arc::new(Cached::new(source))));
        match hdf5_pure::File::from_source(Source(Arc::clone(&source))) {
            Err(hdf5_pure::Error::Format(FormatError::TruncatedFile { expected_eof, .. })) => {
                let cut_short = Arc::new(CutShort::new(Arc::clone(&source), expected_eof));
                let file = hdf5_pure::File::from_source(Source(cut_short.clone()));
                Ok(Self {
                    file: file.map_err(|_| invalid!("{}", cut_short.cause()))?,
                    cut_short: Some(cut_short),
                    source,
                })
            }
            opened => Ok(Self { file: found(opened)?, cut_short: None, source }),
        }
    }

    pub fn root(&self) -> Group {
        self.file.root()
    }

    pub fn truncation(&self) -> Option<String> {
        self.cut_short.as_ref().map(|file| file.cause())
    }

    pub fn ends_in_zeros(&self) -> bool {
        let mut end = [1; 512];
        self.source
            .size()
            .checked_sub(512)
            .is_some_and(|at| self.source.read_at(at, &mut end).is_ok())
            && end == [0; 512]
    }

    pub fn has_lost_names(&self) -> bool {
        self.cut_short.as_ref().is_some_and(|file| file.mending().has_lost_names)
    }

    /// In a truncated file, a subgroup that cannot be opened counts as missing.
    pub fn open_subgroup(&self, subgroups: &Subgroups, name: &str) -> Result<Group> {
        found(subgroups.open(name))
            .map_err(|error| if self.cut_short.is_some() { missing() } else { error })
    }

    /// Nothing that was read from past the cut counts, whether or not it made sense.
    pub fn unless_missing<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let misses = || self.cut_short.as_ref().map(|file| file.mending().misses);
        let (before, read) = (misses(), read());
        if misses() == before { read } else { Err(missing()) }
    }
}

fn missing() -> Error {
    invalid!("it reaches into the part of the file that is missing")
}

struct Source(Arc<dyn ByteSource>);

impl hdf5_pure::Source for Source {
    fn len(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::result::Result<(), FormatError> {
        match offset.checked_add(buffer.len() as u64) {
            Some(end) if end <= self.len() => self
                .0
                .read_at(offset, buffer)
                .map_err(|error| FormatError::Source(error.to_string())),
            _ => Err(FormatError::Source(
                "it points past its own end, so it is cut short or damaged".into(),
            )),
        }
    }
}

pub fn found<T>(result: std::result::Result<T, hdf5_pure::Error>) -> Result<T> {
    result.map_err(|error| match error {
        hdf5_pure::Error::Format(FormatError::Source(cause)) => {
            Error::from(std::io::Error::other(cause))
        }
        hdf5_pure::Error::Format(FormatError::InvalidLayoutVersion(5)) => invalid!(
            "it is compressed in the layout of HDF5 2.0, which Recount cannot read; write it \
            without libver=\"latest\""
        ),
        other => invalid!("its HDF5 structure is damaged or not supported ({other})"),
    })
}

/// `None` if nothing has that name.
pub fn optional<T>(result: std::result::Result<T, hdf5_pure::Error>) -> Result<Option<T>> {
    match result {
        Err(hdf5_pure::Error::Format(FormatError::PathNotFound(_))) => Ok(None),
        other => found(other).map(Some),
    }
}

pub struct Attributes(HashMap<String, AttrValue>);

impl Attributes {
    pub fn of(group: &Group) -> Result<Self> {
        found(group.attrs()).map(Self)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A boolean, the number 0 or 1, or the text `true` or `false` in any case.
    pub fn get_bool(&self, name: &str) -> Option<bool> {
        let value = self.0.get(name)?;
        match value.as_u64().map(|number| number as f64).or(value.as_f64()) {
            Some(number) => matches!(number, 0.0 | 1.0).then_some(number == 1.0),
            None => value.as_str()?.to_ascii_lowercase().parse().ok(),
        }
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64().map(clamped)
    }
}

/// The same number on 32-bit and 64-bit machines, and past every limit if it does not fit.
fn clamped(number: u64) -> usize {
    number.min(u32::MAX.into()) as usize
}

pub struct Array<'a> {
    name: &'a str,
    dataset: Dataset,
    pub lengths: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn open(group: &Group, name: &'a str) -> Result<Option<Self>> {
        let open = || {
            let Some(dataset) = optional(group.dataset(name))? else { return Ok(None) };
            let lengths = found(dataset.shape())?.into_iter().map(clamped).collect();
            Ok::<_, Error>(Some(Self { name, dataset, lengths }))
        };
        open().within(format_args!("`{name}`"))
    }

    pub fn shape<const N: usize>(&self, wanted: &str) -> Result<[usize; N]> {
        self.lengths[..].try_into().map_err(|_| {
            invalid!("`{}` has the shape {:?}, and should have {wanted}", self.name, self.lengths)
        })
    }

    pub fn is(&self, kind: &DType) -> bool {
        self.dataset.dtype().is_ok_and(|own| own == *kind)
    }

    pub fn numbers(&self, rows: Range<usize>) -> Result<Vec<f64>> {
        self.read(|| self.dataset.read_f64_rows(rows.start as u64, rows.len() as u64))
    }

    pub fn bytes(&self, rows: Range<usize>) -> Result<Vec<u8>> {
        self.read(|| self.dataset.read_raw_rows(rows.start as u64, rows.len() as u64))
    }

    fn read<T>(
        &self,
        read: impl FnOnce() -> std::result::Result<T, hdf5_pure::Error>,
    ) -> Result<T> {
        self.refuse_unreadable()
            .and_then(|()| found(read()))
            .within(format_args!("`{}`", self.name))
    }

    fn refuse_unreadable(&self) -> Result<()> {
        let element_bytes = found(self.dataset.element_size())?;
        let chunk = found(self.dataset.chunk_shape())?.unwrap_or_default();
        if element_bytes > 8 {
            return Err(invalid!("it does not hold plain numbers"));
        }
        if chunk.into_iter().fold(element_bytes, u64::saturating_mul) > MAX_CHUNK_BYTES as u64 {
            return Err(invalid!(
                "its chunks are larger than the limit of {} MB",
                MAX_CHUNK_BYTES / MEGABYTE
            ));
        }
        let is_known = |id| {
            matches!(
                id,
                FilterId::Deflate | FilterId::Shuffle | FilterId::Fletcher32 | FilterId::Lzf
            )
        };
        match found(self.dataset.filter_pipeline())?.iter().find(|filter| !is_known(filter.id())) {
            Some(filter) if filter.id() == FilterId::ScaleOffset => Err(invalid!(
                "it is stored with the scale-offset filter, whose rounding makes and breaks contacts"
            )),
            Some(filter) => Err(invalid!(
                "it is stored with the filter {filter}, which Recount cannot undo; `h5repack -f NONE` writes a copy without it"
            )),
            None => Ok(()),
        }
    }
}
