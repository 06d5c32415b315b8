//! Where to read and what to hide: fixed when the program starts, and by the person alone.

use std::ffi::OsString;
use std::path::PathBuf;

use providers::{Provider, paths};

use super::{Exclusion, Project};
use crate::prices::Prices;
use crate::text::Redactor;

pub struct Settings {
    pub sources: Vec<Source>,
    /// Never empty.
    pub homes: Vec<PathBuf>,
    /// False when homes were named, as the variables then describe another machine.
    pub reads_variables: bool,
    pub working_folder: PathBuf,
    pub exclusions: Vec<Exclusion>,
    pub redactor: Redactor,
    pub prices: Prices,
}

pub struct Source {
    pub provider: &'static dyn Provider,
    pub roots: Vec<PathBuf>,
}

impl Settings {
    pub fn variable(&self, name: &str) -> Option<OsString> {
        if !self.reads_variables {
            return None;
        }
        std::env::var_os(name).filter(|value| !value.is_empty())
    }

    /// A path as a person gives it, made absolute and normalized.
    pub fn resolve(&self, path: &str) -> String {
        match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => paths::normalize(&format!("{}{rest}", self.homes[0].display())),
            None => paths::resolve(&self.working_folder.to_string_lossy(), path),
        }
    }

    pub fn has_exclusions(&self) -> bool {
        !self.exclusions.is_empty()
    }

    pub fn excludes(&self, project: &Project) -> bool {
        self.exclusions.iter().any(|exclusion| exclusion.hides(project))
    }

    /// The folders in which we look.
    pub fn folders(&self) -> Vec<String> {
        let roots = self.sources.iter().flat_map(|source| &source.roots);
        // Most agents are not installed. Their folders are named only if there is no other.
        let is_any_there = roots.clone().any(|root| root.exists());
        roots.filter(|root| !is_any_there || root.exists()).map(|root| root.display().to_string()).collect()
    }
}
