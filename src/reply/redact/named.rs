//! Values that their name gives away: assignments, fields, query parameters and long flags.

use super::value::{Value, has_digit, is_generated, is_in_identifier};
use super::{Span, ends_with, is_one_of, run_end, run_start, starts_with};

/// Every secret name holds one of these.
pub(super) const STEMS: &[&str] =
    &["pass", "pwd", "secret", "token", "key", "credential", "auth", "sig", "密码", "密钥", "令牌"];

/// How much a name says about its value.
#[derive(Clone, Copy, PartialEq)]
enum Hint {
    /// Any literal may be the secret: people choose these.
    Password,
    /// Also names harmless things, like a lexer's tokens, so a short plain word stays.
    Token,
    /// Only a value that looks generated is hidden.
    Faint,
}

const WORDS: &[(&str, Hint)] = &[
    ("password", Hint::Password),
    ("passwd", Hint::Password),
    ("passphrase", Hint::Password),
    ("passcode", Hint::Password),
    ("secret", Hint::Password),
    ("密码", Hint::Password),
    ("pass", Hint::Token),
    ("pwd", Hint::Token),
    ("token", Hint::Token),
    ("credentials", Hint::Token),
    ("credential", Hint::Token),
    ("密钥", Hint::Token),
    ("令牌", Hint::Token),
    ("key", Hint::Faint),
    ("auth", Hint::Faint),
    ("signature", Hint::Faint),
    ("sig", Hint::Faint),
];

/// Before "key", these make it a credential and not a map's key.
const KEY_KINDS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "signing",
    "encryption",
    "master",
    "license",
    "auth",
    "account",
    "app",
    "client",
    "admin",
    "service",
    "role",
    "subscription",
    "shared",
];
/// After the word, these leave the name's meaning as it is.
const VARIANTS: &[&str] =
    &["", "value", "base", "data", "prod", "production", "staging", "dev", "test", "live", "old", "new", "hex", "b"];
/// After the word, these name something public about the secret.
const ATTRIBUTES: &[&str] = &["id", "ids", "name", "path", "file", "url", "uri", "arn", "ref", "fingerprint", "commit"];
/// Follow a flag in prose, where a value would in a command.
const PROSE: &[&str] = &[
    "flag",
    "option",
    "argument",
    "parameter",
    "and",
    "or",
    "is",
    "to",
    "in",
    "for",
    "with",
    "was",
    "if",
    "the",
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

pub(super) fn assignment(text: &[u8], stem: Span) -> Option<Span> {
    let in_name = |byte| is_in_identifier(byte) || byte == b'-';
    let name = run_start(text, stem.start, 64, in_name)..run_end(text, stem.end, 32, in_name);
    let (syntax, at) = separator(text, &name)?;
    let hint = hint(text, &name, stem.start)?;
    let stops: &[u8] = match text[..name.start].last() {
        _ if syntax == Syntax::Element => b"<",
        Some(b'?' | b'&') => b"&#",
        Some(b';') => b";",
        _ => b"",
    };
    let value = Value::at(text, at, stops)?;
    let is_secret =
        !value.is_placeholder() && !value.is_expression() && is_literal_secret(text, name, hint, syntax, &value);
    is_secret.then(|| value.span())
}

fn hint(text: &[u8], name: &Span, stem: usize) -> Option<Hint> {
    let &(word, hint) = WORDS.iter().find(|(word, _)| starts_with(&text[stem..], word))?;
    let (before, after) = (&text[name.start..stem], text.get(stem + word.len()..name.end)?);
    let before = &before[..run_start(before, before.len(), 2, |byte| !byte.is_ascii_alphanumeric())];
    // "tokens" and "author" are other words; so are "bypass" and "monkey", but "dbpassword" and "apikey" are not.
    let continues = |left: u8, right: u8| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && (right.is_ascii_lowercase() || left.is_ascii_uppercase())
    };
    if after.first().is_some_and(|&next| continues(text[stem + word.len() - 1], next)) {
        return None;
    }
    let is_credential_key = word == "key" && KEY_KINDS.iter().any(|kind| ends_with(before, kind));
    let is_joined = stem > name.start && continues(text[stem - 1], text[stem]);
    let is_public = ["public", "pub", "publishable"].iter().any(|kind| ends_with(before, kind));
    let is_joined_noun =
        is_joined && word.len() <= 4 && !is_credential_key && !ends_with(before, "db") && !ends_with(before, "ssh");
    let is_test_result = &text[name.clone()] == b"PASS" && text.get(name.end) == Some(&b':');
    let mut rest = after.split(|byte| !byte.is_ascii_alphabetic());
    if is_joined_noun
        || is_public
        || is_test_result
        || is_one_of(before, &["--no"])
        || rest.clone().any(|word| is_one_of(word, ATTRIBUTES))
    {
        return None;
    }
    Some(match hint {
        _ if !rest.all(|word| is_one_of(word, VARIANTS)) => Hint::Faint,
        _ if is_credential_key => Hint::Token,
        hint => hint,
    })
}

