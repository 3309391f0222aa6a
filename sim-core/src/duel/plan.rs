//! The units of one of Recount's own duels, which follow from its id alone.

use serde::{Deserialize, Serialize};

use super::ids::unit_seed;
use super::perturbation::group_share;
use crate::place::tabletop::{Group, UnitId};

/// It rises with any change to a skill, the catalogue, a draw or the engine. The organisers' own
/// versions count from 1.
pub const SPEC_VERSION: u32 = 1001;
pub const TRACK: &str = "recount_duel";
pub const PICK_AND_PLACE: &str = "pick_and_place";
pub const DRAWING: &str = "draw_anything";
/// With the units of each skill.
pub const SIZES: [(&str, usize); 4] = [("smoke", 3), ("light", 9), ("medium", 21), ("heavy", 42)];

/// In the order of a duel's units. `docs/adding-a-skill.md` says how to add one.
pub const SKILLS: &[Skill] = &[
    Skill {
        id: PICK_AND_PLACE,
        code: "pp",
        groups: &[Some(Group::Spatial), Some(Group::Environment), Some(Group::Object)],
    },
    Skill { id: DRAWING, code: "da", groups: &[None] },
];

pub struct Skill {
    pub id: &'static str,
    /// Its units' ids start with this.
    pub code: &'static str,
    /// Its units are drawn from these in even shares. No two skills have the same one.
    pub groups: &'static [Option<Group>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Planned {
    /// A position in [`SKILLS`].
    skill: usize,
    /// Within its skill.
    pub index: usize,
    pub seed: u32,
    /// How the table is set. A drawing has none.
    pub group: Option<Group>,
}

pub fn units(duel_id: &str, per_skill: usize) -> Vec<Planned> {
    let of_skill =
        |(skill, Skill { id, groups, .. }): (usize, &'static Skill)| {
            let share = move |(at, &group): (usize, &Option<Group>)| {
                std::iter::repeat_n(group, group_share(per_skill, groups.len(), at))
            };
            groups.iter().enumerate().flat_map(share).enumerate().map(move |(index, group)| {
                Planned { skill, index, seed: unit_seed(duel_id, id, index as u64), group }
            })
        };
    SKILLS.iter().enumerate().flat_map(of_skill).collect()
}

impl Planned {
    pub fn skill(self) -> &'static str {
        SKILLS[self.skill].id
    }

    pub fn id(self) -> String {
        format!("{}-{:03}", SKILLS[self.skill].code, self.index)
    }

    pub fn placement(self) -> Option<UnitId> {
        self.group.map(|group| UnitId { seed: self.seed, group })
    }
}
