//! `get_handoff`: what a fresh session needs to carry on.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED, solved_in_codex};
use crate::support::{Claude, Clock, Codex, DAY, Home, OpenCode, Ran, Repository, Server};

const LATER: &str = "2026-03-10T12:00:00Z";

#[test]
fn a_crashed_session_is_handed_over_across_its_compaction() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Bill by the hour").tool(
        "ExitPlanMode",
        json!({"plan": "# Hourly billing\n1. Add rates"}),
        "Approved.",
        false,
    );
    session.say("I'll use Decimal instead of float, because rounding must be exact.");
    session.ask("Always use uv, never pip.").todos(&[("Add rates", "completed"), ("Document rates", "pending")]);
    session.line(json!({"type": "system", "subtype": "compact_boundary", "parentUuid": null}));
    session.line(
        json!({"type": "user", "isCompactSummary": true, "message": {"role": "user", "content": "So far: zebra."}}),
    );
    session.ask("Make the tests pass").run("pytest", ASSERTION, 1).edit("rate.py", "3", "4");
    session.begin("Bash", json!({"command": "pytest"}));
    let handoff = home.json(&["handoff", "s"]);
    let wanted = json!({
        "session": {"status": "interrupted"}, "goal": "Bill by the hour", "lastRequest": "Make the tests pass",
        "plan": "…1. Add rates", "preferences": ["…use uv"], "openErrors": [{"message": "…test_rate"}],
        "tests": {"result": "failed", "editedSince": ["rate.py"]}, "files": [{"path": "rate.py", "state": null}],
        "resumeCommand": "…claude --resume s",
    });
    assert_like(&handoff, wanted);
    assert_mentions(&handoff["nextSteps"], &["Document rates"]);
    assert_mentions(&handoff["decisions"], &["Decimal instead of float"]);
    assert_mentions(&handoff["leftOff"], &["pytest"]);
    assert_lacks(handoff, &["zebra"]);
}

#[test]
fn files_and_commits_are_checked_against_the_repository_as_it_is_now() {
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    repository.commit("Before", Clock::at("2026-03-10T08:00:00Z").0);
    let mut session = Claude::new(&home, "s", &repository.folder);
    session.ask("Add three files").create("a.py", "x\n").create("b.py", "x\n").create("c.py", "x\n").say("Added.");
    repository.write("a.py", "x\n").commit("After", Clock::at(LATER).0);
    repository.write("b.py", "x\n");
    let mut handoff = Ran::of(home.command(&["handoff", "--json"]).current_dir(&repository.folder), "").json();
    handoff["files"].as_array_mut().unwrap().sort_by_key(|file| file["path"].to_string());
    let files = ["committed", "uncommitted", "missing"].map(|state| json!({"change": "created", "state": state}));
    assert_like(&handoff, json!({"files": files, "commitsSince": [{"message": "After"}]}));
}

#[test]
fn the_callers_own_session_is_never_handed_over() {
    let callers: [fn(&Home); 4] = [
        |home| {
            drop(Claude::new(home, "caller", APP).at(LATER).ask("Carry on").begin("mcp__past__get_handoff", json!({})))
        },
        |home| {
            drop(
                Claude::new(home, "caller", APP)
                    .at(LATER)
                    .ask("Carry on")
                    .begin("Bash", json!({"command": "session-insight handoff"})),
            )
        },
        |home| {
            let call = json!({"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": "text(await tools.mcp__past__get_handoff({}))"});
            Codex::new(home, 1, APP).at(LATER).ask("Carry on").item(call);
        },
        |home| {
            let call = json!({"type": "tool", "tool": "past_get_handoff", "state": {"status": "running", "input": {}}});
            OpenCode::new(home, "ses_1", APP).at(LATER).ask("Carry on").message("assistant", Value::Null, &[call]);
        },
    ];
    for caller in callers {
        let home = Home::new();
        Claude::new(&home, "before", APP).ask("Add the lexer").say("Added.");
        caller(&home);
        let handoff = Server::start(&home).call("get_handoff", json!({"project": APP}));
        assert_like(&handoff, json!({"session": {"sessionId": "before"}, "earlier": []}));
    }
}

#[test]
fn a_caller_that_names_itself_is_passed_over_before_its_call_is_written() {
    let home = Home::new();
    Claude::new(&home, "before", APP).ask("Add the lexer").say("Added.");
    let id = Codex::new(&home, 1, APP).at(LATER).ask("Carry on").id.clone();
    let call = json!({"name": "get_handoff", "arguments": {"project": APP}, "_meta": {"threadId": id}});
    let response = Server::start(&home).request("tools/call", call);
    assert_like(&response["result"], json!({"content": [{"text": "…\"goal\":\"Add the lexer\""}]}));
}

