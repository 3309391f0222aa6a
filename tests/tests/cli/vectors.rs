//! Inputs and outputs of the organisers' own functions, and of Python's.

use audit::duel::{CrownRule, Trial, Trials};
use formats::address::Address;
use formats::store::canonical;
use recount_tests::stores::read_json;
use recount_tests::{project, python, setting};
use serde_json::{Value, json};
use sim_core::duel::perturbation::{BoardStart, Lighting, displacement_m};
use sim_core::duel::{Generator, ids};

#[test]
fn canonical_json_is_python_s() {
    let program = r#"import json, random, struct
random.seed(1)
bits = [struct.unpack("d", random.randbytes(8))[0] for _ in range(3000)]
tidy = [round(random.random(), random.randrange(18)) * 10.0 ** random.randrange(-8, 20) for _ in range(3000)]
text = ["".join(chr(random.choice([random.randrange(256), 0xFF5E, 0x1F916])) for _ in range(4)) for _ in range(200)]
values = [x for x in bits + tidy if x == x and abs(x) < 1e400] + [2**70, -0.0, dict(zip(text, text))]
for value in values:
    print(json.dumps(value, ensure_ascii=False).encode().hex(), json.dumps(value, sort_keys=True, separators=(",", ":")))"#;
    let printed =
        String::from_utf8(python().args(["-c", program]).output().unwrap().stdout).unwrap();
    assert!(printed.lines().count() > 5900);
    for (input, expected) in printed.lines().filter_map(|line| line.split_once(' ')) {
        assert_eq!(
            canonical::of(&String::from_utf8(hex::decode(input).unwrap()).unwrap()).as_deref(),
            Some(expected)
        );
    }
}

#[test]
fn hugging_face_addresses_work_as_people_paste_them() {
    let root = "https://huggingface.co/datasets/o/n/resolve";
    for (pasted, expected) in [
        ("https://huggingface.co/datasets/o/n", "main/"),
        (" huggingface.co/datasets/o/n/ ", "main/"),
        ("https://hf.co/datasets/o/n/viewer/default/train?row=3", "main/"),
        ("https://HF.co/datasets/o/n/tree/v2/old#files", "v2/old/"),
        ("https://huggingface.co/datasets/o/n/blob/main/manifest.json", "main/"),
        ("https://huggingface.co/datasets/o/n/blob/main/a%20b.zip?download=true", "main/a%20b.zip"),
    ] {
        assert_eq!(Address::parse(pasted).unwrap().url(), format!("{root}/{expected}"));
    }
    for refused in [
        "javascript:alert(1)",
        "file:///etc",
        "https://me:secret@example.org/",
        "https://hf.co/o/model",
        "",
    ] {
        assert!(Address::parse(refused).is_err(), "{refused}");
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_organisers_vectors() {
    let vectors = read_json(
        setting("RECOUNT_REFERENCE", project("../shared/reference")).join("duel/vectors.json"),
    );
    let each =
        |name: &str| vectors[name].as_array().filter(|list| !list.is_empty()).unwrap().iter();
    fn text(value: &Value) -> &str {
        value.as_str().unwrap()
    }
    let number = |value: &Value| value.as_u64().unwrap();

    each("canonical_json").for_each(|it| {
        assert_eq!(json!(canonical::of(text(&it["input_json_text"]))), it["output"])
    });
    each("canonical_json_refuses").for_each(|it| assert_eq!(canonical::of(text(it)), None));
    each("unit").for_each(|it| {
        assert_eq!(
            ids::unit_seed(text(&it["duel_id"]), text(&it["skill"]), number(&it["index"])),
            it["seed"]
        )
    });
    for it in each("ladder_delta_xy") {
        assert_eq!(
            json!(displacement_m(it["radius_m"].as_f64().unwrap(), number(&it["direction_index"]))),
            it["delta_xy"]
        );
    }
    each("lighting").for_each(|it| {
        assert_eq!(
            json!(Lighting::of_unit(
                text(&it["duel_id"]),
                text(&it["skill"]),
                number(&it["index"])
            )),
            it["lighting"]
        )
    });
    for it in each("board_instance") {
        assert_eq!(
            BoardStart::of_instance(text(&it["task"]), number(&it["instance"])),
            serde_json::from_value(it.clone()).unwrap()
        );
    }
    let mut order: Vec<_> = (0..10).collect();
    Generator::new(&[0, 1].map(|part| text(&vectors["generator"]["parts"][part])))
        .shuffle(&mut order);
    assert_eq!(json!(order), vectors["generator"]["shuffle_of_0_to_9"]);
    for it in each("schema6_ids") {
        let candidates = ids::scene_seed_candidates(
            text(&it["duel_id"]),
            it["entropy"].as_str(),
            text(&it["units"][0]["task"]),
        );
        it["units"]
            .as_array()
            .unwrap()
            .iter()
            .zip(candidates)
            .for_each(|(unit, seeds)| assert_eq!(json!(seeds), unit["scene_seeds"]));
    }

    let rule = |margin_points| CrownRule { margin_points, sign_test_level: None };
    for it in each("crown") {
        let averages = ["king_average", "challenger_average"].map(|side| it[side].as_f64());
        assert_eq!(
            rule(it["score_margin"].as_f64().unwrap()).meets_margin(averages),
            it["dethroned"]
        );
    }
    for it in each("scoring") {
        let mut trials = Trials::default();
        for unit in it["units"].as_array().unwrap() {
            let (skill, success) = (
                trials.skill_number(text(&unit["skill"])),
                ["king_success", "challenger_success"].map(|side| unit[side].as_bool()),
            );
            trials.trials.push(Trial {
                skill,
                is_void: unit["void"] == true,
                is_unscored: false,
                success,
                metric: [f64::NAN; 2],
            });
        }
        let ours = trials.recount(None);
        assert_eq!(
            json!([
                ours.averages(),
                ours.won_alone,
                ours.ties,
                ours.void,
                rule(3.0).decides(&ours)
            ]),
            json!([
                [it["king_scores"]["average"], it["challenger_scores"]["average"]],
                [it["losses"], it["wins"]],
                it["ties"],
                it["void"],
                it["dethroned"]
            ])
        );
    }
}
