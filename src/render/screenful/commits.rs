//! Which commits a short handoff lists, and how much it says of each.

use crate::answer::handoff::{Commit, Handoff, OtherPullRequest};
use crate::extract::prose::{self, comments, subject};

/// For all commits together.
const MAX_DESCRIPTION_CHARS: usize = 1_100;
const MAX_DESCRIPTION_LINES: usize = 9;
const MAX_QUOTE_CHARS: usize = 800;
/// A summary that is no longer than this leaves room for quotes.
const BRIEF_SUMMARY_CHARS: usize = 250;
/// Among more than this, "Review feedback" needs no explaining.
const FEW_COMMITS: usize = 3;
const MAX_FOLLOWERS: usize = 3;
const MAX_COMMITS: usize = 12;

pub fn shorten(handoff: &mut Handoff) {
    drop_what_git_lists(handoff);
    shorten_those_elsewhere(handoff);
    shorten_those_that_followed(handoff);
    let own = &mut handoff.commits;
    let squash_mark = handoff.pull_request.map(|number| format!("(#{number})"));
    handoff.commits_since.retain(|later| {
        let is_its_squash = squash_mark.as_ref().is_some_and(|mark| later.message.ends_with(mark));
        !is_its_squash && !own.iter().chain(&handoff.committed_in).any(|commit| commit.hash == later.hash)
    });
    let is_told = |subject: &str| {
        let title = subject.rsplit_once(" (#").map(|(title, _)| title);
        title.zip(handoff.delivered.as_ref()).is_some_and(|(title, delivered)| delivered.contains(title))
    };
    own.retain(|commit| !(is_squash(commit) && is_told(&commit.message)));
    // Some tools commit with the person's request for a subject.
    if handoff.delivered.is_some() || own.iter().any(|commit| subject::is_telling(&commit.message)) {
        own.retain(|commit| !prose::is_talk(&commit.message) && !subject::is_generated(&commit.message));
    }
    own.retain(|commit| handoff.left_off.is_empty() || !subject::is_generated(&commit.message));
    let count = own.len();
    if own.len() > MAX_COMMITS {
        let subjects: Vec<&str> = own.iter().map(|commit| commit.message.as_str()).collect();
        let mut kept = subject::selection(&subjects, MAX_COMMITS - 2);
        kept.extend(subjects.iter().position(|subject| *subject == handoff.title));
        let mut places = 0..;
        own.retain(|_| places.next().is_some_and(|place| kept.contains(&place)));
    }
    if handoff.description.is_some() {
        own.iter_mut().for_each(|commit| commit.description = None);
    }
    shorten_descriptions(own, &handoff.title);
    let summary = handoff.description.as_deref().unwrap_or("");
    own.iter_mut().for_each(|commit| commit.quotes.retain(|quote| !comments::repeats(&quote.text, summary)));
    let is_told = handoff.session.info.automated
        || handoff.purpose.is_some()
        || handoff.description.as_ref().is_some_and(|told| told.len() > BRIEF_SUMMARY_CHARS);
    shorten_quotes(own, if is_told { 0 } else { MAX_QUOTE_CHARS });
    handoff.more_commits = if own.is_empty() { 0 } else { count - own.len() };
}

/// They say more than a pointer to the first of all.
fn shorten_those_that_followed(handoff: &mut Handoff) {
    let has_commits = handoff.committed || !handoff.commits.is_empty();
    let later = &mut handoff.followed_by;
    // Where it has no commit of its own, even "Address the review" is news.
    let is_news = |told: &str| {
        subject::names_work(told) || (!has_commits && !prose::is_talk(told) && !subject::is_generated(told))
    };
    later.retain(|commit| is_news(&commit.message));
    later.truncate(MAX_FOLLOWERS);
    // They would be taken for the outcome of the plan that it handed over.
    later.retain(|_| handoff.continued_in.is_none());
    // Beside changes that went nowhere, the first commit to the same files would be taken to hold them.
    if !later.is_empty() || handoff.changes_not_found {
        handoff.commits_since.clear();
    }
}

/// A number at the end of a subject may also be an issue's.
fn is_squash(commit: &Commit) -> bool {
    commit.pull_request.is_some_and(|number| commit.message.ends_with(&format!("(#{number})")))
}

/// What its commands committed adds nothing to the list from git, unless a squash took it all.
fn drop_what_git_lists(handoff: &mut Handoff) {
    let is_squashed = handoff.commits.iter().all(is_squash);
    handoff.delivered.take_if(|delivered| !is_squashed && !delivered.contains('#'));
}

/// A pull request that it opened there stands for them.
fn shorten_those_elsewhere(handoff: &mut Handoff) {
    let delivered = handoff.delivered.as_deref().unwrap_or("");
    handoff.commits_elsewhere.retain(|commit| {
        subject::names_work(&commit.message) && !delivered.contains(&format!("{}#", commit.repository))
    });
}

/// Those of upkeep give way first, and then the longest, so that most commits keep theirs. The title's goes last.
fn shorten_descriptions(commits: &mut [Commit], title: &str) {
    let is_too_long = |commits: &[Commit]| {
        let lines = commits.iter().flat_map(|commit| &commit.description).flat_map(|told| told.lines());
        lines.clone().count() > MAX_DESCRIPTION_LINES || lines.map(str::len).sum::<usize>() > MAX_DESCRIPTION_CHARS
    };
    while is_too_long(commits) {
        let least_needed = commits.iter_mut().max_by_key(|commit| {
            let is_upkeep = subject::kind(&commit.message) >= subject::Kind::Upkeep;
            commit.description.as_ref().map(|told| (commit.message != title, is_upkeep, told.len()))
        });
        least_needed.into_iter().for_each(|commit| commit.description = None);
    }
}

/// Of several commits, only those whose subjects say little keep one. Messages take of the same room.
fn shorten_quotes(commits: &mut [Commit], room: usize) {
    let mut length: usize = commits.iter().flat_map(|commit| &commit.description).map(String::len).sum();
    let is_one_of_several = commits.len() > 1;
    let is_one_of_many = commits.len() > FEW_COMMITS;
    for commit in commits {
        if is_one_of_several {
            let is_a_touch = is_one_of_many && subject::kind(&commit.message) >= subject::Kind::Upkeep;
            commit.quotes.truncate(usize::from(subject::says_little(&commit.message) && !is_a_touch));
        }
        commit.quotes.retain(|quote| {
            length += quote.text.len();
            length <= room
        });
    }
}

/// Where its commits went into several, each names its own, and none stands for the whole.
pub fn tell_pull_requests_apart(handoff: &mut Handoff) {
    // Its status then says of all its changes that they are merged.
    if handoff.committed && handoff.merged_at.is_some() && handoff.unmerged_branch.is_none() {
        handoff.other_pull_requests.retain(|other| !other.merged);
    }
    // Left out of a list of those that are merged, its last one would seem not to be.
    if handoff.merged_at.is_some() && handoff.other_pull_requests.iter().any(|other| other.merged) {
        handoff
            .other_pull_requests
            .extend(handoff.pull_request.map(|number| OtherPullRequest { number, merged: true }));
    }
    if handoff.commits.iter().all(|commit| commit.pull_request.is_none() || commit.pull_request == handoff.pull_request)
    {
        return;
    }
    for commit in &mut handoff.commits {
        let mark = commit.pull_request.map(|number| format!(" (#{number})"));
        commit.message.extend(mark.filter(|mark| !commit.message.ends_with(mark)));
    }
    handoff.pull_request_title = None;
    handoff.pull_request.take_if(|_| handoff.merged_at.is_some());
}
