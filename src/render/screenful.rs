//! Cuts a handoff down to what fits one screen.

use providers::{Order, paths};

use crate::answer::handoff::{ChangeState, Handoff};
use crate::extract::ending::Status;
use crate::extract::prose::{self, request, shortened, subject};
use crate::extract::test_status::is_test_file;
use crate::shell::{Category, Script};

const MAX_GOAL_CHARS: usize = 320;
const MAX_LEFT_OFF_CHARS: usize = 800;
const MAX_ITEM_CHARS: usize = 200;
const MAX_COMMAND_CHARS: usize = 140;
const MAX_STEPS: usize = 5;
const MAX_REMEMBERED: usize = 2;
const MAX_FILES: usize = 4;
const MAX_COMMITS: usize = 5;

pub fn shorten(handoff: &mut Handoff) {
    handoff.is_short = true;
    shorten_requests(handoff);
    handoff.session.info.title.clone_from(&handoff.title);
    shorten_commits(handoff);
    // A hook that ran the tests is told by the commit.
    handoff.tests.take_if(|tests| tests.command == "git commit" && tests.edited_since.is_empty());
    if let Some(tests) = &mut handoff.tests {
        tests.edited_since.retain(|path| !paths::is_absolute(path));
        tests.command = shortened(test_step(&tests.command), MAX_COMMAND_CHARS);
    }
    shorten_replies(handoff);
    handoff.plan = None;
    // The next steps name them.
    handoff.open_errors.clear();
    handoff.next_steps.truncate(MAX_STEPS);
    // They are the project's, and not this session's. The start hook tells them.
    handoff.preferences.clear();
    // Where it left off names that session.
    if handoff.continued_in.take().is_some() {
        // They went into the plan.
        handoff.decisions.clear();
    }
    // A turn of the conversation, or a commentary on the work under way, needs what was around it.
    let is_aside =
        |said: &str| said.starts_with(char::is_lowercase) || said.starts_with("I'm ") || said.starts_with("I’m ");
    handoff.decisions.retain(|decision| !(is_aside(decision) && prose::is_talk(decision)));
    for list in [&mut handoff.decisions, &mut handoff.dead_ends] {
        list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
        for item in list {
            *item = shortened(&prose::plain(item), MAX_ITEM_CHARS);
        }
    }
    handoff.files.retain(|file| !file.left_out);
    let count = handoff.files.len();
    handoff.files.order_by_key(|file| {
        (
            file.state != Some(ChangeState::Uncommitted),
            file.state.is_none() || paths::is_absolute(&file.path),
            is_test_file(&file.path),
        )
    });
    handoff.files.truncate(MAX_FILES);
    handoff.more_files = count - handoff.files.len();
    handoff.earlier.retain(|session| !session.open_items.is_empty());
    for session in &mut handoff.earlier {
        session.open_items.truncate(MAX_REMEMBERED);
    }
}

/// Empties the goal and the last request where they add nothing, or would not be understood.
fn shorten_requests(handoff: &mut Handoff) {
    let brief = |text: &str| prose::capitalized(&prose::excerpt(request::without_lead_in(text), MAX_GOAL_CHARS));
    let is_unanswered = !matches!(handoff.session.status, Status::Completed | Status::Waiting) && !handoff.finished;
    let is_a_task =
        handoff.last_request.len() <= MAX_GOAL_CHARS && request::task_title(&handoff.last_request).is_some();
    let has_moved_on = handoff.last_request != handoff.goal;
    let is_told = has_moved_on
        && request::has_content(&handoff.last_request)
        && (is_unanswered || (is_a_task && !handoff.committed));
    handoff.last_request = if is_told { brief(&handoff.last_request) } else { String::new() };

    // Of a long goal, much was pasted, so its first sentence has to name the work.
    let is_long = handoff.goal.len() > MAX_GOAL_CHARS || handoff.goal.starts_with('/');
    let goal = if is_long { request::first_sentence(&handoff.goal).unwrap_or_default() } else { brief(&handoff.goal) };
    let mut done = handoff.commits.iter().map(|commit| &commit.message).chain([&handoff.title]);
    let is_chat = request::is_about_the_session(&goal) || goal.contains('?');
    let is_left_behind = has_moved_on
        && (handoff.committed || !handoff.commits.is_empty())
        && (is_chat || !done.any(|done| subject::overlap(&goal, done)));
    // A request is often changed on the way, and the commits tell what came of it.
    let is_told_better =
        is_told_by_its_commits(handoff) && (handoff.description.is_some() || handoff.commits.len() > 2);
    let adds_nothing =
        is_told_better || subject::repeats(&goal, &handoff.title) || handoff.goal == handoff.session.info.title;
    handoff.goal = if is_left_behind || adds_nothing { String::new() } else { goal };
}

