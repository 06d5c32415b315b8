//! What is news in the words that an agent says between its calls.

use super::{content_words, digest, has_content_words, has_opening, joined, sentences};

const ANNOUNCEMENTS: &str = "now|next|first|let me|let's|i'll|i will|i need to|i'm going to|i should";
const EMPTY_INTENT_WORDS: &str = "changes check clear context full implement implementing picture start step";
const MIN_REMARK_WORDS: usize = 5;

/// "Let me look at the tests."
pub fn only_announces(text: &str) -> bool {
    text.lines().flat_map(sentences).all(digest::is_filler)
}

/// What an agent says between its calls, without what it is about to do. Empty if little else is left.
pub fn without_announcements(remark: &str) -> String {
    news_in(remark, |sentence| !has_opening(sentence, ANNOUNCEMENTS) && !digest::is_filler(sentence))
}

/// What an agent says before it edits. "Let me add a check for empty carts to `total`" then tells what the edits are.
pub fn finding_and_intent(remark: &str) -> String {
    news_in(&remark.replace("Let me ", "I'll "), |sentence| match has_opening(sentence, ANNOUNCEMENTS) {
        true => !sentence.starts_with("I'll know") && has_content_words(sentence, EMPTY_INTENT_WORDS, MIN_REMARK_WORDS),
        false => !digest::is_filler(sentence),
    })
}

fn news_in(remark: &str, is_news: impl Fn(&str) -> bool) -> String {
    let is_news = |sentence: &&str| is_news(sentence);
    let told = |line: &str| match line.starts_with(char::is_alphabetic) {
        true => joined(&sentences(line).into_iter().filter(is_news).collect::<Vec<_>>()),
        false => line.to_owned(),
    };
    let told = remark.lines().map(told).collect::<Vec<_>>().join("\n");
    if content_words(&told, "") >= MIN_REMARK_WORDS { told } else { String::new() }
}
