//! The rule sets and scenarios that ship inside the program.

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "scenarios"]
struct Shipped;

/// The text of a file under `scenarios/`.
pub fn text(path: &str) -> Option<String> {
    // A debug build reads the folder itself, and must not find what a release build would not.
    let plain = path.split('/').all(|part| !matches!(part, "" | "." | "..")) && !path.contains('\\');
    String::from_utf8(Shipped::get(path).filter(|_| plain)?.data.into_owned()).ok()
}

/// The text under a key at the top of such a file.
pub fn setting(path: &str, key: &str) -> Option<String> {
    super::read::document(&super::read::source(path, &text(path)?, true)).ok()?.text(key)
}

/// The file of `sky` or of `sky/hazards`.
pub fn rules_path(name: &str) -> String {
    ["rules/", name, if name.contains('/') { ".toml" } else { "/all.toml" }].concat()
}

/// The name of the rule set or topic in a file, if it is one.
pub fn rules_name(path: &str) -> Option<&str> {
    let name = path.strip_prefix("rules/")?.strip_suffix(".toml")?;
    Some(name.strip_suffix("/all").unwrap_or(name))
}

/// Every rule set and every topic, by name, in order.
pub fn rules_and_topics() -> Vec<String> {
    sorted(Shipped::iter().filter_map(|path| rules_name(&path).map(String::from)))
}

pub fn rule_sets() -> Vec<String> {
    rules_and_topics().into_iter().filter(|name| !name.contains('/')).collect()
}

pub fn scenarios() -> Vec<String> {
    sorted(
        Shipped::iter()
            .filter_map(|path| path.strip_suffix(".toml").filter(|name| !name.contains('/')).map(String::from)),
    )
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}