/// Work that is committed is told by its description. The last reply is needed only where it was left unfinished.
fn shorten_replies(handoff: &mut Handoff) {
    let folder = format!("{}/", handoff.session.info.project);
    let is_automated = handoff.session.info.automated;
    handoff.outcome = None;
    // After its opening, an automated session answers its template.
    if let Some(description) = handoff.description.as_mut().filter(|_| is_automated) {
        let opening_end = description.find('\n').filter(|end| !description[..*end].ends_with(':'));
        description.truncate(opening_end.unwrap_or(description.len()));
    }
    if is_told_by_its_commits(handoff) {
        handoff.left_off.clear();
        // What is left of a closing offer, or of a record that ends at its commit, is no news.
        handoff.session.status = Status::Completed;
        return;
    }
    let reply = handoff.left_off.replace(&folder, "");
    let first = reply.split("\n\n").next().filter(|_| is_automated && !reply.contains(":\n"));
    let excerpt = prose::excerpt(first.unwrap_or(&reply), MAX_LEFT_OFF_CHARS);
    handoff.left_off = if excerpt.is_empty() { prose::digest(&reply, MAX_LEFT_OFF_CHARS) } else { excerpt };
    handoff
        .description
        .take_if(|description| description.lines().any(|line| handoff.left_off.contains(line) && !line.is_empty()));
}

fn is_told_by_its_commits(handoff: &Handoff) -> bool {
    let says_something = handoff.commits.iter().any(|commit| subject::is_telling(&commit.message));
    handoff.finished && (says_something || handoff.description.is_some() || handoff.delivered.is_some())
}

fn shorten_commits(handoff: &mut Handoff) {
    let own = &mut handoff.commits;
    let squash_mark = handoff.pull_request.map(|number| format!("(#{number})"));
    handoff.commits_since.retain(|later| {
        let is_its_squash = squash_mark.as_ref().is_some_and(|mark| later.message.ends_with(mark));
        !is_its_squash && !own.iter().chain(&handoff.committed_in).any(|commit| commit.hash == later.hash)
    });
    handoff
        .delivered
        .take_if(|delivered| own.iter().any(|commit| delivered.starts_with(&prose::plain(&commit.message))));
    let is_told_squash = |subject: &str| {
        let title = subject.rsplit_once(" (#").map(|(title, _)| title);
        title.zip(handoff.delivered.as_ref()).is_some_and(|(title, delivered)| delivered.contains(title))
    };
    own.retain(|commit| !is_told_squash(&commit.message));
    let count = own.len();
    // Some tools commit with the person's request for a subject.
    if handoff.delivered.is_some() || own.iter().any(|commit| subject::is_telling(&commit.message)) {
        own.retain(|commit| !prose::is_talk(&commit.message));
    }
    // A line that counts one commit could as well name it.
    if own.len() > MAX_COMMITS + 1 {
        let telling = subject::ranked(own.iter().map(|commit| commit.message.as_str()));
        let mut kept: Vec<String> = telling.into_iter().take(MAX_COMMITS - 1).map(str::to_owned).collect();
        kept.extend(own.last().map(|last| last.message.clone()));
        own.retain(|commit| {
            kept.iter().position(|subject| *subject == commit.message).map(|place| kept.remove(place)).is_some()
        });
    }
    handoff.more_commits = if own.is_empty() { 0 } else { count - own.len() };
}

/// The step of a command line that ran the tests, without the redirects and filters after it.
fn test_step(command: &str) -> &str {
    let mut steps = command.split(['\n', ';']).flat_map(|part| part.split("&&"));
    let step = steps.find(|step| Script::parse(step).category() == Category::Test).unwrap_or(command);
    let plumbing = [" 2>&1", " | "].iter().filter_map(|mark| step.find(mark)).min();
    step[..plumbing.unwrap_or(step.len())].trim()
}
