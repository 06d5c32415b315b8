//! What a session's work is called.

use providers::paths;

use super::delivery::{Delivery, claimed};
use super::destination::Destination;
use super::document::Document;
use crate::answer::SessionInfo;
use crate::extract::landmarks::PullRequest;
use crate::extract::main_change::{self, MainChange};
use crate::extract::prose::{description, is_talk, plain, request, shortened, subject};
use crate::extract::{Said, Work, changes, stints};
use crate::git::Commit;
use crate::query::Context;
use crate::sentences::{ChangedFiles, Headline};

const MAX_TITLE_CHARS: usize = 110;
const MANY_PULL_REQUESTS: usize = 3;
const EARLY_REQUESTS: usize = 3;
/// With this many commits, a session did enough of a pull request to be called after it.
const MANY_COMMITS: usize = 3;
/// With this many, the name of the branch says more than any one subject.
const BRANCH_OF_COMMITS: usize = 6;
/// With this many, no one subject stands for them, whatever the pull request is called.
const VERY_MANY_COMMITS: usize = 9;

pub fn of(
    context: &Context,
    work: &Work,
    delivery: &Delivery,
    destination: &Destination,
    info: &SessionInfo,
) -> String {
    let tasks = tasks(work, destination);
    let several = match &tasks[..] {
        [first, last] => Some(format!("{}; {}", brief(first), brief(last))),
        [first, _, _, ..] => Some(context.say(&Headline::Tasks { first: brief(first), others: tasks.len() - 1 })),
        _ => None,
    };
    several
        .or_else(|| several_pull_requests(context, delivery, destination).map(|several| context.say(&several)))
        .or_else(|| review(work, delivery, destination, info).map(|review| context.say(&review)))
        .or_else(|| {
            let title = title(work, delivery, destination, info, tasks.first().cloned())?;
            Some(part_of(work, delivery, destination, &title).map_or(title, |part| context.say(&part)))
        })
        .or_else(|| if info.automated { by_automated_reply(work) } else { None })
        .or_else(|| changed_files(work, &info.title).map(|files| context.say(&files)))
        .unwrap_or_else(|| info.title.clone())
}

/// Called after what it plans, a session would seem to have built it.
pub fn of_document(context: &Context, document: Option<&Document>, info: &SessionInfo) -> Option<String> {
    let Document { title, is_a_plan, .. } = document?;
    match is_a_plan {
        true => Some(context.say(&Headline::Plan(title.clone()))),
        false => request::task_title(&info.title).is_none().then(|| title.clone()),
    }
}

/// The pull requests that it opened, and the branch that it then went on to.
fn tasks(work: &Work, destination: &Destination) -> Vec<String> {
    let mut tasks: Vec<String> = opened(work).filter_map(|opened| opened.title.clone()).collect();
    let last_task =
        destination.pull_request_title.clone().or_else(|| branch_title(work)).filter(|_| has_moved_on(work));
    tasks.extend(last_task.filter(|last| !tasks.contains(last)));
    tasks
}

/// No one title stands for them, so the one with most of its commits gives its own.
fn several_pull_requests(context: &Context, delivery: &Delivery, destination: &Destination) -> Option<Headline> {
    let mut numbers: Vec<u32> =
        delivery.commits.iter().filter_map(|commit| destination.pull_request_of(commit)).collect();
    numbers.sort_unstable();
    let groups: Vec<&[u32]> = numbers.chunk_by(|a, b| a == b).collect();
    let main = groups.iter().max_by_key(|commits| commits.len()).filter(|_| groups.len() >= MANY_PULL_REQUESTS)?[0];
    let first = brief(&format!("#{main} {}", destination.own_titles.get(&main).map_or("", String::as_str)));
    Some(Headline::WorkOn(context.say(&Headline::Tasks { first, others: groups.len() - 1 })))
}

