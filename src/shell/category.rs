//! What one command is for, and how much it counts towards the purpose of the whole line.

use serde::{Deserialize, Serialize};

use super::command::{SimpleCommand, Word, base_name, first_operand, has_flag, operands};
use super::programs::{self, Kind};
use super::{effects, git, is_among};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Build,
    Test,
    Deploy,
    Network,
    Debug,
    Git,
    Run,
    Explore,
    Other,
}

/// The weightiest command names the line: a build before a test is preparation, an `ls` after a `mv` is a check.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Weight {
    SetUp,
    Look,
    Chore,
    Inspect,
    GitChange,
    Build,
    Use,
    Ship,
    Test,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Purpose {
    pub category: Category,
    pub weight: Weight,
    /// It prints stored text and runs none of the project's code.
    pub only_looks: bool,
}

impl Default for Purpose {
    fn default() -> Self {
        Purpose { category: Category::Other, weight: Weight::SetUp, only_looks: true }
    }
}

impl From<Category> for Purpose {
    fn from(category: Category) -> Self {
        let weight = match category {
            Category::Explore => Weight::Look,
            Category::Other => Weight::Chore,
            Category::Debug => Weight::Inspect,
            Category::Git => Weight::GitChange,
            Category::Build => Weight::Build,
            Category::Run | Category::Network => Weight::Use,
            Category::Deploy => Weight::Ship,
            Category::Test => Weight::Test,
        };
        Purpose { category, weight, only_looks: category == Category::Explore }
    }
}

/// Flags of task runners and build tools whose value could be mistaken for a subcommand.
pub(super) const VALUED_FLAGS: &str = "-C -f -F -p -pl -x --filter --prefix --dir --cwd --workspace --project \
    --directory --manifest-path --config -scheme -project -workspace -destination -configuration";

const LOG_READERS: &str = "journalctl dmesg log ps pgrep lsof netstat ss";

pub(super) fn purpose(command: &SimpleCommand) -> Purpose {
    let kind = programs::kind(&command.program);
    let category = match kind {
        _ if command.program.is_empty() => return set_up(command),
        Some(Kind::SetUp) => return set_up(command),
        Some(Kind::Interpreter) if command.args.len() > 1 => interpreted(command),
        // The program still has to start, which can fail.
        _ if asks_for_help(command) => return Purpose { only_looks: false, ..Category::Explore.into() },
        Some(Kind::VersionControl) => return version_control(command),
        Some(Kind::Always(Category::Explore)) => look(command),
        Some(Kind::Always(category)) => exception(command).unwrap_or(category),
        Some(Kind::Interpreter) => interpreted(command),
        Some(Kind::BySubcommand(fallback)) => {
            exception(command).or_else(|| by_subcommand(&command.args)).unwrap_or(fallback)
        }
        Some(Kind::TaskRunner(fallback)) => exception(command).or_else(|| by_task(command)).unwrap_or(fallback),
        None if command.head.last().is_some_and(|path| is_throwaway(&path.text)) => Category::Run,
        None if command.is_local => by_script_name(&command.program).unwrap_or(Category::Run),
        None => return Purpose { weight: Weight::Inspect, ..Category::Other.into() },
    };
    let mut purpose = Purpose::from(category);
    purpose.only_looks |= matches!(category, Category::Debug | Category::Deploy)
        && (is_among(&command.program, LOG_READERS) || command.args.iter().take(4).any(|arg| arg.text == "logs"));
    purpose
}

/// Whether the command, at the end of a pipe, may be there only to reshape output: `curl … | python -c …`.
pub(super) fn can_filter(command: &SimpleCommand) -> bool {
    matches!(command.purpose.category, Category::Run | Category::Other)
        || is_among(&command.program, "xcpretty xcbeautify")
}

fn asks_for_help(command: &SimpleCommand) -> bool {
    match command.args.as_slice() {
        [only] if only.text == "-v" => is_among(&command.program, "node npm pnpm yarn bun ruby php perl docker gcc"),
        [only] => is_among(&only.text, "--version -version -V version --help help"),
        [_, last] | [_, _, last] => last.text == "--help",
        _ => false,
    }
}

fn set_up(command: &SimpleCommand) -> Purpose {
    let shows_variable = command.program == "echo" && command.args.iter().any(|arg| arg.expands);
    if !command.redirected_to.is_empty() {
        Category::Other.into()
    } else if shows_variable {
        Purpose { category: Category::Explore, ..Purpose::default() }
    } else {
        Purpose::default()
    }
}

fn version_control(command: &SimpleCommand) -> Purpose {
    let only_looks = !git::changes_something(command);
    let weight = if only_looks {
        Weight::Look
    } else if git::makes_commit(command) {
        Weight::Ship
    } else {
        Weight::GitChange
    };
    Purpose { category: Category::Git, weight, only_looks }
}

/// A program that reads files can also be made to write them.
fn look(command: &SimpleCommand) -> Category {
    let writes = effects::edits_in_place(command)
        || (command.program == "cat" && !command.redirected_to.is_empty())
        || (command.program == "find"
            && command.args.iter().any(|arg| is_among(&arg.text, "-delete rm mv cp chmod -i")));
    if writes { Category::Other } else { Category::Explore }
}

/// Programs, an argument, and the category that the argument gives them.
const EXCEPTIONS: &[(&str, &str, Category)] = &[
    ("docker docker-compose podman kubectl pm2 fly flyctl heroku vercel", "logs", Category::Debug),
    ("docker docker-compose podman", "pytest rspec phpunit jest vitest", Category::Test),
    ("wrangler vercel netlify", "dev", Category::Run),
    ("make gmake", "check", Category::Test),
    ("just task mise", "--list -l", Category::Explore),
    ("cypress", "run", Category::Test),
    ("brew", "services", Category::Deploy),
    ("tar unzip", "-l -tf -tzf -tvf tf tzf tvf", Category::Explore),
];

