//! Decides from a line's raw bytes that it need not be parsed.

use jiff::{SignedDuration, Timestamp};
use memchr::memmem::Finder;

use crate::{Focus, Leads, Window};

/// The records of one response lie within this of each other, and must be seen together to be counted once.
const MARGIN: SignedDuration = SignedDuration::from_hours(1);

pub struct Gate<'a> {
    window: Window,
    leads: Option<Leads<'a>>,
    stamp: Finder<'static>,
    state_marks: Vec<Finder<'static>>,
    may_be_request: fn(&[u8]) -> bool,
    /// A line without a time shares that of the line before it.
    is_near_window: bool,
    /// The newest time on a line that was passed over since the last one admitted.
    pub passed_time: Option<Timestamp>,
}

impl<'a> Gate<'a> {
    /// `state_marks` are texts on the lines that later records depend on, which are parsed whatever their time.
    pub fn new(focus: &Focus<'a>, state_marks: &[&'static str], may_be_request: fn(&[u8]) -> bool) -> Self {
        Self {
            window: focus.window.widened(MARGIN),
            leads: focus.leads,
            stamp: Finder::new("\"timestamp\""),
            state_marks: state_marks.iter().map(|mark| Finder::new(*mark)).collect(),
            may_be_request,
            is_near_window: true,
            passed_time: None,
        }
    }

    /// `is_waiting` says that a call has started whose result has not been seen.
    pub fn admits(&mut self, line: &[u8], is_waiting: bool) -> bool {
        let mut newest = None;
        if !self.window.is_open() {
            // A nested `timestamp` cannot be told from the record's own, so any of them admits the line.
            for at in self
                .stamp
                .find_iter(line)
                .filter_map(|start| time_after_key(&line[start + self.stamp.needle().len()..]))
            {
                self.is_near_window = self.window.contains(at);
                newest = newest.max(Some(at));
                if self.is_near_window {
                    break;
                }
            }
        }
        let is_admitted = is_waiting
            || match self.leads {
                Some(leads) => self.is_near_window && self.is_lead(leads, line),
                None => self.is_near_window || self.state_marks.iter().any(|mark| mark.find(line).is_some()),
            };
        if !is_admitted {
            self.passed_time = self.passed_time.max(newest);
        }
        is_admitted
    }

    fn is_lead(&self, leads: Leads, line: &[u8]) -> bool {
        (leads.requests && (self.may_be_request)(line)) || leads.calls.is_some_and(|needle| needle.is_in(line))
    }
}

fn time_after_key(rest: &[u8]) -> Option<Timestamp> {
    let value = rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().strip_prefix(b"\"")?;
    let end = value.iter().take(48).position(|byte| *byte == b'"')?;
    std::str::from_utf8(&value[..end]).ok()?.parse().ok()
}
