//! Reading through libgit2, which starts no programs.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Once;

use git2::{
    AttrCheckFlags, ErrorCode, Index, IndexEntryExtendedFlag, IndexEntryFlag, ObjectType, Oid, RepositoryOpenFlags,
    Status, StatusOptions, Tree,
};
use rustc_hash::FxHashMap;

use super::mailmap::Mailmap;
use super::refs::{self, Tip, TipKind};
use super::working_copy::{Comparison, normalize, read, read_text};
use super::{Commit, Location, MAX_UNPUSHED, Reader, SKEW_COMMITS, lossy, timestamp};

/// A few objects can describe an astronomically large tree.
const MAX_TREE_ENTRIES: usize = 2_000_000;

pub(super) struct Library {
    repository: git2::Repository,
    mailmap: OnceCell<Mailmap>,
}

impl Library {
    pub fn open(location: &Location) -> Result<Library, git2::Error> {
        // Hashing each object again is a quarter of the cost of reading it. zlib's checksum still tells damage.
        static SET_UP: Once = Once::new();
        SET_UP.call_once(|| git2::opts::strict_hash_verification(false));
        let no_ceilings: [&str; 0] = [];
        let repository = git2::Repository::open_ext(&location.worktree, RepositoryOpenFlags::NO_SEARCH, no_ceilings)?;
        Ok(Library { repository, mailmap: OnceCell::new() })
    }

    fn mailmap(&self) -> &Mailmap {
        self.mailmap.get_or_init(|| {
            let config = self.repository.config().ok();
            let top = self.repository.workdir();
            let blob = config.as_ref().and_then(|config| config.get_string("mailmap.blob").ok());
            let blob = blob.or_else(|| top.is_none().then(|| "HEAD:.mailmap".to_owned()));
            let file = config.and_then(|config| config.get_path("mailmap.file").ok());
            let sources = [
                top.and_then(|top| read_text(&top.join(".mailmap"))),
                blob.and_then(|name| Some(lossy(self.repository.revparse_single(&name).ok()?.as_blob()?.content()))),
                file.and_then(|file| read_text(&top.unwrap_or(self.repository.path()).join(file))),
            ];
            let mut mailmap = Mailmap::default();
            for text in sources.iter().flatten() {
                mailmap.add(text);
            }
            mailmap
        })
    }

    fn describe(&self, commit: &git2::Commit) -> Result<Commit, String> {
        if let Ok(Some(encoding)) = commit.message_encoding()
            && !encoding.eq_ignore_ascii_case("utf-8")
        {
            return Err(format!("commit {} is encoded in {encoding}", commit.id()));
        }
        let signature = commit.author();
        let (author, email) = self.mailmap().resolve(lossy(signature.name_bytes()), lossy(signature.email_bytes()));
        let (subject, merge_body) =
            super::message::subject_and_merge_body(&lossy(commit.message_bytes()), commit.parent_count() > 1);
        Ok(Commit {
            hash: commit.id().to_string(),
            author,
            email,
            authored: timestamp(signature.when().seconds()),
            committed: timestamp(commit.time().seconds()),
            copies: Vec::new(),
            parents: commit.parent_ids().map(|parent| parent.to_string()).collect(),
            merge_body,
            subject,
        })
    }

    /// Read from the files, so that no worktree has to be opened, or even to exist.
    fn detached_heads(&self) -> impl Iterator<Item = Tip> {
        let shared = self.repository.commondir();
        let linked = shared.join("worktrees").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        std::iter::once(shared.to_owned()).chain(linked).filter_map(|git_dir| {
            let id = Oid::from_str(read_text(&git_dir.join("HEAD"))?.trim()).ok().filter(|id| !id.is_zero())?;
            Some(Tip::detached(id.to_string()))
        })
    }

