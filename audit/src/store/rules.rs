//! Which rules govern a record. Schema, spec version and track decide together.

use formats::store::{REAL_TRACK, SEA_TRACK};
use sim_core::duel::plan::{self, SIZES};
pub use sim_core::duel::plan::{DRAWING, PICK_AND_PLACE};

use super::checks::Check::*;
use super::checks::CheckSet;

pub const SCHEMAS: [u32; 5] = [1, 2, 3, 4, 6];
pub const UNSIGNED_SCHEMA: u32 = 6;

/// Every check that is made on one record.
pub const OF_A_RECORD: CheckSet = CheckSet::span(EventMissing, MediaHash);
pub const OF_CLIPS: CheckSet = CheckSet::span(MediaMissing, MediaHash);
/// What only Recount's own stores allow.
pub const OF_OUR_OWN: CheckSet = CheckSet::span(UnitDraw, VoidDerives);
/// What a correction or an entry has in common with a duel.
pub const OF_ANY_KIND: CheckSet =
    CheckSet::span(EventMissing, EventDiffersFromIndex).and(&[EventId]);
/// What holds in every version of a known schema.
pub const OF_ANY_VERSION: CheckSet = OF_CLIPS.and(&[EventMissing, EventDiffersFromIndex]);
/// The checks that a record of schemas 1 to 4 allows without its event.
pub const OF_THE_LINE_ALONE: CheckSet = CheckSet::NONE.and(&[
    EventMissing,
    ModelKey,
    DuelId,
    EventId,
    Average,
    CrownRule,
    MarginConstant,
]);

/// The checks that confirm a duel's published totals and crown.
pub const TOTALS: CheckSet = CheckSet::NONE.and(&[SkillRate, Average, Tally, CrownRule]);

const ARITHMETIC: CheckSet = OF_ANY_VERSION.and(&[
    ModelKey,
    DuelId,
    EventId,
    SkillRate,
    Average,
    CrownRule,
    Tally,
    UnitOutcome,
    VoidFlag,
]);
const PERTURBATIONS: CheckSet = CheckSet::NONE.and(&[Ladder, Lighting, BoardTurn]);
const DRAWINGS: CheckSet = CheckSet::NONE.and(&[MetricVsFlag, BoardInstance, BoardTurn]);
const UNHASHED: CheckSet = CheckSet::NONE.and(&[EventHash]);
const NOT_IN_SCHEMA_6: CheckSet = CheckSet::span(Ladder, MediaCount).and(&[
    EventHash,
    MarginConstant,
    MetricVsFlag,
    ProgressVsFlag,
]);

#[derive(Clone, Copy)]
pub struct Rules {
    pub schema: u32,
    pub spec_version: u32,
    pub track: Option<&'static str>,
    /// The checks that what is known of this version supports.
    pub known: CheckSet,
    /// The checks that have nothing to apply to. The rest are listed as not checked.
    pub absent: CheckSet,
    /// Where this is unknown, each record's own is taken at its word.
    pub score_margin: Option<f64>,
    pub void_limit: Option<f64>,
    pub threshold_px: Option<f64>,
    pub sign_test_level: Option<f64>,
    /// Whether the first king plays a duel alone.
    pub scores_genesis: bool,
}

const EARLY: Rules = Rules {
    schema: 1,
    spec_version: 1,
    track: Some("icil_1demo"),
    known: ARITHMETIC.and(&[MediaCount]),
    absent: DRAWINGS.and(&[EventHash]),
    score_margin: None,
    void_limit: None,
    threshold_px: None,
    sign_test_level: None,
    scores_genesis: false,
};

const VECTOR: Rules = Rules {
    schema: 6,
    track: None,
    known: ARITHMETIC.and(&[RecordForm, VoidLimit, UnitList, UnitSeed]),
    absent: NOT_IN_SCHEMA_6,
    score_margin: Some(3.0),
    void_limit: Some(0.2),
    scores_genesis: true,
    ..EARLY
};

pub const NEWEST_VECTOR: Rules = Rules { spec_version: 4, ..VECTOR };
/// What can be recounted in schema 6 without knowing a version's tasks and seeds.
pub const VECTOR_ARITHMETIC: CheckSet = ARITHMETIC.and(&[RecordForm, VoidLimit]);
const SIGN_TEST_LEVEL: f64 = 0.05;

const OF_A_POOL: CheckSet = CheckSet::span(Steps, PoolDraw).and(&[EntryScore, EntryFindings]);
const OF_A_BOARD: CheckSet =
    OF_ANY_KIND.and(&[Engine, EntryScore, EntryFindings, MediaMissing, MediaHash]);

pub const OWN: Rules = Rules {
    schema: 2,
    spec_version: plan::SPEC_VERSION,
    track: Some(plan::TRACK),
    known: OF_A_RECORD.without(OF_A_POOL),
    absent: OF_A_POOL,
    score_margin: Some(3.0),
    void_limit: Some(0.1),
    threshold_px: Some(sim_core::draw::rules::THRESHOLD_PX),
    ..EARLY
};

