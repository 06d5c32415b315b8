//! A file's bytes, whether it is plain or compressed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Extent;

/// Transcripts compress about tenfold; a file that expands past both of these is not one.
const MAX_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 256 << 20;
/// Many callers want only a line or two. The others get reads of a size that stays in the CPU's cache.
const SHORT_READ_BYTES: usize = 4 << 10;
const LONG_READ_BYTES: usize = 64 << 10;

pub struct Source {
    pub reader: BufReader<Box<dyn Read>>,
    /// The first line is then only the end of one.
    pub starts_midway: bool,
}

impl Source {
    /// A compressed file can be entered only at its start, whatever the extent.
    pub fn open(path: &Path, extent: Extent) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let capacity = match extent {
            Extent::Head => SHORT_READ_BYTES,
            Extent::Whole => LONG_READ_BYTES,
            Extent::Last(bytes) => bytes.min(LONG_READ_BYTES as u64) as usize,
        };
        if path.extension().is_some_and(|extension| extension == "zst") {
            let allowance = ALWAYS_ALLOWED_BYTES.max(file.metadata()?.len().saturating_mul(MAX_EXPANSION));
            let archive = Archive { decoder: zstd::Decoder::new(file)?, allowance };
            return Ok(Self { reader: BufReader::with_capacity(capacity, Box::new(archive)), starts_midway: false });
        }
        let start = match extent {
            Extent::Head | Extent::Whole => 0,
            Extent::Last(bytes) => file.metadata()?.len().saturating_sub(bytes),
        };
        if start == 0 {
            return Ok(Self { reader: decoded(file, capacity), starts_midway: false });
        }
        // The decoder must see how the file begins, wherever it goes on.
        let mut beginning = [0; 2];
        file.read_exact(&mut beginning)?;
        file.seek(SeekFrom::Start(start))?;
        let mut reader = decoded(io::Cursor::new(beginning).chain(file), capacity);
        reader.read_exact(&mut beginning)?;
        Ok(Self { reader, starts_midway: true })
    }
}

fn decoded(file: impl Read + 'static, capacity: usize) -> BufReader<Box<dyn Read>> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    BufReader::with_capacity(capacity, Box::new(decoder))
}

struct Archive {
    decoder: zstd::Decoder<'static, BufReader<File>>,
    /// How many more bytes may come.
    allowance: u64,
}

impl Read for Archive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(|| {
            io::Error::other(format!("expands past the limit of {MAX_EXPANSION} times its size; the rest is not read"))
        })?;
        Ok(count)
    }
}
