//! What holds for every agent alike.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{PASSED, missing_module, solved_in_codex};
use crate::support::{AGENTS, Agent, Claude, Home, Ran, Server};

/// Its transcripts keep no results.
const WITHOUT_RESULTS: &str = "cursor";

fn hint(home: &Home, installed_for: &str, sender: &Agent, payload: Value) -> Option<String> {
    let printed = Ran::of(&mut home.command(&["hook", installed_for]), &payload.to_string()).text();
    let reply: Value = serde_json::from_str(&printed).ok()?;
    Some(reply.pointer(sender.hooks.as_ref()?.hint).unwrap().as_str().unwrap().to_owned())
}

#[test]
fn one_story_reads_the_same_in_each() {
    for agent in AGENTS {
        let home = Home::new();
        let mut session = agent.session(&home, APP);
        session.ask("Make the loader start");
        session.run("pytest", &missing_module("load.py", "yaml"), 1);
        session.edit("load.py", "import yaml", "import json");
        session.run("pytest", PASSED, 0);
        session.note(json!({"kind": "decision", "title": "Settings are JSON"}));
        session.say("The loader starts.");
        let id = session.id();
        assert_like(
            &home.json(&["list", "--source", agent.name])["sessions"],
            json!([{"sessionId": id, "source": agent.name, "project": APP}]),
        );
        assert_eq!(requests(&home, id), ["Make the loader start"]);
        assert_like(&home.json(&["changes", id]), json!({"modified": ["load.py"], "warnings": null}));
        assert_like(&home.json(&["show", id]), json!({"status": "completed", "resumeCommand": format!("…{id}")}));
        assert_mentions(home.json(&["lessons", "--kind", "decision"]), &["Settings are JSON"]);
        if agent.name != WITHOUT_RESULTS {
            let commands = json!([{"exitCode": 1}, {"exitCode": 0}]);
            assert_like(&summary(&home, id), json!({"classifiedBash": commands, "tokens": responses(5)}));
            assert_like(&home.json(&["errors", id])["errors"], json!([{"message": "…No module named 'yaml'"}]));
        }
    }
}

#[test]
fn each_hook_answers_in_its_agents_own_format() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    for agent in AGENTS {
        let Some(hooks) = &agent.hooks else { continue };
        assert_mentions(hint(&home, agent.name, agent, (hooks.start)(APP)).unwrap(), &["Make the loader start"]);
        let known = (hooks.failure)(APP, "python other.py", &missing_module("other.py", "yaml"));
        assert_mentions(hint(&home, agent.name, agent, known).unwrap(), &["pip install pyyaml"]);
        let new = (hooks.failure)(APP, "python other.py", &missing_module("other.py", "toml"));
        assert_eq!(hint(&home, agent.name, agent, new), None, "{}", agent.name);
    }
}

#[test]
fn cursor_is_answered_once_when_it_runs_claude_codes_hook() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    let cursor = Agent::named("cursor");
    let at_start = |installed_for| hint(&home, installed_for, cursor, (cursor.hooks.as_ref().unwrap().start)(APP));
    assert!(at_start("claude").is_some());
    home.write(
        ".cursor/hooks.json",
        json!({"hooks": {"sessionStart": [{"command": "session-insight hook cursor"}]}}).to_string(),
    );
    assert_eq!(at_start("claude"), None);
    assert!(at_start("cursor").is_some());
}

#[test]
fn doctor_recognises_what_setup_prints() {
    for (agent, files) in [
        ("copilot", &[".copilot/mcp-config.json", ".copilot/hooks/session-insight.json"][..]),
        ("gemini", &[".gemini/settings.json"]),
        ("qwen", &[".qwen/settings.json"]),
        ("pi", &[".pi/agent/mcp.json"]),
        ("kilo", &[".config/kilo/kilo.json"]),
        ("cursor", &[".cursor/mcp.json", ".cursor/hooks.json"]),
    ] {
        let home = Home::new();
        let state = || {
            let report = home.json(&["doctor"]);
            report["sources"].as_array().unwrap().iter().find(|found| found["source"] == agent).unwrap().clone()
        };
        assert_like(&state(), json!({"registered": false}));
        let printed = home.run(&["setup", agent]).text();
        let settings: String = printed.lines().filter(|line| !line.starts_with('#')).collect();
        for (file, value) in files.iter().zip(serde_json::Deserializer::from_str(&settings).into_iter::<Value>()) {
            assert_mentions(&printed, &[file]);
            home.write(file, value.unwrap().to_string());
        }
        let hooks = Agent::named(agent).hooks.as_ref().map(|_| true);
        assert_like(&state(), json!({"registered": true, "hooks": hooks}));
    }
}

#[test]
fn each_agents_variables_and_our_flag_move_its_store() {
    for (agent, variable, folder) in [
        ("copilot", "COPILOT_HOME", ".copilot"),
        ("gemini", "GEMINI_CLI_HOME", ""),
        ("qwen", "QWEN_HOME", ".qwen"),
        ("qwen", "QWEN_RUNTIME_DIR", ".qwen"),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent"),
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions/--project--"),
        ("kilo", "XDG_DATA_HOME", ".local/share"),
        ("kilo", "KILO_DB", ".local/share/kilo/kilo.db"),
        ("cursor", "CURSOR_DATA_DIR", ".cursor"),
    ] {
        let home = Home::new();
        let other = Home::new();
        let mut session = Agent::named(agent).session(&other, APP);
        session.ask("Add taxes");
        let moved = Ran::of(home.command(&["list", "--json"]).env(variable, other.path.join(folder)), "").json();
        assert_like(&moved["sessions"], json!([{"sessionId": session.id(), "source": agent}]));
        let root = &providers::named(agent).unwrap().roots(&other.path, &|_| None)[0];
        assert_eq!(listed(&home, &[&format!("--{agent}-dir"), root.to_str().unwrap()]), [session.id()]);
    }
}

#[test]
fn an_answer_stays_within_what_its_client_passes_on() {
    let home = Home::new();
    let mut session = Claude::new(&home, "long", APP);
    for number in 0..60 {
        session.ask(&format!("Step {number}")).say(&"Explained at length. ".repeat(40));
    }
    let size = |client: &str| {
        let mut server = Server::spawn(&mut home.command(&["serve"])).initialized(client);
        let arguments = json!({"session_id": "long", "limit": 200, "max_bytes": 36_000});
        server.call("get_session_conversation", arguments).to_string().len()
    };
    assert!(size("claude-code") > 30_000);
    for (client, limit) in [("copilot-cli", 20_480), ("pi", 20_480), ("qwen-cli-mcp-client-history", 28_000)] {
        assert!((limit * 3 / 4..limit).contains(&size(client)), "{client}");
    }
}
