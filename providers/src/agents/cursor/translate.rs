//! Turns a transcript's lines into events. It holds no results, so how any call ended is unknown.

use super::record::Record;
use super::tools::{self, VOCABULARY};
use super::words;
use crate::kit::json;
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::kit::tools::ToolResult;
use crate::{Kind, Outcome, Text};

/// Stands where the model reasoned.
const WITHHELD: &str = "[REDACTED]";

#[derive(Default)]
pub struct Translator {
    last_query: String,
    is_mid_turn: bool,
}

impl Format for Translator {
    type Record<'a> = Record<'a>;

    fn parse(line: &str) -> Option<Record<'_>> {
        json::object(line)
    }

    fn take(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        let text = record.text().ok_or(Damaged)?;
        let kind = record.role.string().unwrap_or_else(|| record.kind.str());
        // All that follows a request has its time. The request that a compaction repeats has it too, and is no step back.
        let time = if kind == "user" { words::time(&text).max(Some(out.clock)) } else { None };
        let place = &out.place(out.index.to_string().into(), time);
        match &*kind {
            "user" => self.user(&text, place, out),
            "assistant" => self.assistant(record, &text, place, out),
            "turn_ended" => {
                self.is_mid_turn = false;
                match &*record.status.str() {
                    "success" => out.emit(place, Kind::TurnEnd),
                    "error" if !record.error.str().contains("aborted") => {
                        out.emit(place, Kind::ApiError(&record.error.str()))
                    }
                    _ => out.emit(place, Kind::Interrupt),
                }
            }
            kind => out.pass_over(kind, &[]),
        }
        Ok(())
    }

    fn finish(&mut self, _: &mut Out) {}
}

impl Translator {
    fn user(&mut self, text: &str, place: &Place, out: &mut Out) {
        let Some(query) = words::typed(text) else { return };
        if self.is_mid_turn && query == self.last_query {
            out.emit(place, Kind::Compaction);
        } else {
            out.ask(place, query);
            self.last_query = query.to_owned();
        }
    }

    fn assistant(&mut self, record: &Record, text: &str, place: &Place, out: &mut Out) {
        self.is_mid_turn = record.calls().next().is_some();
        let text = text.trim().trim_end_matches(WITHHELD).trim_end();
        if !text.is_empty() {
            out.emit(place, Kind::Message { text: Text::plain(text), interim: self.is_mid_turn });
        }
        for (name, arguments) in record.calls().map(tools::called) {
            VOCABULARY.call(&name, arguments.json(), place, out).emit(ToolResult::silent(Outcome::Unknown), out);
        }
    }
}
