//! A demo's camera frames, read one state at a time.

use std::sync::Arc;

use hdf5_pure::{DType, Group};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::error::{Result, invalid};
use crate::hdf5::{self, Array, Attributes, File};
use crate::source::ByteSource;

const ENDING: &str = "_rgb";
const MAX_CAMERAS: usize = 4;
const MAX_SIDE_PX: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub camera: String,
    pub width_px: usize,
    pub height_px: usize,
    /// Top row first. Empty where the state has no picture.
    pub rgb: ByteBuf,
}

fn cameras(demo: &Group) -> Result<(Group, Vec<String>)> {
    let observations = hdf5::found(demo.group("obs"))?;
    let mut names = hdf5::found(observations.datasets())?;
    names.retain(|name| name.ends_with(ENDING));
    names.sort();
    names.truncate(MAX_CAMERAS);
    Ok((observations, names))
}

/// Listing the cameras would cost a read for each, so this only looks for `obs`.
pub(super) fn are_in(demo: &Group) -> bool {
    demo.group("obs").is_ok()
}

/// What each camera saw at a state. A frame is taken after its action, so state 0 has none.
pub fn pictures(source: Arc<dyn ByteSource>, demo: &str, state: usize) -> Result<Vec<Picture>> {
    let file = File::open(source)?;
    let data = hdf5::found(file.root().group("data"))?;
    let is_bottom_up = Attributes::of(&data)?.text("macros_image_convention") != Some("opencv");
    let (observations, names) = cameras(&hdf5::found(data.group(demo))?)?;
    let picture = |name: &String| {
        let frames =
            Array::open(&observations, name)?.ok_or_else(|| invalid!("`{name}` has gone"))?;
        let [count, height_px, width_px, channels] = frames.shape("a picture for each step")?;
        if channels != 3
            || !frames.is(&DType::U8)
            || ![height_px, width_px].iter().all(|side| (1..=MAX_SIDE_PX).contains(side))
        {
            return Err(invalid!(
                "`{name}` does not hold RGB bytes of at most {MAX_SIDE_PX} px a side"
            ));
        }
        let mut rgb =
            if (1..=count).contains(&state) { frames.bytes(state - 1..state)? } else { Vec::new() };
        if is_bottom_up {
            rgb = rgb.chunks(3 * width_px).rev().flatten().copied().collect();
        }
        Ok(Picture {
            camera: name.trim_end_matches(ENDING).to_owned(),
            width_px,
            height_px,
            rgb: rgb.into(),
        })
    };
    file.unless_missing(|| names.iter().map(picture).collect())
}
