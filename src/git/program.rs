//! Reading through the `git` program.

use std::path::PathBuf;
use std::process::Command;

use rustc_hash::{FxHashMap, FxHashSet};

use super::process::{git_in, run};
use super::refs::{self, Tip, TipKind};
use super::working_copy::Comparison;
use super::{Commit, Location, MAX_UNPUSHED, Reader, SKEW_COMMITS, lossy, message, timestamp};

/// Keeps a command line within the limit of Windows.
const PATHS_PER_CALL: usize = 64;
const STATUS: &[&str] =
    &["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--"];

pub(super) struct Program {
    worktree: PathBuf,
    git_dir: PathBuf,
}

impl Program {
    pub fn new(location: &Location) -> Program {
        Program { worktree: location.worktree.clone(), git_dir: location.git_dir.clone() }
    }

    pub fn check(&self) -> Result<(), String> {
        self.text(&["rev-parse", "--git-dir"]).map(drop)
    }

    /// Sees an empty index: merely reading a split one touches its shared part, and a sparse one can write trees.
    fn git(&self) -> Command {
        let mut command = git_in(&self.worktree);
        command.env("GIT_INDEX_FILE", self.git_dir.join("index.never-written"));
        command
    }

    fn text(&self, arguments: &[&str]) -> Result<String, String> {
        output(self.git().args(arguments), String::new())
    }

    /// For commands that exit with 1 to say "there is none".
    fn optional(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>, String> {
        let finished = run(self.git().args(arguments), String::new())?;
        if finished.code == Some(1) { Ok(None) } else { finished.output().map(Some) }
    }

    fn optional_line(&self, arguments: &[&str]) -> Result<Option<String>, String> {
        Ok(self.optional(arguments)?.map(|bytes| lossy(&bytes).trim().to_owned()).filter(|line| !line.is_empty()))
    }

    fn resolve(&self, revision: &str) -> Result<Option<String>, String> {
        self.optional_line(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])
    }

    fn log(&self, limit: Option<&str>, starts: &[String]) -> Result<Vec<Commit>, String> {
        let format = "--format=%H%x00%P%x00%at%x00%ct%x00%aN%x00%aE%x00%B";
        let mut command = self.git();
        command.args(["log", "-z", format, "--encoding=UTF-8", "--ignore-missing"]).args(limit).arg("--stdin");
        let text = output(&mut command, starts.join("\n") + "\n")?;
        let fields: Vec<_> = text.split('\0').collect();
        let time = |seconds: &str| timestamp(seconds.parse().unwrap_or(0));
        let logged = fields.as_chunks().0.iter().map(|&[hash, parents, authored, committed, author, email, text]| {
            let (subject, merge_body) = message::subject_and_merge_body(text, parents.contains(' '));
            Commit {
                hash: hash.to_owned(),
                author: author.to_owned(),
                email: email.to_owned(),
                authored: time(authored),
                committed: time(committed),
                copies: Vec::new(),
                parents: parents.split_whitespace().map(str::to_owned).collect(),
                merge_body,
                subject,
            }
        });
        Ok(logged.collect())
    }

    /// The object at each of the paths that a commit has.
    fn entries(&self, revision: &str, paths: &[&str]) -> Result<FxHashMap<String, String>, String> {
        let Some(commit) = self.resolve(revision)? else { return Ok(FxHashMap::default()) };
        let listing = output(self.git().args(["ls-tree", "-z", "-t", &commit, "--"]).args(paths), String::new())?;
        let entries = listing.split('\0').filter_map(|entry| {
            let (details, path) = entry.split_once('\t')?;
            Some((path.to_owned(), details.rsplit(' ').next()?.to_owned()))
        });
        Ok(entries.filter(|(path, _)| paths.contains(&path.as_str())).collect())
    }

