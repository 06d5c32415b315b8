//! Whose a commit is, in `get_git_logs`, the report and `trace_change`.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Clock, Codex, DAY, Home, Repository, Server, column};

fn at(time: &str) -> Timestamp {
    Clock::at(&format!("{DAY}T{time}Z")).0
}

fn logs(home: &Home, flags: &[&str]) -> Value {
    home.json(&[&["git-log", "--since", DAY, "--until", DAY], flags].concat())
}

/// A repository with an old commit, and a session in it that has just been asked to commit.
fn started(home: &Home) -> (Repository<'_>, Claude) {
    let repository = Repository::new(home, "app");
    repository.write("README.md", "app\n").commit("Start", Clock::at("2026-03-01T09:00:00Z").0);
    let mut session = Claude::new(home, "s", &repository.folder);
    session.ask("Look around").say("Looked.").ask("Commit the lexer");
    (repository, session)
}

fn trace(home: &Home, commit: &str) -> Value {
    home.json(&["trace", "--commit", commit, "--project", "app"])["matches"].take()
}

#[test]
fn a_commit_belongs_to_a_session_by_its_hash_or_by_message_and_time() {
    for (flag, evidence) in [("", "hash"), ("-q", "message")] {
        let home = Home::new();
        let (repository, mut session) = started(&home);
        let printed = repository.write("lexer.py", "x\n").commit("Add the lexer", at("09:00:45"));
        session.run(&format!("git commit {flag} -m 'Add the lexer'"), if flag.is_empty() { &printed } else { "" }, 0);
        let commit = json!({"message": "Add the lexer", "date": "2026-03-10T09:00:45+00:00", "sessionId": "s"});
        assert_like(&logs(&home, &[]), json!([{"projectName": "app", "commits": [commit]}]));
        assert_like(&home.json(&["report", DAY]), json!({"projects": [{"commits": [commit]}]}));
        for name in ["HEAD", &repository.head()[..7]] {
            assert_like(
                &trace(&home, name),
                json!([{"sessionId": "s", "request": "Commit the lexer", "evidence": evidence}]),
            );
        }
    }
}

#[test]
fn a_commit_made_by_hand_belongs_to_no_session_even_one_that_saw_it() {
    let home = Home::new();
    let (repository, mut session) = started(&home);
    repository.commit("By hand", at("09:00:45"));
    session.run("git log --oneline", &repository.git(&["log", "--oneline"]), 0);
    session.run("git commit -m 'By hand'", "nothing to commit, working tree clean", 1).say("Nothing to do.");
    assert_like(&logs(&home, &[]), json!([{"commits": [{"message": "By hand", "sessionId": null}]}]));
    assert_like(&home.json(&["report", DAY])["totals"], json!({"commits": 1}));
    assert_eq!(trace(&home, "HEAD"), json!([]));
}

#[test]
fn the_same_message_hours_later_is_no_evidence() {
    let home = Home::new();
    let (repository, mut session) = started(&home);
    repository.commit("Tidy", at("09:00:45"));
    session.run("git commit -qm Tidy", "", 0);
    repository.commit("Tidy", at("15:00:00"));
    assert_like(&logs(&home, &[]), json!([{"commits": [{"sessionId": null}, {"sessionId": "s"}]}]));
}

#[test]
fn a_commit_amended_by_hand_counts_once_and_keeps_its_session() {
    let home = Home::new();
    let (repository, mut session) = started(&home);
    session.run("git commit -m 'Add the lexer'", &repository.commit("Add the lexer", at("09:00:45")), 0);
    repository.write("README.md", "lexer\n").git_at(at("16:00:00"), &["commit", "-a", "--amend", "--no-edit"]);
    let commit = json!({"hash": format!("…{}", &repository.head()[..7]), "sessionId": "s"});
    assert_like(&home.json(&["report", DAY]), json!({"projects": [{"commits": [commit]}]}));
    assert_like(&trace(&home, "HEAD"), json!([{"sessionId": "s", "evidence": "message"}]));
}

