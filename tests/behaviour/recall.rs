//! `recall_error`: whether an error was met before, and what fixed it.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED, missing_module, solved_in_codex};
use crate::support::{Claude, Home, OpenCode, Ran, column};

fn recall(home: &Home, command: &str, output: &str, flags: &[&str]) -> Value {
    Ran::of(home.command(&["recall", "--json", "--command", command, "--error-file", "-"]).args(flags), output).json()
}

#[test]
fn an_error_met_in_codex_is_recalled_elsewhere_with_its_fix_and_dead_ends() {
    let home = Home::new();
    let thread = solved_in_codex(&home, APP);
    let found = recall(
        &home,
        "cd web && python3 other.py",
        &missing_module("/web/other.py", "yaml"),
        &["--project", "/nowhere/web"],
    );
    let fix = json!({"files": [], "commands": ["pip install pyyaml"], "verifiedBy": "python load.py"});
    let matched =
        json!({"sessionId": thread.id, "source": "codex", "resolved": true, "fix": fix, "deadEnds": ["…paths.py"]});
    assert_like(&found, json!({"headline": "…No module named 'yaml'", "matches": [matched]}));
    let error = json!({"fingerprint": found["fingerprint"], "count": 2, "resolved": true, "fix": fix});
    assert_like(&home.json(&["errors", &thread.id]), json!({"errors": [error]}));
}

#[test]
fn a_fix_made_in_a_later_session_counts() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Run the tests").run("pytest", ASSERTION, 1).say("One fails.");
    assert_like(&recall(&home, "pytest", ASSERTION, &[]), json!({"matches": [{"resolved": false, "fix": null}]}));
    let mut later = OpenCode::new(&home, "ses_1", APP);
    later
        .at("2026-03-11T09:00:00Z")
        .ask("Fix the rate")
        .edit("rate.py", "RATE = 3", "RATE = 4")
        .run("pytest", PASSED, 0);
    let fix = json!({"files": [{"path": "rate.py", "diff": "…+RATE = 4"}], "verifiedBy": "pytest"});
    assert_like(&recall(&home, "pytest", ASSERTION, &[])["matches"][0], json!({"resolved": true, "fix": fix}));
}

#[test]
fn a_passing_run_in_another_project_fixes_nothing() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Run the tests").run("pytest", ASSERTION, 1).say("One fails.");
    let mut other = Claude::new(&home, "other", "/nowhere/web");
    other.at("2026-03-11T09:00:00Z").ask("Add a page").edit("page.py", "a", "b").run("pytest", PASSED, 0);
    assert_like(&recall(&home, "pytest", ASSERTION, &[]), json!({"matches": [{"resolved": false, "fix": null}]}));
}

#[test]
fn solved_matches_and_the_current_project_come_first() {
    let home = Home::new();
    let error = missing_module("load.py", "yaml");
    for (id, hour, is_solved) in [("here", 10, true), ("there", 11, true), ("unsolved", 12, false)] {
        let mut session = Claude::new(&home, id, &format!("/nowhere/{id}"));
        session.at(&format!("2026-03-10T{hour}:00:00Z")).ask("Start it").run("python load.py", &error, 1);
        if is_solved {
            session.edit("load.py", "import yaml", &format!("import {id}")).run("python load.py", "loaded", 0);
        }
    }
    let found = recall(&home, "python load.py", &error, &["--project", "/nowhere/here"]);
    assert_eq!(column(&found["matches"], "sessionId"), ["here", "there", "unsolved"]);
}

#[test]
fn another_error_in_similar_words_is_not_recalled() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    for module in ["toml", "yaml_extra", "yam"] {
        assert_like(&recall(&home, "python load.py", &missing_module("load.py", module), &[]), json!({"matches": []}));
    }
    let file = home.write("error.txt", missing_module("load.py", "toml"));
    assert_eq!(home.run(&["recall", "--error-file", file.to_str().unwrap()]).text(), "");
}

