//! The report as a note that a person can paste: a stand-up for a day, a summary for a week or a month.

use jiff::civil::Date;
use providers::Order;
use rustc_hash::FxHashSet;

use super::Page;
use super::escape::inline;
use crate::answer::OpenKind;
use crate::answer::report::{ProjectReport, Report};
use crate::answer::work::{Piece, PieceState};
use crate::extract::prose::capitalized;
use crate::extract::prose::subject::{self, Kind};
use crate::render::figures::{dotted, joined, wall_clock};
use crate::render::partial;
use crate::render::pieces::{self, Span};
use crate::render::words::{Words, counted, fill};

/// For one project. Each of several gets less, so that the note grows with the square root of their number.
const DAY_ROOM: Room = Room { lines: 20, characters: 1_850 };
const PERIOD_ROOM: Room = Room { lines: 36, characters: 3_000 };
/// A longer list is not read, so what comes after these is only counted.
const MAX_DAY_PIECES: usize = 8;
const MAX_PERIOD_PIECES: usize = 12;
/// A list may grow by this many, if it then names every pull request that is more than upkeep.
const SPARE_LINES: usize = 8;
/// A day's pieces share these.
const DAY_HIGHLIGHTS: usize = 8;
const MAX_HIGHLIGHTS: usize = 6;
/// Work without a pull request that has rested for longer may have been given up.
const MAX_REST_DAYS: i32 = 2;
/// It is then told only if it has many commits, or took this long.
const MIN_SET_ASIDE_MINUTES: u64 = 30;
const MAX_SO_FAR: usize = 2;
const MAX_STEPS: usize = 2;
const MANY_COMMITS: usize = 3;
const MIN_OPEN_MINUTES: u64 = 15;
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
    spare_lines: usize,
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
    /// Of `work`.
    last_day: Option<Date>,
    /// The period's last day, or today.
    end: Option<Date>,
}

impl<'r> Note<'r> {
    fn new(report: &'r Report, project: &'r ProjectReport, words: &'r Words) -> Self {
        let own = project.work.iter().filter(|piece| piece.is_own() && !piece.replaced);
        let (mut explored, work): (Vec<&Piece>, Vec<&Piece>) =
            own.partition(|piece| piece.state == PieceState::Explored);
        // A session that started here may have done its work in another repository.
        let elsewhere = report.projects.iter().filter(|other| other.project != project.project);
        let elsewhere = elsewhere.flat_map(|other| &other.work).filter(|piece| piece.commit_count > 0);
        let abroad = project.work.iter().filter(|piece| piece.repository.is_some());
        let committed: Vec<&String> = elsewhere.chain(abroad).flat_map(|piece| &piece.session_ids).collect();
        explored.retain(|piece| !piece.session_ids.iter().any(|id| committed.contains(&id)));
        let last_day = work.iter().filter_map(|piece| day_of(piece)).max();
        let end = report.as_of.as_deref().and_then(pieces::day_that_ends_at);
        Self { project, span: Span::of(report), words, work, explored, last_day, end }
    }

    fn is_slight(&self) -> bool {
        self.work.is_empty()
            && self.project.partial.is_empty()
            && self.explored.iter().all(|piece| piece.active_minutes < MIN_EXPLORED_MINUTES)
    }

