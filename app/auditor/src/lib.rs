//! The worker that judges one store's files.

use std::sync::OnceLock;

use audit::store::own::Gathered;
use audit::store::{Auditor, Settings, Store, check_clip};
use formats::RuleSheet;
use formats::store::{Champions, Head, Pool, Queue, Record, RunningDuel};
use protocol::store::{Request, Setup};
use protocol::{decode, encode};
use wasm_bindgen::prelude::*;

static SET_UP: OnceLock<(Auditor, Settings)> = OnceLock::new();

/// Called by `worker.js` for each message, which posts what is returned.
#[wasm_bindgen]
pub fn handle(message: &[u8]) -> Result<Vec<u8>, JsError> {
    let ready = || SET_UP.get().ok_or_else(|| JsError::new("no store is open"));
    Ok(match decode(message)? {
        Request::Setup(setup) => encode(&set_up(*setup)),
        Request::Head(file) => encode(&file.parse::<Head>()),
        Request::Queue(file) => encode(&file.parse::<Queue>()),
        Request::Champions(file) => encode(&Champions::parse(&file)),
        Request::Running(file) => encode(&RunningDuel::parse(&file)),
        Request::Part { paths, number, file } => {
            encode(&ready()?.0.read_part(&paths, number, &file))
        }
        Request::Record { paths, text, event, with_sheet } => {
            let (auditor, settings) = ready()?;
            let record = Record::parse(text.as_bytes()).map_err(|cause| JsError::new(&cause))?;
            encode(&auditor.audit_record(
                settings,
                &paths,
                (&record, &text),
                event.as_ref(),
                with_sheet,
            ))
        }
        Request::Clip { path, file } => encode(&check_clip(&path, &file)),
        Request::Weigh(job, gathered) => {
            let opened = |it: protocol::store::Gathered| -> Result<_, JsError> {
                let parts = it.parts.iter().map(|part| decode(part)).collect::<Result<_, _>>()?;
                Ok(Gathered {
                    status: it.status,
                    parts,
                    papers: it
                        .papers
                        .map(|papers| decode(&papers))
                        .transpose()?
                        .unwrap_or_default(),
                })
            };
            encode(&job.weigh(gathered.into_iter().map(opened).collect::<Result<_, _>>()?))
        }
        Request::EpisodeRules { sheet, bytes } => {
            encode(&RuleSheet::parse(&sheet, &bytes).and_then(|sheet| {
                sheet
                    .for_episodes()
                    .map(|rules| encode(&rules))
                    .ok_or_else(|| "it has no [real_2020] or [sea_chamber]".into())
            }))
        }
    })
}

fn set_up(setup: Setup) -> Result<Store, String> {
    let named = |name: &str, cause| format!("{name}: {cause}");
    let settings = Settings {
        key: setup
            .key
            .map(|key| Settings::parse_key(&key).map_err(|cause| named("The pinned key", cause)))
            .transpose()?,
        pool: setup
            .pool
            .map(|(name, bytes)| Pool::parse(&bytes).map_err(|cause| named(&name, cause)))
            .transpose()?,
        rule_sheet: (setup.rule_sheet)
            .map(|(name, bytes)| {
                RuleSheet::parse(&name, &bytes).map_err(|cause| named(&name, cause))
            })
            .transpose()?,
    };
    let auditor =
        Auditor::new(&setup.manifest).map_err(|cause| named(&setup.origin.to_string(), cause))?;
    let store = auditor.start(&setup.origin, setup.listing, &settings);
    if let Some(sheet) = settings.rule_sheet.as_ref().filter(|_| !store.is_rule_sheet_applicable())
    {
        return Err(named(&sheet.name, "none of its settings applies to this store".into()));
    }
    _ = SET_UP.set((auditor, settings));
    Ok(store)
}
