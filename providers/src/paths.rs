//! Recorded paths as text. They may come from another system, so the rules of this one do not apply.

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// One spelling for a path: forward slashes, a capital drive letter, composed accents, and no `.` or `..`.
pub fn normalize(path: &str) -> String {
    if is_plain(path) { path.to_owned() } else { respelled(path) }
}

/// True of most paths: absolute, ASCII, and with no part that is empty or begins with a dot.
fn is_plain(path: &str) -> bool {
    let pairs = path.bytes().zip(path.bytes().skip(1));
    let has_odd_part =
        pairs.fold(false, |found, (first, second)| found | ((first == b'/') & matches!(second, b'/' | b'.')));
    path.starts_with('/') && !path.ends_with('/') && path.is_ascii() && !has_odd_part
}

fn respelled(path: &str) -> String {
    if let Some(share) = path.strip_prefix(r"\\?\UNC\") {
        return normalize(&format!(r"\\{share}"));
    }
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

/// The part of a normalized path below a normalized folder: empty for the folder itself. On a Windows drive, letter
/// case does not matter, nor whether it is seen from WSL.
pub fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() {
        return None;
    }
    let rest = match (on_drive(folder), on_drive(path)) {
        (Some((drive, folder)), Some((own_drive, path))) => {
            let folder = folder.trim_end_matches('/');
            let (start, rest) = path.split_at_checked(folder.len())?;
            let is_same = start.eq_ignore_ascii_case(folder)
                || !start.is_ascii() && start.to_lowercase() == folder.to_lowercase();
            if drive != own_drive || !is_same {
                return None;
            }
            rest
        }
        _ => {
            let folder = folder.trim_end_matches('/');
            path.strip_prefix(folder).or_else(|| in_distribution(path).strip_prefix(in_distribution(folder)))?
        }
    };
    if rest.is_empty() { Some("") } else { rest.strip_prefix('/') }
}

/// A normalized path of Windows as WSL sees it, or the reverse.
pub fn other_view(path: &str) -> Option<String> {
    match on_drive(path) {
        Some((drive, rest)) if has_drive(path) => Some(format!("/mnt/{drive}{rest}")),
        Some((drive, rest)) => Some(format!("{}:{rest}", drive.to_ascii_uppercase())),
        None => Some(in_distribution(path)).filter(|inside| *inside != path).map(str::to_owned),
    }
}

/// The drive's small letter and the rest, of `D:/app` or `/mnt/d/app`.
fn on_drive(path: &str) -> Option<(char, &str)> {
    match path.as_bytes() {
        [letter, ..] if has_drive(path) => Some((letter.to_ascii_lowercase().into(), &path[2..])),
        [b'/', b'm', b'n', b't', b'/', letter @ b'a'..=b'z', ..] if path.len() == 6 || path[6..].starts_with('/') => {
            Some(((*letter).into(), &path[6..]))
        }
        _ => None,
    }
}

/// `//wsl.localhost/Ubuntu/home/me` is `/home/me`. Any other path stays.
fn in_distribution(path: &str) -> &str {
    let shared = ["//wsl.localhost/", "//wsl$/"].iter().find_map(|share| path.strip_prefix(share));
    shared.and_then(|rest| Some(&rest[rest.find('/')?..])).unwrap_or(path)
}

/// The last part of a normalized path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(path)
}

/// The folders above a recorded path, nearest first, spelled as they are in it.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices(['/', '\\']).map(|(at, _)| &path[..at]).filter(|folder| !folder.is_empty())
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
    fn a_plain_path_needs_no_respelling() {
        let random = &mut fastrand::Rng::with_seed(4);
        for _ in 0..5_000 {
            let path: String =
                (0..random.usize(..8)).map(|_| ["/", "/a", ".", "c:", "\\", "e\u{301}"][random.usize(..6)]).collect();
            assert_eq!(normalize(&path), respelled(&path));
        }
    }

    #[test]
    fn a_sibling_with_a_longer_name_is_not_below() {
        assert_eq!(below("/p/a", "/p/a/b"), Some("b"));
        assert_eq!(below("/p/a", "/p/a-b"), None);
        assert_eq!(below("/", "/p"), Some("p"));
        assert_eq!(below("C:/Work", "C:/work/a"), Some("a"));
        assert_eq!(below("C:/Работа", "/mnt/c/работа/a"), Some("a"));
        assert_eq!(below("/mnt/c/work", "D:/work/a"), None);
        assert_eq!(below("/mnt/data", "/mnt/Data/a"), None);
        assert_eq!(below("/home/me", "//wsl$/Debian/home/me/a"), Some("a"));
    }
}
