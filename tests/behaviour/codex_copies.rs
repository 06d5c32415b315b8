//! Codex: one thread in several files, copied history, and running totals of tokens.

use std::fs;

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Codex, DAY, Home, with};

const LATER: &str = "2026-03-10T10:00:00Z";

/// Turn ids sort among thread ids, as both begin with the time.
fn turn(number: u32) -> Value {
    json!({"type": "task_started", "turn_id": Codex::id(number)})
}

fn origin(home: &Home) -> Codex {
    let mut thread = Codex::new(home, 1, APP);
    thread.event(turn(2)).ask("Add the lexer").edit("lexer.py", "a", "b").say("Lexer added.");
    thread
}

/// The copy follows the new thread's header at once.
fn copy(from: &Codex, to: &mut Codex) {
    let header = fs::read_to_string(&to.path).unwrap().split_inclusive('\n').next().unwrap().to_owned();
    fs::write(&to.path, header).unwrap();
    for line in fs::read_to_string(&from.path).unwrap().lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        to.record(record["type"].as_str().unwrap(), record["payload"].clone());
    }
}

/// A running total and the last response's share, both in responses.
fn count(total: u64, last: u64) -> Value {
    let usage = |times: u64| json!({"input_tokens": 210 * times, "cached_input_tokens": 200 * times, "output_tokens": 4 * times});
    json!({"type": "token_count", "info": {"total_token_usage": usage(total), "last_token_usage": usage(last)}})
}

fn child_header() -> Value {
    json!({"cwd": APP, "source": {"subagent": {"thread_spawn": {"parent_thread_id": Codex::id(1)}}}})
}

#[test]
fn a_thread_is_one_session_compressed_archived_or_both() {
    let places: [&[(&str, bool)]; 5] = [
        &[("sessions/2026/03/10", true)],
        &[("archived_sessions", false)],
        &[("archived_sessions", true)],
        &[("sessions/2026/03/10", false), ("archived_sessions", false)],
        &[("sessions/2026/03/10", false), ("sessions/2026/03/10", true)],
    ];
    for files in places {
        let home = Home::new();
        let thread = origin(&home);
        let name = thread.path.file_name().unwrap().to_str().unwrap();
        let plain = fs::read(&thread.path).unwrap();
        fs::remove_file(&thread.path).unwrap();
        for (folder, is_compressed) in files {
            match is_compressed {
                true => home.write(format!(".codex/{folder}/{name}.zst"), zstd::encode_all(&*plain, 1).unwrap()),
                false => home.write(format!(".codex/{folder}/{name}"), &plain),
            };
        }
        assert_like(
            &home.json(&["report", DAY])["totals"],
            json!({"sessions": 1, "requests": 1, "tokens": responses(2)}),
        );
        assert_like(&home.json(&["search", "LEXER"]), json!({"matches": [{"sessionId": thread.id}]}));
    }
}

#[test]
fn a_fork_that_copies_history_counts_only_its_own_work() {
    for is_origin_gone in [false, true] {
        let home = Home::new();
        let origin = origin(&home);
        let mut fork = Codex::with_header(&home, 3, LATER, json!({"cwd": APP, "forked_from_id": origin.id}));
        copy(&origin, &mut fork);
        fork.event(turn(4)).ask("Add the parser").event(count(3, 1));
        if is_origin_gone {
            fs::remove_file(&origin.path).unwrap();
        }
        let wanted = json!({"forkedFrom": origin.id, "dedupedRequests": ["Add the parser"], "fileChangeGroups": [], "tokens": responses(1)});
        assert_like(&summary(&home, &fork.id), wanted);
    }
}

#[test]
fn a_fork_without_marks_or_turn_ids_is_found_by_comparison() {
    let home = Home::new();
    let mut origin = Codex::new(&home, 1, APP);
    origin.ask("Add the lexer").say("Lexer added.");
    let mut fork = Codex::with_header(&home, 3, LATER, json!({"cwd": APP}));
    copy(&origin, &mut fork);
    fork.ask("Add the parser").event(count(2, 1));
    origin.at("2026-03-10T11:00:00Z").ask("Document the lexer").say("Documented.");
    let wanted = json!({"forkedFrom": origin.id, "dedupedRequests": ["Add the parser"], "tokens": responses(1)});
    assert_like(&summary(&home, &fork.id), wanted);
}

