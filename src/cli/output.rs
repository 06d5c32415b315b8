//! Prints an answer on stdout, and what is said about it on stderr.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::definition::{FORMATS, FULL};
use crate::history::Progress;
use crate::query::{Caller, Purpose, Reply};
use crate::render::{self, Format, Style};
use crate::sentences::command_line::{NOTE, WARNING};
use crate::sentences::{Language, Phrase};
use crate::text::write_json_line;

/// A scan that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

pub struct Output {
    /// `None` for JSON.
    format: Option<Format>,
    language: Language,
    is_full: bool,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Output {
    pub fn chosen(matches: &ArgMatches, language: Language) -> Self {
        let name = if matches.get_flag("json") {
            "json"
        } else {
            matches.get_one::<String>("format").map_or("text", String::as_str)
        };
        Self {
            is_full: matches!(matches.try_get_one::<bool>(FULL), Ok(Some(true))),
            format: FORMATS.iter().find(|(known, _)| *known == name).map(|(_, format)| *format),
            language,
        }
    }

    pub fn caller(&self) -> Caller {
        let purpose = match self.format {
            None => return Caller::default(),
            Some(Format::Text) => Purpose::Terminal,
            Some(Format::Markdown | Format::Html) => Purpose::Document,
        };
        Caller { purpose, language: self.language, ..Caller::default() }
    }

    pub fn show(&self, command: &str, Reply { json, aside }: Reply) -> io::Result<()> {
        for text in &aside {
            say(NOTE, text, self.language);
        }
        let Some(format) = self.format else { return print_json(&json.value) };
        let remarks = json.remarks();
        print(&render::render(json, format, &self.style()))?;
        for warning in &remarks.warnings {
            say(WARNING, warning, self.language);
        }
        // `recall` follows failed commands in scripts, where no news is no output.
        if let Some(hint) = &remarks.hint
            && command != "recall"
        {
            say(NOTE, hint, self.language);
        }
        Ok(())
    }

    fn style(&self) -> Style {
        if !io::stdout().is_terminal() {
            return Style { language: self.language, width: None, colour: false, is_full: self.is_full };
        }
        Style {
            language: self.language,
            is_full: self.is_full,
            width: terminal_size::terminal_size().map(|(width, _)| usize::from(width.0)),
            colour: variable("NO_COLOR").is_none() && variable("TERM").as_deref() != Some("dumb"),
        }
    }
}

pub fn print(text: &str) -> io::Result<()> {
    // On a Windows console this turns colours on, or translates them.
    let mut out = anstream::AutoStream::always(io::stdout().lock());
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// As it is made, since a long report is many megabytes.
fn print_json(value: &Value) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write_json_line(&mut out, value).and_then(|()| out.flush())
}

pub fn say(label: Phrase, text: &str, language: Language) {
    let _ = writeln!(io::stderr(), "{}{}", label.text(language), render::plain(text));
}

/// Shows a bar on a terminal while long work runs.
pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{bar:30} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
            if finished.recv_timeout(BAR_DELAY) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let bar = ProgressBar::no_length().with_style(style);
            loop {
                let (done, expected) = progress.state();
                bar.set_length(expected as u64);
                bar.set_position(done as u64);
                if finished.recv_timeout(BAR_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
