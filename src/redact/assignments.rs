//! Values that their name gives away: assignments, fields, query parameters and long flags.

use super::names::{self, Hint};
use super::separators::{self, Syntax};
use super::value::{Value, has_digit, is_generated, is_in_identifier, switches};
use super::{Span, ends_with, run_end, run_start};

/// No service issues a token this short that is only small letters.
const MAX_WORD_BYTES: usize = 7;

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
    let before = &text[..span.start];
    let name = &text[span.clone()];
    let hint = names::hint(name, stem.start - span.start)?;
    let (syntax, at) = separators::find(text, span)?;
    let is_test_result = name == b"PASS" && matches!(syntax, Syntax::Field | Syntax::Adjacent);
    if is_test_result {
        return None;
    }
    let stops: &[u8] = match before.last() {
        _ if syntax == Syntax::Element => b"<",
        Some(b'?' | b'&' | b'#') => b"&#",
        Some(b';') => b";",
        _ => b"",
    };
    let assignment = Assignment { before, name, syntax, value: Value::at(text, at, stops)? };
    assignment.holds_secret(hint).then(|| assignment.value.span())
}

impl Assignment<'_> {
    fn holds_secret(&self, hint: Hint) -> bool {
        let head = self.value.head;
        let is_code = if self.is_variable_or_flag() { self.value.is_call() } else { self.value.is_expression() };
        if is_code || self.value.is_placeholder() || self.repeats_name() || is_measure(head) {
            return false;
        }
        let is_number = head.iter().all(|&byte| byte.is_ascii_digit() || b".,".contains(&byte));
        let is_unlike_a_word =
            head.len() >= 6 && (has_digit(head) || head.iter().any(|byte| b"!@#$%^+".contains(byte)));
        let is_short_word = head.len() <= MAX_WORD_BYTES && head.iter().all(u8::is_ascii_lowercase);
        match hint {
            _ if self.syntax == Syntax::Adjacent => {
                let is_assignment = head.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=');
                is_generated(head) && !is_assignment && (hint != Hint::Faint || self.follows_kind_of_key())
            }
            Hint::Faint | Hint::Token if self.is_variable_in_code() => false,
            Hint::Faint => is_generated(head) && (self.follows_kind_of_key() || !self.is_hash_or_uuid()),
            _ if self.is_label(hint) => false,
            Hint::Password if is_number => head.len() >= 4,
            Hint::Password => is_unlike_a_word || self.is_literal(),
            Hint::Token if is_number => head.len() >= 12,
            Hint::Token if is_short_word => false,
            Hint::Token => is_unlike_a_word || self.is_variable_or_flag() || self.is_literal() && head.len() >= 12,
        }
    }

    /// `password=password`, or the key of a setting, as in `STORAGE_API_KEY = "app.apiKey"`.
    fn repeats_name(&self) -> bool {
        let head = self.value.head;
        let letters = |text: &[u8]| -> Vec<u8> {
            text.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_lowercase).collect()
        };
        match head.iter().rposition(|byte| b".:".contains(byte)) {
            Some(dot) if !has_digit(head) && head.len() - dot > 3 => {
                letters(self.name).ends_with(&letters(&head[dot..]))
            }
            _ => head.eq_ignore_ascii_case(self.name),
        }
    }

    /// Such as `{ privateKey: ed25519Seed, … }`.
    fn is_variable_in_code(&self) -> bool {
        let head = self.value.head;
        let is_name = head[0].is_ascii_lowercase() && head.iter().all(u8::is_ascii_alphanumeric) && switches(head) <= 2;
        let is_camel_case =
            is_name && head.windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase());
        self.syntax == Syntax::Field && !self.value.is_quoted() && self.is_keyword_argument() && is_camel_case
    }

    /// A name of two words, such as "API key".
    fn follows_kind_of_key(&self) -> bool {
        self.name.eq_ignore_ascii_case(b"key") && self.before.strip_suffix(b" ").is_some_and(names::ends_in_kind_of_key)
    }

    fn is_constant(&self) -> bool {
        self.name.is_ascii() && !self.name.iter().any(u8::is_ascii_lowercase)
    }

    fn is_keyword_argument(&self) -> bool {
        matches!(self.value.following().first(), Some(b',' | b')'))
    }

    /// `NAME=value` and `--name value`, where even `a.b` is a literal.
    fn is_variable_or_flag(&self) -> bool {
        matches!(self.syntax, Syntax::Shell | Syntax::Setting)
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
        let is_translation = !head.is_ascii() && !has_digit(head) && !self.is_variable_or_flag();
        is_phrase || is_colour || is_translation
    }

    /// Whether a plain word here is the value itself, and not a variable, a type or prose.
    fn is_literal(&self) -> bool {
        let head = self.value.head;
        match self.syntax {
            Syntax::Likely => self.is_constant() && self.value.is_quoted() && !head.contains(&b' '),
            Syntax::Adjacent => false,
            _ if self.value.is_quoted() => true,
            Syntax::Element | Syntax::Setting => true,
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
        let line = &self.before[..start];
        // Readers number the lines that they show, as `12→`, `12:` or `12` and a tab.
        let line = ["→", ":", "|"].iter().find_map(|mark| line.strip_suffix(mark.as_bytes())).unwrap_or(line);
        let number = run_start(line, line.len(), 8, |byte| byte.is_ascii_digit());
        let start = if number < line.len() { run_start(line, number, 8, |byte| byte == b' ') } else { start };
        matches!(self.before[..start], [] | [.., b'\n'])
            && matches!(self.value.following(), [] | [b'\n' | b'\r', ..] | [b' ', b'#', ..])
    }
}

/// Such as `64-byte`, or the version `^9.0.0`.
fn is_measure(value: &[u8]) -> bool {
    if let [b'^' | b'~', version @ ..] = value {
        return version.contains(&b'.') && version.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    }
    let digits = run_end(value, 0, 4, |byte| byte.is_ascii_digit());
    let unit = value[digits..].strip_prefix(b"-").unwrap_or(&value[digits..]);
    digits > 0 && super::is_one_of(unit, &["byte", "bytes", "bit", "bits", "char", "chars", "character", "digit"])
}
