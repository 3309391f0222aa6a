//! A duel before it is played: its two models, its units and their demonstrations.

use std::fs;
use std::io;
use std::path::Path;

use audit::names::normalize_name;
use audit::store::own::duel::describe;
use formats::own_world::writing::Draft;
use formats::store::Model;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;
use sim_core::draw;
use sim_core::duel::ids;
use sim_core::duel::plan::{self, Planned, SIZES, SPEC_VERSION, TRACK};
use sim_core::place::tabletop::Unit;
use worlds::place;

use crate::files::{at, save_new};

pub const FILE_NAME: &str = "duel.json";

#[derive(Clone, Deserialize)]
pub struct Duel {
    spec_version: u32,
    pub king: Model,
    pub challenger: Model,
    pub size: String,
}

/// From `owner/name@revision`.
pub fn model(text: &str) -> Result<Model, String> {
    let is_plain = |part: &str| {
        (1..=100).contains(&part.len())
            && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it))
    };
    let is_sound = |(repo, revision): &(&str, &str)| {
        repo.split_once('/')
            .is_some_and(|(owner, name)| [owner, name, revision].into_iter().all(is_plain))
            && revision.len() >= 7
    };
    let (repo, revision) = text.split_once('@').filter(is_sound).ok_or_else(|| {
        format!("{text:?} is not owner/name@revision, in letters, digits, '.', '_' and '-', with a revision of 7 or more")
    })?;
    Ok(Model { key: ids::model_key(repo, revision), repo: repo.into(), revision: revision.into() })
}

impl Duel {
    pub fn new(king: Model, challenger: Model, size: &str) -> Result<Self, String> {
        let [king_name, challenger_name] =
            [&king, &challenger].map(|it| normalize_name(&format!("{}@{}", it.repo, it.revision)));
        match () {
            () if king_name == challenger_name => Err("the challenger is the king".into()),
            () if SIZES.iter().all(|it| it.0 != size) => {
                Err(format!("the size {size:?} is none of smoke, light, medium and heavy"))
            }
            () => Ok(Self { spec_version: SPEC_VERSION, king, challenger, size: size.into() }),
        }
    }

    /// Only the models and the size are taken from the file. All else follows from them.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        let read = || {
            let bytes =
                fs::read(&path).map_err(|error| format!("{error}; `recount units` writes it"))?;
            let given: Self = formats::store::parse(&bytes)?;
            if given.spec_version != SPEC_VERSION {
                return Err(format!(
                    "its units are of spec version {}, and this Recount publishes {SPEC_VERSION}",
                    given.spec_version
                ));
            }
            let [king, challenger] = [given.king, given.challenger]
                .map(|it| model(&format!("{}@{}", it.repo, it.revision)));
            Self::new(king?, challenger?, &given.size)
        };
        read().map_err(|cause| at(&path)(io::Error::other(cause)))
    }

    pub fn id(&self) -> String {
        let [king, challenger] = [&self.king, &self.challenger].map(|it| [&*it.key, &*it.revision]);
        ids::duel_id(SPEC_VERSION, Some(TRACK), challenger, Some(king))
    }

    pub fn units(&self) -> Vec<Planned> {
        plan::units(&self.id(), SIZES.iter().find(|it| it.0 == self.size).map_or(0, |it| it.1))
    }

    /// Writes `duel.json` and `demonstrations/`, and gives the units that are infeasible.
    pub fn write(&self, folder: &Path) -> io::Result<Vec<Planned>> {
        if Self::in_folder(folder)
            .is_ok_and(|there| (there.id(), there.size) != (self.id(), self.size.clone()))
        {
            return Err(crate::files::at(folder)(io::Error::other(
                "it holds a duel of other models or of another size; choose another folder",
            )));
        }
        let write = |unit: Planned| match demonstration(unit) {
            Ok(bytes) => {
                save_new(&folder.join(format!("demonstrations/{}.npz", unit.id())), &bytes)
                    .map(|()| None)
            }
            Err(_) => Ok(Some(unit)),
        };
        let infeasible = self
            .units()
            .into_par_iter()
            .map(write)
            .filter_map(Result::transpose)
            .collect::<io::Result<Vec<_>>>()?;
        self.write_sheet(folder, &infeasible).map(|()| infeasible)
    }

    pub(crate) fn write_sheet(&self, folder: &Path, infeasible: &[Planned]) -> io::Result<()> {
        let listed = |unit: Planned| {
            let mut json = describe(unit);
            json["infeasible"] = infeasible.contains(&unit).into();
            json
        };
        let units: Vec<_> = self.units().into_iter().map(listed).collect();
        let json = json!({
            "spec_version": SPEC_VERSION,
            "engine": sim_core::tape::ENGINE,
            "duel_id": self.id(),
            "king": self.king,
            "challenger": self.challenger,
            "size": self.size,
            "units": units,
        });
        save_new(&folder.join(FILE_NAME), format!("{json:#}\n").as_bytes())
    }
}

/// As an episode file, or why the unit is infeasible.
pub fn demonstration(planned: Planned) -> Result<Vec<u8>, String> {
    let draft = match planned.placement().map(Unit::draw) {
        Some(unit) => {
            let shown = place::World::reset(&unit)
                .and_then(|_| place::demonstration(&unit))
                .map_err(|it| it.0)?;
            Draft::placement(unit.id, &shown.start, &shown.actions, &shown.tape, None)
        }
        None => {
            let unit = draw::unit::Unit::draw(planned.seed);
            Draft::drawing(Some(planned.seed), unit.shape, &unit.demonstration, None)
        }
    };
    Ok(draft.into_npz(&planned.id(), "scripted expert"))
}
