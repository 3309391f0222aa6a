//! Reading the organisers' run folder: `run.json`, and `env_0000/episode_000000/` for each episode.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};

use serde::de::DeserializeOwned;
use serde_json::Value;
use sim_core::chamber::{Rules, Scheme, Thirteen};

use super::official::{Event, Files};
use super::{Declared, Evidence, Service};
use crate::episode::{Claim, Content, Episode, Item, Origin};
use crate::error::{Error, Result, Within, invalid};
use crate::folder::{Folder, has_ending};
use crate::json::{self, records::decoded};
use crate::limits::MAX_PIECE_BYTES;
use crate::source::BlockReader;

const SETTINGS: &str = "run.json";
const EVENTS: &str = "events.jsonl";
const OWN_FILES: [&str; 3] = ["score.json", "manifest.json", EVENTS];

const MAX_ABSENT: usize = 1000;
/// Each line has a time stamp in microseconds, so a sample of the actions tells episodes apart.
const HASHED_ACTION_STRIDE: usize = 16;

type Settings = BTreeMap<String, Value>;

/// The evaluator's files in a folder. Roots end in a slash, or are empty.
pub struct Evaluations<'a> {
    folder: &'a Folder,
    roots: BTreeSet<&'a str>,
    unread_roots: BTreeSet<&'a str>,
    /// By run, once they are read.
    settings: BTreeMap<&'a str, Option<Option<Settings>>>,
}

impl<'a> Evaluations<'a> {
    pub fn of(folder: &'a Folder) -> Self {
        let roots: BTreeSet<_> =
            folder.paths().filter_map(root_of).filter(|root| is_episode(root, folder)).collect();
        let settings = roots.iter().map(|root| (run_of(root), None)).collect();
        Self { folder, unread_roots: roots.clone(), roots, settings }
    }

    pub fn has(&self, path: &str) -> bool {
        root_of(path).is_some_and(|root| self.roots.contains(root))
            || path.strip_suffix(SETTINGS).is_some_and(|run| self.settings.contains_key(run))
    }

    /// Emits the episode that a file is of, the first time. One whose files cannot be read is still
    /// listed, so that it stays in the denominator.
    pub fn read(&mut self, path: &str, input: &Origin, given: &Rules, emit: &mut dyn FnMut(Item)) {
        let Some(root) = root_of(path).and_then(|root| self.unread_roots.take(root)) else {
            return;
        };
        let (folder, run) = (self.folder, run_of(root));
        let mut fail = |name: &str, error| {
            let origin = input.join(name);
            emit(Item::Error { message: format!("{origin}: {error}."), origin });
        };
        let settings = self.settings.entry(run).or_default().get_or_insert_with(|| {
            let path = format!("{run}{SETTINGS}");
            let mut settings =
                document::<Settings>(folder, &path).map_err(|error| fail(&path, error)).ok()??;
            settings.remove("created_utc");
            Some(settings)
        });
        let setting = |name: &str| settings.as_ref()?.get(name);
        let mut files = Files {
            run_step_secs: setting("step_seconds").and_then(Value::as_f64),
            env_id: root.rsplit('/').find_map(|name| number_after("env_", name)),
            videos: folder
                .paths_under(root)
                .filter(|name| !name.contains('/') && is_video(name))
                .map(String::from)
                .collect(),
            ..Files::default()
        };
        let paths = OWN_FILES.map(|name| format!("{root}{name}"));
        let reads = [
            document(folder, &paths[0]).map(|score| files.score = score),
            document(folder, &paths[1]).map(|manifest| files.manifest = manifest),
            read_events(folder, &paths[2], &mut files),
        ];
        let [score_failed, _, events_failed] = std::array::from_fn(|at| {
            reads[at].clone().map_err(|error| fail(&paths[at], error)).is_err()
        });

        let published =
            files.score.as_ref().or(files.manifest.as_ref().and_then(|it| it.score.as_ref()));
        let claim = published.map(|it| Claim {
            score: it.process_score,
            success: it.success,
            ..Claim::default()
        });
        let declared = Declared {
            team: input.join(run).to_string(),
            is_run_folder: true,
            settings: settings.as_ref().and_then(|it| serde_json::to_string(it).ok()),
            ..Declared::default()
        };
        let envs = setting("num_envs").and_then(Value::as_u64);
        let has_read_error = reads.iter().any(Result::is_err)
            || (settings.is_none() && folder.contains(&format!("{run}{SETTINGS}")));
        let is_unplayed =
            reads.iter().all(Result::is_ok) && files.is_unplayed() && self.is_last_of_env(root);
        let evidence = match events_failed {
            false => Evidence::Official(Box::new(files)),
            true => Evidence::Lacking("its events could not be read".into()),
        };
        // With no poses, no other numbers than the evaluator's own can be applied.
        let scheme = Scheme::Thirteen(Thirteen::default());
        let rules = Rules { sheet: given.sheet.clone().filter(|_| given.scheme == scheme), scheme };
        let mut list = |root: &str, evidence, claim| {
            let (origin, id) = (input.join(root), root[run.len()..].trim_end_matches('/'));
            let service = Service {
                evidence,
                rules: rules.clone(),
                declared: declared.clone(),
                has_read_error,
            };
            emit(Item::Episode(Box::new(Episode {
                id: if id.is_empty() { origin.source() } else { id }.to_owned(),
                task: None,
                entrant: None,
                warnings: Vec::new(),
                content: Content::Chamber(Box::new(service)),
                claim,
                origin,
            })));
        };
        for absent in self.absent_before(root, envs) {
            list(&absent, Evidence::Lacking("its folder is absent or empty".into()), None);
        }
        if is_unplayed {
            let text =
                "The run ended before this episode's first step, so it is left out of the average.";
            let origin = input.join(root);
            return emit(Item::Note { origin, check: "sea_unplayed".into(), text: text.into() });
        }
        list(
            root,
            evidence,
            if score_failed { Some(Claim { is_garbled: true, ..Claim::default() }) } else { claim },
        );
    }

