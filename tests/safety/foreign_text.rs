//! Text that others wrote never becomes a control sequence, markup, a path, an option, SQL or shell.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::everything::{Heard, Questions, assert_all_answered, assert_nowhere};
use crate::story::{self};
use crate::support::{Claude, DAY, Home, MORNING, OpenCode, Repository, Server, column, with};

/// The story, and a session whose folder, branch, file, tool, model and record kind are the text too.
fn printed(text: &str) -> Vec<Heard> {
    let home = Home::new();
    let story = story::whole(&home, "shop", text);
    let mut odd = Claude::new(&home, "odd", "/p/odd");
    odd.common = with(odd.common.clone(), json!({"cwd": format!("/p/{text}"), "gitBranch": text}));
    let message = json!({"id": "m", "model": text, "content": [], "usage": {"input_tokens": 1}});
    odd.ask(text).create(text, "").tool(text, json!({}), text, true).bare(json!({"type": text}));
    odd.line(json!({"type": "assistant", "message": message}));
    let start = |arguments: &[&str]| home.command(arguments);
    let mut heard = Questions { ids: story::ids(), folder: &story.folder, text }.on_command_line(&start);
    assert_all_answered(&heard);
    heard.extend(Questions { ids: &["odd"], folder: &story.folder, text }.on_command_line(&start));
    heard
}

#[test]
fn control_sequences_never_reach_the_terminal() {
    let heard = printed("a\x1b[2Jb\x1b]0;title\x07c\u{9b}31md\re\x08f\x7fg\x1bPq\x1b\\h\x1b");
    assert_nowhere(&heard, &["\x1b", "\x07", "\u{9b}", "\r", "\x08", "\x7f"]);
}

#[test]
fn markup_never_becomes_part_of_a_document() {
    let heard = printed(
        "<evil a=\"1\">\" onevil=\"1 ' onevil='1 </title></style><evil> [a](evil:x) ![b](evil:y) <evil:z> | ` \
         \n\n# evil\n\n```\n<evil>\n````\n<evil>\n\n[c]: evil:w\n\n[c] evil\n===\n",
    );
    let of_format = |format| heard.iter().filter(move |heard| heard.question.contains(format));
    assert!(of_format("=html").any(|page| page.text.contains("evil")));
    assert!(of_format("=markdown").any(|page| page.text.contains("evil")));
    for Heard { question, text, .. } in of_format("=html") {
        let tags = text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap());
        // What stands between quotes is an attribute's value.
        let mut structure = tags.flat_map(|tag| tag.split('"').step_by(2));
        assert_eq!(structure.find(|part| part.contains("evil")), None, "{question}");
    }
    for Heard { question, text, .. } in of_format("=markdown") {
        let events: Vec<Event> = Parser::new_ext(text, Options::ENABLE_TABLES).collect();
        for pair in events.windows(2) {
            let is_foreign = match pair {
                [Event::Html(html) | Event::InlineHtml(html), _] => html.contains("evil"),
                [Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), _] => {
                    dest_url.contains("evil")
                }
                [Event::Start(Tag::Heading { .. }), Event::Text(words)] => &**words == "evil",
                _ => false,
            };
            assert!(!is_foreign, "{question}: {pair:?}");
        }
    }
}

#[test]
fn an_id_is_never_a_path_a_pattern_or_sql() {
    let home = Home::new();
    let odd_id = "ses_'); DROP TABLE part; --";
    OpenCode::new(&home, odd_id, "/p/shop").ask("Mine");
    OpenCode::new(&home, "ses_other", "/p/shop").ask("Other");
    let session = Claude::new(&home, "one", "/p/shop").ask("Outside").path.clone();
    std::fs::copy(&session, home.path.join("outside.jsonl")).unwrap();
    let mut server = Server::start(&home);
    let outside = home.path.join("outside").display().to_string();
    for id in ["../../../outside", &outside, "' OR '1'='1", "%", "ses_%", "*", "_ne", "--help", "one\0"] {
        let refusal = server.refusal("get_session_requests", json!({"session_id": id}));
        assert!(refusal.contains("session_id"), "{id}: {refusal}");
    }
    let answer = server.call("get_session_requests", json!({"session_id": odd_id}));
    assert_eq!(column(&answer["requests"], "text"), ["Mine"]);
}

