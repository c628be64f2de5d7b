//! The manual's examples.

use super::*;

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once("...") else { return pattern == text };
    text.strip_prefix(head)
        .is_some_and(|text| text.char_indices().any(|(at, _)| fits(rest, &text[at..])))
}

#[test]
fn every_console_block_shows_what_the_program_prints() {
    let mut commands = 0;
    for page in [
        include_str!("../../docs/boards.md"),
        include_str!("../../docs/commands.md"),
        include_str!("../../docs/large-counts.md"),
        include_str!("../../docs/specification.md"),
    ] {
        let (shell, page) = (Shell::new(), page.replace('\r', ""));
        for block in page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next())
        {
            for (line, shown) in
                block.split("$ queens ").filter_map(|example| example.split_once('\n'))
            {
                let printed = shell.run(line).out();
                assert!(fits(shown, &printed), "queens {line} prints:\n{printed}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}
