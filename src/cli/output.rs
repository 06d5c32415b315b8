//! Prints an answer on stdout, and what is said about it on stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::definition::FORMATS;
use crate::history::Progress;
use crate::query::Reply;
use crate::render::{self, Format, Language, Style};
use crate::text::inert_json;

/// The first that is set decides.
const LOCALE_VARIABLES: &[&str] = &["LC_ALL", "LC_MESSAGES", "LANG"];
/// A scan that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

pub struct Output {
    /// `None` for JSON.
    format: Option<Format>,
    language: Language,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Output {
    pub fn chosen(matches: &ArgMatches) -> Self {
        let name = if matches.get_flag("json") {
            "json"
        } else {
            matches.get_one::<String>("format").map_or("text", String::as_str)
        };
        let locale = matches
            .get_one::<String>("lang")
            .cloned()
            .or_else(|| LOCALE_VARIABLES.iter().find_map(|name| variable(name)));
        Self {
            format: FORMATS.iter().find(|(known, _)| *known == name).map(|(_, format)| *format),
            language: if locale.is_some_and(|locale| locale.starts_with("zh")) {
                Language::Chinese
            } else {
                Language::English
            },
        }
    }

    pub fn is_json(&self) -> bool {
        self.format.is_none()
    }

    pub fn is_document(&self) -> bool {
        matches!(self.format, Some(Format::Markdown | Format::Html))
    }

    pub fn show(&self, command: &str, Reply { mut value, aside }: Reply) -> io::Result<()> {
        aside.iter().for_each(|text| say("note", text));
        let Some(format) = self.format else { return print(&(inert_json(&value.to_string()) + "\n")) };
        if self.language == Language::Chinese {
            render::translate(&mut value);
        }
        let is_terminal = io::stdout().is_terminal();
        let colour = is_terminal && variable("NO_COLOR").is_none() && variable("TERM").as_deref() != Some("dumb");
        let width = terminal_size::terminal_size().filter(|_| is_terminal).map(|(width, _)| usize::from(width.0));
        print(&render::render(command, &value, format, &Style { language: self.language, width, colour }))?;
        value["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .for_each(|warning| say("warning", warning));
        // `recall` follows failed commands in scripts, where no news is no output.
        value["hint"].as_str().filter(|_| command != "recall").inspect(|hint| say("note", hint));
        Ok(())
    }
}

pub fn print(text: &str) -> io::Result<()> {
    // On a Windows console this turns colours on, or translates them.
    let mut out = anstream::AutoStream::always(io::stdout().lock());
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

pub fn say(label: &str, text: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", render::plain(text));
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
            let (mut bar, mut wait) = (None, BAR_DELAY);
            while finished.recv_timeout(std::mem::replace(&mut wait, BAR_INTERVAL)) == Err(RecvTimeoutError::Timeout) {
                let (bar, (done, expected)) =
                    (bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style.clone())), progress.state());
                bar.set_length(expected as u64);
                bar.set_position(done as u64);
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        let _running = running;
        work()
    })
}
