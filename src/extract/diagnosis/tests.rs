use super::*;

fn diagnose(command: &str, output: &str, code: i32) -> Option<Diagnosis> {
    diagnose_command(&Script::parse(command), output, Exit::Code(code))
}

fn fingerprint(command: &str, output: &str) -> String {
    diagnose(command, output, 1).expect("exit code 1 is a failure").fingerprint
}

/// A command, its output, and what the message must say. `NAME` marks what tells one error from its neighbour,
/// `FILE` and `LINE` what must not.
const FAILURES: &[(&str, &str, &str)] = &[
    ("cargo check", "error[E0412]: cannot find type `NAME` in this scope\n --> src/FILE.rs:LINE:4", "type `NAME`"),
    ("cargo check", "error[E0308]: mismatched types\n --> FILE.rs:LINE:4\n  |\n  |  ^^ expected `NAME`", "`NAME`"),
    ("cargo run", "thread 'main' (LINE) panicked at src/FILE.rs:LINE:2:\nno NAME given", "no NAME given"),
    ("cargo test", "---- FILE::sums stdout ----\n\nthread 'x' panicked at FILE.rs:LINE:1:\nNAME is odd", "sums — NAME"),
    ("go test", "--- FAIL: TestTax (0.0LINEs)\n    FILE_test.go:LINE: no NAME\nFAIL", "TestTax"),
    ("go test -v", "=== RUN   TestTax\n    FILE_test.go:LINE: no NAME\n--- FAIL: TestTax (0.00s)", "no NAME"),
    (
        "go test",
        "--- FAIL: TestTax (0s)\n    run.go:3: LINE errors\n    FILE_test.go:4: step LINE\n    FILE_test.go:9: want NAME",
        "want NAME",
    ),
    (
        "mise run lint",
        "[lint:go] FILE.go:LINE:1: NAME is too long (funlen)\n[lint:go] func f() error {\nFinished in LINEs",
        "NAME is",
    ),
    (
        "bun test",
        "error: as planned\n# Unhandled error between tests\n---\nerror: Cannot find module 'NAME' from '/FILE'",
        "NAME",
    ),
    (
        "git push",
        "ssh: connect to host NAME port 22: timed out\nfatal: Could not read from remote repository.",
        "host NAME",
    ),
    ("cc a.c", "FILE.c:LINE:1: warning: unused\nFILE.c:LINE:9: error: unknown type name 'NAME'", "unknown type"),
    (
        "make",
        "FILE.c:(.text+0xLINE): undefined reference to `NAME'\ncollect2: error: ld returned 1 exit status",
        "NAME",
    ),
    ("make", "./gen\nthe NAME is empty\nmake: *** [Makefile:LINE: FILE] Error 1", "the NAME is empty"),
    ("mvn compile", "[ERROR] /FILE.java:[LINE,5] cannot find symbol\n[ERROR]   symbol:   class NAME", "class NAME"),
    ("gradle test", "FILETest > NAME() FAILED\n    java.lang.AssertionError at FILETest.java:LINE", "NAME()"),
    ("gradle build", "e: file:///FILE.kt:LINE:3 Unresolved reference 'NAME'.\nBUILD FAILED in 2s", "Unresolved"),
    ("dotnet build", "/FILE.cs(LINE,2): error CS0103: The name 'NAME' does not exist [/FILE.csproj]", "CS0103"),
    ("dotnet test", "  Failed FILE.Cart.NAME [LINE ms]\n  Error Message:\n   Assert.True() Failure", "NAME"),
    (
        "python a.py",
        "  File \"/FILE.py\", line LINE, in f\n    g()\nshop.Missing: NAME at 0x7f00aLINE0",
        "shop.Missing",
    ),
    ("python a.py", "  File \"/FILE.py\", line LINE, in f\n    assert NAME\nAssertionError", "assert NAME"),
    ("pytest", "____ test_tax ____\nE   assert NAME\n\nFILE.py:LINE: AssertionError", "test_tax — assert NAME"),
    ("pytest", "____ ERROR collecting FILE.py ____\nE   ImportError: no NAME\n== 1 error in 0.1s ==", "ImportError"),
    ("jest", "  ● FILE › sums\n\n    expect(a).toBe(b)\n\n    Expected: \"NAME\"\n    Received: 1", "sums"),
    ("mocha", "  1 failing\n\n  1) FILE\n       sums:\n     Error: no NAME\n      at FILE.js:LINE:1", "sums"),
    ("playwright test", "  1) [webkit] › FILE.spec.ts:LINE:1 › pays ───\n\n    Error: no NAME", "pays"),
    ("node a.js", "Error: ENOENT: no such file, open '/FILE/NAME.json'\n    at f (/FILE.js:LINE:1)", "ENOENT"),
    ("turbo build", "ui:build: FILE.ts(LINE,1): error TS2307: Cannot find module '@NAME/core'.", "TS2307"),
    ("rspec", "  1) Cart sums\n     Failure/Error: FILE\n       no NAME\n\n1 example, 1 failure", "Cart sums"),
    ("phpunit", "1) FILETest::testNAME\nFailed asserting that false is true.\n\nFAILURES!", "testNAME"),
    ("swift build", "/FILE.swift:LINE:5: error: cannot find 'NAME' in scope", "cannot find"),
    ("docker build .", "#7 0.LINE /bin/sh: 1: NAME: not found\nERROR: failed to solve: process", "NAME: not found"),
    (
        "pip install x",
        "ERROR: Could not find a version that satisfies the requirement xNAME (from versions: none)",
        "xNAME",
    ),
    ("kubectl get x", "Error from server (NotFound): pods \"NAME\" not found", "NotFound"),
    ("terraform plan", "│ Error: Invalid NAME\n│\n│   on FILE.tf line LINE:", "Invalid NAME"),
    ("curl x", "curl: (7) Failed to connect to NAME port 80 after LINE ms: refused", "Failed to connect"),
    ("psql", "psql:FILE.sql:LINE: ERROR:  relation \"NAME\" does not exist", "relation"),
    ("rsync a b", "rsync: link_stat \"/FILE/NAME\" failed (2)", "link_stat"),
    (
        "terraform plan",
        "Error: Bad call\n\n  on FILE.tf line LINE:\n  LINE: a = \"FILE\"\n\nNo \"NAME\" here.",
        "Bad call",
    ),
    ("gradle x", "* What went wrong:\nTask 'NAME' not found in root project 'FILE'.\n\nBUILD FAILED", "Task 'NAME'"),
    ("mvn x", "[INFO] BUILD FAILURE\n[ERROR] Unknown lifecycle phase \"NAME\".", "phase \"NAME\""),
    ("pwsh a.ps1", "Exception: /FILE.ps1:LINE\nLine |\n LINE | FILE\n   | ~~~~\n   | NAME is empty", "NAME is empty"),
    ("rspec", "Failure/Error: FILE\n\nNameError:\n  no constant NAME\n\n0 examples, 0 failures, 1 error", "NAME"),
    ("rake", "rake aborted!\nNAME is empty\n/FILE/Rakefile:LINE:in `block'", "NAME is empty"),
    ("shellcheck a", "In FILE.sh line LINE:\n  ^-- SC2154 (warning): NAME is never assigned.", "NAME is never"),
    (
        "deno check",
        "TS2304 [ERROR]: No name 'NAME'.\n  at file:///FILE.ts:LINE:1\nerror: Type checking failed.",
        "NAME",
    ),
    ("python -m doctest", "File \"FILE.py\", line LINE, in FILE.NAME\nFailed example:\n  f()\nExpected:", "NAME"),
    ("erlc a.erl", "FILE.erl:LINE:8: function NAME/0 undefined", "NAME/0"),
    // Formats that only the general wording covers.
    ("zork a", "reading src/errors.zk\nFILE.zk:LINE: unknown word NAME\n1 error", "unknown word NAME"),
    ("zork a", "Checking\n    FILE.zk:LINE:2: undefined name NAME\nDone", "undefined name NAME"),
    ("zork a", "FILE.zk:LINE: NAME is unknown\nFILE.zk:LINE: syntax error\nzork: found 2 errors", "NAME is unknown"),
    ("zork a", "zork error: no NAME", "no NAME"),
    ("zork a", "Could not load the NAME key\nsee the manual", "Could not load"),
    ("zork a", "zork: reading FILE\nzork: NAME is not supported", "NAME is not supported"),
    ("zork a", "Error: FILE.zk: syntax error in line LINE near NAME", "near NAME"),
    ("zork a", "ERROR: In the last step:\nNAME is empty", "NAME is empty"),
];