const OWN_BOARD: Rules = Rules {
    known: OF_A_BOARD,
    absent: OF_A_RECORD.without(OF_A_BOARD),
    score_margin: None,
    threshold_px: None,
    ..OWN
};

pub const TABLE: [Rules; 14] = [
    OWN,
    Rules { track: Some(REAL_TRACK), ..OWN_BOARD },
    Rules { track: Some(SEA_TRACK), ..OWN_BOARD },
    EARLY,
    Rules {
        schema: 2,
        spec_version: 2,
        known: OF_A_RECORD.without(UNHASHED).without(OF_OUR_OWN),
        absent: UNHASHED,
        score_margin: Some(3.0),
        void_limit: Some(0.1),
        threshold_px: Some(4.0),
        ..EARLY
    },
    Rules {
        schema: 3,
        spec_version: 3,
        known: ARITHMETIC.and(&[UnitSeed, MetricVsFlag, MediaCount]),
        absent: PERTURBATIONS.and(&[EventHash]),
        threshold_px: Some(4.0),
        ..EARLY
    },
    Rules {
        schema: 4,
        spec_version: 4,
        known: ARITHMETIC.and(&[UnitSeed, MetricVsFlag]),
        absent: PERTURBATIONS.and(&[EventHash]),
        threshold_px: Some(2.5),
        ..EARLY
    },
    Rules {
        schema: 4,
        spec_version: 7,
        track: Some("franka_1arm"),
        known: ARITHMETIC.and(&[UnitSeed, EventHash, VoidLimit]),
        absent: DRAWINGS.and(&[Ladder, Lighting, PoolDraw]),
        void_limit: Some(0.2),
        scores_genesis: true,
        ..EARLY
    },
    VECTOR,
    Rules { spec_version: 2, ..VECTOR },
    Rules { spec_version: 3, ..VECTOR },
    NEWEST_VECTOR,
    // These two preceded version 1: the numbering restarted.
    Rules {
        spec_version: 9,
        known: VECTOR_ARITHMETIC,
        sign_test_level: Some(SIGN_TEST_LEVEL),
        ..VECTOR
    },
    Rules { spec_version: 10, sign_test_level: Some(SIGN_TEST_LEVEL), ..VECTOR },
];

impl Rules {
    pub fn of_schema(schema: u32, track: Option<&str>) -> impl Iterator<Item = Self> {
        TABLE.into_iter().filter(move |rules| rules.schema == schema && rules.track == track)
    }

    pub fn is_own_duel(&self) -> bool {
        self.track == OWN.track
    }

    pub fn is_flat(&self) -> bool {
        self.schema == UNSIGNED_SCHEMA
    }
}

/// Every check that could be made on one record of a track.
pub fn of_a_record(paths: &formats::store::TrackPaths) -> CheckSet {
    match paths.is_own() {
        true if paths.is_leaderboard() => OF_A_BOARD,
        true => OWN.known,
        false => OF_A_RECORD.without(OF_OUR_OWN),
    }
}

pub fn name(schema: u32, spec_version: Option<u32>, track: Option<&str>) -> String {
    let version = match spec_version {
        Some(version) => format!("spec version {version}"),
        None if schema == UNSIGNED_SCHEMA => "with a spec version in each event".into(),
        None => "no spec version".into(),
    };
    format!(
        "schema {schema}, {version}{}",
        track.map(|track| format!(", track {track}")).unwrap_or_default()
    )
}

/// A skill of spec version 2.
pub struct Skill {
    pub id: &'static str,
    pub code: &'static str,
    /// Each perturbation group, with the kinds that belong to it.
    pub groups: &'static [(&'static str, &'static [&'static str])],
    pub step_caps: &'static [u64],
    pub steps_per_sec: f64,
}

pub const SKILLS: [Skill; 2] = [
    Skill {
        id: PICK_AND_PLACE,
        code: "pp",
        groups: &[
            ("spatial", &["pro_swap", "pro_pose", "level"]),
            ("environment", &["table", "lighting"]),
            ("object", &["object_swap"]),
        ],
        step_caps: &[300, 400, 550],
        steps_per_sec: 20.0,
    },
    Skill {
        id: DRAWING,
        code: "da",
        groups: &[("rotation", &["rotation"])],
        step_caps: &[400],
        steps_per_sec: 10.0,
    },
];

/// Each of Recount's own is played as one of those two is: on the table, or on the board.
pub fn skill(id: &str) -> Option<&'static Skill> {
    let own = plan::SKILLS.iter().find(|skill| skill.id == id);
    let id = own.map_or(id, |it| if it.groups == [None] { DRAWING } else { PICK_AND_PLACE });
    SKILLS.iter().find(|skill| skill.id == id)
}

/// An unknown size is the default, which is the largest.
pub fn units_per_skill(duel_size: Option<&str>) -> usize {
    SIZES.iter().find(|it| Some(it.0) == duel_size).unwrap_or(&SIZES[SIZES.len() - 1]).1
}

pub const SCHEMA_6_TASKS: usize = 16;
