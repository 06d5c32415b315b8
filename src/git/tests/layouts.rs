//! Every kind of repository is found, read, and left as it was.

use std::fs;

use super::super::FileState::{self, Absent, Clean, Dirty, Ignored, Removed};
use super::super::{Repository, locate};
use super::fixture::{Fixture, git_is_at_least};

const STATES: &[(&str, FileState)] = &[
    ("src/clean", Clean),
    ("./src/clean", Clean),
    ("src/edited", Dirty),
    ("src/staged", Dirty),
    ("src/new/[a] 中", Dirty),
    ("src/removed", Removed),
    ("src/out/a.log", Ignored),
    ("src/never", Absent),
    ("src/*", Absent),
    ("--all", Absent),
    ("../outside", Absent),
    ("", Absent),
    ("docs/a", Clean),
];

/// Makes `origin`, and returns the hash of its second commit.
fn origin(fixture: &Fixture, options: &str) -> String {
    fixture.git("", format!("init -b main origin {options}").trim());
    fixture.git("origin", "config uploadpack.allowFilter true");
    for name in ["src/clean", "src/edited", "src/staged", "src/removed", "docs/a"] {
        fixture.write(&format!("origin/{name}"), "one\n");
    }
    fixture.write("origin/.gitignore", "out/\n");
    fixture.write("origin/.gitattributes", "* diff=spy\nclean filter=spy\n");
    fixture.commit("origin", "first");
    fixture.write("origin/src/clean", "one\ntwo\n");
    fixture.commit("origin", "second")
}

fn edit(fixture: &Fixture, top: &str) {
    for name in ["src/edited", "src/staged", "src/new/[a] 中", "src/out/a.log"] {
        fixture.write(&format!("{top}/{name}"), "two\n");
    }
    fixture.git(top, "add src/staged");
    fs::remove_file(fixture.path(top).join("src/removed")).unwrap();
    // A new time on the same content invites a refresh of the index.
    fixture.write(&format!("{top}/src/clean"), "one\ntwo\n");
}

fn check_reads(fixture: &Fixture, top: &str, second: &str) {
    let log = fixture.git(top, "log --no-show-signature --all --format=%H");
    let (paths, states): (Vec<_>, Vec<_>) = STATES.iter().map(|&(path, state)| (path.to_owned(), state)).unzip();
    let before = fixture.snapshot();
    for repository in fixture.both_ways(top) {
        let hashes: Vec<_> = repository.commits(None, None).unwrap().into_iter().map(|commit| commit.hash).collect();
        assert_eq!(hashes.join("\n"), log);
        assert!(repository.files(second).unwrap().contains(&"src/clean".to_owned()));
        assert_eq!(repository.commit(&second[..9]).unwrap().unwrap().subject, "second");
        assert_eq!(repository.file_states(&paths).unwrap(), states);
        assert!(repository.unpushed().unwrap().is_empty());
        match repository.blame_line("src/clean", 2) {
            Ok(commit) => assert_eq!(commit.unwrap().hash, second),
            Err(cause) => assert!(top == "blobless", "{cause}"),
        }
    }
    fixture.assert_unchanged(&before);
}

/// `steps` run in the top folder, and end with a checkout named `top`.
fn check_layout(needs_git: u32, init_options: &str, top: &str, steps: &[&str]) {
    if !git_is_at_least(needs_git) {
        return eprintln!("skipped: needs git 2.{needs_git}");
    }
    let fixture = Fixture::new();
    let second = origin(&fixture, init_options);
    for step in steps {
        fixture.git("", step);
    }
    edit(&fixture, top);
    check_reads(&fixture, top, &second);
}

#[test]
fn plain() {
    check_layout(28, "", "origin", &[]);
}

#[test]
fn reftable() {
    check_layout(45, "--ref-format=reftable", "w", &["-C origin worktree add --detach ../w"]);
}

#[test]
fn sha256() {
    check_layout(29, "--object-format=sha256", "origin", &[]);
}

#[test]
fn blobless() {
    check_layout(28, "", "blobless", &["clone --no-local --filter=blob:none origin blobless"]);
}

#[test]
fn shallow() {
    check_layout(28, "", "c", &["clone --no-local --depth=1 origin c"]);
}

#[test]
fn sparse_checkout() {
    check_layout(41, "", "origin", &["-C origin sparse-checkout set --no-sparse-index src"]);
}

#[test]
fn sparse_index() {
    check_layout(41, "", "origin", &["-C origin sparse-checkout set --sparse-index src"]);
}

