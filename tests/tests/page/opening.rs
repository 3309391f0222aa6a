//! Every way of opening files gives the command line's report, byte for byte.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use recount_tests::browser::{Browser, SUB_PATH};
use recount_tests::demos::{BOWL, repeated};
use recount_tests::host::{Host, Ranges, Reply};
use recount_tests::{CASES, cases, check, program, project, unzip, write_lines};
use serde_json::json;

use crate::LISTED_IDS;

#[track_caller]
fn assert_same_report(browser: &Browser, inputs: &[PathBuf]) {
    browser.wait_for_status("finished");
    let (page, command_line) = (browser.export_report(), check(inputs, &["--json"]).stdout);
    let first_difference = page.split(',').zip(command_line.split(',')).find(|(a, b)| a != b);
    assert!(page == command_line, "{first_difference:?}");
}

#[test]
fn picked_files_on_any_number_of_workers() {
    let inputs = [
        CASES,
        "public/examples/demo_imported.npz",
        "public/examples/doctored-claims.jsonl",
        "tests/fixtures/draw/zarr-variants.zip",
        "tests/fixtures/draw/draw_Z_upper.zarr.folder.zip",
        "public/examples/demo_generated.npz",
    ]
    .map(project);
    let browser = Browser::open("#/");
    for workers in [1, 5] {
        browser.load(&format!("#/?workers={workers}"));
        browser.pick("#pick-files", &inputs);
        assert_same_report(&browser, &inputs);
    }
    // Nothing was sent anywhere: the site's own files were fetched, and no more.
    let is_of_the_site = |request: &String| {
        let path = request.strip_prefix(&format!("GET {SUB_PATH}"));
        path.is_some_and(|path| project("dist").join(path).exists())
    };
    assert_eq!(browser.server.requests().iter().find(|request| !is_of_the_site(request)), None);
}

#[test]
fn a_folder_dropped_or_picked() {
    let browser = Browser::open("#/");
    let folder = [browser.scratch("runs")];
    unzip(&project("tests/fixtures/draw/draw_Z_upper.zarr.folder.zip"), &folder[0]);
    fs::write(folder[0].join("notes.txt"), "the second try").unwrap();
    // More than the 100 entries that one listing of a dropped folder gives.
    for (index, case) in cases().into_iter().enumerate() {
        write_lines(folder[0].join(format!("é {index}.json")), [case]);
    }
    browser.drop_files(&folder);
    assert_same_report(&browser, &folder);
    browser.expect("#listed", "122 episodes");

    browser.load("#/");
    browser.pick("#pick-folder", &folder);
    assert_same_report(&browser, &folder);
}

#[test]
fn bad_files_are_named_and_good_episodes_are_still_scored() {
    let browser = Browser::open("#/");
    let [first, second, mut third] = [0, 1, 2].map(|index| cases().swap_remove(index));
    third["id"] = "<img src=x onerror=alert(1)>".into();
    let huge =
        second.to_string().replacen("\"pen_start\":[", "\"pen_start\":[1e30,0],\"was\":[", 1);
    let npz = fs::read(project("public/examples/demo_imported.npz")).unwrap();
    let files: [(_, &[u8]); 4] = [
        ("empty.json", b""),
        ("mixed.jsonl", &format!("{first}\n{huge}\n{{\"id\": \"cut\n{third}\n").into_bytes()),
        ("cut.npz", &npz[..npz.len() / 2]),
        ("picture.jsonl", b"\x89PNG\r\n"),
    ];
    let inputs = files.map(|(name, bytes)| {
        fs::write(browser.scratch(name), bytes).map(|()| browser.scratch(name)).unwrap()
    });
    browser.drop_files(&inputs);
    for message in [
        "empty.json: it is empty.",
        "mixed.jsonl, line 2, episode d001: `attempt`: the pen start's x is 1e30",
        "mixed.jsonl, line 3: the JSON stops in the middle",
        "cut.npz: the zip is cut short",
        "picture.jsonl: it is not a file of episodes, but a PNG picture.",
    ] {
        browser.expect("#errors", message);
    }
    browser.wait_for(LISTED_IDS, json!(["d000", third["id"]]));
    assert_same_report(&browser, &inputs);
}

