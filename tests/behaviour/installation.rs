//! `setup` gives settings that work where they are pasted, and `doctor` reads them as the agent would.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Home, Ran};

fn examined(source: &str, file: &str, content: &str) -> Value {
    let home = Home::new();
    home.write(file, content);
    let sources = home.json(&["doctor"])["sources"].take();
    sources.as_array().unwrap().iter().find(|found| found["source"] == source).unwrap().clone()
}

#[test]
fn doctor_counts_only_what_the_agent_would_load() {
    let server = "[mcp_servers.a]\ncommand = \"/bin/session-insight\"\n";
    let codex = [
        (format!("{server}[mcp_servers.b]\nenabled = false\n"), true),
        (format!("{server}enabled = false\n"), false),
        (server.replace("command", "# command"), false),
        ("[plugins.\"session-insight@tools\"]\nenabled = true\n".into(), true),
        ("[plugins.\"session-insight@tools\"]\nenabled = false\n".into(), false),
    ];
    for (config, is_registered) in codex {
        assert_eq!(examined("codex", ".codex/config.toml", &config)["registered"], is_registered, "{config}");
    }
    let hook = "[[hooks.SessionStart.hooks]]\ncommand = \"session-insight hook codex\"\n";
    assert_eq!(examined("codex", ".codex/config.toml", hook)["hooks"], true);
    for is_on in [true, false] {
        let config = json!({"mcp": {"a": {"command": ["session-insight", "serve"], "enabled": is_on}}});
        assert_eq!(examined("opencode", ".config/opencode/config.json", &config.to_string())["registered"], is_on);
        let settings = json!({"enabledPlugins": {"session-insight@tools": is_on}}).to_string();
        assert_like(
            &examined("claude", ".claude/settings.json", &settings),
            json!({"registered": is_on, "hooks": is_on}),
        );
    }
}

#[test]
fn setup_names_the_file_that_the_agent_reads() {
    let home = Home::new();
    let cases = [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/settings.json"),
        ("codex", "CODEX_HOME", "moved/config.toml"),
        ("opencode", "XDG_CONFIG_HOME", "moved/opencode/opencode.json"),
    ];
    for (agent, variable, file) in cases {
        assert_mentions(
            Ran::of(home.command(&["setup", agent]).env(variable, home.path.join("moved")), "").text(),
            &[file],
        );
    }
}

/// The backslash stands in for a path on Windows.
#[cfg(unix)]
#[test]
fn setup_keeps_the_link_by_which_it_was_run_and_starts_hooks_on_windows() {
    let home = Home::new();
    let link = home.path.join(r"my\bin").join("session-insight");
    std::fs::create_dir(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_session-insight"), &link).unwrap();
    let hooks = |agent| {
        let mut by_name = home.program("session-insight");
        let text = Ran::of(by_name.env("PATH", link.parent().unwrap()).args(["setup", agent]), "").text();
        serde_json::from_str::<Value>(&text[text.find("\n{").unwrap()..]).unwrap()
    };
    let claude = hooks("claude");
    assert_like(&claude["hooks"]["SessionStart"][0]["hooks"][0], json!({"command": link, "args": ["hook", "claude"]}));
    assert_eq!(claude["hooks"]["PostToolUseFailure"][0]["matcher"], "Bash|PowerShell");
    assert_eq!(examined("claude", ".claude/settings.json", &format!("{claude:#}"))["hooks"], true);
    let command = format!("& '{}' hook codex", link.display());
    assert_eq!(hooks("codex")["hooks"]["SessionStart"][0]["hooks"][0]["commandWindows"], command);
}

#[test]
fn hooks_are_silent_in_a_fork_and_answer_for_powershell() {
    let home = Home::new();
    crate::failures::solved_in_codex(&home, "/p/shop");
    let hook = |mut payload: Value| {
        payload["cwd"] = json!("/p/shop");
        Ran::of(&mut home.command(&["hook", "claude"]), &payload.to_string()).text()
    };
    assert_ne!(hook(json!({"hook_event_name": "SessionStart", "source": "startup"})), "");
    assert_eq!(hook(json!({"hook_event_name": "SessionStart", "source": "fork"})), "");
    let error = format!("Exit code 1\n{}", crate::failures::missing_module("load.py", "yaml"));
    let input = json!({"command": "python load.py"});
    assert_ne!(
        hook(
            json!({"hook_event_name": "PostToolUseFailure", "tool_name": "PowerShell", "tool_input": input, "error": error})
        ),
        ""
    );
}

#[test]
fn the_resume_command_keeps_every_space_of_its_folder() {
    let home = Home::new();
    let folder = "/p/my  shop\u{3000}2";
    Claude::new(&home, "s", folder).ask("Add tax");
    for command in ["show", "handoff"] {
        assert_mentions(home.run(&[command, "s"]).text(), &[&format!("cd '{folder}' && ")]);
    }
}
