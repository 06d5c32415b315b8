//! `recall_error`: the same error earlier in the history, and what came of it.

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Needle, Outcome, Window};
use serde::Serialize;

use super::lessons::keep_standing;
use super::retractions::Retractions;
use super::{Answer, Context};
use crate::extract::Work;
use crate::extract::diagnosis::{Diagnosis, diagnose_text};
use crate::extract::errors::histories;
use crate::extract::fixes::{self, Fix};
use crate::extract::notes::LessonKind;
use crate::extract::steps::{self, Diffs, Step};
use crate::history::{Filter, ProjectFilter, Session, recency};
use crate::memory::{self, Lesson, Origin};
use crate::reply::Paging;
use crate::shell::Script;
use crate::text::one_line;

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

#[derive(Serialize)]
struct Recalled {
    fingerprint: String,
    headline: String,
    matches: Vec<Match>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<String>,
    pub source: &'static str,
    pub project: String,
    pub at: String,
    resolved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    pub dead_ends: Vec<String>,
    /// The lesson that a note could retract it by.
    #[serde(skip)]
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

pub fn answer(context: &Context) -> Result<Answer, String> {
    let (command, output) =
        (context.arguments.text("command").unwrap_or(""), context.arguments.text("output").unwrap_or(""));
    // As an agent shows a failure, its first line may be the exit code.
    let shown = output.trim_start().strip_prefix("Exit code ").map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
    let coded = shown.and_then(|(code, rest)| Some((Outcome::Exited(code.trim().parse().ok()?), rest)));
    let (outcome, output) = coded.unwrap_or((Outcome::Failed, output));
    let redactor = context.settings.redactor;
    let diagnosis =
        (!command.is_empty()).then(|| steps::diagnose(&Script::parse(command), output, outcome, redactor)).flatten();
    let error = diagnosis.unwrap_or_else(|| {
        steps::hiding_secrets(diagnose_text("", output), output, redactor, |text| Some(diagnose_text("", text)))
    });

    let (page, recall) = (
        context.page(5),
        Recall {
            is_excerpt: output.trim().lines().count() <= MAX_EXCERPT_LINES,
            ..Recall::new(context, &error, command)
        },
    );
    let here = context.filter(Window::default())?.project.unwrap_or_else(|| context.current_project("."));
    let mut found = recall.matches(&here, page.wanted());
    let solved = found.iter().take_while(|found| found.resolved).count();
    found.splice(solved..solved, recall.imported());
    let (matches, next) = page.cut(found);
    let is_empty = matches.is_empty();
    let answer =
        Answer::new(Recalled { fingerprint: error.fingerprint.clone(), headline: error.message.clone(), matches });
    Ok(answer
        .paged(Paging::of(&["matches"], page.offset), next)
        .hint_if(is_empty, || context.nothing_found("This error has not been seen before.")))
}

impl Context<'_> {
    /// The project that a folder belongs to.
    pub fn current_project(&self, folder: &str) -> ProjectFilter {
        ProjectFilter::Root(self.history().project_at(&self.settings.resolve(folder)).root.clone())
    }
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
        let found = history.best(
            sessions,
            wanted,
            |session| unsolved_rank(session) + SOLVED_RANK,
            |session| self.in_session(session).map(|found| (rank(session, &found), found)).into_iter().collect(),
        );
        let mut found: Vec<Match> = found.into_iter().map(|(_, found)| found).collect();
        if let Some(earliest) = found.iter().filter_map(|found| Some(found.lesson.as_ref()?.1)).min() {
            self.retractions.search_since(Some(earliest));
        }
        found.retain(|found| !found.lesson.as_ref().is_some_and(|(id, _)| self.retractions.hides(id, None)));
        found
    }

    fn in_session(&self, session: &Session) -> Option<Match> {
        let (context, history) = (self.context, self.context.history());
        let family = history.family(session);
        if !self.retractions.mentions(&family, &[&self.needle])[0] {
            return None;
        }
        let (work, project) =
            (context.gather(&family, true, &Focus::default(), Diffs::Brief), history.project_of(session));
        let met = || work.steps.iter().rev().filter_map(|step| step.kind.diagnosis());
        let known = met()
            .find(|met| met.fingerprint == self.error.fingerprint)
            .or_else(|| met().find(|met| self.is_excerpt_of(met)));
        let fingerprint = known.map(|known| &known.fingerprint);
        let is_same = |step: &&Step| step.kind.diagnosis().is_some_and(|met| Some(&met.fingerprint) == fingerprint);
        let last_failure = work.steps.iter().rfind(is_same);
        let notes = if work.notes.is_empty() { Vec::new() } else { memory::lessons_in(&work, session, &project) };
        let noted = notes.iter().rfind(|lesson| lesson.origin == Origin::Noted && self.is_about(lesson));
        let told = noted.map(|lesson| Match { source: session.source(), ..self.told_by(lesson) });
        let Some(last_failure) = last_failure else { return told };
        let outcome = |steps: &[&Step]| {
            let error = histories(steps).into_iter().find(|error| Some(&error.diagnosis.fingerprint) == fingerprint)?;
            let name = fixes::namer(|path| project.in_repository(path));
            Some(Match {
                session_id: Some(session.id.clone()),
                source: session.source(),
                project: session.folder().to_owned(),
                at: context.time(last_failure.at),
                resolved: error.is_resolved || told.as_ref().is_some_and(|told| told.resolved),
                note: told.as_ref().and_then(|told| told.note.clone()),
                fix: error.is_resolved.then(|| fixes::fix(&error, steps, &name)).flatten(),
                dead_ends: fixes::dead_ends(&error, steps, &name).into_iter().map(|dead_end| dead_end.text).collect(),
                lesson: memory::fix_id(session, &error, steps).map(|id| (id, last_failure.at)),
            })
        };
        let alone = outcome(&work.step_list())?;
        if alone.resolved || last_failure.run().is_none() {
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
            session_id: lesson.session_id.clone(),
            source: "imported",
            project: lesson.project.clone().unwrap_or_default(),
            at: self.context.time(lesson.at),
            resolved: is_fix,
            note: Some(one_line(&format!("{}: {}", lesson.title.trim_end_matches('.'), lesson.body), MAX_NOTE_CHARS)),
            fix: None,
            dead_ends: (!is_fix).then(|| lesson.title.clone()).into_iter().collect(),
            lesson: Some((lesson.id.clone(), lesson.at)),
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
