//! HDF5 files that are large, stored in other ways, far away or broken.

use std::fs;
use std::path::Path;

use recount_tests::demos::{BASKET, BOWL, edited, repeated, true_ranges};
use recount_tests::host::{Host, Ranges, Reply};
use recount_tests::{check, measure, program, project, python};
use serde_json::{Value, json};

use crate::column;

/// Each episode has the ranges of the demo that its name says it is a copy of.
#[track_caller]
fn assert_copies_of(file: &str, report: &Value) -> usize {
    let (truth, episodes) = (true_ranges(file), report["episodes"].as_array().unwrap());
    for episode in episodes {
        let number: usize =
            episode["id"].as_str().unwrap().trim_start_matches("demo_").parse().unwrap();
        assert_eq!(episode["details"]["goal_ranges"], truth[number % truth.len()], "{episode}");
    }
    episodes.len()
}

#[test]
fn a_gigabyte_of_fifty_demos_is_checked_in_little_memory_without_its_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let path = repeated(&project(BOWL), folder.path().join("fifty.hdf5"), [50, 170, 1]);
    assert!(fs::metadata(&path).unwrap().len() > 1 << 30);
    let local = check(&[&path], &["--json"]);
    assert_eq!(assert_copies_of(BOWL, &local.json()), 50);
    assert_eq!(
        column(&local.json(), "episodes", "id"),
        (0..50).map(|number| format!("demo_{number}")).collect::<Value>()
    );
    let (_, megabytes) = measure(&[&program().to_string_lossy(), "check"], &path);
    assert!(megabytes < 200.0, "{megabytes} MB");

    for ranges in [Ranges::Served, Ranges::Unlabelled] {
        let host = Host::of_file(&path, ranges);
        assert_eq!(check(&[format!("{}fifty.hdf5", host.url)], &["--json"]).stdout, local.stdout);
        assert!(
            host.sent_bytes() < 32 << 20 && host.requests().len() < 125,
            "{} bytes in {} requests",
            host.sent_bytes(),
            host.requests().len()
        );
    }
}

#[test]
fn a_server_may_ignore_range_or_fail_for_a_while_but_never_pass_off_other_bytes() {
    let local = check(&[project(BOWL)], &["--json"]).stdout;
    let at = |host: &Host| check(&[format!("{}bowl-on-plate.hdf5", host.url)], &["--json"]);
    let ignoring = Host::of_file(&project(BOWL), Ranges::Ignored);
    assert_eq!((at(&ignoring).stdout, ignoring.requests().len()), (local.clone(), 1));
    assert_eq!(at(&Host::of_file(&project(BOWL), Ranges::FailingAtTimes)).stdout, local);

    for (host, cause) in [
        (Host::of_file(&project(BOWL), Ranges::Changing), "the file changed"),
        (Host::start(|_, _| Reply::found(None)), "no such file (404)"),
        (Host::start(|_, _| Reply::found(Some(b"<html>Sign in".into()))), "a web page"),
    ] {
        let run = at(&host);
        assert!(
            run.status == 2
                && run.stdout.contains(cause)
                && assert_copies_of(BOWL, &run.json()) <= 1,
            "{}",
            run.stdout
        );
    }
}