#[test]
fn utf_16_needs_none_of_the_tables_that_the_site_leaves_out() {
    let (browser, mut case) = (Browser::open("#/"), cases().swap_remove(0));
    case["id"] = "é 線 선 𠮷".into();
    let text = format!("\u{feff}{case}\r\n");
    let inputs = [("le.json", u16::to_le_bytes as fn(_) -> _), ("be.json", u16::to_be_bytes)].map(
        |(name, bytes)| {
            fs::write(browser.scratch(name), Vec::from_iter(text.encode_utf16().flat_map(bytes)))
                .unwrap();
            browser.scratch(name)
        },
    );
    browser.drop_files(&inputs);
    browser.wait_for(LISTED_IDS, json!([case["id"], case["id"]]));
    assert_same_report(&browser, &inputs);
}

#[test]
fn an_added_file_completes_the_first() {
    let browser = Browser::open("#/");
    let [first, second] = ["demo_imported.npz", "demo_generated.npz"]
        .map(|name| project("public/examples").join(name));
    browser.pick("#pick-files", &[first]);
    browser.expect("#coverage", "Nothing was scored: 1 demonstration came with no attempt.");
    browser.pick("#add-files", &[second]);
    browser.expect(".virtual", "0.96 px");
}

#[test]
fn a_link_to_local_files_asks_for_them_and_then_restores_its_view() {
    let browser = Browser::open("#/episode?source=local.cases.jsonl&n=7&t=30");
    browser.expect("h1", "Open the files again");
    browser.drop_files(&[project(CASES)]);
    browser.expect("h1", "d007");
    browser.wait_for("$('#step').textContent", "30");
}

#[test]
fn each_example_opens_in_one_click_and_says_that_it_is_scripted() {
    let browser = Browser::open("#/");
    browser.click("#shelf-drawings");
    for (position, listed) in [
        (1, "40 episodes"),
        (2, "6 episodes"),
        (3, "7 episodes"),
        (4, "2 episodes"),
        (5, "36 episodes"),
    ] {
        browser.click(&format!("#examples li:nth-child({position}) a"));
        browser.wait_for_status("finished");
        browser.wait_for("$('#listed').textContent", listed);
        browser.expect(".page-head", "Scripted sample");
        browser.eval("history.back()");
    }
}

#[test]
fn a_compressed_length_from_head_does_not_truncate_a_file() {
    let browser = Browser::open("#/none");
    let fifty = repeated(&project(BOWL), browser.scratch("fifty.hdf5"), [50, 170, 1]);
    for (path, ranges) in
        [(fifty, Ranges::CompressedHead), (project(BOWL), Ranges::WrongHead(-5000))]
    {
        let (host, name) = (Host::of_file(&path, ranges), path.file_name().unwrap().display());
        browser.load(&format!("#/episodes?source={}{name}", host.url));
        assert_same_report(&browser, &[path]);
        assert!(host.sent_bytes() < 32 << 20, "{} bytes", host.sent_bytes());
    }
}

#[test]
fn no_byte_of_a_file_of_many_demos_is_fetched_twice() {
    let browser = Browser::open("#/none");
    let path = repeated(&project(BOWL), browser.scratch("many.hdf5"), [400, 1, 1]);
    let (host, size) = (Host::of_file(&path, Ranges::Served), path.metadata().unwrap().len());
    browser.load(&format!("#/episodes?source={}many.hdf5", host.url));
    assert_same_report(&browser, &[path]);
    // Two bytes more than the file allow for the probe of its size.
    assert!(host.sent_bytes() as u64 <= size + 2, "{} of {size} bytes", host.sent_bytes());
}

#[test]
fn an_unrelated_manifest_does_not_hide_an_index() {
    let browser = Browser::open("#/none");
    let directory = browser.scratch("run");
    fs::create_dir(&directory).unwrap();
    write_lines(directory.join("a.jsonl"), cases().into_iter().take(2));
    fs::write(directory.join("manifest.json"), r#"{"name": "A web app"}"#).unwrap();
    assert!(
        Command::new(program()).arg("index").arg(&directory).output().unwrap().status.success()
    );
    let host = Host::start(move |path, _| Reply::file(&directory, path));
    browser.load(&format!("#/ledger?source={}", host.url));
    browser.wait_for(LISTED_IDS, json!(["d000", "d001"]));
    assert_same_report(&browser, &[host.url.into()]);
}
