//! Tells whether a later command ran at least what an earlier one did.

use super::category::{self, Category, Weight};
use super::command::{SimpleCommand, flag_name};
use super::programs::{self, Kind};
use super::remedy::{self, RemedyKind};
use super::{git, is_among};

/// A command apart from `cd`, variables, redirects, launchers and trailing filters.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct RunKey {
    runs: Vec<Run>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
struct Run {
    /// The program, and every argument that must be the same in another run.
    identity: Vec<String>,
    /// Paths and test names; none means everything.
    targets: Vec<String>,
    narrowing_flags: Vec<String>,
    widening_flags: Vec<String>,
    /// A look or a chore beside the line's real work, which need not be repeated.
    is_incidental: bool,
    /// `None` for a command that can be told to have failed only with its whole line.
    stage: Option<Stage>,
    /// The line exits 0 whether it passes or not.
    has_fallback: bool,
}

/// The part of a line such as `fmt && lint && test && git push` that an error can be laid to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Stage {
    Build,
    Test,
    Git,
}

/// What is tried again with another message, branch or `--continue`, and the others that would finish the same job.
const GIT_JOBS: &[(&str, &str)] = &[
    ("commit", ""),
    ("push", ""),
    ("rebase", ""),
    ("pull", "rebase merge"),
    ("merge", "commit"),
    ("cherry-pick", "commit"),
    ("revert", "commit"),
];

#[derive(Clone, Copy)]
enum Flag {
    /// Changes what is printed, or how fast.
    Cosmetic,
    Narrows,
    Widens,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Value,
}

/// Flags of build and test tools. Any other flag makes it another run.
const FLAGS: &[(Flag, Takes, &str)] = &[
    (
        Flag::Cosmetic,
        Takes::Nothing,
        "-- -v -vv -vvv -q -qq -s -x -xvs -xv -xq -sv -vs -ra -rA -B --verbose --quiet --silent --color --no-color \
         --nocapture --no-capture --show-output --no-fail-fast --fail-fast -failfast --bail --no-header --run \
         --runInBand --no-coverage --watch --watchAll --offline --locked --no-daemon --stacktrace --info --console \
         --pretty --disable-warnings -count --fix --write",
    ),
    (
        Flag::Cosmetic,
        Takes::Value,
        "-j -n --jobs --tb --maxfail --reporter --test-threads --message-format --output-format --timeout -timeout \
         --workers --maxWorkers --durations",
    ),
    (
        Flag::Narrows,
        Takes::Nothing,
        "--lib --bins --doc --exact --lf --last-failed --onlyFailures --changed -short -Dtest",
    ),
    (
        Flag::Narrows,
        Takes::Value,
        "-k -m -t -g -p -F -R -pl -run --package --test --bin --tests --filter --grep --testNamePattern --skip \
         --testPathPattern --testPathPatterns --test-name-pattern --ignore --deselect --exclude --example --project",
    ),
    (
        Flag::Widens,
        Takes::Nothing,
        "--workspace --all --all-targets --all-features --recursive -race --coverage -cover",
    ),
];

const NAME_FILTERS: &str = "-run -k -t -g --grep --testNamePattern --test-name-pattern";
const MIN_TEST_NAME_BYTES: usize = 5;
/// Tests that a project's plain `test` task often leaves out.
const SEPARATE_SUITES: &[&str] = &["e2e", "integration", "playwright", "cypress", "bench"];

/// The operands of these are things to fetch or make, so leaving one out is no wider run.
const INSTALLS: &str = "install i add remove uninstall get update upgrade pip new init";

/// Lines with more commands than this are compared for equality only, which keeps the comparison linear.
const MAX_COMPARED: usize = 64;

