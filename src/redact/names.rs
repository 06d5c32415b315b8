//! What a variable's, field's or flag's name says about its value.

use super::{ends_with, is_one_of, run_start, starts_with};

/// Every secret name holds one of these.
#[rustfmt::skip]
const STEMS: &[&str] = &["pass", "pwd", "_pw", "_pat", "secret", "token", "key", "credential", "auth", "sig"];

/// Words for a password in other languages. Case is ignored only in ASCII, so other capitals are listed.
#[rustfmt::skip]
const FOREIGN_PASSWORDS: &[&str] = &[
    "密码", "密碼", "口令", "パスワード", "비밀번호", "пароль", "Пароль", "ПАРОЛЬ", "passwort", "kennwort", "mot de passe",
    "contraseña", "senha", "wachtwoord", "hasło", "şifre", "Şifre", "lösenord", "mật khẩu",
];
const FOREIGN_TOKENS: &[&str] = &["密钥", "密鑰", "金鑰", "令牌", "トークン", "토큰", "токен", "Токен"];

/// How much a name says about its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hint {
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
    ("pass", Hint::Token),
    ("pwd", Hint::Token),
    ("_pw", Hint::Token),
    ("_pat", Hint::Faint),
    ("token", Hint::Token),
    ("credentials", Hint::Token),
    ("credential", Hint::Token),
    ("key", Hint::Faint),
    ("auth", Hint::Faint),
    ("signature", Hint::Faint),
    ("sig", Hint::Faint),
];

/// Before "key", these make it a credential and not a map's key.
#[rustfmt::skip]
const KEY_KINDS: &[&str] = &[
    "api", "access", "secret", "private", "signing", "encryption", "master", "license", "auth", "account", "app",
    "client", "admin", "service", "role", "subscription", "shared",
];
/// After the word, these leave the name's meaning as it is.
const VARIANTS: &[&str] = &[
    "",
    "value",
    "base",
    "data",
    "prod",
    "production",
    "staging",
    "dev",
    "test",
    "live",
    "old",
    "new",
    "hex",
    "b",
    "default",
    "ro",
    "rw",
    "local",
];
/// After the word, these name something public about the secret.
const ATTRIBUTES: &[&str] = &["id", "ids", "name", "path", "file", "url", "uri", "arn", "ref", "fingerprint", "commit"];
/// Before the word, these say that nothing is secret.
const DISCLAIMERS: &[&str] = &["public", "pub", "publishable", "--no"];
/// Written in one word with "pass" or "pwd", these keep its meaning, which "by" in "bypass" does not.
const OWNERS: &[&str] = &["db", "ssh", "user", "admin", "require", "store", "key"];

/// The literals by which names are found.
pub(super) fn stems() -> impl Iterator<Item = &'static str> {
    [STEMS, FOREIGN_PASSWORDS, FOREIGN_TOKENS].into_iter().flatten().copied()
}

/// Whether a variable's name says that its value is secret.
pub(super) fn is_secret(name: &[u8]) -> bool {
    (0..name.len()).any(|stem| hint(name, stem).is_some_and(|hint| hint != Hint::Faint))
}

pub(super) fn ends_in_kind_of_key(text: &[u8]) -> bool {
    KEY_KINDS.iter().any(|kind| ends_with(text, kind))
}

/// `stem` is where one of the [`stems`] begins in the name.
pub(super) fn hint(name: &[u8], stem: usize) -> Option<Hint> {
    let passwords = FOREIGN_PASSWORDS.iter().map(|word| (*word, Hint::Password));
    let tokens = FOREIGN_TOKENS.iter().map(|word| (*word, Hint::Token));
    let mut words = passwords.chain(tokens).chain(WORDS.iter().copied());
    let (word, hint) = words.find(|(word, _)| starts_with(&name[stem..], word))?;
    let end = stem + word.len();
    let before = &name[..run_start(name, stem, 2, |byte| !byte.is_ascii_alphanumeric())];
    let follows = |words: &[&str]| words.iter().any(|word| ends_with(before, word));
    let later_words = || name[end..].split(|byte| !byte.is_ascii_alphabetic());

    let is_credential_key = word == "key" && ends_in_kind_of_key(before);
    let is_variable = stem > 0 && !name.iter().any(u8::is_ascii_lowercase);
    let ends_another_word = word.len() <= 4 && is_within_word(name, stem) && !is_credential_key && !follows(OWNERS);
    let is_public = follows(DISCLAIMERS) || later_words().any(|word| is_one_of(word, ATTRIBUTES));
    if ends_another_word || is_within_word(name, end) || is_public {
        return None;
    }
    Some(match hint {
        _ if !later_words().all(|word| is_one_of(word, VARIANTS)) => Hint::Faint,
        _ if is_credential_key => Hint::Token,
        // `SMTP_PASS` and `GITHUB_PAT` mean what `first_pass` and `name_pat` do not.
        _ if is_variable && ["pass", "pwd", "_pw"].contains(&word) => Hint::Password,
        _ if is_variable && word == "_pat" => Hint::Token,
        hint => hint,
    })
}

/// Between two letters, and not at a hump of `camelCase`.
fn is_within_word(name: &[u8], at: usize) -> bool {
    let (Some(left), Some(right)) = (name[..at].last(), name.get(at)) else { return false };
    left.is_ascii_alphabetic() && right.is_ascii_lowercase() || left.is_ascii_uppercase() && right.is_ascii_uppercase()
}