fn filled(template: &str, name: &str, file: &str, line: &str) -> String {
    template.replace("NAME", name).replace("FILE", file).replace("LINE", line)
}

#[test]
fn names_the_cause_also_behind_a_pipe() {
    for (command, output, expected) in FAILURES {
        let output = filled(output, "ledger", "cart", "12");
        let direct = diagnose(command, &output, 1).expect(command);
        assert!(direct.message.contains(&filled(expected, "ledger", "", "")), "{}", direct.message);
        let piped = diagnose(&format!("cd app && {command} 2>&1 | tail"), &output, 0);
        assert_eq!(piped.map(|piped| piped.fingerprint), Some(direct.fingerprint), "{output}");
    }
}

#[test]
fn a_fingerprint_follows_the_name_and_not_the_place() {
    for (command, output, _) in FAILURES {
        let of = |name, file, line| fingerprint(command, &filled(output, name, file, line));
        assert_eq!(of("ledger", "cart", "12"), of("ledger", "till", "7"), "{output}");
        assert_ne!(of("ledger", "cart", "12"), of("wallet", "cart", "12"), "{output}");
    }
}

#[test]
fn a_fingerprint_belongs_to_the_program_that_failed() {
    let output = "a.ts(1,1): error TS2304: Cannot find name 'till'.";
    for command in ["", "npm run build", "git pull && make"] {
        assert_eq!(fingerprint(command, output), fingerprint("tsc", output));
    }
    assert_eq!(diagnose_text("", output).fingerprint, fingerprint("tsc", output));
    assert_ne!(fingerprint("helm list", "Error: timed out"), fingerprint("terraform plan", "Error: timed out"));
}

