//! Text measured in terminal columns, where a Chinese character takes two.

use unicode_width::UnicodeWidthChar;

const TAB: &str = "    ";
const NEVER_STARTS_A_LINE: &str = "，。、；：！？）》」』”,.;:!?)";
const NEVER_ENDS_A_LINE: &str = "（《「『“(";

pub fn columns(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// At most `room` columns, ending in `…` if anything went.
pub fn cut(text: &str, room: usize) -> String {
    if columns(text) <= room {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|letter| {
        used += letter.width().unwrap_or(0);
        used < room
    });
    kept.chain((room > 0).then_some('…')).collect()
}

/// Keeps the text's own line breaks, and each line's indentation on the lines that it spills onto.
pub fn wrap(text: &str, room: Option<usize>) -> Vec<String> {
    let Some(room) = room else {
        return text.split('\n').map(str::to_owned).collect();
    };
    let mut wrapped = Vec::new();
    for line in text.replace('\t', TAB).split('\n') {
        let words = line.trim_start_matches(' ');
        let indent = " ".repeat((line.len() - words.len()).min(room / 2));
        let mut rest = words;
        loop {
            let (piece, after) = rest.split_at(line_end(rest, room - indent.len()));
            wrapped.push(format!("{indent}{}", piece.trim_end_matches(' ')));
            rest = after.trim_start_matches(' ');
            if rest.is_empty() {
                break;
            }
        }
    }
    wrapped
}

/// Breaks at a space or beside a wide character, so a path stays whole unless it is longer than the line.
fn line_end(text: &str, room: usize) -> usize {
    let is_wide = |letter: char| letter.width() == Some(2);
    let mut used = 0;
    let mut previous = None;
    let mut last_break = None;
    for (at, letter) in text.char_indices() {
        let may_break = |previous: char| {
            let is_glued = NEVER_STARTS_A_LINE.contains(letter) || NEVER_ENDS_A_LINE.contains(previous);
            letter == ' ' || (is_wide(previous) || is_wide(letter)) && !is_glued && letter.width() != Some(0)
        };
        if previous.is_some_and(may_break) {
            last_break = Some(at);
        }
        used += letter.width().unwrap_or(0);
        if used > room && at > 0 {
            return last_break.unwrap_or(at);
        }
        previous = Some(letter);
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::tests::random_text;

    const PIECES: &[&str] =
        &["a", "word", " ", "  ", "中", "文字", "，", "e\u{301}", "🙂", "src/very/long/path.rs", "-"];

    #[test]
    fn chinese_is_cut_between_characters() {
        assert_eq!(cut("修复登录", 8), "修复登录");
        assert_eq!(cut("修复登录", 7), "修复登…");
        assert_eq!(cut("修复登录", 6), "修复…");
    }

    #[test]
    fn lines_break_where_a_reader_expects() {
        assert_eq!(wrap("see src/tax.py now", Some(12)), ["see", "src/tax.py", "now"]);
        assert_eq!(wrap("修复登录，再测试", Some(8)), ["修复登", "录，再测", "试"]);
    }

    #[test]
    fn a_cut_is_the_longest_start_that_fits() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text = random_text(&mut random, PIECES);
            let room = random.usize(0..30);
            let short = cut(&text, room);
            assert!(columns(&short) <= room && text.starts_with(short.trim_end_matches('…')), "{text:?} in {room}");
            assert!(short == text || columns(&short) + 1 >= room, "{text:?} in {room}");
        }
    }

    #[test]
    fn wrapping_fits_and_loses_only_spaces() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let text = random_text(&mut random, PIECES);
            let room = random.usize(4..30);
            let lines = wrap(&text, Some(room));
            assert!(lines.iter().all(|line| columns(line) <= room), "{lines:?} in {room}");
            assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}
