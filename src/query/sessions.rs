//! `list_sessions`, `show_session` and `collect_project_sessions`.

use providers::{Order, REGISTRY, Window};

use super::gathering::Subagents;
use super::{Context, Draft, shapes};
use crate::answer::session::Overview;
use crate::answer::sessions::{Collected, Collection, SessionList};
use crate::answer::{Answer, Cost};
use crate::extract::changes::Changes;
use crate::extract::steps::Diffs;
use crate::history::{Filter, Session};
use crate::parallel;
use crate::reply::Paging;
use crate::sentences::Empty;

/// Callers rely on these keys of `sourceCounts`. Other agents have one only when they have sessions.
const ALWAYS_COUNTED: &[&str] = &["claude", "codex", "opencode"];

const MIN_SESSION_BYTES: usize = 150;

/// The sessions that a list may show, last active first; with `include_subagents`, those too.
fn candidates<'c>(context: &'c Context, filter: &'c Filter) -> impl Iterator<Item = Session> + 'c {
    let history = context.history();
    let mut tops = history.newest_first(filter).peekable();
    let lists_subagents = context.subagents_in_list() == Subagents::Listed;
    // Subagents are found only as far as the list goes: one waits here until no session left is newer.
    let mut waiting: Vec<Session> = Vec::new();
    std::iter::from_fn(move || {
        let Some(top) = tops.next_if(|top| waiting.last().is_none_or(|child| top.newer_first(child).is_le())) else {
            return waiting.pop();
        };
        if lists_subagents {
            waiting.extend(subagents(context, &top));
            waiting.order_by(|a, b| b.newer_first(a));
        }
        Some(top)
    })
}

fn subagents(context: &Context, session: &Session) -> impl Iterator<Item = Session> + use<> {
    context.history().family(session).into_iter().skip(1).chain(session.inline_subagents())
}

/// A session is in a window if it, or a subagent that is rolled into it, did something there.
fn is_active_in(context: &Context, session: &Session, window: Window) -> bool {
    let rolls_in = context.subagents_in_list() == Subagents::RolledIn;
    let is_active = |member: &Session| member.may_overlap(window) && member.has_event_in(window);
    is_active(session) || (rolls_in && context.history().family(session).iter().skip(1).any(is_active))
}

pub fn list(context: &Context) -> Result<Draft, String> {
    let filter = context.filter(context.window()?)?;
    let page = context.affordable_page(20, MIN_SESSION_BYTES);
    let mut candidates = candidates(context, &filter);
    let mut found = Vec::new();
    while found.len() < page.wanted() {
        let batch: Vec<Session> = candidates.by_ref().take(page.wanted() - found.len()).collect();
        if batch.is_empty() {
            break;
        }
        found.extend(parallel::filter_map(&batch, |session| {
            let is_listed = filter.window.is_open() || is_active_in(context, session, filter.window);
            if is_listed { context.describe(session) } else { None }
        }));
    }
    let answer = |sessions| Answer::List(SessionList { sessions });
    Ok(page.draft(&["sessions"], found, answer, || context.nothing_found(Empty::Sessions)))
}

pub fn show(context: &Context) -> Result<Draft, String> {
    let session = context.session()?;
    let work = context.work_of(&session, context.subagents_of_session(), Window::default(), Diffs::None);
    let spend = work.usage.total(&context.settings.prices);
    Ok(Draft::new(Answer::Show(Overview {
        session: context.describe_asked(&session)?,
        status: context.status(&session, &work.ending, Window::default()),
        message_count: work.message_count,
        tokens: spend.tokens,
        cost: Cost::from(&spend),
        unpriced: shapes::unpriced(&spend),
        models: work.usage.models().iter().filter(|model| !model.is_empty()).cloned().collect(),
        subagents: subagents(context, &session).map(|child| child.id.clone()).collect(),
        path: session.path().display().to_string(),
        resume_command: context.resume_command(&session),
    })))
}

pub fn collect(context: &Context) -> Result<Draft, String> {
    let filter = context.filter(context.window_or_today()?)?;
    let page = context.affordable_page(usize::MAX, MIN_SESSION_BYTES);
    let history = context.history();
    let window = filter.window;
    let mut active = history.map(candidates(context, &filter).collect(), |session| {
        is_active_in(context, session, window).then(|| session.clone())
    });
    active.order_by(Session::newer_first);
    let count = |source: &str| active.iter().filter(|session| session.source() == source).count();
    let sources = REGISTRY.iter().map(|provider| provider.name());
    let counted = sources.filter(|source| ALWAYS_COUNTED.contains(source) || count(source) > 0);
    let source_counts = counted.map(|source| (source.to_owned(), count(source))).collect();
    let is_empty = active.is_empty();
    let (shown, next) = page.cut(active);
    let sessions = parallel::filter_map(&shown, |session| collected(context, session, window));
    Ok(Draft::new(Answer::Collect(Collection { source_counts, sessions }))
        .paged(Paging { readable_level: 4.0, ..Paging::of(&["sessions"], page.offset) }, next)
        .hint_if(is_empty, || context.nothing_found(Empty::ActiveSessions)))
}

fn collected(context: &Context, session: &Session, window: Window) -> Option<Collected> {
    let work = context.work_of(session, context.subagents_in_list(), window, Diffs::None);
    let project = context.history().project_of(session);
    Some(Collected {
        session: context.describe(session)?,
        status: context.status(session, &work.ending, window),
        requests: work.distinct_requests().into_iter().map(|request| request.text.clone()).collect(),
        files: Changes::of(&work.steps, |path| project.in_folder(path)).by_kind(),
        tool_stats: shapes::tool_stats(&work),
    })
}