impl RunKey {
    pub(super) fn new(commands: &[SimpleCommand]) -> RunKey {
        let counts = |command: &&SimpleCommand| {
            !command.is_filter && !command.is_captured && command.purpose.weight > Weight::SetUp
        };
        let has_work = commands.iter().filter(counts).any(SimpleCommand::does_work);
        let run =
            |command: &SimpleCommand| Run { is_incidental: has_work && !command.does_work(), ..Run::new(command) };
        let mut runs: Vec<Run> = commands.iter().filter(counts).map(run).collect();
        if runs.is_empty() {
            runs = commands.iter().map(run).collect();
        }
        RunKey { runs }
    }

    /// Whether this line, by passing, shows that the command of `failed` that failed at `stage` passes now.
    pub fn clears(&self, failed: &RunKey, stage: Option<Stage>) -> bool {
        if failed.runs.is_empty() || self.runs.len().max(failed.runs.len()) > MAX_COMPARED {
            return self == failed;
        }
        let at = |stage| failed.runs.iter().any(|run| run.stage == Some(stage));
        let stage = match stage {
            Some(stage) if at(stage) => Some(stage),
            // Test runners build first, and git's hooks do both.
            Some(Stage::Build) if at(Stage::Test) => Some(Stage::Test),
            Some(_) if at(Stage::Git) => Some(Stage::Git),
            _ => None,
        };
        let mut suspects =
            failed.runs.iter().filter(|run| if stage.is_some() { run.stage == stage } else { !run.is_incidental });
        suspects
            .all(|needed| self.proven().any(|run| run.covers(needed) || run.finishes(needed) || run.includes(needed)))
    }

    /// Whether the line picks this test out by its name.
    pub fn selects(&self, test: &str) -> bool {
        let filters = self.proven().filter(|run| run.stage == Some(Stage::Test)).flat_map(|run| &run.narrowing_flags);
        let values = filters.filter_map(|flag| flag.split_once('=')).filter(|(name, _)| is_among(name, NAME_FILTERS));
        let mut names =
            values.flat_map(|(_, names)| names.split('|')).map(|name| name.trim_matches(['^', '$', '(', ')']));
        names.any(|name| name.len() >= MIN_TEST_NAME_BYTES && test.contains(name))
    }

    fn proven(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.has_fallback)
    }
}

impl Run {
    fn new(command: &SimpleCommand) -> Run {
        let mut run = Run {
            identity: vec![command.program.clone()],
            stage: stage(command),
            has_fallback: command.has_fallback,
            ..Run::default()
        };
        if command.program == "git"
            && let Some((job, _)) = git::subcommand(command).filter(|_| git::changes_something(command))
            && GIT_JOBS.iter().any(|(name, _)| *name == job)
        {
            run.identity.push(job.to_owned());
            return run;
        }
        let kind = programs::kind(&command.program);
        let has_scope = matches!(command.purpose.category, Category::Test | Category::Build)
            && !command.args.iter().take(2).any(|arg| is_among(&arg.text, INSTALLS));
        if has_scope {
            run.sort_arguments(command, kind);
        } else {
            run.identity.extend(command.args.iter().chain(&command.heredoc).map(|word| word.text.clone()));
        }
        run
    }

