//! The report as a note that a person can paste: a stand-up for a day, a summary for a week or a month.

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::Page;
use super::escape::inline;
use crate::answer::report::{ProjectReport, Report};
use crate::answer::work::{Piece, PieceState};
use crate::render::figures::{dotted, joined, wall_clock};
use crate::render::partial;
use crate::render::pieces::{self, Span};
use crate::render::words::Words;

/// For one project. Each of several gets less, so that the note grows with the square root of their number.
const DAY_ROOM: Room = Room { lines: 23, characters: 1_850 };
const PERIOD_ROOM: Room = Room { lines: 36, characters: 3_000 };
/// A shorter list is not worth dividing by day.
const MIN_LINES_FOR_DAYS: usize = 6;
/// A shorter look around is not worth its title.
const MIN_EXPLORED_MINUTES: u64 = 5;

#[derive(Clone, Copy)]
struct Room {
    lines: usize,
    characters: usize,
}

/// How much of the work gets a line, and how much each line says.
#[derive(Clone, Copy)]
struct Detail {
    /// Of the first section. The others get a third of this.
    pieces: usize,
    highlights: usize,
}

pub fn note(report: &Report, words: &Words) -> Page {
    let mut page = Page::default();
    let span = Span::of(report);
    let room = if span == Span::Day { DAY_ROOM } else { PERIOD_ROOM };
    let notes: Vec<Note> = report.projects.iter().map(|project| Note::new(report, project, words)).collect();
    let notes: Vec<Note> = if notes.iter().all(Note::is_slight) {
        notes
    } else {
        notes.into_iter().filter(|note| !note.is_slight()).collect()
    };
    let share = (notes.len() as f64).sqrt().clamp(1.0, 4.0);
    let room =
        Room { lines: (room.lines as f64 / share) as usize, characters: (room.characters as f64 / share) as usize };
    let heading = dotted([span.name(words), &span.period(report, words)]);
    match &notes[..] {
        [] => return page,
        [only] => page.add(format!("**{}**", inline(&dotted([&heading, &only.project.project_name])))),
        _ => page.add(format!("**{}**", inline(&heading))),
    }
    for note in &notes {
        if notes.len() > 1 {
            page.add(format!("**{}**", inline(&note.project.project_name)));
        }
        page.add(note.within(room));
    }
    page.add(partial::notice(report, words));
    if span != Span::Day {
        page.add(inline(&pieces::totals_beside_previous(report, words)));
    }
    page
}

/// One project's part.
struct Note<'r> {
    project: &'r ProjectReport,
    span: Span,
    words: &'r Words,
    /// The person's own work, the most significant first.
    work: Vec<&'r Piece>,
    explored: Vec<&'r Piece>,
}

impl<'r> Note<'r> {
    fn new(report: &'r Report, project: &'r ProjectReport, words: &'r Words) -> Self {
        let own = project.work.iter().filter(|piece| piece.is_own());
        let (mut explored, work): (Vec<&Piece>, Vec<&Piece>) =
            own.partition(|piece| piece.state == PieceState::Explored);
        // A session that started here may have done its work in another repository.
        let elsewhere = report.projects.iter().filter(|other| other.project != project.project);
        let committed: Vec<&String> = elsewhere
            .flat_map(|other| &other.work)
            .filter(|piece| piece.commit_count > 0)
            .flat_map(|piece| &piece.session_ids)
            .collect();
        explored.retain(|piece| !piece.session_ids.iter().any(|id| committed.contains(&id)));
        Self { project, span: Span::of(report), words, work, explored }
    }

    fn is_slight(&self) -> bool {
        self.work.is_empty()
            && self.project.partial.is_empty()
            && self.explored.iter().all(|piece| piece.active_minutes < MIN_EXPLORED_MINUTES)
    }

    /// With as much detail as fits. Highlights give way before pieces do.
    fn within(&self, room: Room) -> String {
        let most = self.work.len().clamp(1, room.lines);
        let with_all = [3, 2, 1].map(|highlights| Detail { pieces: room.lines, highlights });
        let with_fewer =
            (1..=most).rev().map(|pieces| Detail { pieces, highlights: usize::from(self.span == Span::Day) });
        let mut text = String::new();
        for detail in with_all.into_iter().chain(with_fewer) {
            text = self.written(detail);
            if text.len() <= room.characters && text.lines().filter(|line| !line.is_empty()).count() <= room.lines {
                break;
            }
        }
        text
    }

