//! `.mailmap`, read here because libgit2 compares names and addresses case-sensitively and git does not.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Mailmap {
    /// By lower-cased address and name. An empty name matches any.
    entries: FxHashMap<(String, String), Replacement>,
}

#[derive(Default)]
struct Replacement {
    name: Option<String>,
    email: Option<String>,
}

impl Mailmap {
    /// Later lines override earlier ones.
    pub fn add(&mut self, text: &str) {
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let Some((name, email, rest)) = identity(line) else { continue };
            let old = identity(rest);
            let (old_name, old_email, _) = old.unwrap_or(("", email, ""));
            let entry =
                self.entries.entry((old_email.to_ascii_lowercase(), old_name.to_ascii_lowercase())).or_default();
            if !name.is_empty() {
                entry.name = Some(name.to_owned());
            }
            if old.is_some() {
                entry.email = Some(email.to_owned());
            }
        }
    }

    pub fn resolve(&self, name: String, email: String) -> (String, String) {
        if self.entries.is_empty() {
            return (name, email);
        }
        let find = |name: &str| self.entries.get(&(email.to_ascii_lowercase(), name.to_ascii_lowercase()));
        match find(&name).or_else(|| find("")) {
            Some(entry) => (entry.name.clone().unwrap_or(name), entry.email.clone().unwrap_or(email)),
            None => (name, email),
        }
    }
}

/// Splits `name <email> rest`.
fn identity(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.split_once('<')?;
    let (email, rest) = rest.split_once('>')?;
    Some((name.trim(), email, rest))
}
