//! What the server says of itself: tools, resources and prompts; and that both doors give one answer.

use serde_json::{Value, json};

use crate::expect::*;
use crate::sample::{self, CLAUDE, SESSIONS};
use crate::support::{DAY, Home, Ran, Server};

fn tools() -> Vec<Value> {
    Server::start(&Home::new()).request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

#[test]
fn the_tool_list_is_small_and_changes_only_on_purpose() {
    let tools = tools();
    let bytes = json!({"tools": tools}).to_string().len();
    assert!(bytes <= 14_000, "{bytes} bytes");
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_json_snapshot!("tools", tools);
    });
}

#[test]
fn the_sample_calls_leave_out_no_tool() {
    let mut called: Vec<&str> = sample::calls(CLAUDE).iter().map(|call| call.tool).chain(["record_note"]).collect();
    called.sort_unstable();
    assert_eq!(sorted(&tools().into(), "name"), called);
}

#[test]
fn every_tool_is_read_only_and_closed_world_with_a_flat_schema() {
    let keys_within =
        |object: &Value, allowed: &[&str]| object.as_object().unwrap().keys().all(|key| allowed.contains(&&**key));
    for tool in tools() {
        let annotations = json!({"readOnlyHint": true, "openWorldHint": false});
        assert_like(
            &tool,
            json!({"annotations": annotations, "inputSchema": {"type": "object"}, "outputSchema": null}),
        );
        let schema = &tool["inputSchema"];
        assert!(keys_within(schema, &["type", "properties", "required"]), "{schema}");
        for property in schema["properties"].as_object().unwrap().values() {
            assert!(keys_within(property, &["type", "description", "items"]), "{property}");
            assert!(["string", "integer", "boolean", "array"].contains(&property["type"].as_str().unwrap()));
        }
        let has = |name: &str| schema["properties"][name].is_object();
        assert_eq!(has("since"), has("timezone"), "{}", tool["name"]);
    }
}

#[test]
fn resources_are_the_tools_answers() {
    let home = sample::home();
    let mut server = Server::start(&home);
    assert_like(
        &server.request("resources/list", json!({}))["result"],
        json!({"resources": [{"uri": "session-insight://sessions"}]}),
    );
    let template = json!({"uriTemplate": "session-insight://session/{id}/work-summary"});
    assert_like(
        &server.request("resources/templates/list", json!({}))["result"],
        json!({"resourceTemplates": [template]}),
    );
    let mut read = |path: &str| server.request("resources/read", json!({"uri": format!("session-insight://{path}")}));
    for (path, answer) in [("sessions", home.json(&["list"])), ("session/c1a0/work-summary", summary(&home, CLAUDE))] {
        assert_like(&read(path)["result"], json!({"contents": [{"text": answer.to_string()}]}));
    }
    assert_like(&read("session/nobody/work-summary"), json!({"error": {"message": "…nobody"}}));
    assert_like(&read("elsewhere"), json!({"error": {}}));
}

#[test]
fn prompts_carry_the_answer_that_they_ask_about() {
    let home = sample::home();
    let mut server =
        Server::spawn(home.command(&["serve"]).current_dir(home.path.join("work/garden"))).initialized("claude-code");
    assert_eq!(
        sorted(&server.request("prompts/list", json!({}))["result"]["prompts"], "name"),
        ["daily_report", "session_handoff"]
    );
    let mut get = |name, arguments: Value| server.request("prompts/get", json!({"name": name, "arguments": arguments}));
    assert_mentions(&get("session_handoff", json!({}))["result"], &["Describe the rain rule"]);
    assert_mentions(&get("session_handoff", json!({"session_id": "019c"}))["result"], &["tide table"]);
    let report = get("daily_report", json!({"date": DAY, "project": "garden"}));
    assert_mentions(&report["result"], &["Never water below zero"]);
    assert_lacks(report, &["tide table"]);
    assert_like(&get("daily_report", json!({"date": "someday"})), json!({"error": {"message": "…date"}}));
}

#[test]
fn with_no_arguments_and_no_terminal_it_serves() {
    let home = Home::new();
    let mut server = Server::spawn(&mut home.command(&[])).initialized("claude-code");
    assert_like(
        &server.request("tools/call", json!({"name": "no_such_tool"})),
        json!({"error": {"message": "…no_such_tool"}}),
    );
}

#[test]
fn the_command_line_prints_the_json_that_the_server_returns() {
    let home = sample::home();
    let mut server = Server::start(&home);
    for call in SESSIONS.into_iter().flat_map(sample::calls) {
        let printed = Ran::of(home.command(&[]).args(call.command_line()).arg("--json"), "").json();
        assert!(printed["hint"].is_null() || call.arguments["session_id"].is_string(), "{} found nothing", call.tool);
        let result = server.result(call.tool, call.arguments);
        // One block, of compact JSON.
        assert_eq!(result["content"], json!([{"type": "text", "text": printed.to_string()}]), "{}", call.tool);
        assert!(result["structuredContent"].is_null());
    }
}
