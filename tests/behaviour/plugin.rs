//! The plugin for Claude Code and Codex, whose hooks are run here as those agents run them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::Home;

const AGENTS: [&str; 2] = ["claude", "codex"];

fn json_in(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Found as an agent finds it, from the marketplace.
fn folder() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    root.join(json_in(&root.join(".claude-plugin/marketplace.json"))["plugins"][0]["source"].as_str().unwrap())
}

fn hooks(agent: &str) -> Value {
    let manifest = json_in(&folder().join(format!(".{agent}-plugin/plugin.json")));
    json_in(&folder().join(manifest["hooks"].as_str().unwrap()))["hooks"].take()
}

#[test]
fn the_plugin_hooks_the_events_that_setup_does() {
    let occasions = |hooks: &Value| -> Vec<Value> {
        let events = hooks.as_object().unwrap().iter();
        events
            .map(|(event, entries)| json!([event, entries[0]["matcher"], entries[0]["hooks"][0]["timeout"]]))
            .collect()
    };
    for agent in AGENTS {
        let printed = Home::new().run(&["setup", agent]).text();
        let settings: Value = serde_json::from_str(&printed[printed.find("\n{").unwrap()..]).unwrap();
        assert_eq!(occasions(&hooks(agent)), occasions(&settings["hooks"]), "{agent}");
    }
}

#[test]
fn doctor_counts_the_plugin_as_both_server_and_hooks() {
    for is_on in [true, false] {
        let home = Home::new();
        let plugin = "session-insight@session-insight";
        home.write(".claude/settings.json", json!({"enabledPlugins": {plugin: is_on}}).to_string());
        home.write(".codex/config.toml", format!("[plugins.\"{plugin}\"]\nenabled = {is_on}\n"));
        let sources = home.json(&["doctor"])["sources"].take();
        for agent in AGENTS {
            let found = sources.as_array().unwrap().iter().find(|found| found["source"] == agent).unwrap();
            assert_like(found, json!({"registered": is_on, "hooks": is_on}));
        }
    }
}

#[cfg(unix)]
mod through_a_shell {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::support::{Claude, Ran};

    /// A home with a session to tell of, and with only `sh` in its `bin`.
    fn home() -> Home {
        let home = Home::new();
        Claude::new(&home, "s", APP).ask("Port the billing").todos(&[("Port the invoices", "pending")]).say("Begun.");
        link(&home, "bin/sh", "/bin/sh");
        home
    }

    fn link(home: &Home, path: &str, target: &str) {
        let path = home.path.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(target, path).unwrap();
    }

    fn at_start(home: &Home, agent: &str) -> String {
        let mut shell = home.program("/bin/sh");
        shell.args(["-c", hooks(agent)["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap()]);
        shell.env("PATH", home.path.join("bin")).env("CLAUDE_PLUGIN_ROOT", folder()).env("PLUGIN_ROOT", folder());
        let payload = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": APP});
        Ran::of(&mut shell, &payload.to_string()).text()
    }

    #[test]
    fn the_hooks_are_silent_until_the_program_is_installed() {
        for agent in AGENTS {
            let home = home();
            assert_eq!(at_start(&home, agent), "");
            link(&home, "bin/session-insight", env!("CARGO_BIN_EXE_session-insight"));
            assert_mentions(at_start(&home, agent), &["Port the billing"]);
        }
    }

    #[test]
    fn the_hooks_go_round_the_launcher_that_npm_installs() {
        // From the registry, from tarballs, and on Windows.
        for modules in ["lib/node_modules/session-insight/node_modules", "lib/node_modules", "bin/node_modules"] {
            let home = home();
            let launcher = home.write("bin/session-insight", "#!/bin/sh\necho Node was started\n");
            std::fs::set_permissions(launcher, PermissionsExt::from_mode(0o755)).unwrap();
            let binary = format!("{modules}/session-insight-linux-x64/bin/session-insight");
            link(&home, &binary, env!("CARGO_BIN_EXE_session-insight"));
            assert_mentions(at_start(&home, "claude"), &["Port the billing"]);
        }
    }
}
