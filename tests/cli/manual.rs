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

/// The anchor that a heading gets.
fn anchor(heading: &str) -> String {
    let text = heading.trim_start_matches('#').trim().to_lowercase();
    text.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let read = |page: &Path| std::fs::read_to_string(page).unwrap();
    let mut links = 0;
    for page in docs.filter(|path| path.is_file()).chain([root.join("README.md")]) {
        let text = read(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in targets.filter(|link| !link.starts_with("https://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_wanted = |line: &str| line.starts_with('#') && anchor(line) == wanted;
            let is_sound =
                file.exists() && (wanted.is_empty() || read(&file).lines().any(is_wanted));
            assert!(is_sound, "{} links to {link}", page.display());
            links += 1;
        }
    }
    assert!(links >= 50);
}
