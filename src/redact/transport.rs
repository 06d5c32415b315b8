//! Credentials on their way to a server: in URLs, HTTP headers and clients' flags.

use super::value::{Value, has_digit, is_generated, is_variable};
use super::{MASK, Span, ends_with, is_one_of, run_end, run_start, starts_with};

/// What follows these in a URL is the credential.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "hooks.zapier.com/hooks/catch/",
    "api.telegram.org/bot",
    "open.feishu.cn/open-apis/bot/v2/hook/",
    "open.larksuite.com/open-apis/bot/v2/hook/",
    "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=",
    "outlook.office.com/webhook/",
];

const SCHEMES: &[&str] = &["bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "oauth"];

#[derive(Clone, Copy)]
enum Argument {
    /// `-pSECRET`; after a space comes something else.
    Attached,
    Whole,
    /// Only after a space, as `-key` is another flag.
    Apart,
    /// `user:SECRET`.
    AfterColon,
    /// `name=SECRET`, and not a file's name.
    Cookies,
}

/// Flags that carry a secret only for certain programs.
const FLAGS: &[(&[&str], &str, Argument)] = &[
    (&["curl"], "-u", Argument::AfterColon),
    (&["curl"], "--user", Argument::AfterColon),
    (&["curl"], "--proxy-user", Argument::AfterColon),
    (&["curl"], "-b", Argument::Cookies),
    (&["http", "https", "xh"], "-a", Argument::AfterColon),
    (&["mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump"], "-p", Argument::Attached),
    (&["sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore", "twine"], "-p", Argument::Whole),
    (&["redis-cli", "valkey-cli"], "-a", Argument::Whole),
    (&["openssl"], "-k", Argument::Apart),
    (&["ssh-keygen"], "-N", Argument::Apart),
    (&["zip", "unzip", "sqlcmd"], "-P", Argument::Whole),
    (&["ldapsearch", "ldapadd", "ldapmodify"], "-w", Argument::Apart),
];

pub(super) fn url(text: &[u8], mark: Span) -> Option<Span> {
    let start = mark.end;
    if let Some(webhook) = WEBHOOKS.iter().find(|webhook| starts_with(&text[start..], webhook)) {
        let value = Value::at(text, start + webhook.len(), b"<>")?;
        return (value.head.len() >= 16 && !value.is_placeholder()).then(|| value.span());
    }
    let in_authority = |byte: u8| byte > b' ' && !b"/\"'`<>".contains(&byte);
    let mut end = run_end(text, start, 512, in_authority);
    let port = text[start..end].rsplit(|&byte| byte == b':').next().filter(|port| port.len() < end - start);
    let is_web = ["http", "https", "ws", "wss", "file"].iter().any(|scheme| ends_with(&text[..mark.start], scheme));
    // A password may hold a slash. On the web a path may hold an `@`, so there a port rules that out.
    let may_be_password = port.is_some_and(|port| !is_web || !port.iter().all(u8::is_ascii_digit) && is_plain(port));
    if may_be_password && !text[start..end].contains(&b'@') {
        end = run_end(text, end, 128, |byte| byte.is_ascii_alphanumeric() || b"/+=@-_!#%*~".contains(&byte));
    }
    let at_sign = start + text[start..end].iter().rposition(|&byte| byte == b'@')?;
    match text[start..at_sign].iter().position(|&byte| byte == b':').map(|colon| start + colon + 1) {
        Some(_) if text[..at_sign].ends_with(b":x-oauth-basic") => Some(start..at_sign),
        Some(password) => (!is_reference(&text[password..at_sign])).then_some(password..at_sign),
        None => is_generated(&text[start..at_sign]).then_some(start..at_sign),
    }
}

fn is_plain(word: &[u8]) -> bool {
    word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_+".contains(byte))
}

fn is_reference(password: &[u8]) -> bool {
    match password {
        [b'$', b'{' | b'(', ..] | [b'{', .., b'}'] | [b'%', b's' | b'v'] => true,
        [b'$', name @ ..] => is_variable(name),
        _ => password.iter().all(|byte| *byte == b'*'),
    }
}

/// Go's `user:password@tcp(host)`.
pub(super) fn data_source(text: &[u8], mark: Span) -> Option<Span> {
    let start = run_start(text, mark.start, 256, |byte| byte > b' ' && !b"\"'`".contains(&byte));
    let user = memchr::memmem::find(&text[start..mark.start], b"://").map_or(start, |scheme| start + scheme + 3);
    let password = user + text[user..mark.start].iter().position(|&byte| byte == b':')? + 1;
    (!is_reference(&text[password..mark.start])).then_some(password..mark.start)
}

pub(super) fn authorization(text: &[u8], name: Span) -> Option<Span> {
    let at = header_value(text, name.end)?;
    let word_end = run_end(text, at, 16, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let has_scheme = is_one_of(&text[at..word_end], SCHEMES) && text[word_end..].starts_with(b" ");
    let value = Value::at(text, if has_scheme { word_end + 1 } else { at }, b"")?;
    let is_word =
        value.head.iter().all(u8::is_ascii_lowercase) && value.head.len() < 12 && value.following().starts_with(b" ");
    let is_credential = if has_scheme { !is_word } else { value.head.len() >= 8 && has_digit(value.head) };
    (is_credential && !value.is_quoted() && !value.is_placeholder() && !value.is_expression()).then(|| value.span())
}

pub(super) fn bearer(text: &[u8], word: Span) -> Option<Span> {
    let value = Value::at(text, word.end, b"")?;
    let is_token = value.head.len() >= 12 && has_digit(value.head) && !value.is_quoted() && !value.mentions("://");
    (is_token && !value.is_placeholder() && !value.is_expression()).then(|| value.span())
}

pub(super) fn cookie(text: &[u8], name: Span) -> Option<Span> {
    let is_flag = text[..name.start].ends_with(b"--") && text[name.end..].starts_with(b" ");
    let start = if is_flag { skip_opening(text, name.end) } else { header_value(text, name.end)? };
    cookies(text, start)
}

/// All of `a=1; b=2`.
fn cookies(text: &[u8], start: usize) -> Option<Span> {
    let equals = run_end(text, start, 64, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if equals == start || !text[equals..].starts_with(b"=") {
        return None;
    }
    let first = Value::at(text, equals + 1, b"")
        .filter(|value| !value.is_placeholder() || text[equals + 1..].starts_with(MASK.as_bytes()))?;
    let mut end = first.span().end + usize::from(first.is_quoted() && first.following().starts_with(b"\""));
    while text[end..].starts_with(b"; ") {
        end = run_end(text, end + 2, usize::MAX, |byte| byte.is_ascii_graphic() && !b";\"'`\\".contains(&byte));
    }
    Some(start..end)
}

/// Where the value starts after a header's name, in HTTP, JSON or code.
fn header_value(text: &[u8], name_end: usize) -> Option<usize> {
    let mark = run_end(text, name_end, 4, |byte| b"\"'\\] ".contains(&byte));
    let is_argument = text[mark..].starts_with(b",") && mark > name_end;
    (is_argument || matches!(text.get(mark), Some(b':' | b'='))).then(|| skip_opening(text, mark + 1))
}

fn skip_opening(text: &[u8], at: usize) -> usize {
    run_end(text, at, 8, |byte| b" \t\"'`\\>".contains(&byte))
}

pub(super) fn short_flag(text: &[u8], hit: Span) -> Option<Span> {
    let start = run_start(text, hit.start + 1, 16, |byte| byte.is_ascii_graphic());
    FLAGS.iter().filter(|(_, flag, _)| text[start..].starts_with(flag.as_bytes())).find_map(
        |&(programs, flag, argument)| {
            let end = start + flag.len();
            let is_attached = !matches!(text.get(end)?, b' ' | b'=');
            if is_attached && flag.len() > 2 {
                return None;
            }
            let value = Value::at(text, end + usize::from(!is_attached), b"")?;
            let is_literal = !value.is_placeholder();
            if value.head.starts_with(b"-") || !is_run_by(text, start, programs) {
                return None;
            }
            match argument {
                Argument::Attached => (is_attached && is_literal).then(|| value.span()),
                Argument::Whole => is_literal.then(|| value.span()),
                Argument::Apart => (!is_attached && is_literal).then(|| value.span()),
                Argument::Cookies => cookies(text, skip_opening(text, end)),
                Argument::AfterColon => {
                    let colon = value.head.iter().position(|&byte| byte == b':')?;
                    let password = &value.head[colon + 1..];
                    let is_literal = !matches!(password.first(), None | Some(b'$' | b'<' | b'{' | b'['));
                    is_literal.then(|| value.span()).map(|span| span.start + colon + 1..span.end)
                }
            }
        },
    )
}

/// Whether one of the programs is named earlier in the same command.
fn is_run_by(text: &[u8], flag: usize, programs: &[&str]) -> bool {
    let earlier = &text[flag.saturating_sub(400)..flag];
    let ends_command = |pair: &[u8]| matches!(pair, b"&&" | b"| " | b"; ") || pair[1] == b'\n' && pair[0] != b'\\';
    let command = &earlier[earlier.windows(2).rposition(ends_command).map_or(0, |at| at + 2)..];
    let mut words = command.split(|byte| b" \t\n\"'`(".contains(byte)).rev().take(32);
    // After `sshpass … ssh`, `-p` is a port again.
    let program = words.find_map(|word| {
        let name = word.rsplit(|&byte| byte == b'/').next()?;
        (is_one_of(name, programs) || is_one_of(name, &["ssh", "scp"])).then_some(name)
    });
    program.is_some_and(|name| is_one_of(name, programs))
}