#[test]
fn a_commit_reworded_in_a_later_session_belongs_to_that_one() {
    let home = Home::new();
    let (repository, _) = started(&home);
    repository.write("lexer.py", "x\n").commit("wip", at("08:00:00"));
    let printed = repository.git_at(at("14:00:15"), &["commit", "--amend", "-m", "Add the lexer"]);
    let mut later = Codex::new(&home, 1, &repository.folder);
    later.at("2026-03-10T14:00:00Z").ask("Reword it").run("git commit --amend -m 'Add the lexer'", &printed, 0);
    assert_like(&logs(&home, &[]), json!([{"commits": [{"message": "Add the lexer", "sessionId": later.id}]}]));
}

#[test]
fn a_worktree_is_folded_into_its_repository() {
    let home = Home::new();
    let (repository, _) = started(&home);
    let worktree = Repository::at(&home, "topic");
    repository.git(&["worktree", "add", "-q", "--detach", &worktree.folder]);
    let printed = worktree.write("src/lexer.py", "x\n").commit("Add the lexer", at("09:00:45"));
    let mut session = Claude::new(&home, "aside", &format!("{}/src", worktree.folder));
    session
        .ask("Add the lexer")
        .create("lexer.py", "x\n")
        .run("git commit -m 'Add the lexer'", &printed, 0)
        .say("Done.");
    let commits = json!([{"sessionId": "aside"}]);
    let project = json!({"project": repository.folder, "sessions": [{}, {}], "files": {"created": ["src/lexer.py"]}, "commits": commits});
    assert_like(&home.json(&["report", DAY]), json!({"projects": [project]}));
    assert_like(&logs(&home, &[]), json!([{"commits": commits}]));
    assert_like(&home.json(&["show", "aside"]), json!({"project": session.folder, "projectName": "app"}));
    assert_eq!(listed(&home, &["--project", &repository.folder]), ["aside", "s"]);
}

#[test]
fn a_teammates_fetched_commits_are_in_the_log_but_not_in_my_report() {
    let home = Home::new();
    let (repository, _) = started(&home);
    let theirs = Repository::at(&home, "theirs");
    repository.git(&["clone", "-q", ".", &theirs.folder]);
    let identity = ["-c", "user.name=mate", "-c", "user.email=mate@example.com"];
    theirs.git_at(at("10:00:00"), &[&identity[..], &["commit", "--allow-empty", "-m", "Theirs"]].concat());
    repository.git(&["fetch", "-q", &theirs.folder, "main:refs/remotes/mate/main"]);
    repository.write(".mailmap", "Team Member <mate@example.com>\n").commit("Mine", at("11:00:00"));
    let reported =
        |flags: &[&str]| sorted(&home.json(&[&["report", DAY], flags].concat())["projects"][0]["commits"], "message");
    assert_eq!(reported(&[]), ["Mine"]);
    assert_eq!(reported(&["--author", "*"]), ["Mine", "Theirs"]);
    assert_eq!(column(&logs(&home, &[])[0]["commits"], "message"), ["Mine", "Theirs"]);
    assert_like(&logs(&home, &["--author", "member"]), json!([{"commits": [{"author": "…Team Member"}]}]));
    repository.git(&["config", "--unset", "user.email"]);
    assert_eq!(reported(&[]), ["Mine", "Theirs"], "with no identity, every commit counts");
}

#[test]
fn a_known_project_is_reported_for_its_commits_alone() {
    let home = Home::new();
    started(&home).0.commit("Next day", Clock::at("2026-03-11T09:00:00Z").0);
    let project = json!({"sessions": [], "commits": [{"message": "Next day"}]});
    assert_like(
        &home.json(&["report", "2026-03-11"]),
        json!({"totals": {"projects": 1, "sessions": 0}, "projects": [project]}),
    );
}

