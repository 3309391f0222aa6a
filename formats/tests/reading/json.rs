use crate::{line, read_file};

fn pretty(text: &str) -> String {
    let value: serde_json::Value = serde_json::from_str(text).expect("sound JSON");
    format!("{value:#}")
}

#[test]
fn every_way_of_saving_two_episodes_reads_alike() {
    let (a, b) = (line("a"), line("é"));
    let lines = format!("{a}\n{b}\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{lines}").encode_utf16().flat_map(to_bytes).collect()
    };
    let texts = [
        format!("{a}\r\n{b}"),
        format!("{a}\r{b}\r"),
        format!("\u{feff}\n\n  {a}  \n\t\n{b}\n\n"),
        format!("{a}{b}"),
        format!("{a},\n{b},\n"),
        format!("[{a},{b}]"),
        format!("[\n{a},\n{b}\n]\n"),
        format!("{}\n{}", pretty(&a), pretty(&b)),
        pretty(&format!("[{a},{b}]")),
        lines
            .replace("4,1]", "4e0,true]")
            .replace("6,0]", "6,false]")
            .replace("\"demo\"", "\"x\":[{}],\"demo\""),
    ];
    let expected = read_file(&lines);
    assert_eq!(expected.drawing(1).recording.actions()[0], [3.25, 4.0, 1.0].into());
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        let (read, text) = (read_file(&bytes), String::from_utf8_lossy(&bytes));
        assert_eq!((read.ids(), &read.errors), (vec!["a", "é"], &vec![]), "{text}");
        assert_eq!(read.drawing(1).recording, expected.drawing(1).recording, "{text}");
    }
}

