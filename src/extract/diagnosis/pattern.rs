//! Line patterns that need no compiling, so that a short-lived process can afford hundreds of them.
//!
//! A pattern matches a whole line, without the blanks around it.
//!
//! | Sign | Matches |
//! |---|---|
//! | `*` | anything, as little as possible |
//! | `%` | one or more characters without a blank, as many as possible |
//! | `?` | one character |
//! | `#` | a number |
//! | `+` | a number above zero |
//! | `@` | a run of capital letters |
//! | a space | one or more blanks |
//! | `{…}` | captures what it encloses |
//! | `$` in front | only a line that is not indented |
//! | ` \|\| ` | separates alternatives |

use std::sync::LazyLock;

use memchr::memmem::Finder;

const OR: &str = " || ";
const SIGNS: [char; 9] = ['*', '%', '?', '#', '+', '@', '{', '}', '$'];

/// Backtracking stops here, so a crafted line cannot stall it.
const MAX_STEPS: u32 = 4_000;

/// The captures of the first alternative that matches.
pub(super) fn captures<'a>(patterns: &str, line: &'a str) -> Option<Vec<&'a str>> {
    alternatives(patterns).find_map(|pattern| captures_of_one(pattern, line))
}

/// Splitting by a string would set up a searcher on every call, which costs more than most matches.
fn alternatives(patterns: &str) -> impl Iterator<Item = &str> {
    static SEPARATOR: LazyLock<Finder> = LazyLock::new(|| Finder::new(OR));
    let mut start = 0;
    let ends = SEPARATOR.find_iter(patterns.as_bytes()).chain([patterns.len()]);
    ends.map(move |end| &patterns[std::mem::replace(&mut start, end + OR.len())..end])
}

pub(super) fn matches(patterns: &str, line: &str) -> bool {
    captures(patterns, line).is_some()
}

fn captures_of_one<'a>(pattern: &str, line: &'a str) -> Option<Vec<&'a str>> {
    if pattern.starts_with('$') && line.starts_with([' ', '\t']) {
        return None;
    }
    let line = line.trim_ascii();
    // Nearly every try ends here.
    if pattern.bytes().next().is_some_and(|first| first.is_ascii_alphabetic() && line.bytes().next() != Some(first)) {
        return None;
    }
    let mut matcher = Matcher { line, marks: Vec::new(), steps_left: MAX_STEPS };
    let is_match = !line.is_empty() && matcher.accepts(pattern.trim_start_matches('$').as_bytes(), 0);
    if !is_match {
        return None;
    }
    Some(matcher.marks.chunks_exact(2).filter_map(|ends| line.get(ends[0]..ends[1])).collect())
}

/// One alternative, with a finder for the longest text that every matching line contains.
pub(super) struct Anchored {
    pattern: &'static str,
    pub anchor: Finder<'static>,
}

impl Anchored {
    pub fn all(patterns: &'static str) -> Vec<Anchored> {
        let anchored = |pattern: &'static str| {
            // A space may stand for a tab or for several blanks, but it makes a poor anchor either way.
            let pieces = pattern.split(SIGNS).flat_map(|piece| piece.split(' '));
            Anchored { pattern, anchor: Finder::new(pieces.max_by_key(|piece| piece.len()).unwrap_or("")) }
        };
        alternatives(patterns).map(anchored).collect()
    }

    pub fn captures<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        captures_of_one(self.pattern, line)
    }
}

struct Matcher<'a> {
    line: &'a str,
    /// Where each capture starts and ends.
    marks: Vec<usize>,
    steps_left: u32,
}

impl Matcher<'_> {
    /// Recurses once for each `*` or `%` of the pattern, never for the line.
    fn accepts(&mut self, mut pattern: &[u8], mut at: usize) -> bool {
        while let Some((&sign, rest_of_pattern)) = pattern.split_first() {
            let rest = &self.line.as_bytes()[at..];
            let run = |is_member: fn(&u8) -> bool| rest.iter().take_while(|byte| is_member(byte)).count();
            pattern = rest_of_pattern;
            let length = match sign {
                b'{' | b'}' => {
                    self.marks.push(at);
                    continue;
                }
                b'*' if pattern.iter().all(|&sign| sign == b'}') => {
                    at = self.line.len();
                    continue;
                }
                b'*' => return self.accepts_from_any(pattern, at..=self.line.len()),
                b'%' => {
                    let end_of_word = at + run(|byte| !byte.is_ascii_whitespace());
                    return self.accepts_from_any(pattern, (at + 1..=end_of_word).rev());
                }
                b'?' => self.line.get(at..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8),
                b'+' if rest.first() == Some(&b'0') => 0,
                b'#' | b'+' => run(u8::is_ascii_digit),
                b'@' => run(u8::is_ascii_uppercase),
                b' ' => run(u8::is_ascii_whitespace),
                _ => usize::from(rest.first() == Some(&sign)),
            };
            if length == 0 {
                return false;
            }
            at += length;
        }
        at == self.line.len()
    }

    fn accepts_from_any(&mut self, pattern: &[u8], starts: impl Iterator<Item = usize>) -> bool {
        let marks = self.marks.len();
        let next = pattern.iter().find(|sign| !matches!(sign, b'{' | b'}'));
        let literal = next.filter(|&&sign| sign != b' ' && !SIGNS.contains(&char::from(sign)));
        for at in starts {
            if literal.is_some_and(|byte| self.line.as_bytes().get(at) != Some(byte)) || !self.line.is_char_boundary(at)
            {
                continue;
            }
            let Some(steps_left) = self.steps_left.checked_sub(1) else { break };
            self.steps_left = steps_left;
            if self.accepts(pattern, at) {
                return true;
            }
            self.marks.truncate(marks);
        }
        false
    }
}
