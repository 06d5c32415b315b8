//! How many megabytes of its store each provider turns into events in a second, on one thread.
//!
//! The sessions are generated in about the proportions of real ones: mostly tool output, full of escapes.

#[path = "../tests/support/mod.rs"]
mod support;

use std::ops::ControlFlow;

use divan::Bencher;
use divan::counter::BytesCount;
use providers::{Focus, Kind, Scan};
use serde_json::json;
use support::{Claude, Codex, Home, OpenCode};

const TURNS: usize = 400;
const FOLDER: &str = "/work/shop";

fn main() {
    divan::main();
}

fn source_text(lines: usize) -> String {
    (0..lines).map(|line| format!("    let item_{line} = stock.get(\"item {line}\")?;\n")).collect()
}

/// The same story in every agent's words.
macro_rules! tell {
    ($session:expr) => {
        for turn in 0..TURNS {
            $session.ask(&format!("Make the stock check number {turn} handle an empty shelf."));
            $session.run("sed -n 1,120p src/stock.rs", &source_text(120), 0);
            $session.edit("src/stock.rs", "stock.get(name)", "stock.get(name).filter(|item| item.count > 0)");
            $session.run("cargo test stock", &source_text(20), 0);
            $session.say(&"An empty shelf now counts as sold out, and the tests cover it. ".repeat(6));
        }
    };
}

fn read_all(bencher: Bencher, home: &Home, source: &str, bytes: u64) {
    let provider = providers::named(source).unwrap();
    let roots = provider.roots(&home.path, &|_| None);
    bencher.counter(BytesCount::new(bytes)).bench(|| {
        let mut decoded = 0;
        for transcript in provider.discover(&roots, &Scan::new(Default::default())) {
            transcript.read(&Focus::default(), &mut |event| {
                // Text is decoded only on demand; asking for all of it is the worst case.
                decoded += match &event.kind {
                    Kind::Call(call) => call.output.get().len(),
                    Kind::Message { text, .. } => text.get().len(),
                    _ => 0,
                };
                ControlFlow::Continue(())
            });
        }
        assert!(decoded > 0);
    });
}

#[divan::bench]
fn claude(bencher: Bencher) {
    let home = Home::new();
    let mut session = Claude::new(&home, "bench", FOLDER);
    tell!(session);
    // A third of real bytes are the second copy of results.
    for _ in 0..TURNS {
        let (call, text) = (session.begin("Read", json!({"file_path": "src/stock.rs"})), source_text(120));
        session.end(&call, &text, false, json!({"toolUseResult": {"type": "text", "file": {"content": text}}}));
    }
    read_all(bencher, &home, "claude", session.path.metadata().unwrap().len());
}

#[divan::bench]
fn codex(bencher: Bencher) {
    let home = Home::new();
    let mut thread = Codex::new(&home, 1, FOLDER);
    tell!(thread);
    read_all(bencher, &home, "codex", thread.path.metadata().unwrap().len());
}

#[divan::bench]
fn opencode(bencher: Bencher) {
    let home = Home::new();
    let mut session = OpenCode::new(&home, "ses_bench", FOLDER);
    tell!(session);
    let indexes = "CREATE INDEX by_session ON message (session_id, time_created, id); CREATE INDEX by_message ON part (message_id, id)";
    session.database.execute_batch(indexes).unwrap();
    let path = session.path.clone();
    drop(session);
    read_all(bencher, &home, "opencode", path.metadata().unwrap().len());
}