    fn written(&self, detail: Detail) -> String {
        let words = self.words;
        let few = detail.pieces.div_ceil(3).max(2);
        let (done, open): (Vec<&Piece>, Vec<&Piece>) =
            self.work.iter().partition(|piece| self.span.counts_as_done(piece));
        let open: Vec<&Piece> =
            open.into_iter().filter(|piece| piece.state != PieceState::Blocked || piece.commit_count > 0).collect();
        let blocked = self
            .work
            .iter()
            .filter_map(|piece| Some(words.labelled(&pieces::name(piece, words), piece.blocker.as_ref()?)));
        let looked_into: Vec<String> =
            self.told_explorations().take(few.min(3)).map(|piece| inline(&piece.title)).collect();
        let asked_for = partial::longest(self.project, few);
        let asked_for = asked_for.into_iter().map(|session| inline(&partial::line(session, words)));
        let sections = [
            section(self.span.done(words), self.lines(&done, detail, self.span != Span::Day)),
            section(self.span.open(words), self.lines(&open, Detail { pieces: few, ..detail }, false)),
            section(words.looked_into, looked_into),
            section(words.asked_for, asked_for.collect()),
            section(words.note_next, self.next(few.min(4))),
            section(words.note_blocked, blocked.take(few).map(|line| inline(&line)).collect()),
            inline(&pieces::also(self.project, words)),
        ];
        joined(sections, "\n\n")
    }

    /// The most significant pieces, and a count of the others. With `is_dated`, they stand in the order of their days.
    fn lines(&self, work: &[&Piece], detail: Detail, is_dated: bool) -> Vec<String> {
        let words = self.words;
        let (mut shown, mut rest): (Vec<&Piece>, Vec<&Piece>) = work.iter().partition(|piece| !piece.minor);
        if shown.is_empty() {
            shown = std::mem::take(&mut rest);
        }
        rest.extend(shown.split_off(detail.pieces.min(shown.len())));
        if is_dated {
            shown.sort_by_key(|piece| day_of(piece));
        } else {
            shown.sort_by_key(|piece| {
                (piece.state != PieceState::Merged, !piece.pull_request.as_ref().is_some_and(|own| own.opened))
            });
        }
        let mut seen = FxHashSet::default();
        shown.retain(|piece| seen.insert(pieces::name(piece, words)));
        let line = |piece: &&Piece| inline(&pieces::line(piece, self.span, detail.highlights, words));
        let mut lines = Vec::new();
        if is_dated && shown.len() >= MIN_LINES_FOR_DAYS {
            for same_day in shown.chunk_by(|a, b| day_of(a) == day_of(b)) {
                let day = day_of(same_day[0]).map(|day| self.span.day(day, words)).unwrap_or_default();
                lines.push(same_day.iter().map(line).fold(day, |list, line| format!("{list}\n  - {line}")));
            }
        } else {
            lines.extend(shown.iter().map(line));
        }
        lines.extend(pieces::and_more(&rest, words).map(|more| inline(&more)));
        lines
    }

    /// The steps of the work that was touched last.
    fn next(&self, most: usize) -> Vec<String> {
        let mut latest: Vec<&Piece> = self.work.iter().chain(&self.explored).copied().collect();
        latest.sort_by_key(|piece| std::cmp::Reverse(&piece.last_at));
        let last_day = latest.first().and_then(|piece| day_of(piece));
        latest.retain(|piece| self.span == Span::Day || day_of(piece) == last_day);
        latest.iter().flat_map(|piece| &piece.next).take(most).map(|step| inline(step)).collect()
    }

    /// With nothing else to tell, even a short one is.
    fn told_explorations(&self) -> impl Iterator<Item = &&Piece> {
        let least_minutes = MIN_EXPLORED_MINUTES * if self.span == Span::Day { 1 } else { 4 };
        let is_worth_a_line =
            move |piece: &&&Piece| self.work.is_empty() || (!piece.minor && piece.active_minutes >= least_minutes);
        self.explored.iter().filter(is_worth_a_line)
    }
}

fn day_of(piece: &Piece) -> Option<Date> {
    wall_clock(&piece.last_at).map(|time| time.date())
}

/// `lines` are finished Markdown.
fn section(title: &str, lines: Vec<String>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    lines.iter().fold(title.to_owned(), |text, line| format!("{text}\n- {line}"))
}
