//! `recall_error`: the same error earlier in the history, and what came of it.

use jiff::Timestamp;
use providers::{Focus, Needle, Order, Outcome, Window};

use super::later::LaterSessions;
use super::lessons::keep_standing;
use super::retractions::Retractions;
use super::{Context, Draft, keys};
use crate::answer::recall::{Match, Recalled};
use crate::answer::{Answer, SessionId};
use crate::extract::diagnosis::{Clarity, Diagnosis, as_printed, diagnose_text};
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

/// Recency adds at most 1, so the better solved come first, and among them those of the current project.
const RANK_STEP: f64 = 4.0;
const HERE_RANK: f64 = 2.0;
/// A note that quotes less of an error than this could be about any.
const MIN_QUOTED_CHARS: usize = 16;
const MAX_EXCERPT_LINES: usize = 2;
const MAX_NOTE_CHARS: usize = 600;

/// A match, until it is known that no note retracts it.
pub struct Candidate {
    pub found: Match,
    /// Its fix could be offered unasked.
    pub is_worth_telling: bool,
    /// The last dead end that was a real attempt.
    pub real_dead_end: Option<String>,
    /// The id and the time of the lesson that a note could retract it by.
    lesson: Option<(String, Timestamp)>,
}

pub struct Recall<'c> {
    context: &'c Context<'c>,
    error: &'c Diagnosis,
    /// The error with its indentation, which may have been the tool's own.
    as_given: Option<&'c Diagnosis>,
    needle: Needle,
    /// Only a line or two were given. They may lack what the fingerprint of a whole output is made of.
    is_excerpt: bool,
    retractions: Retractions<'c>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let command = context.arguments.get(&keys::COMMAND).unwrap_or_default();
    let shown = context.arguments.get(&keys::OUTPUT).unwrap_or_default();
    let printed = as_printed(&shown);
    let error = diagnose(&command, &printed, context.settings.redactor);
    let as_given = diagnose(&command, &shown, context.settings.redactor);
    let mut recall = Recall::new(context, &error, &command);
    recall.is_excerpt = printed.trim().lines().count() <= MAX_EXCERPT_LINES;
    if let (Some(literal), Some(other)) = (&error.literal, &as_given.literal)
        && as_given.fingerprint != error.fingerprint
    {
        recall.as_given = Some(&as_given);
        recall.needle = Needle::any_of([literal.as_str(), other]);
    }

    let page = context.page(5);
    let here = context.filter(Window::default())?.project.unwrap_or_else(|| context.current_project("."));
    let mut found: Vec<Match> = Vec::new();
    let is_vague = error.clarity == Clarity::Vague;
    if !is_vague {
        found.extend(recall.matches(&here, page.wanted()).into_iter().map(|candidate| candidate.found));
        let solved = found.iter().take_while(|found| found.resolved).count();
        found.splice(solved..solved, recall.imported());
    }
    let (matches, next_offset) = page.cut(found);
    let is_empty = matches.is_empty();
    let recalled = Recalled { fingerprint: error.fingerprint.clone(), headline: error.message.clone(), matches };
    Ok(Draft::new(Answer::Recall(recalled))
        .paged(Paging::of(&["matches"], page.offset), next_offset)
        .hint_if(is_vague, || Empty::VagueError)
        .hint_if(is_empty && !is_vague, || context.nothing_found(Empty::Recall)))
}

/// As an agent shows a failure, its first line may be the exit code.
fn with_exit_code(shown: &str) -> Option<(Outcome, &str)> {
    let rest = shown.trim_start().strip_prefix("Exit code ")?;
    let (code, output) = rest.split_once('\n').unwrap_or((rest, ""));
    Some((Outcome::Exited(code.trim().parse().ok()?), output))
}