fn brief(title: &str) -> String {
    shortened(&plain(title), request::MAX_TITLE_CHARS)
}

/// Called after the branch, it would seem to have built what it only read.
fn review(work: &Work, delivery: &Delivery, destination: &Destination, info: &SessionInfo) -> Option<Headline> {
    let has_delivered = !delivery.commits.is_empty() || !claimed(work).is_empty();
    let is_its_own = destination.pull_request_title.is_none() || leads_the_pull_request(work, destination);
    if (has_delivered && is_its_own) || !request::asks_for_a_review(&work.requests.first()?.text) {
        return None;
    }
    let of = match destination.pull_request {
        Some(number) => {
            format!("#{number} {}", destination.pull_request_title.as_deref().unwrap_or("")).trim_end().into()
        }
        None => format!("`{}`", info.branch.as_ref().filter(|branch| request::branch_title(branch).is_some())?),
    };
    Some(Headline::Review { of, has_changes: work.has_changes() })
}

/// Under a pull request's bare title, a session that added a little would seem to have done it all.
fn part_of(work: &Work, delivery: &Delivery, destination: &Destination, title: &str) -> Option<Headline> {
    let whole = destination.pull_request_title.as_deref().filter(|whole| title.starts_with(whole))?;
    let named_it = claimed(work).contains(&whole)
        || delivery.commits.iter().any(|commit| commit.subject.eq_ignore_ascii_case(whole));
    let is_its_own = leads_the_pull_request(work, destination) || named_it;
    Some(Headline::WorkOn(format!("#{} {whole}", destination.pull_request.filter(|_| !is_its_own)?)))
}

fn leads_the_pull_request(work: &Work, destination: &Destination) -> bool {
    destination.made_most_of_the_pull_request || (opened(work).next().is_some() && !destination.is_mostly_earlier_work)
}

fn by_automated_reply(work: &Work) -> Option<String> {
    let title = |reply: &Said| {
        let told = description::of_automated_reply(&reply.text)?;
        Some(shortened(told.trim_end_matches('.'), MAX_TITLE_CHARS)).filter(|title| !title.ends_with('…'))
    };
    work.closings.iter().rev().find_map(title)
}

fn branch_title(work: &Work) -> Option<String> {
    request::branch_title(&work.landmarks.branches.last()?.1)
}

/// A session is called after how it began, which is often a chore. `None` if nothing says more than that name.
fn title(
    work: &Work,
    delivery: &Delivery,
    destination: &Destination,
    info: &SessionInfo,
    task: Option<String>,
) -> Option<String> {
    let name = info.title.as_str();
    let pull_request_title = destination.pull_request_title.as_deref();
    let branch_title = branch_title(work);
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
    let has_changes = work.has_changes();
    let mut branch_titles = work.landmarks.branches.iter().filter_map(|(_, branch)| request::branch_title(branch));
    let is_misnamed = branch_titles.any(|title| title == name) && !is_asked_for(name);
    // A question or a note may be about anything, on whichever branch was left checked out.
    let is_at_work_on_the_branch = !delivery.commits.is_empty() || !work.has_only_markdown();
    let is_vague = has_changes && request::topic_title(name).is_none();
    let is_in_another = |commit: &&Commit| {
        destination.pull_request_of(commit).is_some_and(|number| Some(number) != destination.pull_request)
    };
    let holds_most = delivery.commits.iter().filter(is_in_another).count() * 2 <= delivery.commits.len();
    let names_its_commits = |title: &&str| {
        let is_related = destination.made_most_of_the_pull_request
            || delivery.commits.len() >= VERY_MANY_COMMITS
            || names_main_commit(title)
            || is_asked_for(title);
        // Without a space, it is the name of a branch.
        delivery.commits.len() >= MANY_COMMITS
            && is_related
            && holds_most
            && (title.contains(' ') || !title.contains('/'))
    };
    let says_more_than_the_name = |change: &MainChange| match request::topic_title(name) {
        Some(_) if !request::only_looks(name) => {
            change.is_most && (is_misnamed || !change.is_first || !is_asked_for(name))
        }
        _ => change.is_most || (is_talk(name) && branch_title.is_none()),
    };
    let main_change = if delivery.commits.is_empty() { main_change_of(work, &info.project) } else { None };
    let candidates = [
        task,
        only_subject.map(str::to_owned),
        // A squash took its commits, and one of them named the pull request.
        pull_request_title.filter(|title| delivery.commits.is_empty() && subjects.contains(title)).map(str::to_owned),
        plan,
        pull_request_title.filter(names_its_commits).map(str::to_owned),
        branch_title.clone().filter(|_| subjects.len() >= BRANCH_OF_COMMITS),
        request::task_title(name).filter(|name| names_main_commit(name)),
        main_subject.map(str::to_owned),
        opening
            .filter(|text| !request::is_template(text) && (name.ends_with('…') || is_misnamed))
            .and_then(request::first_sentence)
            .filter(|sentence| {
                sentence.chars().count() <= MAX_TITLE_CHARS && (!has_changes || request::stands_alone(sentence))
            }),
        main_change.filter(says_more_than_the_name).map(|change| change.title),
        pull_request_title
            .map(str::to_owned)
            .or(branch_title)
            .filter(|_| (is_vague || is_misnamed) && is_at_work_on_the_branch),
        opening.filter(|text| is_misnamed && !request::is_template(text)).and_then(request::title),
    ];
    candidates.into_iter().flatten().next().map(|title| shortened(&plain(&title), MAX_TITLE_CHARS))
}