#[test]
fn other_ways_of_storing_give_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.hdf5");
    for edit in [
        "replace('states', data=states, chunks=(7, 11), compression='gzip', shuffle=True, fletcher32=True); states = None",
        "replace('states', data=states, compression='lzf', maxshape=(None, None)); states = None",
        "states = states.astype('>f8'); replace('rewards', data=demo['rewards'][:].astype('f4'))",
        "for it in [data, demo]:\n for name, text in it.attrs.items():\n  if name in ['bddl_file_content', 'model_file'] and len(text) < 60000: it.attrs[name] = np.bytes_(text)",
        "demo['abs_actions'] = demo['actions'][:]; demo.attrs['seed'] = 7; data.create_group('mask')",
        "file.move('data/demo_1', 'kept'); data['demo_1'] = h5py.SoftLink('/kept')",
    ] {
        let report = check(&[edited(BASKET, path.clone(), edit)], &["--json"]).json();
        assert_eq!(
            (assert_copies_of(BASKET, &report), &report["episodes"][0]["claim"]),
            (3, &json!("confirmed")),
            "{edit}"
        );
    }

    let newest = "import h5py, sys\nwith h5py.File(sys.argv[2], 'w', libver=('v114', 'v114')) as new:\n old = h5py.File(sys.argv[1])['data']; data = new.create_group('data'); data.attrs.update(old.attrs)\n \
        for n in range(30):\n  it = old[f'demo_{n % 3}']; demo = data.create_group(f'demo_{n}'); demo.attrs.update(it.attrs); demo.create_dataset('states', data=it['states'][:], compression='gzip')";
    assert!(
        python().args(["-c", newest]).arg(project(BASKET)).arg(&path).status().unwrap().success()
    );
    assert_eq!(assert_copies_of(BASKET, &check(&[&path], &["--json"]).json()), 30);
}

#[test]
fn a_broken_demo_has_its_own_message_and_the_others_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let unknown_filter = "it = replace('states', shape=states.shape, dtype='f8', chunks=states.shape, compression=32001, allow_unknown_filter=True)\n\
        it.id.write_direct_chunk((0, 0), b'packed'); states = None";
    for (edit, cause) in [
        ("del demo['states']; states = None", "it has no `states`"),
        ("del demo.attrs['model_file']", "it has no `model_file`"),
        ("states = states[:, :-1]", "numbers, but its scene needs"),
        ("states = states.ravel()", "`states` has the shape ["),
        ("states = states[:0]", "it has no states"),
        (
            "replace('states', shape=(10**9, states.shape[1]), dtype='f8', chunks=True); states = None",
            "and the limit for a scene of this size is",
        ),
        ("replace('states', data=np.full(states.shape, b'a')); states = None", "`states`: "),
        (unknown_filter, "32001"),
        ("replace('states', data=states, scaleoffset=3); states = None", "whose rounding"),
        ("states[9, 3] = np.nan", "state 9 holds NaN in column 3"),
        ("states[9:] = 0", "in state 9, the quaternion of joint"),
        ("demo.attrs['model_file'] = scene[:999]", "`model_file`: it is not sound XML"),
        (
            "demo.attrs['model_file'] = scene.replace('type=\"box\"', 'type=\"torus\"')",
            "torus, is not a shape that MuJoCo knows",
        ),
        (
            "demo.attrs['model_file'] = scene.replace('<worldbody>', '<include file=\"a.xml\"/><worldbody>')",
            "it holds <include>",
        ),
        (
            "demo.attrs['model_file'] = '<mujoco><worldbody>' + '<body>' * 50000 + '</body>' * 50000 + '</worldbody></mujoco>'",
            "more than the limit of 500 bodies",
        ),
    ] {
        let run = check(&[edited(BOWL, folder.path().join("a.hdf5"), edit)], &["--json"]);
        let (report, errors) = (run.json(), run.json()["errors"].as_array().unwrap().clone());
        let message = errors.first().map_or("", |error| error["message"].as_str().unwrap());
        assert!(
            errors.len() == 1 && message.starts_with("a.hdf5, demo_0: ") && message.contains(cause),
            "{edit}: {errors:?}"
        );
        assert_eq!((run.status, assert_copies_of(BOWL, &report)), (2, 4));
    }
}