#[test]
fn a_fork_that_inherits_nothing_counts_in_full() {
    let home = Home::new();
    let mut fork = Codex::with_header(&home, 3, LATER, json!({"cwd": APP, "forked_from_id": origin(&home).id}));
    fork.ask("Add the parser").run("ls", "", 0).say("Added.");
    assert_like(&summary(&home, &fork.id), json!({"dedupedRequests": ["Add the parser"], "tokens": responses(2)}));
}

#[test]
fn a_childs_opening_total_is_a_baseline() {
    let home = Home::new();
    let parent = origin(&home);
    let mut child = Codex::with_header(&home, 3, LATER, child_header());
    child.event(count(500, 0)).event(turn(4)).ask("Brief: check the lexer").event(count(501, 1));
    assert_like(&home.json(&["show", &parent.id]), json!({"subagents": [child.id], "tokens": responses(3)}));
    assert_eq!(requests(&home, &parent.id), ["Add the lexer"]);
    assert_eq!(listed(&home, &[]), [parent.id]);
}

#[test]
fn a_child_that_inherits_history_adds_only_its_own() {
    let home = Home::new();
    let parent = origin(&home);
    let mut child = Codex::with_header(&home, 3, LATER, with(child_header(), json!({"forked_from_id": parent.id})));
    copy(&parent, &mut child);
    child.event(json!({"type": "turn_aborted"})).event(turn(4)).ask("Brief: check the lexer").event(count(3, 1));
    assert_like(&summary(&home, &parent.id), json!({"toolStats": {"apply_patch": 1}, "tokens": responses(3)}));
}

#[test]
fn repeated_and_restarted_totals_count_each_response_once() {
    let home = Home::new();
    let mut thread = origin(&home);
    thread.event(count(2, 1)).event(json!({"type": "token_count", "info": null}));
    thread.record("session_meta", json!({"id": Codex::id(1), "cwd": APP})).ask("Go on").event(count(1, 1));
    let usage = count(1, 1)["info"]["last_token_usage"].take();
    thread.record("token_usage_record", json!({"thread_id": Codex::id(1), "response_id": "r", "usage": usage}));
    thread.event(count(2, 1));
    assert_like(&home.json(&["show", &thread.id]), json!({"forkedFrom": null, "tokens": responses(4)}));
}

#[test]
fn a_reverted_thread_is_one_session_and_its_changes_stay() {
    let home = Home::new();
    let first = origin(&home);
    let aside = first.path.with_extension("aside");
    fs::rename(&first.path, &aside).unwrap();
    let base = json!({"thread_id": first.id, "end_ordinal_exclusive": 2});
    let mut second = Codex::with_header(&home, 1, LATER, json!({"cwd": APP, "history_base": base}));
    second.event(turn(6)).ask("Add the parser instead").say("Parser added.");
    let name = format!("rollout-2026-03-10T10-00-00-{}_{}.jsonl", first.id, Codex::id(5));
    fs::rename(&second.path, second.path.with_file_name(name)).unwrap();
    fs::rename(aside, &first.path).unwrap();
    assert_eq!(listed(&home, &[]), [first.id.as_str()]);
    let wanted = json!({
        "forkedFrom": null, "dedupedRequests": ["Add the lexer", "Add the parser instead"], "tokens": responses(3),
        "fileChangeGroups": [{"modified": [{"file": "lexer.py"}]}],
    });
    assert_like(&summary(&home, &first.id), wanted);
}

#[test]
fn a_rolled_back_turn_undoes_nothing_on_disk() {
    let home = Home::new();
    let mut thread = origin(&home);
    thread.event(json!({"type": "thread_rolled_back", "num_turns": 1})).event(count(2, 0));
    assert_like(&summary(&home, &thread.id), json!({"fileChangeGroups": [{"modified": [{}]}], "tokens": responses(2)}));
}

#[test]
fn a_fork_that_refers_to_its_origin_starts_from_its_total() {
    let home = Home::new();
    let base = json!({"thread_id": origin(&home).id, "end_ordinal_exclusive": 12});
    let header = json!({"cwd": APP, "forked_from_id": Codex::id(1), "history_mode": "paginated", "history_base": base});
    let mut fork = Codex::with_header(&home, 3, LATER, header);
    fork.event(turn(4)).ask("Add the parser").event(count(3, 1));
    assert_like(&summary(&home, &fork.id), json!({"forkedFrom": Codex::id(1), "tokens": responses(1)}));
    assert_eq!(listed(&home, &[]), [Codex::id(1), fork.id]);
}
