//! A person's request on one line. It often opens with a report or with pasted output, and says what is wanted last.

use std::sync::LazyLock;

use providers::Order;
use regex::Regex;

use super::{
    capitalized, has_any, has_content_words, joined, outcome, pattern, prose_lines, request, sentences, shortened,
    unmarked,
};

const MAX_LINES: usize = 60;
/// With this much room left, a part of a sentence is better than none of it.
const MIN_PART_CHARS: usize = 200;
const CUT: &str = "…";
/// What follows one of these, anywhere in a sentence, is what the person wants.
const ASKS: &[&str] = &["can you ", "can we ", "could you ", "could we ", "let's ", "we should ", "i'd like to "];
const WISHES: &[&str] = &["i want", "i'd like", "i would like", "please", "should ", "make sure"];
const NEGATIONS: &str = "don't dont never no not nothing stop";
/// After one of these, "can we delete orders" is not a wish.
const DOUBTS: &str = "before how if what when where whether why";
/// A request made only of these agrees to something, and does not say to what.
const ASSENT_WORDS: &str = "address ahead continue definitely fine fix follow get go going good great idea implement \
    perfect proceed recommendation recommendations right sounds sure through try yeah yep yup";

/// In at most `max` characters. Of a long one, the sentences that ask for something are kept first.
pub fn in_brief(request: &str, max: usize) -> String {
    let unquoted = prose_lines(request.trim_start_matches("❯ ")).filter(|line| !line.starts_with('>'));
    let lines: Vec<&str> = unquoted.take(MAX_LINES).collect();
    // People type a full path too, but not all through a long request.
    let is_long = request.chars().count() > max;
    let is_pasted = |place: usize| is_output(lines[place]) || (is_long && place > 0 && only_has_a_path(lines[place]));
    let pasted = (0..lines.len()).find(|place| is_pasted(*place)).unwrap_or(lines.len());
    let typed: Vec<String> = lines[..pasted].iter().map(|line| as_prose(line)).collect();
    // Below what was pasted, only an order is sure to be the person's.
    let is_an_order =
        |line: &&&str| after_an_ask(line).is_some() || (request::opens_with_a_task(line) && line.ends_with('.'));
    let later = lines[pasted..].iter().filter(|line| !is_output(line)).filter(is_an_order);
    let later: Vec<String> = later.map(|line| as_prose(line)).collect();
    let mut all: Vec<&str> = typed.iter().flat_map(|line| sentences(line)).collect();
    if typed.len() < lines.len() && !all.is_empty() {
        all.push(CUT);
    }
    all.extend(later.iter().flat_map(|line| sentences(line)));
    let kept = main_sentences(&all, max);
    capitalized(joined(&kept.iter().map(String::as_str).collect::<Vec<_>>()).trim_end_matches(';'))
}

/// "Sounds great, let's get this going" does.
pub fn only_agrees(request: &str) -> bool {
    let objects = has_any(request, NEGATIONS) || has_any(request, DOUBTS) || request.ends_with(['?', '？']);
    !objects && !has_content_words(request, ASSENT_WORDS, 1)
}

/// "I was wrong, let's remove the coupon field" from "remove" on.
pub(super) fn after_an_ask(sentence: &str) -> Option<&str> {
    let lower = sentence.to_ascii_lowercase();
    let (start, ask) = ASKS.iter().filter_map(|ask| Some((lower.find(ask)?, ask))).min()?;
    let is_in_doubt = has_any(&sentence[..start], NEGATIONS) || has_any(&sentence[..start], DOUBTS);
    (!is_in_doubt).then(|| request::without_lead_in(&sentence[start + ask.len()..]))
}

fn is_a_wish(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    sentence.ends_with(['?', '？'])
        || after_an_ask(sentence).is_some()
        || request::opens_with_a_task(request::without_lead_in(sentence))
        || WISHES.iter().any(|wish| lower.contains(wish))
}

/// A line of a log, a diff or a terminal.
fn is_output(line: &str) -> bool {
    static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:[+❯⨯│]|\$ |===|---|at \S+ \(|[0-9]{4}-[0-9]{2}-[0-9]{2}T|\S+:[0-9]+:|\S+@\S+ .*[%$>] )")
    });
    OUTPUT.is_match(line)
}

fn only_has_a_path(line: &str) -> bool {
    static FULL_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ \[]/[^ /]+/[^ /]+/[^ /]+/"));
    FULL_PATH.is_match(line) && !is_a_wish(line)
}

/// Items have no full stops, so a semicolon keeps them apart.
fn as_prose(line: &str) -> String {
    let is_open_item = outcome::is_list_item(line) && line.ends_with(|last: char| !".;:,?!。".contains(last));
    unmarked(line) + if is_open_item { ";" } else { "" }
}

/// In their order, with a mark for each gap.
fn main_sentences(all: &[&str], max: usize) -> Vec<String> {
    let mut ranked: Vec<usize> = (0..all.len()).collect();
    ranked.order_by_key(|place| (*place > 0, !is_a_wish(all[*place])));
    let mut kept: Vec<Option<String>> = vec![None; all.len()];
    // Each may be followed by a space, a mark and another space.
    let mut room = max;
    for place in ranked {
        let Some(left) = room.checked_sub(3).filter(|left| *left > 0) else { break };
        let sentence =
            if place == 0 || left >= MIN_PART_CHARS { shortened(all[place], left) } else { all[place].to_owned() };
        let follows = place == 0 || is_a_wish(all[place]) || kept[place - 1].is_some();
        if let Some(rest) = left.checked_sub(sentence.chars().count()).filter(|_| follows) {
            (kept[place], room) = (Some(sentence), rest);
        }
    }
    let mut told: Vec<String> = kept.into_iter().map(|sentence| sentence.unwrap_or(CUT.to_owned())).collect();
    told.dedup_by(|later, earlier| later == CUT && earlier.ends_with(CUT));
    told.pop_if(|last| last == CUT && room == max);
    told
}
