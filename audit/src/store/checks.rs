//! The checks by name, and what running them leaves behind.

use serde::{Deserialize, Serialize};

macro_rules! checks {
    ($($variant:ident $name:literal $about:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "u8", try_from = "u8")]
        pub enum Check { $($variant),* }

        /// Each check with its name in reports, and what must hold.
        pub const CHECKS: &[(Check, &str, &str)] = &[$((Check::$variant, $name, $about)),*];
    };
}

checks! {
    PinnedKey "pinned_key" "The store's key is the one that you pinned"
    Signature "signature" "Each index line is signed by the store's key"
    Canonical "canonical" "Each line is in the one form that may be signed"
    RecordForm "record_form" "Each record is of a kind that its track holds, and claims only what that kind can"
    TornLine "torn_line" "The index ends with a whole line"
    Sequence "sequence" "Records are numbered from 1, with none missing"
    Chain "chain" "Each line holds the hash of the one before"
    BlockOrder "block_order" "Block numbers rise"
    KingLineage "king_lineage" "Each duel is fought against the reigning king"
    HeadPosition "head_position" "The head repeats the last record"
    HeadKing "head_king" "The head names the reigning king"
    Correction "correction" "A correction withdraws a real record and leaves the right king, and no duel stands twice"
    OrphanEvent "orphan_event" "Every event file has a line in the index"
    EventMissing "event_missing" "Every record has its event file"
    EventHash "event_hash" "An event file has the hash that its line signs"
    EventDiffersFromIndex "event_differs_from_index" "An event repeats its record"
    ModelKey "model_key" "A model's key follows from its name"
    DuelId "duel_id" "A duel's id follows from its two models"
    EventId "event_id" "An event's id follows from its duel and block"
    SkillRate "skill_rate" "Rates follow from the success flags, without void units"
    Average "average" "Each average is the mean of its rates"
    CrownRule "crown_rule" "The crown moves exactly when the margin is met"
    MarginConstant "margin_constant" "The margin is the rules' own"
    Tally "tally" "Wins, losses, ties and voids follow from the flags"
    VoidLimit "void_limit" "No more units are void than the rules allow"
    UnitList "unit_list" "The units are all there, in order, in even shares"
    UnitSeed "unit_seed" "Each seed follows from the duel's id"
    UnitOutcome "unit_outcome" "Each unit's winner follows from its flags"
    VoidFlag "void_flag" "A unit is void exactly when a side has no result"
    MetricVsFlag "metric_vs_flag" "A drawing succeeds exactly when its distance is within the limit"
    ProgressVsFlag "progress_vs_flag" "Progress agrees with success"
    Steps "steps" "Step counts fit the caps and the stopping rules"
    Ladder "ladder" "Displacements are those of their level"
    Lighting "lighting" "Lights follow from the duel's id"
    BoardInstance "board_instance" "The board and the pen start where the instance puts them"
    BoardTurn "board_turn" "The board is turned at least 15° from the demonstration's"
    PoolDraw "pool_draw" "Tasks, instances and demonstrations follow from the pool"
    UnitDraw "unit_draw" "Each task, start and perturbation follows from its seed"
    Engine "engine" "Each episode is of its record's engine"
    Episodes "episodes" "Each episode has its unit's start and demonstration, and the states that its actions give"
    UnitResult "unit_result" "Each result is what its actions earn"
    EntryScore "entry_score" "An entry's score is what its files earn"
    EntryFindings "entry_findings" "An entry's own files have no fault or warning"
    EpisodeEnd "episode_end" "Each episode runs to a success, the idle rule or the step cap"
    VoidDerives "void_derives" "A void unit cannot be set up"
    MediaCount "media_count" "The number of clips or episodes is right"
    MediaMissing "media_missing" "Every clip or episode is there"
    MediaHash "media_hash" "Every such file's bytes match its name"
    Champions "champions" "The paid champions and their shares follow from the index"
    SuccessFlags "success_flags" "Each reported result is what happened in its episode"
}

impl Check {
    pub fn name(self) -> &'static str {
        CHECKS[self as usize].1
    }
}

impl From<Check> for u8 {
    fn from(check: Check) -> Self {
        check as u8
    }
}

