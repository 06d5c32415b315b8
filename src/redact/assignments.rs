//! Values that their name gives away: assignments, fields, query parameters and long flags.

use super::names::{Hint, hint};
use super::value::{Value, has_digit, is_generated, is_in_identifier};
use super::{Span, ends_with, is_one_of, run_end, run_start};

/// Follow a flag in prose, where a value would in a command.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "flag", "option", "argument", "parameter", "and", "or", "is", "to", "in", "for", "with", "was", "if", "the",
    "when",
];

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// `name=value` or `--name value`, where a bare word is a literal.
    Shell,
    /// `name: value`, where a bare word is a literal in YAML and a variable or type in code.
    Field,
    /// `name = value` or a sentence.
    Loose,
    /// `<name>value</name>`.
    Element,
}

/// Longer ones first.
const SEPARATORS: &[(&str, Syntax)] = &[
    (":=", Syntax::Loose),
    ("=>", Syntax::Loose),
    ("=", Syntax::Shell),
    (":**", Syntax::Field),
    (":", Syntax::Field),
    ("：", Syntax::Field),
    ("is:", Syntax::Loose),
    ("is ", Syntax::Loose),
    ("是", Syntax::Loose),
    ("为", Syntax::Loose),
];

struct Assignment<'a> {
    /// All the text ahead of the name.
    before: &'a [u8],
    name: &'a [u8],
    syntax: Syntax,
    value: Value<'a>,
}

pub(super) fn named_value(text: &[u8], stem: Span) -> Option<Span> {
    let in_name = |byte| is_in_identifier(byte) || byte == b'-';
    let span = run_start(text, stem.start, 64, in_name)..run_end(text, stem.end, 32, in_name);
    let (syntax, at) = separator(text, &span)?;
    let before = &text[..span.start];
    let name = &text[span.clone()];
    let is_test_result = name == b"PASS" && syntax == Syntax::Field;
    if is_test_result {
        return None;
    }
    let hint = hint(name, stem.start - span.start)?;
    let stops: &[u8] = match before.last() {
        _ if syntax == Syntax::Element => b"<",
        Some(b'?' | b'&' | b'#') => b"&#",
        Some(b';') => b";",
        _ => b"",
    };
    let assignment = Assignment { before, name, syntax, value: Value::at(text, at, stops)? };
    assignment.holds_secret(hint).then(|| assignment.value.span())
}

/// How the value is attached, and where it starts.
fn separator(text: &[u8], name: &Span) -> Option<(Syntax, usize)> {
    let skip_spaces = |at| run_end(text, at, 32, |byte| byte == b' ' || byte == b'\t');
    if text[..name.start].ends_with(b"<") && text[name.end..].starts_with(b">") {
        let closes =
            text[run_end(text, name.end, usize::MAX, |byte| byte != b'<' && byte != b'\n')..].starts_with(b"</");
        return closes.then_some((Syntax::Element, name.end + 1));
    }
    let closed = run_end(text, name.end, 3, |byte| b"\"'`\\]*".contains(&byte));
    let at = skip_spaces(closed);
    if text[name.start..].starts_with(b"--") && closed == name.end && at > closed && !text[at..].starts_with(b"=") {
        let word = &text[at..run_end(text, at, 16, |byte| byte.is_ascii_alphanumeric())];
        return (!text[at..].starts_with(b"-") && !is_one_of(word, PROSE)).then_some((Syntax::Shell, at));
    }
    let &(mark, syntax) = SEPARATORS.iter().find(|(mark, _)| text[at..].starts_with(mark.as_bytes()))?;
    let after = at + mark.len();
    let value = skip_spaces(after);
    match syntax {
        _ if matches!(text.get(after), Some(b'=' | b':')) => None,
        Syntax::Shell if at > closed || value > after => (at > closed).then_some((Syntax::Loose, value)),
        Syntax::Field => {
            let type_end = run_end(text, value, 32, |byte| is_in_identifier(byte) || b"&'<>[]|? ".contains(&byte));
            let is_annotated = text[..type_end].ends_with(b" ") && text[type_end..].starts_with(b"= ");
            Some(if is_annotated { (Syntax::Loose, type_end + 2) } else { (syntax, value) })
        }
        _ => Some((syntax, value)),
    }
}

