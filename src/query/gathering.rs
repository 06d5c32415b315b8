//! Reads sessions into their work, and tells how they ended.

use std::ops::ControlFlow;

use jiff::Timestamp;
use providers::{Focus, Window, paths};

use super::{Context, keys};
use crate::extract::ending::{Ending, Status};
use crate::extract::steps::{Diffs, StepKind};
use crate::extract::{Gatherer, Wants, Work, Worker, changes};
use crate::history::{InlineSubagents, Session};
use crate::parallel;

/// What becomes of a session's subagents. `include_subagents` chooses, with one meaning for each kind of tool.
#[derive(Clone, Copy, PartialEq)]
pub enum Subagents {
    /// Their work counts as their session's.
    RolledIn,
    /// They stand beside their session.
    Listed,
    LeftOut,
}

impl Context<'_> {
    pub fn subagents_of_session(&self) -> Subagents {
        match self.arguments.get(&keys::ROLL_IN_SUBAGENTS) {
            Some(false) => Subagents::LeftOut,
            Some(true) | None => Subagents::RolledIn,
        }
    }

    pub fn subagents_in_list(&self) -> Subagents {
        match self.arguments.get(&keys::LIST_SUBAGENTS) {
            Some(true) => Subagents::Listed,
            Some(false) | None => Subagents::RolledIn,
        }
    }

    pub fn wants<'d>(&self, diffs: Diffs<'d>) -> Wants<'d> {
        Wants { diffs, redactor: self.settings.redactor }
    }

    pub fn work_of(&self, session: &Session, subagents: Subagents, window: Window, diffs: Diffs) -> Work {
        let focus = Focus { window, ..Focus::default() };
        match subagents {
            Subagents::RolledIn => self.family_work(session, &focus, diffs),
            Subagents::Listed | Subagents::LeftOut => self.own_work(session, &focus, diffs),
        }
    }

    /// Without its subagents' work.
    pub fn own_work(&self, session: &Session, focus: &Focus, diffs: Diffs) -> Work {
        let mut gatherer = Gatherer::new(self.wants(diffs));
        session.read_all(focus, InlineSubagents::LeftOut, &mut |event| gatherer.take(event, Worker::Session));
        let mut work = gatherer.finish();
        self.keep_work(session, &mut work);
        work
    }

    /// With its subagents' work.
    pub fn family_work(&self, session: &Session, focus: &Focus, diffs: Diffs) -> Work {
        self.gather(&self.history().family(session), focus, diffs)
    }

    /// As [`Self::family_work`], for a family that is at hand: a session, and then its subagents.
    pub fn gather(&self, family: &[Session], focus: &Focus, diffs: Diffs) -> Work {
        let Some((session, subagents)) = family.split_first() else { return Work::default() };
        let read = |member: &Session, worker: Worker| {
            let mut gatherer = Gatherer::new(self.wants(diffs));
            member.read_all(focus, InlineSubagents::Included, &mut |event| {
                let is_inline = member.inline_id(event).is_some();
                gatherer.take(event, if is_inline { Worker::Subagent } else { worker });
            });
            gatherer.finish()
        };
        let read_if_near =
            |subagent: &Session| subagent.may_overlap(focus.window).then(|| read(subagent, Worker::Subagent));
        let read_delegated = || parallel::filter_map(subagents, read_if_near);
        let (mut work, delegated) = rayon::join(|| read(session, Worker::Session), read_delegated);
        delegated.into_iter().for_each(|more| work.append(more));
        self.keep_work(session, &mut work);
        work
    }

    /// Drops the files that are no one's work, and sets apart what was run in a scratch folder or another project.
    fn keep_work(&self, session: &Session, work: &mut Work) {
        work.steps.retain(|step| self.counts(session, &step.kind));
        let project = self.history().project_of(session);
        let is_elsewhere = |folder: &str| {
            paths::below(&project.checkout, folder).is_none() && self.history().project_at(folder).root != project.root
        };
        for step in &mut work.steps {
            if let StepKind::Ran(run) = &mut step.kind
                && run.folder.as_deref().is_some_and(is_elsewhere)
            {
                run.is_elsewhere = true;
                run.stage =
                    run.stage.filter(|_| !run.folder.as_deref().is_some_and(|folder| self.is_scratch(session, folder)));
                work.landmarks.set_apart(step.at, &project.name);
            }
        }
    }

    pub fn is_scratch(&self, session: &Session, folder: &str) -> bool {
        let project = self.history().project_of(session);
        !changes::is_work(&format!("{folder}/."), [&project.checkout, &project.root], &[])
    }

    /// False for a file that is no one's work.
    pub fn counts(&self, session: &Session, step: &StepKind) -> bool {
        let path = match step {
            StepKind::Touched(touch) => &touch.path,
            StepKind::Read(path) => path,
            _ => return true,
        };
        let project = self.history().project_of(session);
        changes::is_work(path, [&project.checkout, &project.root], session.provider.own_folders())
    }

    /// The status of the whole session, also when `ending` saw only the part in a window.
    pub fn status(&self, session: &Session, ending: &Ending, window: Window) -> Status {
        let status = |ending: &Ending| match self.successor(session, ending) {
            Some(_) => Status::Completed,
            None => ending.status(self.last_written(session, ending), self.now),
        };
        if ending.is_known() && session.ends_within(window, self.now) {
            status(ending)
        } else {
            status(&self.ending_of(session))
        }
    }

    /// A session that waits for a subagent writes nothing itself.
    fn last_written(&self, session: &Session, ending: &Ending) -> Option<Timestamp> {
        if ending.unfinished_call.is_none() {
            return session.last_active();
        }
        self.history().family(session).iter().filter_map(Session::last_active).max()
    }

    /// From the session's tail, if that tells.
    pub fn ending_of(&self, session: &Session) -> Ending {
        let read = |focus: Focus| {
            let mut ending = Ending::default();
            session.read(&focus, InlineSubagents::LeftOut, |event| {
                ending.take(event, self.settings.redactor);
                ControlFlow::Continue(())
            });
            ending
        };
        let from_tail = read(Focus { ending_only: true, ..Focus::default() });
        if from_tail.is_known() { from_tail } else { read(Focus::default()) }
    }
}
