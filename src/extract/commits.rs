//! The evidence that a command made a commit.

use super::steps::Run;
use crate::shell::Script;

#[derive(Clone)]
pub struct Claim {
    /// The start of the hash, as git printed it.
    pub hash: Option<String>,
    pub subject: Option<String>,
}

/// A command that failed may still have committed, as when a push follows; but then only git's own words count.
pub fn claims(script: &Script, output: &str, has_failed: bool) -> Vec<Claim> {
    let subjects = script.commit_subjects();
    if subjects.is_empty() {
        return Vec::new();
    }
    let mut claims: Vec<Claim> = output.lines().filter_map(announced).collect();
    for subject in subjects.into_iter().flatten().filter(|_| !has_failed) {
        if !claims.iter().any(|claim| claim.subject.as_ref() == Some(&subject)) {
            claims.push(Claim { hash: None, subject: Some(subject) });
        }
    }
    claims
}

/// What some commands committed, in order, without the commits that an amend replaced.
pub fn standing_subjects<'r>(runs: impl Iterator<Item = &'r Run>) -> Vec<&'r str> {
    let mut subjects = Vec::new();
    for run in runs {
        let mut made = run.commits.iter().filter_map(|claim| claim.subject.as_deref()).peekable();
        if made.peek().is_some() && run.command.contains(" --amend") {
            subjects.pop();
        }
        subjects.extend(made);
    }
    subjects
}

/// `[main 1a2b3c4] subject`, or with `(root-commit)` or `detached HEAD` before the hash.
fn announced(line: &str) -> Option<Claim> {
    let (place, subject) = line.trim().strip_prefix('[')?.split_once(']')?;
    let (_, hash) = place
        .rsplit_once(' ')
        .filter(|(_, hash)| hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(Claim {
        hash: Some(hash.to_owned()),
        subject: Some(subject.trim().to_owned()).filter(|subject| !subject.is_empty()),
    })
}

/// The branch that git last said it committed on.
pub fn announced_branch(output: &str) -> Option<String> {
    let line = output.lines().rfind(|line| announced(line).is_some())?;
    let branch = line.trim().strip_prefix('[')?.split(' ').next()?;
    (branch != "detached").then(|| branch.to_owned())
}
