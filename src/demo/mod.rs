//! The history behind `--demo`: a story (`fixtures/demo/story.json`) acted out in a temporary home.
//!
//! Edits and commits really happen, and each agent's writer records them in that agent's format, so the sample goes
//! through the same providers as anyone's history.

mod claude;
mod codex;
mod opencode;
mod project;
mod schedule;
mod session;
mod story;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use providers::Scratch;
use serde_json::Value;

use project::Project;
use schedule::Schedule;
use session::Session;
use story::{Agent, Story};

use crate::sentences::BadArgument;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const PROJECTS_FOLDER: &str = "work";
const MAIN_PROJECT: &str = "storefront";

/// A temporary home, removed on drop.
pub struct Demo {
    home: PathBuf,
    _folder: Scratch,
}

impl Demo {
    pub fn create(now: &ZonedDateTime) -> Result<Demo, BadArgument> {
        Self::build(now).map_err(|error| BadArgument::NoDemo { cause: error.to_string() })
    }

    fn build(now: &ZonedDateTime) -> Outcome<Demo> {
        let mut home = PathBuf::new();
        let folder = Scratch::new(|folder| -> Outcome {
            // Agents record resolved paths, and macOS keeps temporary folders behind a link. On Windows the resolved
            // form has a `\\?\` prefix that no agent writes.
            home = if cfg!(windows) { folder.to_owned() } else { folder.canonicalize()? };
            act_out(&Story::built_in()?, &home, now)?;
            #[cfg(windows)]
            make_removable(&home)?;
            Ok(())
        })?;
        Ok(Demo { home, _folder: folder })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The main project, which stands in for the working folder.
    pub fn working_folder(&self) -> PathBuf {
        self.home.join(PROJECTS_FOLDER).join(MAIN_PROJECT)
    }
}

fn act_out(story: &Story, home: &Path, now: &ZonedDateTime) -> Outcome {
    let schedule = Schedule::new(story, now)?;
    for seed in &story.projects {
        Project::build(home.join(PROJECTS_FOLDER).join(&seed.name), seed, &schedule.beginning()?, |project| {
            for scene in &seed.scenes {
                let session = Session::perform(scene, project, &schedule)?;
                match scene.agent {
                    Agent::Claude => claude::write(home, &session)?,
                    Agent::Codex => codex::write(home, &session)?,
                    Agent::Reviewer => codex::write_review(home, &session)?,
                    Agent::Opencode => opencode::write(home, &session)?,
                    Agent::Nobody => {}
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Git's objects are read-only, and not every Windows file system deletes such files.
#[cfg(windows)]
#[expect(clippy::permissions_set_readonly_false, reason = "its danger is on Unix")]
fn make_removable(path: &Path) -> std::io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| make_removable(&entry?.path()));
    }
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

fn write_file(path: &Path, content: &str) -> Outcome {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(fs::write(path, content)?)
}

fn write_lines(path: &Path, records: &[Value]) -> Outcome {
    write_file(path, &records.iter().map(|record| format!("{record}\n")).collect::<String>())
}

/// As Claude Code and Codex write a time.
fn utc(time: &ZonedDateTime) -> String {
    format!("{:.3}", time.timestamp())
}
