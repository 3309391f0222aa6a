//! Where a demo's goal comes from, and what happens when it cannot be used.

use std::fs;
use std::path::{Path, PathBuf};

use recount_tests::demos::{BOWL, check_edited_demo, edited, true_ranges};
use recount_tests::{check, project};
use serde_json::{Value, json};

use crate::column;

const ON_PLATE: &str = "(And (On blue_bowl_1 plate_1))";
const ON_STOVE: &str = "(On blue_bowl_1 flat_stove_1_cook_region)";
const NO_TEXT: &str = "del data.attrs['bddl_file_content']";

fn task(goal: &str) -> String {
    format!(
        "(define (problem test)\n (:fixtures wooden_cabinet_1 - wooden_cabinet flat_stove_1 - flat_stove)\n (:goal {goal}))\n"
    )
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// Of the first episode, whose bowl ends on the plate.
fn outcome(inputs: &[&PathBuf]) -> (Value, Value) {
    let episode = &check(inputs, &["--json"]).json()["episodes"][0];
    (episode["details"]["goal_source"].clone(), episode["success"].clone())
}

#[test]
fn a_task_file_comes_first_then_the_embedded_text_then_the_table() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    // By the table, this task puts the bowl on the stove, and the embedded text says the plate.
    let official = "data.attrs['bddl_file_name'] = 'libero_goal/put_the_bowl_on_the_stove.bddl'\n\
        demo.attrs['model_file'] = scene.replace('blue_bowl', 'akita_black_bowl')\n\
        data.attrs['bddl_file_content'] = data.attrs['bddl_file_content'].replace('blue_bowl', 'akita_black_bowl')";
    let embedded = edited(BOWL, folder.join("embedded.hdf5"), official);
    assert_eq!(outcome(&[&embedded]), (json!("embedded"), json!(true)));
    assert!(check(&[&embedded], &[]).stdout.contains("the official task of the same name asks for (on akita_black_bowl_1 flat_stove_1_cook_region)"));

    for without_text in
        [NO_TEXT, "data.attrs['bddl_file_content'] = \"<_io.TextIOWrapper name='a.bddl'>\""]
    {
        let bare = edited(BOWL, folder.join("bare.hdf5"), &format!("{official}\n{without_text}"));
        assert_eq!(outcome(&[&bare]), (json!("built_in"), json!(false)));
    }

    let given = write(folder, "any name.bddl", task(&ON_STOVE.replace("blue", "akita_black")));
    for inputs in [[&embedded, &given], [&given, &embedded]] {
        assert_eq!(outcome(&inputs), (json!("bddl_file"), json!(false)));
    }
}

#[test]
fn with_no_goal_nothing_is_scored_and_nothing_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let run = check(&[edited(BOWL, folder.path().join("a.hdf5"), NO_TEXT)], &["--json"]);
    assert_eq!(run.status, 3);
    for (field, value) in
        [("success", Value::Null), ("evidence", Value::Null), ("claim", json!("unchecked"))]
    {
        assert_eq!(column(&run.json(), "episodes", field), json!(vec![value; 5]));
    }
    assert!(run.json()["unchecked"][0]["reason"].as_str().unwrap().contains("give its .bddl"));
}

#[test]
fn each_task_file_goes_with_its_own_demos() {
    let scratch = tempfile::tempdir().unwrap();
    let (root, demos) = (scratch.path().join("all"), fs::read(project(BOWL)).unwrap());
    for name in ["a/x_demo.hdf5", "b/x_demo.hdf5", "c/x_demo.hdf5", "d/y_demo.hdf5"] {
        write(&root, name, &demos);
    }
    for (name, goal) in [
        ("a/x.bddl", ON_STOVE),
        ("b/X (1).BDDL.txt", ON_PLATE),
        ("tasks/y.bddl", ON_STOVE),
        ("tasks/z.bddl", ON_PLATE),
    ] {
        write(&root, name, task(goal));
    }
    let report = check(&[&root], &["--json"]).json();
    let firsts = report["episodes"].as_array().unwrap().iter().step_by(5);
    let used: Vec<_> =
        firsts.map(|it| json!([it["details"]["goal_file"], it["success"]])).collect();
    assert_eq!(
        json!(used),
        json!([
            ["all/a/x.bddl", false],
            ["all/b/X (1).BDDL.txt", true],
            [null, true],
            ["all/tasks/y.bddl", false]
        ])
    );

    for other in [ON_PLATE, &format!("(And {ON_STOVE} (Turnon flat_stove_1))")] {
        write(&root, "more/y.bddl", task(other));
        let verdict = check(&[&root], &["--json"]).json()["episodes"][15]["verdict"].to_string();
        assert!(verdict.contains("both fit it, and their goals differ"), "{verdict}");
    }
}

