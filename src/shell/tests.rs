use super::Category::{Build, Debug, Deploy, Explore, Git, Network, Other, Run, Test};
use super::*;

fn programs(line: &str) -> String {
    let commands = Script::parse(line).commands.into_iter();
    commands.map(|command| command.program).filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ")
}

fn effects(line: &str) -> String {
    let describe = |effect| match effect {
        Effect::Write(path) => format!("write {path}"),
        Effect::Edit(path) => format!("edit {path}"),
        Effect::Delete(path) => format!("delete {path}"),
        Effect::Move { from, to } => format!("move {from} {to}"),
        Effect::Read(path) => format!("read {path}"),
    };
    Script::parse(line).effects().into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn finds_the_programs() {
    for (line, expected) in [
        ("a 'x; y' \"p | q\" && b # c; d\ne", "a b e"),
        ("X=$(a | b) c `d` <(e)", "a b d e c"),
        ("a <<EOF | b\nrm x\nEOF\nc", "a b c"),
        ("rtk test a; rtk b", "a b"),
        ("a <<-'A' <<B\n\tx\n\tA\ny\nB\nc", "a c"),
        ("if a; then b; elif c; then d; else e; fi; f", "a b c d e f"),
        ("for x in 1 $(a); do b; done | c; while d; do e; done", "a b c d e"),
        ("for ((i = 0; i < 3; i++)); do a; done", "a"),
        ("case $x in p|q) a;; *) b;; esac; c", "a b c"),
        ("f() { a; }; (b; { c; }) 2>&1", "a b c"),
        ("[[ -f x && $y > 1 ]] && a $((1 << 2)) \\\n z", "[[ a"),
        ("sudo -u www env A=1 timeout -k 1 5 bash -lc 'uv run --with x python3.12 -m pytest'", "pytest"),
        ("python tool.py -m x", "python"),
        ("pnpm --filter ui exec npx -y vitest@3", "vitest"),
        (r".\gradlew.bat test", "gradlew"),
        ("a 'never closed; b", "a"),
    ] {
        assert_eq!(programs(line), expected, "{line}");
    }
}

#[test]
fn names_the_main_purpose() {
    let cases: &[(Category, &[&str])] = &[
        (Test, &["cargo +nightly nextest run", "./gradlew clean :app:testDebugUnitTest", "bundle exec rspec"]),
        (Test, &["yarn workspace ui test:unit", "node --test", "python manage.py test", "sh scripts/run_tests.sh"]),
        (Test, &["make && make check", "npx playwright test", "dotnet test", "nx run shop:e2e", "mvn -q verify"]),
        (Build, &["yarn", "uv pip install rich", "make -j8", "pnpm -r type-check", "cmake --build out", "go mod tidy"]),
        (Deploy, &["docker compose up -d", "cargo publish", "sudo systemctl restart caddy", "npm run deploy:prod"]),
        (Network, &["curl -s localhost | python3 -m json.tool", "ssh box 'make test'", "pwsh -c 'iwr example.org'"]),
        (Debug, &["kubectl logs api", "lsof -ti :80 | xargs kill", "go tool pprof cpu.out", "python -m pdb a.py"]),
        (Git, &["cargo fmt && git commit -am tidy", "gh run list", "jj log | head"]),
        (Run, &["cargo build && ./target/debug/shop", "cargo run -- test", "bun src/main.ts", "cat in | python a.py"]),
        (Explore, &["cd $(git rev-parse --show-toplevel) && ls", "rustc --version", "echo $PATH", "npm ls"]),
        (Other, &["", "mkdir out && ls", "sed -i s/a/b/ f", "cat > f <<E\nx\nE", "unheard-of list"]),
    ];
    for (category, lines) in cases {
        for line in *lines {
            assert_eq!(Script::parse(line).category(), *category, "{line}");
        }
    }
}

#[test]
fn reports_only_sure_effects_on_literal_paths() {
    for (line, expected) in [
        ("cd app/src && rm -f a ../b /tmp/c *.o $x ~/d", "delete app/src/a, delete app/b, delete /tmp/c"),
        ("(cd in; touch a ../c); touch ../b", "write in/a, write c"),
        ("cd \"$dir\" && touch a /b", "write /b"),
        ("cd in || exit 1; echo x >> 'my notes' 2>/dev/null", "write in/my notes"),
        ("rm a || rm b; if x; then rm c; fi; test -f d && rm d; rm e & ls", ""),
        ("mv a.rs b.rs; mv c.rs lib; git -C sub mv d e/", "move a.rs b.rs, move c.rs lib/c.rs, move sub/d sub/e/d"),
        ("cp .env.sample .env", "read .env.sample, write .env"),
        ("git rm --cached a; git rm -r b", "delete b"),
        ("sed -i '' -e s/a/b/ f; sed -Ei.bak s/a/b/ g; perl -pi -e s/a/b/ h", "edit f, edit g, edit h"),
        ("sed -n 1,9p a; head -n 3 b | tee c; wc < d", "read a, read b, write c, read d"),
        (
            "go get x; cd web && pnpm add -D y; uv remove z",
            "edit go.mod, edit web/package.json, edit web/pyproject.toml",
        ),
        ("npm install; npm i -g x; cargo add -p core x; npm i --cache /c; go build x", ""),
        ("{ echo a; echo b; } > both", "write both"),
        ("cat <<'E' > f\nrm g > h\nE", "write f"),
    ] {
        assert_eq!(effects(line), expected, "{line}");
    }
}

#[test]
fn a_script_edits_the_files_that_it_reads_and_writes_back() {
    for (line, expected) in [
        ("cd app && python3 -c \"s = open('a.py').read(); open('a.py', 'w').write(s)\"", "edit app/a.py"),
        (
            "python - <<'E'\np = Path('a')\np.write_text(x)\np = Path('b')\ns = p.read_text()\np.write_text(s)\nE",
            "edit b",
        ),
        ("python <<E\np = 'a'\nwith open(p, 'r') as f: s = f.read()\nwith open(p, 'w') as f: f.write(s)\nE", "edit a"),
        ("node -e \"const s = fs.readFileSync('a.js', 'utf8'); fs.writeFileSync('a.js', s)\"", "edit a.js"),
        ("python -c \"s = Path('a').read_text(); Path('a').write_text(s)\"", "edit a"),
        ("python -c \"s = (base / 'a').read_text(); (base / 'a').write_text(s)\"", ""),
        ("python -c \"open('out.png', 'wb').write(open('in.png').read())\"", ""),
        ("python - <<'E'\np = 'a'\nfor p in all:\n  s = open(p).read()\n  open(p, 'w').write(s)\nE", ""),
        ("python - <<'E'\np = 'a' + ending\ns = open(p).read()\nopen(p, 'w').write(s)\nE", ""),
        ("python -c \"s = open('$f').read(); open('$f', 'w').write(s)\"", ""),
        ("python -c \"os.chdir('b'); s = open('a').read(); open('a', 'w').write(s)\"", ""),
        ("python lint.py <<'E'\ns = open('a').read()\nopen('a', 'w').write(s)\nE", ""),
    ] {
        assert_eq!(effects(line), expected, "{line}");
    }
}

#[test]
fn tells_git_changes_from_looks() {
    for line in ["git -C x push", "git stash", "git branch -D a", "git tag v1", "gh pr merge 3", "gh api x -X PUT"] {
        assert!(Script::parse(line).changes_git(), "{line}");
    }
    for line in ["git stash list", "git branch --merged main", "git config user.name", "gh pr view", "echo git push"] {
        assert!(!Script::parse(line).changes_git(), "{line}");
    }
}

#[test]
fn reads_commit_subjects() {
    for (line, expected) in [
        ("git commit -qam 'Add tax' -m Why", Some("Add tax")),
        ("git commit --message='Add tax'", Some("Add tax")),
        ("git commit -m \"$(cat <<'EOF'\nDon't \"round\" $5 (yet)\n\nWhy\nEOF\n)\"", Some("Don't \"round\" $5 (yet)")),
        ("git commit -F - <<EOF && git push\nAdd tax\n\nFor $USER\nEOF", Some("Add tax")),
        ("git commit -m \"Release $version\"", None),
        ("git cherry-pick -m 1 abc", None),
    ] {
        assert_eq!(Script::parse(line).commit_subjects(), [expected.map(str::to_owned)], "{line}");
    }
    assert!(Script::parse("git merge --abort").commit_subjects().is_empty());
}

#[test]
fn sees_when_the_status_is_hidden() {
    for line in ["make | tail", "make || true", "make; echo $?", "make &", "bash -c 'make' | cat", "make\npytest"] {
        assert!(Script::parse(line).hides_status(), "{line}");
    }
    for line in ["cd a; make;", "make && ls", "set -euo pipefail; make | tail; ls", "cat a | python b.py"] {
        assert!(!Script::parse(line).hides_status(), "{line}");
    }
}

#[test]
fn a_run_covers_the_same_and_narrower_ones() {
    let key = |line| Script::parse(line).run_key();
    assert_eq!(key("cd api && CI=1 npx jest > log 2>&1 | tail -5"), key("jest"));
    assert_eq!(key("npm run test"), key("npm test"));
    for (wide, narrow) in [
        ("cargo test", "cargo test -p shop tax -- --nocapture"),
        ("cargo test --workspace", "cargo test"),
        ("pytest tests/", "python3 -m pytest -x tests/a.py::b -k slow"),
        ("go test ./...", "go test -run Tax ./shop"),
        ("npm test", "npm test -- cart.spec.ts"),
        ("make && make test", "make test"),
    ] {
        assert!(key(wide).clears(&key(narrow), None), "{wide}");
        assert!(!key(narrow).clears(&key(wide), None), "{narrow}");
    }
    for (later, earlier) in [
        ("cargo test --no-run", "cargo test"),
        ("cargo build", "cargo test"),
        ("go test", "go test ./shop"),
        ("pytest tests/a", "pytest tests/ab"),
        ("npm install", "npm install left-pad"),
        ("make", "make lint"),
        ("ls", "ls docs"),
        ("python - <<E\n1\nE", "python - <<E\n2\nE"),
    ] {
        assert!(!key(later).clears(&key(earlier), None), "{later}");
    }
}

#[test]
fn only_the_command_that_failed_has_to_pass() {
    let clears = |later, failed, stage| Script::parse(later).run_key().clears(&Script::parse(failed).run_key(), stage);
    let line = "cargo fmt && cargo clippy && cargo test";
    for (later, failed, stage, expected) in [
        ("cargo test", line, Some(Stage::Test), true),
        ("cargo clippy", line, Some(Stage::Build), true),
        ("cargo clippy", line, Some(Stage::Test), false),
        ("cargo fmt", line, Some(Stage::Build), false),
        ("cargo test", line, None, false),
        ("git add b && git rebase --continue", "git rebase main", Some(Stage::Git), true),
        ("git commit -m Second", "git add a && git commit -m First", Some(Stage::Build), true),
        ("git commit -m Second", "git push", Some(Stage::Git), false),
        ("make test", "go test ./shop -run Tax", Some(Stage::Test), true),
        ("make test", "go test -tags=slow ./shop", Some(Stage::Test), false),
        ("docker ps || echo none", "docker ps", None, false),
    ] {
        assert_eq!(clears(later, failed, stage), expected, "{later} after {failed}");
    }
}

#[test]
fn a_remedy_never_publishes_or_discards() {
    let remedies = |line| Script::parse(line).remedies().into_iter().map(|remedy| remedy.command).collect::<Vec<_>>();
    assert_eq!(
        remedies("cd web && npm install left-pad 2>&1 | tail && git commit -am x"),
        ["cd web && npm install left-pad"]
    );
    assert_eq!(remedies("ruff check --fix . && ruff check ."), ["ruff check --fix ."]);
    for line in [
        "git push",
        "gh pr create",
        "git checkout --ours a",
        "git reset --hard",
        "git stash",
        "git pull --force",
        "rm -rf out",
        "npm publish",
        "npm run db:migrate:reset",
        "prettier --check .",
        "python fix.py",
        "cargo test update",
    ] {
        assert!(remedies(line).is_empty(), "{line}");
    }
}

#[test]
fn a_correction_mends_what_the_complaint_is_about() {
    for (failed, complaint, passed, expected) in [
        ("rtk bun test | tail", "unrecognized subcommand 'bun'", "bun test", Some("bun test")),
        ("cargo check", "could not find `Cargo.toml`", "cd core && cargo check", Some("cd core && cargo check")),
        ("biome check --apply a", "unknown option '--apply'", "biome check --write a", Some("biome check --write a")),
        ("python a.py", "command not found: python", "python3 a.py", Some("python3 a.py")),
        ("head a | cat -A", "cat: illegal option -- A", "head a | cat -v", Some("cat -v")),
        ("ls *.zk", "no matches found: *.zk", "git status", None),
        ("biome check --apply a", "unknown option '--apply'", "biome check --apply b", None),
        ("git push --al", "unknown option '--al'", "git push --all", None),
    ] {
        let correction = Script::parse(passed).correction_of(&Script::parse(failed), complaint);
        assert_eq!(correction.map(|correction| correction.right).as_deref(), expected, "{failed}");
    }
}

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    "'",
    "\"",
    "\\",
    "$",
    "$(",
    "${",
    "$((",
    "`",
    "(",
    ")",
    "{ ",
    " }",
    ";",
    ";;",
    "&",
    "&&",
    "|",
    "||",
    "<",
    ">",
    "<<",
    "<(",
    "E",
    "2",
    "#",
    "=",
    "é",
    "中",
    "if ",
    "fi",
    "for ",
    "done",
    "case ",
    "esac",
    "[[ ",
    "! ",
    "bash -c ",
    "eval ",
    "cd ",
    "git commit -m",
    "mv ",
    "sed -i ",
    "sudo ",
    "npm ",
    "install ",
    "rm ",
    "python ",
    "-m ",
    "-",
    "../",
    "cat",
];

