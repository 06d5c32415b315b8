//! Arguments: the forms that are accepted, and messages that let a caller correct itself.

use serde_json::{Value, json};

use crate::expect::*;
use crate::sample::{self, CLAUDE};
use crate::support::{Claude, Codex, DAY, Home, Server, with};

#[test]
fn a_bad_argument_is_named_with_the_forms_that_are_accepted() {
    let cases: [(&str, Value, &[&str]); 15] = [
        ("list_sessions", json!({"source": "typewriter"}), &["source", "claude", "codex", "opencode"]),
        ("list_sessions", json!({"since": "someday"}), &["since", "yesterday"]),
        ("list_sessions", json!({"until": "03/04/2026"}), &["until", "ambiguous"]),
        ("list_sessions", json!({"since": "2026-02-30"}), &["since"]),
        ("list_sessions", json!({"since": "2026-03-11", "until": "2026-03-01"}), &["since", "until"]),
        ("list_sessions", json!({"timezone": "Mars/Olympus"}), &["timezone", "IANA"]),
        ("list_sessions", json!({"limit": "many"}), &["limit", "number"]),
        ("list_sessions", json!({"offset": -1}), &["offset"]),
        ("list_sessions", json!({"include_subagents": "perhaps"}), &["include_subagents", "true"]),
        ("list_sessions", json!({"colour": "red"}), &["colour", "project", "since", "limit"]),
        ("show_session", json!({}), &["session_id"]),
        ("show_session", json!({"session_id": "nobody"}), &["nobody"]),
        ("search_sessions", json!({"keyword": "(", "regex": true}), &["keyword"]),
        ("get_session_conversation", json!({"session_id": CLAUDE, "role": "robot"}), &["role", "assistant"]),
        ("record_note", json!({"kind": "musing", "title": "Hm"}), &["kind", "dead_end"]),
    ];
    let home = sample::home();
    let mut server = Server::start(&home);
    for (tool, arguments, named) in cases {
        assert_mentions(server.refusal(tool, arguments), named);
    }
}

#[test]
fn the_command_line_refuses_on_stderr_with_exit_2() {
    let home = Home::new();
    let cases: [(&[&str], &str); 6] = [
        (&["list", "--since", "someday", "--json"], "since"),
        (&["list", "--colour"], "--colour"),
        (&["show"], "session"),
        (&["export", "--source", "typewriter"], "opencode"),
        (&["setup", "typewriter"], "opencode"),
        (&["recall", "--error-file", "absent.txt"], "absent.txt"),
    ];
    for (line, named) in cases {
        let ran = home.run(line);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{line:?}");
        assert_mentions(ran.stderr.to_lowercase(), &[named]);
    }
}

#[test]
fn every_spelling_of_an_argument_gives_the_same_answer() {
    let home = sample::home();
    let mut server = Server::start(&home);
    let spellings = [
        json!({"source": "CLAUDE"}),
        json!({"source": "claude-code", "project": null, "since": ""}),
        json!({"limit": "1", "offset": "2"}),
        json!({"project": "GARD"}),
        json!({"project": "gar*"}),
        json!({"project": "~/work/garden/"}),
        json!({"project": home.path.join("work/garden")}),
        json!({"until": "2026-03-10T18:00:00+08:00"}),
        json!({"source": "claude", "since": "2026/03/10", "until": "20260310"}),
        json!({"source": "claude", "since": 20260310, "until": DAY}),
    ];
    for arguments in spellings {
        assert_eq!(
            sorted(&server.call("list_sessions", arguments.clone())["sessions"], "sessionId"),
            [CLAUDE],
            "{arguments}"
        );
    }
}

#[test]
fn relative_times_count_back_from_now() {
    let home = Home::new();
    let now = jiff::Timestamp::now();
    // In this zone it is about noon, so the test cannot straddle a midnight.
    let offset = 12 - now.as_second() / 3600 % 24;
    for (id, hours) in [("hour", 1), ("day", 24), ("month", 720)] {
        Claude::new(&home, id, APP).at(&(now - jiff::SignedDuration::from_hours(hours)).to_string()).ask("Tidy up");
    }
    let weekday = (now + jiff::SignedDuration::from_hours(offset - 24)).strftime("%A").to_string();
    let cases = [
        (json!({"since": "today"}), vec!["hour"]),
        (json!({"since": "今天"}), vec!["hour"]),
        (json!({"since": "12h"}), vec!["hour"]),
        (json!({"since": "yesterday", "until": "昨天"}), vec!["day"]),
        (json!({"since": weekday}), vec!["day", "hour"]),
        (json!({"since": "7d"}), vec!["day", "hour"]),
    ];
    let mut server = Server::start(&home);
    let zone = json!({"timezone": format!("{offset:+03}:00")});
    for (window, wanted) in cases {
        assert_eq!(
            sorted(&server.call("list_sessions", with(window.clone(), zone.clone()))["sessions"], "sessionId"),
            wanted,
            "{window}"
        );
    }
    assert_like(&server.call("collect_project_sessions", zone.clone()), json!({"sessions": [{"sessionId": "hour"}]}));
    assert_like(&server.call("get_activity_report", zone), json!({"totals": {"sessions": 1}}));
}

#[test]
fn an_ambiguous_prefix_lists_the_candidates_and_a_whole_id_is_never_ambiguous() {
    let home = Home::new();
    for id in ["abc", "abc-one", "abc-two"] {
        Claude::new(&home, id, APP).ask("Tidy up").say("Done.");
    }
    assert_mentions(
        Server::start(&home).refusal("show_session", json!({"session_id": "abc-"})),
        &["abc-one", "abc-two"],
    );
    for (given, id) in [("abc", "abc"), ("abc-t", "abc-two")] {
        assert_like(&home.json(&["show", given]), json!({"sessionId": id}));
    }
}

#[test]
fn an_id_that_the_list_shortens_is_still_unique_among_those_it_does_not_show() {
    let home = Home::new();
    Codex::new(&home, 1, APP).ask("Tidy up");
    Codex::new(&home, 2, APP).at("2026-03-11T09:00:00Z").ask("Add a flag");
    let shown = home.run(&["list", "--limit", "1"]).text();
    let short = shown.split_whitespace().find(|word| word.starts_with("019c")).unwrap();
    assert_like(&home.json(&["show", short]), json!({"sessionId": Codex::id(2)}));
}

#[test]
fn an_empty_answer_says_where_it_looked_and_the_newest_activity() {
    let empty = Home::new();
    let home = sample::home();
    let lines: [&[&str]; 5] = [&["list"], &["collect"], &["report"], &["search", "walrus"], &["lessons"]];
    for line in lines {
        assert_mentions(&empty.json(line)["hint"], &[".claude", ".codex", "opencode"]);
        assert_mentions(&home.json(&[line, &["--since", "2026-04-01"]].concat())["hint"], &[DAY]);
    }
    assert_mentions(empty.run(&["report"]).stderr, &["--demo"]);
    assert_like(&home.json(&["todos", sample::OPENCODE]), json!({"snapshots": [], "final": [], "hint": "…"}));
}