    /// The evaluator opens an environment's next episode as soon as one ends, so only its last can
    /// be unplayed.
    fn is_last_of_env(&self, root: &str) -> bool {
        let env = root.rsplit_once("episode_").map_or(root, |(env, _)| env);
        self.roots.range(root..).nth(1).is_none_or(|next| !next.starts_with(env))
    }

    /// The episodes that a whole run must have had, since leaving one out would raise its average:
    /// those just before this one and, once for the run, the first of each of its environments.
    fn absent_before(&self, root: &str, envs: Option<u64>) -> Vec<String> {
        let run = run_of(root);
        let number = root
            .strip_suffix('/')
            .and_then(|it| it.rsplit_once("episode_"))
            .and_then(|(env, digits)| Some((env, digits.parse::<u64>().ok()?, digits.len())));
        let Some((env, number, width)) =
            number.filter(|_| self.folder.contains(&format!("{run}{SETTINGS}")))
        else {
            return Vec::new();
        };
        let earlier = (0..number).rev().map(|number| format!("{env}episode_{number:0width$}/"));
        let mut absent: Vec<_> =
            earlier.take_while(|it| !self.roots.contains(&**it)).take(MAX_ABSENT).collect();
        absent.reverse();
        let of_run = || self.roots.range(run..).take_while(|it| it.starts_with(run));
        let envs =
            (0..envs.filter(|_| of_run().next() == Some(&root)).unwrap_or(0)).take(MAX_ABSENT);
        let is_there = |env: u64| {
            of_run().any(|it| it.rsplit('/').any(|name| number_after("env_", name) == Some(env)))
        };
        absent.extend(
            envs.filter(|&env| !is_there(env))
                .map(|env| format!("{run}env_{env:04}/episode_000000/")),
        );
        absent
    }
}

pub fn is_video(path: &str) -> bool {
    has_ending(path, &[".mp4"])
}

/// For a file that was given without its folder.
pub fn explain(error: Error, name: &str) -> Error {
    match error {
        Error::OtherKind(cause) if [OWN_FILES[0], EVENTS].contains(&name) => Error::OtherKind(
            format!("{cause}; if the SEA evaluator wrote it, give the whole folder"),
        ),
        _ => error,
    }
}

fn root_of(path: &str) -> Option<&str> {
    let (root, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    (OWN_FILES.contains(&name) || is_video(name)).then_some(root)
}

/// Other programs number their episodes too, so one that is out of its run has to be whole.
fn is_episode(root: &str, folder: &Folder) -> bool {
    let has = |name: &&str| folder.contains(&format!("{root}{name}"));
    let mut names = root.rsplit('/').skip(1);
    match ["episode_", "env_"]
        .map(|prefix| names.next().map(|name| number_after(prefix, name).is_some()))
    {
        [Some(true), Some(true)] => OWN_FILES.iter().any(has),
        [Some(true) | None, _] => OWN_FILES[1..].iter().all(has),
        _ => false,
    }
}

/// The folder above the environment's.
fn run_of(root: &str) -> &str {
    root.trim_end_matches('/').rmatch_indices('/').nth(1).map_or("", |(slash, _)| &root[..=slash])
}

fn number_after(prefix: &str, name: &str) -> Option<u64> {
    name.strip_prefix(prefix)?.parse().ok()
}

fn document<T: DeserializeOwned>(folder: &Folder, path: &str) -> Result<Option<T>> {
    let parse = |bytes: Vec<u8>| {
        let mut text = Vec::new();
        std::io::copy(&mut decoded(&bytes[..]), &mut text)?;
        json::parse_file(&text)
    };
    folder.read(path)?.map(parse).transpose()
}

fn read_events(folder: &Folder, path: &str, files: &mut Files) -> Result<()> {
    files.has_events = folder.contains(path);
    if !files.has_events {
        return Ok(());
    }
    let source = folder.open(path)?;
    if source.size() > MAX_PIECE_BYTES as u64 {
        return Err(Error::too_large());
    }
    let (mut text, mut line) =
        (BufReader::with_capacity(1 << 16, decoded(BlockReader::new(source))), Vec::new());
    let mut hasher = DefaultHasher::new();
    for number in 1.. {
        line.clear();
        if text.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        // The second reading is for Python's NaN, and for the cause.
        match serde_json::from_slice::<Event>(&line).or_else(|_| json::parse(&line)) {
            _ if line.trim_ascii().is_empty() => {}
            Ok(event) if event.kind == "action" => {
                if files.actions.len().is_multiple_of(HASHED_ACTION_STRIDE) {
                    hasher.write(&line);
                }
                files.actions.push((number, event.step, event.sim_time_s));
            }
            Ok(event) => {
                hasher.write(&line);
                files.events.push((number, event));
            }
            Err(_) if !line.ends_with(b"\n") => files.has_torn_line = true,
            Err(error) => {
                return Err::<(), _>(invalid!("{error}")).within(format_args!("line {number}"));
            }
        }
    }
    files.events_hash = hasher.finish();
    Ok(())
}
