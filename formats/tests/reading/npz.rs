use formats::Role;

use crate::{DEMONSTRATION, Files, file, read_all, read_file, unzip, zip};

fn npy(
    descr: &str,
    fortran_order: &str,
    shape: &str,
    elements: impl IntoIterator<Item = u8>,
) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    let start = b"\x93NUMPY\x01\x00".iter().copied().chain((header.len() as u16).to_le_bytes());
    start.chain(header.bytes()).chain(elements).collect()
}

pub fn episode_with(attempt_actions: Vec<u8>) -> Files {
    let board = r#"{"board_angle":0,"pen_start":[1,2]}"#;
    let meta = format!(r#"{{"demo":{board},"attempt":{board}}}"#);
    let meta = npy(
        &format!("<U{}", meta.len()),
        "False",
        "()",
        meta.chars().flat_map(|c| u32::from(c).to_le_bytes()),
    );
    let demo_actions = npy("|u1", "False", "(1, 3)", [1, 2, 1]);
    let arrays =
        [("meta", meta), ("demo_actions", demo_actions), ("attempt_actions", attempt_actions)];
    arrays.map(|(name, bytes)| (format!("{name}.npy"), bytes)).into()
}

pub fn two_actions() -> Vec<u8> {
    npy(
        "<f4",
        "False",
        "(2, 3)",
        [-10_f32, 20., 1., 30., 40., 0.].into_iter().flat_map(f32::to_le_bytes),
    )
}

#[test]
fn any_number_type_and_order_gives_the_same_actions() {
    for array in [
        two_actions(),
        npy(
            ">f8",
            "True",
            "(2, 3)",
            [-10_f64, 30., 20., 40., 1., 0.].into_iter().flat_map(f64::to_be_bytes),
        ),
        npy(
            "<i2",
            "False",
            "(2, 3)",
            [-10_i16, 20, 1, 30, 40, 0].into_iter().flat_map(i16::to_le_bytes),
        ),
    ] {
        let read = read_all([("run-3.npz", file(zip(&episode_with(array))))]);
        assert_eq!(read.ids(), ["run-3"]);
        assert_eq!(
            read.drawing(0).recording.actions(),
            [[-10., 20., 1.].into(), [30., 40., 0.].into()]
        );
    }
}

#[test]
fn bad_arrays_are_named() {
    for (array, expected) in [
        (npy("|O", "False", "(2, 3)", []), "it holds pickled Python objects"),
        (npy("|u1", "False", "(3, 2)", [0; 6]), "its shape is [3, 2], not [rows, 3]"),
        (npy("<f8", "False", "(99999999999, 3)", []), "its 0 bytes do not make the shape"),
        (
            npy("|u1", "False", "(20001, 3)", [0; 60_003]),
            "it has 20001 rows, and the limit is 20000",
        ),
        (npy("<c8", "False", "(0, 3)", []), "its element type \"<c8\" is not supported"),
        (b"\x93NUM".to_vec(), "it is not a whole .npy file"),
    ] {
        read_file(zip(&episode_with(array)))
            .assert_one_error(&format!("array `attempt_actions`: {expected}"));
    }
    let weights = Files::from([("weights.npy".into(), two_actions())]);
    read_file(zip(&weights)).assert_one_error("its arrays (weights) are not those of an episode");
}

#[test]
fn no_later_file_stands_in_for_a_broken_demonstration() {
    let mut broken = unzip(DEMONSTRATION);
    broken.remove("drawing.npy");
    let read = read_all([("a.npz", file(zip(&broken))), ("b.npz", file(DEMONSTRATION))]);
    read.assert_one_error("a.npz: array `drawing`: it is missing");
    assert!(
        matches!(&read.drawing(0).role, Role::Orphan { demonstration_name } if demonstration_name == "a.npz")
    );

    let cut = read_all([("a.npz", file(&DEMONSTRATION[..999])), ("b.npz", file(DEMONSTRATION))]);
    assert!(matches!(cut.drawing(0).role, Role::Orphan { .. }));
}
