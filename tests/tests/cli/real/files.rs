//! Logs as people save them, our own episode file, and pickles that are not what they should be.

use std::fs;

use recount_tests::real::{FIXTURES, S7_GOALS, Scratch, Table};
use recount_tests::{check, project, python};
use serde_json::{Value, json};

use super::{assert_refused, assert_within, found, list};
use crate::column;

const LOG: &str = "trial-04.csv";
const SCORE: f64 = 2.4413414521864953;

fn each_line(text: &str, edit: impl Fn(usize, Vec<&str>) -> String) -> String {
    text.lines().enumerate().map(|(at, line)| edit(at, line.split(',').collect()) + "\n").collect()
}

fn grouped(step: &str, mark: &str) -> String {
    if step.len() > 3 && step != "step" {
        format!("{}{mark}{}", &step[..step.len() - 3], &step[step.len() - 3..])
    } else {
        step.into()
    }
}

#[test]
fn a_log_scores_the_same_as_spreadsheets_and_people_save_it() {
    let samples = Scratch::trials(&[4]);
    let (clean, text) = (samples.check().1, samples.text(LOG));
    let (header, rows) = text.split_once('\n').unwrap();
    let quoted = |cells: Vec<String>| format!("\"{}\"", cells.join("\",\""));
    let spellings = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{}", text.trim_end()),
        text.replace(',', "\t"),
        text.replace(',', ", "),
        text.replace(',', "   "),
        text.replace(',', ";").replace('.', ","),
        text.replace('-', "−"),
        text.replace('\n', ",,\n\n,,,\n"),
        format!("Trial 4: step, joint_1 and so on\nsep=,\n\n{text}\nExported by hand\n"),
        format!("# {text}# done\n"),
        format!("{}\n{rows}", header.to_uppercase().replace("_X", " x (m)")),
        format!("{text}{}\n", rows.lines().last().unwrap()),
        each_line(&text, |_, cells| cells.into_iter().rev().collect::<Vec<_>>().join(",")),
        each_line(&text, |at, cells| format!("{at},{},\"a, \"\"b\"\"\"", cells.join(","))),
        each_line(&text, |_, cells| {
            quoted(cells.iter().map(|cell| cell.replace('.', ",")).collect())
        }),
        each_line(&text, |_, cells| {
            format!("\"{}\",{}", grouped(cells[0], ","), cells[1..].join(","))
        }),
        each_line(&text, |_, cells| {
            format!("{};{}", grouped(cells[0], "."), cells[1..].join(";").replace('.', ","))
        }),
        each_line(&text, |_, cells| {
            cells
                .iter()
                .map(|cell| cell.parse::<f64>().map_or(cell.to_string(), |it| format!("{it:E}")))
                .collect::<Vec<_>>()
                .join(",")
        }),
        each_line(&text, |at, cells| {
            format!("{}{},{}", cells[0], if at > 0 { ".000" } else { "" }, cells[1..].join(","))
        }),
    ];
    let utf16 = format!("\u{feff}{}", text.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (at, bytes) in spellings.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
        samples.write(LOG, bytes);
        let (status, report) = samples.check();
        assert_eq!(
            (status, &report["errors"], &report["episodes"]),
            (0, &json!([]), &clean["episodes"]),
            "spelling {at}"
        );
    }
}

#[test]
fn a_log_of_every_step_scores_as_its_thinned_one() {
    let samples = Scratch::trials(&[4]);
    samples.edit_log(LOG, |table| *table = table.at_every_step());
    let report = samples.check().1;
    assert_within(&report["episodes"][0]["score"], &json!(SCORE), 1e-5);
    assert_eq!(column(&report["episodes"][0]["details"], "resets", "object"), json!(["mustard"]));
}