#[test]
fn a_contact_under_the_scenes_own_rules_is_not_checked() {
    let folder = tempfile::tempdir().unwrap();
    let rule = r#"<exclude body1="plate_1_main" body2="blue_bowl_1_main"/>"#;
    for rules_before in [0, 3000] {
        let padding = format!("'<exclude body1=\"world\" body2=\"world\"/>' * {rules_before}");
        let edit = format!(
            "demo.attrs['model_file'] = scene.replace('</mujoco>', '<contact>' + {padding} + '{rule}</contact></mujoco>')"
        );
        let report =
            check(&[edited(BOWL, folder.path().join("a.hdf5"), &edit)], &["--json"]).json();
        assert!(report["unchecked"].to_string().contains("contact rules of its own"));
        assert!(report["episodes"][0]["success"].is_null());
    }
}

#[test]
fn a_contact_that_boxes_cannot_settle_is_not_checked() {
    let folder = tempfile::tempdir().unwrap();
    for (addition, cause) in [
        (
            "<geom type=\"ellipsoid\" size=\".01 .01 .02\"/>",
            "plate_1 collides as a shape of type ellipsoid",
        ),
        ("<geom type=\"mesh\" mesh=\"rim\"/>", "plate_1 collides as a shape of type mesh"),
        (
            "<geom type=\"box\" size=\".01 .01 .001\" margin=\".01\"/>",
            "plate_1 has a contact margin",
        ),
    ] {
        let edit = format!(
            "demo.attrs['model_file'] = re.sub('(<body name=\"plate_1_main\"[^>]*>)', r'\\1{addition}', scene)"
        );
        let report =
            check(&[edited(BOWL, folder.path().join("a.hdf5"), &edit)], &["--json"]).json();
        assert!(
            report["unchecked"][0]["reason"].as_str().unwrap().contains(cause),
            "{}",
            report["unchecked"]
        );
        assert_eq!(column(&report, "episodes", "success"), json!([null, false, true, false, null]));
    }
}

fn cut(whole: &[u8], percent: usize, path: &Path) -> Value {
    fs::write(path, &whole[..whole.len() * percent / 100]).unwrap();
    let run = check(&[path], &["--json"]);
    assert!(
        run.status == 2
            && run.json()["errors"][0]["message"].as_str().unwrap().contains("it is cut short"),
        "{}",
        run.stdout
    );
    run.json()
}

#[test]
fn a_download_that_is_cut_short_says_so_and_what_arrived_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.hdf5");
    let fifty =
        fs::read(repeated(&project(BOWL), folder.path().join("fifty.hdf5"), [50, 4, 1])).unwrap();
    // The listing of some whole demos may lie past the cut.
    for (percent, at_least) in
        [(0, 0), (5, 1), (20, 2), (35, 7), (50, 15), (70, 28), (85, 36), (99, 49)]
    {
        let report = if percent == 0 {
            cut(&fifty[..20_000], 1, &path)
        } else {
            cut(&fifty, percent, &path)
        };
        let checked = assert_copies_of(BOWL, &report);
        assert!((at_least..=percent / 2 + 1).contains(&checked), "{checked} demos of {percent}%");
    }
    assert!(
        (2..=3)
            .contains(&assert_copies_of(BOWL, &cut(&fs::read(project(BOWL)).unwrap(), 50, &path)))
    );
}

#[test]
fn damage_anywhere_is_never_a_crash() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(4));
    let whole = fs::read(project("tests/fixtures/libero/dialects.hdf5")).unwrap();
    for copy in 0..300 {
        let mut bytes = whole.clone();
        for _ in 0..12 {
            let reach = if random.bool() { 8_000 } else { bytes.len() };
            bytes[random.usize(8..reach)] = [0, 255, random.u8(..)][random.usize(..3)];
        }
        bytes.truncate(if copy % 3 == 0 { random.usize(..bytes.len()) } else { usize::MAX });
        fs::write(folder.path().join(format!("{copy}.hdf5")), bytes).unwrap();
    }
    let report = check(&[folder.path()], &["--json"]).json();
    assert!(
        report["errors"].as_array().unwrap().len() > 200
            && report["episodes"].as_array().unwrap().len() > 20
    );
}