/// The first episode, held still at its first state, after an edit and under another goal.
fn posed(edit: &str, goal: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let edit = format!(
        "keep_rows([0, 0, 0]); states[:, 0] = [0, 0.05, 0.1]; bowl = at('blue_bowl_1_joint0')\n\
        replace('actions', data=np.zeros((3, 7))); replace('rewards', data=[0, 0, 1]); {edit}"
    );
    let files = [
        edited(BOWL, folder.path().join("a.hdf5"), &edit),
        write(folder.path(), "a.bddl", task(goal)),
    ];
    check(&files, &["--json"]).json()["episodes"][0].take()
}

#[test]
fn a_cabinet_is_open_if_any_drawer_is_and_closed_only_if_all_are() {
    for (drawers_m, expected) in [
        ("0.003, 0.003", [false, true]),
        ("-0.15, 0.003", [true, false]),
        ("0.003, -0.15", [true, false]),
        ("-0.1, -0.1", [false, false]),
    ] {
        let edit = format!(
            "states[:, [at(f'wooden_cabinet_1_{{it}}_level') for it in ['top', 'bottom']]] = {drawers_m}"
        );
        let found = ["Open", "Close"]
            .map(|it| posed(&edit, &format!("({it} wooden_cabinet_1)"))["success"].take());
        assert_eq!(found, expected, "{drawers_m}");
    }
}

#[test]
fn a_claim_is_left_open_just_as_far_as_one_more_step_could_reach() {
    // Up is 1 m. At rest a thing may creep 0.1 mm. One that rose 10 mm may do so again, and gains
    // the 12.26 mm of a step's fall as slack.
    for (heights_m, success, claim) in [
        ("0.9999, 1, 1", Some(true), "confirmed"),
        ("0.99995, 0.99995, 0.99995", None, "unchecked"),
        ("0.9998, 0.9998, 0.9998", Some(false), "contradicted"),
        ("0.958, 0.968, 0.978", None, "unchecked"),
        ("0.957, 0.967, 0.977", Some(false), "contradicted"),
    ] {
        let edit = format!("states[:, bowl] = 3; states[:, bowl + 2] = {heights_m}");
        let episode = posed(&edit, "(Up blue_bowl_1)");
        assert_eq!(
            (&episode["success"], &episode["claim"]),
            (&json!(success), &json!(claim)),
            "{heights_m}"
        );
    }
}

#[test]
fn libero_pro_fixtures_have_the_thresholds_of_their_originals() {
    for (original, alias, predicate, joint, positions) in [
        ("flat_stove", "yellow_stove", "Turnon", "button", [0.5, 0.499]),
        ("wooden_cabinet", "yellow_cabinet", "Open", "top_level", [-0.141, -0.14]),
    ] {
        let successes = positions.map(|position| {
            let task = task(&format!("({predicate} {original}_1)")).replace(original, alias);
            let edit = format!(
                "keep_rows([0, 1]); states[:, at('{original}_1_{joint}')] = {position}\n\
                 demo.attrs['model_file'] = scene.replace('{original}', '{alias}')\n\
                 data.attrs['bddl_file_content'] = {task:?}"
            );
            let details = check_edited_demo(BOWL, &edit).1["episodes"][0]["details"].take();
            details["success_at_end"].clone()
        });
        assert_eq!(successes, [true, false], "{alias}");
    }
}

#[test]
fn nothing_is_on_itself() {
    assert_eq!(posed("", "(On blue_bowl_1 blue_bowl_1)")["success"], Value::Null);
}

#[test]
fn a_task_file_that_has_no_effect_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let stray = write(folder.path(), "stray.bddl", task(ON_STOVE));
    for (inputs, cause) in [
        (vec![stray.clone()], "it is a task with no demos"),
        (vec![project(BOWL), project(BOWL), stray], "it was not used"),
    ] {
        let run = check(&inputs, &[]);
        assert!(
            run.status == 2 && run.stdout.contains(&format!("stray.bddl: {cause}")),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_task_as_people_save_it_gives_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let clean = task(ON_PLATE);
    let utf16 =
        "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}; a (comment\r\n{}", clean.replace('\n', " ; more)\r\n")),
        clean.to_uppercase().replace('\n', "\r").replace(' ', "\t"),
        clean.replace("(:goal", "(:perturbation_config (glare (0.5)))(:goal"),
        task("(On blue_bowl_1 plate_1)"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        for name in ["task.bddl", "task.bddl.txt"] {
            let report =
                check(&[project(BOWL), write(folder.path(), name, &bytes)], &["--json"]).json();
            let details = &report["episodes"][0]["details"];
            assert_eq!(
                (&details["goal_source"], &details["goal_ranges"]),
                (&json!("bddl_file"), &true_ranges(BOWL)[0])
            );
        }
    }
}

