//! A session that is stored as lines of JSON, and the one loop that reads them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use memchr::memmem::Finder;

use super::files;
use super::jsonl::{Extent, Gate, JsonlFile, Line, Marks, torn};
use super::out::Out;
use crate::text::decode;
use crate::{Details, Focus, Needle, Outline, Scan, Sink, Starter, Transcript};

/// Enough of a file's end to hold its last turn's closing records.
const ENDING_BYTES: u64 = 256 << 10;
/// The indexes of a session's second file start here.
const INDEXES_PER_FILE: u64 = 1_000_000_000;

/// A record that parses, but lacks what its kind must have.
pub struct Damaged;

/// Turns one agent's records into events.
pub trait Format {
    type Record<'a>;

    /// Without marks every line is parsed: correct, only slower.
    const MARKS: Option<&'static Marks> = None;
    /// Every line that tokens or a recorded cost depend on holds one of these. Without any, `usage` parses all lines.
    const USAGE_MARKS: &'static [&'static str] = &[];

    fn parse(line: &str) -> Option<Self::Record<'_>>;
    fn take(&mut self, record: &Self::Record<'_>, out: &mut Out) -> Result<(), Damaged>;
    /// Emits what is still held when the records end.
    fn finish(&mut self, out: &mut Out);

    /// True while a call awaits its result. No line is passed over then.
    fn is_waiting(&self) -> bool {
        false
    }
    /// False for a line that is sure to belong to another session in the same file.
    fn may_own(&self, _line: &[u8]) -> bool {
        true
    }
    /// Sees each line that was copied from another session.
    fn pass_copied(&mut self, _line: &[u8]) {}
    /// Where a `.json` file holds a whole session: the values in it that stand for lines.
    fn lines_of_document(_document: &str) -> Option<Vec<&str>> {
        None
    }
}

pub struct Log {
    /// In order, and never empty.
    files: Vec<JsonlFile>,
    pub scan: Arc<Scan>,
}

impl Log {
    pub fn new(path: PathBuf, scan: &Arc<Scan>) -> Self {
        Self { files: vec![JsonlFile { path }], scan: scan.clone() }
    }

    /// Adds a file in which the session goes on.
    pub fn continue_in(&mut self, path: PathBuf) {
        self.files.push(JsonlFile { path });
    }

    /// The file in which the session begins.
    pub fn file(&self) -> &JsonlFile {
        &self.files[0]
    }

