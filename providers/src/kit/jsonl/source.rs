//! A file's bytes as UTF-8, whether it is plain, compressed or saved as UTF-16.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

/// Transcripts compress about tenfold; a file that expands past both of these is not one.
const MAX_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 256 << 20;

pub struct Source {
    reader: Box<dyn Read>,
    /// A plain file is looked at for a UTF-16 mark on its first read, which spares a read of its own.
    unchecked: Option<File>,
    /// How many more bytes may come.
    allowance: u64,
    pub starts_midway: bool,
}

impl Source {
    /// Opens the file near its last `bytes` if it can be entered there, else at its start.
    pub fn open(path: &Path, bytes: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut source =
            Self { reader: Box::new(io::empty()), unchecked: None, allowance: u64::MAX, starts_midway: false };
        if path.extension().is_some_and(|extension| extension == "zst") {
            source.allowance = ALWAYS_ALLOWED_BYTES.max(file.metadata()?.len().saturating_mul(MAX_EXPANSION));
            source.reader = Box::new(zstd::Decoder::new(file)?);
            return Ok(source);
        }
        // The seek fails for a file that is shorter than `bytes`.
        source.starts_midway =
            i64::try_from(bytes).is_ok_and(|bytes| file.seek(SeekFrom::End(-bytes)).is_ok_and(|at| at > 0));
        source.unchecked = Some(file);
        Ok(source)
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(mut file) = self.unchecked.take() {
            let count = read_patiently(&mut file, buffer)?;
            if !self.is_utf16(&mut file, &buffer[..count])? {
                self.reader = Box::new(file);
                return Ok(count);
            }
            file.rewind()?;
            (self.reader, self.starts_midway) = (Box::new(encoding_rs_io::DecodeReaderBytes::new(file)), false);
        }
        let count = read_patiently(&mut self.reader, buffer)?;
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(|| {
            io::Error::other(format!("expands past the limit of {MAX_EXPANSION} times its size; the rest is not read"))
        })?;
        Ok(count)
    }

    fn is_utf16(&self, file: &mut File, first_read: &[u8]) -> io::Result<bool> {
        let is_mark = |bytes: &[u8]| bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        if !self.starts_midway || memchr::memchr(0, first_read).is_none() {
            return Ok(!self.starts_midway && is_mark(first_read));
        }
        let (position, mut mark) = (file.stream_position()?, [0; 2]);
        file.rewind()?;
        file.read_exact(&mut mark)?;
        file.seek(SeekFrom::Start(position))?;
        Ok(is_mark(&mark))
    }
}

fn read_patiently(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            read => return read,
        }
    }
}