#[test]
fn a_host_or_a_missing_file_is_no_mere_place() {
    for output in ["Error: cannot reach NAME.example:5432", "a.c:1:1: fatal error: NAME.h: No such file or directory"] {
        let of = |name| fingerprint("./run", &filled(output, name, "", ""));
        assert_ne!(of("ledger"), of("wallet"), "{output}");
    }
}

/// Transcripts keep fingerprints, so a change of these values cuts users off from what they have recorded.
#[test]
fn fingerprints_are_stable_across_releases() {
    assert_eq!(fingerprint("python", "KeyError: 'till'"), "a1d25f5b792e");
}

#[test]
fn invents_no_failure() {
    let crash = "Traceback (most recent call last):\n  File \"a.py\", line 1\nOSError: gone\n";
    for (command, output, code) in [
        ("cat run.log | tail", crash, 0),
        ("mkdir -p old; cat run.log", crash, 0),
        ("docker logs api 2>&1 | tail", crash, 0),
        ("curl -s localhost | head", crash, 0),
        ("python a.py", crash, 0),
        ("python -m unittest 2>&1 | tail", &format!("{crash}Ran 2 tests in 0.1s\n\nOK\nError: as planned"), 0),
        ("jest | tail", "Error: upload failed\n    at f (a.js:1:1)\nTests:       10 passed, 10 total", 0),
        ("git stash; git show", "+a.c:1:1: error: quoted", 0),
        ("ls gone || echo none", "ls: cannot access 'gone': No such file or directory\nnone", 0),
        ("make && grep -q x out", "cc a.c", 1),
        ("find . | xargs grep x", "", 123),
        ("cmp a b", "a b differ: byte 1, line 1", 1),
        ("npm start", "^C", 130),
        ("zork | tail", "Could not reach the cache, using defaults\nready", 0),
        ("zork | tail", "a\nb\nc\nCannot read one row\nd\ne\nf", 0),
        ("zork | tail", "a.zk:3:1: warning: unknown word\n0 errors", 0),
        ("zork | grep -n x", "a.zk:3:    missing = true", 0),
        ("go test -v | head -2", "=== RUN   TestTax\n    tax_test.go:9: missing rate is fine", 0),
        ("zork; echo Cannot tell", "Cannot tell", 0),
        ("ava | tail", "Error: planned\n    at f (a.js:1:1)\n  1 test passed", 0),
    ] {
        assert!(diagnose(command, output, code).is_none(), "{command}");
    }
}

