//! An instruction with no sign that it is meant to last counts once it is given again in another session.

use std::collections::{BTreeSet, HashMap};

use super::{Lesson, Standing};
use crate::ranking::{is_stop_word, stem};
use crate::sentences::Sentence;
use crate::shell::is_among;

const FILLERS: &str = "no nope ok okay please again just also oh here instead not rather t";

/// The instructions of one project.
#[derive(Default)]
pub struct Habits {
    sessions_by_wording: HashMap<Vec<String>, BTreeSet<String>>,
}

impl Habits {
    pub fn of<'l>(lessons: impl IntoIterator<Item = &'l Lesson>) -> Self {
        let mut habits = Self::default();
        for lesson in lessons.into_iter().filter(|lesson| lesson.standing == Standing::IfRepeated) {
            for point in &lesson.points {
                let sessions = habits.sessions_by_wording.entry(wording(&point.english())).or_default();
                sessions.extend(lesson.session_id.clone());
            }
        }
        habits
    }

    /// Keeps the lesson's instructions that were repeated. False if none was.
    pub fn confirm(&self, lesson: &mut Lesson) -> bool {
        let is_repeated =
            |text: &str| self.sessions_by_wording.get(&wording(text)).is_some_and(|sessions| sessions.len() > 1);
        let points = lesson.points.iter().filter(|point| is_repeated(&point.english())).cloned().collect();
        lesson.set_points(points);
        lesson.topic = Some(wording(&lesson.body).join(" "));
        !lesson.points.is_empty()
    }
}

/// The stems of the words that matter. Their order is kept: "tabs, not spaces" is not "spaces, not tabs".
fn wording(instruction: &str) -> Vec<String> {
    let lower = instruction.to_lowercase().replace("dont", "don't").replace("do not", "don't");
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.filter(|word| !is_stop_word(word) && !is_among(word, FILLERS));
    words.map(|word| stem(word.trim_start_matches('请')).to_owned()).collect()
}