fn random_line(rng: &mut fastrand::Rng) -> String {
    (0..rng.usize(..30)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

#[test]
fn any_line_is_read_and_covers_itself() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let line = random_line(&mut rng);
        let script = Script::parse(&line);
        assert!(script.has_fallback() || script.run_key().clears(&script.run_key(), None), "{line:?}");
        assert!(script.correction_of(&script, &line).is_none(), "{line:?}");
        assert!(script.remedies().iter().all(|remedy| !Script::parse(&remedy.command).is_reckless()), "{line:?}");
        assert!(!script.effects().contains(&Effect::Write(String::new())), "{line:?}");
        assert!(script.commit_subjects().iter().flatten().all(|subject| !subject.contains('\n')), "{line:?}");
    }
}

#[test]
fn a_quoted_word_reads_back_as_itself() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5_000 {
        let word = random_line(&mut rng);
        let script = Script::parse(&format!("ls {}", quote(&word)));
        let args: Vec<_> = script.commands[0].args.iter().map(|arg| (arg.text.as_str(), arg.expands)).collect();
        assert_eq!(args, [(word.as_str(), false)]);
    }
    assert_eq!(quote("src/a.rs"), "src/a.rs");
}

#[test]
fn deep_nesting_keeps_what_came_before() {
    for opener in ["$(", "( ", "{ ", "if ", "\"$(", "eval ", "<(", "f() { "] {
        assert!(Script::parse(&format!("make; {}", opener.repeat(5_000))).runs_program("make"), "{opener}");
    }
}
