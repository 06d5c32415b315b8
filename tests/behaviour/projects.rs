//! One project stays one, however its folder is reached or spelled.

use serde_json::json;

use crate::expect::*;
use crate::support::{Claude, Codex, DAY, Home, MORNING, Repository};

/// Each project's name, and how many sessions it has.
fn projects(home: &Home) -> Vec<(String, usize)> {
    let report = home.json(&["report", DAY]);
    let projects = report["projects"].as_array().unwrap().iter();
    let mut all: Vec<_> = projects
        .map(|project| {
            (project["projectName"].as_str().unwrap().to_owned(), project["sessions"].as_array().unwrap().len())
        })
        .collect();
    all.sort();
    all
}

fn sessions_in(home: &Home, folders: &[&str]) {
    for (number, folder) in (1..).zip(folders) {
        Codex::new(home, number, folder).ask(&format!("Work on part {number}")).say("Done.");
    }
}

#[test]
fn a_removed_worktree_stays_with_its_repository() {
    let home = Home::new();
    let shop = Repository::new(&home, "shop");
    shop.commit("Start", MORNING.parse().unwrap());
    let by_hand = Repository::at(&home, "shop-hotfix");
    shop.git(&["worktree", "add", "-q", &by_hand.folder]);
    std::fs::remove_dir_all(&by_hand.folder).unwrap();
    let top = shop.folder.strip_suffix("/work/shop").unwrap();
    let removed = [".codex/worktrees/9f0e/shop/src", "conductor/workspaces/shop/oslo", "work/shop.worktrees/tax"];
    let removed = removed.map(|folder| format!("{top}/{folder}"));
    let unrelated = format!("{top}/work/shop-docs");
    sessions_in(&home, &[&shop.folder, &by_hand.folder, &removed[0], &removed[1], &removed[2], &unrelated]);
    assert_eq!(projects(&home), [("shop".into(), 5), ("shop-docs".into(), 1)]);
    assert_eq!(listed(&home, &["--project", &shop.folder]).len(), 5);
    assert_eq!(home.json(&["report", DAY])["totals"]["commits"], 1);
}

#[test]
fn a_removed_worktree_joins_neither_of_two_repositories_with_its_name() {
    let home = Home::new();
    sessions_in(&home, &["/a/api", "/b/api", "/me/.codex/worktrees/01/api", "/me/.codex/worktrees/02/api"]);
    assert_eq!(projects(&home), [("api".into(), 1), ("api".into(), 1), ("api".into(), 2)]);
}

#[test]
fn a_recorded_remote_says_whose_a_removed_worktree_was() {
    let home = Home::new();
    let folders = ["north", "south"].map(|owner| {
        let repository = Repository::new(&home, &format!("{owner}/api"));
        repository.git(&["remote", "add", "origin", &format!("git@example.com:{owner}/api.git")]);
        repository.folder
    });
    sessions_in(&home, &[&folders[0], &folders[1]]);
    for (number, owner) in [(3, "south"), (4, "stranger")] {
        let git = json!({"repository_url": format!("https://example.com/{owner}/api")});
        let header = json!({"cwd": format!("/me/.codex/worktrees/{number}/api"), "git": git});
        Codex::with_header(&home, number, MORNING, header).ask("Add tax").say("Added.");
    }
    assert_eq!(listed(&home, &["--project", &folders[0]]), [Codex::id(1)]);
    assert_eq!(listed(&home, &["--project", &folders[1]]), [Codex::id(2), Codex::id(3)]);
}

#[test]
fn windows_and_wsl_spell_one_folder_in_many_ways() {
    let home = Home::new();
    sessions_in(&home, &[r"q:\code\shop", r"Q:\Code\Shop", "/mnt/q/code/shop", "/srv/api", r"\\wsl$\Debian\srv\api"]);
    assert_eq!(projects(&home).into_iter().map(|(_, sessions)| sessions).sum::<usize>(), 5);
    assert_eq!(projects(&home).len(), 2);
    assert_eq!(listed(&home, &["--project", r"Q:\code"]).len(), 3);
    assert_eq!(listed(&home, &["--exclude", "/mnt/q/*/shop"]).len(), 2);
}

#[cfg(unix)]
#[test]
fn a_repository_behind_a_link_has_its_commits_once() {
    let home = Home::new();
    let shop = Repository::new(&home, "shop");
    shop.commit("Start", MORNING.parse().unwrap());
    let link = home.path.join("link");
    std::os::unix::fs::symlink(&shop.folder, &link).unwrap();
    sessions_in(&home, &[&shop.folder, link.to_str().unwrap()]);
    assert_eq!(projects(&home), [("shop".into(), 2)]);
    assert_eq!(home.json(&["report", DAY])["totals"]["commits"], 1);
}

#[test]
fn a_session_that_moved_belongs_where_it_went_and_is_found_and_hidden_by_both() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", "/p/api");
    session.common["cwd"] = json!("/p/shop");
    session.ask("Where is the tax?").say("In the api.").bare(json!({"type": "relocated", "relocatedCwd": "/p/api"}));
    session.common["cwd"] = json!("/p/api");
    session.ask("Round it").edit("tax.py", "a", "b").say("Rounded.");
    assert_eq!(projects(&home), [("api".into(), 1)]);
    assert_mentions(home.json(&["show", "s"]), &["cd /p/api && "]);
    for project in ["shop", "api"] {
        assert_eq!(listed(&home, &["--project", project]), ["s"]);
        assert!(listed(&home, &["--exclude", project]).is_empty());
    }
}