#[test]
fn a_stored_id_does_not_lead_out_of_the_store() {
    let home = Home::new();
    let header = json!({"id": "../../outside", "directory": "/p/shop", "time": {"created": 1_773_133_200_000_i64}});
    let root = ".local/share/opencode";
    home.write(format!("{root}/storage/session/p/ses_a.json"), header.to_string());
    home.write(format!("{root}/storage/message/ses_b/none"), "");
    let message = json!({"id": "msg_a", "role": "user", "time": {"created": 1_773_133_201_000_i64}});
    home.write(format!("{root}/outside/msg_a.json"), message.to_string());
    home.write(format!("{root}/storage/part/msg_a/prt_a.json"), json!({"type": "text", "text": "Outside"}).to_string());
    assert!(!home.run(&["export"]).text().contains("Outside"));
}

#[test]
fn an_author_or_a_revision_is_never_an_option_or_shell() {
    let home = Home::new();
    // The git program reads this one.
    let repository = Repository::with_options(&home, "shop", &["--object-format=sha256"]);
    repository.write("a.py", "a\n").commit("Start", MORNING.parse().unwrap());
    Claude::new(&home, "one", &repository.folder).ask("Begin");
    let before = crate::read_only::snapshot(&home.path);
    let mut server = Server::start(&home);
    for text in ["--output=written", "--all", "$(touch written)", "; touch written", "`touch written`", ".*", "D.v"] {
        assert_eq!(server.call("get_git_logs", json!({"since": DAY, "author": text})), json!([]), "{text}");
        server.refusal("trace_change", json!({"commit": text, "project": repository.folder}));
        server.refusal("trace_change", json!({"file": text, "line": 1, "project": repository.folder}));
    }
    crate::read_only::assert_unchanged(&home.path, &before);
}

#[cfg(unix)]
#[test]
fn a_shell_reads_the_resume_command_as_one_folder_and_one_id() {
    let home = Home::new();
    for odd in ["a b", "it's", "$(echo x)", "`echo x`", "a;echo x", "a\"b", "a\\b", "*", "~", "a\nb", "a&b"] {
        let folder = format!("/p/{odd}");
        let id = format!("s{odd}.");
        Claude::new(&home, &id, &folder).ask("Begin");
        let shown = home.json(&["show", &id]);
        let stubs = "cd() { printf '%s|' \"$@\"; }; claude() { printf '%s|' \"$@\"; }; ";
        let script = stubs.to_owned() + shown["resumeCommand"].as_str().unwrap();
        let words = crate::process::watched(home.program("sh").args(["-c", &script]), "").text();
        assert_eq!(words, format!("{folder}|--resume|{id}|"));
    }
    Claude::new(&home, "--dangerous", "/p/shop").ask("Begin");
    let shown = Server::start(&home).call("show_session", json!({"session_id": "--dangerous"}));
    assert!(!shown["resumeCommand"].as_str().unwrap().contains(" --dangerous"), "{shown}");
}

#[cfg(unix)]
#[test]
fn a_repositorys_config_runs_no_program() {
    use std::os::unix::fs::PermissionsExt;
    const SETTINGS: &str = "core.fsmonitor core.pager pager.log core.editor core.sshCommand core.askPass \
        core.alternateRefsCommand credential.helper diff.external diff.odd.command diff.odd.textconv filter.odd.clean \
        filter.odd.smudge filter.odd.process gpg.program";
    for options in [&[][..], &["--object-format=sha256"]] {
        let home = Home::new();
        let repository = Repository::with_options(&home, "shop", options);
        repository.write(".gitattributes", "* filter=odd diff=odd\n").write(story::FILE, "total = 0\nkept = 1\n");
        repository.commit("Start", MORNING.parse().unwrap());
        // Of the same size, so that only its content can tell that it changed.
        repository.write(story::FILE, "total = 0\nkept = 2\n");
        story::claude(&home, "one", &repository.folder, "");
        let script = format!("#!/bin/sh\necho \"$0 $*\" >> '{}/ran'\n", home.path.display());
        for program in ["program", "work/shop/.git/hooks/post-index-change"] {
            std::fs::set_permissions(home.write(program, &script), PermissionsExt::from_mode(0o755)).unwrap();
        }
        for name in SETTINGS.split_whitespace() {
            repository.git(&["config", name, &format!("{}/program", home.path.display())]);
        }
        let questions = Questions { ids: &["one"], folder: &repository.folder, text: "" };
        assert_all_answered(&questions.over_mcp(&mut home.command(&["serve"])));
        assert_eq!(std::fs::read_to_string(home.path.join("ran")).ok(), None, "{options:?}");
    }
}
