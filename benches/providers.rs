//! How many megabytes of its store each provider turns into events in a second, on one thread.

mod common;
#[path = "../tests/support/mod.rs"]
mod support;

use std::ops::ControlFlow;

use divan::Bencher;
use divan::counter::BytesCount;
use providers::{Focus, Kind, Scan};
use support::{AGENTS, Agent, Home};

const TURNS: usize = 400;
const FOLDER: &str = "/work/shop";

fn main() {
    divan::main();
}

#[divan::bench(args = AGENTS.iter().map(|agent| agent.name))]
fn read(bencher: Bencher, source: &str) {
    let home = Home::new();
    let mut session = Agent::named(source).session(&home, FOLDER);
    common::tell(&mut *session, TURNS);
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
