//! A trial's log as a table. Its columns go by name.

mod truncation;

use std::io::Read;
use std::sync::LazyLock;

use sim_core::real::{Commands, LogBuilder, Mode, Object};

use table::{Header, Use, key_of};

use super::Logged;
use crate::error::{Result, invalid};
use crate::json::records::decoded;

const STEP: &str = "step";
const RUN: &str = "run";

static KNOWN_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    LogBuilder::columns(&Object::ALL).chain([STEP.into()]).map(|name| key_of(&name)).collect()
});

pub fn find_header(start: &[u8]) -> Option<Header> {
    Header::find(start, |key| KNOWN_KEYS.iter().any(|known| known == key))
}

fn command_columns(mode: Mode) -> Vec<String> {
    match mode {
        Mode::Joints => (1..=9).map(|joint| format!("command_joint_{joint}")).collect(),
        Mode::Cartesian => ["x", "y", "z", "qx", "qy", "qz", "qw", "gripper_1", "gripper_2"]
            .map(|part| format!("command_{part}"))
            .into(),
        Mode::MacroAction => {
            ["from_x", "from_y", "to_x", "to_y"].map(|part| format!("macro_{part}")).into()
        }
    }
}

/// A row is the step, the state and then any command.
struct Layout {
    objects: Vec<Object>,
    mode: Option<Mode>,
    /// Of a row's numbers.
    names: Vec<String>,
    uses: Vec<Use>,
}

impl Layout {
    fn of(keys: &[String]) -> Result<Self> {
        let has = |name: &String| keys.contains(&key_of(name));
        let is_logged = |object: &Object| {
            LogBuilder::columns(&[*object])
                .any(|name| name.starts_with(object.name()) && has(&name))
        };
        let mut objects: Vec<_> = Object::ALL.into_iter().filter(is_logged).collect();
        objects.extend(objects.is_empty().then_some(Object::Cube));
        let mut modes = Mode::ALL.into_iter().filter(|&mode| command_columns(mode).iter().any(has));
        let mode = modes.next();
        if let Some((one, other)) = mode.zip(modes.next()) {
            return Err(invalid!(
                "it has columns both for {} and for {}; keep those that the policy gave",
                one.label(),
                other.label()
            ));
        }
        let names: Vec<_> = [STEP.into()]
            .into_iter()
            .chain(LogBuilder::columns(&objects))
            .chain(mode.into_iter().flat_map(command_columns))
            .collect();
        let missing: Vec<_> =
            names.iter().filter(|name| !has(name)).map(|name| format!("`{name}`")).collect();
        match &missing[..] {
            [] => {}
            [only] => return Err(invalid!("column {only} is missing")),
            _ => return Err(invalid!("columns {} are missing", missing.join(", "))),
        }
        let mut uses = vec![Use::Nothing; keys.len()];
        for (at, name) in names.iter().enumerate() {
            let key = key_of(name);
            for (nth, column) in (0..keys.len()).filter(|&column| keys[column] == key).enumerate() {
                if nth > 0 {
                    return Err(invalid!("it has two columns named `{name}`"));
                }
                uses[column] = if at == 0 { Use::Count } else { Use::Number(at) };
            }
        }
        Ok(Self { objects, mode, names, uses })
    }
}

/// Kept apart, since a browser optimises a hot function together with all that it is inlined into.
#[inline(never)]
pub fn read(bytes: impl Read, header: Header, id: &str) -> Result<Logged> {
    let keys: Vec<_> = header.names.iter().map(|name| key_of(name)).collect();
    let Layout { objects, mode, names, uses } = Layout::of(&keys)?;
    let (mut text, column_names) = (decoded(bytes), header.names.clone());
    let mut table = table::open(&mut text, header)?;
    let first_row = if keys.iter().any(|key| key == RUN) { table.peek()? } else { Vec::new() };
    let run = keys
        .iter()
        .zip(first_row)
        .find_map(|(key, cell)| (key == RUN && !cell.is_empty()).then_some(cell));

    let state_end = names.len() - mode.map_or(0, Mode::width);
    let (mut log, mut commands) = (LogBuilder::new(objects), mode.map(Commands::new));
    let (mut row, mut before, mut warnings) =
        (vec![0f64; names.len()], vec![0f64; names.len()], Vec::new());
    let mut step_before = None;
    loop {
        let is_row = table.read(&uses, &mut row).map_err(|error| error.to_string());
        let unterminated_row = table.take_unterminated_row();
        let truncated_column = unterminated_row.as_ref().and_then(|[previous, last]| {
            truncation::find_truncated_column(previous, last, &uses, &names[..state_end])
        });
        let step = match truncated_column {
            Some(column) => Err(format!("`{}` has lost digits", column_names[column])),
            None => is_row.and_then(|is_row| {
                is_row.then(|| push(&mut log, &row, state_end, &names)).transpose()
            }),
        };
        let step = match step {
            Ok(Some(step)) if Some(step) == step_before => continue,
            Ok(Some(step)) => step,
            Ok(None) => break,
            // A logger that was stopped leaves half a row.
            Err(error)
                if step_before.is_some()
                    && unterminated_row.is_some()
                    && (truncated_column.is_some() || row.iter().any(|number| number.is_nan())) =>
            {
                warnings.push((
                    "cut_row".into(),
                    format!(
                        "The file ends within line {}, which was left out: {error}.",
                        table.line
                    ),
                ));
                break;
            }
            Err(error) => return Err(invalid!("line {}: {error}", table.line)),
        };
        // No step follows the last row, so a command counts only once there is a row after it.
        if let Some(commands) = &mut commands {
            commands.is_whole &= step == step_before.map_or(0, |before| before + 1);
            step_before.into_iter().for_each(|step| {
                commands.push(step, Some(&before[state_end..]).filter(|it| !it[0].is_nan()))
            });
        }
        step_before = Some(step);
        std::mem::swap(&mut row, &mut before);
    }
    let log = log.finish().ok_or_else(|| invalid!("it has no rows under its header"))?;
    let commands = commands.filter(|_| log.steps().len() > 1);
    Ok(Logged { run, warnings, ..Logged::new(id, log, commands) })
}

/// Gives the row's step. A command is whole or else all empty.
fn push(
    log: &mut LogBuilder,
    row: &[f64],
    state_end: usize,
    names: &[String],
) -> std::result::Result<u32, String> {
    let (state, command) = row.split_at(state_end);
    let blank = |at: usize| format!("`{}` is empty, or not a number", names[at]);
    if let Some(at) = command.iter().position(|number| !number.is_finite())
        && !command.iter().all(|number| number.is_nan())
    {
        return Err(blank(state_end + at));
    }
    log.push(state[0], &state[1..]).map_err(|error| {
        state.iter().position(|number| number.is_nan()).map_or_else(|| error.to_string(), blank)
    })
}
