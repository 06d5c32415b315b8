//! Secrets that only their place gives away: the content of a secret file, the output of a command that prints one, the
//! answer to a question for one. Every event passes through here, so that no reader has to know.

use std::sync::LazyLock;

use providers::{Action, Call, Change, Diff, Event, Kind, Outcome, Text};
use regex::{Captures, Regex};
use serde_json::Value;

use super::files::{is_secret_file, may_name_secret_file};
use super::{MASK, names};
use crate::shell::{Effect, Script};

/// Commands whose whole output is a secret.
#[rustfmt::skip]
const PRINTERS: &[&str] = &[
    "gh auth token", "op read ", "pass show ", "gcloud auth print-", "gcloud secrets versions access",
    "aws ecr get-login-password", "security find-generic-password", "security find-internet-password",
];

const VIEWERS: &[&str] = &["grep", "rg", "jq", "yq", "awk", "cut", "base64", "xxd", "diff"];
const PATH_ARGUMENTS: &[&str] = &["path", "file_path", "filePath"];

static ASKS_FOR_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let asks = "(?:what(?:'s| is| are)|enter|provide|paste|give me|tell me) (?:the|your|an?)|what|which";
    let secret = "password|passphrase|passcode|token|secret|(?:api|access|secret) key";
    let english =
        format!(r"(?i-u)\b(?:{asks}) (?:[\w-]+ ){{0,2}}(?:{secret})(?: (?:for|of|to|should|do|does)\b|[?.:]|$)");
    pattern(&format!(
        "(?:{english})|(?:密码|密钥|令牌|口令)是(?:什么|多少)|请(?:输入|提供).{{0,12}}(?:密码|密钥|令牌|口令)"
    ))
});
static SETTING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^((?:[ \t0-9:]*|export )[A-Za-z_][A-Za-z0-9_]*=).+"));
/// The program, what it writes, and where.
static WRITES: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"'[^']*'|"(?:[^"\\]|\\.)*"|[^ \t\n'"<>|;&]+"#;
    let prints = format!(r"((?:echo|printf)(?: -[a-z]+)*)((?: +(?:{word}))+)( *(?:>>?|\| *(?:sudo )?tee(?: -a)?) *)");
    let edits = format!(r#"((?:sed|perl)(?: -[^ ]+| ''| "")+)( +(?:{word}))( +)"#);
    pattern(&format!(r"(?:{prints}|{edits})({word})"))
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// The event without its secret. `None` for nearly all, which have none of this kind.
pub fn withhold<'a>(event: &Event<'a>) -> Option<Event<'a>> {
    let kind = match &event.kind {
        Kind::Call(call) => Kind::Call(from_call(call)?),
        Kind::Answer { question, answer } if is_secret_answer(question, answer) => {
            Kind::Answer { question, answer: MASK }
        }
        _ => return None,
    };
    Some(Event { kind, ..*event })
}

/// Several words without a digit are a remark, such as "use the one in the vault".
fn is_secret_answer(question: &str, answer: &str) -> bool {
    let is_remark = answer.trim().contains(' ') && !answer.contains(|c: char| c.is_ascii_digit());
    !is_remark && ASKS_FOR_SECRET.is_match(question)
}

fn from_call<'a>(call: &Call<'a>) -> Option<Call<'a>> {
    let changes_secret = call.changes.iter().any(|change| is_secret_file(&change.path));
    let mut action = None;
    let output = match &call.action {
        Action::Shell { command, folder } => {
            if let Some(command) = without_written_content(command) {
                action = Some(Action::Shell { command: command.into(), folder: folder.clone() });
            }
            shell_output(command, call)
        }
        Action::Read { path } if call.outcome == Outcome::Succeeded && is_secret_file(path) => Some(MASK.to_owned()),
        // An editing tool says how it went, and then quotes the file.
        Action::Edit if changes_secret => call.output.get().lines().next().map(str::to_owned),
        Action::Question { arguments } if call.outcome == Outcome::Succeeded && ASKS_FOR_SECRET.is_match(arguments) => {
            Some(MASK.to_owned())
        }
        // Such as a search tool, or an MCP server for files.
        Action::Other { arguments }
            if PATH_ARGUMENTS.iter().any(|name| arguments.contains(name)) && may_name_secret_file(arguments) =>
        {
            let given = serde_json::from_str::<Value>(arguments).unwrap_or_default();
            let is_secret = PATH_ARGUMENTS.iter().filter_map(|name| given[name].as_str()).any(is_secret_file);
            if is_secret && ["content", "edits"].iter().any(|name| given.get(name).is_some()) {
                action = Some(Action::Other { arguments: MASK });
            }
            (is_secret && call.outcome == Outcome::Succeeded).then(|| MASK.to_owned())
        }
        _ => None,
    };
    if !changes_secret && action.is_none() && output.is_none() {
        return None;
    }
    let change = |change: &Change<'a>| {
        let diff = if is_secret_file(&change.path) { Diff::default() } else { change.diff.clone() };
        Change { diff, ..change.clone() }
    };
    Some(Call {
        action: action.unwrap_or_else(|| call.action.clone()),
        output: output.map_or_else(|| call.output.clone(), Text::plain),
        changes: call.changes.iter().map(change).collect(),
        ..call.clone()
    })
}

