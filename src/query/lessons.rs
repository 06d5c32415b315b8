//! `search_lessons` and `record_note`.

use std::collections::{HashMap, HashSet};

use providers::{Focus, Needle, Order, REGISTRY, Wanted, Window};

use super::keys::{self, Operator};
use super::retractions::Retractions;
use super::{Context, Draft};
use crate::answer::lessons::{Details, Entry, LessonList, Receipt};
use crate::answer::{Answer, SessionId};
use crate::extract::notes::{LessonKind, Note};
use crate::extract::own;
use crate::extract::steps::Diffs;
use crate::history::{Filter, InlineSubagents, ProjectFilter, Session, recency};
use crate::memory::{self, Causes, Habits, Lesson, Mode, Origin, Standing, Words, imported};
use crate::parallel;
use crate::ranking::with_recency;
use crate::sentences::{BadArgument, BadValue, Empty, Warning};

struct LessonQuery<'c> {
    context: &'c Context<'c>,
    id: Option<&'c str>,
    kind: Option<LessonKind>,
    tags: Vec<String>,
    operator: Operator,
    words: Words,
    filter: Filter,
    notes: Needle,
    retractions: Retractions<'c>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let arguments = context.arguments;
    let text = arguments.get(&keys::QUERY).unwrap_or_default();
    let given_id = arguments.get(&keys::ID);
    let id = match &given_id {
        Some(id) => Some(id.trim()),
        None if is_id(text.trim()) => Some(text.trim()),
        None => None,
    };
    let operator = arguments.get(&keys::MODE).unwrap_or(Operator::And);
    let mode = if operator == Operator::Or { Mode::Any } else { Mode::All };
    let mut query = LessonQuery {
        context,
        id,
        kind: arguments.get(&keys::KIND),
        tags: arguments.get(&keys::TAGS).unwrap_or_default(),
        operator,
        words: Words::parse(if id.is_some() { "" } else { text.trim() }, mode),
        filter: context.filter(context.window()?)?,
        notes: Needle::any_of([own::NOTE_TOOL]),
        retractions: Retractions::new(context),
    };
    // A file for a team is whole.
    let page = context.affordable_page(if context.wants_document() { usize::MAX } else { 20 }, 100);
    let mut found = query.find(if id.is_some() { 1 } else { page.wanted() });
    if let Some(id) = id
        && found.is_empty()
    {
        return Err(context.refuse(&keys::ID, BadValue::NoSuchLesson(id.to_string())));
    }
    let whole: HashSet<String> = found.iter().map(|lesson| lesson.id.clone()).collect();
    if found.len() < page.wanted() && query.words.can_match_partly() && !context.wants_document() {
        query.words = Words::parse(text.trim(), Mode::Any);
        let partial = query.find(page.wanted().saturating_add(found.len()));
        found.extend(partial.into_iter().filter(|lesson| !query.words.missing(lesson).is_empty()));
    }
    let shows_details = id.is_some() || context.wants_document();
    let entry = |lesson: Lesson| {
        let missing = if whole.contains(&lesson.id) { Vec::new() } else { query.words.missing(&lesson) };
        let Lesson { id, kind, title, body, tags, related, next_steps, project, at, session_id, origin, .. } = lesson;
        let session = session_id.as_deref().map(SessionId::new);
        let details = shows_details.then_some(Details { body, tags, related, next_steps });
        Entry { id, kind, title, project, at: context.time(at), session, origin, missing, details }
    };
    let answer = |entries: Vec<Entry>| {
        let (lessons, partial) = entries.into_iter().partition(|entry| entry.missing.is_empty());
        Answer::Lessons(LessonList { lessons, partial })
    };
    Ok(page
        .draft(&["lessons", "partial"], found.into_iter().map(entry), answer, || context.nothing_found(Empty::Lessons)))
}

