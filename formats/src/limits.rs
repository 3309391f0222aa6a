//! Sizes past which input is refused, all far above those of real files.

pub const MEGABYTE: usize = 1 << 20;

/// Anything held in memory whole: a line of JSON, an entry of a zip, a chunk of an array.
pub const MAX_PIECE_BYTES: usize = 256 * MEGABYTE;
/// One file of a store: a part of its index, an event or a clip.
pub const MAX_STORE_FILE_BYTES: usize = 64 * MEGABYTE;
pub const MAX_TRACKS: usize = 100;
pub const MAX_EVENT_UNITS: usize = 10_000;
pub const MAX_BUFFER_EPISODES: usize = 1_000_000;
/// A file at an address whose server ignores `Range`, which the command line keeps on disk.
pub const MAX_DOWNLOAD_BYTES: u64 = 8 << 30;
pub const MAX_TASK_BYTES: usize = MEGABYTE;
/// One chunk of an HDF5 array, which is inflated whole.
pub const MAX_CHUNK_BYTES: usize = 64 * MEGABYTE;
/// In one HDF5 file.
pub const MAX_DEMOS: usize = 10_000;
pub const MAX_STATES: usize = 20_000;
pub const MAX_BODIES: usize = 500;
pub const MAX_GEOMS: usize = 2_000;
/// A demo's states times its geoms.
pub const MAX_GEOM_STATES: usize = 8_000_000;
/// Zips within zips, an npz counting as one.
pub const MAX_ZIP_DEPTH: usize = 3;
/// A zip, with the zips inside it, may inflate to this, and to so many times its own size besides.
pub const MAX_INFLATED_BYTES: u64 = 512 << 20;
pub const MAX_INFLATION: u64 = 200;
/// Further errors in the same file are counted, not listed.
pub const MAX_LISTED_ERRORS: usize = 100;
/// A goals file once inflated, which is read as a stream.
pub const MAX_PICKLE_BYTES: u64 = 1 << 30;
pub const MAX_PICKLE_OPCODES: usize = 2_000_000;
/// A goals.json, a run.json or a result.
pub const MAX_PAPER_BYTES: usize = 32 * MEGABYTE;
pub const MAX_GOALS: usize = 5_000;
pub const MAX_INDEXED_FILES: usize = 200_000;
/// Of a chamber's state log: 900 s at 200 Hz, and some more.
pub const MAX_CHAMBER_STATES: usize = 200_000;
pub const MAX_INTERVENTIONS: usize = 200;
