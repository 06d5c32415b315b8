//! The tools. Each is defined once, in `catalog`, and answered by one file here; both doors call [`ask`].

mod arguments;
mod catalog;
mod commits;
mod context;
mod conversation;
pub mod doctor;
mod draft;
mod edit_evidence;
pub mod export;
mod follow_ups;
mod gathering;
mod git_log;
mod handoff;
pub mod hints;
pub mod keys;
mod later;
mod lessons;
mod open_items;
mod page;
mod parts;
mod payoff;
mod pieces;
mod recall;
mod report;
mod retractions;
mod search;
mod sessions;
mod shapes;
mod summary;
mod times;
mod titles;
mod trace;
mod usage;
mod warnings;

use std::sync::Arc;

use serde_json::{Map, Value};

pub use arguments::{Arguments, Parameter, Shape};
pub use catalog::{EXPORT_PARAMETERS, TOOLS, Tool};
use context::Context;
use draft::Draft;
pub use draft::Reply;

use crate::history::{Progress, Settings};
use crate::sentences::{Language, Sentence};
use crate::text::clip_bytes;

/// A database that changes under a read is read again, this many times at most.
const MAX_ATTEMPTS: usize = 3;

/// Who is asking, and for what use.
#[derive(Clone, Default)]
pub struct Caller {
    /// An MCP client's name. `None` on the command line, which has no budget unless it asks for one.
    pub client: Option<String>,
    pub session_id: Option<String>,
    pub purpose: Purpose,
    pub language: Language,
    pub progress: Arc<Progress>,
}

/// What the answer is to become.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Json,
    /// It gains short ids, and what a short handoff is made from.
    Terminal,
    /// A page or a file. It also gains what would only cost a model bytes.
    Document,
}

/// The error is a bad argument, in words that let the caller correct it.
pub fn ask(tool: &Tool, given: Map<String, Value>, settings: &Arc<Settings>, caller: &Caller) -> Result<Reply, String> {
    answer(tool, given, settings, caller).map_err(|problem| {
        let message = match tool.refusal {
            Some(refusal) => format!("{refusal} {problem}"),
            None => problem,
        };
        clip_bytes(&settings.redactor.apply(&message), context::MIN_BUDGET).into_owned()
    })
}

fn answer(tool: &Tool, given: Map<String, Value>, settings: &Arc<Settings>, caller: &Caller) -> Result<Reply, String> {
    let arguments =
        Arguments::check(tool.parameters, given, caller.language).map_err(|problem| problem.worded(caller.language))?;
    let mut attempts = 0;
    loop {
        attempts += 1;
        let context = Context::new(&arguments, settings, caller, tool.budget)?;
        let drafted = (tool.answer)(&context);
        if context.tally().is_stale && attempts < MAX_ATTEMPTS {
            continue;
        }
        return match drafted {
            Ok(draft) => Ok(draft.finish(&context)),
            // What could not be read may be why an id was not found.
            Err(problem) => {
                let mut lines = vec![problem];
                lines.extend(warnings::of(&context.tally()).iter().map(|warning| context.say(warning)));
                Err(lines.join("\n"))
            }
        };
    }
}
