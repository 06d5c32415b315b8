//! Every kind of repository is read as `git log` reads it and left as it was, or else a warning names it.

use serde_json::{Value, json};

use crate::process::{skip, watched};
use crate::read_only::{assert_unchanged, snapshot};
use crate::support::{Claude, DAY, Home, Repository, column};

/// One commit before the day, three in it on two branches, and one after it.
fn filled<'h>(home: &'h Home, name: &str, options: &[&str]) -> Repository<'h> {
    let repository = Repository::with_options(home, name, options);
    let commit = |file: &str, time: &str| repository.write(file, time).commit(file, time.parse().unwrap());
    commit("src/a.py", "2026-03-09T23:59:59Z");
    commit("docs/b.md", "2026-03-10T00:00:00Z");
    repository.git(&["switch", "-c", "side"]);
    commit("src/c.py", "2026-03-10T10:00:00Z");
    repository.git(&["switch", "main"]);
    commit("src/a.py", "2026-03-10T11:00:00Z");
    commit("src/d.py", "2026-03-11T00:00:00Z");
    repository
}

fn cloned<'h>(home: &'h Home, name: &str, options: &[&str]) -> Repository<'h> {
    let origin = filled(home, "origin", &[]);
    let clone = Repository::at(home, name);
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file:///{}", origin.folder.trim_start_matches('/'));
    origin.git(&[&["clone", "-q"], options, &[&url, &clone.folder]].concat());
    clone
}

fn logged(repository: &Repository) -> Vec<String> {
    let log = repository.git(&["log", "--all", "--format=%aI %H"]);
    let mut lines: Vec<&str> = log.lines().filter(|line| line.starts_with(DAY)).collect();
    lines.sort_by(|a, b| b.cmp(a));
    lines.iter().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect()
}

/// The answers of `git-log` and `report` about a session that edited a file there.
fn answers(home: &Home, repository: &Repository, path: Option<&str>) -> (Value, Value) {
    Claude::new(home, "one", &repository.folder).ask("Add taxes").edit("src/a.py", "a", "b").edit(
        "docs/b.md",
        "a",
        "b",
    );
    let before = snapshot(&home.path);
    let ask = |words: &[&str]| watched(home.command(words).arg("--json").envs(path.map(|path| ("PATH", path))), "");
    let answers = (ask(&["git-log", "--since", DAY, "--until", DAY]).json(), ask(&["report", DAY]).json());
    ask(&["handoff", "one"]).json();
    ask(&["trace", &format!("{}/src/a.py:1", repository.folder)]);
    assert_unchanged(&home.path, &before);
    answers
}

fn assert_read(home: &Home, repository: &Repository, count: usize) -> Value {
    let mut wanted = logged(repository);
    let (log, report) = answers(home, repository, None);
    assert_eq!(wanted.len(), count);
    assert_eq!(log.as_array().unwrap().len(), 1, "{log}");
    assert_eq!(column(&log[0]["commits"], "hash"), wanted);
    let mut reported = column(&report["projects"][0]["commits"], "hash");
    reported.sort();
    wanted.sort();
    assert_eq!(reported, wanted);
    log
}

fn assert_read_with_files(home: &Home, repository: &Repository) {
    let log = assert_read(home, repository, 3);
    let files: Vec<&Value> = log[0]["commits"].as_array().unwrap().iter().map(|commit| &commit["files"]).collect();
    assert_eq!(json!(files), json!([["src/a.py"], ["src/c.py"], ["docs/b.md"]]));
    assert!(log[0]["warnings"].is_null(), "{log}");
}

fn assert_named_in_warnings((log, report): (Value, Value)) {
    assert!(log[0]["projectName"] == "shop" && log[0]["warnings"][0].is_string(), "{log}");
    assert!(report["warnings"].to_string().contains("shop"), "{report}");
    assert_eq!(report["totals"]["sessions"], 1);
}

#[test]
fn a_reftable_repository_is_read() {
    let home = Home::new();
    if !home.program("git").args(["init", "--ref-format=reftable", "probe"]).output().unwrap().status.success() {
        return skip("this git has no reftable");
    }
    assert_read_with_files(&home, &filled(&home, "shop", &["--ref-format=reftable"]));
}

#[test]
fn a_sha256_repository_is_read() {
    let home = Home::new();
    assert_read_with_files(&home, &filled(&home, "shop", &["--object-format=sha256"]));
}

#[test]
fn a_clone_without_blobs_is_read_and_fetches_nothing() {
    let home = Home::new();
    assert_read_with_files(&home, &cloned(&home, "shop", &["--filter=blob:none"]));
}

#[test]
fn a_clone_without_trees_lists_its_commits_and_says_that_files_are_missing() {
    let home = Home::new();
    let log = assert_read(&home, &cloned(&home, "shop", &["--filter=tree:0"]), 3);
    assert!(log[0]["warnings"][0].is_string(), "{log}");
}

#[test]
fn a_shallow_clone_is_read_as_far_as_it_goes() {
    let home = Home::new();
    assert_read(&home, &cloned(&home, "shop", &["--depth=2"]), 1);
}

#[test]
fn a_bare_repository_is_read_once_through_its_worktrees() {
    let home = Home::new();
    let bare = cloned(&home, "shop.git", &["--bare"]);
    let main = Repository::at(&home, "a");
    let side = Repository::at(&home, "b");
    bare.git(&["worktree", "add", &main.folder, "main"]);
    bare.git(&["worktree", "add", &side.folder, "side"]);
    Claude::new(&home, "two", &side.folder).ask("Write the manual");
    assert_read_with_files(&home, &main);
}

#[test]
fn a_sparse_checkout_is_read() {
    let home = Home::new();
    let repository = filled(&home, "shop", &[]);
    repository.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "src"]);
    assert_read_with_files(&home, &repository);
}

#[test]
fn an_empty_repository_has_no_commits_and_no_warning() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let home = Home::new();
        let (log, report) = answers(&home, &Repository::with_options(&home, "shop", options), None);
        assert_eq!((&log, &report["totals"]["commits"], &report["warnings"]), (&json!([]), &json!(0), &Value::Null));
    }
}

#[test]
fn a_repository_that_has_lost_its_objects_is_named() {
    let home = Home::new();
    let repository = filled(&home, "shop", &[]);
    let objects = format!("{}/.git/objects", repository.folder);
    std::fs::rename(&objects, home.path.join("lost")).unwrap();
    std::fs::create_dir(objects).unwrap();
    assert_named_in_warnings(answers(&home, &repository, None));
}

#[cfg(unix)]
#[test]
fn a_repository_that_needs_the_git_program_is_named_when_there_is_none() {
    let home = Home::new();
    assert_named_in_warnings(answers(&home, &filled(&home, "shop", &["--object-format=sha256"]), Some("/none")));
}

#[cfg(unix)]
#[test]
fn another_users_repository_is_named_until_it_is_declared_safe() {
    let home = Home::new();
    if !crate::process::is_root(&home) {
        return skip("only root can give a repository away");
    }
    let repository = filled(&home, "shop", &[]);
    watched(home.program("chown").args(["-R", &crate::process::NOBODY.to_string(), &repository.folder]), "").text();
    assert_named_in_warnings(answers(&home, &repository, None));
    home.write(".gitconfig", format!("[safe]\ndirectory = {}\n", repository.folder));
    assert_read_with_files(&home, &repository);
}
