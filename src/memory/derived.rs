//! The lessons in one session's work.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::causes::Repair;
use super::{Lesson, MAX_TITLE_CHARS, Origin, Standing};
use crate::extract::cues::Firmness;
use crate::extract::errors::{ErrorHistory, histories};
use crate::extract::fixes::{self, DeadEnd, Fix, Name, Worth};
use crate::extract::notes::{LessonKind, Note};
use crate::extract::steps::Step;
use crate::extract::{Said, Work, cues, own};
use crate::history::{Project, Session};
use crate::sentences::{Decision, Point};
use crate::text::{digest, one_line};

const SESSION_DIGITS: usize = 4;
const MAX_FILES: usize = 5;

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
    let name = fixes::namer(|path| project.in_folder(path));
    let mut lessons = decisions(work, &name, session);
    lessons.extend(preferences(work, session));
    let steps = work.step_list();
    for error in histories(&steps).iter().filter(|error| error.last.run().is_some()) {
        lessons.extend(dead_ends(error, &steps, &name, session));
        lessons.extend(fix(error, &steps, &name, session));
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

fn of_points(kind: LessonKind, session: &Session, record: &str, at: Timestamp, points: Vec<Point>) -> Lesson {
    let mut lesson = Lesson::new(id(kind, session, record), kind, Origin::Derived, String::new(), at);
    lesson.set_points(points);
    lesson
}

fn listed_if(is_worth_it: bool) -> Standing {
    if is_worth_it { Standing::Listed } else { Standing::Unlisted }
}

fn decisions(work: &Work, name: Name, session: &Session) -> Vec<Lesson> {
    let settled: HashMap<&str, _> = work.settled.iter().map(|said| (said.record.as_str(), &said.text)).collect();
    let lesson = |said: &Said<Vec<Decision>>| {
        let settled = settled.get(said.record.as_str()).copied();
        let points = settled.unwrap_or(&said.text).iter().cloned().map(Point::Decision).collect();
        let mut lesson = of_points(LessonKind::Decision, session, &said.record, said.at, points);
        lesson.standing = listed_if(settled.is_some());
        if let Some(gist) = work.plan_gists.iter().find(|gist| gist.record == said.record) {
            // Of a plan only the heading is settled, but its body should say more.
            lesson.body.clone_from(&gist.text);
        } else if let Some(asked) = work.requests.iter().position(|request| request.record == said.record) {
            let files = files_changed_for(work, asked, name);
            if !files.is_empty() {
                lesson.body = format!("{}\n\n→ {}", lesson.body, files.join(", "));
            }
        } else {
            lesson.worth = Worth::lasting_if(lesson.points.iter().any(lasts));
        }
        lesson
    };
    work.decisions.iter().map(lesson).collect()
}

/// The first few, which show what a short choice was about.
fn files_changed_for<'w>(work: &'w Work, request: usize, name: Name) -> Vec<&'w str> {
    let period = work.requests[request].at..work.requests.get(request + 1).map_or(Timestamp::MAX, |next| next.at);
    let edits = work.steps.iter().filter(|step| period.contains(&step.at)).filter_map(Step::touch);
    let mut seen = HashSet::new();
    edits.map(|edit| name(&edit.path)).filter(|path| seen.insert(*path)).take(MAX_FILES).collect()
}

/// Without its alternative or its reason, the agent's choice is only something that it did.
fn lasts(point: &Point) -> bool {
    match point {
        // A running commentary names an alternative to nearly every step.
        Point::Decision(Decision::InPassing(text)) if cues::is_commentary(text) => cues::is_argued(text),
        Point::Decision(Decision::Said(text) | Decision::InPassing(text)) => {
            cues::is_argued(text) || cues::names_what_it_replaces(text)
        }
        _ => true,
    }
}

fn preferences(work: &Work, session: &Session) -> Vec<Lesson> {
    let lesson = |request: &Said| {
        let mut rules = cues::preferences_in(own::without_hint(&request.text));
        let is_lasting = rules.iter().any(|rule| rule.firmness == Firmness::Outright);
        rules.retain(|rule| !is_lasting || rule.firmness == Firmness::Outright);
        if rules.is_empty() {
            return None;
        }
        let points = rules.into_iter().map(|rule| Point::Written(rule.text)).collect();
        Some(Lesson {
            standing: if is_lasting { Standing::Listed } else { Standing::IfRepeated },
            ..of_points(LessonKind::Preference, session, &request.record, request.at, points)
        })
    };
    work.requests.iter().filter_map(lesson).collect()
}

fn headline(error: &ErrorHistory, session: &Session) -> String {
    one_line(&error.diagnosis.message.replace(&format!("{}/", session.folder()), ""), MAX_TITLE_CHARS * 2 / 3 - 10)
}

fn dead_ends(error: &ErrorHistory, steps: &[&Step], name: Name, session: &Session) -> Vec<Lesson> {
    let lesson = |dead_end: DeadEnd| {
        let point = Point::DeadEnd {
            attempt: one_line(&dead_end.text, MAX_TITLE_CHARS / 2 - 15),
            error: headline(error, session),
        };
        Lesson {
            body: format!("{}\n\n{}", error.diagnosis.message, dead_end.text),
            standing: listed_if(dead_end.is_real_attempt),
            worth: Worth::lasting_if(!dead_end.only_edits_tests),
            ..of_points(LessonKind::DeadEnd, session, &dead_end.proof.record, dead_end.proof.at, vec![point])
        }
    };
    fixes::dead_ends(error, steps, name).into_iter().map(lesson).collect()
}

fn fix(error: &ErrorHistory, steps: &[&Step], name: Name, session: &Session) -> Option<Lesson> {
    let resolution = error.resolution.as_ref()?;
    let (failed, passed) = (steps[*resolution.failures.last()?], steps[resolution.passed]);
    let bare = Lesson::new(
        fix_id(session, error, steps)?,
        LessonKind::Fix,
        Origin::Derived,
        headline(error, session),
        passed.at,
    );
    let Some(fix) = fixes::fix(error, steps, name) else {
        // An earlier version may have seen a fix here, and given out its id.
        return Some(Lesson { body: error.diagnosis.message.clone(), standing: Standing::Unlisted, ..bare });
    };
    let means: Vec<&str> =
        fix.commands.iter().chain(fix.files.iter().map(|file| &file.path)).map(String::as_str).collect();
    let worth = fix.worth(error.diagnosis);
    Some(Lesson {
        title: format!("{} → {}", bare.title, one_line(&means.join(", "), MAX_TITLE_CHARS / 3)),
        body: fix_body(error, &fix),
        worth,
        repair: (worth != Worth::Passing).then(|| Repair::between(failed, passed)),
        topic: Some(fix.topic(error.diagnosis)),
        ..bare
    })
}

fn fix_body(error: &ErrorHistory, fix: &Fix) -> String {
    let wrong = fix.instead_of.iter().map(|command| format!("✗ {command}"));
    let commands = wrong.chain(fix.commands.iter().map(|command| format!("$ {command}")));
    let files = fix.files.iter().map(|file| format!("{}\n{}", file.path, file.diff));
    let parts = [error.diagnosis.message.clone()].into_iter().chain(commands).chain(files);
    parts.chain([format!("✓ {}", fix.verified_by.lines().next().unwrap_or(""))]).collect::<Vec<_>>().join("\n\n")
}
