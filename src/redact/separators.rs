//! How a value is attached to its name.

use super::value::{Value, is_in_identifier};
use super::{Span, ends_with, is_one_of, run_end, run_start, starts_with};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// `name=value` or `--name value`, where a bare word is a literal.
    Shell,
    /// `name: value`, where a bare word is a literal in YAML and a variable or type in code.
    Field,
    /// `name = value` or a sentence.
    Loose,
    /// `<name>value</name>`.
    Element,
    /// A form that only ever holds a literal, such as SQL's `PASSWORD 'value'`.
    Setting,
    /// A form that often holds something else, such as `f("name", "value")`. A plain word stays.
    Likely,
    /// Only a space, as in prose. The value must look generated.
    Adjacent,
}

/// Longer ones first.
const SEPARATORS: &[(&str, Syntax)] = &[
    (":=", Syntax::Loose),
    ("=>", Syntax::Loose),
    ("?=", Syntax::Loose),
    ("=", Syntax::Shell),
    (":**", Syntax::Field),
    (":", Syntax::Field),
    ("：", Syntax::Field),
    ("is:", Syntax::Loose),
    ("is ", Syntax::Loose),
    ("是", Syntax::Loose),
    ("为", Syntax::Loose),
    ("设为", Syntax::Loose),
    ("改为", Syntax::Loose),
    ("改成", Syntax::Loose),
];

/// Follow a flag in prose, where a value would in a command.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "flag", "option", "argument", "parameter", "and", "or", "is", "to", "in", "for", "with", "was", "if", "the",
    "when",
];
/// Come before `NAME value` in shells, servers' settings and clients' `config set`.
const SETTERS: &[&str] = &["set", "setx", "setenv", "-x", "-gx", "-ux", "-xg", "#define"];
/// Come before a default in code.
const FALLBACKS: &[&str] = &["||", "??", "?:", "or "];
/// Come between a name and its value in a command.
const VALUE_FLAGS: &[&str] = &["--body", "--value", "--secret-string", "-b"];

const MIN_CELL_BYTES: usize = 8;
const MAX_CELL_BYTES: usize = 512;

/// The syntax, and where the value starts.
type Attached = Option<(Syntax, usize)>;

/// A name in its text.
struct Name<'a> {
    text: &'a [u8],
    span: Span,
    /// Past the quotes and brackets that close it.
    closed: usize,
    /// Past the spaces after those.
    next: usize,
}

pub(super) fn find(text: &[u8], span: Span) -> Attached {
    if text[..span.start].ends_with(b"<") && text[span.end..].starts_with(b">") {
        let content_end = run_end(text, span.end, usize::MAX, |byte| byte != b'<' && byte != b'\n');
        return text[content_end..].starts_with(b"</").then_some((Syntax::Element, span.end + 1));
    }
    let closed = run_end(text, span.end, 8, |byte| b"\"'`\\]*".contains(&byte));
    let name = Name { text, span, closed, next: skip_spaces(text, closed) };
    if name.is_flag() && name.next > name.span.end && !name.rest().starts_with(b"=") && closed == name.span.end {
        return name.flag_argument();
    }
    name.marked()
        .or_else(|| name.paired())
        .or_else(|| name.listed())
        .or_else(|| name.tabled())
        .or_else(|| name.called())
        .or_else(|| name.defaulted())
        .or_else(|| name.spaced())
}

