//! What a project's repository adds to its report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use providers::{Window, paths};

use super::part::Part;
use super::project::Evidence;
use crate::answer::trace::Evidence as Tie;
use crate::extract::steps::Step;
use crate::git::{BRANCH_LIFETIME, Commit, FileState, Repository, Routes};
use crate::history::Project;
use crate::query::commits::{self, Authored};
use crate::query::{Context, keys};

#[derive(Default)]
pub struct GitFacts {
    /// The person's, oldest first.
    pub commits: Vec<Authored>,
    /// How many more there are, by other people.
    pub other_commits: usize,
    pub routes: Routes,
    /// The places of the routes that were merged in the window, and that the person began.
    pub own_merged_routes: Vec<usize>,
    /// The places of the routes that someone else began.
    pub colleagues_routes: Vec<usize>,
    /// The hashes of the commits that no remote has.
    pub unpushed: HashSet<String>,
}

impl GitFacts {
    pub fn read(
        context: &Context,
        repository: &Repository,
        project: &Project,
        evidence: &Evidence,
        window: Window,
        has_sessions: bool,
    ) -> Result<Self, String> {
        let mut all = repository.commits(window.since, window.until)?;
        if all.is_empty() && !has_sessions {
            return Ok(Self::default());
        }
        all.reverse();
        let mut commits = evidence.witnesses.attribute(all, &project.root);
        context.attribute_by_edits(
            project,
            repository,
            &mut commits,
            window.since.map(|since| (&evidence.edits, since)),
        );
        let mut identity = repository.identity();
        let author = context.arguments.get(&keys::AUTHOR);
        let routes = repository.routes(window.widened(BRANCH_LIFETIME).since)?;
        identity.learn_names(&routes.people);
        let is_wanted = |commit: &Commit| {
            author.as_ref().map_or_else(|| identity.owns(commit), |author| commits::is_by(commit, author))
        };
        let total = commits.len();
        let wanted: Vec<bool> =
            commits.iter().map(|made| is_wanted(&made.commit) || (author.is_none() && made.author.is_some())).collect();
        let is_own_and_merged = |place: &usize| {
            let route = &routes.all[*place];
            route.merged.is_some_and(|merged| window.contains(merged)) && route.owners_commit().is_some_and(is_wanted)
        };
        let own_merged_routes = (0..routes.all.len()).filter(is_own_and_merged).collect();
        let commits: Vec<Authored> =
            commits.into_iter().zip(wanted).filter_map(|(made, is_wanted)| is_wanted.then_some(made)).collect();
        // People commit under addresses that their settings do not have. One commit may only look like a session's edits.
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for made in &commits {
            let is_sure =
                made.author.as_ref().is_none_or(|author| author.evidence != Tie::Edit) || is_wanted(&made.commit);
            *counts.entry(&made.commit.author).or_default() += 1 + usize::from(is_sure);
        }
        let is_a_colleagues = |commit: &Commit| !is_wanted(commit) && counts.get(commit.author.as_str()) < Some(&2);
        let colleagues_routes = (0..routes.all.len())
            .filter(|place| routes.all[*place].owners_commit().is_some_and(is_a_colleagues))
            .collect();
        let unpushed = if commits.is_empty() { HashSet::new() } else { repository.unpushed()?.into_iter().collect() };
        Ok(Self {
            other_commits: total - commits.len(),
            commits,
            routes,
            own_merged_routes,
            colleagues_routes,
            unpushed,
        })
    }
}

/// The files that the agents changed and that differ from HEAD now, each looked at in the checkout where it was changed.
pub fn uncommitted<'p>(context: &Context, parts: &'p [Part]) -> Vec<&'p str> {
    let mut by_checkout: BTreeMap<&str, (&Project, BTreeSet<&str>)> = BTreeMap::new();
    for part in parts.iter().filter(|part| part.project.is_checked_out()) {
        let touched = part.steps.iter().filter_map(Step::touch).map(|touch| touch.path.as_str());
        let (_, files) = by_checkout.entry(&part.project.checkout).or_insert_with(|| (&part.project, BTreeSet::new()));
        files.extend(touched.filter(|path| !paths::is_absolute(path)));
    }
    let mut dirty = BTreeSet::new();
    for (project, touched) in by_checkout.into_values().filter(|(_, touched)| !touched.is_empty()) {
        let asked: Vec<String> = touched.iter().map(|path| (*path).to_owned()).collect();
        let states = context.ask_git(project, |repository| repository.file_states(&asked)).unwrap_or_default();
        let differing =
            touched.into_iter().zip(states).filter(|(_, state)| matches!(state, FileState::Dirty | FileState::Removed));
        dirty.extend(differing.map(|(path, _)| path));
    }
    dirty.into_iter().collect()
}
