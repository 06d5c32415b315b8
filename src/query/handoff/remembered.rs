//! The lessons that bear on a handoff: the session's own, and what stands for its whole project.

use providers::{Focus, Needle, Order, Wanted, Window};

use crate::extract::notes::LessonKind;
use crate::extract::prose::{is_talk, request};
use crate::extract::requests::distinct;
use crate::extract::steps::Diffs;
use crate::extract::{Work, own};
use crate::history::{Filter, ProjectFilter, Session};
use crate::memory::{self, Habits, Lesson, Origin, Standing};
use crate::query::Context;
use crate::query::lessons::{drop_hidden, keep_standing};
use crate::query::retractions::Retractions;
use crate::sentences::{Decision, Point, Sentence};
use crate::text::one_line;

const MAX_TEXT_CHARS: usize = 300;
/// What a hook has time to read.
const RECENT_SESSIONS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Everything,
    /// For a hint: the project's newest sessions, and nothing that came from outside the team.
    Hint,
}

pub struct Remembered {
    /// Oldest first, and then the session's own.
    lessons: Vec<Lesson>,
    session_id: String,
    started: Option<jiff::Timestamp>,
}

impl Remembered {
    pub fn gather(context: &Context, session: &Session, work: &Work, reach: Reach) -> Self {
        let history = context.history();
        let project = history.project_of(session);
        let filter = Filter { project: Some(ProjectFilter::Root(project.root.clone())), window: Window::default() };
        let notes = Needle::any_of([own::NOTE_TOOL]);
        let retractions = Retractions::new(context);
        let focus = Focus { only: Some(Wanted { requests: true, calls: Some(&notes) }), ..Focus::default() };
        let others = history
            .newest_first(&filter)
            .filter(|other| other.id != session.id)
            .take(if reach == Reach::Hint { RECENT_SESSIONS } else { usize::MAX });
        let standing = history.map(others.collect(), |other| {
            let work = context.family_work(other, &focus, Diffs::None);
            retractions.take(other, &work);
            let mut lessons = memory::lessons_in(&work, other, &project);
            lessons.retain(|lesson| lesson.origin == Origin::Noted || lesson.kind == LessonKind::Preference);
            Some(lessons)
        });
        retractions.take(session, work);
        let mut lessons: Vec<Lesson> =
            standing.into_iter().flatten().chain(context.imported_lessons(&filter)).collect();
        lessons.extend(memory::lessons_in(work, session, &project));
        lessons.retain(|lesson| {
            let is_unsafe_in_hint = lesson.is_tainted && reach == Reach::Hint;
            !is_unsafe_in_hint && !matches!(lesson.kind, LessonKind::Fix | LessonKind::Journal)
        });
        let habits = Habits::of(&lessons);
        lessons.retain_mut(|lesson| match lesson.standing {
            Standing::Listed => true,
            Standing::IfRepeated => habits.confirm(lesson),
            Standing::Unlisted => false,
        });
        // What the person said in passing after the session had ended was no rule for it.
        let ended = work.activity.bounds().map(|(_, last)| last);
        lessons.retain(|lesson| lesson.origin != Origin::Derived || reach == Reach::Hint || Some(lesson.at) <= ended);
        let is_own =
            |lesson: &Lesson| lesson.session_id.as_ref() == Some(&session.id) && lesson.kind != LessonKind::Checkpoint;
        lessons.order_by(|a, b| (is_own(b), b.at, &b.id).cmp(&(is_own(a), a.at, &a.id)));
        match reach {
            Reach::Everything => keep_standing(&mut lessons, &retractions),
            Reach::Hint => drop_hidden(&mut lessons, &retractions),
        }
        lessons.reverse();
        Self { lessons, session_id: session.id.clone(), started: work.activity.bounds().map(|(first, _)| first) }
    }

    /// Without approved plans, as a handoff has the plan itself, and without what only steered one turn.
    pub fn decisions(&self, context: &Context) -> Vec<String> {
        let mut points = self.points(LessonKind::Decision);
        points.retain(|point| !matches!(point, Point::Decision(Decision::Plan(_) | Decision::InPassing(_))));
        points.iter().map(|point| line(context, point)).collect()
    }

    pub fn dead_ends(&self, context: &Context) -> Vec<String> {
        self.points(LessonKind::DeadEnd).iter().map(|point| line(context, point)).collect()
    }

    /// The person's answers steer the work only until it is finished.
    pub fn deliberate(&self, context: &Context, is_finished: bool) -> Vec<String> {
        let is_deliberate = |point: &Point| match point {
            Point::Written(_) => true,
            // "Yes, I have it" answers a question of fact.
            Point::Decision(Decision::Answered { answer, .. }) => !is_finished && !is_talk(answer),
            _ => false,
        };
        let points = [LessonKind::Decision, LessonKind::DeadEnd].into_iter().flat_map(|kind| self.points(kind));
        points.filter(is_deliberate).map(|point| line(context, &point)).collect()
    }

    /// Newest first.
    pub fn preferences(&self, context: &Context) -> Vec<String> {
        let rules = self.points(LessonKind::Preference).into_iter().rev().map(|point| line(context, &point));
        rules.map(|rule| request::as_rule(&rule)).collect()
    }

    /// What the lessons of one kind say, without repeats.
    fn points(&self, kind: LessonKind) -> Vec<Point> {
        let mut points = Vec::new();
        for lesson in self.lessons.iter().filter(|lesson| lesson.kind == kind) {
            if lesson.origin == Origin::Derived {
                points.extend(lesson.points.iter().cloned());
            } else if lesson.body.is_empty() {
                points.push(Point::Written(lesson.title.clone()));
            } else {
                points.push(Point::Written(format!("{} — {}", lesson.title, lesson.body)));
            }
        }
        let worded = points.into_iter().map(|point| (one_line(&point.english(), MAX_TEXT_CHARS), point));
        distinct(worded, |(text, _)| text).into_iter().map(|(_, point)| point).collect()
    }

    /// Those of the session's last checkpoint, or of one made since it began. An older one has been worked on since.
    pub fn noted_steps(&self) -> Vec<String> {
        let is_current =
            |lesson: &Lesson| lesson.session_id.as_ref() == Some(&self.session_id) || Some(lesson.at) >= self.started;
        self.last_steps(|lesson| lesson.origin == Origin::Noted && is_current(lesson))
    }

    pub fn imported_steps(&self) -> Vec<String> {
        self.last_steps(|lesson| lesson.origin == Origin::Imported)
    }

    fn last_steps(&self, is_wanted: impl Fn(&Lesson) -> bool) -> Vec<String> {
        let checkpoint = self.lessons.iter().rfind(|lesson| lesson.kind == LessonKind::Checkpoint && is_wanted(lesson));
        checkpoint.map(|checkpoint| checkpoint.next_steps.clone()).unwrap_or_default()
    }
}

fn line(context: &Context, point: &Point) -> String {
    one_line(&context.say(point), MAX_TEXT_CHARS)
}
