//! What a new project is, where its commit says only "Initial version".

use crate::answer::work;
use crate::extract::prose::{self, subject};
use crate::git::Repository;
use crate::query::pieces::Piece;
use crate::text::Redactor;

/// Adds the opening sentence of the README that the piece wrote to its title.
pub fn explain(answer: &mut work::Piece, piece: &Piece, repository: &Repository, redactor: Redactor) {
    if !subject::only_begins(&answer.title) {
        return;
    }
    let mut readmes = piece.commits.iter().filter_map(|made| repository.versions(&made.commit, "README.md").ok());
    let written = readmes.find(|(_, new)| !new.is_empty()).filter(|(old, _)| old.is_empty());
    let opening = written.and_then(|(_, new)| prose::readme_opening(&redactor.apply(&providers::decode(&new))));
    if let Some(opening) = opening {
        answer.title = format!("{}: {opening}", prose::capitalized(&answer.title));
    }
}