impl Name<'_> {
    fn is_flag(&self) -> bool {
        self.text[self.span.start..].starts_with(b"--")
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.next..]
    }

    /// `--name value`, perhaps on a continued line. After several spaces comes a help text's column.
    fn flag_argument(&self) -> Attached {
        let text = self.text;
        let is_continued = matches!(self.rest(), [b'\\', b'\n' | b'\r', ..]);
        let at = if is_continued { skip_blanks(text, self.next + 1) } else { self.next };
        let word = &text[at..run_end(text, at, 16, |byte| byte.is_ascii_alphanumeric())];
        if text[at..].starts_with(b"-") || is_one_of(word, PROSE) {
            return None;
        }
        let is_column = !is_continued && self.next - self.span.end > 1;
        Some((if is_column { Syntax::Likely } else { Syntax::Shell }, at))
    }

    /// After one of the `SEPARATORS`.
    fn marked(&self) -> Attached {
        let text = self.text;
        let &(mark, syntax) = SEPARATORS.iter().find(|(mark, _)| self.rest().starts_with(mark.as_bytes()))?;
        let after = self.next + mark.len();
        let value = skip_spaces(text, after);
        let is_spaced_before = self.next > self.closed;
        match (syntax, &text[value..]) {
            _ if matches!(text.get(after), Some(b'=' | b':')) => None,
            (Syntax::Field, [b'-', ..]) if value == after && text[..self.span.start].ends_with(b"${") => {
                Some((Syntax::Shell, value + 1))
            }
            (Syntax::Field, [b'|' | b'>', b'\n' | b'\r', ..] | [b'|' | b'>', b'-' | b'+', b'\n' | b'\r', ..]) => {
                Some((Syntax::Likely, skip_blanks(text, value + 2)))
            }
            (_, [b'\n' | b'\r', ..]) => self.on_next_line(value),
            (Syntax::Shell, _) if is_spaced_before => Some((Syntax::Loose, value)),
            (Syntax::Shell, _) if value > after => Some((Syntax::Adjacent, value)),
            (Syntax::Field, _) => {
                let type_end = run_end(text, value, 32, |byte| is_in_identifier(byte) || b"&'<>[]|? ".contains(&byte));
                let is_annotated = text[..type_end].ends_with(b" ") && text[type_end..].starts_with(b"= ");
                Some(if is_annotated { (Syntax::Loose, type_end + 2) } else { (syntax, value) })
            }
            _ => Some((syntax, value)),
        }
    }

    /// A formatter moves a long string to a line of its own. What else is there must not be the next setting.
    fn on_next_line(&self, line_end: usize) -> Attached {
        let at = skip_blanks(self.text, line_end);
        let value = Value::at(self.text, at, b"=:")?;
        match value.following() {
            [_, b':', ..] if value.is_quoted() => None,
            _ if value.is_quoted() => Some((Syntax::Likely, at)),
            [] | [b'\n' | b'\r', ..] => Some((Syntax::Adjacent, at)),
            _ => None,
        }
    }

    /// `name: NAME` and then `value: …`, in YAML, JSON, XML or HCL.
    fn paired(&self) -> Attached {
        let text = self.text;
        let label_end = run_start(text, self.span.start, 12, |byte| b"\"'\\:= ".contains(&byte));
        if !["name", "key"].iter().any(|label| ends_with(&text[..label_end], label)) {
            return None;
        }
        // A diff or a numbered listing puts its marks before the second line.
        let is_filler = |byte: u8| !byte.is_ascii_alphabetic() && !b"{}[]()<>".contains(&byte);
        let mut at = run_end(text, self.span.end, 64, is_filler);
        if text[..at].ends_with(b"\\") && text[at..].starts_with(b"n") {
            at = run_end(text, at + 1, 64, is_filler);
        }
        let label = ["value", "parametervalue"].into_iter().find(|label| starts_with(&text[at..], label))?;
        let mark = run_end(text, at + label.len(), 8, |byte| b"\"'\\ ".contains(&byte));
        matches!(text.get(mark), Some(b':' | b'=')).then(|| (Syntax::Setting, skip_spaces(text, mark + 1)))
    }

    /// `| NAME | value |`, where each fills its cell. A shorter word there is a type, such as `base64`.
    fn tabled(&self) -> Attached {
        let text = self.text;
        let opened = run_start(text, self.span.start, 40, |byte| b" `*".contains(&byte));
        if !text[..opened].ends_with(b"|") || !self.rest().starts_with(b"| ") {
            return None;
        }
        let at = skip_spaces(text, self.next + 1);
        let end = run_end(text, at, MAX_CELL_BYTES, |byte| !byte.is_ascii_whitespace());
        let fills_its_cell = text[skip_spaces(text, end)..].starts_with(b"|");
        (fills_its_cell && text[at..end].iter().filter(|byte| **byte != b'`').count() >= MIN_CELL_BYTES)
            .then_some((Syntax::Likely, at))
    }

    /// The next string in `["--name", "value"]` or `f("NAME", "value")`.
    fn listed(&self) -> Attached {
        let text = self.text;
        if self.closed == self.span.end || !self.rest().starts_with(b",") {
            return None;
        }
        let mut at = skip_blanks(text, self.next + 1);
        if text[at..].starts_with(b"default=") {
            at += "default=".len();
        }
        let value = Value::at(text, at, b"").filter(|value| value.is_quoted() && !value.head.starts_with(b"-"))?;
        let opening = run_start(text, self.span.start, 4, |byte| b"\"'\\".contains(&byte));
        let is_map_key = value.following().get(1) == Some(&b':');
        if self.is_flag() && !is_map_key {
            return Some((Syntax::Setting, at));
        }
        let is_variable = !text[self.span.clone()].iter().any(u8::is_ascii_lowercase);
        text[..opening].ends_with(b"(").then_some((if is_variable { Syntax::Likely } else { Syntax::Adjacent }, at))
    }

    /// `setPassword("value")` or `.password("value")`, where `hashPassword("value")` or `token("name")` would say little.
    fn called(&self) -> Attached {
        let is_setter =
            starts_with(&self.text[self.span.start..], "set") || self.text[..self.span.start].ends_with(b".");
        let at = self.span.end + 1;
        (is_setter && matches!(self.text[self.span.end..], [b'(', b'"' | b'\'', ..])).then_some((Syntax::Likely, at))
    }

    /// `env.NAME || "value"`.
    fn defaulted(&self) -> Attached {
        let text = self.text;
        let mark = skip_blanks(text, run_end(text, self.closed, 1, |byte| byte == b')'));
        let fallback = FALLBACKS.iter().find(|fallback| text[mark..].starts_with(fallback.as_bytes()))?;
        let at = skip_blanks(text, mark + fallback.len());
        let is_string = Value::at(text, at, b"")?.is_quoted() && text[at] != b'`';
        is_string.then_some((Syntax::Likely, at))
    }

    /// Only a space between: the words before the name say whether a value follows.
    fn spaced(&self) -> Attached {
        let text = self.text;
        if self.next == self.closed {
            return None;
        }
        if let Some(flag) = VALUE_FLAGS.iter().find(|flag| self.rest().starts_with(flag.as_bytes())) {
            let end = self.next + flag.len();
            return matches!(text.get(end), Some(b' ' | b'=')).then_some((Syntax::Setting, end + 1));
        }
        if self.closed > self.span.end {
            return None;
        }
        let name = &text[self.span.clone()];
        let start = run_start(text, self.span.start, 64, |byte| is_in_identifier(byte) || b".-".contains(&byte));
        let earlier = &text[start.saturating_sub(80)..start];
        let mut words = earlier.rsplit(|byte| b" \t\n\"'`".contains(byte)).filter(|word| !word.is_empty());
        let last = words.next().unwrap_or_default();
        let second_last = words.next().unwrap_or_default();
        let is_sql = self.rest().starts_with(b"'")
            && (name == b"PASSWORD"
                || is_one_of(name, &["password"])
                    && (is_one_of(last, &["with", "encrypted", "login"]) || is_one_of(second_last, &["user", "role"])));
        let is_dockerfile = last == b"ENV" && !name.iter().any(u8::is_ascii_lowercase);
        let is_netrc = name == b"password" && second_last == b"login";
        let is_option = name.starts_with(b"-") || name == b"requirepass";
        let syntax = if is_sql || is_dockerfile {
            Syntax::Setting
        } else if is_netrc || is_option || is_one_of(last, SETTERS) {
            Syntax::Likely
        } else {
            Syntax::Adjacent
        };
        Some((syntax, self.next))
    }
}

fn skip_spaces(text: &[u8], at: usize) -> usize {
    run_end(text, at, 32, |byte| byte == b' ' || byte == b'\t')
}

/// Also over line ends.
fn skip_blanks(text: &[u8], at: usize) -> usize {
    run_end(text, at, 64, |byte| byte.is_ascii_whitespace())
}