    /// With as much detail as fits. Highlights give way before pieces do.
    fn within(&self, room: Room) -> String {
        let most = if self.span == Span::Day { MAX_DAY_PIECES } else { MAX_PERIOD_PIECES };
        let shared = DAY_HIGHLIGHTS / self.work.iter().filter(|piece| !piece.minor).count().max(1);
        let with_all = (0..=shared.min(MAX_HIGHLIGHTS)).rev().map(|highlights| Detail {
            pieces: most,
            highlights,
            spare_lines: SPARE_LINES,
        });
        let with_fewer = (1..=most).rev().map(|pieces| Detail { pieces, highlights: 0, spare_lines: 0 });
        let mut text = String::new();
        for detail in with_all.chain(with_fewer) {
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
        let (helped, led): (Vec<&Piece>, Vec<&Piece>) = self.work.iter().partition(|piece| piece.helped);
        let (done, open): (Vec<&Piece>, Vec<&Piece>) =
            led.into_iter().partition(|piece| self.span.counts_as_done(piece));
        let (set_aside, open): (Vec<&Piece>, Vec<&Piece>) =
            open.into_iter().partition(|piece| self.was_set_aside(piece));
        let open: Vec<&Piece> = open.into_iter().filter(|piece| self.is_under_way(piece)).collect();
        let blocked = self
            .work
            .iter()
            .filter_map(|piece| Some(words.labelled(&pieces::name(piece, words), piece.blocker.as_ref()?)));
        let topic = |piece: &&Piece| match piece.pull_request {
            Some(_) => inline(&pieces::name(piece, words)),
            None => inline(&piece.title),
        };
        let (planned, looked_into): (Vec<&Piece>, Vec<&Piece>) =
            self.told_explorations().copied().take(few.min(3)).partition(|piece| piece.planned);
        let asked_for = partial::longest(self.project, few);
        let asked_for = asked_for.into_iter().map(|session| inline(&partial::line(session, words)));
        let has_other_work = !(done.is_empty() && open.is_empty() && helped.is_empty());
        let set_aside_title = if has_other_work { words.set_aside } else { words.only_set_aside };
        let sections = [
            section(self.span.done(words), self.lines(&done, detail)),
            section(self.span.open(words), self.lines(&open, Detail { pieces: few + 1, ..detail })),
            section(words.helped_with, self.help(&helped, few + 1)),
            section(set_aside_title, self.lines(&set_aside, Detail { pieces: few, ..detail })),
            section(words.planning, planned.iter().map(topic).collect()),
            section(words.looked_into, looked_into.iter().map(topic).collect()),
            section(words.asked_for, asked_for.collect()),
            section(words.note_next, self.next(few.min(4))),
            section(words.note_blocked, blocked.take(few).map(|line| inline(&line)).collect()),
        ];
        let own_work = joined(sections, "\n\n");
        let own_work = if own_work.is_empty() { words.nothing_to_report } else { &own_work };
        // Beside work of one's own, reviews and others' merges are what a person would delete first.
        let also = if self.work.is_empty() { pieces::also(self.project, words) } else { String::new() };
        joined([own_work, &inline(&also)], "\n\n")
    }

    /// A few minutes' changes that were never committed are no news beside other work. What is blocked and has nothing
    /// to show stands only under that heading.
    fn is_under_way(&self, piece: &Piece) -> bool {
        let is_small = piece.commit_count == 0 && piece.active_minutes < MIN_OPEN_MINUTES;
        let is_live = match self.span {
            Span::Day => !(is_small && (pieces::is_called_after_its_branch(piece) || self.is_left_behind(piece))),
            _ if piece.pull_request.is_some() => true,
            _ if piece.commit_count == 0 && self.is_left_behind(piece) => false,
            // A branch's name alone says too little of a few minutes' work.
            _ if pieces::is_called_after_its_branch(piece) && piece.highlights.is_empty() => {
                piece.active_minutes >= MIN_OPEN_MINUTES && !self.has_rested(piece)
            }
            _ => !(self.has_rested(piece) || (is_small && piece.highlights.is_empty())),
        };
        let is_told = (is_live && !piece.minor) || self.work.len() == 1;
        is_told && (piece.state != PieceState::Blocked || piece.commit_count > 0)
    }

    /// It is worth a line, but nothing shows that it is still going on.
    fn was_set_aside(&self, piece: &Piece) -> bool {
        if piece.minor || piece.pull_request.is_some() || piece.state == PieceState::Blocked {
            return false;
        }
        match self.span {
            Span::Day => {
                piece.active_minutes >= MIN_OPEN_MINUTES && piece.commit_count == 0 && self.is_left_behind(piece)
            }
            _ => {
                let is_large = piece.commit_count.max(piece.highlights.len()) >= MANY_COMMITS
                    || (piece.commit_count > 0 && piece.active_minutes >= MIN_SET_ASIDE_MINUTES);
                let says_what = !(pieces::is_called_after_its_branch(piece) && piece.highlights.is_empty());
                let is_all_there_is = self.work.iter().filter(|piece| !piece.minor).count() == 1;
                let has_rested = self.has_rested(piece);
                let was_dropped = piece.commit_count == 0 && (has_rested || self.is_left_behind(piece));
                if was_dropped && says_what && !piece.unnamed && piece.active_minutes >= MIN_OPEN_MINUTES {
                    true
                } else if has_rested {
                    (is_large && says_what) || is_all_there_is
                } else {
                    says_what && self.is_an_old_try(piece)
                }
            }
        }
    }

    fn has_rested(&self, piece: &Piece) -> bool {
        has_rested_until(piece, self.last_day)
    }

    /// The person may have been away at the end of the period, so only one quick commit is held against that.
    fn is_an_old_try(&self, piece: &Piece) -> bool {
        let is_a_try = piece.commit_count == 1 && piece.active_minutes < MIN_OPEN_MINUTES;
        is_a_try && !self.has_uncommitted() && has_rested_until(piece, self.end)
    }

    fn has_uncommitted(&self) -> bool {
        self.project.open_items.iter().any(|item| item.kind == OpenKind::Uncommitted)
    }

    /// Other work was committed after it, and git shows nothing left over.
    fn is_left_behind(&self, piece: &Piece) -> bool {
        let has_later = self.project.commits.iter().any(|commit| commit.date > piece.last_at);
        piece.pull_request.is_none() && !self.has_uncommitted() && has_later
    }

    /// The most significant pieces, and a count of the others.
    fn lines(&self, work: &[&Piece], detail: Detail) -> Vec<String> {
        let words = self.words;
        let is_small = |piece: &Piece| piece.minor || pieces::says_only_where(piece);
        let (mut shown, mut rest): (Vec<&Piece>, Vec<&Piece>) = work.iter().partition(|piece| !is_small(piece));
        if shown.is_empty() {
            shown = std::mem::take(&mut rest);
        }
        let mut seen = FxHashSet::default();
        shown.retain(|piece| seen.insert(pieces::name(piece, words)));
        let is_notable = |piece: &&Piece| piece.pull_request.is_some() && subject::kind(&piece.title) < Kind::Upkeep;
        let notable = shown.iter().rposition(is_notable).map(|last| last + 1);
        let most = notable.filter(|count| *count <= detail.pieces + detail.spare_lines).unwrap_or(0).max(detail.pieces);
        // A line that counts one piece could as well name it.
        if shown.len() > most + usize::from(rest.is_empty()) {
            rest.extend(shown.split_off(most));
        }
        // What went into another piece's commit is told there.
        rest.retain(|piece| {
            let is_told_elsewhere = piece.commit_count == 0 && (piece.minor || piece.pull_request.is_none());
            piece.state != PieceState::Committed || !is_told_elsewhere
        });
        // A count of small changes alone tells the reader nothing.
        if rest
            .iter()
            .all(|piece| is_small(piece) && (piece.pull_request.is_none() || piece.state != PieceState::Merged))
        {
            rest.clear();
        }
        let line = |piece: &&Piece| {
            let line = pieces::line(piece, self.span, words);
            let details = pieces::details(piece, self.span, detail.highlights).iter().map(|detail| capitalized(detail));
            // Below open work, a list would read as what is left to do.
            if details.len() > 0 && !self.span.counts_as_done(piece) {
                let most = if self.work.len() == 1 { 2 * MAX_SO_FAR } else { MAX_SO_FAR };
                let done = joined(details.take(most), words.semicolon);
                let goes_on = !self.was_set_aside(piece);
                return inline(&if goes_on {
                    fill(words.so_far, &[&line, &done])
                } else {
                    words.labelled(&line, &done)
                });
            }
            // On the main branch, only a session ties the commits together.
            let margin = if pieces::is_on_the_main_branch(piece) { "" } else { "  " };
            // The list below it is then seen to be a part.
            let is_in_part = !margin.is_empty() && details.len() > 0 && piece.commit_count > MAX_HIGHLIGHTS;
            let line = if is_in_part {
                fill(words.aside, &[&line, &counted(words.n_commits, piece.commit_count)])
            } else {
                line
            };
            details.fold(inline(&line), |list, detail| format!("{list}\n{margin}- {}", inline(&detail)))
        };
        // Where commits are counted anyway, all those that have no line are.
        let is_counted = |piece: &&&Piece| {
            pieces::is_on_the_main_branch(piece) && (pieces::is_a_long_run(piece) || !rest.is_empty())
        };
        let named = |piece: &Piece| 1 + pieces::details(piece, self.span, detail.highlights).len();
        let untold = shown.iter().filter(is_counted).map(|piece| piece.commit_count.saturating_sub(named(piece)));
        shown.iter().map(line).chain(pieces::and_more(&rest, untold.sum(), words).map(|more| inline(&more))).collect()
    }

    /// Colleagues' work. A touch here and there is told only if that was all.
    fn help(&self, helped: &[&Piece], most: usize) -> Vec<String> {
        let is_all_there_is = helped.len() == self.work.len();
        let is_more_than_a_touch = |piece: &&&Piece| {
            let is_a_days_work = self.span == Span::Day && piece.commit_count > 0 && piece.lines.is_some();
            is_a_days_work || piece.active_minutes >= MIN_OPEN_MINUTES || piece.commit_count >= MANY_COMMITS
        };
        let told = helped.iter().filter(|piece| is_all_there_is || is_more_than_a_touch(piece));
        let mut shown: Vec<&Piece> = told.copied().collect();
        let rest = shown.split_off(shown.len().min(most));
        let names = shown.iter().map(|piece| pieces::name_and_place(piece, self.words));
        names.chain(pieces::and_more(&rest, 0, self.words)).map(|line| inline(&line)).collect()
    }

    /// The steps of the work that was touched last, each with the work that it is for.
    fn next(&self, most: usize) -> Vec<String> {
        let words = self.words;
        let mut latest: Vec<&Piece> = self.work.iter().copied().chain(self.told_explorations().copied()).collect();
        latest.order_by_key(|piece| std::cmp::Reverse(&piece.last_at));
        let last_day = latest.first().and_then(|piece| day_of(piece));
        let is_only_work = latest.len() == 1;
        // Talk on a branch that was merged is about something else, which has no name yet.
        let is_named = |piece: &Piece| {
            !piece.minor && (piece.state != PieceState::Merged || piece.next.iter().all(|step| step.contains('#')))
        };
        // More are the steps by which an agent makes one change, which mean nothing to a team.
        let most_steps = |piece: &Piece| if piece.state == PieceState::Explored { 1 } else { MAX_STEPS };
        latest.retain(|piece| (1..=most_steps(piece)).contains(&piece.next.len()) && is_named(piece));
        latest.retain(|piece| self.span == Span::Day || day_of(piece) == last_day);
        let line = |piece: &&Piece| {
            let name = match &piece.pull_request {
                _ if is_only_work => String::new(),
                None if piece.issues.len() == 1 => capitalized(&fill(words.issue, &[&piece.issues[0]])),
                Some(pull_request) => format!("#{}", pull_request.number),
                None if piece.state == PieceState::Committed && piece.branch.is_some() => pieces::branch(piece),
                None => pieces::name(piece, words),
            };
            inline(&words.labelled(&name, &joined(&piece.next, words.semicolon)))
        };
        latest.iter().take(most).map(line).collect()
    }

    /// With nothing else to tell, even a short one is.
    fn told_explorations(&self) -> impl Iterator<Item = &&Piece> {
        let least_minutes = MIN_EXPLORED_MINUTES * if self.span == Span::Day { 1 } else { 4 };
        let is_worth_a_line =
            move |piece: &&&Piece| self.work.is_empty() || (!piece.minor && piece.active_minutes >= least_minutes);
        self.explored.iter().filter(is_worth_a_line)
    }
}

fn has_rested_until(piece: &Piece, day: Option<Date>) -> bool {
    day.zip(day_of(piece)).is_some_and(|(day, own)| (day - own).get_days() > MAX_REST_DAYS)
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
