//! Commands and their options.

use super::{RELEASES, recorded};

#[test]
fn every_command_keeps_its_options_and_their_values() {
    for folder in RELEASES.map(recorded) {
        for line in folder.read("options.txt").lines() {
            let (command, words) = line.split_once(':').unwrap();
            let help = folder.ok(&format!("{command} --help")).stdout;
            // Where an option is only mentioned, it may be gone.
            let declared = help.lines().map(str::trim).flat_map(|line| {
                let values = line.split_once("[possible values: ").map_or("", |parts| parts.1);
                let names = line.split(' ').take_while(|word| word.starts_with('-'));
                names.chain(values.split([',', ' ', ']']))
            });
            let declared: Vec<&str> = declared.collect();
            for word in words.split_whitespace() {
                assert!(declared.contains(&word), "`rulelab {command}` has lost `{word}`");
            }
        }
    }
}
