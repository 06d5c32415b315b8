//! The Chinese for our own sentences inside an answer. The JSON, which models and programs read, stays in English.

use serde_json::Value;

use super::words::fill;

/// The fields whose texts may be ours.
const FIELDS: &[&str] = &["advice", "deadEnds", "decisions", "hint", "leftOff", "nextSteps", "warnings"];

/// Each `{}` stands for any text, and they keep their order.
const SENTENCES: &[(&str, &str)] = &[
    ("Approved plan: {}", "已批准的计划：{}"),
    ("{} did not fix: {}", "{} 未能解决：{}"),
    ("Fix: {}", "修复：{}"),
    ("Finish the last request: {}", "完成最后的请求：{}"),
    ("Get the person's answer: {}", "取得用户的答复：{}"),
    ("Run `{}` again; {} changed after the last test run", "重新运行 `{}`；上次测试之后改动了 {}"),
    ("Waiting for an answer to: {}", "等待回答：{}"),
    ("The last turn ended on an API error.", "最后一轮因 API 错误而中止。"),
    ("Still in mid-turn.", "这一轮仍在进行。"),
    ("Still in mid-turn during `{}`, whose result is unknown.", "这一轮仍在进行，正在执行 `{}`。"),
    ("Still in mid-turn, its last command being `{}`.", "这一轮仍在进行，最后一条命令是 `{}`。"),
    ("Stopped in mid-turn.", "这一轮中途停止。"),
    ("Stopped in mid-turn during `{}`, whose result is unknown.", "这一轮中途停止，当时正在执行 `{}`。"),
    ("Stopped in mid-turn, its last command being `{}`.", "这一轮中途停止，最后一条命令是 `{}`。"),
    ("Last said: {}", "最后的回复：{}"),
    ("Nothing happened in this window.", "这段时间没有任何活动。"),
    ("No session matches.", "没有符合条件的会话。"),
    ("No session was active in this window.", "这段时间没有活跃的会话。"),
    ("No session has all of those words.", "没有会话同时包含这些词。"),
    (
        "No earlier session matches; without `project`, only the working folder's project is looked at.",
        "没有符合条件的更早会话；未指定 `project` 时，只查找当前目录所属的项目。",
    ),
    (
        "No commit matches in the {} repositories of the projects that have sessions.",
        "在有会话记录的 {} 个仓库中，没有符合条件的提交。",
    ),
    (
        "No lesson matches; mode \"or\" needs only one of the words.",
        "没有符合条件的经验；mode 设为 \"or\" 时只需匹配其中一个词。",
    ),
    (
        "No session is known to have made this commit; it may be a hand commit.",
        "没有找到做出这次提交的会话；它可能是手动提交的。",
    ),
    ("No session is known to have written this line.", "没有找到写下这一行的会话。"),
    ("No session is known to have changed this file.", "没有找到改动这个文件的会话。"),
    ("No decision was found in this session.", "这个会话中没有找到决定。"),
    ("Nothing failed in this session.", "这个会话中没有出错。"),
    ("The person asked nothing in this session.", "这个会话中没有用户的请求。"),
    ("This session changed no file.", "这个会话没有改动文件。"),
    ("This session kept no todo list.", "这个会话没有待办列表。"),
    ("Looked in {}.", "已查找：{}。"),
    ("The newest activity is {} in {} ({}).", "最近的活动在 {}，项目 {}（{}）。"),
    (
        "There is no history there. --home DIR reads another home, and --demo shows a sample.",
        "这些位置没有历史记录。可用 --home DIR 读取其他主目录，或用 --demo 查看示例。",
    ),
    ("Could not read {}: {}", "无法读取 {}：{}"),
    ("Skipped {} damaged or oversized line in {}", "已跳过 {} 行损坏或过长的记录：{}"),
    ("Skipped {} damaged or oversized lines in {}", "已跳过 {} 行损坏或过长的记录：{}"),
    ("And {} more; `session-insight doctor` lists them.", "另有 {} 项，详见 `session-insight doctor`。"),
    (
        "Passed over records of an unknown kind; `session-insight doctor` lists them.",
        "已略过未知类型的记录，详见 `session-insight doctor`。",
    ),
    ("No history was found. --demo shows what the answers look like.", "没有找到历史记录。可用 --demo 查看示例。"),
    (
        "Some projects are hidden by --exclude or SESSION_INSIGHT_EXCLUDE, and are not counted here.",
        "部分项目已被 --exclude 或 SESSION_INSIGHT_EXCLUDE 隐藏，未计入此处。",
    ),
    (
        "No sessions here. If {} keeps them elsewhere, pass {} DIR; `setup` carries it into an agent's settings.",
        "这里没有会话。如果 {} 把会话存在别处，请加上 {} DIR；`setup` 会把它带入生成的配置。",
    ),
    (
        "Check the permissions of what could not be read; a database that is locked or damaged is named above.",
        "请检查无法读取的文件的权限；被锁定或已损坏的数据库已在上面列出。",
    ),
    (
        "Damaged lines are lost, usually to a crash or a full disk. The rest of each session is read.",
        "损坏的行无法恢复，通常由崩溃或磁盘写满造成。会话的其余部分已正常读取。",
    ),
    (
        "{} writes records that this version does not know. Update session-insight, or report the kinds.",
        "{} 写入了此版本无法识别的记录。请升级 session-insight，或反馈这些类型。",
    ),
    ("Not registered with {}: `{}` prints the settings.", "尚未在 {} 中注册：运行 `{}` 可获得配置。"),
    (
        "Claude Code deletes transcripts, and the notes in them, after {} days. To keep them, raise \
         \"cleanupPeriodDays\" in its settings.json, for example to 3650.",
        "Claude Code 会在 {} 天后删除会话记录及其中的笔记。如需保留，请调大其 settings.json 中的 \
         \"cleanupPeriodDays\"，例如设为 3650。",
    ),
];

