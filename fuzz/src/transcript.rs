//! Reads bytes as a provider's transcript, in each of the ways that the tools do.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use providers::{Event, Focus, Kind, Needle, Scan, Wanted, Window};
use tempfile::TempDir;

static ROOT: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
static NEEDLE: LazyLock<Needle> = LazyLock::new(|| Needle::any_of(["commit"]));

/// The first file gets the bytes. The second gets their first half, so that one is a copy of the other's history.
pub fn read(source: &str, files: [&str; 2], bytes: &[u8]) {
    for (file, bytes) in files.into_iter().zip([bytes, &bytes[..bytes.len() / 2]]) {
        let path = ROOT.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let scan = Scan::new(Arc::default());
    let sessions = providers::named(source).unwrap().discover(&[ROOT.path().to_owned()], &scan);
    let nested: Vec<_> = sessions.iter().flat_map(|session| session.nested()).collect();
    for transcript in sessions.iter().chain(&nested) {
        black_box((transcript.outline(), transcript.details(), transcript.mentions(&[&NEEDLE])));
        for focus in [
            Focus::default(),
            Focus { ending_only: true, ..Focus::default() },
            Focus { window: Window { since: transcript.last_active(), until: None }, ..Focus::default() },
            Focus { only: Some(Wanted { requests: true, calls: Some(&NEEDLE) }), ..Focus::default() },
        ] {
            transcript.read(&focus, &mut decode);
        }
    }
}

/// Texts and diffs are decoded only when they are asked for.
fn decode(event: &Event) -> ControlFlow<()> {
    match &event.kind {
        Kind::Message { text, .. } | Kind::Reasoning(text) => drop(black_box(text.get())),
        Kind::Call(call) => {
            black_box(call.output.get());
            call.changes.iter().for_each(|change| drop(black_box(change.diff.lines(&|text| text.into()))));
        }
        _ => {}
    }
    ControlFlow::Continue(())
}
