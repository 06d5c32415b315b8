//! `handoff`.

use super::parts::{self, change_mark, commit_row, copyable, open_item_row, session_header, state};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW, span};
use crate::answer::handoff::{Earlier, File, Handoff};
use crate::render::figures::moment;
use crate::render::foreign::one_line;
use crate::render::words::counted;

pub fn handoff(screen: &mut Screen, handoff: &Handoff) {
    let words = screen.words;
    session_header(screen, &handoff.session.info, handoff.session.status, "");
    screen.text_field(words.pull_request, words.delivery(handoff));
    screen.optional_field(words.continued_in, &handoff.continued_in);
    screen.gap();
    screen.text_field(words.goal, &handoff.goal);
    if handoff.last_request != handoff.goal {
        screen.text_field(words.last_request, &handoff.last_request);
    }
    screen.optional_field(words.phase, &handoff.phase);
    screen.optional_field(words.purpose, &handoff.purpose);
    screen.optional_field(words.description, &handoff.description);
    screen.optional_field(words.delivered, &handoff.delivered);
    for (place, commit) in handoff.commits.iter().enumerate() {
        screen.field(if place == 0 { words.commits } else { "" }, Cut, [commit_row(&commit.hash, &commit.message)]);
        let lines = words.commit_details(commit).into_iter();
        screen.field("", Wrap, lines.map(|told| vec![span(DIM, "•"), span(DIM, one_line(&told))]));
    }
    screen.field("", Wrap, [vec![span(DIM, counted(words.n_more, handoff.more_commits))]]);
    screen.list_field(words.commits_elsewhere, &words.commit_lines_elsewhere(handoff));
    screen.list_field(words.not_in_clone, &handoff.lost_commits);
    screen.optional_field(words.outcome, &handoff.outcome);
    for exchange in &handoff.course {
        screen.optional_field(words.asked, &exchange.request);
        screen.text_field(if exchange.is_unfinished { words.remarked } else { words.replied }, &exchange.reply);
    }
    screen.list_field(words.tasks_done, &handoff.tasks_done);
    screen.text_field(words.left_off, words.where_it_left_off(handoff));
    screen.text_field(words.last_reply, &handoff.last_reply);
    screen.text_field(words.standing, words.standing(handoff));
    let later = handoff.followed_by.iter();
    screen.field(
        words.followed_by,
        Cut,
        later.map(|commit| commit_row(&commit.hash, &words.follower(commit, handoff))),
    );
    screen.list_field(words.next_steps, &words.step_lines(handoff));
    screen.list_field(words.tasks_not_begun, &words.task_lines(handoff));
    screen.list_field(words.left_for_later, &handoff.left_for_later);
    screen.list_field(words.filed_issues, &handoff.filed_issues);
    screen.gap();
    screen.optional_field(words.plan, &handoff.plan);
    screen.gap();
    screen.list_field(words.decisions, &handoff.decisions);
    screen.list_field(words.dead_ends, &handoff.dead_ends);
    screen.list_field(words.preferences, &handoff.preferences);
    screen.gap();
    screen.field(words.open_errors, Wrap, handoff.open_errors.iter().flat_map(|error| parts::error_rows(words, error)));
    if let Some(tests) = &handoff.tests {
        parts::tests(screen, tests, moment);
    }
    let file = |file: &File| {
        let now = file.state.map_or(span(PLAIN, ""), |now| state(words, now));
        vec![change_mark(file.change), now, span(PLAIN, &file.path)]
    };
    screen.field(words.files, Wrap, handoff.files.iter().map(file));
    let label = if handoff.files.is_empty() { words.files } else { "" };
    screen.field(label, Wrap, [vec![span(DIM, words.more_files(handoff))]]);
    let later = if handoff.is_short { &[] } else { &handoff.commits_since[..] };
    screen.field(words.commits_since, Cut, later.iter().map(|commit| commit_row(&commit.hash, &commit.message)));
    let label = if later.is_empty() { words.commits_since } else { "" };
    screen.field(label, Wrap, [vec![span(DIM, words.later_commits(handoff))]]);
    screen.gap();
    earlier_sessions(screen, &handoff.earlier);
    screen.gap();
    copyable(screen, words.resume, &handoff.resume_command);
}

fn earlier_sessions(screen: &mut Screen, sessions: &[Earlier]) {
    let words = screen.words;
    for (place, session) in sessions.iter().enumerate() {
        let label = if place == 0 { words.earlier } else { "" };
        screen.field(label, Cut, [vec![span(BOLD, &session.title)]]);
        let ended = span(DIM, moment(&session.ended_at));
        screen.field("", Wrap, [vec![span(YELLOW, session.id.short()), ended, state(words, session.status)]]);
        screen.field("", Wrap, session.open_items.iter().map(|item| open_item_row(words, item)));
    }
}
