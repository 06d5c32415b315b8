//! A session in stints: stretches with one request and one branch. Pieces of work are put together from these.

use jiff::Timestamp;

use super::Work;
use super::landmarks::PullRequest;
use super::spend::Spend;
use super::steps::Step;
use super::test_status::is_test_file;
use crate::text::clip;

/// The words that matter come first, and a long report keeps every stint.
const MAX_REQUEST_CHARS: usize = 700;
const MAX_REPLY_CHARS: usize = 600;
/// Tests and the hidden files of tools are long, and say little of what the work is.
const TEST_LINES_PER_LINE: u64 = 10;

#[derive(Default)]
pub struct Stint {
    /// It lasts until the next one starts.
    pub start: Timestamp,
    pub branch: Option<String>,
    /// `None` where only the branch changed.
    pub request: Option<String>,
    /// The heading of the plan that was approved in it.
    pub plan: Option<String>,
    /// The agent's last words, where it changed files.
    pub reply: Option<String>,
    /// Sorted.
    pub files: Vec<String>,
    pub last_change: Option<Timestamp>,
    pub lines_added: u32,
    pub lines_removed: u32,
    /// For comparing its changes with those of other stints.
    pub size: u64,
    /// Of the commits that its commands made, whether or not git still has them.
    pub subjects: Vec<String>,
    pub pull_requests: Vec<PullRequest>,
    /// What the responses made during it came to, once it is priced.
    pub spend: Spend,
}

impl Stint {
    pub fn has_changes(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn has_delivered(&self) -> bool {
        !self.subjects.is_empty() || self.pull_requests.iter().any(|pull_request| pull_request.is_opened)
    }

    fn take(&mut self, step: &Step, name: impl Fn(&str) -> Option<String>) {
        if let Some(touch) = step.touch()
            && let Some(file) = name(&touch.path)
        {
            let (added, removed) = touch.lines.unwrap_or_default();
            // A deletion or a script's edit has no lines to show.
            self.size += touch.changed_lines().max(1)
                * if is_test_file(&file) || file.starts_with('.') { 1 } else { TEST_LINES_PER_LINE };
            self.files.push(file);
            self.last_change = Some(step.at);
            self.lines_added = self.lines_added.saturating_add(added);
            self.lines_removed = self.lines_removed.saturating_add(removed);
        }
        let claims = step.run().filter(|run| !run.is_elsewhere).into_iter().flat_map(|run| &run.commits);
        self.subjects.extend(claims.filter_map(|claim| claim.subject.clone()));
    }
}

/// In order, and never empty. `name` gives a file's path in the project, or `None` for one outside it.
pub fn of(work: &Work, name: impl Fn(&str) -> Option<String>) -> Vec<Stint> {
    let landmarks = &work.landmarks;
    let began = work.activity.bounds().map(|(first, _)| first).unwrap_or_default();
    let requests = work.requests.iter().map(|request| request.at);
    let mut starts: Vec<Timestamp> =
        requests.chain(landmarks.branches.iter().map(|(at, _)| *at)).chain([began]).collect();
    starts.sort_unstable();
    starts.dedup();
    let stint = |start| Stint { start, branch: landmarks.branch_at(start).map(str::to_owned), ..Stint::default() };
    let mut stints: Vec<Stint> = starts.iter().copied().map(stint).collect();
    let place = |at: Timestamp| starts.partition_point(|start| *start <= at).saturating_sub(1);
    for request in &work.requests {
        stints[place(request.at)].request = Some(clip(&request.text, MAX_REQUEST_CHARS).into_owned());
    }
    for (at, heading) in &landmarks.plans {
        stints[place(*at)].plan = Some(heading.clone());
    }
    for pull_request in landmarks.own_pull_requests() {
        stints[place(pull_request.at)].pull_requests.push(pull_request.clone());
    }
    for step in &work.steps {
        stints[place(step.at)].take(step, &name);
    }
    for closing in &work.closings {
        let stint = &mut stints[place(closing.at)];
        if stint.reply.is_none() && stint.last_change.is_some_and(|changed| changed <= closing.at) {
            stint.reply = Some(clip(&closing.text, MAX_REPLY_CHARS).into_owned());
        }
    }
    for stint in &mut stints {
        stint.files.sort_unstable();
        stint.files.dedup();
        stint.files.shrink_to_fit();
    }
    stints
}

/// The place of the stint that was under way.
pub fn at(stints: &[Stint], at: Timestamp) -> usize {
    stints.partition_point(|stint| stint.start <= at).saturating_sub(1)
}
