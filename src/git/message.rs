//! A commit's message, parted into its subject and its body.

/// Git takes the whole first paragraph for the subject. A list or a trailer with no blank line before it is body here.
pub(super) fn parts(message: &str) -> (String, &str) {
    let message = message.trim();
    let mut lines = message.split_inclusive('\n');
    let first = lines.next().unwrap_or("");
    let wrapped = lines.take_while(|line| !opens_the_body(line.trim()));
    let (subject, body) = message.split_at(first.len() + wrapped.map(str::len).sum::<usize>());
    (subject.lines().map(str::trim).collect::<Vec<_>>().join(" "), body.trim())
}

/// The subject, and the body too where a forge may tell of a pull request in it: in a merge or a squash.
pub(super) fn subject_and_merge_body(message: &str, is_merge: bool) -> (String, String) {
    let (subject, body) = parts(message);
    let merge_body = if is_merge || subject.ends_with(')') { body } else { "" };
    (subject, merge_body.to_owned())
}

fn opens_the_body(line: &str) -> bool {
    line.is_empty() || line.starts_with("- ") || line.starts_with("* ") || is_trailer(line)
}

/// Such as `Reviewed-by: …`.
pub fn is_trailer(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(key, _)| key.contains('-') && !key.contains(' '))
}
