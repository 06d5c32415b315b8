//! `recall_error`: the same error earlier in the history, and what came of it.

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Needle, Outcome, Window};

use super::lessons::keep_standing;
use super::retractions::Retractions;
use super::{Context, Draft, keys};
use crate::answer::recall::{Match, Recalled};
use crate::answer::{Answer, SessionId};
use crate::extract::Work;
use crate::extract::diagnosis::{Diagnosis, diagnose_text};
use crate::extract::errors::histories;
use crate::extract::fixes;
use crate::extract::notes::LessonKind;
use crate::extract::steps::{self, Diffs, Step};
use crate::history::{Filter, ProjectFilter, Session, recency};
use crate::memory::{self, Lesson, Origin};
use crate::reply::Paging;
use crate::sentences::Empty;
use crate::shell::Script;
use crate::text::{Redactor, one_line};

/// A fix is looked for in this many later sessions, for this long. Further on, too much has changed to call it one.
const MAX_LATER_SESSIONS: usize = 8;
const MAX_WAIT_FOR_FIX: SignedDuration = SignedDuration::from_hours(14 * 24);
/// Recency adds at most 1, so solved matches come first, and then those of the current project.
const SOLVED_RANK: f64 = 4.0;
const HERE_RANK: f64 = 2.0;
/// A note that quotes less of an error than this could be about any.
const MIN_QUOTED_CHARS: usize = 16;
const MAX_EXCERPT_LINES: usize = 2;
const MAX_NOTE_CHARS: usize = 600;

/// A match, until it is known that no note retracts it.
struct Candidate {
    found: Match,
    /// The id and the time of the lesson that a note could retract it by.
    lesson: Option<(String, Timestamp)>,
}

pub struct Recall<'c> {
    context: &'c Context<'c>,
    error: &'c Diagnosis,
    needle: Needle,
    /// Only a line or two were given. They may lack what the fingerprint of a whole output is made of.
    is_excerpt: bool,
    retractions: Retractions<'c>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let command = context.arguments.get(&keys::COMMAND).unwrap_or_default();
    let shown = context.arguments.get(&keys::OUTPUT).unwrap_or_default();
    let (outcome, output) = with_exit_code(&shown).unwrap_or((Outcome::Failed, &shown));
    let error = diagnose(&command, output, outcome, context.settings.redactor);
    let is_excerpt = output.trim().lines().count() <= MAX_EXCERPT_LINES;
    let recall = Recall { is_excerpt, ..Recall::new(context, &error, &command) };

    let page = context.page(5);
    let here = context.filter(Window::default())?.project.unwrap_or_else(|| context.current_project("."));
    let mut found = recall.matches(&here, page.wanted());
    let solved = found.iter().take_while(|found| found.resolved).count();
    found.splice(solved..solved, recall.imported());
    let (matches, next_offset) = page.cut(found);
    let is_empty = matches.is_empty();
    let recalled = Recalled { fingerprint: error.fingerprint.clone(), headline: error.message.clone(), matches };
    Ok(Draft::new(Answer::Recall(recalled))
        .paged(Paging::of(&["matches"], page.offset), next_offset)
        .hint_if(is_empty, || context.nothing_found(Empty::Recall)))
}

/// As an agent shows a failure, its first line may be the exit code.
fn with_exit_code(shown: &str) -> Option<(Outcome, &str)> {
    let rest = shown.trim_start().strip_prefix("Exit code ")?;
    let (code, output) = rest.split_once('\n').unwrap_or((rest, ""));
    Some((Outcome::Exited(code.trim().parse().ok()?), output))
}

fn diagnose(command: &str, output: &str, outcome: Outcome, redactor: Redactor) -> Diagnosis {
    if !command.is_empty()
        && let Some(diagnosis) = steps::diagnose(&Script::parse(command), output, outcome, redactor)
    {
        return diagnosis;
    }
    steps::hiding_secrets(diagnose_text("", output), output, redactor, |text| Some(diagnose_text("", text)))
}