fn shell_output(command: &str, call: &Call) -> Option<String> {
    let has_ended_well = matches!(call.outcome, Outcome::Exited(0) | Outcome::Unknown);
    if has_ended_well && prints_secret(command) {
        return Some(MASK.to_owned());
    }
    if !names_secret_file(command) {
        return None;
    }
    let script = Script::parse(command);
    let is_read = |effect: &Effect| matches!(effect, Effect::Read(path) if is_secret_file(path));
    // A search names its file last; an earlier word may be its pattern.
    let is_searched = || {
        VIEWERS.iter().any(|viewer| script.runs_program(viewer))
            && command.split('|').next().and_then(|first| words(first.trim_end()).last()).is_some_and(is_secret_file)
    };
    let shows_content = script.only_looks() && script.effects().iter().any(is_read);
    if has_ended_well && (shows_content || !command.contains(['\n', ';', '&']) && is_searched()) {
        return Some(MASK.to_owned());
    }
    // The rest may be the output of tests, or say why the command failed.
    Some(SETTING.replace_all(&call.output.get(), format!("${{1}}{MASK}")).into_owned())
}

/// Whether the line is one command that prints a secret and nothing else.
fn prints_secret(command: &str) -> bool {
    let command = command.trim();
    let variable = ["printenv ", "echo $", "echo \"$"].iter().find_map(|start| command.strip_prefix(start));
    let prints = match variable.map(|name| name.trim_matches(['{', '}', '"'])) {
        Some(name) => !name.contains([' ', ':', '#']) && names::is_secret(name.as_bytes()),
        None => PRINTERS.iter().any(|printer| command.starts_with(printer)),
    };
    prints && !command.contains(['\n', '|', ';', '&'])
}

fn names_secret_file(command: &str) -> bool {
    may_name_secret_file(command) && command.lines().flat_map(words).any(is_secret_file)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '"', '\'', '<', '>', '|', ';', '&', '(', ')', '=']).filter(|word| word.len() > 3)
}

/// The command without what it writes into a secret file, if it writes any.
fn without_written_content(command: &str) -> Option<String> {
    if !names_secret_file(command) {
        return None;
    }
    let plain = without_here_documents(command);
    let hidden = WRITES.replace_all(&plain, |found: &Captures| {
        let parts: Vec<&str> = found.iter().flatten().map(|part| part.as_str()).collect();
        match parts[..] {
            [_, program, _, join, file] if words(file).any(is_secret_file) => format!("{program} '{MASK}'{join}{file}"),
            _ => parts[0].to_owned(),
        }
    });
    (hidden != command).then(|| hidden.into_owned())
}

fn without_here_documents(command: &str) -> String {
    let mut kept = String::new();
    let mut fence = None;
    for line in command.split_inclusive('\n') {
        match fence {
            Some(word) if line.trim() == word => fence = None,
            Some(_) => continue,
            None if (line.contains("cat ") || line.contains("tee ")) && words(line.trim_end()).any(is_secret_file) => {
                let opening = line.split_once("<<").map(|(_, rest)| rest.trim_start_matches(['-', ' ', '\'', '"']));
                fence = opening.and_then(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
                fence = fence.filter(|word| !word.is_empty());
            }
            None => {}
        }
        kept.push_str(line);
        if fence.is_some() {
            kept.extend([MASK, "\n"]);
        }
    }
    kept
}
