//! What the shared arguments select.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use providers::{Window, paths};

use super::{History, Project};
use crate::sentences::BadValue;

#[derive(Clone, Default)]
pub struct Filter {
    pub project: Option<ProjectFilter>,
    pub window: Window,
}

#[derive(Clone)]
pub enum ProjectFilter {
    /// A folder and everything below it, also in the other checkouts of the repository that holds it.
    Path {
        spellings: Vec<String>,
        repository: Option<(String, String)>,
    },
    /// Exactly one project, by its root.
    Root(String),
    Name(String),
    Glob(GlobMatcher),
}

impl ProjectFilter {
    pub fn parse(text: &str, history: &History) -> Result<Self, BadValue> {
        let path = history.settings.resolve(text);
        let is_path = Self::is_path(text);
        let is_folder = || Path::new(&path).is_dir();
        if text.contains(['*', '?', '[', '{']) && !(is_path && is_folder()) {
            return glob(if is_path { &path } else { text }).map(Self::Glob);
        }
        if !(is_path || (text.contains('/') && is_folder())) {
            return Ok(Self::Name(paths::normalize(text).to_lowercase()));
        }
        let project = history.project_at(&path);
        let repository =
            paths::below(&project.checkout, &project.path).map(|inside| (project.root.clone(), inside.to_owned()));
        Ok(Self::Path { spellings: spellings(&path), repository })
    }

    pub fn is_path(text: &str) -> bool {
        paths::is_absolute(text)
            || matches!(text, "." | "..")
            || ["./", "../", ".\\", "~"].iter().any(|start| text.starts_with(start))
    }

    pub fn matches(&self, project: &Project) -> bool {
        let places = [&project.path, &project.root];
        match self {
            Self::Root(root) => project.root == *root,
            Self::Name(part) if part.contains('/') => project.path.to_lowercase().contains(part),
            Self::Name(part) => {
                [&project.name, paths::name(&project.path)].iter().any(|name| name.to_lowercase().contains(part))
            }
            Self::Glob(glob) => {
                let mut folders = places.iter().flat_map(|place| Path::new(place).ancestors());
                glob.is_match(&project.name)
                    || glob.is_match(paths::name(&project.path))
                    || folders.any(|folder| glob.is_match(folder) || glob.is_match(folder.join("")))
            }
            Self::Path { spellings, repository } => {
                let is_twin = |(root, inside): &(String, String)| {
                    let own = paths::below(&project.checkout, &project.path).unwrap_or("");
                    project.root == *root && (inside.is_empty() || paths::below(inside, own).is_some())
                };
                spellings.iter().any(|folder| places.iter().any(|place| paths::below(folder, place).is_some()))
                    || repository.as_ref().is_some_and(is_twin)
            }
        }
    }
}

pub(super) fn glob(pattern: &str) -> Result<GlobMatcher, BadValue> {
    let refusal = |error: globset::Error| BadValue::NotAGlob { cause: error.to_string() };
    let glob = GlobBuilder::new(&pattern.replace('\\', "/")).case_insensitive(true).build().map_err(refusal)?;
    // A set reports a pattern that is too large, where a single matcher would panic.
    globset::GlobSetBuilder::new().add(glob.clone()).build().map_err(refusal)?;
    Ok(glob.compile_matcher())
}

/// Agents record a folder with its links resolved.
pub(super) fn spellings(path: &str) -> Vec<String> {
    let mut spellings = vec![path.to_owned()];
    if !path.starts_with("//")
        && let Ok(resolved) = std::fs::canonicalize(path)
    {
        spellings.push(paths::normalize(&resolved.to_string_lossy()));
    }
    spellings
}
