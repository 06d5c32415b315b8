//! Copilot CLI's traps.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::missing_module;
use crate::support::{Copilot, Home};

fn shut_down(session: &mut Copilot, responses: u64) -> &mut Copilot {
    let metrics = json!({"requests": {"count": responses}, "usage": Copilot::usage(responses)});
    session.event("session.shutdown", json!({"modelMetrics": {"pilot-test": metrics}}))
}

#[test]
fn totals_at_shutdown_count_once_whether_they_are_of_the_run_or_of_the_session() {
    for (output, second_total) in [(json!(4), 2), (json!(4), 5), (Value::Null, 5)] {
        let home = Home::new();
        let mut session = Copilot::new(&home, 1, APP);
        for (count, total) in [(3, 3), (2, second_total)] {
            session.ask("Add taxes");
            for _ in 0..count {
                session.event("assistant.message", json!({"content": "Working.", "outputTokens": output}));
            }
            shut_down(&mut session, total).event("session.resume", json!({}));
        }
        assert_like(&summary(&home, &session.id), json!({"tokens": responses(5)}));
    }
}

#[test]
fn a_fork_counts_only_what_follows_its_copy() {
    let home = Home::new();
    let mut origin = Copilot::new(&home, 1, APP);
    origin.ask("Add taxes").say("Added.");
    let mut fork = Copilot::starting(&home, 2, APP, "2026-03-10T10:00:00Z");
    let read = |session: &Copilot| std::fs::read_to_string(&session.path).unwrap();
    home.write(&fork.path, read(&fork) + read(&origin).split_once('\n').unwrap().1);
    let message = format!("Forked from \"Tax (new)\" ({}) as \"Tax (fork)\" ({}).", origin.id, fork.id);
    fork.event("session.info", json!({"infoType": "fork", "message": message})).ask("Try a flat fee").say("Tried.");
    shut_down(&mut fork, 2);
    assert_eq!(requests(&home, &fork.id), ["Try a flat fee"]);
    assert_like(&summary(&home, &fork.id), json!({"tokens": responses(1)}));
    assert_like(&home.json(&["list"])["sessions"], json!([{"forkedFrom": origin.id}, {"forkedFrom": null}]));
}

#[test]
fn a_subagent_has_its_own_id_and_its_own_work() {
    let home = Home::new();
    let mut session = Copilot::new(&home, 1, APP);
    session.ask("Have the cart documented").agent = Some("helper".into());
    session.event("subagent.started", json!({"agentDescription": "Document it"}));
    session.event("user.message", json!({"content": "Add a docstring", "source": "agent-1"}));
    session.edit("cart.py", "a", "b").event("subagent.completed", json!({})).agent = None;
    session.event("user.message", json!({"content": "The body of a skill", "source": "skill-docs"})).say("Done.");
    assert_eq!(requests(&home, &session.id), ["Have the cart documented"]);
    assert_like(&home.json(&["show", "helper"]), json!({"parentId": session.id, "title": "Document it"}));
    assert_like(&summary(&home, "helper"), json!({"tokens": responses(1)}));
    assert_like(&summary(&home, &session.id), json!({"tokens": responses(2)}));
    assert_like(&home.json(&["changes", "helper"]), json!({"modified": ["cart.py"]}));
}

#[test]
fn a_background_command_ends_with_a_poll_or_a_notification_or_not_at_all() {
    let home = Home::new();
    let mut session = Copilot::new(&home, 1, APP);
    session.ask("Start all three");
    for (shell, command) in [("a", "python load.py"), ("b", "make"), ("c", "npm start")] {
        session.tool(
            "bash",
            json!({"command": command}),
            &format!("<command started in background with shellId: {shell}>"),
        );
    }
    session.event("system.notification", json!({"kind": {"shellId": "b", "exitCode": 0}}));
    let shown = format!("{}\nA hook's words", Copilot::shown(&missing_module("load.py", "yaml"), 1));
    session.tool("read_bash", json!({"shellId": "a"}), &shown).tool("stop_bash", json!({"shellId": "c"}), "Stopped.");
    let commands = json!([{"exitCode": 1}, {"exitCode": 0}, {"cmd": "npm start", "exitCode": null}]);
    assert_like(&summary(&home, &session.id), json!({"classifiedBash": commands}));
    assert_like(&home.json(&["errors", &session.id])["errors"], json!([{"message": "…'yaml'"}]));
}

#[test]
fn a_refused_call_never_ran_and_words_typed_with_the_refusal_are_a_request() {
    let home = Home::new();
    let mut session = Copilot::new(&home, 1, APP);
    let call = session.ask("Tidy up").begin("bash", json!({"command": "rm old.py"}));
    let answer = json!({"kind": "denied-interactively-by-user", "feedback": "Keep the old module"});
    session.event("permission.completed", json!({"toolCallId": call, "result": answer}));
    session.begin("bash", json!({"command": "sleep 60"}));
    session.event("abort", json!({}));
    assert_eq!(requests(&home, &session.id), ["Tidy up", "Keep the old module"]);
    assert_like(
        &summary(&home, &session.id),
        json!({"classifiedBash": [{"cmd": "sleep 60"}], "errorsWithContext": []}),
    );
    assert_like(&home.json(&["show", &session.id]), json!({"status": "interrupted"}));
}

#[test]
fn todos_and_the_title_come_from_beside_the_events() {
    let home = Home::new();
    let mut session = Copilot::new(&home, 1, APP);
    session.ask("Add taxes").todos(&[("Find the rate", "done"), ("Ask finance", "blocked")]);
    home.write(
        session.path.with_file_name("workspace.yaml"),
        "id: 1\nname: 'Taxes: the ''new'' rate'\nuser_named: true\n",
    );
    let todos = json!([{"content": "Find the rate", "status": "completed"}, {"status": "pending"}]);
    assert_like(&home.json(&["todos", &session.id])["final"], todos);
    assert_like(&home.json(&["show", &session.id]), json!({"title": "Taxes: the 'new' rate"}));
}
