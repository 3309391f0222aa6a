//! The drawing benchmark's Zarr replay buffers. Their pictures, most of their bytes, are never read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use sim_core::draw::{FinalInk, MAX_ACTIONS, Recording};

use crate::episode::{Content, Drawing, Episode, FirstOfGroup, Item, Origin, Role};
use crate::error::{ErrorList, Result, invalid};
use crate::folder::Folder;
use crate::limits::MAX_BUFFER_EPISODES;
use crate::zarr::Array;

const ACTIONS: &str = "data/action";
const PEN: &str = "data/agent_pos";
const ANGLES: &str = "labels/boundary_angle";
const ENDS: &str = "meta/episode_ends";
const TASKS: &str = "meta/task_names";
const ARRAYS: [&str; 5] = [ACTIONS, PEN, ANGLES, ENDS, TASKS];

/// The root of the buffer that this file describes an array of, empty or ending with a slash.
pub fn root_of(path: &str) -> Option<&str> {
    let array = path.strip_suffix("/.zarray")?;
    let root = ARRAYS.iter().find_map(|name| array.strip_suffix(name))?;
    (root.is_empty() || root.ends_with('/')).then_some(root)
}

/// The root of a buffer in Zarr version 3, if this file describes its actions.
pub fn find_version_3_root(path: &str) -> Option<&str> {
    let root = path.strip_suffix("/zarr.json")?.strip_suffix(ACTIONS)?;
    (root.is_empty() || root.ends_with('/')).then_some(root)
}

/// Whether the folder of a Zarr array at this path holds nothing that is ever read.
pub fn is_unread_array(path: &str) -> bool {
    !ARRAYS.iter().any(|name| path.ends_with(name))
}

/// Each task's first episode is its demonstration, and the others are scored against that.
pub fn read(
    folder: &Folder,
    root: &str,
    origin: &Origin,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let open = |name| Array::open(folder, root, name);
    let actions = open(ACTIONS)?;
    let row_count = actions.row_count();
    let mut steps = Steps {
        actions: actions.expect_shape(row_count, 3)?,
        pen: open(PEN)?.expect_shape(row_count, 2)?,
        angles: open(ANGLES)?.expect_shape(row_count, 1)?,
    };
    let spans = episode_spans(open(ENDS)?, row_count)?;
    let tasks = open(TASKS)?.expect_shape(spans.len() as u64, 1)?.strings()?;
    let used_rows = spans.last().map_or(0, |span| span.end);

    let mut errors = ErrorList::new(origin);
    let mut first_by_task: BTreeMap<&str, FirstOfGroup> = BTreeMap::new();
    for (index, (span, task)) in spans.into_iter().zip(&tasks).enumerate() {
        let first = first_by_task.get(task.as_str());
        let read = steps
            .read(span, first.map_or(Role::Demonstration, FirstOfGroup::role_of_later_episode));
        first_by_task.entry(task).or_insert_with(|| FirstOfGroup {
            name: format!("episode {index}"),
            recording: read.as_ref().ok().map(|(drawing, _)| Arc::clone(&drawing.recording)),
        });
        match read {
            Ok((drawing, warnings)) => emit(Item::Episode(Box::new(Episode {
                origin: origin.clone(),
                id: index.to_string(),
                task: Some(task.clone()),
                entrant: None,
                claim: None,
                warnings,
                content: Content::Drawing(drawing),
            }))),
            Err(error) => errors.push(format_args!("episode {index}"), &error),
        }
    }
    errors.emit(emit);

    if used_rows < row_count {
        let text = format!(
            "The last {} rows belong to no episode, and were not scored.",
            row_count - used_rows
        );
        emit(Item::Warning { origin: origin.clone(), check: "unused_rows".into(), text });
    }
    Ok(())
}

fn episode_spans(ends: Array, row_count: u64) -> Result<Vec<Range<u64>>> {
    let count = ends.row_count();
    if count == 0 {
        return Err(invalid!("the replay buffer holds no episodes"));
    }
    if count > MAX_BUFFER_EPISODES as u64 {
        return Err(invalid!(
            "{ENDS}: it lists {count} episodes, and the limit is {MAX_BUFFER_EPISODES}"
        ));
    }
    let mut start = 0;
    let to_span = |(index, [end]): (usize, [f64; 1])| {
        if end.fract() != 0.0 || end <= start as f64 || end > row_count as f64 {
            return Err(invalid!(
                "{ENDS}: episode {index} starts at row {start} of {row_count}, and cannot end at {end}"
            ));
        }
        Ok(std::mem::replace(&mut start, end as u64)..end as u64)
    };
    ends.expect_shape(count, 1)?.rows(0..count)?.into_iter().enumerate().map(to_span).collect()
}

/// The arrays that have a row for each step.
struct Steps<'a> {
    actions: Array<'a>,
    pen: Array<'a>,
    angles: Array<'a>,
}

impl Steps<'_> {
    fn read(&mut self, span: Range<u64>, role: Role) -> Result<(Drawing, Vec<(String, String)>)> {
        for array in [&mut self.actions, &mut self.pen, &mut self.angles] {
            array.used_fill_value = false;
        }
        let length = span.end - span.start;
        if !(1..=MAX_ACTIONS as u64).contains(&length) {
            return Err(invalid!("it has {length} rows, and the limit is {MAX_ACTIONS}"));
        }
        let actions = self.actions.rows(span.clone())?;
        let pen_px = self.pen.rows(span.clone())?;
        let angles = self.angles.rows::<1>(span)?;
        let recording =
            Recording::new(angles[0][0], pen_px[0], &actions, FinalInk::WithoutLastAction)?;
        if let Some(row) = angles.iter().position(|angle| *angle != angles[0]) {
            return Err(invalid!("the board angle changes at step {}", row + 1));
        }
        let drawing =
            Drawing { recording: Arc::new(recording), recorded_pen_px: pen_px, role, unit: None };

        // Zarr may leave out a chunk that is all fill value, but so does a copy that was cut short.
        let filled = [&self.actions, &self.pen, &self.angles]
            .into_iter()
            .filter(|array| array.used_fill_value);
        let filled: Vec<_> = filled.map(|array| array.name).collect();
        if let Some(name) = filled.first().filter(|&&name| name != ANGLES)
            && (drawing.first_pen_mismatch().is_some()
                || (self.actions.used_fill_value && self.pen.used_fill_value))
        {
            return Err(invalid!("a chunk of {name} is missing, so the copy is incomplete"));
        }
        let warning = |name| {
            (
                "missing_chunk".into(),
                format!(
                    "A chunk of {name} is absent, and was read as its fill value. Is the copy complete?"
                ),
            )
        };
        Ok((drawing, filled.into_iter().map(warning).collect()))
    }
}
