//! The way to the pickle in a `.npy`, or in an npz of one array. It is never inflated whole.

use std::io::{self, Read};
use std::sync::Arc;

use super::LargeArray;
use crate::error::{Error, Result, invalid};
use crate::libero::Picture;
use crate::limits::MAX_PICKLE_BYTES;
use crate::npy::{Header, MAGIC};
use crate::source::{BlockReader, ByteSource, read_start};
use crate::{archive, pickle};

const MAX_SIDE_PX: u64 = 2048;

fn with_pickle<T>(
    source: Arc<dyn ByteSource>,
    read: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let read = |bytes: &mut dyn Read, size: u64| match Header::read(bytes)?.holds_objects() {
        true if size > MAX_PICKLE_BYTES => {
            Err(invalid!("its pickle is larger than the limit of {} GB", MAX_PICKLE_BYTES >> 30))
        }
        true => read(bytes),
        false => Err(Error::OtherKind(
            "it is a single NumPy array, and neither REAL 2020's goals nor its result".into(),
        )),
    };
    match read_start(&*source, MAGIC.len())? == MAGIC {
        true => read(&mut BlockReader::new(Arc::clone(&source)), source.size()),
        false => archive::stream_first_file(source, read),
    }
}

pub fn to_json(source: Arc<dyn ByteSource>) -> Result<Vec<u8>> {
    with_pickle(source, pickle::to_json)
}

/// Reads a goals file as far as these pictures, each of which is given its name.
pub fn pictures(
    source: Arc<dyn ByteSource>,
    wanted: &[(String, LargeArray)],
) -> Result<Vec<Picture>> {
    let mut order: Vec<_> = (0..wanted.len()).collect();
    order.sort_by_key(|&at| wanted[at].1.offset);
    with_pickle(source, |bytes| {
        let (mut pictures, mut position) = (Vec::<(usize, Picture)>::new(), 0);
        for at in order {
            let (name, LargeArray { offset, shape, is_plain }) = &wanted[at];
            let (&[height_px @ ..=MAX_SIDE_PX, width_px @ ..=MAX_SIDE_PX, 3], true) =
                (&shape[..], is_plain)
            else {
                return Err(invalid!("it is not rows of red, green and blue bytes"));
            };
            let mut rgb = vec![0; (3 * width_px * height_px) as usize];
            match (offset.checked_sub(position), pictures.last()) {
                (None, Some((_, same))) => rgb = same.rgb.to_vec(),
                (gap, _) => {
                    io::copy(&mut bytes.take(gap.unwrap_or(0)), &mut io::sink())?;
                    bytes.read_exact(&mut rgb)?;
                    position = offset + rgb.len() as u64;
                }
            }
            pictures.push((
                at,
                Picture {
                    camera: name.clone(),
                    width_px: width_px as usize,
                    height_px: height_px as usize,
                    rgb: rgb.into(),
                },
            ));
        }
        pictures.sort_by_key(|(at, _)| *at);
        Ok(pictures.into_iter().map(|(_, picture)| picture).collect())
    })
}