/// How the value is attached, and where it starts.
fn separator(text: &[u8], name: &Span) -> Option<(Syntax, usize)> {
    let skip_spaces = |at| run_end(text, at, 32, |byte| byte == b' ' || byte == b'\t');
    if text[..name.start].ends_with(b"<") && text[name.end..].starts_with(b">") {
        let closes = text[run_end(text, name.end, 256, |byte| byte != b'<' && byte != b'\n')..].starts_with(b"</");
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

fn is_literal_secret(text: &[u8], name: Span, hint: Hint, syntax: Syntax, value: &Value) -> bool {
    let head = value.head;
    let is_constant = !text[name.clone()].iter().any(u8::is_ascii_lowercase) && text[name.start].is_ascii();
    if hint == Hint::Faint {
        let is_hash_or_uuid = head.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-');
        let is_signature = starts_with(&text[name.start..], "sig") || ends_with(&text[name], "signature");
        return is_generated(head) && (is_constant || !is_hash_or_uuid || is_signature && syntax == Syntax::Shell);
    }
    let names_itself = ["password", "secret", "token", "key", "密码"].iter().any(|word| value.mentions(word));
    let is_label =
        head.contains(&b' ') && (names_itself || hint == Hint::Token) || !head.is_ascii() && !has_digit(head);
    let is_number = head.iter().all(|&byte| byte.is_ascii_digit() || b".,".contains(&byte));
    if is_label
        || head.eq_ignore_ascii_case(&text[name.clone()])
        || is_number && head.len() < if hint == Hint::Password { 4 } else { 12 }
    {
        return false;
    }
    let is_mixed = head.len() >= 6 && (has_digit(head) || head.iter().any(|byte| b"!@#$%^+".contains(byte)));
    let is_plain_literal = match syntax {
        _ if value.is_quoted() => true,
        Syntax::Element => true,
        // Not a keyword argument.
        Syntax::Shell => is_constant || !matches!(value.following().first(), Some(b',' | b')')),
        Syntax::Field | Syntax::Loose => {
            is_config_line(text, &name, value)
                && !names_itself
                && (is_constant || head.len() >= 20 || syntax == Syntax::Field && head[0].is_ascii_lowercase())
        }
    };
    let is_explicit = is_constant && syntax == Syntax::Shell || text[name.start] == b'-';
    is_mixed || is_plain_literal && (hint == Hint::Password || is_explicit || head.len() >= 12)
}

/// The name and one word that is no `snake_case` variable fill a line, as in YAML or INI.
fn is_config_line(text: &[u8], name: &Span, value: &Value) -> bool {
    let line_start = run_start(text, name.start, 64, |byte| is_in_identifier(byte) || b".".contains(&byte));
    let line_start = run_start(text, line_start, 64, |byte| b" \t-+".contains(&byte));
    matches!(text[..line_start], [] | [.., b'\n'])
        && matches!(value.following(), [] | [b'\n' | b'\r', ..] | [b' ', b'#', ..])
        && !value.head.contains(&b'_')
}