fn diagnose(command: &str, shown: &str, redactor: Redactor) -> Diagnosis {
    let (outcome, output) = with_exit_code(shown).unwrap_or((Outcome::Failed, shown));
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
        Self { context, error, as_given: None, needle, is_excerpt: false, retractions: Retractions::new(context) }
    }

    /// Best first.
    pub fn matches(&self, here: &ProjectFilter, wanted: usize) -> Vec<Candidate> {
        let history = self.context.history();
        let sessions = history.select(&Filter::default());
        let present = history.present(&sessions);
        let later = LaterSessions::among(history, &sessions);
        let unsolved_rank = |session: &Session| {
            recency(session.last_active(), present)
                + if here.matches(&history.project_of(session)) { HERE_RANK } else { 0.0 }
        };
        let rank = |session: &Session, candidate: &Candidate| {
            unsolved_rank(session)
                + RANK_STEP
                    * match candidate.found {
                        _ if candidate.is_worth_telling => 3.0,
                        Match { fix: Some(_), .. } => 2.0,
                        // It passed again with nothing changed, or a note tells how.
                        Match { resolved: true, .. } => 1.0,
                        _ => 0.0,
                    }
        };
        // No fix of an error that explains itself is worth telling, so the reading can stop sooner.
        let best_step = if self.error.clarity == Clarity::Named && !self.error.explains_itself() { 3.0 } else { 2.0 };
        let ranked = history.best(
            sessions,
            wanted,
            |session| unsolved_rank(session) + RANK_STEP * best_step,
            |session| match self.in_session(session, &later) {
                Some(candidate) => vec![(rank(session, &candidate), candidate)],
                None => Vec::new(),
            },
        );
        let mut candidates: Vec<Candidate> = ranked.into_iter().map(|(_, candidate)| candidate).collect();
        if let Some(earliest) = candidates.iter().filter_map(|candidate| Some(candidate.lesson.as_ref()?.1)).min() {
            self.retractions.search_since(Some(earliest));
        }
        candidates
            .retain(|candidate| !candidate.lesson.as_ref().is_some_and(|(id, _)| self.retractions.hides(id, None)));
        candidates
    }

    fn in_session(&self, session: &Session, later: &LaterSessions) -> Option<Candidate> {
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
            .find(|met| [self.error].into_iter().chain(self.as_given).any(|error| error.fingerprint == met.fingerprint))
            .or_else(|| met().find(|met| self.is_excerpt_of(met)));
        let fingerprint = known.map(|known| &known.fingerprint);
        let is_same = |step: &&Step| step.kind.diagnosis().is_some_and(|met| Some(&met.fingerprint) == fingerprint);
        let last_failure = work.steps.iter().rfind(is_same);
        let notes = if work.notes.is_empty() { Vec::new() } else { memory::lessons_in(&work, session, &project) };
        let noted = notes.iter().rfind(|lesson| lesson.origin == Origin::Noted && self.is_about(lesson));
        let told = noted.map(|lesson| Match { source: session.source().to_owned(), ..self.told_by(lesson) });
        let Some(last_failure) = last_failure else {
            return Some(Candidate {
                found: told?,
                is_worth_telling: false,
                real_dead_end: None,
                lesson: noted.map(|lesson| (lesson.id.clone(), lesson.at)),
            });
        };
        let outcome = |steps: &[&Step]| {
            let error = histories(steps).into_iter().find(|error| Some(&error.diagnosis.fingerprint) == fingerprint)?;
            let name = fixes::namer(|path| project.in_repository(path));
            let fix = if error.is_resolved { fixes::fix(&error, steps, &name) } else { None };
            let is_worth_telling = fix.as_ref().is_some_and(|fix| fix.is_worth_telling(error.diagnosis));
            let dead_ends = fixes::dead_ends(&error, steps, &name);
            let real_dead_end =
                dead_ends.iter().rfind(|dead_end| dead_end.is_real_attempt).map(|dead_end| dead_end.text.clone());
            let found = Match {
                session: Some(SessionId::new(&session.id)),
                source: session.source().to_owned(),
                project: session.folder().to_owned(),
                at: context.time(last_failure.at),
                resolved: error.is_resolved || told.as_ref().is_some_and(|told| told.resolved),
                note: told.as_ref().and_then(|told| told.note.clone()),
                fix,
                dead_ends: dead_ends.into_iter().map(|dead_end| dead_end.text).collect(),
            };
            Some(Candidate {
                found,
                is_worth_telling,
                real_dead_end,
                lesson: memory::fix_id(session, &error, steps).map(|id| (id, last_failure.at)),
            })
        };
        let alone = outcome(&work.step_list())?;
        if alone.found.resolved || last_failure.run().is_none() {
            return Some(alone);
        }
        let later = later.work_after(context, session, last_failure.at, |step| is_same(&step));
        let mut steps: Vec<&Step> = work.steps.iter().chain(later.iter().flat_map(|work| &work.steps)).collect();
        steps.order_by_key(|step| step.order);
        // If a later session met it again, that session is the match that tells how it ended.
        let until_met_again =
            steps.iter().position(|step| step.order > last_failure.order && is_same(step)).unwrap_or(steps.len());
        outcome(&steps[..until_met_again])
    }

    fn is_excerpt_of(&self, met: &Diagnosis) -> bool {
        let given = self.error.message.as_str();
        self.is_excerpt
            && given.chars().count() >= MIN_QUOTED_CHARS
            && met.parts.iter().any(|part| fixes::holds_word(part, given))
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
        lessons.order_by_key(|lesson| lesson.kind != LessonKind::Fix);
        keep_standing(&mut lessons, &self.retractions);
        lessons.iter().map(|lesson| self.told_by(lesson)).collect()
    }
}
