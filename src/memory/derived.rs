//! The lessons in one session's work.

use super::{Lesson, Origin};
use crate::extract::errors::{ErrorHistory, histories};
use crate::extract::fixes::{self, Fix};
use crate::extract::notes::{LessonKind, Note};
use crate::extract::steps::Step;
use crate::extract::{Work, cues, own};
use crate::history::{Project, Session};
use crate::sentences::{Point, Sentence};
use crate::text::{digest, one_line};

const MAX_TITLE_CHARS: usize = 240;
const SESSION_DIGITS: usize = 4;

/// Ids live on in transcripts. They come from the session and the record, never from wording, which may improve.
fn id(kind: LessonKind, session: &Session, record: &str) -> String {
    format!("{}{}", id_start(session), digest(&[&session.id, kind.name(), record], 10))
}

fn id_start(session: &Session) -> String {
    format!("d-{}", digest(&[&session.id], SESSION_DIGITS))
}

/// Whether a derived lesson with this id could be in the session.
pub fn may_hold(session: &Session, id: &str) -> bool {
    id.starts_with(&id_start(session))
}

/// A fix is known by the last failure before it.
pub fn fix_id(session: &Session, error: &ErrorHistory, steps: &[&Step]) -> Option<String> {
    Some(id(LessonKind::Fix, session, &steps[*error.resolution.as_ref()?.failures.last()?].record))
}

pub fn lessons_in(work: &Work, session: &Session, project: &Project) -> Vec<Lesson> {
    let derived = |kind, record: &str, at, title: &str, body: String| Lesson {
        body,
        ..Lesson::new(id(kind, session, record), kind, Origin::Derived, one_line(title, MAX_TITLE_CHARS), at)
    };
    let of_points = |kind, record: &str, at, points: Vec<Point>| {
        let texts: Vec<String> = points.iter().map(Sentence::english).collect();
        Lesson { points, ..derived(kind, record, at, &texts.join(" "), texts.join("\n")) }
    };
    let mut lessons = Vec::new();
    for said in &work.decisions {
        let points = said.text.iter().cloned().map(Point::Decision).collect();
        lessons.push(of_points(LessonKind::Decision, &said.record, said.at, points));
    }
    for request in &work.requests {
        let rules = cues::preferences_in(own::without_hint(&request.text));
        if !rules.is_empty() {
            let points = rules.into_iter().map(Point::Written).collect();
            lessons.push(of_points(LessonKind::Preference, &request.record, request.at, points));
        }
    }
    let steps = work.step_list();
    let name = fixes::namer(|path| project.in_folder(path));
    for error in histories(&steps).iter().filter(|error| error.last.run().is_some()) {
        let headline = one_line(&error.diagnosis.message, MAX_TITLE_CHARS / 2);
        for dead_end in fixes::dead_ends(error, &steps, &name) {
            let proof = dead_end.proof;
            let attempt = one_line(&dead_end.text, MAX_TITLE_CHARS / 2 - 15);
            let point = Point::DeadEnd { attempt, error: headline.clone() };
            lessons.push(Lesson {
                body: format!("{}\n\n{}", error.diagnosis.message, dead_end.text),
                ..of_points(LessonKind::DeadEnd, &proof.record, proof.at, vec![point])
            });
        }
        if let Some(resolution) = &error.resolution
            && let Some(fix) = fixes::fix(error, &steps, &name)
            && let Some(id) = fix_id(session, error, &steps)
        {
            let means: Vec<&str> =
                fix.commands.iter().chain(fix.files.iter().map(|file| &file.path)).map(String::as_str).collect();
            let title = format!("{headline} → {}", one_line(&means.join(", "), MAX_TITLE_CHARS / 3));
            lessons.push(Lesson {
                id,
                ..derived(LessonKind::Fix, "", steps[resolution.passed].at, &title, fix_body(error, &fix))
            });
        }
    }
    for said in &work.notes {
        let Note { id, kind, title, body, tags, related, next_steps, .. } = said.text.clone();
        lessons.push(Lesson {
            body,
            tags,
            related,
            next_steps,
            ..Lesson::new(id, kind, Origin::Noted, title, said.at)
        });
    }
    for lesson in &mut lessons {
        lesson.project = Some(project.root.clone());
        lesson.session_id = Some(session.id.clone());
    }
    lessons
}

fn fix_body(error: &ErrorHistory, fix: &Fix) -> String {
    let commands = fix.commands.iter().map(|command| format!("$ {command}"));
    let files = fix.files.iter().map(|file| format!("{}\n{}", file.path, file.diff));
    let parts = [error.diagnosis.message.clone()].into_iter().chain(commands).chain(files);
    parts.chain([format!("✓ {}", fix.verified_by)]).collect::<Vec<_>>().join("\n\n")
}