#[test]
fn tags_are_walked_but_not_stashes_notes_or_checkpoints() {
    let home = Home::new();
    let (repository, _) = started(&home);
    for name in ["refs/tags/v1", "refs/checkpoints/one"] {
        let commit = repository.git_at(at("10:00:00"), &["commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", name]);
        repository.git(&["update-ref", name, &commit]);
    }
    repository.write("README.md", "changed\n").git_at(at("10:00:00"), &["stash"]);
    repository.git_at(at("10:00:00"), &["notes", "add", "-m", "A note"]);
    assert_like(&logs(&home, &[]), json!([{"commits": [{"message": "refs/tags/v1"}]}]));
}

#[test]
fn the_log_pages_within_a_project_and_an_empty_one_hints_apart() {
    let home = Home::new();
    let (repository, _) = started(&home);
    for (subject, time) in [("One", "10:00:00"), ("Two\n\nWith a body.", "11:00:00"), ("Three", "12:00:00")] {
        repository.commit(subject, at(time));
    }
    assert_like(
        &logs(&home, &["--limit", "1", "--offset", "1"]),
        json!([{"commits": [{"message": "Two"}], "nextOffset": 2}]),
    );
    let empty = Server::start(&home).result("get_git_logs", json!({"since": "2026-04-01"}));
    assert_like(&empty, json!({"content": [{"text": "[]"}, {"type": "text"}]}));
    let ran = home.run(&["git-log", "--since", "2026-04-01", "--json"]);
    assert!(!ran.stderr.is_empty());
    assert_eq!(ran.json(), json!([]));
}

#[test]
fn a_quiet_commits_message_is_found_however_the_command_gives_it() {
    let commands = [
        "git add -A && git commit -qm \"$(cat <<'EOF'\nAdd the lexer\n\nIt's needed.\nEOF\n)\"",
        "git commit -q -F - <<EOF\nAdd the lexer\nEOF",
        "git -C . commit --quiet --message='Add the lexer' -m Why",
        "git commit -am 'Add the lexer' >/dev/null && git status --short",
    ];
    for command in commands {
        let home = Home::new();
        let (repository, mut session) = started(&home);
        repository.commit("Add the lexer", at("09:00:45"));
        session.run(command, "", 0);
        assert_eq!(logs(&home, &[])[0]["commits"][0]["sessionId"], "s", "{command}");
    }
}

#[test]
fn a_commit_counts_though_the_push_after_it_failed() {
    let home = Home::new();
    let (repository, mut session) = started(&home);
    let printed = repository.commit("Add the lexer", at("09:00:45"));
    session.run(
        "git commit -m 'Add the lexer' && git push",
        &format!("{printed}\nfatal: No configured push destination."),
        128,
    );
    assert_like(&trace(&home, "HEAD"), json!([{"sessionId": "s", "evidence": "hash"}]));
}

#[test]
fn a_subagents_commit_leads_to_the_persons_request() {
    let home = Home::new();
    let (repository, session) = started(&home);
    let printed = repository.commit("Add the lexer", at("09:00:55"));
    session.subagent("kid").ask("Brief").run("git commit -m 'Add the lexer'", &printed, 0);
    assert_like(&trace(&home, "HEAD"), json!([{"request": "Commit the lexer", "evidence": "hash"}]));
}

#[test]
fn a_commit_made_in_a_session_is_mine_under_any_address() {
    let home = Home::new();
    let (repository, mut session) = started(&home);
    let line = ["-c", "user.email=bot@example.com", "commit", "--allow-empty", "-m", "Bump"];
    session.run(&format!("git {}", line.join(" ")), &repository.git_at(at("09:00:45"), &line), 0);
    assert_like(
        &home.json(&["report", DAY]),
        json!({"projects": [{"commits": [{"message": "Bump", "sessionId": "s"}]}]}),
    );
}