#[test]
fn a_project_gives_its_latest_session_and_those_before_it() {
    let home = Home::new();
    Claude::new(&home, "first", APP).ask("Add the lexer").todos(&[("Document the lexer", "pending")]).say("Added.");
    Codex::new(&home, 1, APP).at(LATER).ask("Add the parser").run("pytest", PASSED, 0).say("Added.");
    Claude::new(&home, "next-day", APP).at("2026-03-11T09:00:00Z").ask("Add a flag").say("Added.");
    Claude::new(&home, "elsewhere", "/nowhere/web").at("2026-03-12T09:00:00Z").ask("Add a page").say("Added.");
    let handoff = |flags: &[&str]| home.json(&[&["handoff", "--project", APP], flags].concat());
    assert_like(
        &handoff(&[]),
        json!({"goal": "Add a flag", "earlier": [{"title": "Add the parser"}, {"sessionId": "first"}]}),
    );
    assert_mentions(&handoff(&[])["earlier"][1]["openItems"], &["Document the lexer"]);
    for flags in [["--source", "codex"], ["--until", DAY]] {
        assert_like(
            &handoff(&flags),
            json!({"goal": "Add the parser", "resumeCommand": format!("…codex resume {}", Codex::id(1))}),
        );
    }
}

#[test]
fn what_was_tried_in_vain_is_handed_over() {
    let home = Home::new();
    let thread = solved_in_codex(&home, APP);
    assert_like(&home.json(&["handoff", &thread.id]), json!({"deadEnds": ["…paths.py"], "openErrors": []}));
}

#[test]
fn a_long_session_is_handed_over_within_the_default_budget() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask(&format!("Port the billing. {}", "详细说明。".repeat(900)));
    for number in 0..200 {
        session.create(&format!("src/billing/module_{number}.py"), "x");
    }
    session.todos(&[("Document rates", "pending")]).say(&"Ported. ".repeat(900));
    let handoff = Server::start(&home).call("get_handoff", json!({"session_id": "s"}));
    assert!(handoff.to_string().len() <= 6_000);
    assert_like(&handoff, json!({"goal": "…Port the billing", "nextSteps": ["…Document rates"], "omitted": {}}));
}

#[test]
fn an_earlier_session_that_once_called_us_is_still_handed_over() {
    let home = Home::new();
    Claude::new(&home, "before", APP).ask("Add the lexer").say("Added.");
    let mut session = Claude::new(&home, "s", APP);
    session.at(LATER).ask("Add the parser").tool("mcp__past__get_handoff", json!({}), "{}", false).say("Added.");
    assert_like(&home.json(&["handoff", "--project", APP]), json!({"goal": "Add the parser"}));
}

#[test]
fn a_preference_from_an_earlier_session_of_the_project_is_handed_over() {
    let home = Home::new();
    Codex::new(&home, 1, APP).ask("Always use pnpm, never npm.").say("Noted.");
    Codex::new(&home, 2, "/nowhere/web").ask("Always use yarn, never npm.").say("Noted.");
    Claude::new(&home, "s", APP).at(LATER).ask("Add the parser").say("Added.");
    assert_like(&home.json(&["handoff", "s"]), json!({"preferences": ["…pnpm"]}));
}

#[test]
fn our_own_sentences_are_in_chinese_for_a_person_but_not_in_json() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("按小时计费").tool("ExitPlanMode", json!({"plan": "加上费率"}), "Approved.", false);
    session.run("pytest", ASSERTION, 1).edit("rate.py", "3", "4").say("费率改好了。");
    session.begin("Bash", json!({"command": "pytest"}));
    let handoff = home.run(&["handoff", "s", "--full", "--lang", "zh"]).text();
    for wanted in
        ["当时正在执行 `pytest`。最后的回复：费率改好了。", "完成最后的请求：按小时计费", "修复：", "重新运行 `pytest`"]
    {
        assert!(handoff.contains(wanted), "{wanted}: {handoff}");
    }
    assert!(home.run(&["decisions", "s", "--lang", "zh"]).text().contains("已批准的计划：加上费率"));
    let hint = home.run(&["report", "2020-01-01", "--lang", "zh"]).stderr;
    assert!(hint.contains("没有任何活动。已查找：") && hint.contains("。最近的活动在"), "{hint}");
    let advice = home.run(&["doctor", "--lang", "zh"]).text();
    assert!(
        ["尚未在 Claude Code 中注册", "30 天后删除", "未找到"].iter().all(|text| advice.contains(text)),
        "{advice}"
    );
    assert!(home.json(&["handoff", "s", "--lang", "zh"])["leftOff"].as_str().unwrap().starts_with("Stopped"));
}

#[test]
fn a_transcript_that_sounds_like_us_is_not_translated() {
    let home = Home::new();
    let said = "Pinning the version did not fix: the build still fails.";
    Claude::new(&home, "s", APP).ask("Fix: the build").say(said);
    assert_mentions(home.run(&["handoff", "s", "--lang", "zh"]).text(), &[said, "Fix: the build"]);
}
