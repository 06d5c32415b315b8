//! Recorded paths as text. They may come from another system, so the rules of this one do not apply.

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// One spelling for a path: forward slashes, a capital drive letter, composed accents, and no `.` or `..`.
pub fn normalize(path: &str) -> String {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let is_windows = has_drive(path) || path.starts_with(r"\\");
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(|c| c == '/' || (is_windows && c == '\\')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != ".." && !has_drive(last)) => drop(parts.pop()),
            ".." if is_absolute(path) => {}
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(r"\\") {
        "//"
    } else if path.starts_with('/') {
        "/"
    } else {
        ""
    };
    let mut joined = root.to_owned() + &parts.join("/");
    if has_drive(&joined) {
        joined[..1].make_ascii_uppercase();
    }
    if joined.is_ascii() || is_nfc(&joined) { joined } else { joined.nfc().collect() }
}

/// `path` as seen from `folder`, normalized.
pub fn resolve(folder: &str, path: &str) -> String {
    if is_absolute(path) || folder.is_empty() { normalize(path) } else { normalize(&format!("{folder}/{path}")) }
}

/// The part of a normalized path below a normalized folder: empty for the folder itself.
pub fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let (start, rest) = path.split_at_checked(folder.trim_end_matches('/').len())?;
    let is_same = folder.starts_with(start) || (has_drive(folder) && start.eq_ignore_ascii_case(folder));
    if !is_same || folder.is_empty() {
        return None;
    }
    if rest.is_empty() { Some("") } else { rest.strip_prefix('/') }
}

/// The last part of a normalized path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(path)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || has_drive(path)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_become_one() {
        for (folder, path, wanted) in [
            (r"c:\work\app", r"src\..\lib\a.rs", "C:/work/app/lib/a.rs"),
            ("/p", "./a//b/", "/p/a/b"),
            ("/p", "../../../etc", "/etc"),
            ("/p", r"odd\name", r"/p/odd\name"),
            ("/p", "/cafe\u{301}", "/café"),
            ("", "../a", "../a"),
        ] {
            assert_eq!(resolve(folder, path), wanted);
        }
    }

    #[test]
    fn a_sibling_with_a_longer_name_is_not_below() {
        assert_eq!(below("/p/a", "/p/a/b"), Some("b"));
        assert_eq!(below("/p/a", "/p/a-b"), None);
        assert_eq!(below("/", "/p"), Some("p"));
        assert_eq!(below("C:/Work", "C:/work/a"), Some("a"));
    }
}
