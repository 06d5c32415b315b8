//! Claude Code: forks and subagents count only their own work.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, DAY, Home, with};

fn lines(session: &Claude) -> Vec<Value> {
    std::fs::read_to_string(&session.path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn origin(home: &Home) -> Claude {
    let mut session = Claude::new(home, "origin", APP);
    session.ask("Add the lexer").create("lexer.py", "x\n").say("Lexer added.");
    session
}

/// Copies `from`, each line passed through `mark`, and goes on at `hour` with one request and one response.
fn fork(home: &Home, from: &Claude, id: &str, hour: u8, mark: impl Fn(Value) -> Value) -> Claude {
    let mut session = Claude::new(home, id, APP);
    let copied = lines(from).into_iter().map(mark).collect::<Vec<_>>();
    for line in &copied {
        session.bare(with(line.clone(), json!({"sessionId": id})));
    }
    let message = json!({"role": "user", "content": format!("Go on as {id}")});
    let request = json!({"type": "user", "message": message, "parentUuid": copied.last().unwrap()["uuid"]});
    session.at(&format!("2026-03-10T{hour}:00:00Z")).line(request).say("Went on.");
    session
}

fn branched(line: Value) -> Value {
    let mark = json!({"forkedFrom": {"sessionId": "origin", "messageUuid": line["uuid"]}});
    with(line, mark)
}

fn requested_by_origin(line: Value) -> Value {
    if line["type"] == "assistant" { with(line, json!({"requestSessionId": "origin"})) } else { line }
}

#[track_caller]
fn assert_own_work(home: &Home, id: &str, from: &str) {
    let wanted = json!({
        "forkedFrom": from, "dedupedRequests": [format!("Go on as {id}")], "fileChangeGroups": [], "tokens": responses(1),
    });
    assert_like(&summary(home, id), wanted);
}

#[test]
fn a_fork_counts_only_its_own_work_marked_or_not() {
    // The id of the fork sorts both before and after its origin's, as nothing may hang on that.
    for (id, mark) in
        [("branch", branched as fn(_) -> _), ("asked", requested_by_origin), ("a", |line| line), ("z", |line| line)]
    {
        let home = Home::new();
        fork(&home, &origin(&home), id, 10, mark);
        assert_own_work(&home, id, "origin");
        assert_like(&summary(&home, "origin"), json!({"forkedFrom": null, "tokens": responses(2)}));
        assert_like(
            &home.json(&["report", DAY])["totals"],
            json!({"sessions": 2, "requests": 2, "tokens": responses(3)}),
        );
        assert_like(&home.json(&["search", "lexer"]), json!({"matches": [{"sessionId": "origin"}]}));
    }
}

#[test]
fn a_fork_of_a_fork_names_its_nearest_origin() {
    let home = Home::new();
    let child = fork(&home, &origin(&home), "child", 10, requested_by_origin);
    fork(&home, &child, "grandchild", 11, |line| line);
    assert_own_work(&home, "child", "origin");
    assert_own_work(&home, "grandchild", "child");
}

#[test]
fn a_marked_fork_whose_origin_is_gone_still_counts_only_its_own_work() {
    for mark in [branched, requested_by_origin] {
        let home = Home::new();
        let origin = origin(&home);
        fork(&home, &origin, "fork", 10, mark);
        std::fs::remove_file(&origin.path).unwrap();
        assert_own_work(&home, "fork", "origin");
    }
}

#[test]
fn a_resume_that_renumbers_its_copy_is_known_by_its_message_ids() {
    let home = Home::new();
    fork(&home, &origin(&home), "resumed", 10, |mut line| {
        let renamed = |id: &Value| id.as_str().map(|id| format!("new-{id}"));
        let fresh = json!({"uuid": renamed(&line["uuid"]), "parentUuid": renamed(&line["parentUuid"]), "timestamp": "2026-03-10T10:00:00Z"});
        line.as_object_mut().unwrap().remove("requestId");
        with(line, fresh)
    });
    assert_own_work(&home, "resumed", "origin");
}

#[test]
fn sessions_that_begin_with_the_same_words_are_no_forks() {
    let home = Home::new();
    origin(&home);
    Claude::new(&home, "again", APP).at("2026-03-10T10:00:00Z").ask("Add the lexer").say("Lexer added.");
    assert_like(&summary(&home, "again"), json!({"forkedFrom": null, "dedupedRequests": ["Add the lexer"]}));
}

#[test]
fn a_line_that_is_written_twice_counts_once() {
    let home = Home::new();
    let mut session = origin(&home);
    for line in lines(&session) {
        session.bare(line);
    }
    assert_like(&summary(&home, "origin"), json!({"toolStats": {"Write": 1}, "tokens": responses(2)}));
    assert_eq!(home.json(&["conversation", "origin"])["messages"].as_array().unwrap().len(), 2);
}

#[test]
fn a_subagent_is_rolled_into_its_parent_wherever_its_file_lies() {
    for place in
        ["origin/subagents/agent-kid.jsonl", "agent-kid.jsonl", "origin/subagents/workflows/w1/agent-kid.jsonl"]
    {
        let home = Home::new();
        let parent = origin(&home);
        let mut child = parent.subagent("kid");
        child.path = parent.path.with_file_name(place);
        child.ask("Brief: look for a walrus").create("notes.md", "walrus\n").say("Found a walrus.");
        if place.contains("workflows") {
            home.write(child.path.with_file_name("journal.jsonl"), "{\"type\":\"started\"}\n");
        }
        assert_eq!(listed(&home, &[]), ["origin"]);
        assert_like(&home.json(&["show", "origin"]), json!({"subagents": ["…kid"], "tokens": responses(4)}));
        assert_eq!(requests(&home, "origin"), ["Add the lexer"]);
        assert_like(&home.json(&["changes", "origin"]), json!({"created": ["lexer.py", "notes.md"]}));
        assert_like(&home.json(&["changes", "origin", "--include-subagents=false"]), json!({"created": ["lexer.py"]}));
        let found = home.json(&["search", "walrus"]);
        assert_like(&found, json!({"matches": [{"sessionId": "origin"}]}));
        assert_like(&found["matches"][0]["hits"][0], json!({"sessionId": "…kid"}));
    }
}

#[test]
fn a_nested_subagent_names_the_one_that_started_it() {
    let home = Home::new();
    let parent = origin(&home);
    parent.subagent("outer").ask("Brief one").say("Done.");
    let mut inner = parent.subagent("inner");
    inner.at("2026-03-10T09:05:00Z").ask("Brief two").say("Done.");
    home.write(inner.path.with_extension("meta.json"), json!({"parentAgentId": "outer"}).to_string());
    let wanted = json!([{"sessionId": "…inner", "parentId": "…outer"}, {"parentId": "origin"}, {"parentId": null}]);
    let mut sessions = home.json(&["list", "--include-subagents"])["sessions"].take();
    sessions.as_array_mut().unwrap().sort_by_key(|session| std::cmp::Reverse(session["startedAt"].to_string()));
    assert_like(&sessions, wanted);
    assert_like(&home.json(&["show", "origin"]), json!({"tokens": responses(4)}));
}

#[test]
fn inline_subagents_get_stable_ids_of_their_own() {
    let home = Home::new();
    let parent = origin(&home);
    let add_child = |name: &str| {
        let mut child = parent.subagent(name);
        child.path = parent.path.clone();
        child.common.as_object_mut().unwrap().remove("agentId");
        child.ask(&format!("Brief {name}")).create(name, "x\n").say("Done.");
        home.json(&["show", "origin"])
    };
    let first = add_child("one.py");
    let both = add_child("two.py");
    assert_like(&both, json!({"subagents": [first["subagents"][0], "…"], "tokens": responses(6)}));
    assert_like(&home.json(&["changes", both["subagents"][1].as_str().unwrap()]), json!({"created": ["two.py"]}));
    assert_eq!(requests(&home, "origin"), ["Add the lexer"]);
}

#[test]
fn warm_ups_are_no_subagents() {
    let home = Home::new();
    let parent = origin(&home);
    let mut greeted = parent.subagent("greeted");
    let mut asked = parent.subagent("asked");
    greeted.path = parent.path.with_file_name("agent-greeted.jsonl");
    greeted.say("Ready.");
    asked.ask("Warmup").say("Ready.");
    assert_eq!(listed(&home, &["--include-subagents"]), ["origin"]);
    assert_like(&home.json(&["show", "origin"]), json!({"subagents": []}));
}

#[test]
fn a_side_question_that_repeats_a_response_leaves_it_to_the_parent() {
    let home = Home::new();
    let parent = origin(&home);
    let mut side = parent.subagent("aside_question-1");
    side.line(json!({"type": "assistant", "message": lines(&parent)[3]["message"]}))
        .ask("What is a lexer?")
        .say("This.");
    assert_like(&home.json(&["show", "origin"]), json!({"tokens": responses(3)}));
    assert_like(&home.json(&["show", "origin", "--include-subagents=false"]), json!({"tokens": responses(2)}));
}

#[test]
fn a_forks_cost_leaves_out_what_its_origin_spent() {
    let home = Home::new();
    let mut origin = origin(&home);
    let cost = |total: f64| json!({"type": "cost-state", "totalCostUSD": total});
    fork(&home, &origin, "fork", 10, branched).bare(cost(0.75));
    origin.bare(cost(0.5));
    assert_like(&home.json(&["show", "origin"]), json!({"costUsd": 0.5}));
    let own = home.json(&["show", "fork"])["costUsd"].take();
    assert!(own.is_null() || own == 0.25, "{own}");
}

#[test]
fn a_subagent_that_works_on_past_midnight_counts_on_the_next_day() {
    let home = Home::new();
    origin(&home).subagent("kid").at("2026-03-11T00:30:00Z").ask("Brief").create("late.py", "x\n").say("Done.");
    let totals = json!({"sessions": 1, "requests": 0, "filesChanged": 1, "tokens": responses(2)});
    assert_like(&home.json(&["report", "2026-03-11"])["totals"], totals);
    assert_like(&home.json(&["report", DAY])["totals"], json!({"sessions": 1, "tokens": responses(2)}));
}

#[test]
fn each_of_a_random_tree_of_forks_knows_its_parent() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(5);
    let mut sessions = vec![origin(&home)];
    let mut parents = Vec::new();
    for hour in 10..24 {
        let parent = &sessions[random.usize(..sessions.len())];
        parents.push(parent.id.clone());
        sessions.push(fork(&home, parent, &format!("fork{}", random.u32(..)), hour, |line| line));
    }
    for (session, parent) in sessions[1..].iter().zip(parents) {
        assert_own_work(&home, &session.id, &parent);
    }
}