    /// `None` before the first commit.
    fn head_tree(&self) -> Result<Option<Tree<'_>>, String> {
        match self.repository.head() {
            Err(error) if error.code() == ErrorCode::UnbornBranch => Ok(None),
            head => head.and_then(|head| head.peel_to_tree()).map(Some).map_err(message),
        }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        self.repository.workdir().unwrap_or(self.repository.path()).join(path)
    }

    /// Only its filter could tell whether such a file has changed, unless its size has.
    fn needs_filter(&self, index: &Index, path: &str) -> bool {
        let filter = self.repository.get_attr_bytes(Path::new(path), "filter", AttrCheckFlags::default());
        let size = self.on_disk(path).metadata().map(|metadata| metadata.len());
        let staged_size = index.get_path(Path::new(path), 0).map(|entry| u64::from(entry.file_size));
        matches!(filter, Ok(Some(_))) && size.ok() == staged_size
    }

    /// `--skip-worktree` and `--assume-unchanged` hide an edit from the status.
    fn is_overlooked_edit(&self, index: &Index, path: &str) -> bool {
        let Some(entry) = index.get_path(Path::new(path), 0) else { return false };
        let is_overlooked = IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
            || IndexEntryFlag::from_bits_truncate(entry.flags).is_valid();
        is_overlooked
            && read(&self.on_disk(path))
                .is_ok_and(|content| Oid::hash_object(ObjectType::Blob, &content) != Ok(entry.id))
    }

    /// libgit2 drops a `!name` whose rule is in a folder above.
    fn may_be_wrongly_ignored(&self, path: &str) -> bool {
        let has_negation = |folder: &str| {
            let rules = read_text(&self.on_disk(folder).join(".gitignore")).unwrap_or_default();
            rules.lines().any(|rule| rule.starts_with('!'))
        };
        self.on_disk(path).exists() && path.match_indices('/').any(|(end, _)| has_negation(&path[..end]))
    }

    /// Names only, so it reads no blobs; unlike libgit2's diff, it never enters a subtree that is unchanged.
    fn changed_paths(&self, old: Option<Oid>, new: Oid) -> Result<Vec<String>, git2::Error> {
        let mut paths = Vec::new();
        let mut pending = vec![(String::new(), [old, Some(new)])];
        let mut visited = 0;
        while let Some((prefix, ids)) = pending.pop() {
            let mut entries = BTreeMap::<_, [Option<(Oid, i32)>; 2]>::new();
            for (side, id) in ids.into_iter().enumerate() {
                let Some(id) = id else { continue };
                for entry in &self.repository.find_tree(id)? {
                    let key = (entry.name_bytes().to_vec(), entry.kind() == Some(ObjectType::Tree));
                    entries.entry(key).or_default()[side] = Some((entry.id(), entry.filemode()));
                }
            }
            visited += entries.len();
            if visited > MAX_TREE_ENTRIES {
                return Err(git2::Error::from_str("the commit changes too many files"));
            }
            for ((name, is_tree), sides) in entries.into_iter().filter(|(_, [old, new])| old != new) {
                let path = format!("{prefix}{}", String::from_utf8_lossy(&name));
                if is_tree {
                    pending.push((path + "/", sides.map(|side| side.map(|(id, _)| id))));
                } else {
                    paths.push(path);
                }
            }
        }
        paths.sort_unstable();
        Ok(paths)
    }
}

impl Reader for Library {
    fn mapped_address(&self, name: &str, address: &str) -> Result<String, String> {
        Ok(self.mailmap().resolve(name.to_owned(), address.to_owned()).1)
    }

    fn tips(&self) -> Result<Vec<Tip>, String> {
        let mut tips: Vec<_> = self.detached_heads().collect();
        for reference in self.repository.references().map_err(message)? {
            let reference = reference.map_err(message)?;
            let name = String::from_utf8_lossy(reference.name_bytes());
            if name.starts_with("refs/replace/") {
                return Err("replacement refs are not supported".to_owned());
            }
            // A remote's `HEAD` names another ref.
            let id = reference.target_peel().or(reference.target()).or_else(|| reference.resolve().ok()?.target());
            tips.extend(id.and_then(|id| refs::tip(&name, id.to_string())));
        }
        Ok(tips)
    }

    /// libgit2's own walk reads the whole history before it yields anything in order of time.
    fn history(&self, tips: &[Tip], horizon: Option<i64>) -> Result<Vec<Commit>, String> {
        // Each commit waits with its patience: how many old commits in a row the walk may still pass on that line.
        let mut pending = VecDeque::new();
        for tip in tips {
            let object = self.repository.find_object(id(&tip.hash)?, None).map_err(message)?;
            // There can be thousands of old tags and remote branches.
            let patience = if tip.kind == TipKind::Local { SKEW_COMMITS } else { 0 };
            pending.extend(object.peel_to_commit().ok().map(|commit| (commit.id(), patience)));
        }
        let mut commits = Vec::new();
        let mut best_patience = FxHashMap::default();
        while let Some((id, patience)) = pending.pop_front() {
            if best_patience.get(&id).is_some_and(|&best| best >= patience) {
                continue;
            }
            let commit = self.repository.find_commit(id).map_err(message)?;
            let latest = commit.time().seconds().max(commit.author().when().seconds());
            let is_recent = horizon.is_none_or(|horizon| latest >= horizon);
            best_patience.insert(id, if is_recent { u8::MAX } else { patience });
            if is_recent {
                commits.push(self.describe(&commit)?);
            }
            if let Some(left) = if is_recent { Some(SKEW_COMMITS) } else { patience.checked_sub(1) } {
                pending.extend(commit.parent_ids().map(|parent| (parent, left)));
            }
        }
        Ok(commits)
    }

    fn files(&self, hash: &str) -> Result<Vec<String>, String> {
        let commit = self.repository.find_commit_by_prefix(hash).map_err(message)?;
        let old = match commit.parent_count() {
            0 => None,
            1 => Some(commit.parent(0).map_err(message)?.tree_id()),
            _ => return Ok(Vec::new()),
        };
        self.changed_paths(old, commit.tree_id()).map_err(message)
    }

