//! Every way of reading less gives what the plain full read gives.
//!
//! The plain reads are `export` without a window, a search by pattern, and the tools that take one session: none of
//! them passes over a file or a line.

mod generated;
#[path = "../support/mod.rs"]
mod support;
mod usage;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use serde_json::{Value, json};
use support::{Home, Server, column};

const SEEDS: std::ops::Range<u64> = 0..4;
const ALL: usize = 36_000;

fn homes() -> impl Iterator<Item = Home> {
    SEEDS.map(generated::home).chain([support::stores::home()])
}

fn export(home: &Home, filters: &[&str]) -> Vec<Value> {
    let mut rows: Vec<String> = home.run(&[&["export"], filters].concat()).text().lines().map(str::to_owned).collect();
    rows.sort();
    rows.iter().map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn by_day(rows: &[Value]) -> BTreeMap<&str, Vec<Value>> {
    let mut days: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for row in rows {
        days.entry(&row["at"].as_str().unwrap()[.."YYYY-MM-DD".len()]).or_default().push(row.clone());
    }
    days
}

fn top_level_ids(rows: &[Value]) -> BTreeSet<&str> {
    rows.iter().map(|row| row.get("parentId").unwrap_or(&row["sessionId"]).as_str().unwrap()).collect()
}

#[test]
fn a_window_gives_the_events_of_the_full_read_that_fall_in_it() {
    for home in homes() {
        let all = export(&home, &[]);
        assert!(all.len() > 20);
        for (day, wanted) in by_day(&all) {
            assert_eq!(export(&home, &["--since", day, "--until", day]), wanted, "{day}");
            let listed = home.json(&["list", "--since", day, "--until", day, "--limit", "100"]);
            assert_eq!(BTreeSet::from_iter(column(&listed["sessions"], "sessionId")), top_level_ids(&wanted), "{day}");
            let output: u64 = wanted.iter().filter_map(|row| row["tokens"]["output"].as_u64()).sum();
            assert_eq!(
                home.json(&["report", day])["totals"]["tokens"]["output"].as_u64().unwrap_or(0),
                output,
                "{day}"
            );
        }
    }
}

#[test]
fn a_word_search_finds_what_a_pattern_finds_without_a_prefilter() {
    let mut matches = 0;
    for home in homes() {
        let mut server = Server::start(&home);
        for word in generated::WORDS.iter().map(|word| word.to_uppercase()).chain(["test".into()]) {
            let mut search = |keyword: String, regex, limit| {
                server.call(
                    "search_sessions",
                    json!({"keyword": keyword, "regex": regex, "limit": limit, "max_bytes": ALL}),
                )["matches"]
                    .take()
            };
            let plain = search(format!("(?:{})", regex::escape(&word)), true, 100);
            // Unquoted, it would also find other forms of the word.
            let word = format!("\"{word}\"");
            assert_eq!(search(word.clone(), false, 100), plain, "{word}");
            // Stopping early must not change which come first.
            let all = plain.as_array().unwrap();
            assert_eq!(search(word.clone(), false, 2), json!(all[..all.len().min(2)]), "{word}");
            matches += all.len();
        }
    }
    assert!(matches > 60);
}

#[test]
fn a_status_from_the_tail_is_that_of_the_whole_session() {
    for home in homes() {
        let mut server = Server::start(&home);
        for day in by_day(&export(&home, &[])).keys() {
            let collected =
                server.call("collect_project_sessions", json!({"since": day, "until": day, "max_bytes": ALL}));
            for session in collected["sessions"].as_array().unwrap() {
                assert_eq!(
                    session["status"],
                    server.call("show_session", json!({"session_id": session["sessionId"]}))["status"]
                );
            }
        }
    }
}

#[test]
fn recall_finds_every_session_that_has_the_error() {
    let mut found = 0;
    for home in SEEDS.map(generated::home) {
        let mut server = Server::start(&home);
        let rows = export(&home, &[]);
        for word in generated::WORDS {
            let output = generated::failure(word);
            let recalled = server.call(
                "recall_error",
                json!({"command": generated::CHECK, "output": output, "limit": 100, "max_bytes": ALL}),
            );
            let mut wanted = top_level_ids(&rows);
            wanted.retain(|id| {
                let errors = server.call("get_session_errors", json!({"session_id": id, "max_bytes": ALL}));
                column(&errors["errors"], "fingerprint").contains(&recalled["fingerprint"].as_str().unwrap())
            });
            assert_eq!(BTreeSet::from_iter(column(&recalled["matches"], "sessionId")), wanted, "{word}");
            found += wanted.len();
        }
    }
    assert!(found > 20);
}

#[test]
fn reading_only_requests_and_notes_finds_the_lessons_of_the_full_read() {
    for home in SEEDS.map(generated::home) {
        let all = home.json(&["lessons", "--limit", "10000"]);
        for kind in ["preference", "journal"] {
            let of_kind = all["lessons"].as_array().unwrap().iter().filter(|lesson| lesson["kind"] == kind);
            let wanted: BTreeSet<&str> = of_kind.map(|lesson| lesson["id"].as_str().unwrap()).collect();
            let narrowed = home.json(&["lessons", "--kind", kind, "--limit", "10000"]);
            assert_eq!(BTreeSet::from_iter(column(&narrowed["lessons"], "id")), wanted, "{kind}");
            assert!(!wanted.is_empty());
        }
    }
}

#[test]
fn a_large_transcript_on_two_threads_gives_what_it_gives_on_one() {
    let home = generated::home(0);
    let rows = export(&home, &[]);
    let answers = || {
        let mut server = Server::start(&home);
        let summary = |id| server.call("get_session_summary", json!({"session_id": id, "max_bytes": ALL}));
        Vec::from_iter(top_level_ids(&rows).into_iter().map(summary))
    };
    let on_one = answers();
    let files = providers::list_files(&home.path, 8, ".jsonl", &providers::Scan::new(Default::default()));
    // One of each agent, by the first folder of its store.
    let by_agent: BTreeMap<_, _> =
        files.iter().map(|file| (file.strip_prefix(&home.path).unwrap().iter().next(), file)).collect();
    assert!(by_agent.len() > 4);
    for file in by_agent.values() {
        let modified = file.metadata().unwrap().modified().unwrap();
        let mut file = std::fs::File::options().append(true).open(file).unwrap();
        writeln!(file, "{}", " ".repeat(16 << 20)).unwrap();
        file.set_modified(modified).unwrap();
    }
    assert_eq!(answers(), on_one);
}
