//! Long answers: whole JSON within the budget, and a way to get the rest.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::missing_module;
use crate::sample;
use crate::support::{Claude, DAY, Home, Server, with};

const COUNT: usize = 24;

/// So many sessions, one of which has so many of everything.
fn crowded() -> Home {
    let home = Home::new();
    let padding = "很长的说明🙂".repeat(12);
    let mut session = Claude::new(&home, "long", APP);
    for number in 0..COUNT {
        session.ask(&format!("Port module {number} of the test suite, {padding}"));
        session
            .todos(&[(&format!("Port {number} {padding}"), "pending")])
            .create(&format!("{padding}/{number}.py"), "x\n");
        session.run(&format!("python m{number}.py"), &missing_module("a.py", &format!("module{number}")), 1);
        session.say(&format!("I'll use clamp{number} instead of rounding in m{number}.py, because it is exact."));
    }
    for number in 1..COUNT {
        Claude::new(&home, &format!("short-{number}"), APP).ask(&format!("Test {number} {padding}")).say("Done.");
    }
    home
}

#[test]
fn pages_add_up_to_the_whole_list_whether_a_limit_or_the_budget_ends_them() {
    let home = crowded();
    let long = json!({"session_id": "long"});
    let lists = [
        ("list_sessions", json!({}), "sessions"),
        ("collect_project_sessions", json!({"since": DAY}), "sessions"),
        ("search_sessions", json!({"keyword": "test"}), "matches"),
        ("get_session_requests", long.clone(), "requests"),
        ("get_session_todos", long.clone(), "snapshots"),
        ("get_session_errors", long.clone(), "errors"),
        ("get_session_decisions", long.clone(), "decisions"),
        ("get_session_changes", long.clone(), "created"),
        ("get_session_conversation", with(long, json!({"role": "user"})), "messages"),
        ("search_lessons", json!({"kind": "decision"}), "lessons"),
    ];
    let mut server = Server::start(&home);
    for (tool, arguments, list) in lists {
        for bound in [json!({"limit": 10}), json!({"limit": 100, "max_bytes": 2_000})] {
            let mut seen = Vec::new();
            let mut offset = json!(0);
            let mut pages = 0;
            while !offset.is_null() {
                let mut page =
                    server.call(tool, with(with(arguments.clone(), bound.clone()), json!({"offset": offset})));
                assert!(page[list][0] != Value::Null && pages < COUNT, "{tool} makes no headway: {page}");
                // Text may be cut, so an item is known by its id or its time.
                let key = |item: &Value| {
                    item.get("id").or(item.get("sessionId")).or(item.get("at")).unwrap_or(item).to_string()
                };
                seen.extend(page[list].as_array().unwrap().iter().map(key));
                (offset, pages) = (page["nextOffset"].take(), pages + 1);
            }
            let given = seen.len();
            seen.sort();
            seen.dedup();
            assert_eq!((given, seen.len(), pages > 1), (COUNT, COUNT, true), "{tool} with {bound}");
        }
    }
}

#[test]
fn every_answer_fits_the_smallest_budget_and_says_what_went() {
    let home = crowded();
    let mut server = Server::start(&home);
    for call in sample::calls("long").into_iter().filter(|call| call.tool != "trace_change") {
        let whole = server.call(call.tool, with(call.arguments.clone(), json!({"max_bytes": 36_000})));
        let cut = server.call(call.tool, with(call.arguments, json!({"max_bytes": 2_000})));
        assert!(cut.to_string().len() <= 2_000, "{}: {cut}", call.tool);
        let admits = cut["omitted"].is_object() || cut["nextOffset"].is_number() || cut.to_string().contains('…');
        assert!(cut == whole || admits, "{}: {cut}", call.tool);
    }
}

#[test]
fn the_command_line_has_no_budget_and_omitted_counts_exactly() {
    let home = crowded();
    let whole = summary(&home, "long");
    let cut = home.json(&["summary", "long", "--max-bytes", "4000"]);
    assert!(whole.to_string().len() > 16_000 && whole["omitted"].is_null());
    assert!(
        Server::start(&home).call("get_session_summary", json!({"session_id": "long"})).to_string().len() <= 16_000
    );
    for list in ["dedupedRequests", "classifiedBash", "errorsWithContext"] {
        let kept = cut[list].as_array().unwrap().len();
        let omitted = cut["omitted"][list].as_u64().unwrap_or(0);
        assert_eq!(kept + omitted as usize, COUNT, "{list}");
    }
}

#[test]
fn lists_have_their_default_limits() {
    let home = crowded();
    assert_like(&home.json(&["list"]), json!({"nextOffset": 20}));
    assert_like(&home.json(&["search", "test"]), json!({"nextOffset": 10}));
    assert_like(&home.json(&["list", "--offset", "500"]), json!({"sessions": [], "nextOffset": null}));
}

#[test]
fn paging_leads_on_from_a_hit_and_through_the_files_that_were_read() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", "/p/shop");
    for number in 0..200 {
        session.ask(&format!("Read part {number}"));
        session.tool("Read", json!({"file_path": format!("/p/shop/a/long/way/down/part{number}.py")}), "", false);
    }
    session.edit("a.py", "a", "b");
    let mut server = Server::start(&home);
    let mut all_pages = |tool: &str, list: &str, mut arguments: Value| {
        let mut items = Vec::new();
        for _ in 0..20 {
            let page = server.call(tool, arguments.clone());
            items.extend(page[list].as_array().unwrap().iter().map(Value::to_string));
            if page["nextOffset"].is_null() {
                break;
            }
            arguments["offset"] = page["nextOffset"].clone();
        }
        assert_eq!(items.iter().collect::<std::collections::HashSet<_>>().len(), items.len(), "{tool} repeats");
        items
    };
    assert_eq!(all_pages("get_session_changes", "read", json!({"session_id": "s", "max_bytes": 2_000})).len(), 200);
    let messages =
        all_pages("get_session_conversation", "messages", json!({"session_id": "s", "around": 60, "limit": 6}));
    assert_mentions(messages.concat(), &["Read part 0"]);
}
