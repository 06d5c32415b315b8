//! Where each piece of work stands at the end of the window, and what of it is still open.

use jiff::Timestamp;
use providers::{Order, Window};
use rustc_hash::FxHashMap;

use super::part::Part;
use super::repository::GitFacts;
use crate::answer::work::PieceState;
use crate::answer::{OpenItem, OpenKind};
use crate::extract::ending::ACTIVE_WITHIN;
use crate::extract::prose::{next, shortened};
use crate::extract::stage::{self, Stage};
use crate::extract::steps::Step;
use crate::extract::stints;
use crate::query::Context;
use crate::query::open_items::{LooseEnd, Sequel};
use crate::query::pieces::{Piece, StintId};
use crate::sentences::Blocker;

const MAX_NEXT_STEPS: usize = 3;
const MAX_BLOCKER_CHARS: usize = 140;

/// One for each piece, in their order.
pub struct Standings<'p>(pub Vec<Standing<'p>>);

#[derive(Default)]
pub struct Standing<'p> {
    pub merged: Option<Timestamp>,
    /// Each with the place of its session, as are the loose ends.
    failures: Vec<(usize, &'p Step)>,
    loose_ends: Vec<(usize, &'p LooseEnd)>,
    /// The failures at which the work stopped.
    stops: Vec<&'p Step>,
    proposal: Option<&'p str>,
}

impl<'p> Standings<'p> {
    pub fn of(context: &Context, parts: &'p [Part], pieces: &[Piece], git: &GitFacts, window: Window) -> Self {
        let mut standings: Vec<Standing> =
            pieces.iter().map(|piece| Standing { merged: merged(piece, git, window), ..Standing::default() }).collect();
        let mut holders: FxHashMap<StintId, usize> = FxHashMap::default();
        for (place, piece) in pieces.iter().enumerate() {
            holders.extend(piece.stints.iter().map(|(id, _)| (*id, place)));
        }
        let holder =
            |member: usize, at| holders[&StintId { member, stint: stints::at(&parts[member].member.stints, at) }];
        let sequel = |piece: usize, member: usize, merged: Option<Timestamp>| {
            let others = pieces[piece]
                .stints
                .iter()
                .filter(|(id, _)| id.member != member && !parts[id.member].member.is_automated);
            let taken_up = others.map(|(_, stint)| stint.start).max();
            let committed_elsewhere = pieces[piece].committed_elsewhere;
            Sequel { last_commit: pieces[piece].last_commit().max(committed_elsewhere), moved_on: merged.max(taken_up) }
        };
        for (member, part) in parts.iter().enumerate().filter(|(_, part)| part.member.continued_in.is_none()) {
            for end in &part.loose_ends {
                let piece = holder(member, end.at);
                if end.is_open(sequel(piece, member, standings[piece].merged))
                    && !pieces[piece].is_automated
                    && !end.is_overtaken(git.commits.iter().map(|made| &made.commit))
                {
                    standings[piece].loose_ends.push((member, end));
                }
            }
            if let Some(proposal) = &part.proposal {
                let piece = holder(member, proposal.at);
                if proposal.is_open(sequel(piece, member, standings[piece].merged)) {
                    standings[piece].proposal = Some(&proposal.step);
                }
            }
        }
        let end = window.until.map_or(context.now, |until| until.min(context.now));
        for (member, step) in failures(context, parts, git, window) {
            let piece = holder(member, step.at);
            if standings[piece].merged < Some(step.at) {
                standings[piece].failures.push((member, step));
                standings[piece].stops.extend(has_stopped_at(step, &parts[member], end).then_some(step));
            }
        }
        Self(standings)
    }

    /// The latest first.
    pub fn open_items(&self, parts: &[Part]) -> Vec<OpenItem> {
        let session = |member: usize| Some(&parts[member].member.session);
        let mut items: Vec<(Timestamp, OpenItem)> = Vec::new();
        for standing in &self.0 {
            items.extend(standing.loose_ends.iter().map(|(member, end)| (end.at, end.item(session(*member)))));
            let errors = standing.failures.iter();
            items.extend(errors.filter_map(|(member, step)| Some((step.at, OpenItem::error(step, session(*member))?))));
        }
        items.order_by_key(|(at, _)| std::cmp::Reverse(*at));
        items.into_iter().map(|(_, item)| item).collect()
    }
}

impl Standing<'_> {
    pub fn state(&self, piece: &Piece) -> PieceState {
        if self.blocker(piece).is_some() {
            PieceState::Blocked
        } else if self.merged.is_some() {
            PieceState::Merged
        } else if piece.ends_half_done() {
            PieceState::InProgress
        } else if piece.is_committed() {
            PieceState::Committed
        } else if piece.has_changes() {
            PieceState::InProgress
        } else {
            PieceState::Explored
        }
    }

    /// A question holds up only work that has begun, and is not yet committed.
    pub fn blocker(&self, piece: &Piece) -> Option<Blocker> {
        // A failure that a look around came across holds nothing up.
        let is_work = piece.has_changes() || piece.is_committed();
        // Nor does one that the agent went on to mend, though it has not been seen to pass.
        let last_change = piece.stints.iter().filter_map(|(_, stint)| stint.last_change).max();
        let holds_up = |step: &Step| stage_of(step) >= Some(Stage::Commit) || (is_work && last_change <= Some(step.at));
        if let Some(step) = self.stops.iter().rfind(|step| holds_up(step)) {
            let message = shortened(&step.kind.diagnosis()?.message, MAX_BLOCKER_CHARS);
            return Some(Blocker::Failing { stage: stage_of(step)?, message });
        }
        let question = self
            .ends_of(OpenKind::Question)
            .last()
            .filter(|_| piece.has_changes() && !piece.is_committed() && self.merged.is_none())?;
        Some(Blocker::Question(shortened(question, MAX_BLOCKER_CHARS)))
    }

    pub fn next(&self, piece: &Piece) -> Vec<String> {
        let has_pull_request = piece.pull_request.is_some();
        let todos = self.ends_of(OpenKind::Todo).filter(|todo| !next::is_delivery(todo)).filter_map(next::step);
        let mut steps: Vec<String> = todos.take(MAX_NEXT_STEPS).collect();
        if steps.is_empty() {
            steps.extend(self.proposal.filter(|step| !next::is_publishing(step, has_pull_request)).map(str::to_owned));
        }
        steps
    }

    fn ends_of(&self, kind: OpenKind) -> impl Iterator<Item = &str> {
        self.loose_ends.iter().filter(move |(_, end)| end.kind == kind).map(|(_, end)| end.text.as_str())
    }
}