    fn commit(&self, revision: &str) -> Result<Option<Commit>, String> {
        match self.repository.revparse_single(revision).and_then(|object| object.peel_to_commit()) {
            Ok(commit) => self.describe(&commit).map(Some),
            Err(error) => match error.code() {
                ErrorCode::NotFound | ErrorCode::InvalidSpec | ErrorCode::Peel | ErrorCode::UnbornBranch => Ok(None),
                _ => Err(message(error)),
            },
        }
    }

    fn body(&self, hash: &str) -> Result<String, String> {
        let commit = self.repository.find_commit(id(hash)?).map_err(message)?;
        Ok(super::message::parts(&lossy(commit.message_bytes())).1.to_owned())
    }

    fn difference(&self, reached_from: &[&str], not_from: &[&str]) -> Result<Vec<String>, String> {
        let mut walk = self.repository.revwalk().map_err(message)?;
        walk.set_sorting(git2::Sort::TIME).map_err(message)?;
        for hash in reached_from {
            walk.push(id(hash)?).map_err(message)?;
        }
        for hash in not_from {
            walk.hide(id(hash)?).map_err(message)?;
        }
        walk.take(MAX_UNPUSHED).map(|id| id.map(|id| id.to_string()).map_err(message)).collect()
    }

    fn compare(&self, paths: &[&str]) -> Result<Comparison, String> {
        let mut options = StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true).exclude_submodules(true);
        options.disable_pathspec_match(true).update_index(false);
        for path in paths {
            options.pathspec(path);
        }
        let statuses = self.repository.statuses(Some(&mut options)).map_err(message)?;
        // libgit2 takes the files outside a sparse checkout for deleted.
        let index = self.repository.index().map_err(message)?;
        let is_left_out = |path: &str| {
            let flags = index.get_path(Path::new(path), 0).map_or(0, |entry| entry.flags_extended);
            IndexEntryExtendedFlag::from_bits_truncate(flags).is_skip_worktree()
        };
        let mut comparison = Comparison::default();
        for entry in statuses.iter() {
            let path = lossy(entry.path_bytes());
            let is_plain = normalize(&path).as_ref() == Some(&path);
            if !(entry.status() == Status::WT_DELETED && is_plain && is_left_out(&path)) {
                comparison.changed.insert(path.clone());
            }
            if entry.status() == Status::WT_MODIFIED && is_plain && self.needs_filter(&index, &path) {
                comparison.unknown.insert(path);
            }
        }
        for &path in paths {
            if self.is_overlooked_edit(&index, path) {
                comparison.unknown.insert(path.to_owned());
            }
        }
        if let Some(tree) = self.head_tree()? {
            for &path in paths {
                if entry_id(&tree, path)?.is_some() {
                    comparison.in_head.insert(path.to_owned());
                }
            }
        }
        let is_unlisted = |path: &&&str| !comparison.in_head.contains(**path) && !comparison.changed.contains(**path);
        if paths.iter().filter(is_unlisted).any(|path| self.may_be_wrongly_ignored(path)) {
            return Err("a nested .gitignore undoes a rule".to_owned());
        }
        Ok(comparison)
    }

    fn content(&self, revision: &str, path: &str) -> Result<Option<Vec<u8>>, String> {
        let tree = match revision {
            "HEAD" => self.head_tree()?,
            hash => Some(self.repository.find_commit(id(hash)?).and_then(|commit| commit.tree()).map_err(message)?),
        };
        let Some(tree) = tree else { return Ok(None) };
        let Some(id) = entry_id(&tree, path)? else { return Ok(None) };
        Ok(Some(self.repository.find_blob(id).map_err(message)?.content().to_vec()))
    }

    fn blame(&self, path: &str, line: usize) -> Result<String, String> {
        let mut options = git2::BlameOptions::new();
        options.min_line(line).max_line(line);
        let blame = self.repository.blame_file(Path::new(path), Some(&mut options)).map_err(message)?;
        let hunk = blame.get_line(line).ok_or_else(|| format!("no blame for line {line}"))?;
        Ok(hunk.final_commit_id().to_string())
    }
}

fn entry_id(tree: &Tree, path: &str) -> Result<Option<Oid>, String> {
    match tree.get_path(Path::new(path)) {
        Ok(entry) => Ok(Some(entry.id())),
        // A missing object, as in a treeless clone, has the same code but another class.
        Err(error) if error.code() == ErrorCode::NotFound && error.class() == git2::ErrorClass::Tree => Ok(None),
        Err(error) => Err(message(error)),
    }
}

fn id(hash: &str) -> Result<Oid, String> {
    Oid::from_str(hash).map_err(message)
}

fn message(error: git2::Error) -> String {
    error.message().to_owned()
}
