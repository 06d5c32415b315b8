//! What comes next, from an agent's closing question or its recap.

use super::{capitalized, content_words, has_any, has_opening, plain, sentences, shortened, without_openings, words};

const MAX_STEP_CHARS: usize = 140;
/// A question that opens so offers more work; the work that was asked for is not held up by it.
const OFFERS: &str = "do you want me to|want me to|would you like me to|would you like to|do you want to|want to|shall i|\
    should i|shall we|if you want|if you'd like|ready to|ready for me to|ok to|要不要我|要不要|需要我|是否需要";
const SMALL_TALK: &str = "anything else|is there anything|is there something|what would you like|what's next|what next|does that|does this|\
    sound good|make sense|how does|what do you think|thoughts|any other|还有什么|还需要";
const NEXT_TASK: &str = "to work on?|to work on next?|to do next?|help with?|help you with?|help you today?";
/// A step with one of these is talk between the person and the agent, which no one else could follow.
const CONVERSATIONAL_WORDS: &str = "i i'll i'm me my you you'd you're you've your it this that these those them instead \
    else either option options await awaiting wait waiting user above";

/// Whether a question only offers more, or is politeness.
pub fn is_offer(question: &str) -> bool {
    let question = plain(question);
    has_opening(&question, OFFERS) || is_small_talk(&question)
}

/// Whether a question is politeness, or asks for the next task.
pub fn is_small_talk(sentence: &str) -> bool {
    let asks_for_a_task = NEXT_TASK.split('|').any(|ending| sentence.ends_with(ending));
    sentence.ends_with(['?', '？']) && (asks_for_a_task || has_opening(sentence, SMALL_TALK))
}

/// "Want me to open a pull request for the fix?" as "Open a pull request for the fix".
pub fn of_offer(question: &str) -> Option<String> {
    let question = plain(question);
    let offered = without_openings(&question, OFFERS);
    let is_choice = words(offered).any(|word| word == "or");
    if offered.len() == question.len() || is_choice { None } else { step(offered) }
}

/// The text as a line of a note, if it stands alone.
pub fn step(text: &str) -> Option<String> {
    let text = plain(text);
    // A plan's numbering means nothing outside it.
    let is_numbering = |label: &str| label.len() <= 10 && label.ends_with(|last: char| last.is_ascii_digit());
    let text = text.split_once(": ").filter(|(label, _)| is_numbering(label)).map_or(&*text, |(_, step)| step);
    let sentence = *sentences(text).first()?;
    let sentence = sentence.trim_end_matches(['.', '?', '。', '？', '吗']).trim_end_matches(" when you're ready");
    let stands_alone = !has_any(sentence, CONVERSATIONAL_WORDS);
    (stands_alone && content_words(sentence, "") >= 2).then(|| capitalized(&shortened(sentence, MAX_STEP_CHARS)))
}

/// Whether a step is only to commit, push, test or open a pull request, which a later commit shows was done.
pub fn is_delivery(step: &str) -> bool {
    let delivery = "branch build changes check checks ci commit commits create final fix fmt format formatting full \
        gates git lint linter linting open pass pr push quality request pull run suite test tests verification verify";
    words(step).any(|word| word == "commit") || content_words(step, delivery) == 0
}

/// Whether a step is to push, or to open a pull request that the work now has.
pub fn is_publishing(step: &str, has_pull_request: bool) -> bool {
    let names_a_pull_request = words(step).any(|word| word == "pr") || step.contains("pull request");
    let opens_one = names_a_pull_request
        && (step.starts_with("Create ") || step.starts_with("Open ") || step.contains("pr create"));
    step.starts_with("Push ") || (has_pull_request && opens_one)
}
