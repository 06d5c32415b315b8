//! Cuts a handoff down to what fits one screen.

mod commits;
mod course;
mod replies;

use std::cmp::Reverse;

use providers::{Order, paths};

use super::foreign::one_line;
use crate::answer::TestResult;
use crate::answer::handoff::{ChangeState, Commit, File, Handoff};
use crate::extract::changes::Net;
use crate::extract::ending::Status;
use crate::extract::prose::{self, asked, request, shortened, subject};
use crate::extract::test_status::{is_source, is_test_file};
use crate::shell::{test_step, without_plumbing};

const MAX_GOAL_CHARS: usize = 420;
const MAX_PLAIN_CHARS: usize = 100;
const MAX_ITEM_CHARS: usize = 200;
const MAX_COMMAND_CHARS: usize = 140;
const REQUEST_OPENING_CHARS: usize = 60;
const MAX_REMEMBERED: usize = 2;
const MAX_FILES: usize = 4;

pub fn shorten(handoff: &mut Handoff) {
    handoff.is_short = true;
    // Where no request names something, the goal is only the session's title.
    let is_a_request = handoff.goal != handoff.session.info.title || prose::is_talk(&handoff.goal);
    let first_request = if is_a_request { handoff.goal.clone() } else { String::new() };
    shorten_requests(handoff);
    handoff.session.info.title.clone_from(&handoff.title);
    // Whoever carries on needs the branch that has the work, which may have been cut after the session.
    if handoff.ended_on_a_trunk && handoff.unmerged_branch.is_some() {
        handoff.session.info.branch.clone_from(&handoff.unmerged_branch);
    }
    commits::shorten(handoff);
    replies::tell_the_purpose(handoff);
    shorten_tests(handoff);
    commits::tell_pull_requests_apart(handoff);
    if handoff.course.is_empty() {
        replies::shorten(handoff)
    } else {
        course::leave_to_it(handoff, &first_request)
    }
    if is_told_by_nothing(handoff) && request::has_content(&first_request) && !asked::only_agrees(&first_request) {
        let goal = asked::in_brief(request::without_lead_in(&first_request), MAX_GOAL_CHARS);
        let is_all_pasted = goal.ends_with(": …");
        handoff.goal = if is_all_pasted || subject::repeats(&goal, &handoff.title) { String::new() } else { goal };
    }
    handoff.plan = None;
    // The next steps name them.
    handoff.open_errors.clear();
    // A branch is seldom merged with its task list undone.
    if handoff.merged_at.is_some() {
        handoff.tasks_not_begun.clear();
    }
    // They are the project's, and not this session's. The start hook tells them.
    handoff.preferences.clear();
    // Where it left off names that session.
    if handoff.continued_in.take().is_some() {
        // They went into the plan.
        handoff.decisions.clear();
    }
    // What the agent said in the course of the work needs what was around it.
    handoff.decisions.retain(|decision| handoff.deliberate.contains(decision));
    handoff.dead_ends.retain(|dead_end| !handoff.finished || handoff.deliberate.contains(dead_end));
    for list in [&mut handoff.decisions, &mut handoff.dead_ends] {
        list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
        for item in list {
            *item = shortened(&prose::plain(item), MAX_ITEM_CHARS);
        }
    }
    shorten_files(handoff);
    handoff.earlier.retain(|session| !session.open_items.is_empty());
    for session in &mut handoff.earlier {
        session.open_items.truncate(MAX_REMEMBERED);
    }
}

fn shorten_files(handoff: &mut Handoff) {
    // What git ignores is in no commit.
    let has_repository = handoff.files.iter().any(|file| file.state.is_some());
    // Beside uncommitted files, one that is as git has it had its edit taken back.
    let has_uncommitted = handoff.files.iter().any(File::is_uncommitted);
    let is_gone = |file: &File| file.change == Net::Deleted || (has_uncommitted && file.kept_lines.is_some());
    let is_no_news = |file: &File| has_repository && file.state.is_none() && (handoff.finished || is_gone(file));
    // Beside a merge, one that git never had and that is gone was a note or a local setting.
    let is_merged = handoff.finished && handoff.merged_at.is_some();
    let was_local = |file: &File| {
        is_merged && file.state == Some(ChangeState::Missing) && file.kept_lines.is_none() && !is_source(&file.path)
    };
    handoff.files.retain(|file| !file.left_out && !is_no_news(file) && !was_local(file));
    if handoff.files.iter().any(|file| !paths::is_absolute(&file.path)) {
        handoff.files.retain(|file| !paths::is_absolute(&file.path) || file.is_uncommitted());
    }
    let count = handoff.files.len();
    handoff.files.order_by_key(|file| {
        (
            !file.is_uncommitted(),
            file.kept_lines.is_none() || paths::is_absolute(&file.path),
            file.path.starts_with('.') || is_test_file(&file.path),
            Reverse(file.kept_lines),
        )
    });
    let mut unnamed = handoff.files.iter().skip(MAX_FILES);
    handoff.are_more_files_committed =
        has_uncommitted && unnamed.all(|file| file.state == Some(ChangeState::Committed));
    handoff.files.truncate(MAX_FILES);
    handoff.more_files = count - handoff.files.len();
}

