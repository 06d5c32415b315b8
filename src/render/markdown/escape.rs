//! Foreign text in CommonMark and GitHub's Markdown: never HTML, a link, an image or a heading.
//!
//! Only what would really be markup gets a backslash. Code spans stay, and so do a message's lists, emphasis and
//! code blocks, since they can neither hide nor fetch anything.

use std::sync::LazyLock;

use regex::Regex;

use crate::render::foreign::one_line;

/// A code span, or an address that a renderer would turn into a link.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xi) `[^`]+`
        | (?: [a-z]+:// | www\. ) (?: [!-~&&[^`<>()\[\]"']]* [a-z0-9/] )?
        | [a-z0-9._+-]+ @ [a-z0-9_-]+ (?: \.[a-z0-9_-]+ )* \.[a-z]+"#,
    )
});
static LIST_MARKERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ \t]*(?:(?:[-+*]|[0-9]{1,9}[.)])[ \t]+)*"));
/// What opens a block at the start of a line: a heading, quote, bullet, rule, underline or a table's second row.
static BLOCK_OPENER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:#+(?:\s|$)|>|[-+*](?:\s|$)|[-=:|*_][-=:|*_\s]*$)"));
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,9})([.)](?:\s|$))"));
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^&#?[[:alnum:]]+;"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    Keep,
    Escape,
}

/// Text for any place in a line. Do not put `(` or `:` straight after it: that could finish a link.
pub fn inline(text: &str) -> String {
    escape_line(&one_line(text), Emphasis::Escape)
}

pub fn code(text: &str) -> String {
    let text = one_line(text);
    let ticks = "`".repeat(longest_tick_run(&text) + 1);
    match ticks.len() {
        _ if text.is_empty() => text,
        1 => format!("`{text}`"),
        _ => format!("{ticks} {text} {ticks}"),
    }
}

pub fn fenced(text: &str, language: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let fence = "`".repeat(longest_tick_run(text).max(2) + 1);
    let language: String = language.chars().take_while(char::is_ascii_alphanumeric).collect();
    format!("{fence}{language}\n{text}\n{fence}")
}

/// A whole message. Its code blocks are fenced afresh, so that one left open cannot swallow what follows.
pub fn message(text: &str) -> String {
    let mut written = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some((fence, language)) = opening_fence(line) {
            let is_closing =
                |line: &str| line.trim().starts_with(fence) && line.trim().chars().all(|c| fence.contains(c));
            let body: Vec<&str> = lines.by_ref().take_while(|line| !is_closing(line)).collect();
            written.push(fenced(&body.join("\n"), language));
        } else if line.starts_with('|') {
            // A table's cells would split code spans open. As a code block it stays readable.
            let mut rows = vec![line];
            rows.extend(std::iter::from_fn(|| lines.next_if(|row| row.starts_with('|'))));
            written.push(fenced(&rows.join("\n"), ""));
        } else {
            written.push(prose_line(line.trim_end()));
        }
    }
    written.join("\n")
}

fn prose_line(line: &str) -> String {
    // A heading would break the outline of the page that quotes it.
    if let Some(title) = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' ')) {
        return format!("**{}**", inline(title));
    }
    let is_rule = line.chars().all(|mark| "-*_=:| \t".contains(mark));
    let markers = if is_rule { None } else { LIST_MARKERS.find(line) }.map_or("", |found| found.as_str());
    markers.to_owned() + &escape_line(line[markers.len()..].trim_start(), Emphasis::Keep)
}

fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| "`~".contains(*mark))?;
    let language = line.trim_start_matches(mark);
    let fence = &line[..line.len() - language.len()];
    (fence.len() >= 3 && !language.contains('`')).then(|| (fence, language.trim()))
}

fn longest_tick_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

fn escape_line(line: &str, emphasis: Emphasis) -> String {
    let mut escaped = String::new();
    let mut done = 0;
    let push = |escaped: &mut String, piece: &str| {
        // Backticks that touch would form a longer run, which pairs differently.
        if escaped.ends_with('`') && piece.starts_with('`') {
            escaped.push(' ');
        }
        escaped.push_str(piece);
    };
    for literal in LITERAL.find_iter(line) {
        push(&mut escaped, &escape_marks(&line[done..literal.start()], emphasis));
        push(&mut escaped, &format!("`{}`", literal.as_str().trim_matches('`')));
        done = literal.end();
    }
    push(&mut escaped, &escape_marks(&line[done..], emphasis));
    if BLOCK_OPENER.is_match(&escaped) {
        escaped.insert(0, '\\');
    }
    NUMBERED.replace(&escaped, r"$1\$2").into_owned()
}