fn exception(command: &SimpleCommand) -> Option<Category> {
    let applies = |programs, words| {
        is_among(&command.program, programs) && command.args.iter().any(|arg| is_among(&arg.text, words))
    };
    EXCEPTIONS.iter().find(|(programs, words, _)| applies(programs, words)).map(|&(.., category)| category)
}

/// Interpreters, a flag, and what the flag makes them do instead of running a script.
const INTERPRETER_MODES: &[(&str, &str, Category)] = &[
    ("node tsx", "--test", Category::Test),
    ("node", "--inspect --inspect-brk --prof --cpu-prof", Category::Debug),
    ("node ruby perl", "--check -c -wc", Category::Build),
    ("php", "-l", Category::Build),
    ("sh bash zsh", "-n", Category::Build),
];

fn interpreted(command: &SimpleCommand) -> Category {
    if effects::edits_in_place(command) {
        return Category::Other;
    }
    let script =
        first_operand(&command.args, "-cp -classpath -r --require --import --loader -I -W -X -ExecutionPolicy");
    let flags = &command.args[..command.args.len() - script.map_or(0, |(_, rest)| rest.len())];
    let mode =
        INTERPRETER_MODES.iter().find(|(names, mode, _)| is_among(&command.program, names) && has_flag(flags, mode));
    if let Some(&(.., category)) = mode {
        return category;
    }
    let Some((script, rest)) = script.filter(|_| !has_flag(flags, "-c -e -p --eval")) else {
        return Category::Run;
    };
    let name = base_name(script);
    match programs::kind(name).or_else(|| programs::kind(name.strip_suffix(".js")?)) {
        Some(Kind::BySubcommand(fallback)) => by_subcommand(rest).unwrap_or(fallback),
        Some(Kind::Always(category @ (Category::Test | Category::Build))) => category,
        _ => by_script_name(name).unwrap_or(Category::Run),
    }
}

fn by_subcommand(args: &[Word]) -> Option<Category> {
    let (subcommand, rest) = first_operand(args, VALUED_FLAGS)?;
    // `go tool pprof`, `uv pip list`, `cargo xtask test`
    let is_group = is_among(subcommand, "tool pip mod xtask pub package");
    let subcommand = if is_group { first_operand(rest, VALUED_FLAGS)?.0 } else { subcommand };
    match subcommand {
        "doc" if !rest.is_empty() && !rest[0].text.starts_with('-') => Some(Category::Explore),
        _ => by_name(subcommand),
    }
}

/// The words between a task runner and its task.
pub(super) fn is_task_prefix(word: &str) -> bool {
    is_among(word, "run run-script run-many affected task workspace workspaces foreach")
}

fn by_task(command: &SimpleCommand) -> Option<Category> {
    let own_args = command.args.split(|arg| arg.text == "--").next().unwrap_or_default();
    let words = operands(own_args, VALUED_FLAGS);
    let tasks = words.iter().map(|word| word.text.as_str()).filter(|word| !is_task_prefix(word));
    let by_task_name = |task: &str| match programs::kind(task) {
        // `yarn jest`, `pnpm tsc`
        Some(Kind::Always(category)) if programs::task_word(task).is_none() && category != Category::Explore => {
            Some(category)
        }
        _ if task.contains('.') && command.program != "mix" => by_script_name(base_name(task)).or(Some(Category::Run)),
        _ => by_name(task),
    };
    if takes_many_tasks(&command.program) {
        let categories = tasks.filter(|task| !task.contains('=')).filter_map(by_task_name);
        return categories.max_by_key(|&category| Purpose::from(category).weight);
    }
    match command.program.as_str() {
        "yarn" if words.is_empty() => Some(Category::Build),
        _ if own_args.first().is_some_and(|arg| arg.text == "workspace") => {
            tasks.skip(1).take(2).find_map(by_task_name)
        }
        _ => tasks.take(2).find_map(by_task_name),
    }
}

pub(super) fn takes_many_tasks(program: &str) -> bool {
    is_among(program, "make gmake ninja gradle gradlew mvn mvnw ant sbt xcodebuild turbo rake")
}

/// A program put straight into the temporary folder is an experiment, whatever it is called.
fn is_throwaway(path: &str) -> bool {
    path.rsplit_once('/').is_some_and(|(folder, _)| is_among(folder, "/tmp /var/tmp /private/tmp $TMPDIR"))
}

/// `run_tests.sh` tests and `deploy.py` deploys, but most words in a script's name are the project's own.
fn by_script_name(name: &str) -> Option<Category> {
    let is_shell_script = name.ends_with(".sh") || name.ends_with(".ps1");
    by_name(name).filter(|category| match category {
        Category::Test => true,
        Category::Deploy => name.starts_with("deploy") || is_shell_script,
        Category::Build => name.starts_with("build") || is_shell_script,
        _ => false,
    })
}

/// The category of a name such as `test:unit`, `type-check` or `assembleDebug`: that of its first telling word.
fn by_name(name: &str) -> Option<Category> {
    if let Some(category) = programs::task_word(name) {
        return Some(category);
    }
    let mut spaced = String::new();
    for c in name.chars().take(80) {
        if c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    let mut categories = spaced.split(' ').filter(|word| word.len() > 1).filter_map(programs::task_word);
    match categories.next()? {
        // In `run-tests` the second word is the telling one.
        Category::Run if spaced.starts_with("run ") => categories.next().or(Some(Category::Run)),
        Category::Explore => None,
        category => Some(category),
    }
}