fn is_id(text: &str) -> bool {
    matches!(text.split_once('-'), Some(("d" | "n" | "i", digits)) if digits.len() >= 12 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl LessonQuery<'_> {
    /// The best lessons. Repeats and retractions show only once lessons are found, and then more are needed.
    fn find(&self, count: usize) -> Vec<Lesson> {
        let history = self.context.history();
        let sessions = history.select(&self.filter);
        let present = history.present(&sessions);
        let rank = |lesson: Lesson, held: &[bool]| {
            Some((with_recency(self.score(&lesson, held)?, recency(Some(lesson.at), present)), lesson))
        };
        let imported: Vec<(f64, Lesson)> = self.imported().into_iter().filter_map(|lesson| rank(lesson, &[])).collect();
        let mut habits = HashMap::new();
        let mut sought = count;
        loop {
            let ceiling = |session: &Session| with_recency(1.0, recency(session.last_active(), present));
            let mut found = history.best(sessions.clone(), sought, ceiling, |session| {
                let (lessons, held) = self.in_session(session).unwrap_or_default();
                lessons.into_iter().filter_map(|lesson| rank(lesson, &held)).collect()
            });
            let has_all = found.len() < sought;
            found.extend(imported.iter().cloned());
            found.order_by(|a, b| b.0.total_cmp(&a.0).then(b.1.at.cmp(&a.1.at)));
            if !has_all {
                found.truncate(sought);
            }
            let mut lessons: Vec<Lesson> = found.into_iter().map(|(_, lesson)| lesson).collect();
            lessons.retain_mut(|lesson| {
                if lesson.standing != Standing::IfRepeated || self.id.is_some() {
                    return true;
                }
                let project = lesson.project.clone().unwrap_or_default();
                habits.entry(project).or_insert_with_key(|project| self.habits_of(project)).confirm(lesson)
            });
            keep_standing(&mut lessons, &self.retractions);
            if has_all || lessons.len() >= count || history.scan.is_stopped() {
                return lessons;
            }
            sought = sought.saturating_mul(4);
        }
    }

    fn habits_of(&self, root: &str) -> Habits {
        let history = self.context.history();
        let filter = Filter { project: Some(ProjectFilter::Root(root.to_owned())), window: Window::default() };
        let focus = Focus { only: Some(Wanted { requests: true, calls: None }), ..Focus::default() };
        let lessons = history.map(history.select(&filter), |session| {
            let work = self.context.own_work(session, &focus, Diffs::None);
            Some(memory::lessons_in(&work, session, &history.project_of(session)))
        });
        Habits::of(lessons.iter().flatten())
    }

    fn score(&self, lesson: &Lesson, held: &[bool]) -> Option<f64> {
        let has_tag = |tag: &String| lesson.tags.iter().any(|own| own.to_lowercase() == tag.to_lowercase());
        let needs_one_tag = self.operator == Operator::Or && !self.tags.is_empty();
        let has_tags = if needs_one_tag { self.tags.iter().any(has_tag) } else { self.tags.iter().all(has_tag) };
        let fits = self.id.map_or(lesson.is_worth_listing(), |id| id == lesson.id)
            && self.kind.is_none_or(|kind| kind == lesson.kind)
            && self.filter.window.contains(lesson.at);
        if fits && has_tags { self.words.score(lesson, held) } else { None }
    }

    /// The session's lessons, and for each word whether its stored bytes hold it.
    fn in_session(&self, session: &Session) -> Option<(Vec<Lesson>, Vec<bool>)> {
        let may_be_derived = self.tags.is_empty() && self.id.is_none_or(|id| memory::may_hold(session, id));
        if !may_be_derived && self.id.is_some_and(|id| !id.starts_with("n-")) {
            return None;
        }
        let only = match self.kind {
            Some(LessonKind::Preference) if may_be_derived => Some(Wanted { requests: true, calls: Some(&self.notes) }),
            None | Some(LessonKind::Decision | LessonKind::DeadEnd | LessonKind::Fix) if may_be_derived => None,
            _ => Some(Wanted { requests: false, calls: Some(&self.notes) }),
        };
        let history = self.context.history();
        let family = history.family(session);
        let mut needles = self.words.needles();
        let needs_note = only.is_some_and(|wanted| !wanted.requests);
        if needs_note {
            needles.push(&self.notes);
        }
        let mut held = self.retractions.mentions(&family, &needles);
        if (needs_note && held.pop() == Some(false)) || !self.words.are_enough(&held) {
            return None;
        }
        let work = self.context.gather(&family, &Focus { only, ..Focus::default() }, Diffs::Brief);
        let mut lessons = memory::lessons_in(&work, session, &history.project_of(session));
        lessons
            .retain(|lesson| lesson.origin == Origin::Noted || only.is_none() || lesson.kind == LessonKind::Preference);
        let is_asked_for = |lesson: &&mut Lesson| {
            self.kind.is_none_or(|kind| kind == lesson.kind) && self.id.is_none_or(|id| id == lesson.id)
        };
        if let Some(mut causes) = Causes::sought_for(lessons.iter_mut().filter(is_asked_for)) {
            let redactor = self.context.settings.redactor;
            session.read(&Focus::default(), InlineSubagents::LeftOut, |event| causes.take(event, redactor));
            causes.finish();
        }
        Some((lessons, held))
    }

    fn imported(&self) -> Vec<Lesson> {
        self.context.imported_lessons(&Filter { window: Window::default(), ..self.filter.clone() })
    }
}

impl Context<'_> {
    /// Other tools' lessons for the projects that the filter selects, the working folder's included.
    pub fn imported_lessons(&self, filter: &Filter) -> Vec<Lesson> {
        let history = self.history();
        let is_wanted = |project: &_| {
            !self.settings.excludes(project) && filter.project.as_ref().is_none_or(|wanted| wanted.matches(project))
        };
        let mut projects = history.projects(filter.project.as_ref());
        let asked = self.arguments.get(&keys::PROJECT);
        for folder in ["."].into_iter().chain(asked.as_deref()) {
            let named = history.project_at(&self.settings.resolve(folder));
            if is_wanted(&named) && !projects.iter().any(|known| known.root == named.root) {
                projects.push(named);
            }
        }
        let hidden = history.excluded();
        let by_project = parallel::map(&projects, |project| imported::of_project(history, project, &hidden));
        let mut lessons: Vec<Lesson> = by_project.into_iter().flatten().collect();
        // An agent can keep one memory for all projects.
        let mut seen = HashSet::new();
        lessons.retain(|lesson| seen.insert((lesson.at, lesson.title.clone(), lesson.body.clone())));

        lessons.extend(imported::of_user(history).into_iter().filter(|lesson| match &lesson.project {
            Some(name) if hidden.iter().any(|hidden| hidden.name.eq_ignore_ascii_case(name)) => false,
            Some(name) => {
                projects.iter().any(|project| project.name.eq_ignore_ascii_case(name))
                    || is_wanted(&history.project_at(name))
            }
            None => filter.project.is_none() || lesson.kind == LessonKind::Preference,
        }));
        lessons
    }
}

