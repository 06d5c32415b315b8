//! `get_usage`: tokens and their cost, with every response in exactly one row.

mod work;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use jiff::civil::{Date, Weekday};
use jiff::{Timestamp, ToSpan};
use providers::{Focus, Order, Tokens, Window};
use rayon::prelude::*;

use super::{Context, Draft, keys, shapes};
use crate::answer::usage::{Grouping, Row, Usage};
use crate::answer::{Answer, Cost, SessionId};
use crate::extract::ledger::{Ledger, shown_name};
use crate::extract::spend::Spend;
use crate::history::time::Period;
use crate::history::{InlineSubagents, Session};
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
    sessions: usize,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let by = context.arguments.get(&keys::BY).unwrap_or(Grouping::Day);
    let period = period(context)?;
    let window = Window { since: Some(period.start), until: Some(period.end) };
    let filter = context.filter(window)?;
    let history = context.history();
    let mut shares = history.map(history.select(&filter), |session| share(context, session, window, by));
    // In a fixed order, so that sums round alike on every run.
    shares.order_by(|a, b| a.session.id.cmp(&b.session.id));

    let mut total = Sum::default();
    for share in &shares {
        total.add(&share.total);
    }
    if shares.is_empty() {
        total.spend.tokens = Tokens::ZERO;
    }
    let mut rows = if by == Grouping::Work { work::rows(context, period, &shares)? } else { rows(&shares) };
    sort(&mut rows, by);
    let page = context.page(usize::MAX);
    let (mut rows, next_offset) = page.cut(rows);
    rows.par_iter_mut().for_each(|row| add_title(context, row, &shares, by));
    let usage = Usage {
        since: context.time(period.start),
        until: context.time(period.end),
        by,
        prices_as_of: context.settings.prices.as_of().to_string(),
        totals: total.row("total".into()),
        rows,
        unpriced: shapes::unpriced(&total.spend),
    };
    let is_empty = usage.rows.is_empty();
    let draft = Draft::new(Answer::Usage(usage)).paged(Paging::of(&["rows"], page.offset), next_offset);
    if shares.is_empty() {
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
            Period::parse(DEFAULT_SINCE, &context.zoned(window.until.unwrap_or(context.now).min(context.now)))
                .map_err(|problem| context.refuse(&keys::SINCE, problem))?
                .start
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
        Grouping::Day => keyed(whole.by(prices, |at, _| date(at)), |day| day.to_string()),
        Grouping::Week => keyed(whole.by(prices, |at, _| monday_of(date(at))), |monday| monday.to_string()),
        Grouping::Month => {
            keyed(whole.by(prices, |at, _| date(at).first_of_month()), |first| first.strftime("%Y-%m").to_string())
        }
        Grouping::Model => keyed(whole.by(prices, |_, model| shown_name(model)), str::to_owned),
        Grouping::Project => all_under(&context.history().project_of(session).root),
        Grouping::Source => all_under(session.source()),
        Grouping::Session => all_under(&session.id),
        // Only a whole project's sessions together tell what their pieces of work were.
        Grouping::Work => BTreeMap::new(),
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
        member.read(&focus, InlineSubagents::Included, |event| {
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

fn keyed<K>(sums: Vec<(K, Spend)>, key: impl Fn(K) -> String) -> BTreeMap<String, Spend> {
    let counted = sums.into_iter().filter(|(_, spend)| !spend.tokens.is_unknown());
    counted.map(|(group, spend)| (key(group), spend)).collect()
}

fn monday_of(day: Date) -> Date {
    day.saturating_sub(day.weekday().since(Weekday::Monday).days())
}

fn rows(shares: &[Share]) -> Vec<Row> {
    let mut sums: BTreeMap<&str, Sum> = BTreeMap::new();
    for (key, spend) in shares.iter().flat_map(|share| &share.by_key) {
        sums.entry(key).or_default().add(spend);
    }
    sums.into_iter().map(|(key, sum)| sum.row(key.to_owned())).collect()
}

/// What a limit or a budget should keep comes first: the newest, or the dearest.
fn sort(rows: &mut [Row], by: Grouping) {
    if by.is_time() {
        rows.order_by(|a, b| b.key.cmp(&a.key));
    } else {
        let dollars = |row: &Row| row.cost.estimated_cost_usd.unwrap_or(0.0);
        rows.order_by(|a, b| dollars(b).total_cmp(&dollars(a)).then(b.tokens.output.cmp(&a.tokens.output)));
    }
}

/// Only for the rows that are shown, as a session's title takes another read. `shares` are sorted by id.
fn add_title(context: &Context, row: &mut Row, shares: &[Share], by: Grouping) {
    if by == Grouping::Project
        && let Some(share) = shares.iter().find(|share| share.by_key.contains_key(&row.key))
    {
        row.title = Some(context.history().project_of(&share.session).name.clone());
    }
    if by == Grouping::Session
        && let Ok(place) = shares.binary_search_by(|share| share.session.id.cmp(&row.key))
    {
        row.title = context.describe(&shares[place].session).map(|info| info.title);
        if context.is_for_a_person() {
            row.session = Some(SessionId::new(&row.key));
        }
    }
}

impl Sum {
    /// Adds one session's part.
    fn add(&mut self, spend: &Spend) {
        self.spend.add(spend);
        self.sessions += 1;
    }

    fn row(&self, key: String) -> Row {
        Row {
            key,
            title: None,
            session: None,
            sessions: self.sessions,
            tokens: self.spend.tokens,
            cost: Cost::from(&self.spend),
        }
    }
}
