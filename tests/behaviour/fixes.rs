//! When an error counts as resolved, what its fix is, and when the hook offers that fix.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED, missing_module};
use crate::hooks::after_failure_of;
use crate::support::{Claude, Codex, Home};

const LINT: &str = "cart.go:9:2: error is not nil but it returns nil (nilerr)\n\treturn emptyBasket(), nil\n\t^";

fn only_error(home: &Home, id: &str) -> Value {
    let errors = home.json(&["errors", id])["errors"].take();
    assert_eq!(errors.as_array().unwrap().len(), 1, "{errors}");
    errors[0].clone()
}

#[test]
fn a_fix_is_the_edit_that_bears_on_the_error() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Lint it").run("make fmt && golangci-lint run && go test ./...", LINT, 1);
    session.edit("till.go", "a", "b").edit("cart.go", "// Basket", "// A basket").edit("NOTES.md", "c", "d");
    session.edit("cart.go", "return emptyBasket(), nil", "return emptyBasket(), err");
    session.run("gofmt -w . && git commit -am Tidy && git push", "", 0).run("golangci-lint run", "0 issues.", 0);
    let files = json!([{"path": "cart.go", "diff": "-return emptyBasket(), nil\n+return emptyBasket(), err"}]);
    assert_like(&only_error(&home, "s"), json!({"resolved": true, "fix": {"files": files, "commands": []}}));
    let hint = after_failure_of(&home, APP, "golangci-lint run", &LINT.replace("cart.go:9", "tax.go:40")).unwrap();
    assert_mentions(&hint, &["emptyBasket(), err"]);
    assert_lacks(hint, &["till.go", "push"]);
}

#[test]
fn a_wrong_command_is_fixed_by_the_right_one() {
    let home = Home::new();
    let error = "error: could not find `Cargo.toml` in `/nowhere/app` or any parent directory";
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Check it").run("cargo check 2>&1", error, 101).edit("plan.txt", "a", "b");
    session.run("cd engine && cargo check 2>&1", "", 0);
    let fix = json!({"files": [], "commands": ["cd engine && cargo check"], "insteadOf": "cargo check"});
    assert_like(&only_error(&home, "s")["fix"], fix);
    assert_mentions(after_failure_of(&home, APP, "cargo test", error).unwrap(), &["cd engine"]);
}

#[test]
fn a_conflict_or_a_forced_push_is_resolved_but_has_no_fix() {
    let home = Home::new();
    let mut conflict = Claude::new(&home, "conflict", APP);
    conflict
        .ask("Rebase")
        .run("git rebase main", "CONFLICT (content): Merge conflict in a.py", 1)
        .edit("a.py", "<<<", "");
    conflict.run("git checkout --ours b.py", "", 0).run("git add a.py && git rebase --continue", "", 0);
    let mut forced = Claude::new(&home, "forced", APP);
    forced.ask("Push").run("git push", " ! [rejected] topic -> topic (fetch first)", 1);
    forced.run("git fetch", "", 0).run("git push --force", "", 0);
    for id in ["conflict", "forced"] {
        assert_like(&only_error(&home, id), json!({"resolved": true, "fix": null}));
    }
}

#[test]
fn a_test_is_resolved_by_a_run_that_names_it_and_not_by_a_guarded_one() {
    let home = Home::new();
    let failure = "--- FAIL: TestRefundTax (0.00s)\n    tax_test.go:9: want 3\nFAIL";
    for (id, later) in [("named", "go test -run 'TestCart|TestRefund' ./shop"), ("guarded", "go test ./... || true")] {
        Claude::new(&home, id, APP).ask("Test").run("go test ./...", failure, 1).run(later, "", 0);
        assert_like(&only_error(&home, id), json!({"resolved": id == "named"}));
    }
}

#[test]
fn without_an_exit_code_the_runners_verdict_resolves() {
    let home = Home::new();
    let script = |command: &str| format!("text((await tools.exec_command({{cmd: '{command}'}})).output)");
    let mut thread = Codex::new(&home, 1, APP);
    thread.ask("Test").script(&script("ruff format . && pytest"), &[], &[ASSERTION]).script(
        &script("pytest"),
        &[],
        &["Collecting"],
    );
    assert_like(&only_error(&home, &thread.id), json!({"resolved": false}));
    thread.script(&script("pytest -q"), &[], &[PASSED]);
    assert_like(&only_error(&home, &thread.id), json!({"resolved": true}));
}

#[test]
fn the_hook_is_silent_unless_the_error_is_specific_and_the_fix_is_sure() {
    let much_work = missing_module("a.py", "yaml");
    let cases = [
        ("go test ./...", "FAIL", 1),
        ("go build", "cart.go:3:1: undefined: basketTotal", 1),
        ("go test ./...", "--- FAIL: TestGet (0s)\npanic: listen tcp: bind: operation not permitted", 1),
        ("python a.py", much_work.as_str(), 6),
    ];
    for (command, output, edits) in cases {
        let home = Home::new();
        let mut session = Claude::new(&home, "s", APP);
        session.ask("Go").run(command, output, 1);
        for number in 0..edits {
            session.edit(&format!("{}cart.go", "x".repeat(number)), "a", "basketTotal");
        }
        session.run(command, "", 0);
        assert_like(&only_error(&home, "s"), json!({"resolved": true}));
        assert_eq!(after_failure_of(&home, APP, command, output), None, "{output}");
        assert_like(&home.json(&["lessons"]), json!({"lessons": []}));
    }
}

#[test]
fn a_dead_end_is_a_lesson_only_if_it_was_a_real_attempt() {
    let home = Home::new();
    let error = missing_module("load.py", "yaml");
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Start it").run("python load.py", &error, 1);
    for (file, old, new) in
        [("kept.py", "a", "b"), ("probe.py", "a", "print(path)"), ("undone.py", "PATH = []", "PATH = ['lib']")]
    {
        session.edit(file, old, new).run("python load.py", &error, 1);
    }
    session.run("pip install yml", "", 0).run("python load.py", &error, 1);
    session.edit("probe.py", "print(path)", "a").edit("undone.py", "PATH = ['lib']", "PATH = []");
    assert_like(&home.json(&["recall", &error])["matches"][0], json!({"deadEnds": ["…kept.py", "…undone.py", "…yml"]}));
    assert_like(
        &home.json(&["lessons"]),
        json!({"lessons": [{"title": "…pip install yml"}, {"kind": "dead_end", "title": "…undone.py"}]}),
    );
}

#[test]
fn a_program_in_the_temporary_folder_is_no_test_runner() {
    let home = Home::new();
    for (id, program, is_test) in [("own", "./smoke-test", true), ("scratch", "/tmp/smoke-test", false)] {
        Claude::new(&home, id, APP).ask("Try it").run(program, "", 0).say("Done.");
        assert_eq!(home.json(&["handoff", id]).get("tests").is_some(), is_test, "{program}");
    }
}

#[test]
fn a_filters_new_flag_corrects_nothing() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Find it").run("grep -r tax --include=*.py . | head", "zsh: no matches found: --include=*.py", 1);
    session.run("grep -rn rate src | head -5", "src/a.py:1:rate", 0);
    assert_like(&only_error(&home, "s"), json!({"fix": null}));
}