#[test]
fn what_is_wrong_with_a_log_is_named_and_costs_only_that_log() {
    let text = Scratch::trials(&[4]).text(LOG);
    let without = |start| {
        let mut table = Table::parse(&text);
        table.drop_columns(start);
        table.csv()
    };
    let with_cell = |cell: &str| {
        each_line(&text, |at, cells| {
            if at == 3 {
                [&cells[..10], &[cell], &cells[11..]].concat().join(",")
            } else {
                cells.join(",")
            }
        })
    };
    for (broken, words) in [
        (without("tomato_z"), "trial-04.csv: column `tomato_z` is missing"),
        (without("joint_9"), "column `joint_9` is missing"),
        (without("step"), "column `step` is missing"),
        (without("mustard"), "`mustard_x` to `mustard_qw` are missing"),
        (text.replacen("cube_x", "cube_x (mm)", 1), "column `cube_x` is missing"),
        (
            each_line(&text, |_, cells| format!("{},{}", cells.join(","), cells[10])),
            "two columns named `cube_x`",
        ),
        (with_cell(""), "line 4: `cube_x` is empty"),
        (with_cell("#DIV/0!"), "line 4: `cube_x` is \"#DIV/0!\""),
        (with_cell("1e999"), "line 4: `cube_x` is inf"),
        (with_cell("\"0.1"), "line 4: it is over 64 KB long"),
        (text.replace('.', ","), "line 2: it has 61 cells under 31 names"),
        (text.repeat(2), "line 1004: step 0 follows step 10000"),
        (text.replacen("\n20,", "\n10,", 1), "line 4: step 10 follows step 10"),
        (text.replacen("\n10,", "\n10.5,", 1), "line 3: its step is 10.5"),
        (text.replacen("0.9999993", "0.0", 1), "line 2: the cube's quaternion"),
        (text.lines().next().unwrap().into(), "no rows"),
        (String::new(), "it is empty"),
    ] {
        let samples = Scratch::trials(&[4, 5]);
        samples.write(LOG, broken);
        let (status, report) = samples.check();
        assert_eq!(
            [&report["runs"][0]["absent_trials"], &column(&report, "episodes", "id")],
            [&json!(["trial-04"]), &json!(["trial-05"])]
        );
        assert_refused((status, report), words);
    }
}

#[test]
fn a_log_that_stops_early_is_provisional_even_within_a_row() {
    let samples = Scratch::trials(&[4]);
    let text = samples.text(LOG);
    let end = text.find("\n5010,").unwrap();
    for (length, warnings) in [(end + 1, 0), (end + 100, 1)] {
        samples.write(LOG, &text[..length]);
        let (status, report) = samples.check();
        let (episode, last) =
            (&report["episodes"][0], Table::parse(&text[..end]).rows.pop().unwrap());
        assert_eq!(
            (status, &episode["details"]["provisional"], &episode["details"]["scored_step"]),
            (3, &json!(true), &json!(5000))
        );
        assert_eq!(episode["details"]["end_pose"]["cube"][1], last[11]);
        assert!(episode["verdict"].as_str().unwrap().starts_with("Provisionally"));
        assert_eq!(found(&report, "warning").len(), warnings);
    }
}

#[test]
fn a_file_cut_within_its_last_number_is_not_final() {
    let samples = Scratch::trials(&[4]);
    let text = each_line(&samples.text(LOG), |_, cells| {
        [&cells[..12], &cells[13..], &cells[12..13]].concat().join(",")
    });
    for (lost, scored_step) in [(1, 10_000), (7, 9990)] {
        samples.write(LOG, &text[..text.len() - lost]);
        assert_eq!(samples.check().1["episodes"][0]["details"]["scored_step"], scored_step);
    }
}

#[test]
fn the_episode_file_holds_a_trial_with_its_goal_and_its_claim() {
    let samples = Scratch::trials(&[4]);
    let (table, goal) =
        (Table::parse(&samples.text(LOG)), samples.json("goals.json")["trials"][0].take());
    let part = |from: usize, count: usize| {
        table.rows.iter().map(|row| json!(row[from..from + count])).collect::<Value>()
    };
    let trial = json!({"benchmark": "real_2020", "run": "mine", "goal": goal, "steps": table.rows.iter().map(|row| row[0]).collect::<Value>(),
        "joints": part(1, 9), "cube": part(10, 7), "tomato": part(17, 7), "mustard": part(24, 7), "control_mode": "macro_action", "actions": [[0, 0.1, 0.2, 0.0, 0.1], [1000]]});
    samples.remove(LOG);
    samples.remove("goals.json");
    let with = |field: &str, value: Value| {
        let mut trial = trial.clone();
        trial[field] = value;
        samples.write_json("first.json", &trial);
        samples.check()
    };
    for (claimed, status, claim) in [(SCORE, 0, "confirmed"), (SCORE + 1e-4, 1, "contradicted")] {
        let (exit, report) = with("claimed", json!({"score": claimed}));
        assert_eq!(
            (
                exit,
                &report["episodes"][0]["claim"],
                &report["episodes"][0]["id"],
                &report["runs"][0]["id"]
            ),
            (status, &json!(claim), &json!("first"), &json!("mine"))
        );
    }
    assert_refused(with("joints", Value::Null), "`joints` is missing");
    assert_refused(
        with("cube", json!([[0, 0, 0, 0, 0, 0, 1]])),
        "`cube` has 1 rows, and `steps` has 1001",
    );
    assert_refused(with("control_mode", Value::Null), "no `control_mode`");
    assert_refused(with("actions", json!([[5], [5]])), "action 1 is at step 5");
    assert_refused(with("format_version", json!(2)), "format version is 2");
}