impl TryFrom<u8> for Check {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Ok(CHECKS.get(usize::from(number)).ok_or("no such check")?.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckSet(u64);

impl CheckSet {
    pub const NONE: Self = Self(0);

    pub const fn and(mut self, mut checks: &[Check]) -> Self {
        while let [check, rest @ ..] = checks {
            self.0 |= 1 << *check as u32;
            checks = rest;
        }
        self
    }

    /// The checks from `first` to `last`, in the order of the table.
    pub const fn span(first: Check, last: Check) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn has(self, check: Check) -> bool {
        self.0 >> check as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Check> {
        CHECKS.iter().map(|(check, ..)| *check).filter(move |&check| self.has(check))
    }
}

impl From<Check> for CheckSet {
    fn from(check: Check) -> Self {
        Self::NONE.and(&[check])
    }
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Weight {
    Fault,
    Warning,
    /// A file could not be read, so the check that needed it is not settled.
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub check: Check,
    pub weight: Weight,
    pub unit_id: Option<String>,
    pub text: String,
}

/// A check counts as passed only if it is in `ran`, has no note, and is not in `skipped`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    pub list: Vec<Note>,
    pub ran: CheckSet,
    /// Each with its reason.
    pub skipped: Vec<(CheckSet, String)>,
    /// The checks whose rules are known. Asking for any other does nothing.
    #[serde(skip)]
    allowed: CheckSet,
    #[serde(skip)]
    unit_id: Option<String>,
}

impl Notes {
    pub(super) fn allowing(allowed: CheckSet) -> Self {
        Self { allowed, ..Self::default() }
    }

    pub(super) fn allows(&self, check: Check) -> bool {
        self.allowed.has(check)
    }

    /// The rest have nothing to apply to.
    pub(super) fn restrict(&mut self, checks: CheckSet) {
        self.allowed = self.allowed.shared_with(checks);
    }

    /// Later notes are about this unit.
    pub(super) fn at_unit(&mut self, unit_id: Option<&str>) {
        self.unit_id = unit_id.map(String::from);
    }

    pub(super) fn require(&mut self, check: Check, holds: bool, fault: impl FnOnce() -> String) {
        self.test(check, Weight::Fault, holds, fault);
    }

    pub(super) fn expect(&mut self, check: Check, holds: bool, warning: impl FnOnce() -> String) {
        self.test(check, Weight::Warning, holds, warning);
    }

    fn test(&mut self, check: Check, weight: Weight, holds: bool, text: impl FnOnce() -> String) {
        if self.allows(check) {
            self.ran.add(check.into());
            if !holds {
                self.list.push(Note { check, weight, unit_id: self.unit_id.clone(), text: text() });
            }
        }
    }

    pub(super) fn unreadable(&mut self, check: Check, path: &str, cause: &str) {
        let text = format!("{path} could not be read: {cause}.");
        self.list.push(Note { check, weight: Weight::Error, unit_id: self.unit_id.clone(), text });
    }

    /// Those of the checks that were allowed no longer are, and are listed as not checked.
    pub(super) fn skip(&mut self, checks: impl Into<CheckSet>, reason: &str) {
        let checks = checks.into().shared_with(self.allowed);
        self.allowed = self.allowed.without(checks);
        self.list_unchecked(checks, reason);
    }

    pub(super) fn list_unchecked(&mut self, checks: CheckSet, reason: &str) {
        if checks != CheckSet::NONE
            && !self.skipped.iter().any(|(known, why)| *known == checks && why == reason)
        {
            self.skipped.push((checks, reason.to_owned()));
        }
    }

    pub fn has_fault(&self) -> bool {
        self.list.iter().any(|note| note.weight == Weight::Fault)
    }

    pub(super) fn has_error(&self) -> bool {
        self.list.iter().any(|note| note.weight == Weight::Error)
    }

    /// Why one of `checks` was not run in full, or `None` if they all were.
    pub(super) fn find_skip_reason(&self, checks: CheckSet) -> Option<&str> {
        let mut skipped = self.skipped.iter();
        let found = skipped.find(|(skipped, _)| skipped.shared_with(checks) != CheckSet::NONE);
        let has_run = checks.without(self.ran) == CheckSet::NONE;
        found.map(|(_, reason)| &**reason).or((!has_run).then_some("its checks could not be run"))
    }

    /// Turns the faults of `checks` into warnings, and appends `caveat` to their text.
    pub(super) fn downgrade_faults(&mut self, checks: CheckSet, caveat: &str) {
        let faults = self.list.iter_mut().filter(|note| note.weight == Weight::Fault);
        for note in faults.filter(|note| checks.has(note.check)) {
            (note.weight, note.text) = (Weight::Warning, format!("{} {caveat}", note.text));
        }
    }
}

/// A value as a message gives it.
pub(super) fn shown(value: Option<impl std::fmt::Debug>) -> String {
    value.map_or_else(|| "null".into(), |value| format!("{value:?}"))
}
