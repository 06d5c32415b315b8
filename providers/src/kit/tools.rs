//! Tool calls of the plain kind, whose meaning a table can give: one call, one result, arguments as a JSON object.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::json::{self, Raw};
use super::out::{Out, Place};
use super::patch;
use super::pending::Pending;
use crate::{Action, Call, Change, ChangeKind, Diff, Kind, Outcome, Text, paths, todo};

/// The names that one argument has had.
type Names = &'static [&'static str];

/// An agent's tools and their arguments.
pub struct Vocabulary {
    /// A tool that is not here is [`Action::Other`].
    pub tools: &'static [(&'static str, Role)],
    pub path: Names,
    /// Where a command runs, if not in the session's folder.
    pub folder: Names,
    /// What a file is written with.
    pub content: Names,
    /// What an edit replaces, and with what: among the arguments, or in each of their `edits`.
    pub old: Names,
    pub new: Names,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Shell,
    Read,
    Write,
    Edit,
    Delete,
    /// Takes a patch: as its whole argument, or in `patch` or `input`.
    Patch,
    /// Replaces the list with its `todos`.
    Todos,
    Question,
}

pub struct ToolCall {
    pub place: Place<'static>,
    pub name: String,
    pub role: Option<Role>,
    /// JSON.
    pub arguments: String,
    folder: String,
    vocabulary: &'static Vocabulary,
}

/// How a call ended.
pub struct ToolResult<'a> {
    pub outcome: Outcome,
    pub output: Text<'a>,
    /// For a write over a file that was there, what the store says that it changed.
    pub overwritten: Option<Diff<'a>>,
}

impl<'a> ToolResult<'a> {
    pub fn new(outcome: Outcome, output: Text<'a>) -> Self {
        Self { outcome, output, overwritten: None }
    }

    pub fn silent(outcome: Outcome) -> Self {
        Self::new(outcome, Text::default())
    }
}

type Members<'a> = BTreeMap<String, Raw<'a>>;

fn member<'a>(members: &Members<'a>, names: &[&str]) -> Raw<'a> {
    names.iter().find_map(|name| members.get(*name).copied().filter(|value| value.is_present())).unwrap_or_default()
}

impl Vocabulary {
    /// A call that starts here and now.
    pub fn call(&'static self, name: &str, arguments: &str, place: &Place, out: &Out) -> ToolCall {
        ToolCall {
            place: place.kept(),
            name: name.to_owned(),
            role: self.tools.iter().find(|(known, _)| *known == name).map(|(_, role)| *role),
            arguments: arguments.to_owned(),
            folder: out.folder.clone(),
            vocabulary: self,
        }
    }

    /// The file that these arguments name.
    pub fn path_in(&self, arguments: Raw) -> Option<String> {
        member(&arguments.members(), self.path).non_empty()
    }
}

impl ToolCall {
    pub fn is_shell(&self) -> bool {
        self.role == Some(Role::Shell)
    }

    pub fn argument(&self, name: &str) -> Raw<'_> {
        member(&Raw::of(&self.arguments).members(), &[name])
    }

    pub fn emit(&self, result: ToolResult, out: &mut Out) {
        let ToolResult { outcome, output, overwritten } = result;
        let words = self.vocabulary;
        let given: Members = self.role.and_then(|_| json::object(&self.arguments)).unwrap_or_default();
        let path = member(&given, words.path).non_empty().map(|path| paths::resolve(&self.folder, &path));
        let patch_text: Cow<str>;
        let mut changes = Vec::new();
        let action = match (self.role, path, member(&given, &["command"]).string()) {
            (Some(Role::Shell), _, Some(command)) => {
                let folder = paths::resolve(&self.folder, &member(&given, words.folder).str());
                Action::Shell { command, folder: folder.into() }
            }
            (Some(Role::Read), Some(path), _) => Action::Read { path },
            (Some(Role::Write), Some(path), _) => {
                changes.push(match overwritten {
                    Some(diff) => Change { path, kind: ChangeKind::Modified, diff },
                    None => {
                        let diff = Diff::added(Text::stored(member(&given, words.content)));
                        Change { path, kind: ChangeKind::Created, diff }
                    }
                });
                Action::Edit
            }
            (Some(Role::Edit), Some(path), _) => {
                changes.push(edit(path, &given, words));
                Action::Edit
            }
            (Some(Role::Delete), Some(path), _) => {
                changes.push(Change { path, kind: ChangeKind::Deleted, diff: Diff::default() });
                Action::Edit
            }
            (Some(Role::Patch), ..) => {
                let whole = Raw::of(&self.arguments).string();
                patch_text = whole.unwrap_or_else(|| member(&given, &["patch", "input"]).str());
                changes = patch::changes(&patch_text, &self.folder);
                Action::Edit
            }
            (Some(Role::Question), ..) => Action::Question { arguments: &self.arguments },
            _ => Action::Other { arguments: &self.arguments },
        };
        out.emit(&self.place, Kind::Call(Call { tool: &self.name, action, outcome, output, changes }));
        // A list that is only to be merged into an earlier one is not the whole.
        let is_whole_list = self.role == Some(Role::Todos) && !member(&given, &["merge"]).is_true();
        if is_whole_list && matches!(outcome, Outcome::Succeeded | Outcome::Unknown) {
            out.emit(&self.place, Kind::Todos(&todo::list(member(&given, &["todos"]))));
        }
    }
}

fn edit<'a>(path: String, given: &Members<'a>, words: &Vocabulary) -> Change<'a> {
    let pair = |edit: &Members<'a>| (Text::stored(member(edit, words.old)), Text::stored(member(edit, words.new)));
    let edits = member(given, &["edits"]);
    let pairs = match edits.json().bytes().next() {
        Some(b'[') => edits.list().iter().map(pair).collect(),
        Some(b'{') => vec![pair(&edits.members())],
        // Some models send the list as a string.
        Some(b'"') => {
            let owned = |edit: &Members, names| Text::plain(member(edit, names).str().into_owned());
            Raw::of(&edits.str()).list().iter().map(|edit| (owned(edit, words.old), owned(edit, words.new))).collect()
        }
        _ => vec![pair(given)],
    };
    let kind = if member(given, words.old).json() == "\"\"" { ChangeKind::Created } else { ChangeKind::Modified };
    Change { path, kind, diff: Diff::replacements(pairs) }
}

impl Pending<ToolCall> {
    pub fn start(&mut self, id: &str, call: ToolCall, out: &mut Out) {
        if let Some(oldest) = self.add(id, call) {
            oldest.emit(ToolResult::silent(Outcome::Stopped), out);
        }
    }

    /// Emits every call that is left, as none of them will get a result.
    pub fn give_up(&mut self, outcome: Outcome, out: &mut Out) {
        while let Some(call) = self.take_oldest() {
            call.emit(ToolResult::silent(outcome), out);
        }
    }
}
