//! Which commits are the person's, each counted once, and what is known of a file's state.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Clock, DAY, Home, MORNING, Ran, Repository, column};

const WORK: &str = "[user]\nemail = me@work.example\n";

fn commits(report: &Value) -> Vec<&str> {
    column(&report["projects"][0]["commits"], "message")
}

#[test]
fn every_address_in_the_persons_settings_is_theirs() {
    let settings = [
        ("[includeIf \"hasconfig:remote.*.url:*work*\"]\npath = more/work\n", None),
        ("[includeIf \"gitdir:~/linked/\"]\npath = ~/more/work\n", None),
        ("[include]\npath = more/chooser\n[include]\npath = more/absent\n", None),
        ("[author]\nemail = ME@work.example\n", None),
        ("", Some(("GIT_AUTHOR_EMAIL", "me@work.example"))),
        ("", Some(("GIT_CONFIG_GLOBAL", "more/work"))),
    ];
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    for name in ["me", "colleague"] {
        let author = format!("--author=Dev <{name}@work.example>");
        repository.git_at(MORNING.parse().unwrap(), &["commit", "--allow-empty", &author, "-m", name]);
    }
    Claude::new(&home, "s", &repository.folder).ask("Look around");
    home.write("more/work", WORK);
    home.write("more/chooser", "[includeIf \"onbranch:other\"]\npath = work\n");
    for (config, variable) in settings {
        home.write(".gitconfig", config);
        let report = Ran::of(home.command(&["report", DAY, "--json"]).envs(variable), "").json();
        assert_eq!(commits(&report), ["me"], "{config} {variable:?}");
    }
}

#[test]
fn a_rebased_commit_counts_once_and_two_of_one_second_twice() {
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    let old = Clock::at("2026-03-01T09:00:00Z").0;
    repository.commit("Start", old);
    repository.git(&["switch", "-qc", "tax"]);
    repository.write("a", "a").commit("Add tax", MORNING.parse().unwrap());
    repository.git(&["update-ref", "refs/remotes/origin/tax", "HEAD"]);
    repository.git(&["switch", "-q", "main"]);
    repository.write("b", "b").commit("Upstream", old);
    let later = Clock::at("2026-03-10T12:00:00Z").0;
    repository.git_at(later, &["rebase", "-q", "main", "tax"]);
    let rebased = repository.head();
    for file in ["c", "d"] {
        repository.write(file, file).commit("Tidy", later);
    }
    Claude::new(&home, "s", &repository.folder).ask("Look around");
    let report = home.json(&["report", DAY]);
    assert_eq!(commits(&report), ["Add tax", "Tidy", "Tidy"]);
    assert!(rebased.starts_with(report["projects"][0]["commits"][0]["hash"].as_str().unwrap()));
}

#[cfg(unix)]
#[test]
fn a_files_state_is_gits_own_or_is_left_out() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let home = Home::new();
        let repository = Repository::with_options(&home, "app", options);
        repository.git(&["config", "filter.upper.clean", "tr a-z A-Z"]);
        repository.write(".gitattributes", "*.up filter=upper\n").write(".gitignore", "*.log\n");
        repository.write("logs/.gitignore", "!kept.log\n").write("a.up", "a\n").write("local.ini", "a\n");
        repository.write("e\u{301}.txt", "a\n").commit("Start", MORNING.parse().unwrap());
        repository.git(&["update-index", "--skip-worktree", "local.ini"]);
        repository.write("local.ini", "edited\n").write("logs/kept.log", "a\n");
        let filtered = std::fs::File::options().write(true).open(format!("{}/a.up", repository.folder)).unwrap();
        filtered.set_modified(std::time::UNIX_EPOCH).unwrap();
        for (file, state) in [
            ("a.up", Value::Null),
            ("local.ini", Value::Null),
            ("logs/kept.log", json!("uncommitted")),
            ("é.txt", json!("committed")),
        ] {
            let id = format!("s{}", file.len());
            Claude::new(&home, &id, &repository.folder).ask("Edit it").edit(file, "a", "b").say("Edited.");
            let files = home.json(&["handoff", &id])["files"].take();
            assert_like(&files, json!([{"path": file}]));
            assert_eq!(files[0]["state"], state, "{file} {options:?}");
        }
    }
}
