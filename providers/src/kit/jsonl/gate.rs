//! Decides from a line's raw bytes that it need not be parsed.

use jiff::{SignedDuration, Timestamp};
use memchr::memmem::Finder;

use super::STAMP_KEY;
use crate::kit::json::time;
use crate::{Focus, Wanted, Window};

/// The records of one response lie within this of each other, and must be seen together to be counted once.
const MARGIN: SignedDuration = SignedDuration::from_hours(1);

/// Inside the window nearly every line is wanted, so the time is looked for on only one in this many.
const LINES_PER_LOOK: u32 = 8;

/// Texts by which an agent's lines can be told apart. A line may hold one by chance, and is then only parsed in vain.
pub struct Marks {
    /// Later records depend on these, so they are parsed whatever their time.
    pub state: &'static [&'static str],
    pub request: &'static [&'static str],
    pub call: &'static [&'static str],
    /// Lines that have a request's mark but are none, unless they also have one of `request_in_result`.
    pub result: &'static [&'static str],
    pub request_in_result: &'static [&'static str],
}

struct AnyOf(Vec<Finder<'static>>);

impl AnyOf {
    fn new(marks: &[&'static str]) -> Self {
        Self(marks.iter().map(|mark| Finder::new(*mark)).collect())
    }

    fn is_in(&self, line: &[u8]) -> bool {
        self.0.iter().any(|mark| mark.find(line).is_some())
    }
}

pub struct Gate<'a> {
    window: Window,
    only: Option<Wanted<'a>>,
    /// Set when only usage is wanted, and the format says which lines it depends on.
    usage: Option<AnyOf>,
    state: AnyOf,
    request: AnyOf,
    call: AnyOf,
    result: AnyOf,
    request_in_result: AnyOf,
    /// A line without a time shares that of the line before it.
    is_near_window: bool,
    /// How many more lines are taken to be near the window without a look.
    trusted_lines: u32,
    /// The newest time on a line that was passed over since the last one admitted.
    pub passed_time: Option<Timestamp>,
}

impl<'a> Gate<'a> {
    pub fn new(focus: &Focus<'a>, marks: &Marks, usage_marks: &[&'static str]) -> Self {
        Self {
            window: focus.window.widened(MARGIN),
            only: focus.only,
            usage: (focus.usage_only && !usage_marks.is_empty()).then(|| AnyOf::new(usage_marks)),
            state: AnyOf::new(marks.state),
            request: AnyOf::new(marks.request),
            call: AnyOf::new(marks.call),
            result: AnyOf::new(marks.result),
            request_in_result: AnyOf::new(marks.request_in_result),
            is_near_window: true,
            trusted_lines: 0,
            passed_time: None,
        }
    }

    /// `is_waiting` says that a call has started whose result has not been seen.
    pub fn admits(&mut self, line: &[u8], is_waiting: bool) -> bool {
        let mut newest = None;
        if self.trusted_lines > 0 {
            self.trusted_lines -= 1;
        } else if !self.window.is_open() {
            // A nested `timestamp` cannot be told from the record's own, so any of them admits the line.
            for at in
                STAMP_KEY.find_iter(line).filter_map(|start| time_after_key(&line[start + STAMP_KEY.needle().len()..]))
            {
                self.is_near_window = self.window.contains(at);
                newest = newest.max(Some(at));
                if self.is_near_window {
                    // If lines inside the window are passed over too, their times are needed.
                    self.trusted_lines =
                        if self.only.is_none() && self.usage.is_none() { LINES_PER_LOOK - 1 } else { 0 };
                    break;
                }
            }
        }
        let is_admitted = match (&self.usage, self.only) {
            (Some(usage), _) => usage.is_in(line) && (self.is_near_window || self.state.is_in(line)),
            _ if is_waiting => true,
            (None, Some(wanted)) => self.is_near_window && self.is_wanted(wanted, line),
            (None, None) => self.is_near_window || self.state.is_in(line),
        };
        if !is_admitted {
            self.passed_time = self.passed_time.max(newest);
        }
        is_admitted
    }

    fn is_wanted(&self, wanted: Wanted, line: &[u8]) -> bool {
        let may_be_request =
            || if self.result.is_in(line) { self.request_in_result.is_in(line) } else { self.request.is_in(line) };
        (wanted.requests && may_be_request())
            || wanted.calls.is_some_and(|needle| needle.is_in(line) && self.call.is_in(line))
    }
}

fn time_after_key(rest: &[u8]) -> Option<Timestamp> {
    let value = rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().strip_prefix(b"\"")?;
    let end = value.iter().take(48).position(|byte| *byte == b'"')?;
    time::parse(str::from_utf8(&value[..end]).ok()?)
}
