//! The sound inputs of each target, cut down from the fixtures and the examples.

use std::sync::Arc;

use crate::Sample;
use crate::files::{Files, read, unzip};

type Samples = Vec<Sample>;

type Make = fn() -> Samples;

pub const TARGETS: [(&str, Make); 13] = [
    ("json", json),
    ("npz", npz),
    ("zip", zip),
    ("zarr", zarr),
    ("hdf5", hdf5),
    ("xml", xml),
    ("bddl", bddl),
    ("pickle", pickle),
    ("csv", csv),
    ("sea", sea),
    ("store", store),
    ("settings", settings),
    ("worlds", worlds),
];

const DRAWING: &str = "tests/fixtures/episode-v1/d015.npz";
const TASK: &str = "(define (problem tray) (:language put the block on the tray)
  (:regions (spot (:target tray) (:ranges ((-0.1 -0.1 0.1 0.1)))))
  (:objects block - block tray - tray) ; A comment.
  (:goal (And (On block tray))))";

fn json() -> Samples {
    let lines = first_lines(&read("public/examples/doctored-claims.jsonl"), 1);
    let episodes = [("a.json", read("tests/fixtures/episode-v1/d001.json")), ("a.jsonl", lines)];
    let state = "tests/fixtures/real2020/evaluator/state.json";
    let real = opening(&short_run(), |path| path.ends_with(".json"));
    episodes.into_iter().chain([("state.json", read(state))]).flat_map(alone).chain(real).collect()
}

fn npz() -> Samples {
    let log = unzip(&read("public/examples/sea-state-logs.zip"), "")["steady/helped.npz"].clone();
    [read(DRAWING), log].iter().flat_map(|npz| opening(&unzip(npz, "a.npz!"), |_| true)).collect()
}

fn zip() -> Samples {
    [("a.npz", read(DRAWING)), ("a.zip", read("public/examples/three-tasks.zarr.zip"))]
        .into_iter()
        .flat_map(alone)
        .collect()
}

fn zarr() -> Samples {
    let all = unzip(&read("tests/fixtures/draw/zarr-variants.zip"), "");
    let roots = all.keys().filter_map(|path| path.strip_suffix("data/action/.zarray"));
    let is_open = |path: &str| path.contains("/action/") || path.contains("/task_names/");
    roots.flat_map(|root| opening(&only(&all, |path| path.starts_with(root)), is_open)).collect()
}

fn demos() -> Files {
    [("a_demo.hdf5".to_owned(), read("tests/fixtures/libero/dialects.hdf5"))].into()
}

fn hdf5() -> Samples {
    opening(&demos(), |_| true)
}

fn xml() -> Samples {
    let (files, open) = (demos(), "a_demo.hdf5".to_owned());
    let places = |word: &[u8]| -> Vec<_> {
        (0..)
            .zip(files[&open].windows(word.len()))
            .filter(|it| it.1 == word)
            .map(|it| it.0)
            .collect()
    };
    let scenes = places(b"<mujoco").into_iter().zip(places(b"</mujoco>"));
    let sample = |(start, end): (usize, usize)| Sample {
        files: files.clone(),
        open: open.clone(),
        stretch: Some(start..end + "</mujoco>".len()),
    };
    scenes.map(sample).collect()
}

fn bddl() -> Samples {
    opening(&with(demos(), "a.bddl", Arc::new(TASK.into())), |path| path == "a.bddl")
}

fn pickle() -> Samples {
    let result =
        |numpy| read(&format!("tests/fixtures/real2020/evaluator/result-numpy{numpy}.npy"));
    [1, 2]
        .into_iter()
        .flat_map(|numpy| {
            opening(&with(short_run(), "result.npy", result(numpy)), |path| path == "result.npy")
        })
        .collect()
}

fn short_run() -> Files {
    let run = unzip(&read("public/examples/real-2020-run.zip"), "");
    with(
        only(&run, |path| path.ends_with(".json")),
        "trial-04.csv",
        first_lines(&run["trial-04.csv"], 12),
    )
}

fn csv() -> Samples {
    opening(&short_run(), |path| path.ends_with(".csv"))
}

