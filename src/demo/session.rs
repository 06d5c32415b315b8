//! Performs a scene on its project, and keeps what happened in terms that no agent owns.

use std::path::PathBuf;

use jiff::ZonedDateTime;
use serde_json::Value;

use super::Outcome;
use super::project::Project;
use super::schedule::Schedule;
use super::story::{Scene, StoryStep, Todo};

pub struct Session<'s> {
    pub id: &'s str,
    pub title: &'s str,
    pub folder: PathBuf,
    /// At its start.
    pub branch: String,
    pub start: ZonedDateTime,
    pub beats: Vec<Beat<'s>>,
}

pub struct Beat<'s> {
    pub start: ZonedDateTime,
    /// When a call's result arrives.
    pub end: ZonedDateTime,
    pub branch: String,
    pub event: Event<'s>,
    pub usage: Usage,
}

pub enum Event<'s> {
    Request(&'s str),
    Message {
        text: &'s str,
        ends_turn: bool,
    },
    Read {
        path: PathBuf,
        content: String,
    },
    Write {
        path: PathBuf,
        content: &'s str,
    },
    Edit {
        path: PathBuf,
        old: &'s str,
        new: &'s str,
        applied: Option<Applied>,
    },
    /// The exit code and output, unless the agent died first.
    Command {
        line: String,
        result: Option<(i32, String)>,
    },
    Todos(&'s [Todo]),
    Plan(&'s str),
    HandOver(&'s str),
    CarryOut(&'s str),
    Recap(&'s str),
    Note(&'s Value),
    Subagent {
        id: &'s str,
        beats: Vec<Beat<'s>>,
    },
}

/// A file around an edit that worked.
pub struct Applied {
    before: String,
    after: String,
}

impl Applied {
    pub fn unified_diff(&self) -> String {
        let mut options = git2::DiffOptions::new();
        options.context_lines(1);
        let patch =
            git2::Patch::from_buffers(self.before.as_bytes(), None, self.after.as_bytes(), None, Some(&mut options));
        let printed = patch.and_then(|mut patch| patch.to_buf()).expect("both texts are in memory");
        let printed = String::from_utf8_lossy(&printed);
        printed.find("@@").map_or_else(String::new, |first_hunk| printed[first_hunk..].to_owned())
    }
}

/// Tokens of one response.
pub struct Usage {
    pub input: usize,
    pub cached: usize,
    pub output: usize,
}

impl Usage {
    /// The cached context grows as a session goes on.
    fn of_step(position: usize) -> Usage {
        Usage {
            input: 900 + position * 370 % 1100,
            cached: 14_000 + position * 1800,
            output: 180 + position * 230 % 700,
        }
    }
}

impl<'s> Session<'s> {
    pub fn perform(scene: &'s Scene, project: &mut Project, schedule: &Schedule) -> Outcome<Session<'s>> {
        let folder = project.folder.clone();
        let branch = project.branch.clone();
        let mut stage = Stage { project, schedule, days_ago: scene.days_ago };
        let beats = stage.beats(&scene.steps, scene.start_second())?;
        let start = schedule.at(scene.days_ago, scene.start_second())?;
        Ok(Session { id: &scene.id, title: &scene.title, folder, branch, start, beats })
    }
}

struct Stage<'a, 'r> {
    project: &'a mut Project<'r>,
    schedule: &'a Schedule,
    days_ago: i64,
}

impl Stage<'_, '_> {
    fn beats<'s>(&mut self, steps: &'s [StoryStep], mut second: i64) -> Outcome<Vec<Beat<'s>>> {
        const CALL_SECONDS: i64 = 4;
        let mut beats = Vec::new();
        for step in steps {
            let length =
                if matches!(step, StoryStep::Delegate(..)) { step.seconds() - CALL_SECONDS } else { CALL_SECONDS };
            let start = self.schedule.at(self.days_ago, second)?;
            let end = self.schedule.at(self.days_ago, second + length)?;
            let branch = self.project.branch.clone();
            if let Some(event) = self.event(step, second, &end)? {
                beats.push(Beat { start, end, branch, event, usage: Usage::of_step(beats.len()) });
            }
            second += step.seconds();
        }
        Ok(beats)
    }

    fn event<'s>(&mut self, step: &'s StoryStep, second: i64, end: &ZonedDateTime) -> Outcome<Option<Event<'s>>> {
        let project = &mut *self.project;
        let command = |line: &str, code, output| Event::Command { line: line.to_owned(), result: Some((code, output)) };
        Ok(Some(match step {
            StoryStep::Pause(_) => return Ok(None),
            StoryStep::Ask(text) => Event::Request(text),
            StoryStep::Say(text) => Event::Message { text, ends_turn: false },
            StoryStep::Reply(text) => Event::Message { text, ends_turn: true },
            StoryStep::Read(path) => Event::Read { path: project.absolute(path), content: project.read(path)? },
            StoryStep::Write(path, content) => {
                project.write(path, content)?;
                Event::Write { path: project.absolute(path), content }
            }
            StoryStep::Edit(path, old, new) => {
                let before = project.read(path)?;
                if before.matches(old).count() != 1 {
                    return Err(format!("{path} does not hold {old:?} exactly once").into());
                }
                let after = before.replace(old, new);
                project.write(path, &after)?;
                Event::Edit { path: project.absolute(path), old, new, applied: Some(Applied { before, after }) }
            }
            StoryStep::FailedEdit(path, old, new) => {
                Event::Edit { path: project.absolute(path), old, new, applied: None }
            }
            StoryStep::Run(line, code, output) => command(line, *code, output.clone()),
            StoryStep::Crash(line) => Event::Command { line: line.clone(), result: None },
            StoryStep::Commit(subject) => {
                command(&format!("git add -A && git commit -m {}", quoted(subject)), 0, project.commit(subject, end)?)
            }
            StoryStep::Push => command("git push", 0, project.push()?),
            StoryStep::Branch(name) => command(&format!("git switch -c {name}"), 0, project.start_branch(name)?),
            StoryStep::Open(number, title) => {
                let line = format!("gh pr create --title {} --fill", quoted(title));
                command(&line, 0, project.open_pull_request(*number, title))
            }
            StoryStep::Merge => {
                project.merge_pull_request(end)?;
                command("gh pr merge --merge --delete-branch", 0, String::new())
            }
            StoryStep::Todos(todos) => Event::Todos(todos),
            StoryStep::Plan(plan) => Event::Plan(plan),
            StoryStep::HandOver(plan) => Event::HandOver(plan),
            StoryStep::CarryOut(plan) => Event::CarryOut(plan),
            StoryStep::Recap(text) => Event::Recap(text),
            StoryStep::Note(arguments) => Event::Note(arguments),
            StoryStep::Delegate(id, steps) => Event::Subagent { id, beats: self.beats(steps, second)? },
        }))
    }
}

/// As one word of a shell command.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('$', "\\$"))
}
