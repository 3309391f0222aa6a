pub mod chamber;
pub mod compare;
pub mod episode;
pub mod episodes;
pub mod home;
pub mod missing;
pub mod runs;
pub mod store;