    fn sort_arguments(&mut self, command: &SimpleCommand, kind: Option<Kind>) {
        let mut expects_action = matches!(kind, Some(Kind::BySubcommand(_) | Kind::TaskRunner(_) | Kind::Interpreter));
        let mut other_flags = Vec::new();
        let mut args = command.args.iter().map(|arg| arg.text.as_str());
        while let Some(arg) = args.next() {
            if !arg.starts_with('-') {
                if category::is_task_prefix(arg) || is_among(arg, "discover always never") {
                    continue;
                }
                if std::mem::take(&mut expects_action) || category::takes_many_tasks(&command.program) {
                    // `lint:fix` checks what `lint` does.
                    self.identity.push(arg.trim_end_matches(":fix").to_owned());
                } else {
                    self.targets.push(target(&command.program, arg));
                }
                continue;
            }
            let name = flag_name(arg);
            let known = FLAGS.iter().find(|(.., names)| is_among(name, names));
            let takes_value = known.map_or_else(
                || is_among(name, category::VALUED_FLAGS) || is_among(name, "--features --target -tags -o -c -D"),
                |&(_, takes, _)| takes == Takes::Value,
            );
            let value = if takes_value && name == arg { args.next() } else { None };
            let flag = value.map_or_else(|| arg.to_owned(), |value| format!("{name}={value}"));
            match known {
                Some((Flag::Cosmetic, ..)) => {}
                Some((Flag::Narrows, ..)) => self.narrowing_flags.push(flag),
                Some((Flag::Widens, ..)) => self.widening_flags.push(flag),
                None if arg.starts_with("-j") => {}
                None => other_flags.push(flag),
            }
        }
        other_flags.sort();
        self.identity.extend(other_flags);
        if command.program == "go" && self.targets.is_empty() {
            self.targets.push(target("go", "."));
        }
        if self.targets.iter().any(String::is_empty) {
            self.targets.clear();
        }
    }

    /// `git commit` ends a merge, and `git rebase --continue` a pull.
    fn finishes(&self, earlier: &Run) -> bool {
        match (self.identity.as_slice(), earlier.identity.as_slice()) {
            ([program, later], [_, job]) if program == "git" && earlier.stage == Some(Stage::Git) => {
                GIT_JOBS.iter().any(|(name, finishers)| name == job && is_among(later, finishers))
            }
            _ => false,
        }
    }

    /// A project's whole `test` task includes the tests that were run without it.
    fn includes(&self, earlier: &Run) -> bool {
        let is_task = |run: &Run| matches!(programs::kind(&run.identity[0]), Some(Kind::TaskRunner(_)));
        let is_whole_suite =
            self.identity[1..] == ["test"] && self.targets.is_empty() && self.narrowing_flags.is_empty();
        let is_separate =
            |word: &String| word.starts_with('-') || SEPARATE_SUITES.iter().any(|suite| word.contains(suite));
        is_whole_suite
            && is_task(self)
            && earlier.stage == Some(Stage::Test)
            && !is_task(earlier)
            && !earlier.identity.iter().chain(&earlier.targets).any(is_separate)
    }

    fn covers(&self, earlier: &Run) -> bool {
        if self == earlier {
            return true;
        }
        let within =
            |some: &[String], all: &[String]| some.len() <= MAX_COMPARED && some.iter().all(|it| all.contains(it));
        let is_covered = |inner: &String| self.targets.iter().take(MAX_COMPARED).any(|outer| contains(outer, inner));
        self.identity == earlier.identity
            && within(&self.narrowing_flags, &earlier.narrowing_flags)
            && within(&earlier.widening_flags, &self.widening_flags)
            && (self.targets.is_empty() || (!earlier.targets.is_empty() && earlier.targets.iter().all(is_covered)))
    }
}

fn stage(command: &SimpleCommand) -> Option<Stage> {
    match command.purpose.category {
        Category::Test => Some(Stage::Test),
        Category::Build if remedy::remedy_kind(command).is_none_or(|kind| kind == RemedyKind::Builds) => {
            Some(Stage::Build)
        }
        Category::Git if command.does_work() && git::subcommand(command).is_some_and(|(name, _)| name != "add") => {
            Some(Stage::Git)
        }
        _ => None,
    }
}

/// A target in a form that starts with those of all targets around it; "" is everything.
fn target(program: &str, arg: &str) -> String {
    let path = arg.trim_end_matches("...").trim_end_matches('/');
    let path = if path == "." { "" } else { path.trim_start_matches("./") };
    // A Go package does not include the ones below it unless it ends in `...`.
    if program == "go" && !arg.ends_with("...") { format!("{path}/.") } else { path.to_owned() }
}

fn contains(outer: &str, inner: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.', '[']))
}