#[test]
fn a_failure_without_a_known_format_still_gets_a_message() {
    for (command, output, code, expected) in [
        ("./check", "", 3, "exit code 3"),
        ("./check", "reading\n3 problems\n", 2, "exit code 2"),
        ("./check", "start\ncould not reach the till\nbye", 1, "could not reach the till"),
        ("./check", "a.zk:3:1: warning: long line\nbye", 1, "a.zk:3:1: warning: long line"),
        ("test -f a && ./check", "odd", 1, "exit code 1: odd"),
        (
            "cat log gone",
            "KeyError: 1\ncat: gone: No such file or directory",
            1,
            "cat: gone: No such file or directory",
        ),
        ("cat gone | grep x", "cat: gone: No such file or directory", 1, "cat: gone: No such file or directory"),
        ("rg x | head", "zsh:1: command not found: rg", 0, "zsh:1: command not found: rg"),
        (
            "echo a; timeout 5 git log | head; echo b",
            "a\nzsh: command not found: timeout\nb",
            0,
            "zsh: command not found: timeout",
        ),
        ("echo a; git status | head", "a\nfatal: unable to read tree", 0, "fatal: unable to read tree"),
        ("git log nope | head", "fatal: bad revision 'nope'", 0, "fatal: bad revision 'nope'"),
    ] {
        assert_eq!(diagnose(command, output, code).map(|found| found.message).as_deref(), Some(expected));
    }
}

#[test]
fn a_timing_a_count_or_a_bare_verdict_is_never_the_message() {
    for (command, output, expected) in [
        (
            "mise run lint",
            "[lint] 2 issues:\n[lint] * funlen: 2\nFinished in 1.5s\n[lint] ERROR task failed",
            "mise run lint failed",
        ),
        ("go test ./...", "FAIL", "go test failed"),
        ("go test ./...", "FAIL\tshop/cart\t0.4s\nFAIL", "go test failed in shop/cart"),
        (
            "bun run lint",
            "  7 │ throw new Error(x)\nFound 3 errors.\nerror: script \"lint\" exited with code 1",
            "bun run lint failed",
        ),
        ("pytest", "2 failed, 9 passed in 0.31s", "pytest failed"),
    ] {
        for (line, code) in [(command.to_owned(), 1), (format!("{command} 2>&1 | tail"), 0)] {
            let found = diagnose(&line, output, code).expect(&line);
            assert_eq!((found.message.as_str(), found.clarity), (expected, Clarity::Vague));
        }
    }
    assert_ne!(fingerprint("go test", "FAIL"), fingerprint("make check", "FAIL"));
}

#[test]
fn a_search_does_not_excuse_what_failed_before_it() {
    for (command, output) in [
        ("gh issue list | rg tax", "error connecting to example.org"),
        ("echo looking && grep -r tax --include=*.py", "looking\nzsh:1: no matches found: --include=*.py"),
    ] {
        assert_eq!(diagnose(command, output, 1).map(|found| found.message).as_deref(), output.lines().last());
    }
}

