//! Wordings of a handoff that the formats share. They return plain text, which the format then escapes.

use super::figures::{dotted, joined, moment, short_hash};
use super::phrases::SHORT_LIST;
use super::pieces::number_ranges;
use super::words::{Words, counted, fill};
use crate::answer::handoff::{ChangeState, Commit, CommitElsewhere, File, Handoff, Quote};

const MAX_STEPS: usize = 7;

impl Words {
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
        let has_uncommitted = handoff.files.iter().any(File::is_uncommitted);
        let commits = match handoff.committed {
            _ if !handoff.lost_commits.is_empty() => {
                joined([self.some_are_lost, if is_merged(handoff) { self.the_rest_is_merged } else { "" }], " ")
            }
            true => self.committed_standing(handoff),
            false if has_uncommitted => self.uncommitted_standing(handoff).to_owned(),
            false => self.other_standing(handoff).to_owned(),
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
        joined([&resolved, &commits, &edited, &rest.collect::<String>(), &others, pushed], " ")
    }

    fn committed_standing(&self, handoff: &Handoff) -> String {
        // After resolved conflicts, it matters more that the branch is merged than which commit took them in.
        let is_the_commit_news = handoff.resolved_conflicts.is_empty() || handoff.merged_at.is_none();
        if let Some(commit) = handoff.committed_in.as_ref().filter(|_| is_the_commit_news) {
            let unmerged = handoff.unmerged_branch.iter().filter(|_| handoff.merged_at.is_none());
            let unmerged = unmerged.map(|branch| fill(self.others_not_merged, &[&format!("`{branch}`")]));
            return joined(
                [fill(self.committed_with_other_work, &[&short_hash(&commit.hash)]), unmerged.collect()],
                " ",
            );
        }
        match (&handoff.unmerged_branch, &handoff.merged_at, handoff.pull_request) {
            (None, Some(_), _) => self.all_merged.to_owned(),
            (_, None, Some(_)) => self.not_merged.to_owned(),
            (Some(branch), None, None) => fill(self.branch_not_merged, &[branch]),
            // Beside a merge, the other branch may have been squashed under another title.
            (Some(_), Some(_), _) | (None, None, None) => self.all_committed.to_owned(),
        }
    }

    /// A file may also differ from HEAD because someone has edited it since.
    fn uncommitted_standing(&self, handoff: &Handoff) -> &str {
        let has_gone_on =
            handoff.committed_in.is_some() || !handoff.commits_since.is_empty() || !handoff.followed_by.is_empty();
        let is_all_open = !handoff.has_delivered() && !has_gone_on;
        let is_its_own_edit = |file: &&File| is_all_open || handoff.edited_after_commit.contains(&file.path);
        match handoff.files.iter().filter(is_its_own_edit).any(File::is_uncommitted) {
            false => self.files_not_committed,
            true if handoff.has_open_merge => self.merge_not_committed,
            true if is_all_open => self.not_committed,
            true => self.rest_not_committed,
        }
    }

    /// Nothing is uncommitted now, and yet no commit has all of its changes.
    fn other_standing(&self, handoff: &Handoff) -> &str {
        let has_only_documents = handoff.more_files == 0 && handoff.files.iter().all(|file| file.path.ends_with(".md"));
        let has_commits = !handoff.commits.is_empty() || !handoff.edited_after_commit.is_empty();
        match handoff.changes_not_found {
            // Beside a merge, it would read as if the code had been lost.
            true if has_only_documents => self.documents_not_found,
            true => self.changes_not_found,
            false if handoff.has_only_talked => self.no_changes,
            false if !handoff.files.is_empty() && !handoff.has_delivered() => self.no_commit,
            false if has_commits && is_merged(handoff) => self.commits_are_merged,
            false => "",
        }
    }

    /// Where it stopped. Beside earlier turns, also how far the one that was cut off had come.
    pub fn where_it_left_off(&self, handoff: &Handoff) -> String {
        let has_earlier_work = handoff.course.len() > 1 || handoff.has_delivered();
        let cut_off = handoff.course.last().filter(|last| last.is_unfinished && has_earlier_work && handoff.is_short);
        let progress = cut_off.map(|turn| match &turn.edited[..] {
            [] if handoff.has_only_talked => String::new(),
            [] => self.no_edit_in_turn.to_owned(),
            names => fill(self.edited_in_turn, &[&joined(names.iter().map(|name| format!("`{name}`")), self.comma)]),
        });
        joined([handoff.left_off.clone(), progress.unwrap_or_default()], " ")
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

    pub fn step_lines(&self, handoff: &Handoff) -> Vec<String> {
        self.first_few(&handoff.next_steps, MAX_STEPS, handoff)
    }

    pub fn task_lines(&self, handoff: &Handoff) -> Vec<String> {
        self.first_few(&handoff.tasks_not_begun, SHORT_LIST, handoff)
    }

    /// The short form only counts the others.
    fn first_few(&self, lines: &[String], most: usize, handoff: &Handoff) -> Vec<String> {
        let is_cut = handoff.is_short && lines.len() > most + 1;
        let (named, rest) = lines.split_at(if is_cut { most } else { lines.len() });
        named.iter().cloned().chain(is_cut.then(|| counted(self.n_more, rest.len()))).collect()
    }

    fn few_files(&self, paths: &[String]) -> String {
        if paths.len() > SHORT_LIST {
            return counted(self.n_files, paths.len());
        }
        joined(paths.iter().map(|path| format!("`{}`", providers::paths::name(path))), self.comma)
    }

    /// "`cart.py`, `tax.py` and 3 more". `None` in the full form, and where a file is uncommitted, or gone beside a commit.
    pub fn file_names(&self, handoff: &Handoff) -> Option<String> {
        let is_partly_committed = !handoff.committed && !handoff.commits.is_empty() && handoff.merged_at.is_none();
        let needs_its_state =
            |file: &File| file.is_uncommitted() || (is_partly_committed && file.state == Some(ChangeState::Missing));
        if !handoff.is_short || handoff.files.iter().any(needs_its_state) {
            return None;
        }
        let names = joined(handoff.files.iter().map(|file| format!("`{}`", file.path)), self.comma);
        Some(joined([names, self.more_files(handoff)], " "))
    }

    pub fn more_files(&self, handoff: &Handoff) -> String {
        let more = counted(self.n_more, handoff.more_files);
        let has_a_state = handoff.are_more_files_committed && !more.is_empty();
        if has_a_state { joined([&more, self.term(ChangeState::Committed)], self.comma) } else { more }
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
}

fn is_merged(handoff: &Handoff) -> bool {
    handoff.merged_at.is_some() && handoff.unmerged_branch.is_none()
}
