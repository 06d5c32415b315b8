//! Claude Code: what its tool calls did, and how a session ended.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED};
use crate::support::{Claude, Home};

fn started(home: &Home) -> Claude {
    let mut session = Claude::new(home, "s", APP);
    session.ask("Tidy the project");
    session
}

#[test]
fn a_refused_call_is_no_command_change_or_error() {
    let refusals = [
        "The user doesn't want to proceed with this call.",
        "Claude requested permissions to use it, and has none.",
        "Permission to use Bash has been denied.",
        "This call needs approval",
    ];
    for refusal in refusals {
        let home = Home::new();
        let mut session = started(&home);
        session.tool("Bash", json!({"command": "rm old.py"}), refusal, true);
        session.tool("Write", json!({"file_path": "/nowhere/app/a.py", "content": "x"}), refusal, true).say("Stopped.");
        assert_like(
            &summary(&home, "s"),
            json!({"classifiedBash": [], "fileChangeGroups": [], "errorsWithContext": []}),
        );
    }
}

#[test]
fn words_sent_with_a_refusal_are_a_request() {
    let home = Home::new();
    let mut session = started(&home);
    let call = session.begin("Bash", json!({"command": "rm old.py"}));
    session.end(&call, "The user doesn't want to proceed.", true, json!({"userFeedback": "Archive it instead"}));
    assert_eq!(requests(&home, "s"), ["Tidy the project", "Archive it instead"]);
}

#[test]
fn a_hooks_stop_and_the_wish_to_talk_about_a_question_are_no_requests() {
    let home = Home::new();
    let mut session = started(&home);
    let call = session.ask("Operation stopped by hook: the till is locked").begin("AskUserQuestion", json!({}));
    let feedback = json!({"userFeedback": "The user wants to clarify these questions.\nAsk what is unclear."});
    session.end(&call, "The user doesn't want to proceed.", true, feedback);
    assert_eq!(requests(&home, "s"), ["Tidy the project"]);
}

#[test]
fn a_background_command_takes_its_exit_code_from_the_notice() {
    let home = Home::new();
    let mut session = started(&home);
    let mut calls = Vec::new();
    for command in ["npm run build", "npm test", "npm run dev"] {
        let call = session.begin("Bash", json!({"command": command, "run_in_background": true}));
        session.end(&call, "Running in the background.", false, json!({"toolUseResult": {"backgroundTaskId": call}}));
        calls.push(call);
    }
    for (call, status, ending) in
        [(0, "completed", "completed (exit code 0)"), (1, "failed", "failed with exit code 3")]
    {
        let notice = format!(
            "<task-notification>\n<tool-use-id>{}</tool-use-id>\n<status>{status}</status>\n\
             <summary>Command {ending}</summary>\n</task-notification>",
            calls[call]
        );
        session.ask(&notice).ask(&notice);
    }
    let commands = json!([
        {"cmd": "npm run build", "exitCode": 0}, {"cmd": "npm test", "exitCode": 3}, {"cmd": "npm run dev", "exitCode": null},
    ]);
    let errors = json!([{"command": "npm test", "count": 1, "exitCode": 3}]);
    assert_like(&summary(&home, "s"), json!({"classifiedBash": commands, "errorsWithContext": errors}));
}

#[test]
fn an_exit_code_is_given_only_when_it_is_known() {
    let home = Home::new();
    let mut session = started(&home);
    let call = session.begin("Bash", json!({"command": "grep -r TODO src"}));
    session.end(&call, "", false, json!({"toolUseResult": {"returnCodeInterpretation": "No match"}}));
    session.tool("Bash", json!({"command": "make"}), "make: *** No targets specified.  Stop.", true);
    let wanted = json!({
        "classifiedBash": [{"exitCode": 1}, {"exitCode": null}], "errorsWithContext": [{"command": "make", "exitCode": null}],
    });
    assert_like(&summary(&home, "s"), wanted);
}

#[test]
fn the_runners_summary_judges_a_run_whatever_its_exit_code() {
    let cases = [
        ("pytest 2>&1 | tail -5", ASSERTION, json!([{"message": "…test_rate", "resolved": false}])),
        ("pytest", "ERROR upload failed, retrying\n2 passed in 0.02s", json!([])),
        ("cat old.log", ASSERTION, json!([])),
    ];
    for (command, output, errors) in cases {
        let home = Home::new();
        started(&home).run(command, output, 0).say("There was an error: all tests failed.");
        assert_like(&home.json(&["errors", "s"]), json!({"errors": errors}));
    }
}

#[test]
fn only_the_same_or_a_wider_run_resolves_an_error() {
    let cases = [
        ("cd /nowhere/app && CI=1 pytest tests/test_rate.py 2>&1 | tail", true),
        ("pytest", true),
        ("pytest tests/test_other.py", false),
        ("ls", false),
    ];
    for (later, resolved) in cases {
        let home = Home::new();
        started(&home).run("pytest tests/test_rate.py", ASSERTION, 1).edit("rate.py", "3", "4").run(later, PASSED, 0);
        assert_eq!(home.json(&["errors", "s"])["errors"][0]["resolved"], resolved, "{later}");
    }
}

