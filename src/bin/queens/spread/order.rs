//! What a machine is told to do.

use queens::Route;
use queens::checkpoint::{Inventory, Shard};

use crate::terminal::shell::quoted;

/// The options that every machine is given.
#[derive(Clone)]
pub struct Order {
    pub route: Route,
    /// The name for the records, in place of the machine's.
    pub label: Option<String>,
    /// The options for the threads, the memory and the instruction set, as shell words.
    pub resources: String,
}

impl Order {
    /// A script for `sh` that prints the records which a shard lacks. It stops the count when its input
    /// ends, which it does when the organiser wants that, or is gone.
    pub fn script(
        &self,
        program: &str,
        machine: &str,
        shard: Shard,
        inventory: &Inventory,
    ) -> String {
        let subject = inventory.subject();
        let mut options = format!(
            "{} --method {} --shard {shard} --label={} {}",
            subject.n(),
            subject.method(),
            quoted(self.label.as_deref().unwrap_or(machine)),
            self.resources
        );
        if self.route == Route::Flipped {
            options += " --flipped";
        }
        if inventory.counts_unique() {
            options += " --unique";
        }
        let mut files = file("skip", &inventory.records_of(shard));
        if let Some(board) = subject.board() {
            files += &file("board", &format!("{board:#}"));
            options += r#" --board "$work/board""#;
        }
        // The braces make the shell read all of it before it starts. The empty line ends whatever a
        // login script has printed.
        format!(
            r#"{{
echo
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
{files}
{program} count {options} --quiet --print-records --skip "$work/skip" &
count=$!
exec 3<&0
{{ read -r _ <&3; kill $count; }} > /dev/null 2>&1 &
watcher=$!
wait $count
code=$?
kill $watcher 2> /dev/null
[ $code = 0 ] || echo "queens ended with exit code $code" >&2
exit $code
}}
"#
        )
    }
}

/// Commands that write a file in the script's folder. No record and no row of a board is `END`.
fn file(name: &str, text: &str) -> String {
    format!("cat > \"$work/{name}\" <<'END' || exit\n{}\nEND\n", text.trim_end())
}
