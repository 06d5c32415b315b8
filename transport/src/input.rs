//! Stands between stdin and the protocol library, which passes over a line that it cannot read and so leaves the client
//! waiting.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Passes on each line that is JSON or can be made so, and answers any other with an error.
pub async fn relay(input: impl AsyncRead + Unpin, mut server: impl AsyncWrite + Unpin) -> std::io::Result<()> {
    let mut lines = BufReader::new(input).split(b'\n');
    while let Some(bytes) = lines.next_segment().await? {
        let text = String::from_utf8_lossy(&bytes);
        let line = without_lone_surrogates(text.trim_start_matches('\u{feff}').trim());
        match serde_json::from_str::<Value>(&line) {
            _ if line.is_empty() => {}
            Ok(message) if is_misshapen_request(&message) => {
                refuse(&message["id"], INVALID_REQUEST, "Invalid request").await?
            }
            Ok(_) => server.write_all(format!("{line}\n").as_bytes()).await?,
            Err(error) => refuse(&id_in(&line), PARSE_ERROR, &format!("Parse error: {error}")).await?,
        }
    }
    Ok(())
}

/// The library refuses these too, but leaves out the id.
fn is_misshapen_request(message: &Value) -> bool {
    let has_shape = message["jsonrpc"] == "2.0" && matches!(message["params"], Value::Null | Value::Object(_));
    message.get("id").is_some() && message.get("method").is_some() && !has_shape
}

async fn refuse(id: &Value, code: i32, message: &str) -> std::io::Result<()> {
    let reply = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}});
    let mut stdout = tokio::io::stdout();
    stdout.write_all(format!("{reply}\n").as_bytes()).await?;
    stdout.flush().await
}

/// JavaScript writes half a pair for text that was cut inside an emoji.
fn without_lone_surrogates(line: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    if !line.contains("\\u") {
        return line.into();
    }
    ESCAPES.replace_all(line, |found: &Captures| if found.get(1).is_some() { "\u{fffd}" } else { &found[0] }.to_owned())
}

/// The first `id` of a broken line, so that the client can tell which call failed.
fn id_in(line: &str) -> Value {
    let value = line.split_once("\"id\"").and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
    let id = value.and_then(|value| serde_json::Deserializer::from_str(value).into_iter::<Value>().next()?.ok());
    id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default()
}
