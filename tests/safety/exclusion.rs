//! `--exclude` hides a project from every tool, hook, count, hint and warning.

use serde_json::json;

use crate::everything::{Heard, Questions, assert_nowhere};
use crate::process::watched;
use crate::story::{self, CLAUDE, CODEX};
use crate::support::{Claude, Codex, DAY, Home, MORNING, Repository, column};

const NAME: &str = "skunkworks";
const TEXT: &str = "zeppelin";

fn visible(home: &Home) -> Claude {
    let mut session = Claude::new(home, "open", "/p/shop");
    session.at("2026-03-10T08:00:00Z").ask("Print the invoice").say("Printed.");
    session
}

fn ask_everything(home: &Home, ids: &[&str], folder: &str) -> Vec<Heard> {
    // The pattern spells only part of the name, as `setup` rightly repeats it.
    let start = |arguments: &[&str]| home.command(&[&["--exclude=skunk*"], arguments].concat());
    Questions { ids, folder, text: "" }.through_every_door(&start)
}

#[test]
fn answers_are_those_of_a_history_without_the_project() {
    let home = Home::new();
    visible(&home);
    // Answers say which of the agents' folders exist.
    for root in providers::REGISTRY.iter().flat_map(|agent| agent.roots(&home.path, &|_| None)) {
        std::fs::create_dir_all(root).unwrap();
    }
    let without = ask_everything(&home, &["open"], "/p/shop");
    let _story = story::whole(&home, NAME, TEXT);
    let with = ask_everything(&home, &["open"], "/p/shop");
    assert_nowhere(&with, &[&[NAME, TEXT], story::ids()].concat());
    // `doctor` also gives sizes.
    for (with, without) in with.iter().zip(&without).filter(|(with, _)| !with.question.starts_with("doctor")) {
        assert_eq!(with.text, without.text, "{}", with.question);
    }
    let doctor = home.json(&["--exclude", NAME, "doctor"]);
    let counts: Vec<_> = doctor["sources"].as_array().unwrap().iter().map(|source| &source["sessions"]).collect();
    assert!(counts[0] == 1 && counts[1..].iter().all(|count| **count == 0), "{doctor}");
}

#[test]
fn asking_for_the_project_or_its_sessions_by_name_finds_nothing() {
    let home = Home::new();
    visible(&home);
    let story = story::whole(&home, NAME, TEXT);
    let subagent = format!("a{CLAUDE}");
    let heard = ask_everything(&home, &[story::ids(), &[&subagent]].concat(), &story.folder);
    assert_nowhere(&heard, &[TEXT, "Decimal"]);
    for Heard { question, text, is_refusal } in &heard {
        assert!(*is_refusal || !question.contains("session_id"), "{question}: {text}");
        assert!(text.is_empty() || !question.starts_with("hook"), "{question}: {text}");
    }
}

#[test]
fn every_way_to_name_a_project_hides_its_folders_and_worktrees() {
    let home = Home::new();
    visible(&home);
    let repository = Repository::new(&home, NAME);
    let worktree = Repository::at(&home, "elsewhere");
    repository.write("src/a.py", "").commit("Start", MORNING.parse().unwrap());
    repository.git(&["worktree", "add", &worktree.folder]);
    let folder = &repository.folder;
    let nested = Repository::new(&home, &format!("{NAME}/vendor/lib"));
    let places = [
        folder,
        &worktree.folder,
        &nested.folder,
        &format!("{folder}/src"),
        &format!("{folder}/.claude/worktrees/gone"),
        &format!("{folder}-gone/src"),
        &format!("/me/.codex/worktrees/77aa/{NAME}"),
        &format!("/me/conductor/workspaces/{NAME}/oslo"),
    ];
    for (number, place) in places.iter().enumerate() {
        Claude::new(&home, &format!("hidden{number}"), place).ask(TEXT);
    }
    let slashed = format!("{folder}/");
    let below = format!("{folder}/**");
    for pattern in [NAME, "SkunkWorks", "*unkwo*", "work/skunkworks", "~/work/skunkworks", folder, &slashed, &below] {
        let by_variable = watched(home.command(&["list", "--json"]).env("SESSION_INSIGHT_EXCLUDE", pattern), "").json();
        for answer in [home.json(&["--exclude", pattern, "list"]), by_variable] {
            assert_eq!(column(&answer["sessions"], "sessionId"), ["open"], "{pattern}");
        }
        assert_eq!(home.json(&["--exclude", pattern, "git-log", "--since", DAY]), json!([]), "{pattern}");
    }
}

#[test]
fn a_project_is_hidden_when_only_its_subfolders_or_removed_worktrees_have_sessions() {
    let home = Home::new();
    visible(&home);
    Claude::new(&home, "worktree", &format!("/me/.codex/worktrees/77aa/{NAME}/src")).ask(TEXT);
    Repository::new(&home, NAME);
    for pattern in [NAME, "~/work/skunkworks", "~/work", "~/work/*"] {
        assert_eq!(column(&home.json(&["--exclude", pattern, "list"])["sessions"], "sessionId"), ["open"], "{pattern}");
    }
    Claude::new(&home, "synced", &format!("/Users/me/{NAME}/backend")).ask(TEXT);
    assert_eq!(column(&home.json(&["--exclude", NAME, "list"])["sessions"], "sessionId"), ["open"]);
}

#[test]
fn damage_in_a_hidden_project_is_not_reported() {
    let home = Home::new();
    visible(&home);
    let mut hidden = Claude::new(&home, "hidden", &format!("/p/{NAME}"));
    home.write(&hidden.path, "{\"torn\n");
    hidden.bare(json!({"type": TEXT})).ask("Begin").say("Begun.");
    #[cfg(unix)]
    watched(home.program("mkfifo").arg(hidden.path.with_file_name("pipe.jsonl")), "").text();
    assert_nowhere(&ask_everything(&home, &["open"], "/p/shop"), &[NAME, TEXT]);
}

#[test]
fn a_subagent_that_works_elsewhere_does_not_give_its_hidden_parent_away() {
    let home = Home::new();
    visible(&home);
    Codex::new(&home, 1, &format!("/p/{NAME}")).ask(TEXT).say("Delegated.");
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": CODEX}}});
    let header = json!({"cwd": "/p/shop", "source": source, "parent_thread_id": CODEX});
    let mut child = Codex::with_header(&home, 2, MORNING, header);
    child.ask("Look at the invoice").say("Looked.");
    assert_nowhere(&ask_everything(&home, &[&child.id], "/p/shop"), &[NAME, TEXT]);
}

#[test]
fn an_agents_memory_of_a_hidden_project_does_not_show_in_one_with_the_same_slug() {
    let home = Home::new();
    Claude::new(&home, "open", "/p/a/b").ask("Print the invoice");
    Claude::new(&home, "hidden", "/p/a-b").ask("Begin");
    home.write(".claude/projects/-p-a-b/memory/MEMORY.md", format!("- The {TEXT} ships in May\n"));
    assert!(home.json(&["lessons"]).to_string().contains(TEXT));
    assert_eq!(home.json(&["--exclude", "/p/a-b", "lessons"])["lessons"], json!([]));
}
