//! Wordings that the formats share. They return plain text, which the format then escapes.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use providers::{Order, Tokens};

use super::figures::{clock, compact, day_and_clock, dotted, joined, wall_clock};
use super::foreign::{gist, one_line};
use super::standing::Standing;
use super::words::{Words, counted, fill, form_for};
use crate::answer::report::{ProjectReport, Report, SessionLine, Totals};
use crate::answer::{OpenItem, OpenKind, Remainder, TestResult, Tests};
use crate::extract::changes::{ByKind, Net};

/// A longer list of files or commits is counted.
pub const SHORT_LIST: usize = 3;

/// How a time is written: one of the functions of `figures`.
pub type Clock = fn(&str) -> String;

/// A session's result in a sentence. Empty when it is a question that the open items already ask.
pub fn outcome(session: &SessionLine, project: &ProjectReport) -> String {
    let outcome = gist(session.outcome.as_deref().unwrap_or(""));
    let repeats = |item: &OpenItem| session.owns(&item.session) && one_line(&item.text) == outcome;
    if project.open_items.iter().any(repeats) { String::new() } else { outcome }
}

/// What blocks comes first. Untested files are left out when the test status already names them.
pub fn open_items(project: &ProjectReport) -> Vec<&OpenItem> {
    let named = project.tests.as_ref().map_or(0, |tests| tests.edited_since.len());
    let is_named = |item: &OpenItem| {
        item.kind == OpenKind::Untested && (1..=SHORT_LIST).contains(&named) && item.count == Some(named)
    };
    let mut items: Vec<&OpenItem> = project.open_items.iter().filter(|item| !is_named(item)).collect();
    items.order_by_key(|item| std::cmp::Reverse(Standing::from(item.kind)));
    items
}

pub fn report_clock(report: &Report) -> Clock {
    if report.days.is_some() { day_and_clock } else { clock }
}

pub fn by_change(files: &ByKind) -> [(Net, &[String]); 3] {
    [(Net::Created, &files.created), (Net::Modified, &files.modified), (Net::Deleted, &files.deleted)]
}

pub fn changed_files(files: &ByKind) -> Vec<(Net, &str)> {
    let mut changed = Vec::new();
    for (change, paths) in by_change(files) {
        changed.extend(paths.iter().map(|path| (change, path.as_str())));
    }
    changed
}

impl Words {
    pub fn duration(&self, minutes: u64) -> String {
        match (minutes / 60, minutes % 60) {
            (0, rest) => fill(self.minutes, &[&rest.to_string()]),
            (hours, 0) => fill(self.hours, &[&hours.to_string()]),
            (hours, rest) => fill(self.hours_minutes, &[&hours.to_string(), &rest.to_string()]),
        }
    }

    pub fn active(&self, minutes: u64) -> String {
        match minutes {
            0 => String::new(),
            minutes => fill(self.active_for, &[&self.duration(minutes)]),
        }
    }

    pub fn token_split(&self, tokens: Tokens) -> String {
        let kinds = [
            (self.input_tokens, tokens.input),
            (self.output_tokens, tokens.output),
            (self.cache_read, tokens.cache_read),
            (self.cache_write, tokens.cache_write),
        ];
        dotted(kinds.map(|(kind, count)| match count {
            None | Some(0) => String::new(),
            Some(count) => format!("{kind} {}", compact(count)),
        }))
    }

    pub fn weekday(&self, date: Date) -> &'static str {
        self.weekdays.split(' ').nth(date.weekday().to_monday_zero_offset() as usize).unwrap_or_default()
    }

    fn day(&self, date: Date) -> String {
        let written = date.strftime(self.date_pattern).to_string();
        self.dated.replace("{weekday}", self.weekday(date)).replace("{date}", &written)
    }

    pub fn report_title(&self, report: &Report) -> &'static str {
        if report.days.is_some() { self.period_report } else { self.daily_report }
    }

    /// A window: whole days by their dates alone, anything else with its times.
    pub fn period(&self, since: &str, until: &str) -> String {
        let since = wall_clock(since);
        let until = wall_clock(until);
        let written = |time: DateTime| {
            let day = self.day(time.date());
            if time.time() == Time::midnight() { day } else { format!("{day} {}", time.strftime("%H:%M")) }
        };
        // `until` is exclusive: midnight closes the day before.
        let last = until.map(|end| if end.time() == Time::midnight() { end.saturating_sub(1.day()) } else { end });
        match (since, last) {
            (Some(since), Some(last)) if since == last => written(since),
            (Some(since), Some(last)) if since.date() == last.date() => {
                let end = last.strftime(if last.time() == Time::midnight() { "24:00" } else { "%H:%M" });
                format!("{} {}–{end}", self.day(since.date()), since.strftime("%H:%M"))
            }
            _ => joined([since, last].into_iter().flatten().map(written), " – "),
        }
    }

    pub fn totals(&self, totals: &Totals) -> String {
        dotted([
            counted(self.n_projects, totals.projects),
            counted(self.n_sessions, totals.sessions),
            counted(self.n_commits, totals.commits),
            counted(self.n_files, totals.files_changed),
            self.active(totals.active_minutes),
        ])
    }

    /// "passed at 15:02; tax.py was edited after"
    pub fn test_status(&self, tests: &Tests, clock: Clock) -> String {
        let pattern = match tests.result {
            TestResult::Passed => self.passed_at,
            TestResult::Failed => self.failed_at,
        };
        let other = tests.still_failing.as_ref().map(|command| fill(self.still_failing, &[&one_line(command)]));
        let run = joined([fill(pattern, &[&clock(&tests.at)]), other.unwrap_or_default()], self.semicolon);
        let count = tests.edited_since.len();
        let named = match count {
            0 => return run,
            1..=SHORT_LIST => tests.edited_since.join(self.comma),
            _ => counted(self.n_files, count),
        };
        run + self.semicolon + &fill(form_for(self.edited_after, count), &[&named])
    }

    /// An open item's text. A list that may have been cut says how long it is.
    pub fn open_item(&self, item: &OpenItem) -> String {
        let unit = if item.kind == OpenKind::Unpushed { self.n_commits } else { self.n_files };
        let text = one_line(&item.text);
        let count = item.count.unwrap_or(0);
        let is_long = count > SHORT_LIST || count > 1 && text.ends_with('…');
        if is_long { fill(self.aside, &[&text, &counted(unit, count)]) } else { text }
    }

    pub fn labelled(&self, label: &str, text: &str) -> String {
        joined([label, text], self.colon)
    }

    /// What was cut from an answer, and how to reach the next page.
    pub fn remainder(&self, remainder: &Remainder) -> String {
        let mut parts = Vec::new();
        if !remainder.omitted.is_empty() {
            let omitted = remainder.omitted.0.iter().map(|(field, count)| format!("{field} {count}"));
            parts.push(fill(self.left_out, &[&joined(omitted, self.comma)]));
        }
        if let Some(offset) = remainder.next_offset {
            parts.push(fill(self.more, &[&offset.to_string()]));
        }
        dotted(parts)
    }
}
