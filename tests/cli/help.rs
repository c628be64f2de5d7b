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
#[ignore = "slow"]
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
fn completions_and_the_manual_page_have_every_command_with_its_options() {
    let shell = Shell::new();
    let [man, bash, fish] =
        ["man", "completions bash", "completions FISH"].map(|it| shell.output(it));
    for command in commands(&shell) {
        let section = |text: &str, start: String, end| {
            let (_, rest) = text.rsplit_once(&start).expect(&start);
            rest.split(end).next().unwrap().to_owned()
        };
        let man = section(&man, format!("QUEENS {}\"", command.to_uppercase()), "\n.SH ");
        let bash = section(&bash, format!(" queens__subcmd__{command})\n"), "\"\n");
        let help = shell.output(&format!("{command} --help"));
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let options: Vec<&str> = options
            .filter_map(|line| line.split([' ', '[']).find_map(|it| it.strip_prefix("--")))
            .collect();
        assert!(options.contains(&"quiet"), "{help}");
        for option in options {
            assert!(man.replace("\\-", "-").contains(&format!("--{option}")), "{command} {option}");
            assert!(bash.contains(&format!("--{option}")), "{command} {option}");
            let is_own = |line: &&str| line.contains(&format!("subcommand {command}\""));
            let flag = format!("-l {option}");
            assert!(
                fish.lines().filter(is_own).any(|line| line.contains(&flag)),
                "{command} {option}"
            );
        }
    }
}