#[test]
fn an_error_has_a_subject() {
    for (command, output, expected) in [
        ("tsc", "a.ts(1,1): error TS2304: Cannot find name 'till'.", Subject::Build),
        ("go test", "--- FAIL: TestFlags (0s)\n    a_test.go:3: got unknown flag", Subject::Test),
        ("zork --all", "error: unknown option '--all'", Subject::Invocation),
        ("go test", "--- FAIL: TestGet (0s)\npanic: listen tcp: bind: operation not permitted", Subject::Surroundings),
        ("git merge topic", "CONFLICT (content): Merge conflict in a.py", Subject::Conflict),
    ] {
        assert_eq!(diagnose(command, output, 1).expect(command).subject, expected, "{output}");
    }
}

#[test]
fn reads_both_ends_of_a_huge_coloured_output() {
    let noise = "line of noise\n".repeat(50_000);
    let error = "\x1b[1msrc/a.c:3:1: \x1b[31merror: \x1b[m'till_total' undeclared\n";
    for output in [format!("{error}{noise}"), format!("{noise}{error}")] {
        let found = diagnose("make", &output, 2).expect("a failure");
        assert_eq!(found.message, "src/a.c:3:1: error: 'till_total' undeclared");
        assert_eq!((found.related_file.as_deref(), found.literal.as_deref()), (Some("src/a.c"), Some("till_total")));
        assert!(found.context.contains(&found.message));
    }
}

#[test]
fn a_failed_edit_is_not_mistaken_for_the_code_it_quotes() {
    let found = diagnose_text("edit", "<tool_use_error>No match in /a/b.py\nKeyError: 'x'</tool_use_error>");
    assert_eq!(found.message, "No match in /a/b.py");
    assert_eq!(found.fingerprint, diagnose_text("edit", "No match in /c/d.py").fingerprint);
}

#[test]
fn success_needs_the_runners_own_word() {
    let built = "    Finished `dev` profile target(s) in 1s";
    for (command, output, expected) in [
        ("pytest", "==== 3 passed in 0.2s ====", true),
        ("pytest", "==== 1 failed, 3 passed in 0.2s ====", false),
        ("cargo test", "test result: FAILED. 0 passed\ntest result: ok. 1 passed", false),
        ("cargo build", built, true),
        ("cargo test", built, false),
        ("cat log", "test result: ok. 1 passed", false),
        ("go test", "", false),
        ("git push", "To example.org:shop\n   1a2b3c4..5d6e7f8  main -> main", true),
        ("git commit -am x && git push", " 1 file changed\n ! [rejected] main -> main (fetch first)", false),
    ] {
        assert_eq!(shows_success(&Script::parse(command), output), expected, "{command}: {output}");
    }
}

#[test]
fn every_pattern_is_well_formed() {
    for rule in rules::GROUPS.iter().flat_map(|(_, rules)| *rules) {
        assert!(rule.line.contains('{') || rule.needs_detail, "captures nothing: {}", rule.line);
        for patterns in rule.details.iter().chain([&rule.line]) {
            for pattern in patterns.split(" || ") {
                assert_eq!(pattern.matches('{').count(), pattern.matches('}').count(), "{pattern}");
                assert!(pattern == pattern.trim() && !pattern.contains("  "), "can never match: {pattern:?}");
            }
        }
    }
}

#[test]
fn any_output_gives_a_bounded_diagnosis_whose_literal_it_contains() {
    const NOISE: &[&str] =
        &["\x1b[31m", "\x1b]8;;", "\x1b(", "\x1b", "\r", "\n", "\n\n", "中", "é", "\t", ":", "/", "\0"];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2_000 {
        let mut output = String::new();
        for _ in 0..rng.usize(..8) {
            let sample = filled(FAILURES[rng.usize(..FAILURES.len())].1, &"名a".repeat(rng.usize(..200)), "f", "1");
            let cut = sample.floor_char_boundary(rng.usize(..=sample.len()));
            output.extend([&sample[..cut], NOISE[rng.usize(..NOISE.len())], &sample[cut..], "\n"]);
        }
        let found = diagnose("./run", &output, 1).expect("a failure");
        assert!((1..=330).contains(&found.message.len()) && found.context.len() <= 800, "{output:?}");
        assert!(found.literal.is_none_or(|literal| literal.len() >= 4 && output.contains(&literal)), "{output:?}");
    }
}
