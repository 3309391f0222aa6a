//! Pieces that know no benchmark, for any page to use.

pub mod batches;
pub mod bookmark;
pub mod choice;
pub mod dialog;
pub mod facts;
pub mod help;
pub mod icon;
pub mod interval;
pub mod lazy;
pub mod marks;
pub mod panels;
pub mod pixels;
pub mod player;
pub mod plot;
pub mod term;
pub mod video;
pub mod virtual_rows;
