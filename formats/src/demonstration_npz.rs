//! The duel's demonstration files. Of those given together, the first is the demonstration.

use std::sync::Arc;

use serde::Deserialize;
use sim_core::draw::{CANVAS_PX, FinalInk, MAX_ACTIONS, Mask, Recording};

use crate::episode::{Content, Drawing, Episode, FirstOfGroup, Item, Origin, Role};
use crate::error::{Result, Within, invalid};
use crate::json;
use crate::npz::Npz;

pub fn recognise(npz: Npz) -> bool {
    npz.has("boundary_angle") || npz.has("drawing")
}

/// The demonstration files seen so far.
#[derive(Default)]
pub struct Group {
    first: Option<FirstOfGroup>,
    task: Option<String>,
}

#[derive(Default, Deserialize)]
struct Meta {
    demo_id: Option<json::Label>,
    source_key: Option<json::Label>,
}

impl Group {
    /// An npz that cannot be read may have been the demonstration, so no later one may become it.
    pub fn note_unreadable(&mut self, origin: &Origin) {
        if origin.stem_and_extension().1.eq_ignore_ascii_case("npz") {
            self.first.get_or_insert(FirstOfGroup { name: origin.to_string(), recording: None });
        }
    }

    pub fn read(&mut self, npz: Npz, origin: &Origin, emit: &mut dyn FnMut(Item)) -> Result<()> {
        let role =
            self.first.as_ref().map_or(Role::Demonstration, FirstOfGroup::role_of_later_episode);
        let first =
            self.first.get_or_insert(FirstOfGroup { name: origin.to_string(), recording: None });

        let (recording, recorded_pen_px) = read_recording(npz)?;
        let meta: Meta = match npz.has("meta") {
            true => json::parse(npz.text("meta")?.as_bytes()).within("array `meta`")?,
            false => Meta::default(),
        };
        let mut warnings = Vec::new();
        let own_task = meta.source_key.map(String::from);
        if matches!(role, Role::Demonstration) {
            first.recording = Some(Arc::clone(&recording));
            self.task.clone_from(&own_task);
        } else if let (Some(own), Some(shown)) = (&own_task, &self.task)
            && own != shown
        {
            let text = format!(
                "It is of the task \"{own}\", but is scored against {}, which shows \"{shown}\".",
                first.name
            );
            warnings.push(("other_task".into(), text));
        }
        emit(Item::Episode(Box::new(Episode {
            origin: origin.clone(),
            id: meta.demo_id.map_or_else(|| origin.stem_and_extension().0.to_owned(), String::from),
            task: self.task.clone().or(own_task),
            entrant: None,
            claim: None,
            warnings,
            content: Content::Drawing(Drawing { recording, recorded_pen_px, role, unit: None }),
        })));
        Ok(())
    }
}

fn read_recording(npz: Npz) -> Result<(Arc<Recording>, Vec<[f64; 2]>)> {
    const SIDE: usize = CANVAS_PX as usize;
    let actions = npz.rows::<3>("actions", MAX_ACTIONS)?;
    let pen_px = npz.rows::<2>("agent_pos", MAX_ACTIONS + 1)?;
    let start_px = *pen_px.first().ok_or_else(|| invalid!("array `agent_pos`: it is empty"))?;

    // The target comes from this picture, which may or may not hold the last action's ink.
    let rows = npz.rows::<SIDE>("drawing", SIDE)?;
    if rows.len() != SIDE || rows.as_flattened().iter().any(|&pixel| pixel != 0.0 && pixel != 1.0) {
        return Err(invalid!("array `drawing`: it is not {SIDE} x {SIDE} true or false values"));
    }
    let picture = Mask::from_fn(|x, y| rows[y as usize][x as usize] == 1.0);

    let angle_rad = npz.scalar("boundary_angle")?;
    let recording = Recording::new(angle_rad, start_px, &actions, FinalInk::Picture(picture))?;
    Ok((Arc::new(recording), pen_px))
}
