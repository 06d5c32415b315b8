//! What a request, a plan or a branch says the work is.

use super::{
    SMALL_WORDS, capitalized, content_words, has_any, has_content_words, has_digit, is_talk, opens_with, plain,
    prose_lines, sentences, shortened, without_openings, words,
};
use crate::shell::is_among;
use crate::text::is_ideograph;

pub const MAX_TITLE_CHARS: usize = 80;
const MAX_SENTENCE_BYTES: usize = 320;
/// How a request opens that stands for an approved plan.
const PLAN_OPENINGS: &str = "implement the following plan|implementation plan|plan:|plan -|plan —";
const LEAD_INS: &str = "ok|okay|alright|right now|great|good|nice|cool|thanks|hey|hi|hmm|hmmm|so|now|and|also|then|yes|yeah|\
    actually|just|please|pls|can you|could you|would you|can we|could we|let's|lets|let us|i want you to|i want to|\
    i do want to|i need you to|i need to|i'd like you to|i'd like to|i would like to|we need to|we should|help me|go ahead and|\
    好的|请你|请|帮我|麻烦|现在";
/// A request made only of these is housekeeping, or points at something that it does not name.
const CHORE_WORDS: &str = "ahead amend apply back branch changes change check checkout commit commits committed continue \
    create done draft fix get git go going issue issues latest look main make master merge merged open origin pr pull push pushed \
    remote research resume retry run severity ship switch take test tests try update verify work";
const TASK_VERBS: &str = "add allow build bump change convert create delete disable document drop enable ensure extract fix \
    hide implement improve include make migrate move port refactor remove rename replace rewrite show simplify speed split support switch \
    update upgrade use write";
/// A request that opens with one of these reports something or points somewhere, and does not name a task.
const VAGUE_OPENINGS: &str = "apparently assume based check commit currently get getting given go help look looking note open push read \
    regarding right run running see seems since start take tell thats try trying using";
const RESUMPTIONS: &str = "where we|where were we|where are we|we were working|left off|pick up|catch up|what's left";
/// Longer than people type, unless they paste.
const MIN_TEMPLATE_BYTES: usize = 600;
const TEMPLATE_OPENINGS: &[&str] = &["# ", "You are ", "Your name is ", "<"];
/// Parts of a branch's name that say what kind of branch it is.
const BRANCH_KINDS: &str = "feat feature wip worktree";

/// Whether a request names something: "commit this", "1" and "ok lets get back to main" do not.
pub fn has_content(request: &str) -> bool {
    !is_template(request) && names_something(without_command(request))
}

/// A prompt that a program wraps around its task, and sends many times over.
pub fn is_template(request: &str) -> bool {
    let text = request.trim_start_matches(['"', ' ']);
    let sets_a_role =
        || text.lines().take(8).any(|line| line.starts_with("You are ") || line.starts_with("Your name is "));
    text.len() >= MIN_TEMPLATE_BYTES
        && TEMPLATE_OPENINGS.iter().any(|opening| text.starts_with(opening))
        && sets_a_role()
}

/// The first sentence that names something, without its lead-in.
pub fn title(request: &str) -> Option<String> {
    if !has_content(request) {
        return None;
    }
    let lines: Vec<String> = prose_lines(without_command(request)).take(3).map(plain).collect();
    let all: Vec<&str> = lines.iter().flat_map(|line| sentences(line)).take(4).collect();
    let place = all.iter().position(|sentence| names_something(sentence))?;
    // A link only shows what the words before it are about.
    let is_a_link = all[place].contains("://") && !all[place].contains(' ');
    Some(as_title(all[place.saturating_sub(usize::from(is_a_link))]))
}

/// Its first sentence, whole, if that names something without the help of a link or of what was pasted after it.
pub fn first_sentence(request: &str) -> Option<String> {
    let line = plain(&prose_lines(without_command(request).split("\n\n").next()?).collect::<Vec<_>>().join(" "));
    let sentence = without_lead_in(sentences(&line).first()?);
    let is_whole =
        !sentence.ends_with([':', '：']) && !sentence.contains("://") && sentence.len() <= MAX_SENTENCE_BYTES;
    (is_whole && names_something(sentence)).then(|| capitalized(sentence))
}

/// The title of a request that opens by saying what to do, as a plan does, and as "Add tax to the cart" does.
pub fn task_title(request: &str) -> Option<String> {
    title(request).filter(|title| names_a_task(request, title))
}

/// The title of a request that says what to look into, or what to do.
pub fn topic_title(request: &str) -> Option<String> {
    title(request).filter(|title| names_a_task(request, title) || stands_alone(title)).map(|title| capitalized(&title))
}

fn names_a_task(request: &str, title: &str) -> bool {
    is_plan(request)
        || request.starts_with("/goal ")
        || (stands_alone(title) && (opens_with_a_task(title) || title.starts_with(is_ideograph)))
}

/// Whether someone who was not there could follow it.
pub fn stands_alone(title: &str) -> bool {
    let is_order =
        title.starts_with(char::is_alphabetic) && !opens_with(title, SMALL_WORDS) && !opens_with(title, VAGUE_OPENINGS);
    let points_elsewhere = has_any(title, "it this these those them here above again we is are been");
    is_order && !points_elsewhere && !is_talk(title) && !title.ends_with('…')
}

