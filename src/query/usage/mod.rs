//! `get_usage`: tokens and their cost, with every response in exactly one row.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use jiff::civil::{Date, Weekday};
use jiff::{Timestamp, ToSpan};
use providers::{Focus, Tokens, Window};
use rayon::prelude::*;

use super::{Context, Draft, Purpose, keys, shapes};
use crate::answer::usage::{Grouping, Row, Usage};
use crate::answer::{Answer, Cost, SessionId};
use crate::extract::ledger::{Ledger, shown_name};
use crate::extract::spend::Spend;
use crate::history::Session;
use crate::history::time::Period;
use crate::reply::Paging;
use crate::sentences::Empty;

const DEFAULT_SINCE: &str = "30d";
const MAIN_THREAD: &str = "main";
/// For a subagent whose kind the store does not name.
const ANY_SUBAGENT: &str = "subagent";

/// What one session and its subagents spent.
struct Share {
    session: Session,
    total: Spend,
    by_key: BTreeMap<String, Spend>,
}

#[derive(Default)]
struct Sum {
    spend: Spend,
    sessions: Vec<Session>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let by = context.arguments.get(&keys::BY).unwrap_or(Grouping::Day);
    let Period { start, end } = period(context)?;
    let window = Window { since: Some(start), until: Some(end) };
    let filter = context.filter(window)?;
    let history = context.history();
    let mut shares = history.map(history.select(&filter), |session| share(context, session, window, by));
    // In a fixed order, so that sums round alike on every run.
    shares.sort_by(|a, b| a.session.id.cmp(&b.session.id));

    let mut total = Sum::default();
    let mut sums: BTreeMap<String, Sum> = BTreeMap::new();
    for share in shares {
        total.add(&share.session, &share.total);
        for (key, spend) in share.by_key {
            sums.entry(key).or_default().add(&share.session, &spend);
        }
    }
    if total.sessions.is_empty() {
        total.spend.tokens = Tokens::ZERO;
    }

    let page = context.page(usize::MAX);
    let (shown, next_offset) = page.cut(ordered(sums, by));
    let usage = Usage {
        since: context.time(start),
        until: context.time(end),
        by,
        prices_as_of: context.settings.prices.as_of().to_string(),
        totals: total.row("total".into()),
        rows: shown.into_par_iter().map(|(key, sum)| titled(context, sum.row(key), &sum, by)).collect(),
        unpriced: shapes::unpriced(&total.spend),
    };
    let is_empty = usage.rows.is_empty();
    let draft = Draft::new(Answer::Usage(usage)).paged(Paging::of(&["rows"], page.offset), next_offset);
    if total.sessions.is_empty() {
        return Ok(draft.hint_if(is_empty, || context.nothing_found(Empty::Usage)));
    }
    Ok(draft.hint_if(is_empty, || Empty::AtOffset(page.offset)))
}

fn period(context: &Context) -> Result<Period, String> {
    let window = context.window()?;
    let end_of_today = context.day_of(context.now).map_or(context.now, |today| today.end);
    let start = match window.since {
        Some(since) => since,
        None => {
            Period::parse(DEFAULT_SINCE, &context.zoned(window.until.unwrap_or(context.now).min(context.now)))?.start
        }
    };
    Ok(Period { start, end: window.until.unwrap_or(end_of_today.max(start)) })
}

/// `None` if no tokens were counted in the window.
fn share(context: &Context, session: &Session, window: Window, by: Grouping) -> Option<Share> {
    let prices = &context.settings.prices;
    let ledgers = ledgers(context, session, window);
    let mut whole = Ledger::default();
    for (_, ledger) in &ledgers {
        whole.merge(ledger);
    }
    let total = whole.total(prices);
    if total.tokens.is_unknown() {
        return None;
    }
    let date = |at: Timestamp| context.zone().to_datetime(at).date();
    let all_under = |key: &str| BTreeMap::from([(key.to_owned(), total.clone())]);
    let by_key = match by {
        Grouping::Day => keyed(whole.spend_by(prices, |at, _| date(at)), |day| day.to_string()),
        Grouping::Week => keyed(whole.spend_by(prices, |at, _| monday_of(date(at))), |monday| monday.to_string()),
        Grouping::Month => keyed(whole.spend_by(prices, |at, _| date(at).first_of_month()), |first| {
            first.strftime("%Y-%m").to_string()
        }),
        Grouping::Model => keyed(whole.spend_by(prices, |_, model| shown_name(model)), str::to_owned),
        Grouping::Project => all_under(&context.history().project_of(session).root),
        Grouping::Source => all_under(session.source()),
        Grouping::Session => all_under(&session.id),
        Grouping::Subagent => by_agent_kind(context, &ledgers),
    };
    Some(Share { session: session.clone(), total, by_key })
}