/// Drops the lessons that were retracted, and those that repeat one before them.
pub fn keep_standing(lessons: &mut Vec<Lesson>, retractions: &Retractions) {
    // A file's time says nothing of when an item in it was first there.
    let since = |lesson: &Lesson| (lesson.origin != Origin::Imported).then_some(lesson.at);
    if let Some(earliest) = lessons.iter().map(since).min() {
        retractions.search_since(earliest);
    }
    drop_hidden(lessons, retractions);
}

/// As [`keep_standing`], by the retractions that have been met so far.
pub fn drop_hidden(lessons: &mut Vec<Lesson>, retractions: &Retractions) {
    let mut ids = HashSet::new();
    let mut titles = HashSet::new();
    lessons.retain(|lesson| {
        let is_new = ids.insert(lesson.id.clone())
            && (lesson.origin != Origin::Derived
                || titles.insert((lesson.topic.as_ref().unwrap_or(&lesson.title).clone(), lesson.project.clone())));
        is_new && !retractions.hides(&lesson.id, (lesson.origin == Origin::Noted).then_some(lesson.at))
    });
}

/// Writes nothing: the caller's transcript holds the call, and is read back later.
pub fn record_note(context: &Context) -> Result<Draft, String> {
    let note =
        Note::from_arguments(&context.arguments.given).ok_or_else(|| context.say(&BadArgument::IncompleteNote))?;
    let client = context.caller.client.as_deref().unwrap_or("");
    let is_read = REGISTRY.iter().any(|provider| provider.is_client(client));
    let is_hidden = || {
        context.settings.has_exclusions()
            && context.settings.excludes(&context.history().project_at(&context.settings.resolve(".")))
    };
    let mut warnings = Vec::new();
    if !is_read {
        let agents = REGISTRY.iter().map(|provider| provider.label()).collect();
        warnings.push(context.say(&Warning::NoteNotKept { agents, client: client.to_owned() }));
    } else if is_hidden() {
        warnings.push(context.say(&Warning::NoteExcluded));
    }
    Ok(Draft::new(Answer::Note(Receipt { id: note.id, warnings })))
}