pub(super) fn opens_with_a_task(text: &str) -> bool {
    opens_with(text, TASK_VERBS)
}

/// After a verb such as "fix", one word is enough.
fn names_something(text: &str) -> bool {
    let is_task = opens_with_a_task(without_openings(text, LEAD_INS));
    has_content_words(text, CHORE_WORDS, if is_task { 1 } else { 2 })
}

/// Whether a request stands for a plan that was approved in the session before.
pub fn is_plan(request: &str) -> bool {
    request.starts_with("Implement the following plan")
}

/// The request from where it gets to the point: without "ok, can you".
pub fn without_lead_in(request: &str) -> &str {
    Some(without_openings(request, LEAD_INS)).filter(|rest| !rest.is_empty()).unwrap_or(request)
}

/// "Review this branch" and `/review` do; "review the comments" asks for fixes.
pub fn asks_for_a_review(request: &str) -> bool {
    let first = without_lead_in(request).split_whitespace().next().unwrap_or("").to_lowercase();
    let is_a_review = first == "review" || (first.starts_with('/') && first.ends_with("review"));
    is_a_review && !words(request).take(12).any(|word| is_among(&word, "comment comments feedback issue"))
}

/// Whether a title is that of a look around.
pub fn only_looks(title: &str) -> bool {
    opens_with(title, "analyze check explain explore investigate look read review understand")
}

/// Looser than [`asks_for_a_review`]: "Here is the PR, let's review it" does.
pub fn speaks_of_a_review(request: &str) -> bool {
    words(request).take(20).any(|word| word.contains("review"))
}

/// Whether a request asks where things stand, and so sets no goal.
pub fn is_about_the_session(request: &str) -> bool {
    let request = request.to_lowercase();
    RESUMPTIONS.split('|').any(|phrase| request.contains(phrase))
}

/// "oh, please don't amend commits" as "Don't amend commits".
pub fn as_rule(said: &str) -> String {
    let rule = without_openings(said, "oh|ok|okay|and|also|please|请").trim_end_matches(" please");
    if rule.len() < said.len() { capitalized(rule) } else { said.to_owned() }
}

/// For a session in which nothing better was said.
pub fn last_resort_title(request: &str) -> String {
    let line = prose_lines(request.trim_start_matches('"')).next().map(plain).unwrap_or_default();
    let Some(command) = line.strip_prefix('/') else { return as_title(&line) };
    let name = command.split(' ').next().unwrap_or("");
    let arguments = &command[name.len()..];
    as_title(&format!("{}{arguments}", name.replace([':', '-', '_'], " ")))
}

/// The heading of a plan, or else its first line.
pub fn plan_title(plan: &str) -> Option<String> {
    let heading = plain(prose_lines(plan).next()?);
    let title = as_title(
        heading.trim_end_matches(" Implementation Plan").trim_end_matches(" Plan").trim_end_matches([' ', '-', '—']),
    );
    (content_words(&title, "plan context summary overview") > 0).then_some(title)
}

/// `soph/fix-empty-pack` as "Fix empty pack". `None` for a name such as `fixes`.
pub fn branch_title(branch: &str) -> Option<String> {
    let name = branch.rsplit('/').next()?.replace(['-', '_'], " ");
    let is_ticket = |pair: &[&str]| pair[0].len() <= 4 && pair[1].parse::<u32>().is_ok();
    let mut parts: Vec<&str> = name.split_whitespace().collect();
    if parts.len() > 3 && is_ticket(&parts[..2]) {
        parts.drain(..2);
    }
    // Some tools end the name with random letters.
    parts.pop_if(|last| {
        last.chars().skip(1).any(char::is_uppercase) && last.contains(char::is_lowercase) && last.len() == 5
    });
    let told = parts.into_iter().skip_while(|word| has_digit(word) || is_among(word, BRANCH_KINDS));
    let title = told.collect::<Vec<_>>().join(" ");
    (words(&title).count() >= 2).then(|| capitalized(&shortened(&title, MAX_TITLE_CHARS)))
}

fn as_title(sentence: &str) -> String {
    let heading = without_openings(sentence, PLAN_OPENINGS);
    let heading = heading.strip_prefix("Plan: ").unwrap_or(heading);
    let asked = without_lead_in(heading);
    // "Can you …?" asks for work, but "Why …?" stays a question.
    let is_order = asked.len() < heading.len()
        && heading[..heading.len() - asked.len()].contains([' '])
        && !opens_with(asked, "why what how where when which who is are does do did should");
    let asked = asked.trim_end_matches(['.', '。', ':', '：', '!', ' ', ',']);
    let asked = if is_order { asked.trim_end_matches('?').trim_end_matches(" please") } else { asked };
    let title = shortened(asked, MAX_TITLE_CHARS);
    if sentence.starts_with(asked) { title } else { capitalized(&title) }
}

/// What follows a slash command. A path is no command.
fn without_command(request: &str) -> &str {
    let request = request.trim_start();
    let name = request.split_whitespace().next().unwrap_or("");
    if name.starts_with('/') && !name[1..].contains('/') { &request[name.len()..] } else { request }
}