impl<'c> Recall<'c> {
    pub fn new(context: &'c Context<'c>, error: &'c Diagnosis, command: &str) -> Self {
        let script = Script::parse(command);
        let needle = Needle::any_of([error.literal.as_deref().or(script.main_program()).unwrap_or("")]);
        Self { context, error, needle, is_excerpt: false, retractions: Retractions::new(context) }
    }

    /// Best first.
    pub fn matches(&self, here: &ProjectFilter, wanted: usize) -> Vec<Match> {
        let history = self.context.history();
        let sessions = history.select(&Filter::default());
        let present = history.present(&sessions);
        let unsolved_rank = |session: &Session| {
            recency(session.last_active(), present)
                + if here.matches(&history.project_of(session)) { HERE_RANK } else { 0.0 }
        };
        let rank = |session: &Session, found: &Match| match found {
            Match { fix: Some(_), .. } => unsolved_rank(session) + SOLVED_RANK,
            // It passed again with nothing changed, or a note tells how.
            Match { resolved: true, .. } => (unsolved_rank(session) + SOLVED_RANK * 3.0) / 4.0,
            _ => unsolved_rank(session) * 0.75,
        };
        let ranked = history.best(
            sessions,
            wanted,
            |session| unsolved_rank(session) + SOLVED_RANK,
            |session| match self.in_session(session) {
                Some(candidate) => vec![(rank(session, &candidate.found), candidate)],
                None => Vec::new(),
            },
        );
        let mut candidates: Vec<Candidate> = ranked.into_iter().map(|(_, candidate)| candidate).collect();
        if let Some(earliest) = candidates.iter().filter_map(|candidate| Some(candidate.lesson.as_ref()?.1)).min() {
            self.retractions.search_since(Some(earliest));
        }
        candidates
            .retain(|candidate| !candidate.lesson.as_ref().is_some_and(|(id, _)| self.retractions.hides(id, None)));
        candidates.into_iter().map(|candidate| candidate.found).collect()
    }

    fn in_session(&self, session: &Session) -> Option<Candidate> {
        let context = self.context;
        let history = self.context.history();
        let family = history.family(session);
        if !self.retractions.mentions(&family, &[&self.needle])[0] {
            return None;
        }
        let work = context.gather(&family, &Focus::default(), Diffs::Brief);
        let project = history.project_of(session);
        let met = || work.steps.iter().rev().filter_map(|step| step.kind.diagnosis());
        let known = met()
            .find(|met| met.fingerprint == self.error.fingerprint)
            .or_else(|| met().find(|met| self.is_excerpt_of(met)));
        let fingerprint = known.map(|known| &known.fingerprint);
        let is_same = |step: &&Step| step.kind.diagnosis().is_some_and(|met| Some(&met.fingerprint) == fingerprint);
        let last_failure = work.steps.iter().rfind(is_same);
        let notes = if work.notes.is_empty() { Vec::new() } else { memory::lessons_in(&work, session, &project) };
        let noted = notes.iter().rfind(|lesson| lesson.origin == Origin::Noted && self.is_about(lesson));
        let told = noted.map(|lesson| Match { source: session.source().to_owned(), ..self.told_by(lesson) });
        let Some(last_failure) = last_failure else {
            return Some(Candidate { found: told?, lesson: noted.map(|lesson| (lesson.id.clone(), lesson.at)) });
        };
        let outcome = |steps: &[&Step]| {
            let error = histories(steps).into_iter().find(|error| Some(&error.diagnosis.fingerprint) == fingerprint)?;
            let name = fixes::namer(|path| project.in_repository(path));
            let found = Match {
                session: Some(SessionId::new(&session.id)),
                source: session.source().to_owned(),
                project: session.folder().to_owned(),
                at: context.time(last_failure.at),
                resolved: error.is_resolved || told.as_ref().is_some_and(|told| told.resolved),
                note: told.as_ref().and_then(|told| told.note.clone()),
                fix: if error.is_resolved { fixes::fix(&error, steps, &name) } else { None },
                dead_ends: fixes::dead_ends(&error, steps, &name).into_iter().map(|dead_end| dead_end.text).collect(),
            };
            Some(Candidate { found, lesson: memory::fix_id(session, &error, steps).map(|id| (id, last_failure.at)) })
        };
        let alone = outcome(&work.step_list())?;
        if alone.found.resolved || last_failure.run().is_none() {
            return Some(alone);
        }
        let later = self.later_work(session, last_failure.at);
        let mut steps: Vec<&Step> = work.steps.iter().chain(later.iter().flat_map(|work| &work.steps)).collect();
        steps.sort_by_key(|step| step.order);
        // If a later session met it again, that session is the match that tells how it ended.
        let until_met_again =
            steps.iter().position(|step| step.order > last_failure.order && is_same(step)).unwrap_or(steps.len());
        outcome(&steps[..until_met_again])
    }

