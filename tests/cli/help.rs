//! Help, completions and the manual page.

use super::*;

fn commands(shell: &Shell) -> Vec<String> {
    let help = shell.output("--help");
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    listed
        .map(|line| line.split_whitespace().next().unwrap().to_owned())
        .filter(|name| name != "help")
        .collect()
}

#[test]
fn every_help_has_its_description_and_then_examples_that_work() {
    let commands = commands(&Shell::new());
    assert!(commands.len() >= 10);
    std::thread::scope(|scope| {
        for command in commands.iter().map(String::as_str).chain([""]) {
            scope.spawn(move || {
                let shell = Shell::new();
                let help = shell.output(&format!("{command} --help"));
                let (description, examples) = help.split_once("\n\nExamples:\n").unwrap();
                assert!(description.len() > 15 && examples.starts_with("  queens "), "{help}");
                let examples = examples.lines().map_while(|line| line.strip_prefix("  queens "));
                // Those of `spread` need other machines.
                for example in examples.filter(|line| !line.starts_with("spread")) {
                    shell.run(example).success();
                }
            });
        }
    });
}

#[test]
fn a_bare_size_suggests_count() {
    Shell::new().run("8").code(2).says(&["queens count 8"]);
}

#[test]
fn completions_and_the_manual_page_cover_every_command() {
    let shell = Shell::new();
    for text in ["man", "completions bash", "completions FISH"]
        .map(|line| shell.output(line).to_lowercase())
    {
        assert!(
            commands(&shell).iter().all(|command| text.contains(command))
                && text.contains("checkpoint")
        );
    }
}