impl Assignment<'_> {
    fn holds_secret(&self, hint: Hint) -> bool {
        let head = self.value.head;
        let is_code = if self.is_variable_or_flag() { self.value.is_call() } else { self.value.is_expression() };
        if is_code || self.value.is_placeholder() || head.eq_ignore_ascii_case(self.name) {
            return false;
        }
        let is_number = head.iter().all(|&byte| byte.is_ascii_digit() || b".,".contains(&byte));
        let is_unlike_a_word =
            head.len() >= 6 && (has_digit(head) || head.iter().any(|byte| b"!@#$%^+".contains(byte)));
        match hint {
            Hint::Faint => is_generated(head) && !self.is_hash_or_uuid(),
            _ if self.is_label(hint) => false,
            Hint::Password if is_number => head.len() >= 4,
            Hint::Password => is_unlike_a_word || self.is_literal(),
            Hint::Token if is_number => head.len() >= 12,
            Hint::Token => is_unlike_a_word || self.is_variable_or_flag() || self.is_literal() && head.len() >= 12,
        }
    }

    fn is_constant(&self) -> bool {
        self.name.is_ascii() && !self.name.iter().any(u8::is_ascii_lowercase)
    }

    fn is_keyword_argument(&self) -> bool {
        matches!(self.value.following().first(), Some(b',' | b')'))
    }

    /// `NAME=value` and `--name value`, where even `a.b` is a literal.
    fn is_variable_or_flag(&self) -> bool {
        self.syntax == Syntax::Shell
            && (self.is_constant() || self.name.starts_with(b"-"))
            && !self.is_keyword_argument()
    }

    /// Under a faint name these identify something, unless they are a setting or sign a URL.
    fn is_hash_or_uuid(&self) -> bool {
        let signs_url =
            self.syntax == Syntax::Shell && ["sig", "signature"].iter().any(|word| ends_with(self.name, word));
        !self.is_constant()
            && !signs_url
            && self.value.head.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-')
    }

    fn speaks_of_secrets(&self) -> bool {
        ["password", "secret", "token", "key"].iter().any(|word| self.value.mentions(word))
    }

    /// Text for people, such as a form's prompt, or a theme's colour.
    fn is_label(&self, hint: Hint) -> bool {
        let head = self.value.head;
        let is_phrase = head.contains(&b' ') && (hint == Hint::Token || self.speaks_of_secrets());
        let is_colour = hint == Hint::Token && head.starts_with(b"#");
        is_phrase || is_colour || !head.is_ascii() && !has_digit(head)
    }

    /// Whether a plain word here is the value itself, and not a variable, a type or prose.
    fn is_literal(&self) -> bool {
        let head = self.value.head;
        match self.syntax {
            _ if self.value.is_quoted() => true,
            Syntax::Element => true,
            Syntax::Shell => self.is_constant() || !self.is_keyword_argument(),
            _ if !self.fills_line() || head.contains(&b'_') || self.speaks_of_secrets() => false,
            Syntax::Field if head[0].is_ascii_lowercase() => true,
            Syntax::Field | Syntax::Loose => self.is_constant() || head.len() >= 20,
        }
    }

    /// As a setting does in YAML or INI.
    fn fills_line(&self) -> bool {
        let start = run_start(self.before, self.before.len(), 64, |byte| is_in_identifier(byte) || byte == b'.');
        let start = run_start(self.before, start, 64, |byte| b" \t-+".contains(&byte));
        matches!(self.before[..start], [] | [.., b'\n'])
            && matches!(self.value.following(), [] | [b'\n' | b'\r', ..] | [b' ', b'#', ..])
    }
}
