//! The subcommands and their flags. A tool's are made from its parameters, so the two doors cannot drift apart.

use std::ffi::OsString;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, ValueHint, value_parser};
use clap_complete::Shell;
use providers::REGISTRY;

use super::chinese;
use crate::query::{EXPORT_PARAMETERS, Parameter, Shape, TOOLS, Tool, keys};
use crate::render::{self, Format};
use crate::sentences::{Language, Phrase, command_line as words};

pub const PROGRAM: &str = env!("CARGO_PKG_NAME");
pub const ERROR_FILE: &str = "error-file";
pub const FULL: &str = "full";
pub const FORMATS: &[(&str, Format)] =
    &[("text", Format::Text), ("markdown", Format::Markdown), ("html", Format::Html)];
const EXAMPLES: &[&str] = &["--demo report", "report --since monday", "handoff", "setup claude"];

pub fn command(language: Language) -> Command {
    let program = Definition { language }.program();
    match language {
        Language::English => program,
        Language::Chinese => chinese::pages(program),
    }
}

pub fn takes_error_file(tool: &Tool) -> bool {
    tool.parameters.iter().any(|parameter| parameter.name == keys::OUTPUT.name)
}

pub fn positional_id(parameter: &Parameter) -> String {
    format!("main_{}", parameter.name)
}

struct Definition {
    language: Language,
}

impl Definition {
    fn program(&self) -> Command {
        let agent =
            |names: String| Arg::new("agent").required(true).help(words::AGENT.filled(self.language, &[&names]));
        let hooked = REGISTRY.iter().filter(|provider| provider.hooks().is_some());
        let hooked: Vec<&str> = hooked.map(|provider| provider.name()).collect();
        let shell = Arg::new("shell").required(true).value_parser(value_parser!(Shell));
        Command::new(PROGRAM)
            .version(env!("CARGO_PKG_VERSION"))
            .about(self.say(words::ABOUT))
            .after_help(self.examples(PROGRAM, EXAMPLES))
            .args(self.place_flags())
            // Any command takes it, for its help and errors. It is listed by those whose output it changes.
            .arg(self.language_flag().global(true).hide(true))
            .subcommands(TOOLS.iter().filter_map(|tool| Some(self.of_tool(tool, tool.command?))))
            .subcommand(self.subcommand("export").args(EXPORT_PARAMETERS.iter().map(|parameter| self.flag(parameter))))
            .subcommand(self.subcommand("serve"))
            .subcommand(self.subcommand("setup").arg(agent(providers::names())))
            .subcommand(self.subcommand("doctor").args(self.output_flags("doctor")))
            .subcommand(self.subcommand("hook").arg(agent(hooked.join(", "))))
            .subcommand(self.subcommand("completions").arg(shell))
    }

    fn subcommand(&self, name: &'static str) -> Command {
        let command = Command::new(name);
        match words::SUBCOMMANDS.iter().find(|(known, ..)| *known == name) {
            Some((_, about, [])) => command.about(self.say(*about)),
            Some((_, about, examples)) => {
                command.about(self.say(*about)).after_help(self.examples(&format!("{PROGRAM} {name}"), examples))
            }
            None => command,
        }
    }

    fn examples(&self, command: &str, examples: &[&str]) -> String {
        let lines = examples.iter().map(|example| format!("\n  {command} {example}").trim_end().to_owned());
        self.say(words::EXAMPLES) + &lines.collect::<String>()
    }

    fn place_flags(&self) -> Vec<Arg> {
        let global = |name: &str, help| option(name, help).global(true).help_heading(self.say(words::PLACES));
        let path = |name: &str, help| global(name, help).value_parser(value_parser!(OsString));
        let folder = |name: &str, help| {
            path(name, help).value_name("DIR").value_hint(ValueHint::DirPath).action(ArgAction::Append)
        };
        let roots = REGISTRY.iter().map(|provider| {
            folder(&format!("{}-dir", provider.name()), words::AGENT_FOLDER.filled(self.language, &[provider.label()]))
        });
        let others = [
            path("exclude", self.say(words::EXCLUDE)).value_name("GLOB").action(ArgAction::Append),
            path("prices", self.say(words::PRICES)).value_name("FILE").value_hint(ValueHint::FilePath),
            global("no-redact", self.say(words::NO_REDACT)).action(ArgAction::SetTrue),
            global("demo", self.say(words::DEMO)).action(ArgAction::SetTrue),
        ];
        [folder("home", self.say(words::HOME))].into_iter().chain(roots).chain(others).collect()
    }

    fn of_tool(&self, tool: &Tool, name: &'static str) -> Command {
        let main = |parameter: &Parameter| {
            let argument = Arg::new(positional_id(parameter)).help(self.help(parameter));
            argument.value_name(parameter.name.to_uppercase()).num_args(1..).conflicts_with(parameter.name)
        };
        let error_file = option(ERROR_FILE, self.say(words::ERROR_FILE)).value_name("FILE");
        let full = option(FULL, self.say(words::FULL)).action(ArgAction::SetTrue);
        self.subcommand(name)
            .args(tool.parameters.iter().filter(|parameter| parameter.is_main).map(main))
            .args(tool.parameters.iter().map(|parameter| self.flag(parameter)))
            .args(takes_error_file(tool).then_some(error_file))
            .args(matches!(name, "report" | "handoff").then_some(full))
            .args(self.output_flags(name))
    }

    fn flag(&self, parameter: &Parameter) -> Arg {
        let flag = option(parameter.name, self.help(parameter)).value_name(parameter.name.to_uppercase());
        match parameter.shape {
            Shape::Flag => flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL"),
            Shape::List => flag.action(ArgAction::Append),
            Shape::Count(_) => flag.value_name("N").allow_negative_numbers(true),
            // An offset such as -08:00 is no flag.
            _ => flag.allow_hyphen_values(parameter.name == keys::TIMEZONE.name || parameter.is_main),
        }
    }

    fn output_flags(&self, command: &str) -> [Arg; 3] {
        let offered = FORMATS.iter().filter(|(_, format)| render::formats(command).contains(format));
        let formats = PossibleValuesParser::new(offered.map(|(name, _)| *name).chain(["json"]));
        [
            option("json", self.say(words::JSON)).action(ArgAction::SetTrue),
            Arg::new("format").long("format").value_name("FORMAT").value_parser(formats),
            self.language_flag(),
        ]
    }

    fn language_flag(&self) -> Arg {
        option("lang", self.say(words::LANG)).value_name("LANG").value_parser(["en", "zh"])
    }

    fn help(&self, parameter: &Parameter) -> String {
        let detail = parameter.help(self.language);
        let adds_detail = parameter.help(Language::English).starts_with(char::is_lowercase);
        match words::PARAMETERS.iter().find(|(name, _)| *name == parameter.name) {
            Some((_, meaning)) if adds_detail => {
                words::WITH_DETAIL.filled(self.language, &[&self.say(*meaning), &detail])
            }
            Some((_, meaning)) => self.say(*meaning),
            None => detail,
        }
    }

    fn say(&self, phrase: Phrase) -> String {
        phrase.text(self.language).to_owned()
    }
}

fn option(name: &str, help: String) -> Arg {
    Arg::new(name.to_owned()).long(name.replace('_', "-")).help(help)
}
