//! JSON Lines files that may be huge, compressed, damaged or still growing.

mod gate;
mod lines;
mod source;
pub mod torn;

use std::collections::VecDeque;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use memchr::memmem::Finder;

pub use gate::{Gate, Marks};
pub use lines::Line;
use source::Source;

use crate::kit::json::{self, record};
use crate::needle::MAX_MATCH_BYTES;
use crate::text::decode;
use crate::{Needle, Scan};

/// Times step back, so the last record alone does not tell when a file ends.
const TAIL_RECORDS: usize = 4;
const FIRST_TAIL_BYTES: u64 = 4 << 10;
const PIECE_BYTES: usize = 96 << 10;

static STAMP_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"timestamp\""));

record!(Stamp { timestamp });

/// How much of a file is wanted.
#[derive(Clone, Copy)]
pub enum Extent {
    /// From the start, and most likely only a few lines.
    Head,
    Whole,
    /// The lines that lie whole within this many last bytes. They are numbered from there.
    Last(u64),
}

pub struct JsonlFile {
    pub path: PathBuf,
}

impl JsonlFile {
    pub fn size(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    pub fn modified(&self) -> Option<Timestamp> {
        self.path.metadata().and_then(|metadata| metadata.modified()).ok()?.try_into().ok()
    }

    /// Visits each line that is not blank, and returns how many were lost before they could be visited.
    pub fn lines(&self, extent: Extent, scan: &Scan, visit: impl FnMut(Line) -> ControlFlow<()>) -> u64 {
        let read = Source::open(&self.path, extent).and_then(|source| lines::split(source, scan, visit));
        read.unwrap_or_else(|error| report(&self.path, &error, scan))
    }

    /// The file's first bytes.
    pub fn opening(&self, bytes: u64) -> Vec<u8> {
        let mut opening = Vec::with_capacity(bytes as usize);
        // The full read that follows a failure reports it.
        let _ = Source::open(&self.path, Extent::Head)
            .and_then(|source| source.reader.take(bytes).read_to_end(&mut opening));
        opening
    }

    /// The newest `timestamp` among the last few records.
    pub fn last_time(&self, scan: &Scan) -> Option<Timestamp> {
        let mut bytes = FIRST_TAIL_BYTES;
        loop {
            let source =
                Source::open(&self.path, Extent::Last(bytes)).map_err(|error| report(&self.path, &error, scan)).ok()?;
            let is_whole = !source.starts_midway;
            // Lines are kept and parsed last to first, as a compressed file can only be read from its start.
            let mut last_lines = VecDeque::<Vec<u8>>::new();
            let mut kept_bytes = 0;
            let read = lines::split(source, scan, |line| {
                if STAMP_KEY.find(line.bytes).is_some() {
                    kept_bytes += line.bytes.len();
                    last_lines.push_front(line.bytes.to_vec());
                    while last_lines.len() > 4 * TAIL_RECORDS || (last_lines.len() > 2 && kept_bytes > PIECE_BYTES) {
                        kept_bytes -= last_lines.pop_back().map_or(0, |oldest| oldest.len());
                    }
                }
                ControlFlow::Continue(())
            });
            let time = |line: &Vec<u8>| json::object::<Stamp>(&decode(line))?.timestamp.time();
            let newest = last_lines.iter().filter_map(time).take(TAIL_RECORDS).max();
            if newest.is_some() || is_whole || read.is_err() {
                return newest;
            }
            bytes = bytes.saturating_mul(8);
        }
    }

    /// Marks the needles that the file holds.
    pub fn mark(&self, needles: &[&Needle], found: &mut [bool], scan: &Scan) {
        let mut search = || {
            let mut reader = Source::open(&self.path, Extent::Whole)?.reader.into_inner();
            let mut buffer = vec![0; PIECE_BYTES];
            let mut kept = 0;
            loop {
                let filled = kept + reader.read(&mut buffer[kept..])?;
                if filled == kept || Needle::mark(needles, &buffer[..filled], found) || scan.is_stopped() {
                    return Ok(0);
                }
                kept = filled.min(MAX_MATCH_BYTES);
                buffer.copy_within(filled - kept..filled, 0);
            }
        };
        search().unwrap_or_else(|error| report(&self.path, &error, scan));
    }
}

fn report(path: &Path, error: &std::io::Error, scan: &Scan) -> u64 {
    // Agents delete, move and compress their files while we read.
    if error.kind() != std::io::ErrorKind::NotFound {
        scan.unreadable(path, error);
    }
    0
}
