//! The shape of `fixtures/demo/story.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
pub struct Story {
    pub projects: Vec<Seed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seed {
    pub name: String,
    /// The first commit.
    pub files: BTreeMap<String, String>,
    /// In order, and never overlapping: each finds the files as the last left them.
    pub scenes: Vec<Scene>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scene {
    pub agent: Agent,
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub title: String,
    pub days_ago: i64,
    /// Hour and minute.
    pub start: (i64, i64),
    pub steps: Vec<StoryStep>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    /// Codex's built-in reviewer.
    Reviewer,
    Opencode,
    /// Work by hand, which leaves no transcript.
    Nobody,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StoryStep {
    /// The person's words.
    Ask(String),
    /// The assistant's words in mid-turn.
    Say(String),
    /// The assistant's words that end a turn.
    Reply(String),
    /// Minutes in which nothing happens.
    Pause(i64),
    Read(String),
    /// A new file: path, content.
    Write(String, String),
    /// Path, old text, new text.
    Edit(String, String, String),
    /// An edit whose old text is not in the file.
    FailedEdit(String, String, String),
    /// Command, exit code, output. Nothing is run.
    Run(String, i32, String),
    /// A command during which the agent dies.
    Crash(String),
    /// Commits every file changed since the last commit.
    Commit(String),
    Push,
    /// Starts a branch, and stays on it until it is merged.
    Branch(String),
    /// Opens a pull request for the branch: number, title.
    Open(u32, String),
    /// Merges that pull request, and returns to the main branch.
    Merge,
    Todos(Vec<Todo>),
    /// A plan that the person approves. Claude Code only, like all that follow.
    Plan(String),
    /// A plan that the person approves with "clear context". It ends the session.
    HandOver(String),
    /// Such a plan, as it opens the next session within a minute.
    CarryOut(String),
    /// What the agent sums up for a person who has been away.
    Recap(String),
    /// The arguments of a `record_note` call.
    Note(Value),
    /// A subagent's id and steps, from its brief to its reply.
    Delegate(String, Vec<StoryStep>),
}

#[derive(Deserialize, Serialize)]
pub struct Todo {
    pub content: String,
    pub status: String,
}

impl Story {
    pub fn built_in() -> serde_json::Result<Story> {
        serde_json::from_str(include_str!("../../fixtures/demo/story.json"))
    }
}

impl StoryStep {
    /// Under the five minutes that would make a gap idle, and uneven enough to look like work.
    pub fn seconds(&self) -> i64 {
        match self {
            StoryStep::Pause(minutes) => minutes * 60,
            StoryStep::Delegate(_, steps) => steps.iter().map(StoryStep::seconds).sum(),
            StoryStep::Commit(_) | StoryStep::Push | StoryStep::Todos(_) | StoryStep::Note(_) => 50,
            StoryStep::Branch(_) | StoryStep::HandOver(_) | StoryStep::Recap(_) => 20,
            StoryStep::Open(..) | StoryStep::Merge | StoryStep::CarryOut(_) => 70,
            StoryStep::Ask(_) | StoryStep::Read(_) | StoryStep::Reply(_) | StoryStep::Crash(_) => 140,
            StoryStep::Say(_) | StoryStep::Run(..) | StoryStep::FailedEdit(..) => 215,
            StoryStep::Write(..) | StoryStep::Edit(..) | StoryStep::Plan(_) => 280,
        }
    }
}

impl Scene {
    pub fn start_second(&self) -> i64 {
        (self.start.0 * 60 + self.start.1) * 60
    }

    pub fn end_second(&self) -> i64 {
        self.start_second() + self.steps.iter().map(StoryStep::seconds).sum::<i64>()
    }
}