/// Runs fail all through a turn. That is news once the agent has ended its turn, or, but for a compiler's or a linter's
/// complaint, once it has gone quiet.
fn has_stopped_at(failed: &Step, part: &Part, end: Timestamp) -> bool {
    let has_gone_quiet = end.duration_since(part.bounds.1) >= ACTIVE_WITHIN;
    part.last_reply >= Some(failed.at) || (has_gone_quiet && stage_of(failed) != Some(Stage::Build))
}

fn stage_of(step: &Step) -> Option<Stage> {
    step.run()?.stage
}

/// When it was merged, if that was before the window's end. A rebase leaves no merge: the commits are just on the trunk.
fn merged(piece: &Piece, git: &GitFacts, window: Window) -> Option<Timestamp> {
    let commits = || piece.commits.iter().map(|authored| &authored.commit);
    let is_rebased = piece.branch.is_some() && commits().all(|commit| git.routes.of(commit).is_none());
    let rebased = commits().map(|commit| commit.committed).max().filter(|_| is_rebased);
    piece.route.and_then(|route| route.merged).or(rebased).filter(|merged| window.contains(*merged))
}

/// Across the project's sessions, as one may mend what another broke.
fn failures<'p>(context: &Context, parts: &'p [Part], git: &GitFacts, window: Window) -> Vec<(usize, &'p Step)> {
    let own = parts.iter().enumerate().filter(|(_, part)| !part.member.is_automated || part.member.has_changes());
    let mut steps: Vec<(usize, &Step)> =
        own.flat_map(|(member, part)| part.steps.iter().map(move |step| (member, step))).collect();
    steps.order_by_key(|(_, step)| step.order);
    let stints = parts.iter().flat_map(|part| &part.member.stints);
    let requests: Vec<Timestamp> = stints.filter(|stint| stint.request.is_some()).map(|stint| stint.start).collect();
    let last_commit = git.commits.iter().map(|authored| authored.commit.authored).max();
    let failing =
        stage::still_failing(&steps.iter().map(|(_, step)| *step).collect::<Vec<_>>(), &requests, last_commit);
    // Git knows what is pushed now, but not since when.
    let is_all_pushed =
        window.contains(context.now) && !git.commits.is_empty() && git.unpushed.is_empty() && git.routes.has_remote;
    steps.retain(|(_, step)| {
        failing.iter().any(|failed| std::ptr::eq(*failed, *step))
            && !(is_all_pushed && stage_of(step) == Some(Stage::Push))
    });
    steps
}