#[test]
fn changes_are_what_really_happened_net() {
    let home = Home::new();
    let mut session = started(&home);
    session.create("new.py", "a\n").edit("new.py", "a", "b").create("brief.py", "a\n").run("rm brief.py", "", 0);
    let missed = json!({"file_path": "/nowhere/app/missed.py", "old_string": "a", "new_string": "b"});
    session.tool("Edit", missed, "<tool_use_error>No such text in the file.</tool_use_error>", true);
    session.run("mv from.py to.py", "", 0).run("rm kept.py", "rm: cannot remove 'kept.py': Permission denied", 1);
    session.run("cat seen.py", "a", 0).run("echo b > seen.py", "", 0).run("rm $FILE", "", 0);
    session.run("ls > /dev/null; ls > /tmp/scratch.txt", "", 0);
    session.begin("Write", json!({"file_path": "/nowhere/app/unanswered.py", "content": "x"}));
    let wanted = json!({"created": ["new.py", "to.py"], "modified": ["seen.py"], "deleted": ["from.py"]});
    assert_like(&home.json(&["changes", "s"]), wanted);
}

#[test]
fn tasks_take_their_ids_from_results() {
    let home = Home::new();
    let mut session = started(&home);
    for (id, subject) in [("7", "Lex"), ("8", "Parse"), ("9", "Print")] {
        let call = session.begin("TaskCreate", json!({"subject": subject}));
        session.end(&call, &format!("Task #{id} created"), false, json!({"toolUseResult": {"task": {"id": id}}}));
    }
    for (id, status, success) in [("7", "completed", true), ("9", "deleted", true), ("2", "completed", false)] {
        let call = session.begin("TaskUpdate", json!({"taskId": id, "status": status}));
        session.end(&call, "", false, json!({"toolUseResult": {"success": success}}));
    }
    let wanted = json!([{"content": "Lex", "status": "completed"}, {"content": "Parse", "status": "pending"}]);
    assert_like(&home.json(&["todos", "s"]), json!({"final": wanted}));
}

#[test]
fn the_status_follows_the_last_thing_that_happened() {
    fn synthetic(text: &str) -> Value {
        let is_error = text.starts_with("API Error");
        let message = json!({"id": "m", "model": "<synthetic>", "content": [{"type": "text", "text": text}]});
        json!({"type": "assistant", "isApiErrorMessage": is_error, "message": message})
    }
    type Ending = fn(&mut Claude) -> &mut Claude;
    let cases: [(&str, Ending); 6] = [
        ("completed", |session| session.say("Tidied.")),
        ("completed", |session| session.line(json!({"type": "system", "subtype": "api_error"})).say("Tidied.")),
        ("waiting", |session| session.say("Should I delete the old folder?")),
        ("failed", |session| session.line(synthetic("API Error: 529 Overloaded"))),
        ("interrupted", |session| session.run("ls", "a.py", 0)),
        ("interrupted", |session| {
            session.ask("[Request interrupted by user]").line(synthetic("No response requested."))
        }),
    ];
    for (status, ending) in cases {
        let home = Home::new();
        ending(&mut started(&home));
        let errors = if status == "failed" { json!([{"message": "…529"}]) } else { json!([]) };
        assert_like(&summary(&home, "s"), json!({"status": status, "errorsWithContext": errors}));
        assert_lacks(home.json(&["show", "s"]), &["<synthetic>"]);
    }
}

#[test]
fn a_turn_that_was_just_written_is_active() {
    let home = Home::new();
    let minute_ago = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(1);
    Claude::new(&home, "s", APP).at(&minute_ago.to_string()).ask("Tidy the project").run("ls", "a.py", 0);
    assert_like(&home.json(&["show", "s"]), json!({"status": "active"}));
}

#[test]
fn one_response_on_two_lines_counts_once_with_the_larger_figure() {
    let home = Home::new();
    let mut session = started(&home);
    for (id, output) in [("a", 90), ("a", 2), ("b", 1), ("b", 9)] {
        let usage = json!({"input_tokens": 10, "output_tokens": output});
        let message = json!({"id": id, "content": [{"type": "text", "text": "Part."}], "usage": usage});
        session.line(json!({"type": "assistant", "message": message}));
    }
    assert_like(&home.json(&["show", "s"]), json!({"tokens": {"input": 20, "output": 99}, "costUsd": null}));
}

#[test]
fn a_failed_edit_is_resolved_by_a_later_edit_of_that_file() {
    for (file, resolved) in [("rate.py", true), ("other.py", false)] {
        let home = Home::new();
        let missed = json!({"file_path": "/nowhere/app/rate.py", "old_string": "a", "new_string": "b"});
        started(&home)
            .tool("Edit", missed, "<tool_use_error>No such text.</tool_use_error>", true)
            .edit(file, "c", "d");
        let error = json!({"message": "No such text.", "relatedFile": "rate.py", "resolved": resolved});
        assert_like(&home.json(&["errors", "s"]), json!({"errors": [error]}));
    }
}

#[test]
fn density_is_requests_a_minute() {
    for (seconds_apart, density) in [(10, "high"), (60, "medium"), (240, "low")] {
        let home = Home::new();
        let mut session = Claude::new(&home, "s", APP);
        for step in 0..12 {
            session.ask(&format!("Step {step}")).clock.0 += jiff::SignedDuration::from_secs(seconds_apart - 10);
        }
        assert_like(&summary(&home, "s"), json!({"messageDensity": density}));
    }
}