    /// The options that switch off every configured filter, which git would run on a file before comparing it.
    fn without_filters(&self) -> Result<Vec<String>, String> {
        let keys = self.optional(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])?.unwrap_or_default();
        // `-c` cannot spell every name.
        let keys = String::from_utf8(keys).ok().filter(|keys| !keys.contains('='));
        let keys = keys.ok_or("a filter in the git config has a name that cannot be switched off")?;
        Ok(keys.split_terminator('\0').flat_map(|key| ["-c".to_owned(), format!("{key}=")]).collect())
    }

    /// The paths that a filter would have to be run on.
    fn filtered(&self, paths: &[&str]) -> Result<Vec<String>, String> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let listing = output(self.git().args(["check-attr", "-z", "--stdin", "filter"]), paths.join("\0") + "\0")?;
        let fields: Vec<&str> = listing.split('\0').collect();
        let filtered = fields.as_chunks().0.iter().filter(|[_, _, filter]| !["unspecified", "unset"].contains(filter));
        Ok(filtered.map(|[path, ..]| (*path).to_owned()).collect())
    }

    /// The paths whose edits `--skip-worktree` or `--assume-unchanged` hides. This reads the index.
    fn overlooked(&self, paths: &[&str]) -> Result<Vec<String>, String> {
        let listing = output(git_in(&self.worktree).args(["ls-files", "-z", "-v", "--"]).args(paths), String::new())?;
        let entries = listing.split('\0').filter_map(|entry| entry.split_once(' '));
        Ok(entries.filter(|(tag, _)| ["S", "s", "h"].contains(tag)).map(|(_, path)| path.to_owned()).collect())
    }

    fn is_sparse(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").exists()
    }

    fn has_split_index(&self) -> bool {
        let mut entries = self.git_dir.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().as_encoded_bytes().starts_with(b"sharedindex."))
    }

    /// Stands in for `git status` where the index must stay unread, and so misses a change that is only staged.
    fn changed_on_disk(&self, head: &FxHashMap<String, String>, options: &[String]) -> Result<Vec<String>, String> {
        let mut files = Vec::new();
        let mut changed = Vec::new();
        for path in head.keys() {
            match self.worktree.join(path).symlink_metadata() {
                Ok(metadata) if metadata.is_file() => files.push(path),
                Ok(_) => {}
                Err(_) => changed.push(path.clone()),
            }
        }
        if !changed.is_empty() && self.is_sparse() {
            // Fails in older versions and once sparseness is off; every missing file then counts as removed.
            let wanted = output(self.git().args(["sparse-checkout", "check-rules", "-z"]), changed.join("\0") + "\0");
            if let Ok(wanted) = wanted {
                changed = wanted.split_terminator('\0').map(str::to_owned).collect();
            }
        }
        let hashes = output(self.git().args(options).args(["hash-object", "--"]).args(&files), String::new())?;
        let edited = files.into_iter().zip(hashes.lines()).filter(|&(path, hash)| head[path] != hash);
        changed.extend(edited.map(|(path, _)| path.clone()));
        Ok(changed)
    }
}

impl Reader for Program {
    fn mapped_address(&self, name: &str, address: &str) -> Result<String, String> {
        let mapped = output(self.git().args(["check-mailmap", "--stdin"]), format!("{name} <{address}>\n"))?;
        let mapped = mapped.split_once('<').and_then(|(_, rest)| rest.split_once('>'));
        Ok(mapped.map_or(address, |(address, _)| address).to_owned())
    }

    fn tips(&self) -> Result<Vec<Tip>, String> {
        let worktrees = self.text(&["worktree", "list", "--porcelain"])?;
        let heads = worktrees.split("\n\n").filter(|worktree| worktree.lines().any(|line| line == "detached"));
        let heads = heads.filter_map(|worktree| worktree.lines().find_map(|line| line.strip_prefix("HEAD ")));
        // Asking for the type makes git fail on a ref whose object is lost, which `log` would be told to pass over.
        let refs = self.text(&["for-each-ref", "--format=%(objectname) %(objecttype) %(refname)"])?;
        let refs = refs.lines().filter_map(|line| {
            let hash = line.split(' ').next()?;
            let name = line.rsplit(' ').next()?;
            refs::tip(name, hash.to_owned())
        });
        let tips = heads.map(|hash| Tip::detached(hash.to_owned())).chain(refs);
        Ok(tips.filter(|tip| tip.hash.bytes().all(|byte| byte.is_ascii_hexdigit())).collect())
    }

