//! What a session's work is called.

use super::aftermath::Aftermath;
use super::delivery::Delivery;
use crate::extract::landmarks::PullRequest;
use crate::extract::prose::{is_talk, plain, request, shortened, subject};
use crate::extract::{Work, changes, commits};
use crate::sentences::ChangedFiles;

const MAX_TITLE_CHARS: usize = 110;
const EARLY_REQUESTS: usize = 3;
/// With this many commits, a session did enough of a pull request to be called after it.
const MANY_COMMITS: usize = 3;

/// A session is called after how it began, which is often a chore. `None` if nothing says more than that name.
pub fn title(work: &Work, delivery: &Delivery, aftermath: &Aftermath, name: &str) -> Option<String> {
    let pull_request_title = aftermath.pull_request_title.as_deref();
    let last_branch = work.landmarks.branches.last().map(|(_, branch)| branch.as_str());
    let branch_title = last_branch.and_then(request::branch_title);
    let mut tasks: Vec<&str> = opened(work).filter_map(|opened| opened.title.as_deref()).collect();
    let last_task = pull_request_title.or(branch_title.as_deref()).filter(|_| has_moved_on(work));
    tasks.extend(last_task.filter(|last| !tasks.contains(last)));
    if let [first, .., last] = tasks[..] {
        let [first, last] = [first, last].map(|title| shortened(&plain(title), request::MAX_TITLE_CHARS));
        return Some(format!("{first}; {}{last}", if tasks.len() > 2 { "…; " } else { "" }));
    }
    let opening = work.requests.first().map(|request| request.text.as_str());
    let opening_plan = || request::title(opening.filter(|text| request::is_plan(text))?);
    let plan = work.landmarks.plans.last().map(|(_, heading)| heading.clone()).or_else(opening_plan);
    let subjects = subjects(work, delivery);
    let main_subject = delivery.main_subject.as_deref().or(subjects.first().copied());
    let names_main_commit =
        |title: &str| main_subject.is_some_and(|subject| subject::overlap(subject::without_label(title), subject));
    let early = || work.requests.iter().take(EARLY_REQUESTS);
    let is_asked_for = |title: &str| early().any(|asked| subject::overlap(&asked.text, subject::without_label(title)));
    let only_commit = delivery.commits.first().filter(|_| delivery.commits.len() == 1 && claimed(work).len() <= 1);
    let only_subject =
        only_commit.map(|commit| commit.subject.as_str()).filter(|subject| subject::can_be_a_title(subject));
    let has_changes = work.steps.iter().any(|step| step.touch().is_some());
    let is_misnamed = branch_title.as_deref() == Some(name) && !is_asked_for(name);
    let is_vague = has_changes && request::topic_title(name).is_none();
    let names_its_commits = |title: &&str| {
        let is_related = aftermath.made_most_of_the_pull_request || names_main_commit(title) || is_asked_for(title);
        // Without a space, it is the name of a branch.
        delivery.commits.len() >= MANY_COMMITS && is_related && (title.contains(' ') || !title.contains('/'))
    };
    let candidates = [
        tasks.first().map(|title| (*title).to_owned()),
        only_subject.map(str::to_owned),
        // A squash took its commits, and one of them named the pull request.
        pull_request_title.filter(|title| delivery.commits.is_empty() && subjects.contains(title)).map(str::to_owned),
        plan,
        pull_request_title.filter(names_its_commits).map(str::to_owned),
        request::task_title(name).filter(|name| names_main_commit(name)),
        main_subject.map(str::to_owned),
        opening.filter(|_| name.ends_with('…') || is_misnamed).and_then(request::first_sentence).filter(|sentence| {
            sentence.chars().count() <= MAX_TITLE_CHARS && (!has_changes || request::stands_alone(sentence))
        }),
        pull_request_title.map(str::to_owned).or(branch_title).filter(|_| is_vague || (is_misnamed && has_changes)),
    ];
    candidates.into_iter().flatten().next().map(|title| shortened(&plain(&title), MAX_TITLE_CHARS))
}

/// For a session whose name is only a turn in a conversation, or that of its template.
pub fn changed_files(work: &Work, name: &str) -> Option<ChangedFiles> {
    let names = changes::file_names(work.steps.iter().filter_map(|step| Some(step.touch()?.path.as_str())));
    let is_fed = work.requests.first().is_some_and(|opening| request::is_template(&opening.text));
    ((is_talk(name) || name.ends_with('…') || is_fed) && !names.is_empty())
        .then(|| ChangedFiles(names.into_iter().map(str::to_owned).collect()))
}

pub fn opened(work: &Work) -> impl DoubleEndedIterator<Item = &PullRequest> {
    work.landmarks.own_pull_requests().filter(|told| told.is_opened)
}

/// Whether it opened a pull request, and then went on to another task's branch.
pub fn has_moved_on(work: &Work) -> bool {
    let last_branch = work.landmarks.branches.last().map(|(_, branch)| branch.as_str());
    let is_a_task = last_branch.and_then(request::branch_title).is_some();
    is_a_task && opened(work).next_back().is_some_and(|told| work.landmarks.branch_at(told.at) != last_branch)
}

/// Those that name work, the most notable first. Where git no longer has the commits, the commands tell.
pub fn subjects<'w>(work: &'w Work, delivery: &'w Delivery) -> Vec<&'w str> {
    let mut subjects: Vec<&str> = delivery.commits.iter().map(|commit| commit.subject.as_str()).collect();
    if subjects.is_empty() {
        subjects = claimed(work);
    }
    subject::ranked(subjects.into_iter().filter(|subject| subject::names_work(subject)))
}

fn claimed(work: &Work) -> Vec<&str> {
    let mut subjects =
        commits::standing_subjects(work.steps.iter().filter_map(|step| step.run()).filter(|run| !run.is_elsewhere));
    // A commit that a hook refused is tried again.
    subjects.dedup();
    subjects
}
