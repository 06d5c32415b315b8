//! Tells whether a later command ran at least what an earlier one did.

use super::category::{self, Category, Weight};
use super::command::{SimpleCommand, flag_name};
use super::is_among;
use super::programs::{self, Kind};

/// A command apart from `cd`, variables, redirects, launchers and trailing filters.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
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
}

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
         --pretty --disable-warnings -count",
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

    /// Whether this is the same command as `earlier`, or a wider run of it.
    pub fn covers(&self, earlier: &RunKey) -> bool {
        if earlier.runs.is_empty() || self.runs.len().max(earlier.runs.len()) > MAX_COMPARED {
            return self == earlier;
        }
        earlier.runs.iter().all(|needed| needed.is_incidental || self.runs.iter().any(|run| run.covers(needed)))
    }
}

impl Run {
    fn new(command: &SimpleCommand) -> Run {
        let mut run = Run { identity: vec![command.program.clone()], ..Run::default() };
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
                    self.identity.push(arg.to_owned());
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
