//! Help and completions. With a test here, `cargo test` builds the command for all the others.

use std::process::Command;

#[test]
fn every_command_has_examples_and_is_completed() {
    let printed = |arguments: &[&str]| {
        String::from_utf8(
            Command::new(env!("CARGO_BIN_EXE_recount")).args(arguments).output().unwrap().stdout,
        )
        .unwrap()
    };
    let scripts = ["bash", "zsh", "fish"].map(|shell| printed(&["completions", shell]));
    let help = printed(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|it| *it != "help")
        .collect();
    assert!(commands.contains(&"publish"));
    for command in commands {
        assert!(
            printed(&[command, "--help"]).contains(&format!("\n  recount {command} ")),
            "{command}"
        );
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}
