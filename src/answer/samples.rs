//! For tests: an answer of each kind, and the names of the fields.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::Json;
use crate::query::{self, Caller, Purpose, TOOLS, keys};

/// By subcommand, answers about the demo's history. A tool that takes a session is asked about several.
pub fn of_demo() -> Vec<(&'static str, Json)> {
    let places = crate::cli::demo_places();
    let caller = Caller { purpose: Purpose::Document, ..Caller::default() };
    let ask = |command: &'static str, arguments: Value| {
        let tool = TOOLS.iter().find(|tool| tool.command == Some(command)).unwrap();
        let Value::Object(arguments) = arguments else { panic!("{arguments}") };
        (command, query::ask(tool, arguments, &places.settings, &caller).unwrap().json)
    };
    let mut answers = vec![("doctor", query::doctor::examine(&places.settings, &caller).json)];
    let sessions = ask("list", json!({"limit": 3})).1.value["sessions"].take();
    for tool in TOOLS {
        let Some(command) = tool.command else { continue };
        let calls = match command {
            "report" => vec![json!({"date": "yesterday"}), json!({"since": "7d"})],
            "trace" => vec![json!({"commit": "HEAD"})],
            "recall" => vec![json!({"output": "ModuleNotFoundError: No module named 'yaml'"})],
            "search" => vec![json!({"keyword": "test"})],
            _ if tool.parameters.iter().any(|parameter| parameter.name == keys::SESSION_ID.name) => {
                sessions.as_array().unwrap().iter().map(|session| json!({"session_id": session["sessionId"]})).collect()
            }
            _ => vec![json!({"since": "7d"})],
        };
        answers.extend(calls.into_iter().map(|arguments| ask(command, arguments)));
    }
    answers
}

/// Whether a struct that answers are made of declares a field with this name in JSON.
pub fn is_field(name: &str) -> bool {
    static FIELDS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = std::fs::read_dir(source.join("answer")).unwrap().map(|entry| entry.unwrap().path());
        let declaration = regex::Regex::new(r"pub (?:r#)?(\w+):").unwrap();
        let mut fields = BTreeSet::new();
        for file in files.chain([source.join("extract/fixes/mod.rs")]) {
            let text = std::fs::read_to_string(file).unwrap();
            fields.extend(declaration.captures_iter(&text).map(|found| found[1].to_owned()));
        }
        fields
    });
    let snake_case: String = name
        .chars()
        .map(|letter| if letter.is_uppercase() { format!("_{}", letter.to_lowercase()) } else { letter.into() })
        .collect();
    FIELDS.contains(&snake_case)
}
