//! Whether a diff wrote a line.

/// A line with fewer letters and digits, such as `}`, needs a neighbour to be sure of.
const MIN_TELLING_CHARS: usize = 6;
const NEIGHBOURS: usize = 3;

/// How sure it is that a diff added the line at `place`: 1 with a neighbour, far less alone.
pub(super) fn likeness(diff: &str, lines: &[&str], place: usize) -> Option<f64> {
    let signed = |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).map(str::trim).collect::<Vec<_>>();
    let added = signed('+');
    let removed = signed('-');
    let line = lines[place];
    let count = |among: &[&str]| among.iter().filter(|other| **other == line).count();
    let weight = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let telling_beside = |at: usize| {
        let before =
            added[..at].iter().rev().zip(lines[..place].iter().rev()).take(NEIGHBOURS).take_while(|(a, b)| a == b);
        let after = added[at + 1..].iter().zip(&lines[place + 1..]).take(NEIGHBOURS).take_while(|(a, b)| a == b);
        before.chain(after).map(|(text, _)| weight(text)).sum::<usize>()
    };
    // An edit can also replace a part of a line, and then its diff holds only that part.
    let holds_part =
        || added.iter().any(|part| weight(part) >= MIN_TELLING_CHARS && line.contains(part) && !lines.contains(part));
    let beside = (0..added.len())
        .filter(|at| added[*at] == line)
        .map(telling_beside)
        .max()
        .filter(|_| count(&added) > count(&removed));
    let is_telling = weight(line) >= MIN_TELLING_CHARS;
    let is_unique = count(lines) == 1;
    match beside {
        Some(beside) if (is_telling && is_unique) || beside >= MIN_TELLING_CHARS => Some(1.0),
        Some(_) if is_telling || (is_unique && weight(line) > 0) => Some(0.05),
        _ => holds_part().then_some(0.9),
    }
}
