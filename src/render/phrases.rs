//! Wordings that the formats share. They return plain text, which the format then escapes.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};

use super::figures::{clock, compact, day_and_clock, dotted, joined, token_total, wall_clock};
use super::foreign::gist;
use super::node::Node;
use super::words::{Words, counted, fill, form_for};

pub const CHANGES: [&str; 3] = ["created", "modified", "deleted"];
/// A longer list of files or commits is counted.
const SHORT_LIST: u64 = 3;

/// How a time is written: one of the functions of `figures`.
pub type Clock = fn(&str) -> String;

/// What a status or an open item means for the reader. Each format has a colour or a section for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Done,
    InProgress,
    Blocked,
}

impl Standing {
    pub fn of(status_or_kind: &str) -> Standing {
        match status_or_kind {
            "completed" | "passed" | "committed" => Standing::Done,
            "waiting" | "failed" | "error" | "question" | "missing" => Standing::Blocked,
            _ => Standing::InProgress,
        }
    }

    /// A session that ended normally is not done while it has a todo or a failure open.
    pub fn of_session(session: Node, project: Node) -> Standing {
        let open = project.items("openItems").into_iter().filter(|item| belongs_to(*item, session));
        open.map(|item| item.line("kind"))
            .filter(|kind| kind == "todo" || kind == "error")
            .map(|kind| Standing::of(&kind))
            .fold(Standing::of(&session.line("status")), Standing::max)
    }

    /// A pass says nothing about what was edited after it.
    pub fn of_tests(tests: Node) -> Standing {
        let stale = if tests.size("editedSince") > 0 { Standing::InProgress } else { Standing::Done };
        Standing::of(&tests.line("result")).max(stale)
    }
}

pub fn belongs_to(item: Node, session: Node) -> bool {
    item.has("sessionId") && item.line("sessionId") == session.line("sessionId")
}

/// A session's result in a sentence. Empty when it is a question that the open items already ask.
pub fn outcome(session: Node, project: Node) -> String {
    let outcome = gist(&session.text("outcome"));
    let repeats = |item: &Node| belongs_to(*item, session) && item.line("text") == outcome;
    if project.items("openItems").iter().any(repeats) { String::new() } else { outcome }
}

/// What blocks comes first. Untested files are left out when the test status already names them.
pub fn open_items(project: Node) -> Vec<Node> {
    let named = project.get("tests").size("editedSince");
    let is_named = |item: &Node| {
        item.line("kind") == "untested" && (1..=SHORT_LIST).contains(&named) && item.count("count") == named
    };
    let mut items = project.items("openItems");
    items.retain(|item| !is_named(item));
    items.sort_by_key(|item| std::cmp::Reverse(Standing::of(&item.line("kind"))));
    items
}

pub fn report_clock(report: Node) -> Clock {
    if report.has("days") { day_and_clock } else { clock }
}

/// `(change, path)` from an object with the three lists of `CHANGES`.
pub fn changed_files(files: Node) -> Vec<(&'static str, String)> {
    CHANGES.into_iter().flat_map(|change| files.lines(change).into_iter().map(move |path| (change, path))).collect()
}

pub fn cost(holder: Node) -> String {
    holder.decimal("costUsd").map(|dollars| format!("${dollars:.2}")).unwrap_or_default()
}

impl Words {
    pub fn duration(&self, minutes: u64) -> String {
        match (minutes / 60, minutes % 60) {
            (0, rest) => fill(self.minutes, &[&rest.to_string()]),
            (hours, 0) => fill(self.hours, &[&hours.to_string()]),
            (hours, rest) => fill(self.hours_minutes, &[&hours.to_string(), &rest.to_string()]),
        }
    }

    pub fn active(&self, holder: Node) -> String {
        match holder.count("activeMinutes") {
            0 => String::new(),
            minutes => fill(self.active_for, &[&self.duration(minutes)]),
        }
    }

    pub fn token_sum(&self, holder: Node) -> String {
        match token_total(holder.get("tokens")) {
            0 => String::new(),
            total => fill(self.n_tokens, &[&compact(total)]),
        }
    }

    pub fn token_split(&self, tokens: Node) -> String {
        let known = ["input", "output", "cacheRead", "cacheWrite"].into_iter().filter(|kind| tokens.count(kind) > 0);
        dotted(known.map(|kind| format!("{} {}", self.term(kind), compact(tokens.count(kind)))))
    }

    pub fn standing(&self, standing: Standing) -> &'static str {
        match standing {
            Standing::Done => self.done,
            Standing::InProgress => self.in_progress,
            Standing::Blocked => self.blocked,
        }
    }

    pub fn weekday(&self, date: Date) -> &'static str {
        self.weekdays.split(' ').nth(date.weekday().to_monday_zero_offset() as usize).unwrap_or_default()
    }

    fn day(&self, date: Date) -> String {
        let written = date.strftime(self.date_pattern).to_string();
        self.dated.replace("{weekday}", self.weekday(date)).replace("{date}", &written)
    }

    pub fn report_title(&self, report: Node) -> &'static str {
        if report.has("days") { self.period_report } else { self.daily_report }
    }

    /// A report's window: whole days by their dates alone, anything else with its times.
    pub fn period(&self, report: Node) -> String {
        let [since, until] = ["since", "until"].map(|end| wall_clock(&report.line(end)));
        let written = |time: DateTime| match time.time() == Time::midnight() {
            true => self.day(time.date()),
            false => format!("{} {}", self.day(time.date()), time.strftime("%H:%M")),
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

    pub fn totals(&self, totals: Node) -> String {
        dotted([
            counted(self.n_projects, totals.count("projects")),
            counted(self.n_sessions, totals.count("sessions")),
            counted(self.n_commits, totals.count("commits")),
            counted(self.n_files, totals.count("filesChanged")),
            self.active(totals),
        ])
    }

    /// "passed at 15:02; tax.py was edited after"
    pub fn test_status(&self, tests: Node, clock: Clock) -> String {
        if !tests.has("result") {
            return String::new();
        }
        let pattern = if tests.line("result") == "passed" { self.passed_at } else { self.failed_at };
        let run = fill(pattern, &[&clock(&tests.line("at"))]).trim().to_owned();
        let edited = tests.lines("editedSince");
        let count = edited.len() as u64;
        let named = match count {
            0 => return run,
            1..=SHORT_LIST => edited.join(self.comma),
            _ => counted(self.n_files, count),
        };
        run + self.semicolon + &fill(form_for(self.edited_after, count), &[&named])
    }

    /// An open item's text. A list that may have been cut says how long it is.
    pub fn open_item(&self, item: Node) -> String {
        let unit = if item.line("kind") == "unpushed" { self.n_commits } else { self.n_files };
        let (text, count) = (item.line("text"), item.count("count"));
        let is_long = count > SHORT_LIST || count > 1 && text.ends_with('…');
        if is_long { fill(self.aside, &[&text, &counted(unit, count)]) } else { text }
    }

    pub fn labelled(&self, label: &str, text: &str) -> String {
        joined([label.to_owned(), text.to_owned()], self.colon)
    }

    /// What was cut from an answer, and how to reach the next page.
    pub fn remainder(&self, answer: Node) -> String {
        let omitted =
            answer.entries("omitted").into_iter().map(|(field, count)| format!("{field} {}", count.as_line()));
        let phrased = |pattern, value: String| if value.is_empty() { value } else { fill(pattern, &[&value]) };
        dotted([phrased(self.left_out, joined(omitted, self.comma)), phrased(self.more, answer.line("nextOffset"))])
    }
}
