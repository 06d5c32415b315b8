//! How much of a session's work each turn did, and whether later turns left it standing.

use rustc_hash::FxHashSet;

use crate::extract::Work;
use crate::extract::marks::Mark;
use crate::extract::steps::TouchKind;
use crate::extract::test_status::is_test_file;

/// With more than one in this many of its lines taken back, a turn's reply tells of code that is gone.
const SHARE_TAKEN_BACK: usize = 4;

/// One for each of the closings, and last one for a turn that has not ended.
#[derive(Clone, Default)]
pub struct Turn {
    /// The lines that it changed. Tests count only in a session that changed nothing else.
    pub size: u64,
    pub is_overtaken: bool,
}

/// The steps must still have their marks.
pub fn of(work: &Work) -> Vec<Turn> {
    let has_only_tests = has_only_tests(work);
    let mut turns = vec![Turn::default(); work.closings.len() + 1];
    // For each turn, how many marks it has, and how many of them a later turn took back.
    let mut counts = vec![(0, 0); turns.len()];
    let mut later_marks: FxHashSet<(&str, Mark)> = FxHashSet::default();
    let mut deleted: FxHashSet<&str> = FxHashSet::default();
    let placed = work.steps.iter().filter_map(|step| Some((work.turn_at(step.at), step.touch()?)));
    let placed: Vec<_> = placed.filter(|(_, touch)| has_only_tests || !is_test_file(&touch.path)).collect();
    for of_turn in placed.chunk_by(|a, b| a.0 == b.0).rev() {
        for (turn, touch) in of_turn {
            // A deletion or a script's edit has no lines to show.
            turns[*turn].size += touch.changed_lines().max(1);
            let path = touch.path.as_str();
            let is_taken_back = |mark: &&Mark| deleted.contains(path) || later_marks.contains(&(path, mark.undone()));
            counts[*turn].0 += touch.marks.len();
            counts[*turn].1 += touch.marks.iter().filter(is_taken_back).count();
        }
        for (_, touch) in of_turn {
            later_marks.extend(touch.marks.iter().map(|mark| (touch.path.as_str(), *mark)));
            deleted.extend((touch.kind == TouchKind::Deleted).then_some(touch.path.as_str()));
        }
    }
    for (turn, (marks, taken_back)) in turns.iter_mut().zip(counts) {
        turn.is_overtaken = taken_back * SHARE_TAKEN_BACK > marks;
    }
    turns
}

pub fn has_only_tests(work: &Work) -> bool {
    work.touches().all(|touch| is_test_file(&touch.path))
}
