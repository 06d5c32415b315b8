//! Wordings that the formats share. They return plain text, which the format then escapes.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use providers::{Order, Tokens};

use super::figures::{clock, compact, day_and_clock, dotted, joined, moment, short_hash, wall_clock};
use super::foreign::{gist, one_line};
use super::pieces::number_ranges;
use super::standing::Standing;
use super::words::{Words, counted, fill, form_for};
use crate::answer::handoff::{ChangeState, Commit, CommitElsewhere, File, Handoff, Quote};
use crate::answer::report::{ProjectReport, Report, SessionLine, Totals};
use crate::answer::{OpenItem, OpenKind, Remainder, TestResult, Tests};
use crate::extract::changes::{ByKind, Net};

/// A longer list of files or commits is counted.
const SHORT_LIST: usize = 3;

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

    /// "#75 Round each line · merged 2026-06-16 17:08"
    pub fn delivery(&self, handoff: &Handoff) -> String {
        let title = handoff.pull_request_title.as_deref().filter(|title| !handoff.title.ends_with(title)).unwrap_or("");
        let number = handoff.pull_request.map(|number| joined([&format!("#{number}"), title], " "));
        let number = number.map(|own| {
            if handoff.merged_with_branch.is_some() && !title.is_empty() {
                fill(self.went_in_with, &[&own])
            } else {
                own
            }
        });
        let is_of_one = handoff.commits.iter().all(|commit| commit.pull_request.is_none());
        let merged = handoff
            .merged_at
            .as_ref()
            .filter(|_| number.is_some() || is_of_one)
            .map(|at| fill(self.merged_on, &[&moment(at)]));
        dotted([number, merged].map(Option::unwrap_or_default))
    }

    /// What became of a session's changes.
    pub fn standing(&self, handoff: &Handoff) -> String {
        let has_delivered = !handoff.commits.is_empty() || handoff.delivered.is_some();
        let has_only_edits = !handoff.files.is_empty() && !has_delivered;
        let has_uncommitted = handoff.files.iter().any(|file| file.state == Some(ChangeState::Uncommitted));
        let is_an_open_conflict = |file: &File| {
            file.state == Some(ChangeState::Uncommitted)
                && handoff.resolved_conflicts.contains(&file.path)
                && (!has_delivered || handoff.edited_after_commit.contains(&file.path))
        };
        let has_only_documents = handoff.more_files == 0 && handoff.files.iter().all(|file| file.path.ends_with(".md"));
        let is_merged = handoff.merged_at.is_some() && handoff.unmerged_branch.is_none();
        let commits = match (handoff.committed, &handoff.committed_in) {
            _ if !handoff.lost_commits.is_empty() => {
                &joined([self.some_are_lost, if is_merged { self.the_rest_is_merged } else { "" }], " ")
            }
            // After resolved conflicts, it matters more that the branch is merged than which commit took them in.
            (true, Some(commit)) if handoff.resolved_conflicts.is_empty() || handoff.merged_at.is_none() => {
                let unmerged = handoff.unmerged_branch.iter().filter(|_| handoff.merged_at.is_none());
                let unmerged = unmerged.map(|branch| fill(self.others_not_merged, &[&format!("`{branch}`")]));
                &joined([fill(self.committed_with_other_work, &[&short_hash(&commit.hash)]), unmerged.collect()], " ")
            }
            (true, _) => match (&handoff.unmerged_branch, &handoff.merged_at, handoff.pull_request) {
                (None, Some(_), _) => self.all_merged,
                (_, None, Some(_)) => self.not_merged,
                (Some(branch), None, None) => &fill(self.branch_not_merged, &[branch]),
                // Beside a merge, the other branch may have been squashed under another title.
                (Some(_), Some(_), _) | (None, None, None) => self.all_committed,
            },
            // Beside a merge, it would read as if the code had been lost.
            (false, _) if handoff.changes_not_found && has_only_documents => self.documents_not_found,
            (false, _) if handoff.changes_not_found => self.changes_not_found,
            (false, _) if has_uncommitted && handoff.files.iter().any(is_an_open_conflict) => self.merge_not_committed,
            (false, _) if has_only_edits && has_uncommitted => self.not_committed,
            (false, _) if has_uncommitted => self.rest_not_committed,
            (false, _) if handoff.has_only_talked => self.no_changes,
            (false, _) if has_only_edits => self.no_commit,
            (false, _) => {
                let has_commits = !handoff.commits.is_empty() || !handoff.edited_after_commit.is_empty();
                if has_commits && is_merged { self.commits_are_merged } else { "" }
            }
        };
        let of_files = |sentence, files: &[String]| {
            if files.is_empty() { String::new() } else { fill(sentence, &[&self.few_files(files)]) }
        };
        let resolved = of_files(self.resolved_conflicts, &handoff.resolved_conflicts);
        let edited = if has_uncommitted {
            String::new()
        } else {
            of_files(self.edited_after_commit, &handoff.edited_after_commit)
        };
        let others = |sentence, merged: bool| {
            let those = handoff.other_pull_requests.iter().filter(|other| other.merged == merged);
            let numbers = number_ranges(those.map(|other| other.number), self);
            if numbers.is_empty() { numbers } else { fill(sentence, &[&numbers]) }
        };
        let others = joined([others(self.others_merged, true), others(self.others_not_merged, false)], " ");
        let rest = handoff.rest_committed_in.iter().map(|rest| fill(self.rest_committed, &[&short_hash(&rest.hash)]));
        let pushed = if handoff.pushed_since { self.pushed_since } else { "" };
        joined([&resolved, commits, &edited, &rest.collect::<String>(), &others, pushed], " ")
    }

    /// The lines beneath a commit.
    pub fn commit_details(&self, commit: &Commit) -> Vec<String> {
        let quoted = |quote: &Quote| fill(self.quoted, &[providers::paths::name(&quote.path), &quote.text]);
        let told = commit.description.iter().flat_map(|told| told.lines()).map(str::to_owned);
        told.chain(commit.quotes.iter().map(quoted)).collect()
    }

    /// The subject of a commit that follows a session, with its place if that is not the session's.
    pub fn follower(&self, commit: &Commit, handoff: &Handoff) -> String {
        let is_another = |branch: &&String| Some(*branch) != handoff.session.info.branch.as_ref();
        let place = match commit.pull_request.filter(|number| Some(*number) != handoff.pull_request) {
            Some(number) => Some(format!("#{number}")),
            None => commit.unmerged_branch.as_ref().filter(is_another).map(|branch| fill(self.unmerged_on, &[branch])),
        };
        place.map_or(commit.message.clone(), |place| fill(self.aside, &[&commit.message, &place]))
    }

    pub fn commit_lines_elsewhere(&self, handoff: &Handoff) -> Vec<String> {
        let line = |commit: &CommitElsewhere| self.labelled(&format!("`{}`", commit.repository), &commit.message);
        handoff.commits_elsewhere.iter().map(line).collect()
    }

    /// The short form names the first few.
    pub fn task_lines(&self, handoff: &Handoff) -> Vec<String> {
        let tasks = &handoff.tasks_not_begun;
        let is_cut = handoff.is_short && tasks.len() > SHORT_LIST + 1;
        let (named, rest) = tasks.split_at(if is_cut { SHORT_LIST } else { tasks.len() });
        named.iter().cloned().chain(is_cut.then(|| counted(self.n_more, rest.len()))).collect()
    }

    fn few_files(&self, paths: &[String]) -> String {
        if paths.len() > SHORT_LIST {
            return counted(self.n_files, paths.len());
        }
        joined(paths.iter().map(|path| format!("`{}`", providers::paths::name(path))), self.comma)
    }

    /// "`cart.py`, `tax.py` and 3 more". `None` in the full form, and where a file is uncommitted.
    pub fn file_names(&self, handoff: &Handoff) -> Option<String> {
        if !handoff.is_short || handoff.files.iter().any(|file| file.state == Some(ChangeState::Uncommitted)) {
            return None;
        }
        let names = joined(handoff.files.iter().map(|file| format!("`{}`", file.path)), self.comma);
        Some(joined([names, self.more_files(handoff)], " "))
    }

    pub fn more_files(&self, handoff: &Handoff) -> String {
        counted(self.n_more, handoff.more_files)
    }

    /// The short form only warns that the files have moved on. The full one counts what it does not list.
    pub fn later_commits(&self, handoff: &Handoff) -> String {
        let count = handoff.commits_since_count;
        match handoff.commits_since.last() {
            Some(first) if handoff.is_short => fill(self.changed_since, &[&short_hash(&first.hash)]),
            _ if !handoff.is_short && count > handoff.commits_since.len() => counted(self.n_since, count),
            _ => String::new(),
        }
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
