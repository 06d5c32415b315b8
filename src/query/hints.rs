//! What the hooks add to a conversation: a few lines of history, or nothing.

use providers::{HINT_MARK, HookEvent, HookPayload, Outcome, Window, paths};
use serde_json::Map;
use std::sync::Arc;

use super::handoff::{self, Reach};
use super::recall::Recall;
use super::{Arguments, Caller, Context};
use crate::extract::diagnosis::{Clarity, Diagnosis};
use crate::extract::own::{self, FIX_OPENING};
use crate::extract::{prose, steps};
use crate::history::{Filter, ProjectFilter, Settings};
use crate::shell::Script;
use crate::text::{Redactor, clip_bytes, one_line};

const MAX_START_BYTES: usize = 1_500;
const MAX_FAILURE_BYTES: usize = 600;

/// What calls for a look at the history. It is decided from the payload alone, so that most commands cost nothing.
pub enum Occasion {
    Start,
    Failure { command: String, error: Diagnosis },
}

impl Occasion {
    pub fn of(event: &HookEvent, redactor: Redactor) -> Option<Self> {
        let HookEvent::CommandEnded { command, output, outcome } = event else {
            return matches!(event, HookEvent::SessionStart { is_fresh: true }).then_some(Self::Start);
        };
        let script = Script::parse(command);
        if own::is_command(command) || (*outcome == Outcome::Exited(0) && script.only_looks() && !script.hides_status())
        {
            return None;
        }
        let error = steps::diagnose(&script, output, *outcome, redactor)?;
        // An error without words of its own is not known to be the same as another.
        if error.literal.is_none() || error.clarity != Clarity::Named || error.explains_itself() {
            return None;
        }
        Some(Self::Failure { command: command.clone(), error })
    }

    pub fn hint(&self, payload: &HookPayload, settings: &Arc<Settings>, caller: &Caller) -> Option<String> {
        let arguments = Arguments::check(&[], Map::new(), caller.language).ok()?;
        let context = Context::new(&arguments, settings, caller, 0).ok()?;
        if settings.excludes(&context.history().project_at(&settings.resolve(&payload.folder))) {
            return None;
        }
        let here = context.current_project(&payload.folder);
        let (lines, max_bytes) = match self {
            Self::Start => (where_it_left_off(&context, here)?, MAX_START_BYTES),
            Self::Failure { command, error } => (how_it_was_fixed(&context, &here, command, error)?, MAX_FAILURE_BYTES),
        };
        Some(packed(&lines, max_bytes, settings.redactor))
    }
}

fn how_it_was_fixed(context: &Context, here: &ProjectFilter, command: &str, error: &Diagnosis) -> Option<Vec<String>> {
    let candidate = Recall::new(context, error, command).matches(here, 1).pop().filter(|best| best.is_worth_telling)?;
    let found = candidate.found;
    let fix = found.fix.filter(|fix| fix.carries_over_to(error))?;
    let folder = paths::normalize(&found.project);
    let mut lines =
        vec![format!("{FIX_OPENING} on {} in {} ({}).", day(&found.at), paths::name(&folder), found.source)];
    match &fix.instead_of {
        Some(wrong) => lines.push(format!("Fix: {} worked instead of `{}`.", fix.in_brief(200), one_line(wrong, 200))),
        None => {
            lines.push(format!("Fix: {}", fix.in_brief(340)));
            let is_short = fix.verified_by.len() <= 60 && !fix.verified_by.contains('\n');
            lines.push(if is_short { format!("Then `{}` passed.", fix.verified_by) } else { "Then it passed.".into() });
        }
    }
    lines.extend(candidate.real_dead_end.map(|dead_end| format!("Did not help: {dead_end}")));
    Some(lines)
}

fn day(time: &str) -> &str {
    time.split('T').next().unwrap_or(time)
}

fn where_it_left_off(context: &Context, here: ProjectFilter) -> Option<Vec<String>> {
    let filter = Filter { project: Some(here), window: Window::default() };
    let session = handoff::latest(context, &filter)?;
    let handoff = handoff::of(context, &session, Reach::Hint).ok()?;
    // A session that was read only in part would seem to have stopped where the reading did.
    if context.history().scan.is_stopped() {
        return None;
    }
    let info = &handoff.session.info;
    let status = serde_json::to_value(handoff.session.status).ok()?;
    let first = |items: &[String], count| {
        items.iter().take(count).map(|item| one_line(item, 110)).collect::<Vec<_>>().join("; ")
    };
    let last = |items: &[String], count| first(&items[items.len().saturating_sub(count)..], count);
    let parts = [
        ("Goal", one_line(&handoff.goal, 160)),
        (
            "Last request",
            if handoff.last_request == handoff.goal { String::new() } else { one_line(&handoff.last_request, 120) },
        ),
        ("Committed", handoff.commits.last().map(|commit| one_line(&commit.message, 110)).unwrap_or_default()),
        ("Left off", prose::digest(&handoff.left_off, 220)),
        ("Open", first(&handoff.next_steps, 4)),
        ("Phase", handoff.phase.clone().unwrap_or_default()),
        ("The person has said", first(&handoff.preferences, 3)),
        ("Decided", last(&handoff.decisions, 2)),
        ("Did not work", last(&handoff.dead_ends, 1)),
    ];
    let opening = format!(
        "Last session in {}: {} {}, {}, {}. get_handoff has the rest.",
        info.project_name,
        info.source,
        info.id.session_id,
        day(&info.ended_at),
        status.as_str()?
    );
    let mut lines = vec![opening];
    for (label, text) in parts {
        if !text.is_empty() {
            lines.push(format!("{label}: {text}"));
        }
    }
    Some(lines)
}

/// The lines under our mark. If they are too long, the longest give way.
fn packed(lines: &[String], max_bytes: usize, redactor: Redactor) -> String {
    let lines: Vec<String> = lines.iter().map(|line| redactor.apply(line).replace(char::is_control, " ")).collect();
    let joined =
        |width: usize| lines.iter().fold(HINT_MARK.to_owned(), |text, line| text + "\n" + &clip_bytes(line, width));
    (1..=max_bytes / 10).rev().map(|tens| joined(tens * 10)).find(|text| text.len() <= max_bytes).unwrap_or_default()
}
