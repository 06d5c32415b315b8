//! `--help` and argument errors in Chinese.

use serde_json::json;

use crate::expect::*;
use crate::sample;
use crate::support::{Home, Ran};

fn is_chinese(text: &str) -> bool {
    text.contains(|character| ('\u{4e00}'..='\u{9fff}').contains(&character))
}

/// The first line of each command's or flag's entry.
fn entries(help: &str) -> impl Iterator<Item = &str> {
    let listed = help.split("\n示例：").next().unwrap().lines();
    listed.filter(|line| line.starts_with("  ") && !line.starts_with("       "))
}

#[test]
fn every_heading_command_and_flag_is_explained_in_chinese() {
    let home = Home::new();
    let wide = |line: &[&str]| Ran::of(home.command(line).env("COLUMNS", "200"), "").text();
    let overview = wide(&["--help", "--lang", "zh"]);
    let commands = entries(&overview).filter_map(|entry| entry.split_whitespace().next());
    let commands: Vec<&str> = commands.filter(|name| !name.starts_with('-')).collect();
    assert!(commands.contains(&"report") && commands.contains(&"help"), "{overview}");
    let pages = commands.iter().map(|command| wide(&[command, "--lang=zh", "-h"]));
    for page in pages.chain([overview.clone()]) {
        let headings = page.lines().filter(|line| !line.is_empty() && !line.starts_with(' '));
        for line in headings.chain(entries(&page)) {
            assert!(is_chinese(line), "{line}\n\n{page}");
        }
    }
}

#[test]
fn help_follows_the_flag_wherever_it_stands_and_else_the_locale() {
    let home = Home::new();
    let in_locale = |line: &[&str]| Ran::of(home.command(line).env("LANG", "zh_CN.UTF-8"), "").text();
    let chinese = home.run(&["--lang", "zh", "list", "--help"]).text();
    assert!(is_chinese(&chinese));
    assert_eq!(home.run(&["help", "list", "--lang", "zh"]).text(), chinese);
    assert_eq!(in_locale(&["list", "--help"]), chinese);
    assert_eq!(in_locale(&["list", "--help", "--lang", "en"]), home.run(&["help", "list"]).text());
    assert!(!is_chinese(&home.run(&["list", "--help"]).text()));
}

#[test]
fn a_bad_argument_is_explained_in_either_language() {
    let home = sample::home();
    home.write("broken.json", "{");
    let cases: &[(&[&str], &str, &str)] = &[
        (&["reprot"], "similar subcommand", "是不是想输入 export、report？"),
        (&["help", "nothing"], "unrecognized subcommand", "没有 `nothing` 这个命令"),
        (&["list", "--sinse", "7d"], "The flags of `list` are", "无法识别参数 `--sinse`"),
        (&["search", "--zzz"], "-- --zzz", "请写成 `-- --zzz`"),
        (&["list", "--since"], "a value is required", "需要一个值"),
        (&["list", "--format", "pdf"], "possible values: text", "可选值：text"),
        (&["list", "--demo=yes"], "unexpected value", "不需要值"),
        (&["list", "--limit", "1", "--limit", "2"], "multiple times", "只能出现一次"),
        (&["report", "today", "--date", "today"], "cannot be used with", "同时使用"),
        (&["setup"], "were not provided", "缺少 <agent>"),
        (&["setup", "typewriter"], "expected one of claude", "应为 claude、"),
        (&["report", "someday"], "is not a time", "date：无法识别时间 \"someday\""),
        (&["report", "03/04/2026"], "ambiguous", "有歧义"),
        (&["report", "today", "--since", "7d"], "either date", "不能与 since"),
        (&["export", "--since", "2026-03-11", "--until", "2026-03-01"], "must be before", "必须早于"),
        (&["list", "--timezone", "Mars"], "not a zone", "无法识别时区"),
        (&["list", "--limit", "many"], "whole number", "不小于 1 的整数"),
        (&["list", "--max-bytes", "5"], "2000 to 36000", "2000 到 36000 之间"),
        (&["list", "--project", "[a"], "glob", "通配符模式有误"),
        (&["list", "--prices", "broken.json"], "not plain JSON", "不是标准的 JSON"),
        (&["search", "--regex", "("], "regex", "正则表达式有误"),
        (&["show"], "session_id is required", "缺少 session_id：会话 ID"),
        (&["show", "nobody"], "no session's id", "没有 ID 以 \"nobody\" 开头的会话"),
        (&["lessons", "--id", "none"], "no lesson", "没有 ID 为"),
        (&["trace"], "either file", "二者选一"),
        (&["recall", "--error-file", "absent.txt"], "cannot read absent.txt", "无法读取 absent.txt"),
    ];
    for (line, english, chinese) in cases {
        for (language, label, words) in [("en", "error: ", english), ("zh", "错误：", chinese)] {
            let ran = home.run(&[&["--lang", language], *line].concat());
            assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{line:?}");
            assert!(ran.stderr.starts_with(label) && ran.stderr.contains(words), "{line:?}: {}", ran.stderr);
        }
    }
}

#[test]
fn the_times_that_an_error_suggests_are_accepted() {
    let home = Home::new();
    let error = home.run(&["report", "someday", "--lang", "zh"]).stderr;
    let forms = error.split_once("可以写").unwrap().1.split_once('，').unwrap().0;
    for form in forms.split('、').chain(["上个工作日"]) {
        assert_eq!(home.run(&["report", form]).code, Some(0), "{form}");
    }
}

#[test]
fn programs_are_refused_in_english() {
    let home = Home::new();
    for format in ["--json", "--format=json"] {
        assert_mentions(home.run(&["list", "--limit", "many", "--lang", "zh", format]).stderr, &["error: limit"]);
    }
    let client = json!({"name": "any", "version": "1"});
    let opening = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let call = json!({"name": "list_sessions", "arguments": {"limit": "many"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": opening}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    ];
    let input: String = messages.iter().map(|message| format!("{message}\n")).collect();
    let replies = Ran::of(home.command(&["serve", "--lang", "zh"]).env("LANG", "zh_CN.UTF-8"), &input).text();
    assert_mentions(replies, &["limit: expected a whole number"]);
}
