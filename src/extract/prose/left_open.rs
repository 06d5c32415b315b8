//! What a reply lists as left for later.

use super::{has_opening, next, outcome, plain, sentences, shortened, words};

const MAX_ITEMS: usize = 4;
const MAX_ITEM_CHARS: usize = 200;
/// A longer line is a sentence about something else.
const MAX_HEADING_WORDS: usize = 10;
const HEADINGS: &str = "still open|still to do|open items|left to do|remaining work|remaining tasks|not done|not addressed|\
    deferred:|deferred items|intentionally deferred|next steps|follow-ups|outstanding|required setup|manual steps|待办|后续工作|下一步|遗留问题";
const CALLS_TO_ACT: &[&str] = &["you need to", "you'll need to", "you will need to"];

/// The list below the first heading such as "Still open", without the steps that only deliver the work.
pub fn items(reply: &str) -> Vec<String> {
    let mut below =
        reply.lines().filter(|line| !line.trim().is_empty()).skip_while(|line| !is_heading(line)).skip(1).peekable();
    let mut items = Vec::new();
    while let Some(line) = below.next_if(|line| outcome::is_list_item(line) || line.starts_with([' ', '\t'])) {
        if !outcome::is_list_item(line) {
            continue;
        }
        let mut item = plain(line);
        // "Set these:" is nothing without the list below it.
        if item.ends_with([':', '：']) {
            let parts = std::iter::from_fn(|| {
                below.next_if(|part| part.starts_with([' ', '\t']) && outcome::is_list_item(part.trim()))
            });
            item = format!("{item} {}", parts.map(plain).collect::<Vec<_>>().join(", "));
        }
        items.extend(
            sentences(&item).first().map(|first| shortened(first.trim_end_matches([':', '：']), MAX_ITEM_CHARS)),
        );
    }
    items.retain(|item| !next::is_delivery(item));
    items.truncate(MAX_ITEMS);
    items
}

fn is_heading(line: &str) -> bool {
    let text = plain(line);
    let is_marked = line.starts_with('#') || line.starts_with("**") || text.ends_with([':', '：']);
    let names_it = has_opening(&text, HEADINGS) || CALLS_TO_ACT.iter().any(|call| text.contains(call));
    is_marked && names_it && words(&text).count() <= MAX_HEADING_WORDS
}