/// Whether an open bracket follows a word, as in `error[E0433`. A link's definition cannot begin so.
fn is_index(before: &str) -> bool {
    before.rsplit_once('[').is_some_and(|(word, _)| word.ends_with(char::is_alphanumeric))
}

fn escape_marks(text: &str, emphasis: Emphasis) -> String {
    let mut escaped = String::new();
    for (at, mark) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + mark.len_utf8()..];
        let is_markup = match mark {
            '`' => true,
            '\\' => !after.starts_with(|next: char| !next.is_ascii_punctuation()),
            '<' => !after.starts_with(' ') && !after.starts_with("= "),
            ']' => after.starts_with('(') || (after.starts_with(':') && !is_index(before)),
            '&' => ENTITY.is_match(&text[at..]),
            '~' => after.starts_with('~') || !before.ends_with(' '),
            '*' => emphasis == Emphasis::Escape && !(before.ends_with(' ') && after.starts_with(' ')),
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(mark);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::render::tests::random_text;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "a", "中", " ", " ", "    ", "\t", "\n", "\n", "\n\n", "`", "``", "```", "~", "~~~", "\\", "*", "**", "_", "#", "# ",
        "- ", "-", "1. ", ">", "<", "<b>", "<!--", "<div", "[", "]", "(", ")", "[a](b)", "![a](b)", "[a]: b", "[a]", ":",
        "===", "---", "|", "-|-", "&amp;", "http://a.b", "<http://a.b>", "a@b.c", "!",
    ];

    fn parse(markdown: &str) -> Vec<Event<'_>> {
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).collect()
    }

    #[test]
    fn ordinary_text_stays_as_it_is() {
        for text in
            ["tax_rate is 2 * 3", "a < b && c[0] <= d", "run `rm *_old <x>`", r"in ~/a and C:\dir", "#12 -v 1.5"]
        {
            assert_eq!(inline(text), text);
        }
        let reply = "**Done**:\n\n- one\n  1. two\n\n```rust\nlet a = b[0](c);\n```";
        assert_eq!(message(reply), reply);
    }

    #[test]
    fn a_heading_in_a_message_becomes_bold() {
        assert_eq!(message("## What changed\ntext"), "**What changed**\ntext");
    }

    #[test]
    fn addresses_become_code() {
        assert_eq!(
            inline("see https://a.example/b_c, www.a.example."),
            "see `https://a.example/b_c`, `www.a.example`."
        );
        assert_eq!(inline("ask dev@example.com"), "ask `dev@example.com`");
    }

    #[test]
    fn inline_text_renders_as_itself() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let text = random_text(&mut random, PIECES);
            let markdown = inline(&text);
            let mut shown = String::new();
            for event in parse(&markdown) {
                match event {
                    Event::Text(piece) | Event::Code(piece) => shown += &piece,
                    Event::Start(Tag::Paragraph) | Event::End(_) => {}
                    other => panic!("{other:?} in {markdown:?}"),
                }
            }
            let ignored = [' ', '\t', '\n', '`'];
            assert_eq!(shown.replace(ignored, ""), text.replace(ignored, ""), "{markdown:?}");
        }
    }

    #[test]
    fn a_message_has_no_live_markup_and_ends_where_it_ends() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let text = random_text(&mut random, PIECES);
            let page = format!("{}\n\n{}\n\n{}\n\n# next", message(&text), fenced(&text, ""), code(&text));
            let events = parse(&page);
            let is_live = |event: &&Event| {
                matches!(event, Event::Html(_) | Event::InlineHtml(_))
                    || matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. }))
            };
            assert_eq!(events.iter().filter(is_live).count(), 1, "{page:?}");
            assert_eq!(events[events.len() - 2], Event::Text("next".into()), "{page:?}");
        }
    }
}