/// Who worked for a session.
enum Agent {
    /// The session itself, or a subagent with a transcript of its own.
    Stored(Session),
    /// Subagents that are stored inside another's transcript.
    Inline,
}

/// Reads only what usage depends on.
fn ledgers(context: &Context, session: &Session, window: Window) -> Vec<(Agent, Ledger)> {
    let focus = Focus { window, usage_only: true, ..Focus::default() };
    let mut ledgers = Vec::new();
    let mut inline = Ledger::default();
    for member in context.history().family(session).into_iter().filter(|member| member.may_overlap(window)) {
        let mut own = Ledger::default();
        member.read(&focus, true, |event| {
            let ledger = if event.inline_agent.is_some() { &mut inline } else { &mut own };
            ledger.add(event);
            ControlFlow::Continue(())
        });
        ledgers.push((Agent::Stored(member), own));
    }
    ledgers.push((Agent::Inline, inline));
    ledgers
}

fn by_agent_kind(context: &Context, ledgers: &[(Agent, Ledger)]) -> BTreeMap<String, Spend> {
    let mut kinds: BTreeMap<String, Spend> = BTreeMap::new();
    for (agent, ledger) in ledgers {
        let kind = match agent {
            Agent::Stored(member) => member.agent_kind().unwrap_or_else(|| {
                let kind = if member.parent_id().is_some() { ANY_SUBAGENT } else { MAIN_THREAD };
                kind.to_owned()
            }),
            Agent::Inline => ANY_SUBAGENT.to_owned(),
        };
        // A session's recorded cost can include that of its subagents, so it belongs to no one row.
        let spend = Spend { recorded_usd: None, ..ledger.total(&context.settings.prices) };
        if !spend.tokens.is_unknown() {
            kinds.entry(kind).or_default().add(&spend);
        }
    }
    kinds
}

fn keyed<K>(sums: BTreeMap<K, Spend>, key: impl Fn(K) -> String) -> BTreeMap<String, Spend> {
    let counted = sums.into_iter().filter(|(_, spend)| !spend.tokens.is_unknown());
    counted.map(|(group, spend)| (key(group), spend)).collect()
}

fn monday_of(day: Date) -> Date {
    day.saturating_sub(day.weekday().since(Weekday::Monday).days())
}

/// What a limit or a budget should keep comes first: the newest, or the dearest.
fn ordered(sums: BTreeMap<String, Sum>, by: Grouping) -> Vec<(String, Sum)> {
    let mut rows: Vec<(String, Sum)> = sums.into_iter().collect();
    if by.is_time() {
        rows.reverse();
    } else {
        let dollars = |sum: &Sum| sum.spend.estimated_usd.unwrap_or(0.0);
        rows.sort_by(|(_, a), (_, b)| {
            dollars(b).total_cmp(&dollars(a)).then(b.spend.tokens.output.cmp(&a.spend.tokens.output))
        });
    }
    rows
}

fn titled(context: &Context, mut row: Row, sum: &Sum, by: Grouping) -> Row {
    let session = &sum.sessions[0];
    match by {
        Grouping::Project => row.title = Some(context.history().project_of(session).name.clone()),
        Grouping::Session => {
            row.title = context.describe(session).map(|info| info.title);
            if context.caller.purpose != Purpose::Json {
                row.session = Some(SessionId::new(&session.id));
            }
        }
        _ => {}
    }
    row
}

impl Sum {
    fn add(&mut self, session: &Session, spend: &Spend) {
        self.spend.add(spend);
        self.sessions.push(session.clone());
    }

    fn row(&self, key: String) -> Row {
        Row {
            key,
            title: None,
            session: None,
            sessions: self.sessions.len(),
            tokens: self.spend.tokens,
            cost: Cost::from(&self.spend),
        }
    }
}
