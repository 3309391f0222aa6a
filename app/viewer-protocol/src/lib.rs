//! What passes between the page and the 3D viewer. The page only carries a [`Take`] across.

pub use postcard::from_bytes as decode;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sim_core::place::Region;
use sim_core::scene::{DVec3, Motion, Pose};

/// The cameras that every scene has, the default first.
pub const PRESETS: [&str; 5] = ["overview", "close", "front", "side", "top"];
/// Goes before the name of a camera of the scene itself.
pub const IN_SCENE: &str = "scene.";
pub const MAX_TAKES: usize = 3;

/// One episode to show. Every region in it is the judge's own.
#[derive(Serialize, Deserialize)]
pub struct Take {
    pub motion: Motion,
    /// By body.
    pub labels: Vec<String>,
    pub subjects: Vec<Subject>,
    /// Where each state is on the timeline. If this is empty, at its own number.
    pub steps: Vec<u32>,
    pub outlines: Vec<Outline>,
    /// Places to be reached, each with the state at which it was.
    pub spots: Vec<(DVec3, Option<usize>)>,
    /// The azimuth and the elevation from which the scene is first seen, in degrees. Then how far
    /// that view closes in from the whole scene to the task, as a share.
    pub overview: ([f32; 2], f32),
}

impl Take {
    /// A place on the timeline as a state, and a share of the way to the next.
    pub fn moment(&self, position: f64) -> f64 {
        let after = self.steps.partition_point(|&step| f64::from(step) <= position);
        match self.steps.get(after.wrapping_sub(1)).zip(self.steps.get(after)) {
            _ if self.steps.is_empty() => position,
            Some((&from, &to)) => {
                (after - 1) as f64 + (position - f64::from(from)) / f64::from(to - from)
            }
            None => after.saturating_sub(1) as f64,
        }
    }
}

/// A rectangle that is shown through one of the scene's cameras. One with a label is marked out.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub camera: String,
    pub label: String,
    pub corners_m: [DVec3; 4],
}

/// A body that the goal is about.
#[derive(Serialize, Deserialize)]
pub struct Subject {
    pub body: usize,
    /// By state, where its origin has to be, and whether its part of the goal holds. May be empty.
    pub regions: Vec<(Region, bool)>,
    /// Where it should end, and by state how far it is from there.
    pub target: Option<(Pose, Vec<String>)>,
}

#[derive(Serialize, Deserialize)]
pub enum Command {
    /// Encoded takes.
    Show(Vec<ByteBuf>),
    /// On the timeline, and between two steps while playing.
    Moment(f64),
    Look(Look),
    Aim(Viewpoint),
    Unpick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub layout: Layout,
    pub is_dark: bool,
    /// The takes are a demonstration's, a king's and a challenger's, and have their colours.
    pub is_of_duel: bool,
    /// Shows the very boxes that the judge tests, and not the shapes fitted to them.
    pub shows_collision_shapes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    #[default]
    SideBySide,
    /// The others over the first.
    Ghosts,
    Only(usize),
}

/// As it stands in the address. Whatever is empty or unknown means the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// A preset, a camera of the scene, or an orbit as six numbers.
    pub camera: String,
    /// The name of a body.
    pub follow: String,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The visitor moved the camera.
    Aimed(Viewpoint),
    /// Sent again whenever the thing moves.
    Picked(Option<Picked>),
    /// Sent again whenever they move.
    Tagged(Vec<Tag>),
    /// How much of a video is done, from 0 to 1.
    Recorded(f64),
    /// The device keeps being lost.
    Failed(String),
}

/// Words over the picture, at a share of its width and of its height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    pub text: String,
    pub place: [f32; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picked {
    pub label: String,
    pub name: String,
    pub take: usize,
    /// On the timeline.
    pub state: usize,
    pub position_m: [f64; 3],
    /// w, x, y, z.
    pub quaternion: [f64; 4],
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message has a fixed layout")
}