#[test]
fn goals_saved_by_numpy_2_or_unzipped_are_the_same_goals() {
    let unzipped = Scratch::of(S7_GOALS);
    let goals = |path| check(&[path], &["--json"]).json()["goal_files"][0]["goals"].take();
    let expected = goals(project(S7_GOALS));
    assert_eq!(
        list(&goals(project(FIXTURES).join("evaluator/goals-numpy2.npy.npz"))),
        &list(&expected)[..2]
    );
    assert_eq!(goals(unzipped.path("arr_0.npy")), expected);
}

#[test]
fn a_pickle_with_anything_unexpected_is_refused_by_name_and_not_run() {
    const WRITE: &str = "import collections, os, sys, numpy as np
class Command:
    def __reduce__(self): return os.mkdir, ('ran',)
endless = []
endless.append(endless)
wide = [0]
for _ in range(14): wide = [wide] * 9
for name, value in dict(command=Command(), ordered=collections.OrderedDict(), set={1}, endless=endless, wide=wide, bytes=b'x').items():
    np.save(name, {'result': value})
np.savez_compressed('zipped', np.array([Command()]))";
    let folder = Scratch::of(S7_GOALS);
    assert!(python().args(["-c", WRITE]).current_dir(folder.root()).status().unwrap().success());
    let goals = fs::read(folder.path("arr_0.npy")).unwrap();
    let swapped = |from: &[u8], to: &[u8]| {
        let at = goals.windows(from.len()).position(|bytes| bytes == from).unwrap();
        [&goals[..at], to, &goals[at + from.len()..]].concat()
    };
    folder.write("field.npy", swapped(b"subtype", b"__code_"));
    folder.write("object.npy", swapped(b"tomato", b"banana"));
    folder.write("cut.npy", &goals[..goals.len() / 2]);
    folder.write("more.npy", [&goals[..], b"cos\nsystem\n"].concat());
    for (name, words) in [
        ("command.npy", ".mkdir\""),
        ("zipped.npz", ".mkdir\""),
        ("ordered.npy", "\"collections.OrderedDict\""),
        ("set.npy", "set"),
        ("endless.npy", "without end"),
        ("wide.npy", "without end"),
        ("bytes.npy", "bare bytes"),
        ("field.npy", "the field \"__code_\""),
        ("object.npy", "banana"),
        ("cut.npy", "cut short"),
        ("more.npy", "more bytes follow"),
    ] {
        let run = check(&[folder.path(name)], &["--json"]);
        assert_refused((run.status, run.json()), words);
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn no_damage_to_a_pickle_or_a_log_crashes_the_reader() {
    let read = |name: &str, bytes: Vec<u8>| {
        let mut parts = Vec::new();
        let input = (name.to_owned(), Ok(formats::Input::File(std::sync::Arc::new(bytes))));
        let found = formats::Reader::read(vec![input], formats::libero::read, &mut |item| {
            parts.push(audit::check(&mut { item }, worlds::play).part)
        });
        let runs =
            audit::real::Runs::settle(found.papers, &mut parts.iter_mut().collect::<Vec<_>>());
        assert!(!parts.is_empty() || !runs.is_empty(), "{name} vanished");
    };
    let (samples, mut random) = (Scratch::trials(&[4]), fastrand::Rng::with_seed(5));
    let result = |name: &str| fs::read(project(FIXTURES).join("evaluator").join(name)).unwrap();
    let files = [
        ("a.npy", result("result-numpy1.npy")),
        ("b.npy", result("result-numpy2.npy")),
        ("c.csv", samples.text(LOG)[..3000].into()),
        ("goals.json", samples.text("goals.json").into()),
    ];
    for (name, sound) in files {
        for _ in 0..600 {
            let mut bytes = sound.clone();
            (0..random.usize(1..4)).for_each(|_| {
                bytes[random.usize(..sound.len())] =
                    if random.bool() { random.u8(..) } else { sound[random.usize(..sound.len())] }
            });
            read(name, bytes);
        }
    }
}