#[test]
fn one_bad_line_is_named_wherever_it_is_and_costs_no_other() {
    let bad = line("x");
    let with = |field: &str| bad.replacen('{', &format!("{{{field},"), 1);
    let cases = [
        (bad.replacen("3.25", "NaN", 1), ", episode x: `demo`: the goal's x at step 1 is NaN"),
        (
            bad.replace("[5,6", "[5,-Infinity"),
            ", episode x: `demo`: the goal's y at step 2 is -inf",
        ),
        (bad.replace("3.25", "1e300"), ", episode x: `demo`: the goal's x at step 1 is 1e300"),
        (bad.replace("3.25", "1e999"), ", episode x: `demo.actions[0][0]`: number out of range"),
        (
            bad.replace("3.25", "null"),
            ", episode x: `demo.actions[0][0]`: invalid type: null, expected a number",
        ),
        (
            bad.replace("5,6,0", "5,6"),
            ", episode x: `demo.actions[1]`: invalid length 2, expected [x, y, pen]",
        ),
        (bad.replace("5,6,0", "5,6,0,0"), ", episode x: `demo.actions[1]`: it has too many values"),
        (
            bad.replace("0.5", "30"),
            ", episode x: `demo`: the board angle is 30.0; it must be in radians",
        ),
        (bad.replace("\"attempt\"", "\"Attempt\""), ", episode x: missing field `attempt`"),
        (with(r#""claimed":{},"claimed":{}"#), ", episode x: duplicate field `claimed`"),
        (with(r#""benchmark":"chess""#), ", episode x: its benchmark is \"chess\""),
        (r#"{"format_version":2,"boards":[]}"#.into(), ": its format version is 2"),
        (bad[..40].into(), ": the JSON stops in the middle"),
        (bad[..12].into(), ": the JSON stops in the middle"),
        (bad[..17].into(), ": the JSON stops in the middle"),
        (bad.replace('"', "'"), ": it is not valid JSON (key must be a string"),
        ("Results of my run".into(), ": it is not valid JSON"),
        ("[1, 2]".into(), ": it is not a JSON object"),
        (format!("{{\"demo\":{}", "[".repeat(100_000)), ": the JSON stops in the middle"),
    ];
    for (bad, expected) in cases {
        for position in 0..3 {
            let mut lines = vec![line("a"), line("b")];
            lines.insert(position, bad.clone());
            let read = read_file(lines.join("\n"));
            read.assert_one_error(&format!("in, line {}{expected}", position + 1));
            assert_eq!(read.ids(), ["a", "b"], "{expected}");
        }
    }
}

#[test]
fn a_list_keeps_its_good_episodes() {
    let list =
        pretty(&format!("[{},{},{}]", line("a"), line("b").replace("3.25", "7.75"), line("c")));
    let read = read_file(list.replacen("7.75", "7.7.5", 1));
    let broken_line = list.lines().position(|line| line.contains("7.75")).unwrap() + 1;
    read.assert_one_error(&format!("in, line {broken_line}: it is not valid JSON"));
    assert_eq!(read.ids(), ["a", "c"]);

    let cut = read_file(format!("[{},{},", line("a"), line("b")));
    cut.assert_one_error("never closed");
    assert_eq!(cut.ids(), ["a", "b"]);
}

#[test]
fn python_s_infinity_is_a_number_only_outside_strings() {
    let text = line(r#"NaN \" Infinity"#).replacen(
        '{',
        r#"{"claimed":{"success":0,"score":Infinity},"#,
        1,
    );
    let read = read_file(text);
    assert_eq!(read.ids(), ["NaN \" Infinity"]);
    let claim = read.episodes[0].claim.unwrap();
    assert_eq!((claim.success, claim.score), (Some(false), Some(f64::INFINITY)));
}

#[test]
fn words_that_overlap_or_follow_an_escape_are_only_errors() {
    for junk in ["NaNaN", "\\NaN", "\\\\NaNInfinity-Infinity", "-NaN"] {
        let read = read_file([line("a").replace("3.25", junk), line("b")].join("\n"));
        assert_eq!((read.ids(), read.errors.len()), (vec!["b"], 1), "{junk}");
    }
}

#[test]
fn ids_may_be_numbers_or_absent() {
    let text =
        [line("a").replace("\"a\"", "17"), line("b").replace("\"id\":\"b\",", "")].join("\n");
    assert_eq!(read_file(text).ids(), ["17", "1"]);
}

#[test]
fn a_flood_of_errors_is_counted_and_later_episodes_are_still_read() {
    let read = read_file(format!("{}{}", "{\"demo\":1}\n".repeat(250), line("last")));
    assert_eq!(read.ids(), ["last"]);
    assert_eq!(read.errors.len(), 100);
    assert!(matches!(read.others[..], [formats::Item::UnlistedErrors { count: 150, .. }]));
}

#[test]
fn files_of_other_kinds_are_named_for_what_they_are() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "in: it is empty."),
        (b" \r\n", "in: it is empty."),
        (b"[]", "holds no episode"),
        (b"{\"learning_rate\": 0.1}", "holds no episode"),
        (b"x,y,pen\n1,2,0\n", "not an episode file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a PNG picture"),
        (b"<!DOCTYPE html><title>404</title>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (b"PK\x03\x04 and no more", "the zip is cut short or damaged"),
    ];
    for (bytes, expected) in cases {
        read_file(bytes).assert_one_error(expected);
    }
}

#[test]
fn a_garbled_claim_is_an_error_but_its_episode_is_kept() {
    for (claimed, expected) in [
        (r#"{"score":NaN}"#, "`score` is NaN"),
        (r#"{"score":"2.8"}"#, "`score`: invalid type: string"),
        (r#"{"success":0.5}"#, "`success` is 0.5"),
        ("[true,3]", "invalid type: sequence"),
    ] {
        let read = read_file(line("x").replacen('{', &format!("{{\"claimed\":{claimed},"), 1));
        read.assert_one_error(&format!("in, line 1, episode x: `claimed`: {expected}"));
        assert!(read.episodes[0].claim.unwrap().is_garbled);
    }
}

#[test]
fn a_claim_under_another_name_is_not_passed_over_in_silence() {
    for field in [r#""claim":{"success":true}"#, r#""claimed":{"success":true,"best_chamfer":0.1}"#]
    {
        let read = read_file(line("x").replacen('{', &format!("{{{field},"), 1));
        assert_eq!(read.episodes[0].warnings[0].0, "unread_claim");
    }
}
