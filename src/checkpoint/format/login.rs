//! Finding a machine's name in the text that logs in to it.

/// The options of OpenSSH that take a value.
const TAKE_A_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";

/// The machine that `[USER@]HOST[:PORT]`, or a command that logs in, leads to. Records are published,
/// so they must name it without the user, the options, the gateway and the password.
///
/// ```
/// use queens::checkpoint::machine_in;
///
/// assert_eq!(machine_in("sshpass -p secret ssh -J gateway ann@lab -p 2222"), "lab");
/// ```
pub fn machine_in(login: &str) -> String {
    let words = shlex::split(login).unwrap_or_default();
    let after_ssh = |at: usize| destination(&words[at + 1..]).filter(|_| is_ssh(&words[at]));
    let name = match ((0..words.len()).rev().find_map(after_ssh), &words[..]) {
        (Some(destination), _) => destination,
        // The last word of another command is its machine, unless it belongs to an option.
        (None, [.., before, last]) if !before.starts_with('-') && !last.starts_with('-') => last,
        (None, [program, ..]) => file_name(program),
        (None, []) => "unknown",
    };
    host_in(name).to_owned()
}

/// Whether text with spaces is a command, and not a label such as `Ann's PC`.
pub fn is_login(text: &str) -> bool {
    match &shlex::split(text).unwrap_or_default()[..] {
        [] => false,
        [_] => text.contains(['@', ':']),
        [command @ .., _] => {
            command[0].contains('/') || command.iter().any(|word| file_name(word).contains("ssh"))
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_ssh(word: &str) -> bool {
    word.trim_end_matches(".exe").ends_with("ssh")
}

/// The first of ssh's arguments that is no option, and no value of one.
fn destination(arguments: &[String]) -> Option<&str> {
    let mut arguments = arguments.iter();
    loop {
        let word = arguments.next()?;
        let Some(letters) = word.strip_prefix('-') else { return Some(word) };
        if letters.find(|c| TAKE_A_VALUE.contains(c)).is_some_and(|at| at + 1 == letters.len()) {
            arguments.next();
        }
    }
}

fn host_in(destination: &str) -> &str {
    let address = destination.rsplit('@').next().unwrap_or(destination);
    let address = address.trim_start_matches("ssh://");
    // An IPv6 address has colons of its own, and so needs brackets before a port.
    let has_port = |&(host, port): &(&str, &str)| {
        port.parse::<u16>().is_ok() && (!host.contains(':') || host.ends_with(']'))
    };
    address.rsplit_once(':').filter(has_port).map_or(address, |it| it.0).trim_matches(['[', ']'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_machine_is_left_of_a_login() {
        for login in [
            "ann:secret@lab:2222",
            "sshpass -p made-up ssh -i lab-key ann@lab",
            "sshpass -p 'two words' /usr/bin/ssh -4vp 2222 lab -l ann",
            "ssh -oUser=ann -o 'ProxyCommand=ssh gateway -W %h:%p' -- lab",
            "ssh gateway ssh lab",
            "autossh -M0 ssh://ann@lab:22 -i my-ssh -v",
            "/usr/bin/rsh -l ann lab",
        ] {
            assert_eq!((machine_in(login), is_login(login)), ("lab".into(), true), "{login}");
        }
        assert_eq!(["[::1]:22", "ann@fe80::1"].map(machine_in), ["::1", "fe80::1"]);
        assert_eq!(machine_in("/opt/enter lab --password secret"), "enter");
        assert!(!is_login("Ann's PC") && !is_login("rack 7") && !is_login("lab"));
    }
}
