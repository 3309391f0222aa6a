//! Drives a store's audit to its end. Each event is let go as soon as it has been judged.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use audit::store::own::{Gathered, Job, Rerun};
use audit::store::{Auditor, ClipStatus, Entry, Settings, Store, check_clip};
use formats::limits::MAX_STORE_FILE_BYTES;
use formats::store::{CHAMPIONS, Champions, Fetched, LocalStore, MANIFEST, TrackPaths, media};
use formats::{Origin, libero};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::disk;
use crate::http::Client;

/// A demonstration's clip comes up in many duels. This many are remembered as sound.
const REMEMBERED_CLIPS: usize = 50_000;

pub enum Location {
    Local(LocalStore),
    Remote { root: String, client: Client, manifest: Fetched },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The lines and the head.
    Index,
    Everything,
}

impl Location {
    pub fn folder(root: &Path) -> Self {
        let origin = Origin::of_input(&disk::name_of(root));
        Self::Local(LocalStore::new(Arc::new(disk::open_folder(root)), "", &origin))
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Local(store) => store.origin.clone(),
            Self::Remote { root, .. } => Origin::of_input(root),
        }
    }

    fn fetch(&self, path: &str) -> Fetched {
        match self {
            Self::Local(store) => store.fetch(path),
            Self::Remote { manifest, .. } if path == MANIFEST => manifest.clone(),
            Self::Remote { root, client, .. } => {
                client.fetch(&format!("{root}{path}"), MAX_STORE_FILE_BYTES)
            }
        }
    }
}

/// Records are shared out over the current rayon pool.
pub fn audit(
    location: &Location,
    settings: &Settings,
    depth: Depth,
    progress: &ProgressBar,
) -> Result<Store, String> {
    let auditor = Auditor::new(&location.fetch(MANIFEST))?;
    let listing = if let Location::Local(store) = location { Some(store.listing()) } else { None };
    let mut store = auditor.start(&location.origin(), listing, settings);
    let driver = Driver {
        location,
        settings,
        auditor,
        has_clips: store.has_clips(),
        sound_clips: Mutex::default(),
    };

    if store.is_flat() {
        store.champions = Champions::parse(&location.fetch(CHAMPIONS));
    }
    for track in 0..store.tracks.len() {
        let paths = store.tracks[track].paths.clone();
        store.tracks[track].head = location.fetch(&paths.head()).parse();
        store.tracks[track].queue = location.fetch(&paths.queue()).parse();
        let mut is_head_fresh = false;
        while let Some(number) = store.next_part(track) {
            let mut part = driver.auditor.read_part(
                &paths,
                number,
                &location.fetch(&paths.index_part(number)),
            );
            let fresh_head = (!is_head_fresh && part.is_ahead_of(&store.tracks[track].head))
                .then(|| location.fetch(&paths.head()).parse());
            part.entries_mut().par_iter_mut().filter(|_| depth == Depth::Everything).for_each(
                |entry| {
                    driver.audit_entry(&paths, entry);
                    progress.inc(1);
                },
            );
            if let Some(head) = fresh_head {
                (store.tracks[track].head, is_head_fresh) = (head, true);
            }
            store.set_part(track, number, part);
        }
    }
    Ok(store)
}

struct Driver<'a> {
    location: &'a Location,
    settings: &'a Settings,
    auditor: Auditor,
    has_clips: bool,
    sound_clips: Mutex<BTreeSet<String>>,
}

impl Driver<'_> {
    fn audit_entry(&self, paths: &TrackPaths, entry: &mut Entry) {
        let text = std::mem::take(&mut entry.text);
        let Some(record) = &entry.record else { return };
        let event = paths.event(&record.event_id).map(|path| self.location.fetch(&path));
        let audited =
            self.auditor.audit_record(self.settings, paths, (record, &text), event.as_ref(), false);
        entry.set_audit(audited.audit);
        let jobs = audited.jobs.par_iter().filter(|_| self.has_clips);
        let reruns: Vec<_> = jobs.map(|job| self.run(job)).collect();
        reruns.into_iter().enumerate().for_each(|(job, rerun)| entry.set_rerun(job, rerun));
        for (position, clip) in audited.clips.into_iter().enumerate().filter(|_| self.has_clips) {
            let status = self.clip_status(&clip.path);
            entry.set_clip(position, clip, status);
        }
        entry.are_clips_hashed = self.has_clips;
    }

    fn run(&self, job: &Job) -> Rerun {
        let gather = |path: &str, status, bytes: Option<Vec<u8>>| {
            let (items, papers) =
                bytes.map(|bytes| media::read(path, bytes, libero::read)).unwrap_or_default();
            let parts = items
                .into_par_iter()
                .map(|mut item| audit::check(&mut item, worlds::play).part)
                .collect();
            Gathered { status, parts, papers }
        };
        let files = job.files.iter().map(|file| {
            let fetched = self.location.fetch(&file.path);
            match (check_clip(&file.path, &fetched), fetched) {
                (ClipStatus::Sound, Fetched::Found(bytes)) => {
                    gather(&file.path, ClipStatus::Sound, Some(bytes.into_vec()))
                }
                (status, _) => gather(&file.path, status, None),
            }
        });
        let probes = job
            .probes
            .iter()
            .map(|probe| gather("", ClipStatus::Sound, Some(probe.clone().into())));
        job.weigh(files.chain(probes).collect())
    }

    fn clip_status(&self, path: &str) -> ClipStatus {
        let sound_clips = || self.sound_clips.lock().unwrap_or_else(PoisonError::into_inner);
        if sound_clips().contains(path) {
            return ClipStatus::Sound;
        }
        let status = check_clip(path, &self.location.fetch(path));
        if status == ClipStatus::Sound {
            let mut sound_clips = sound_clips();
            if sound_clips.len() == REMEMBERED_CLIPS {
                sound_clips.clear();
            }
            sound_clips.insert(path.to_owned());
        }
        status
    }
}