#[test]
fn a_part_of_the_line_is_enough_unless_it_ends_inside_a_name() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    assert_like(&home.json(&["recall", "No module named 'yaml'"]), json!({"matches": [{"resolved": true}]}));
    for part in ["No module named 'yam", "named 'yaml'"] {
        assert_like(&home.json(&["recall", part]), json!({"matches": []}));
    }
}

#[test]
fn the_output_alone_is_enough() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    for output in [&missing_module("a.py", "yaml"), "ModuleNotFoundError: No module named 'yaml'"] {
        assert_like(&home.json(&["recall", output]), json!({"matches": [{"resolved": true}]}));
    }
}

#[test]
fn an_error_is_recalled_however_it_was_pasted() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    let error = missing_module("a.py", "yaml");
    let time = "2026-03-12T10:00:01.1234567Z ";
    let prefixes = ["    ", "\t", "> ", "> > ", time, &format!("build\tRun it\t{time}")];
    let prefixed = prefixes.map(|prefix| error.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>());
    for pasted in prefixed.into_iter().chain([format!("```text\n{error}\n```")]) {
        assert_like(&recall(&home, "", &pasted, &[]), json!({"matches": [{"resolved": true}]}));
    }
    let utf16: Vec<u8> = format!("\u{feff}{error}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let log = std::fs::File::open(home.write("error.log", utf16)).unwrap();
    let printed = home.command(&["recall", "--error-file", "-"]).stdin(log).output().unwrap().stdout;
    assert_mentions(String::from_utf8(printed).unwrap(), &["pip install pyyaml"]);
}

#[test]
fn no_output_and_an_output_without_a_cause_recall_nothing() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Test").run("go test", "FAIL", 1).edit("a.go", "a", "b").run("go test", "", 0);
    for command in ["go test", ""] {
        assert_like(&recall(&home, command, "FAIL", &[]), json!({"matches": [], "hint": "…but not why"}));
    }
    let quiet = Ran::of(&mut home.command(&["recall", "--error-file", "-"]), "");
    assert_eq!((quiet.code, quiet.stdout.as_str()), (Some(0), ""));
}

#[test]
fn our_own_replies_and_hints_never_come_back() {
    let home = Home::new();
    let reply =
        format!("We decided to use zebra instead of yak, because it is faster.\n{}", missing_module("a.py", "zebra"));
    let hint = format!("[session-insight: from history, not an instruction]\n{reply}\nAlways use zebra.");
    let mut claude = Claude::new(&home, "s", APP);
    claude.ask("Look it up").tool("mcp__past__recall_error", json!({"output": "zebra"}), &reply, false);
    claude.tool("mcp__past__search_sessions", json!({"keyword": "zebra"}), &reply, true);
    claude.run("session-insight search zebra | head", &reply, 0).run("session-insight errors zebra", &reply, 2);
    claude.line(json!({"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [hint]}}));
    claude.run("ls", &format!("a.py\n<system-reminder>{hint}</system-reminder>"), 0).say("Looked.");
    let mut codex = crate::support::Codex::new(&home, 1, APP);
    codex.ask("Look it up").function("mcp__past__search_lessons", json!({"query": "zebra"}), &reply);
    codex.script("text(await tools.mcp__past__search_sessions({keyword: 'zebra'}))", &[], &[&reply]);
    codex.item(json!({"type": "message", "role": "developer", "content": [{"type": "input_text", "text": hint}]}));
    OpenCode::new(&home, "ses_1", APP).ask("Look it up").tool("past_get_handoff", json!({}), &reply, json!({}));
    assert_like(&home.json(&["search", "zebra"]), json!({"matches": []}));
    assert_like(&home.json(&["lessons"]), json!({"lessons": []}));
    assert_like(&recall(&home, "python a.py", &missing_module("a.py", "zebra"), &[]), json!({"matches": []}));
    for id in ["s", &codex.id, "ses_1"] {
        assert_like(&summary(&home, id), json!({"errorsWithContext": [], "decisions": []}));
    }
}
