//! REAL 2020's pieces: top views, goals' pictures and a trial's timeline.

pub mod pictures;
pub mod terms;
pub mod timeline;
pub mod top_view;
