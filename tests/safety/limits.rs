//! Large input is read in bounded memory, and input past a limit is refused in words. All of it under a cap on memory.

use std::io::Write;

use serde_json::{Value, json};

use crate::damage::Sandwich;
use crate::everything::{Questions, assert_all_answered};
use crate::process::{capped, watched};
use crate::support::{Agent, Claude, Codex, DAY, Home, Repository, column};

const MIB: usize = 1 << 20;
const LINE_LIMIT: usize = 128 * MIB;

fn answer(home: &Home, mebibytes: u64, arguments: &[&str]) -> Value {
    watched(capped(home, mebibytes, arguments).arg("--json"), "").json()
}

#[test]
fn a_line_of_50_megabytes_is_read() {
    let session = Sandwich::of(Agent::named("claude")).unwrap();
    let line = String::from_utf8(session.request(b"Describe the picture")).unwrap();
    session.fill(format!("{{\"image\":\"{}\",{}", "A".repeat(50_000_000), &line[1..]).as_bytes());
    let answer = answer(&session.home, 512, &["requests", &session.id]);
    assert_eq!(column(&answer["requests"], "text"), ["Add taxes", "Describe the picture", "Write the manual"]);
    assert!(answer["warnings"].is_null(), "{answer}");
}

#[test]
fn a_line_past_the_limit_is_skipped_and_the_file_goes_on() {
    let session = Sandwich::of(Agent::named("codex")).unwrap();
    session.fill(&session.request(&vec![b'a'; LINE_LIMIT + MIB]));
    session.assert_one_line_lost(&answer(&session.home, 768, &["requests", &session.id]));
}

#[test]
#[ignore = "writes 2 GB; run with --release"]
fn a_file_of_a_gigabyte_is_read_in_a_quarter_of_that() {
    for session in Sandwich::all() {
        let mut file = std::fs::File::create(&session.path).unwrap();
        let filler = session.request(b"ok");
        let line = [format!("{{\"image\":\"{}\",", "A".repeat(MIB / 16)).as_bytes(), &filler[1..]].concat();
        let lines = [&session.before].into_iter().chain(std::iter::repeat_n(&line, 16 << 10)).chain([&session.after]);
        lines.for_each(|bytes| file.write_all(bytes).unwrap());
        let requests = answer(&session.home, 256, &["requests", &session.id]);
        assert_eq!(column(&requests["requests"], "text"), ["Add taxes", "Write the manual"]);
        assert_eq!(column(&answer(&session.home, 256, &["search", "manual"])["matches"], "sessionId"), [&session.id]);
    }
}

/// A rollout of one request, and then `frames` times this mebibyte, compressed.
fn archive(home: &Home, mebibyte: &[u8], frames: usize) {
    let path = Codex::new(home, 1, "/p/shop").ask("Add taxes").path.clone();
    let compress = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    let bytes = [compress(&std::fs::read(&path).unwrap()), compress(mebibyte).repeat(frames)].concat();
    std::fs::write(path.with_extension("jsonl.zst"), bytes).unwrap();
    std::fs::remove_file(path).unwrap();
}

#[test]
fn an_archive_that_expands_without_end_is_a_warning() {
    let home = Home::new();
    archive(&home, &vec![b'a'; MIB], 20_000);
    Claude::new(&home, "sound", "/p/shop").ask("Write the manual");
    let answer = answer(&home, 768, &["collect", "--since", DAY]);
    assert!(column(&answer["sessions"], "sessionId").contains(&"sound"));
    let warnings = answer["warnings"].to_string();
    assert!(warnings.contains(".jsonl.zst") && warnings.contains("200"), "{warnings}");
}

#[test]
fn a_small_archive_may_expand_more_than_200_times() {
    let home = Home::new();
    archive(&home, &[vec![b' '; MIB], b"\n".into()].concat(), 2);
    let answer = answer(&home, 512, &["requests", &Codex::id(1)]);
    assert_eq!(column(&answer["requests"], "text"), ["Add taxes"]);
    assert!(answer["warnings"].is_null(), "{answer}");
}

#[test]
fn an_argument_past_a_limit_is_refused_by_name() {
    let home = Home::new();
    Claude::new(&home, "one", "/p/shop").ask(&"a".repeat(10_000));
    let nested = format!("{}a{}", "(".repeat(400), ")".repeat(400));
    let long = "a".repeat(20_000);
    let braces = format!("{}a{}", "{".repeat(10_000), "}".repeat(10_000));
    for (arguments, name) in [
        (&["search", "--regex", "((\\w{100}){100}){100}"][..], "keyword"),
        (&["search", "--regex", &nested], "keyword"),
        (&["search", &long], "keyword"),
        (&["list", "--project", &braces], "project"),
        (&["list", "--exclude", &braces], "exclude"),
        (&["list", "--limit", "99999999999999999999999"], "limit"),
        (&["list", "--since", "99999999999999d"], "since"),
        (&["list", "--max-bytes", "36001"], "max"),
    ] {
        let ran = watched(&mut capped(&home, 512, arguments), "");
        assert!(ran.code == Some(2) && ran.stderr.contains(name), "{name}: {:.200}", ran.stderr);
    }
    // A backtracking matcher would never finish this one.
    assert_eq!(answer(&home, 512, &["search", "--regex", "(a+)+b"])["matches"], json!([]));
}

#[test]
fn yaml_that_expands_or_nests_without_end_is_a_warning() {
    let home = Home::new();
    let repository = Repository::new(&home, "shop");
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    for (name, members) in [
        ("sound", String::new()),
        ("laughs", format!("a0: &a0 [x]\n{}", (1..20).map(level).collect::<String>())),
        ("copies", format!("a: &a {}\nb: [{}]\n", "x".repeat(MIB / 4), "*a,".repeat(20_000))),
        ("nested", format!("a: {}{}\n", "[".repeat(100_000), "]".repeat(100_000))),
    ] {
        repository.write(
            &format!(".forgelore/records/{name}.md"),
            &format!("---\ntype: note\ntitle: {name}\n{members}---\n"),
        );
    }
    let answer = answer(&home, 768, &["lessons", "--project", &repository.folder]);
    assert_eq!(column(&answer["lessons"], "title"), ["sound"]);
    for name in ["laughs.md", "copies.md", "nested.md"] {
        assert!(answer["warnings"].to_string().contains(name), "{name}: {answer}");
    }
}

#[test]
fn deep_nesting_inside_a_call_breaks_no_tool() {
    let home = Home::new();
    let deep = |open: &str, close: &str| format!("{}{}", open.repeat(20_000), close.repeat(20_000));
    let mut session = Codex::new(&home, 1, "/p/shop");
    session.ask("Add taxes").run(&deep("$(", ")"), "", 1).run(&deep("(", ")"), "", 0).run(&deep("sudo ", ""), "", 0);
    session.script(&format!("tools.exec_command({})", deep("[", "]")), &[], &[&deep("{\"a\":", "}")]);
    for name in ["update_plan", "mcp__session_insight__record_note", "exec_command"] {
        session
            .item(json!({"type": "function_call", "name": name, "arguments": deep("{\"a\":", "}"), "call_id": name}));
        session.item(json!({"type": "function_call_output", "call_id": name, "output": deep("[", "]")}));
    }
    let questions = Questions { ids: &[&session.id], folder: "/p/shop", text: "" };
    let mut heard = questions.over_mcp(&mut capped(&home, 1_024, &["serve"]));
    // There is no repository to trace in.
    heard.retain(|heard| !heard.question.starts_with("trace"));
    assert_all_answered(&heard);
}
