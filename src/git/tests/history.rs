//! Commit lists, and the two readers' agreement on them.

use jiff::Timestamp;

use super::super::Repository;
use super::fixture::{DAY, Fixture, START};

fn repository() -> Fixture {
    let fixture = Fixture::new();
    fixture.git("", "init -b main r");
    fixture
}

fn subjects(repository: &Repository, since: Option<i64>, until: Option<i64>) -> Vec<String> {
    let time = |day| Timestamp::from_second(START + day * DAY).unwrap();
    repository.commits(since.map(time), until.map(time)).unwrap().into_iter().map(|commit| commit.subject).collect()
}

#[test]
fn a_list_or_a_trailer_right_below_a_subject_is_body() {
    let fixture = repository();
    let listed = fixture.commit("r", "Answer the review\n- round once\n- name the rate");
    fixture.commit("r", "Send Content-Type: json\nReviewed-by: Dev");
    for repository in fixture.both_ways("r") {
        assert_eq!(subjects(&repository, None, None), ["Send Content-Type: json", "Answer the review"]);
        assert_eq!(repository.body(&listed).unwrap(), "- round once\n- name the rate");
    }
}

#[test]
fn work_is_listed_and_tools_refs_are_not() {
    let fixture = repository();
    let base = fixture.commit("r", "base");
    let refs = [
        ("branch", "heads/topic"),
        ("remote", "remotes/origin/topic"),
        ("checkpoint", "heads/entire/checkpoints/v1"),
        ("pushed checkpoint", "remotes/origin/entire/a"),
        ("snapshot", "codex/a"),
    ];
    for (subject, name) in refs {
        fixture.git("r", &format!("checkout --detach {base}"));
        fixture.commit("r", subject);
        fixture.git("r", &format!("update-ref refs/{name} HEAD"));
    }
    fixture.git("r", "checkout --detach main");
    fixture.commit("r", "tagged");
    fixture.git("r", "tag -a -m release v1");
    fixture.git("r", "tag tree HEAD^{tree}");
    fixture.git("r", "checkout main");
    fixture.git("r", "notes add -m note");
    fixture.write("r/draft", "a");
    fixture.git("r", "stash -u");
    fixture.git("r", "worktree add --detach ../w");
    let detached = fixture.commit("w", "detached\nhead\n\nbody");
    for repository in fixture.both_ways("r").iter().chain(&fixture.both_ways("w")) {
        assert_eq!(subjects(repository, None, None), ["detached head", "tagged", "remote", "branch", "base"]);
        assert_eq!(subjects(repository, Some(2), Some(7)), ["remote", "branch"]);
        assert_eq!(repository.unpushed().unwrap(), [detached.clone(), fixture.git("r", "rev-parse refs/heads/topic")]);
        assert_eq!(repository.commit("v1").unwrap().unwrap().subject, "tagged");
    }
}

#[test]
fn windows_go_by_author_date_and_see_past_wrong_clocks() {
    let fixture = repository();
    let days = [
        ("early", 50, 50),
        ("hidden", 51, 51),
        ("slow", 1, 1),
        ("slower", 0, 0),
        ("rebased", 10, 52),
        ("late", 53, 53),
        ("slow tip", 2, 2),
    ];
    for (subject, authored, committed) in days {
        fixture.commit_at("r", subject, START + authored * DAY, START + committed * DAY);
    }
    for repository in fixture.both_ways("r") {
        assert_eq!(subjects(&repository, Some(51), None), ["late", "hidden"]);
        assert_eq!(subjects(&repository, Some(10), Some(11)), ["rebased"]);
    }
}

#[test]
fn identities_go_through_the_mailmap() {
    let fixture = repository();
    fixture.git("r", "config user.email dev@example.com");
    fixture.write(
        "r/.mailmap",
        "# all\nMaintainer <main@example.com> <DEV@example.com>\nOther <o@example.com> Bot <dev@example.com>\n",
    );
    fixture.commit("r", "one");
    for repository in fixture.both_ways("r") {
        let commit = repository.commit("HEAD").unwrap().unwrap();
        assert_eq!((&*commit.author, &*commit.email), ("Maintainer", "main@example.com"));
        assert!(repository.identity().addresses.contains(&"main@example.com".to_owned()));
    }
}

#[test]
fn amended_commits_are_found_and_foreign_text_is_no_option() {
    let fixture = repository();
    let amended = fixture.commit("r", "first");
    fixture.git("r", "commit --amend --allow-empty -m second");
    let before = fixture.snapshot();
    for repository in fixture.both_ways("r") {
        assert_eq!(repository.commit(&amended[..8]).unwrap().unwrap().subject, "first");
        for revision in
            ["", "--output=x", "--all", "a..b", ":/first", "HEAD\nmain", "nothing", "HEAD~9", "a\0", &"1".repeat(40)]
        {
            assert!(repository.commit(revision).unwrap().is_none(), "{revision:?}");
            assert!(repository.files(revision).is_err(), "{revision:?}");
        }
    }
    fixture.assert_unchanged(&before);
}

#[test]
fn changed_files_equal_gits_on_random_trees() {
    let fixture = repository();
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..12 {
        for _ in 0..3 {
            let names: Vec<_> = (0..random.usize(1..4)).map(|_| ["a", "a.b", "a-b", "中"][random.usize(..4)]).collect();
            // Files replace folders, and folders files.
            for depth in 1..=names.len() {
                _ = std::fs::remove_file(fixture.path("r").join(names[..depth].join("/")));
            }
            let path = format!("r/{}", names.join("/"));
            _ = std::fs::remove_dir_all(fixture.path(&path));
            fixture.write(&path, &round.to_string());
        }
        let hash = fixture.commit("r", "change");
        let expected = fixture.git("r", "-c core.quotePath=false log -1 --name-only --no-renames --format=");
        for repository in fixture.both_ways("r") {
            assert_eq!(repository.files(&hash).unwrap().join("\n"), expected);
        }
    }
    let merge = fixture.git("r", "commit-tree -p HEAD -p HEAD~3 -m merge HEAD~5^{tree}");
    for repository in fixture.both_ways("r") {
        assert!(repository.files(&merge).unwrap().is_empty());
    }
}

#[test]
fn blame_follows_renames_and_uncommitted_edits() {
    let fixture = repository();
    fixture.write("r/old", "a\nb\nc\nd\ne\n");
    fixture.commit("r", "first");
    fixture.write("r/old", "a\nb\nc\nD\ne\n");
    fixture.commit("r", "second");
    fixture.git("r", "mv old new");
    fixture.commit("r", "rename");
    fixture.write("r/new", "x\r\ny\r\na\r\nc\r\nD\r\nE\r\n");
    fixture.write("r/untracked", "a\n");
    for repository in fixture.both_ways("r") {
        let blame = |line| repository.blame_line("new", line).unwrap().map(|commit| commit.subject).unwrap_or_default();
        assert_eq!([1, 2, 3, 4, 5, 6].map(blame), ["", "", "first", "first", "second", ""]);
        assert!(repository.blame_line("untracked", 1).unwrap().is_none());
        for (path, line) in [("new", 0), ("new", 7), ("old", 1), ("../r/new", 1)] {
            assert!(repository.blame_line(path, line).is_err(), "{path}:{line}");
        }
    }
}