fn sea() -> Samples {
    let all = unzip(&read("public/examples/sea-evaluation.zip"), "");
    let mut files = only(&all, |path| {
        path.ends_with("run.json") || (path.contains("episode_000000") && path.contains(".json"))
    });
    files
        .values_mut()
        .filter(|bytes| bytes.len() > 10_000)
        .for_each(|events| *events = first_lines(events, 8));
    opening(&files, |_| true)
}

/// With no media, which would only slow it.
fn stores() -> Vec<Files> {
    let own = unzip(&read("tests/fixtures/duel/own-1001.zip"), "");
    let official = unzip(&read("tests/fixtures/duel/stores.zip"), "");
    [(&own, "site/"), (&own, "sea/"), (&own, "real-2020/"), (&official, "store-small/")]
        .map(|(all, root)| only(all, |path| path.starts_with(root) && path.contains(".json")))
        .into()
}

fn store() -> Samples {
    let official = unzip(&read("tests/fixtures/duel/stores.zip"), "");
    let vector = only(&official, |path| path.starts_with("store-b/") && path.contains(".json"));
    let champions = br#"{"schema": 1, "split": [0.4, 0.3, 0.2, 0.1], "champions": [{"place": 1,
        "key": "990278644fb141d7", "repo": "tern-lab/vector-c", "share": 1.0,
        "revision": "d5e034a42081beb243784fff0fcd95cef333538c", "crowned_at": "2026-10-01T23:28:00Z",
        "event_id": "8e95f4371fbfa386c1ce4b811f0cdefb8b1917427bf81da280ea948e6730410c"}]}"#;
    let vector = with(vector, "store-b/champions.json", Arc::new(champions.to_vec()));
    let is_small = |files: &Files, path: &str| files[path].len() < 30_000;
    let all = stores().into_iter().chain([vector]);
    all.flat_map(|files| opening(&files, |path| is_small(&files, path))).collect()
}

fn settings() -> Samples {
    let log = only(&unzip(&read("public/examples/sea-state-logs.zip"), ""), |path| {
        path == "steady/helped.npz"
    });
    let text = |text: &str| Arc::new(text.as_bytes().to_vec());
    let official = stores().pop().unwrap();
    [
        (log.clone(), "rules.toml", read("public/rules/sea-12.toml")),
        (log, "rules.toml", read("public/rules/sea-13.toml")),
        (
            official.clone(),
            "rules.toml",
            text("score_margin = 2\nvoid_limit = 0.5\nchamfer_threshold_px = 5"),
        ),
        (short_run(), "rules.toml", text("[real_2020]\ntrial_steps = 100")),
        (official, "pool.json", read("tests/fixtures/duel/pool.json")),
        (Files::new(), "address", text("https://huggingface.co/datasets/a/b/tree/main/c%20d?x=1")),
    ]
    .into_iter()
    .flat_map(|(files, name, bytes)| opening(&with(files, name, bytes), |path| path == name))
    .collect()
}

fn worlds() -> Samples {
    let all = unzip(&read("tests/fixtures/worlds/recount-1.zip"), "");
    ["replay/pp-000.npz", "da-000.npz", "lifter/trial-001.npz"]
        .into_iter()
        .flat_map(|path| opening(&unzip(&all[path], "a.npz!"), |_| true))
        .collect()
}

fn opening(files: &Files, is_open: impl Fn(&str) -> bool) -> Samples {
    let sample = |path: &String| Sample { files: files.clone(), open: path.clone(), stretch: None };
    files.keys().filter(|path| is_open(path)).map(sample).collect()
}

fn alone((path, bytes): (&str, Arc<Vec<u8>>)) -> Samples {
    opening(&with(Files::new(), path, bytes), |_| true)
}

fn with(mut files: Files, path: &str, bytes: Arc<Vec<u8>>) -> Files {
    files.insert(path.to_owned(), bytes);
    files
}

fn only(files: &Files, keep: impl Fn(&str) -> bool) -> Files {
    files.clone().into_iter().filter(|(path, _)| keep(path)).collect()
}

fn first_lines(text: &[u8], count: usize) -> Arc<Vec<u8>> {
    Arc::new(text.split_inclusive(|&byte| byte == b'\n').take(count).flatten().copied().collect())
}
