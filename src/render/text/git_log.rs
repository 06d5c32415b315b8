//! `git-log`.

use super::parts;
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{CYAN, DIM, PLAIN, Screen, YELLOW, aligned, blank, span};
use crate::answer::git_log::{Commit, Log};
use crate::answer::trace::Evidence;
use crate::render::figures::{moment, short_hash};
use crate::render::words::fill;

pub fn git_log(screen: &mut Screen, logs: &[Log]) {
    let row = |commit: &Commit| {
        vec![
            span(YELLOW, short_hash(&commit.hash)),
            span(DIM, moment(&commit.date)),
            span(CYAN, &commit.author),
            span(PLAIN, &commit.message),
        ]
    };
    for log in logs.iter().filter(|log| !log.commits.is_empty()) {
        screen.heading(&log.project_name, &log.project);
        for (commit, row) in log.commits.iter().zip(aligned(log.commits.iter().map(row))) {
            screen.row(Cut, row);
            if let Some(session) = &commit.session {
                let margin = blank(short_hash(&commit.hash).len());
                let tie = if commit.evidence == Some(Evidence::FollowUp) { screen.words.follows_up } else { "{}" };
                screen.row(Wrap, vec![margin, span(DIM, format!("↳ {}", fill(tie, &[session.short()])))]);
            }
        }
        parts::remainder(screen, &log.remainder);
    }
}