/// Where one of our sentences is joined to the one before it.
const SEQUELS: &[&str] = &[" Last said: ", " Looked in ", " The newest activity is ", " There is no history there."];

pub fn translate(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(translate),
        Value::Object(members) => {
            for (key, member) in members {
                match member {
                    _ if !FIELDS.contains(&key.as_str()) => translate(member),
                    Value::Array(items) => items.iter_mut().for_each(translate_text),
                    _ => translate_text(member),
                }
            }
        }
        _ => {}
    }
}

/// A string, or the `text` of an entry.
fn translate_text(value: &mut Value) {
    let Some(Value::String(text)) = (if value.is_string() { Some(value) } else { value.get_mut("text") }) else {
        return;
    };
    let (mut translated, mut rest) = (String::new(), text.as_str());
    for sequel in SEQUELS {
        if let Some((first, at)) = rest.find(sequel).and_then(|at| Some((chinese(&rest[..at])?, at))) {
            translated += &first;
            rest = &rest[at + 1..];
        }
    }
    *text = translated + chinese(rest).as_deref().unwrap_or(rest);
}

fn chinese(sentence: &str) -> Option<String> {
    SENTENCES.iter().find_map(|(english, chinese)| Some(fill(chinese, &blanks(english, sentence)?)))
}

/// What stands for each `{}`, if the sentence has this pattern.
fn blanks<'s>(pattern: &str, sentence: &'s str) -> Option<Vec<&'s str>> {
    let Some((start, rest)) = pattern.split_once("{}") else { return (pattern == sentence).then(Vec::new) };
    let mut separators: Vec<&str> = rest.split("{}").collect();
    let mut rest = sentence.strip_prefix(start)?.strip_suffix(separators.pop()?)?;
    let mut found = Vec::new();
    for separator in separators {
        let blank;
        (blank, rest) = rest.split_once(separator)?;
        found.push(blank);
    }
    found.push(rest);
    Some(found)
}
