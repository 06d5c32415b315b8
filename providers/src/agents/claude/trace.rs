//! A session's file reduced to what is needed to compare it with its relatives.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use jiff::Timestamp;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::copies::InheritedCost;
use super::store::SessionFile;

pub struct Trace {
    pub id: String,
    pub lines: Vec<TracedLine>,
    pub identities: FxHashSet<u64>,
    pub origins: Vec<String>,
    pub is_branch: bool,
    /// When the file was begun, if a line before the copy tells it.
    begun: Option<Timestamp>,
    /// Running costs, each with the count of conversation lines before it.
    costs: Vec<(usize, InheritedCost)>,
}

pub struct TracedLine {
    pub number: u64,
    pub identity: u64,
    at: Timestamp,
    pub is_marked: bool,
    is_prompt: bool,
}

pub fn hash(identity: &str) -> u64 {
    FxBuildHasher.hash_one(identity)
}

impl Trace {
    /// Each file is read once, however large its family.
    pub fn of(session: &SessionFile) -> &Self {
        session.trace.get_or_init(|| Self::read(session))
    }

    fn read(session: &SessionFile) -> Self {
        let mut lines: Vec<TracedLine> = Vec::new();
        let mut origins = Vec::new();
        let mut costs = Vec::new();
        let mut is_branch = false;
        session.each_record(|record, number| {
            if record.is_conversation() && !record.identity().is_empty() {
                let named: Vec<String> = record.origins(&session.id).collect();
                let at = record.timestamp.time().or(lines.last().map(|line| line.at)).unwrap_or_default();
                lines.push(TracedLine {
                    number,
                    identity: hash(&record.identity()),
                    at,
                    is_marked: !named.is_empty(),
                    is_prompt: record.identity() == record.uuid.str(),
                });
                is_branch |= record.forked_from.session_id.is_present();
                for origin in named {
                    if !origins.contains(&origin) {
                        origins.push(origin);
                    }
                }
            } else if let Some(usd) = record.total_cost_usd.number() {
                costs.push((lines.len(), InheritedCost::Of { run: record.start_time.number().unwrap_or(0), usd }));
            }
            ControlFlow::Continue(())
        });
        let begun = session.head().first_time.filter(|first| lines.first().is_some_and(|line| *first > line.at));
        let identities = lines.iter().map(|line| line.identity).collect();
        Self { id: session.id.clone(), lines, identities, origins, is_branch, begun, costs }
    }

    pub fn names(&self, id: &str) -> bool {
        self.origins.iter().any(|origin| origin == id)
    }

    /// Orders a family from its origin on: by when each file was begun, as far as that shows, and then by when it
    /// first did something that no relative holds.
    pub fn age(&self, holders: &FxHashMap<u64, usize>) -> (Option<Timestamp>, Option<Timestamp>) {
        let parting = self.lines.iter().find(|line| holders.get(&line.identity) == Some(&1)).or(self.lines.last());
        let marked = self.last_marked_line();
        let first_own = self.lines.iter().find(|line| line.number > marked).or(self.lines.last());
        (self.begun.or(first_own.map(|line| line.at)), parting.map(|line| line.at))
    }

    /// Where the copy ends by the file's own marks: some versions mark only prompts, some only replies.
    pub fn last_marked_line(&self) -> u64 {
        let marked = self.lines.iter().rfind(|line| line.is_marked).map_or(0, |line| line.number);
        let rest = self.lines.iter().filter(|line| marked > 0 && line.number > marked);
        let copied = rest.take_while(|line| self.begun.map_or(!line.is_prompt, |begun| line.at < begun));
        copied.last().map_or(marked, |line| line.number)
    }

    /// The running cost when this was the last line.
    pub fn cost_at(&self, identity: u64) -> InheritedCost {
        let count = self.lines.iter().rposition(|line| line.identity == identity).map_or(0, |place| place + 1);
        self.costs.iter().rfind(|(before, _)| *before <= count).map_or(InheritedCost::None, |(_, cost)| *cost)
    }
}