    fn is_excerpt_of(&self, met: &Diagnosis) -> bool {
        let given = self.error.message.as_str();
        self.is_excerpt && given.chars().count() >= MIN_QUOTED_CHARS && met.parts.iter().any(|part| part == given)
    }

    fn later_work(&self, session: &Session, after: Timestamp) -> Vec<Work> {
        let history = self.context.history();
        let window = Window { since: Some(after), until: after.checked_add(MAX_WAIT_FOR_FIX).ok() };
        let mut later = history
            .select(&Filter { project: Some(ProjectFilter::Root(history.project_of(session).root.clone())), window });
        later.retain(|other| other.id != session.id && other.last_active() >= Some(after));
        later.sort_by(|a, b| b.newer_first(a));
        later
            .iter()
            .take(MAX_LATER_SESSIONS)
            .map(|other| self.context.family_work(other, &Focus { window, ..Focus::default() }, Diffs::Brief))
            .collect()
    }

    /// Other tools' fingerprints cannot be compared with ours, but their records usually quote the error.
    fn is_about(&self, lesson: &Lesson) -> bool {
        let text = format!("{}\n{}", lesson.title, lesson.body);
        let flat = one_line(&text, usize::MAX).to_lowercase();
        let is_quoted = |part: &str| {
            part.chars().count() >= MIN_QUOTED_CHARS && flat.contains(&one_line(part, usize::MAX).to_lowercase())
        };
        let message = self.error.message.trim_end_matches('…');
        let cause = message.split_once(": ").map_or(message, |(_, cause)| cause);
        matches!(lesson.kind, LessonKind::Fix | LessonKind::DeadEnd)
            && self.needle.is_in(text.as_bytes())
            && (is_quoted(message)
                || is_quoted(cause)
                || self.error.parts.iter().all(|part| is_quoted(part))
                || diagnose_text("", &lesson.body).fingerprint == self.error.fingerprint)
    }

    fn told_by(&self, lesson: &Lesson) -> Match {
        let is_fix = lesson.kind == LessonKind::Fix;
        Match {
            session: lesson.session_id.as_deref().map(SessionId::new),
            source: "imported".into(),
            project: lesson.project.clone().unwrap_or_default(),
            at: self.context.time(lesson.at),
            resolved: is_fix,
            note: Some(one_line(&format!("{}: {}", lesson.title.trim_end_matches('.'), lesson.body), MAX_NOTE_CHARS)),
            fix: None,
            dead_ends: if is_fix { Vec::new() } else { vec![lesson.title.clone()] },
        }
    }

    fn imported(&self) -> Vec<Match> {
        let mut lessons = self.context.imported_lessons(&Filter::default());
        lessons.retain(|lesson| self.is_about(lesson));
        lessons.sort_by_key(|lesson| lesson.kind != LessonKind::Fix);
        keep_standing(&mut lessons, &self.retractions);
        lessons.iter().map(|lesson| self.told_by(lesson)).collect()
    }
}
