//! A project's pieces of work as rows of the timeline, under the note's headings.

use providers::Order;
use rustc_hash::FxHashMap;

use super::axis::{Axis, Extent};
use super::prose::Prose;
use crate::answer::report::{Commit, ProjectReport, SessionLine};
use crate::answer::work::{Piece, PieceState};
use crate::render::figures::{date, dotted, joined, short_hash};
use crate::render::pieces::{self, Span};
use crate::render::spending::estimate;
use crate::render::words::{Words, counted};

/// How many pieces of each group are shown before its fold.
const MAX_HIGHLIGHTS: usize = 4;
const DONE_ROWS: usize = 20;
const OPEN_ROWS: usize = 8;
const EXPLORED_ROWS: usize = 3;

pub struct Group<'r> {
    pub heading: &'static str,
    pub shown: Vec<Row<'r>>,
    pub folded: Vec<Row<'r>>,
    /// Says what is folded.
    pub fold: String,
}

pub struct Row<'r> {
    pub piece: &'r Piece,
    pub name: Prose,
    /// The class that gives it its colour.
    pub class: &'static str,
    pub state: &'static str,
    pub time: String,
    pub figures: String,
    /// What it did, beyond its name.
    pub summary: Option<Prose>,
    pub next: Option<Prose>,
    pub outcome: Option<Prose>,
    pub whole: Option<Extent>,
    pub active: Vec<Extent>,
    /// The positions of its commits.
    pub marks: Vec<f64>,
    pub commits: Vec<&'r Commit>,
    pub sessions: Vec<&'r SessionLine>,
}

pub struct Rows<'r> {
    project: &'r ProjectReport,
    span: Span,
    axis: &'r Axis,
    words: &'r Words,
    /// By short hash.
    commits: FxHashMap<String, &'r Commit>,
    sessions: FxHashMap<&'r str, &'r SessionLine>,
    /// The date of the project's latest work. Next steps from before it are stale.
    last_date: String,
}

impl<'r> Rows<'r> {
    pub fn new(project: &'r ProjectReport, span: Span, axis: &'r Axis, words: &'r Words) -> Self {
        let commits = project.commits.iter().map(|commit| (short_hash(&commit.hash), commit)).collect();
        let sessions = project.sessions.iter().map(|session| (session.id.session_id.as_str(), session)).collect();
        let own = project.work.iter().filter(|piece| piece.is_own());
        let last_date = own.map(|piece| date(&piece.last_at)).max().unwrap_or_default();
        Self { project, span, axis, words, commits, sessions, last_date }
    }

    /// Those that hold any piece. Each piece is in one.
    pub fn groups(&self) -> Vec<Group<'r>> {
        let words = self.words;
        let mut left: Vec<&Piece> = self.project.work.iter().collect();
        let mut take =
            |belongs: &dyn Fn(&Piece) -> bool| left.extract_if(.., |piece| belongs(piece)).collect::<Vec<_>>();
        let others = take(&|piece| !piece.is_own() || piece.replaced);
        let blocked = take(&|piece| piece.state == PieceState::Blocked);
        let explored = take(&|piece| piece.state == PieceState::Explored);
        let helped = take(&|piece| piece.helped);
        let done = take(&|piece| self.span.counts_as_done(piece));
        let mut groups = vec![
            self.group(words.note_blocked, blocked, OPEN_ROWS),
            self.group(self.span.done(words), done, DONE_ROWS),
            self.group(self.span.open(words), left, OPEN_ROWS),
            self.group(words.helped_with, helped, OPEN_ROWS),
            self.group(words.looked_into, explored, EXPLORED_ROWS),
            Group { heading: "", shown: Vec::new(), fold: self.others(&others), folded: self.rows(others) },
        ];
        groups.retain(|group| !group.shown.is_empty() || !group.folded.is_empty());
        groups
    }

    /// The most significant are shown, as in the note.
    fn group(&self, heading: &'static str, pieces: Vec<&'r Piece>, room: usize) -> Group<'r> {
        let (mut shown, mut folded): (Vec<&Piece>, Vec<&Piece>) = pieces.into_iter().partition(|piece| !piece.minor);
        if shown.is_empty() {
            shown = std::mem::take(&mut folded);
        }
        // A fold takes as much room as one row.
        if shown.len() > room + 1 {
            folded.extend(shown.split_off(room));
        }
        let fold = pieces::and_more(&folded, 0, self.words).unwrap_or_default();
        Group { heading, shown: self.rows(shown), folded: self.rows(folded), fold }
    }

    /// "Also: 3 automated reviews"
    fn others(&self, others: &[&Piece]) -> String {
        let also = pieces::also(self.project, self.words);
        if also.is_empty() { counted(self.words.n_more, others.len()) } else { also }
    }

    /// A day's with what was merged first, and a longer period's by date.
    fn rows(&self, mut pieces: Vec<&'r Piece>) -> Vec<Row<'r>> {
        if self.span == Span::Day {
            pieces.order_by_key(|piece| piece.state != PieceState::Merged);
        } else {
            pieces.order_by_key(|piece| &piece.last_at);
        }
        pieces.into_iter().map(|piece| self.row(piece)).collect()
    }

    fn row(&self, piece: &'r Piece) -> Row<'r> {
        let words = self.words;
        let commits: Vec<&Commit> =
            piece.commits.iter().filter_map(|hash| self.commits.get(&short_hash(hash)).copied()).collect();
        let stretch = |span: &Vec<String>| self.axis.extent(span.first()?, span.last()?);
        let mut outcome = piece.outcome.as_deref().map(Prose::new);
        let summary = match &piece.highlights[..] {
            [] if piece.commit_count == 0 && piece.blocker.is_none() => outcome.take(),
            [] => None,
            // A pull request's title was written to say it all.
            _ if piece.pull_request.is_some() && piece.state == PieceState::Merged => None,
            highlights => Some(Prose::new(&joined(highlights.iter().take(MAX_HIGHLIGHTS), words.semicolon))),
        };
        let has_next = !piece.next.is_empty() && (self.span == Span::Day || date(&piece.last_at) == self.last_date);
        Row {
            piece,
            name: Prose::new(&pieces::name(piece, words)),
            class: class(piece),
            state: self.state(piece),
            time: if piece.active_minutes > 0 { words.duration(piece.active_minutes) } else { String::new() },
            figures: dotted([pieces::figures(piece, words), estimate(&piece.cost).unwrap_or_default()]),
            summary,
            next: has_next.then(|| Prose::new(&joined(&piece.next, words.semicolon))),
            outcome,
            whole: self.axis.extent(&piece.first_at, &piece.last_at),
            active: piece.spans.iter().filter_map(stretch).collect(),
            marks: commits.iter().filter_map(|commit| self.axis.position(&commit.date)).collect(),
            commits,
            sessions: piece.session_ids.iter().filter_map(|id| self.sessions.get(id.as_str()).copied()).collect(),
        }
    }

    fn state(&self, piece: &Piece) -> &'static str {
        match piece.state {
            _ if piece.automated => self.words.automated,
            _ if piece.replaced => self.words.replaced,
            PieceState::Committed if pieces::is_opened(piece) => self.words.opened,
            state => self.words.term(state),
        }
    }
}

fn class(piece: &Piece) -> &'static str {
    match piece.state {
        _ if !piece.is_own() || piece.replaced => "quiet",
        PieceState::Merged => "done",
        PieceState::Committed => "committed",
        PieceState::InProgress => "going",
        PieceState::Blocked => "blocked",
        PieceState::Explored => "quiet",
    }
}