fn main_change_of(work: &Work, project: &str) -> Option<MainChange> {
    let stints = stints::of(work, |path| Some(paths::below(project, path).unwrap_or(path).to_owned()));
    main_change::of(&stints.iter().collect::<Vec<_>>())
}

/// For a session whose name is only a turn in a conversation, or that of its template.
fn changed_files(work: &Work, name: &str) -> Option<ChangedFiles> {
    let names = changes::file_names(work.steps.iter().filter_map(|step| Some(step.touch()?.path.as_str())));
    let is_fed = work.requests.first().is_some_and(|opening| request::is_template(&opening.text));
    ((is_talk(name) || name.ends_with('…') || is_fed) && !names.is_empty())
        .then(|| ChangedFiles(names.into_iter().map(str::to_owned).collect()))
}

/// It carried out no plan, and committed no more than upkeep.
pub fn only_planned(work: &Work, delivery: &Delivery) -> bool {
    let is_upkeep = |subject: &&str| subject::kind(subject) >= subject::Kind::Upkeep;
    work.plan.is_none() && opened(work).next().is_none() && subjects(work, delivery).iter().all(is_upkeep)
}

pub fn opened(work: &Work) -> impl DoubleEndedIterator<Item = &PullRequest> {
    work.landmarks.own_pull_requests().filter(|told| told.is_opened)
}

/// Whether it opened a pull request, and then went on to another task's branch.
pub fn has_moved_on(work: &Work) -> bool {
    let last_branch = work.landmarks.branches.last().map(|(_, branch)| branch.as_str());
    branch_title(work).is_some()
        && opened(work).next_back().is_some_and(|told| work.landmarks.branch_at(told.at) != last_branch)
}

/// Those that name work, the most notable first. Where git no longer has the commits, the commands tell.
pub fn subjects<'w>(work: &'w Work, delivery: &'w Delivery) -> Vec<&'w str> {
    let mut subjects: Vec<&str> = delivery.commits.iter().map(|commit| commit.subject.as_str()).collect();
    if subjects.is_empty() {
        subjects = claimed(work);
    } else {
        subjects.extend(delivery.lost.iter().map(String::as_str));
    }
    subject::ranked(subjects.into_iter().filter(|subject| subject::names_work(subject)))
}