#[test]
fn split_index() {
    check_layout(28, "", "origin", &["-C origin update-index --split-index"]);
}

#[test]
fn worktree_of_a_bare_repository() {
    check_layout(28, "", "w", &["clone --bare origin b.git", "-C b.git worktree add ../w main"]);
}

#[test]
fn bare_empty_and_damaged() {
    let fixture = Fixture::new();
    origin(&fixture, "");
    fixture.git("", "clone --bare origin b.git");
    for repository in fixture.both_ways("b.git") {
        assert_eq!(repository.commits(None, None).unwrap().len(), 2);
        assert!(repository.file_states(&["a".to_owned()]).unwrap_err().contains("work tree"));
    }
    fixture.git("", "init empty");
    fixture.write("empty/a", "a\n");
    for repository in fixture.both_ways("empty") {
        assert!(repository.commits(None, None).unwrap().is_empty());
        assert!(repository.commit("HEAD").unwrap().is_none());
        assert!(repository.blame_line("a", 1).unwrap().is_none());
        assert_eq!(repository.file_states(&["a".to_owned()]).unwrap(), [Dirty]);
    }
    fixture.write("origin/damaged/.git/HEAD", "noise");
    let cause = Repository::open(&locate(&fixture.path("origin/damaged")).unwrap()).err().unwrap();
    assert!(cause.contains("not a git repository"), "{cause}");
}

#[cfg(unix)]
#[test]
fn programs_named_by_the_config_never_run() {
    use std::os::unix::fs::PermissionsExt;

    let fixture = Fixture::new();
    let second = origin(&fixture, "");
    let unsigned = fixture.git("origin", "cat-file commit HEAD");
    fixture.write(
        "signed",
        &unsigned.replace("\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n"),
    );
    let signed = fixture.git("origin", "hash-object -t commit -w ../signed");
    assert_ne!(signed, second);
    fixture.git("origin", &format!("update-ref HEAD {signed}"));
    edit(&fixture, "origin");
    let spy = fixture.path("origin/.git/hooks/post-index-change");
    let trace = fixture.path("ran");
    fixture.write("origin/.git/hooks/post-index-change", &format!("#!/bin/sh\ntouch '{}'\n", trace.display()));
    fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    let keys = [
        "core.fsmonitor",
        "core.pager",
        "filter.spy.clean",
        "filter.spy.process",
        "diff.spy.textconv",
        "diff.external",
        "gpg.program",
    ];
    for key in keys {
        fixture.git("origin", &format!("config {key} {}", spy.display()));
    }
    fixture.git("origin", "config log.showSignature true");
    fixture.git("origin", "config filter.spy.required true");
    check_reads(&fixture, "origin", &signed);
    assert!(!trace.exists());
    fixture.git("origin", "log -1");
    assert!(trace.exists(), "plain git does run it");
}

#[test]
fn folders_are_traced_to_their_repository() {
    let fixture = Fixture::new();
    origin(&fixture, "");
    let steps = [
        "-C origin worktree add ../w",
        "clone --bare origin b.git",
        "-C b.git worktree add ../bw",
        "clone origin outer",
        "-C outer submodule add ../origin lib",
        "-C outer/lib worktree add ../../lw",
        "clone --bare origin hub/.bare",
        "-C hub/.bare worktree add ../topic",
    ];
    for step in steps {
        fixture.git("", step);
    }
    fixture.write("hub/.git", "gitdir: ./.bare\n");
    let cases = [
        ("origin/src", "origin", "origin"),
        ("origin/deleted/deep", "origin", "origin"),
        ("origin/.git/refs", "origin", "origin"),
        ("w/src", "origin", "w"),
        ("bw", "b.git", "bw"),
        ("b.git", "b.git", "b.git"),
        ("outer/lib/src", "outer/lib", "outer/lib"),
        ("lw", "outer/lib", "lw"),
        ("hub/topic", "hub", "hub/topic"),
        ("hub", "hub", "hub"),
    ];
    for (folder, root, worktree) in cases {
        let location = locate(&fixture.path(folder)).unwrap();
        assert_eq!((location.root, location.worktree), (fixture.path(root), fixture.path(worktree)), "{folder}");
    }
    assert_eq!(locate(&fixture.path("deleted")), None);
    assert_eq!(locate("src".as_ref()), None);
    fixture.write("outer/lib/src/edited", "two\n");
    for repository in fixture.both_ways("outer") {
        let states = repository.file_states(&["lib/src/clean".to_owned(), "lib/src/edited".to_owned()]);
        assert_eq!(states.unwrap(), [Clean, Dirty]);
    }
}