#[test]
fn no_other_goal_stands_in_for_one_that_cannot_be_used() {
    let folder = tempfile::tempdir().unwrap();
    for (text, status, cause) in [
        (task(ON_PLATE)[..60].to_owned(), 2, "never closed"),
        (String::new(), 2, "not a BDDL task"),
        ("(define (problem test))".into(), 2, "no `:goal`"),
        ("(".repeat(100_000), 2, "nested more than"),
        (task("(And)"), 3, "asks for nothing"),
        (task("(Or (On blue_bowl_1 plate_1) (Up plate_1))"), 3, "not one of LIBERO's tests"),
        (task("(And (On blue_bowl_1 plate_1) (Not (Up plate_1)))"), 3, "not one of LIBERO's tests"),
        (task("(On blue_bowl_1 tray_1)"), 3, "names tray_1, which is not in its scene"),
        (task("(In blue_bowl_1 plate_1)"), 3, "an object where a region belongs"),
        (task("(Turnon wooden_cabinet_1)"), 3, "no threshold"),
    ] {
        let run = check(&[project(BOWL), write(folder.path(), "task.bddl", text)], &["--json"]);
        assert!(run.status == status && run.stdout.contains(cause), "{cause}: {}", run.stdout);
        assert_eq!(column(&run.json(), "episodes", "claim"), json!(vec!["unchecked"; 5]));
    }
}

#[test]
fn the_duels_skill_is_one_grasp_and_one_place() {
    let folder = tempfile::tempdir().unwrap();
    for (name, goal, why_not) in [
        ("put", ON_PLATE, None),
        ("push_the_bowl", ON_PLATE, Some("the object is pushed, not grasped")),
        ("put", "(Turnon flat_stove_1)", Some("nothing is to be placed")),
        (
            "put",
            "(And (On blue_bowl_1 plate_1) (Turnon flat_stove_1))",
            Some("it also works a drawer, door or knob"),
        ),
        (
            "put",
            "(And (On blue_bowl_1 plate_1) (On plate_1 flat_stove_1_cook_region))",
            Some("it chains placements"),
        ),
        (
            "put",
            "(In blue_bowl_1 wooden_cabinet_1_top_region)",
            Some("a drawer or door has to be opened first"),
        ),
    ] {
        let report = check(
            &[project(BOWL), write(folder.path(), &format!("{name}.bddl"), task(goal))],
            &["--json"],
        )
        .json();
        let details = &report["episodes"][0]["details"];
        assert_eq!(
            (&details["in_duel_skill"], &details["outside_skill_because"]),
            (&json!(why_not.is_none()), &json!(why_not)),
            "{goal}"
        );
    }
}

/// The counts are those of LIBERO's own task files, by its own parser.
#[test]
fn the_table_has_the_130_official_goals() {
    let table = fs::read_to_string(project("sim-core/src/place/official_tasks.tsv")).unwrap();
    let names = table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').next().unwrap());
    let goals: Vec<_> = names.map(|name| sim_core::place::official_task(name).unwrap().0).collect();
    assert_eq!(
        [1, 2, 3].map(|atoms| goals.iter().filter(|goal| goal.atoms.len() == atoms).count()),
        [110, 19, 1]
    );
    let atoms = || goals.iter().flat_map(|goal| goal.atoms.iter().map(move |atom| (goal, atom)));
    let counts = ["on", "in", "open", "close", "turnon", "turnoff"]
        .map(|name| atoms().filter(|(_, atom)| atom.predicate == name).count());
    assert_eq!(counts, [61, 63, 7, 11, 8, 1]);
    for (goal, atom) in atoms().filter(|(_, atom)| atom.names.len() == 1) {
        assert!(
            goal.types.iter().any(|(name, _)| atom.names[0].starts_with(name)),
            "{atom} has no type"
        );
    }
}

#[test]
fn an_official_name_in_another_suite_settles_no_claim() {
    let folder = tempfile::tempdir().unwrap();
    for (suite, instruction, claim, caution) in [
        ("libero_goal", "Put the bowl on the plate.", "confirmed", None),
        (
            "libero_goal_task",
            "put the bowl on the plate",
            "unchecked",
            Some("the file is from libero_goal_task"),
        ),
        (
            "libero_goal",
            "put the wine on the plate",
            "confirmed",
            Some("the file's instruction is"),
        ),
    ] {
        let edit = format!(
            "{NO_TEXT}; data.attrs['bddl_file_name'] = 'a/{suite}/put_the_bowl_on_the_plate.bddl'\n\
             data.attrs['problem_info'] = '{}'; demo.attrs['model_file'] = scene.replace('blue_bowl', 'akita_black_bowl')",
            json!({"language_instruction": instruction})
        );
        let report =
            check(&[edited(BOWL, folder.path().join("a.hdf5"), &edit)], &["--json"]).json();
        let (episode, said) =
            (&report["episodes"][0], report["episodes"][0]["details"]["goal_caution"].as_str());
        assert_eq!((&episode["success"], &episode["claim"]), (&json!(true), &json!(claim)));
        assert_eq!(
            said.map(|said| caution.is_some_and(|caution| said.contains(caution))),
            caution.map(|_| true)
        );
    }
}