/// Empties the goal and the last request where they add nothing, or would not be understood.
fn shorten_requests(handoff: &mut Handoff) {
    let brief = |text: &str| prose::capitalized(&prose::excerpt(request::without_lead_in(text), MAX_GOAL_CHARS));
    let is_unanswered = !has_replied(handoff) && !handoff.finished;
    let is_a_task =
        handoff.last_request.len() <= MAX_GOAL_CHARS && request::task_title(&handoff.last_request).is_some();
    let has_moved_on = handoff.last_request != handoff.goal;
    let is_told = has_moved_on
        && request::has_content(&handoff.last_request)
        && (is_unanswered || (is_a_task && !handoff.committed));
    if is_told {
        // The step that says to finish it would only repeat it.
        let opening: String = one_line(&handoff.last_request).chars().take(REQUEST_OPENING_CHARS).collect();
        handoff.next_steps.retain(|step| !step.contains(&opening));
    }
    handoff.last_request = if is_told { brief(&handoff.last_request) } else { String::new() };

    // Of a long goal, much was pasted, so its first sentence has to name the work.
    let is_long = handoff.goal.len() > MAX_GOAL_CHARS || handoff.goal.starts_with('/');
    let goal = if is_long { request::first_sentence(&handoff.goal).unwrap_or_default() } else { brief(&handoff.goal) };
    // A request is often changed on the way, so any account of the work says more than one that is not put plainly.
    let has_an_account = handoff.description.is_some() || handoff.has_delivered();
    let is_plain = request::task_title(&goal).is_some() || (goal.len() <= MAX_PLAIN_CHARS && !prose::is_talk(&goal));
    let has_told_its_changes = !handoff.files.is_empty() && has_replied(handoff);
    let is_chat = request::is_about_the_session(&goal)
        || request::asks_for_a_review(&goal)
        || ((has_an_account || has_told_its_changes) && !is_plain);
    let mut done = handoff.commits.iter().map(|commit| &commit.message).chain([&handoff.title]);
    let is_left_behind = has_moved_on && has_an_account && !done.any(|done| subject::overlap(&goal, done));
    let is_told_better = is_chat || is_told_by_its_commits(handoff);
    let adds_nothing =
        is_told_better || subject::repeats(&goal, &handoff.title) || handoff.goal == handoff.session.info.title;
    handoff.goal = if is_left_behind || adds_nothing { String::new() } else { goal };
}

/// All that would tell of it are a few terse subjects.
fn is_told_by_nothing(handoff: &Handoff) -> bool {
    let is_terse = |commit: &Commit| {
        commit.description.is_none() && commit.quotes.is_empty() && subject::says_little(&commit.message)
    };
    let has_words = [&handoff.goal, &handoff.left_off, &handoff.last_reply].iter().any(|told| !told.is_empty());
    let has_an_account = handoff.description.is_some() || handoff.purpose.is_some() || handoff.delivered.is_some();
    !has_words && !has_an_account && handoff.course.is_empty() && handoff.commits.iter().all(is_terse)
}

fn is_told_by_its_commits(handoff: &Handoff) -> bool {
    let has_an_account = handoff.description.is_some() || handoff.delivered.is_some() || handoff.purpose.is_some();
    let is_quoted = matches!(&handoff.commits[..], [only] if !only.quotes.is_empty());
    is_settled(handoff) && (has_an_account || is_quoted || has_a_telling_commit(handoff))
}

fn has_replied(handoff: &Handoff) -> bool {
    matches!(handoff.session.status, Status::Completed | Status::Waiting)
}

fn has_a_telling_commit(handoff: &Handoff) -> bool {
    handoff.commits.iter().any(|commit| subject::is_telling(&commit.message))
}

/// Its work is committed, and nothing is known to be open. A test that failed before the commit does not count.
fn is_settled(handoff: &Handoff) -> bool {
    handoff.finished
        || (handoff.committed
            && has_replied(handoff)
            && handoff.next_steps.is_empty()
            && handoff.continued_in.is_none())
}

fn shorten_tests(handoff: &mut Handoff) {
    let is_merged = handoff.finished && handoff.merged_at.is_some();
    let is_settled = is_settled(handoff);
    // A hook that ran the tests is told by the commit. A merge overtakes any run, and a commit overtakes a failure.
    handoff.tests.take_if(|tests| {
        let is_a_hook = tests.command == "git commit" && (is_settled || tests.edited_since.is_empty());
        is_merged || is_a_hook || (is_settled && tests.result == TestResult::Failed)
    });
    // A long script is kept only in part, and its tests may not be in that part.
    handoff.tests.take_if(|tests| tests.command.contains("<<") && test_step(&tests.command).is_none());
    // A command that is cut cannot be run.
    let is_too_long = |command: &str| without_plumbing(test_step(command).unwrap_or(command)).len() > MAX_COMMAND_CHARS;
    handoff.tests.take_if(|tests| is_settled && is_too_long(&tests.command));
    let Some(tests) = &mut handoff.tests else { return };
    tests.edited_since.retain(|path| !paths::is_absolute(path));
    if let Some(other) = &mut tests.still_failing {
        *other = shortened(without_plumbing(other), MAX_COMMAND_CHARS);
    }
    // In a line that failed, the tests may not have been reached.
    let is_told_whole = tests.result == TestResult::Failed && !tests.command.contains("<<");
    let command = test_step(&tests.command).filter(|_| !is_told_whole).unwrap_or(&tests.command);
    tests.command = shortened(without_plumbing(command), MAX_COMMAND_CHARS);
}