    /// The first file's records with their line numbers, until `visit` has had enough. Returns how many were damaged.
    pub fn each_record<F: Format>(&self, mut visit: impl FnMut(&F::Record<'_>, u64) -> ControlFlow<()>) -> u64 {
        let mut damaged = 0;
        let lost = self.lines::<F>(self.file(), Extent::Head, |line| match F::parse(&decode(line.bytes)) {
            Some(record) => visit(&record, line.number),
            None => {
                damaged += u64::from(line.is_ended);
                ControlFlow::Continue(())
            }
        });
        lost + damaged
    }

    /// The first file's records whose lines hold `mark`, with their line numbers. No other line is parsed.
    pub fn each_marked_record<F: Format>(&self, mark: &str, mut visit: impl FnMut(&F::Record<'_>, u64)) {
        let mark = Finder::new(mark);
        self.lines::<F>(self.file(), Extent::Whole, |line| {
            if mark.find(line.bytes).is_some()
                && let Some(record) = F::parse(&decode(line.bytes))
            {
                visit(&record, line.number);
            }
            ControlFlow::Continue(())
        });
    }

    /// The newest time among the last records.
    pub fn last_time(&self) -> Option<Timestamp> {
        self.files.iter().filter_map(|file| file.last_time(&self.scan)).max()
    }

    /// For a file that turned out to hold no session, and so will not be read.
    pub fn report_damage(&self, lines: u64) {
        self.scan.skipped(&self.file().path, "", lines);
    }

    /// Translates the records in focus that follow the first `copied_lines`.
    pub fn read<F: Format>(&self, mut format: F, copied_lines: u64, focus: &Focus, out: &mut Out) {
        // Lines are numbered from where the reading starts, so a copy's end can be found only from the top.
        let extent = if focus.ending_only && copied_lines == 0 { Extent::Last(ENDING_BYTES) } else { Extent::Whole };
        out.wants_only_usage = focus.usage_only;
        for (file, number) in self.files.iter().zip(0..) {
            let mut gate = F::MARKS.map(|marks| Gate::new(focus, marks, F::USAGE_MARKS));
            let mut damaged = 0;
            let lost = self.lines::<F>(file, extent, |line| {
                out.index = number * INDEXES_PER_FILE + line.number;
                if out.index <= copied_lines {
                    format.pass_copied(line.bytes);
                    return ControlFlow::Continue(());
                }
                if !format.may_own(line.bytes) {
                    return ControlFlow::Continue(());
                }
                if let Some(gate) = &mut gate {
                    if !gate.admits(line.bytes, format.is_waiting()) {
                        return ControlFlow::Continue(());
                    }
                    out.clock = out.clock.max(gate.passed_time.take().unwrap_or(out.clock));
                }
                let text = decode(line.bytes);
                let taken = match F::parse(&text) {
                    Some(record) => format.take(&record, out),
                    None => take_torn(&mut format, &text, out),
                };
                damaged += u64::from(taken.is_err() && line.is_ended);
                if out.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.scan.skipped(&file.path, "", lost + damaged);
        }
        format.finish(out);
    }

    /// Returns how many lines were lost before they could be visited.
    fn lines<F: Format>(&self, file: &JsonlFile, extent: Extent, visit: impl FnMut(Line) -> ControlFlow<()>) -> u64 {
        if file.path.extension().is_none_or(|ending| ending != "json") {
            return file.lines(extent, &self.scan, visit);
        }
        let document = files::read_small(&file.path).map_err(|error| self.scan.unreadable(&file.path, error));
        let document = document.unwrap_or_default();
        let Some(values) = F::lines_of_document(&document) else { return 1 };
        let mut lines =
            values.iter().zip(1..).map(|(value, number)| Line { bytes: value.as_bytes(), number, is_ended: true });
        let _ = lines.try_for_each(visit);
        0
    }
}

/// Takes the whole records of a line that holds more than one.
fn take_torn<F: Format>(format: &mut F, line: &str, out: &mut Out) -> Result<(), Damaged> {
    let (first, last) = torn::split(line).ok_or(Damaged)?;
    let [first, last] = [first, last].map(|text| format.take(&F::parse(text).ok_or(Damaged)?, out));
    first.and(last)
}

/// What is left of a [`Transcript`] for an agent to say once it has a [`Log`].
pub trait LoggedSession: Send + Sync {
    fn log(&self) -> &Log;
    fn id(&self) -> &str;
    fn may_have_parent(&self) -> bool;
    fn outline(&self) -> Option<&Outline>;
    fn details(&self) -> Details;
    fn translate(&self, focus: &Focus, out: &mut Out);

    fn starter(&self) -> Starter {
        Starter::Person
    }
    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        Vec::new()
    }
    fn agent_kind(&self) -> Option<String> {
        None
    }
    fn remote(&self) -> Option<String> {
        None
    }
    fn moved_to(&self) -> Option<&str> {
        None
    }
    fn last_active(&self) -> Option<Timestamp> {
        self.log().last_time()
    }
    fn has_results(&self) -> bool {
        true
    }
    fn can_resume(&self) -> bool {
        true
    }
    /// Marks the needles in whatever the session keeps outside its log.
    fn mark_elsewhere(&self, _needles: &[&Needle], _found: &mut [bool]) {}
}

impl<S: LoggedSession> Transcript for S {
    fn id(&self) -> &str {
        LoggedSession::id(self)
    }

    fn path(&self) -> &Path {
        &self.log().file().path
    }

    fn size(&self) -> u64 {
        self.log().files.iter().map(JsonlFile::size).sum()
    }

    fn may_have_parent(&self) -> bool {
        LoggedSession::may_have_parent(self)
    }

    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        LoggedSession::nested(self)
    }

    fn outline(&self) -> Option<&Outline> {
        LoggedSession::outline(self)
    }

    fn remote(&self) -> Option<String> {
        LoggedSession::remote(self)
    }

    fn moved_to(&self) -> Option<&str> {
        LoggedSession::moved_to(self)
    }

    fn last_active(&self) -> Option<Timestamp> {
        LoggedSession::last_active(self)
    }

    fn modified(&self) -> Option<Timestamp> {
        self.log().files.iter().filter_map(JsonlFile::modified).max()
    }

    fn has_results(&self) -> bool {
        LoggedSession::has_results(self)
    }

    fn can_resume(&self) -> bool {
        LoggedSession::can_resume(self)
    }

    fn details(&self) -> Details {
        LoggedSession::details(self)
    }

    fn agent_kind(&self) -> Option<String> {
        LoggedSession::agent_kind(self)
    }

    fn starter(&self) -> Starter {
        LoggedSession::starter(self)
    }

    fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        let mut found = vec![false; needles.len()];
        for file in &self.log().files {
            file.mark(needles, &mut found, &self.log().scan);
        }
        if found.contains(&false) {
            self.mark_elsewhere(needles, &mut found);
        }
        found
    }

    fn read(&self, focus: &Focus, sink: Sink) {
        if let Some(outline) = LoggedSession::outline(self) {
            self.translate(focus, &mut Out::new(outline, &self.log().scan, sink));
        }
    }
}