    /// `--max-age` ends a line at its first old commit, so further rounds start just behind those.
    fn history(&self, tips: &[Tip], horizon: Option<i64>) -> Result<Vec<Commit>, String> {
        let behind = |hash: &str| (1..=SKEW_COMMITS).map(|steps| format!("{hash}~{steps}")).collect::<Vec<_>>();
        let limit = horizon.map(|horizon| format!("--max-age={horizon}"));
        let mut starts: Vec<_> = tips.iter().map(|tip| tip.hash.clone()).collect();
        starts.extend(tips.iter().filter(|tip| tip.kind == TipKind::Local).flat_map(|tip| behind(&tip.hash)));
        let mut commits = Vec::new();
        let mut seen = FxHashSet::default();
        while !starts.is_empty() {
            let mut logged = self.log(limit.as_deref(), &starts)?;
            logged.retain(|commit| seen.insert(commit.hash.clone()));
            let old_parents = logged.iter().flat_map(|commit| &commit.parents).filter(|parent| !seen.contains(*parent));
            starts = old_parents.flat_map(|parent| behind(parent)).collect();
            commits.extend(logged);
        }
        Ok(commits)
    }

    fn files(&self, hash: &str) -> Result<Vec<String>, String> {
        let arguments =
            ["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", "--no-renames", hash, "--"];
        Ok(self.text(&arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    fn commit(&self, revision: &str) -> Result<Option<Commit>, String> {
        let Some(hash) = self.resolve(revision)? else { return Ok(None) };
        Ok(self.log(Some("--max-count=1"), &[hash])?.pop())
    }

    fn body(&self, hash: &str) -> Result<String, String> {
        let arguments = ["log", "--max-count=1", "--format=%B", "--encoding=UTF-8", hash, "--"];
        Ok(message::parts(&self.optional_line(&arguments)?.unwrap_or_default()).1.to_owned())
    }

    fn difference(&self, reached_from: &[&str], not_from: &[&str]) -> Result<Vec<String>, String> {
        let revisions = format!("{}\n^{}\n", reached_from.join("\n"), not_from.join("\n^"));
        let limit = format!("--max-count={MAX_UNPUSHED}");
        Ok(output(self.git().args(["rev-list", &limit, "--stdin"]), revisions)?.lines().map(str::to_owned).collect())
    }

    fn compare(&self, paths: &[&str]) -> Result<Comparison, String> {
        let options = self.without_filters()?;
        let may_read_index = !self.is_sparse() && !self.has_split_index();
        let mut comparison = Comparison::default();
        for paths in paths.chunks(PATHS_PER_CALL) {
            let head = self.entries("HEAD", paths)?;
            let mut command = if may_read_index { git_in(&self.worktree) } else { self.git() };
            let status = output(command.args(&options).args(STATUS).args(paths), String::new())?;
            let listed = status.split('\0').filter_map(|entry| entry.split_at_checked(3));
            if may_read_index {
                let edited: Vec<&str> =
                    listed.clone().filter(|(code, _)| *code == " M ").map(|(_, path)| path).collect();
                comparison.unknown.extend(self.filtered(&edited)?);
                comparison.unknown.extend(self.overlooked(paths)?);
                comparison.changed.extend(listed.map(|(_, path)| path.to_owned()));
            } else {
                // Against an empty index, each file of HEAD is listed as deleted, and each on disk as untracked.
                let (on_disk, tracked): (Vec<_>, Vec<_>) = listed.partition(|&(code, _)| code == "?? ");
                let tracked: FxHashSet<_> = tracked.into_iter().map(|(_, path)| path).collect();
                let untracked = on_disk.into_iter().map(|(_, path)| path).filter(|path| !tracked.contains(path));
                comparison.changed.extend(untracked.map(str::to_owned));
                let changed = self.changed_on_disk(&head, &options)?;
                comparison.unknown.extend(self.filtered(&changed.iter().map(String::as_str).collect::<Vec<_>>())?);
                comparison.changed.extend(changed);
            }
            comparison.in_head.extend(head.into_keys());
        }
        Ok(comparison)
    }

    fn content(&self, revision: &str, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(hash) = self.entries(revision, &[path])?.remove(path) else { return Ok(None) };
        run(self.git().args(["cat-file", "blob", &hash]), String::new())?.output().map(Some)
    }

    fn blame(&self, path: &str, line: usize) -> Result<String, String> {
        let range = format!("-L{line},{line}");
        let blame =
            self.text(&["blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file", &range, "HEAD", "--", path])?;
        blame.split_whitespace().next().map(str::to_owned).ok_or_else(|| format!("no blame for line {line}"))
    }
}

fn output(command: &mut Command, input: String) -> Result<String, String> {
    run(command, input)?.output().map(|bytes| lossy(&bytes))
}
