//! How many megabytes of its store each provider turns into events in a second, on one thread.
//!
//! The sessions are generated in about the proportions of real ones: mostly tool output, full of escapes.

#[path = "../tests/support/mod.rs"]
mod support;

use std::ops::ControlFlow;

use divan::Bencher;
use divan::counter::BytesCount;
use providers::{Focus, Kind, Scan};
use support::{AGENTS, Agent, Home, Writer};

const TURNS: usize = 400;
const FOLDER: &str = "/work/shop";

fn main() {
    divan::main();
}

fn source_text(lines: usize) -> String {
    (0..lines).map(|line| format!("    let item_{line} = stock.get(\"item {line}\")?;\n")).collect()
}

fn tell(session: &mut dyn Writer) {
    for turn in 0..TURNS {
        session.ask(&format!("Make the stock check number {turn} handle an empty shelf."));
        session.run("sed -n 1,120p src/stock.rs", &source_text(120), 0);
        session.edit("src/stock.rs", "stock.get(name)", "stock.get(name).filter(|item| item.count > 0)");
        session.run("cargo test stock", &source_text(20), 0);
        session.say(&"An empty shelf now counts as sold out, and the tests cover it. ".repeat(6));
    }
}

#[divan::bench(args = AGENTS.iter().map(|agent| agent.name))]
fn read(bencher: Bencher, source: &str) {
    let home = Home::new();
    let mut session = Agent::named(source).session(&home, FOLDER);
    tell(&mut *session);
    let path = session.path().to_owned();
    // A database reaches its full size when it is closed.
    drop(session);
    let bytes = path.metadata().unwrap().len();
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
