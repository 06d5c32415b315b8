//! clap's own words in Chinese: headings, the help flag and command, and what is wrong with a command line.

use clap::builder::Styles;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command, Error};

use super::definition::PROGRAM;

/// Flags that every command has are listed after its own.
const LISTED_LAST: usize = 900;

pub fn pages(program: Command) -> Command {
    let flag = |name: &'static str, short| Arg::new(name).long(name).short(short).display_order(LISTED_LAST);
    let help = Command::new("help").about("显示本帮助，或某个命令的帮助").arg(Arg::new("command").help("要了解的命令"));
    let program = program
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .disable_version_flag(true)
        .arg(flag("help", 'h').help("显示帮助").action(ArgAction::Help).global(true))
        .arg(flag("version", 'V').help("显示版本").action(ArgAction::Version))
        .subcommand(help)
        .subcommand_help_heading("命令");
    page(program).mut_subcommands(page)
}

fn page(command: Command) -> Command {
    let style = *Styles::default().get_usage();
    let template = format!("{{about-with-newline}}\n{style}用法:{style:#} {{usage}}\n\n{{all-args}}{{after-help}}");
    command.help_template(template).mut_args(entry)
}

fn entry(mut argument: Arg) -> Arg {
    let values: Vec<String> = argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    if !values.is_empty() {
        let meaning = argument.get_help().map_or_else(String::new, |help| format!("{help}；"));
        argument = argument.help(format!("{meaning}可选值：{}", values.join("、"))).hide_possible_values(true);
    }
    match argument.get_help_heading() {
        Some(_) => argument,
        None if argument.is_positional() => argument.help_heading("参数"),
        None => argument.help_heading("选项"),
    }
}

pub fn problem(error: &Error) -> String {
    let argument = context(error, ContextKind::InvalidArg);
    let value = context(error, ContextKind::InvalidValue);
    let earlier = context(error, ContextKind::PriorArg);
    match error.kind() {
        ErrorKind::InvalidSubcommand => format!("没有 `{}` 这个命令。", context(error, ContextKind::InvalidSubcommand)),
        ErrorKind::UnknownArgument => format!("无法识别参数 `{argument}`。"),
        ErrorKind::MissingRequiredArgument => format!("缺少 {argument}。"),
        ErrorKind::InvalidValue if value.is_empty() => format!("`{argument}` 需要一个值。"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => format!("`{argument}` 的值不能是 {value:?}。"),
        ErrorKind::TooManyValues => format!("`{argument}` 不需要值，却收到了 {value:?}。"),
        ErrorKind::ArgumentConflict if earlier == argument => format!("`{argument}` 只能出现一次。"),
        ErrorKind::ArgumentConflict => format!("`{argument}` 不能与 {earlier} 同时使用。"),
        ErrorKind::InvalidUtf8 => "参数中含有无效的 UTF-8 字符。".into(),
        _ => "参数有误。".into(),
    }
}

pub fn tips(error: &Error, subcommand: Option<&Command>) -> Vec<String> {
    let word = context(error, ContextKind::InvalidArg);
    let choices = context(error, ContextKind::ValidValue);
    let suggestions = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    let similar = suggestions.map(|kind| context(error, kind)).concat();
    let takes_words = subcommand.is_some_and(|subcommand| subcommand.get_positionals().next().is_some());
    let mut tips = Vec::new();
    if !similar.is_empty() {
        tips.push(format!("是不是想输入 {similar}？"));
    } else if error.kind() == ErrorKind::UnknownArgument && word.starts_with('-') && takes_words {
        tips.push(format!("若要把 `{word}` 当作值传入，请写成 `-- {word}`。"));
    }
    if !choices.is_empty() {
        tips.push(format!("可选值：{choices}。"));
    }
    let command: Vec<&str> = [PROGRAM].into_iter().chain(subcommand.map(Command::get_name)).collect();
    tips.push(format!("详见 `{} --help`。", command.join(" ")));
    tips
}

fn context(error: &Error, kind: ContextKind) -> String {
    match error.get(kind) {
        Some(ContextValue::String(text)) => text.clone(),
        Some(ContextValue::Strings(texts)) => texts.join("、"),
        _ => String::new(),
    }
}
