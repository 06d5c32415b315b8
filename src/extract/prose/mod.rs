//! Finds the few words that say what a piece of work was, in what people and agents wrote about it.
//!
//! Every rule here may answer "nothing", which is better than a sentence that says nothing or is wrong.

mod abridge;
pub mod asked;
pub mod comments;
pub mod deed;
pub mod description;
mod digest;
mod excerpt;
pub mod left_open;
pub mod next;
pub mod outcome;
pub mod remarks;
pub mod request;
pub mod statements;
pub mod subject;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub use abridge::abridged;
pub use digest::{digest, document_purpose, plan_gist, plan_purpose, readme_opening};
pub use excerpt::excerpt;

use crate::shell::is_among;
use crate::text::{clip, is_ideograph};

/// Words that name nothing, whatever the project.
const SMALL_WORDS: &str = "a about after again all already also am an and any anything are as at be been before both \
    but by can could did do does doing don't dont each else everything few first for from had has have here here's how \
    i i'd i'll i'm i've if im in into is it it's its just last let let's lets like looks may maybe me might more my need \
    needs new next no not nothing now of off ok okay on once one only or other our out over please s same should so some \
    something still sure than that that's the their them then there these they thing things think this those three to \
    too two up us very want was we we're we've well were what when where whether which while who why will with would yes \
    yet you you're your";

const PLACEHOLDERS: [char; 3] = ['<', '{', '*'];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

/// One line of Markdown as plain words. Code keeps its backticks; an address or a full path becomes its name.
pub fn plain(line: &str) -> String {
    static FULL_PATH: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(^|[ `'"(@=])(?:~|/[^ /`'"]+|[A-Z]:)(?:[/\\]([^ /\\`'"]+))+[/\\]([^ /\\`'"]+)/?"#));
    let line = unmarked(line);
    // The path is then an example of one.
    if !line.contains(['/', '\\']) || line.contains("absolute path") {
        return line;
    }
    let name = |found: &Captures| match found.extract().1 {
        _ if is_named_by_all_of_it(&found[0]) => found[0].to_owned(),
        [before, _, _] if found[0].contains(PLACEHOLDERS) => {
            format!("{before}{}", from_the_placeholders_folder(&found[0]))
        }
        [before, _, name] => format!("{before}{name}"),
    };
    FULL_PATH.replace_all(&line, name).into_owned()
}

/// As [`plain`], but its paths stay whole, so that a command in it can still be run.
fn unmarked(line: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\]]*)\]\(([^)]*)\)"));
    static NUMBERED_PAGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"https?://[^ ]+/(?:pull|issues|merge_requests)/([0-9]+)(?:[/#?][^ ]*)?"));
    let outside_code =
        |(place, part): (usize, &str)| if place % 2 == 0 { part.replace("**", "") } else { part.to_owned() };
    let mut line = without_marker(line).split('`').enumerate().map(outside_code).collect::<Vec<_>>().join("`");
    if line.contains(['/', '[']) {
        line = LINK.replace_all(&line, link_text).into_owned();
        line = NUMBERED_PAGE.replace_all(&line, "#$1").into_owned();
    }
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A placeholder says nothing without its folder.
fn from_the_placeholders_folder(path: &str) -> &str {
    let folders = path[..path.find(PLACEHOLDERS).unwrap_or(0)].rmatch_indices(['/', '\\']);
    folders
        .map(|(slash, _)| &path[slash + 1..])
        .nth(1)
        .unwrap_or(path.trim_start_matches([' ', '`', '\'', '"', '(', '@', '=']))
}

/// A link to a line of a file keeps its number, without which a finding cannot be found.
fn link_text(link: &Captures) -> String {
    let [text, target] = link.extract().1;
    match target.rsplit_once(':').or(target.rsplit_once("#L")) {
        Some((file, line)) if !text.is_empty() && file.ends_with(text) && line.parse::<u32>().is_ok() => {
            format!("{text}:{line}")
        }
        _ => text.to_owned(),
    }
}

/// A server's route, such as `/api/carts/:id`, or where a program keeps its settings.
fn is_named_by_all_of_it(path: &str) -> bool {
    path.contains("/:") || path.split('/').nth(1) == Some("api") || path.contains("~/.config/")
}

/// Without the mark of a heading, a quotation or a list item.
fn without_marker(line: &str) -> &str {
    let line = line.trim();
    let Some((marker, rest)) = line.split_once(' ') else { return line };
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    if is_number || marker.chars().all(|c| "#>-*•✅".contains(c)) { rest.trim_start() } else { line }
}

/// The lines of a text that are prose: no code, table or rule.
fn prose_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_code = false;
    text.lines().map(str::trim).filter(move |line| {
        let is_fence = line.starts_with("```");
        is_in_code ^= is_fence;
        !is_fence && !is_in_code && !line.starts_with(['|', '{', '<', ':']) && line.contains(char::is_alphanumeric)
    })
}

/// The sentences of a line, each with its closing mark.
fn sentences(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut is_in_code = false;
    for (place, character) in line.char_indices() {
        is_in_code ^= character == '`';
        let end = place + character.len_utf8();
        let is_abbreviation =
            || ["e.g.", "i.e.", " vs.", " etc.", "incl."].iter().any(|short| line[..end].ends_with(short));
        // As in "A. Round each line".
        let is_numbering =
            || place - start <= 1 && line[start..].starts_with(|first: char| first.is_ascii_alphanumeric());
        let ends = "。！？".contains(character)
            || (".!?".contains(character) && line[end..].starts_with(' ') && !is_abbreviation() && !is_numbering());
        if ends && !is_in_code {
            found.push(line[start..end].trim());
            start = end;
        }
    }
    found.extend(Some(line[start..].trim()).filter(|rest| !rest.is_empty()));
    found
}

/// Chinese has no space between sentences.
fn joined(sentences: &[&str]) -> String {
    sentences.join(" ").replace("。 ", "。").replace("！ ", "！").replace("？ ", "？")
}

/// The first of these sentences that fit into `max` characters, and that end with one of `endings`.
fn fitting<'t>(sentences: &[&'t str], max: usize, endings: &[char]) -> Vec<&'t str> {
    let mut length = 0;
    let fits = |sentence: &&str| {
        length += sentence.chars().count();
        length <= max && sentence.ends_with(endings)
    };
    sentences.iter().copied().take_while(fits).collect()
}

/// In lower case. A path or an identifier is one word.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"'’._/-#".contains(c));
    let words = words.map(|word| word.trim_matches(['.', '-', '\'', '/'])).filter(|word| !word.is_empty());
    words.map(|word| word.to_lowercase().replace('’', "'"))
}

/// How many words name something, apart from those in `empty_words`. Two Chinese characters count as one.
fn content_words(text: &str, empty_words: &str) -> usize {
    content_weights(text, empty_words).sum()
}

/// Whether there are that many [`content_words`]. It reads no further than it must.
fn has_content_words(text: &str, empty_words: &str, wanted: usize) -> bool {
    let mut count = 0;
    content_weights(text, empty_words).any(|weight| {
        count += weight;
        count >= wanted
    })
}

fn content_weights(text: &str, empty_words: &str) -> impl Iterator<Item = usize> {
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_hexdigit() || "#./".contains(c)) && has_digit(word);
    let weight = move |word: String| match word.chars().filter(|c| is_ideograph(*c)).count() {
        0 => usize::from(!is_among(&word, SMALL_WORDS) && !is_among(&word, empty_words) && !is_number(&word)),
        characters => characters / 2,
    };
    words(text).take(60).map(weight)
}

/// Whether a text is a person's turn in a conversation, and not a line that could stand in a note.
pub fn is_talk(text: &str) -> bool {
    let speaks = words(text).take(12).any(|word| is_among(&word, "i i'm i'd i've me my you your please let's"));
    speaks || text.ends_with(['?', '？']) || opens_with(text, "can could hmm hmmm ok okay yes")
}

/// `wanted` has spaces between its words.
fn has_any(text: &str, wanted: &str) -> bool {
    words(text).any(|word| is_among(&word, wanted))
}

/// Whether its first word is among these.
fn opens_with(text: &str, wanted: &str) -> bool {
    words(text).next().is_some_and(|word| is_among(&word, wanted))
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// Without any of these openings, however many follow each other. They are in lower case, with `|` between them.
fn without_openings<'t>(text: &'t str, openings: &str) -> &'t str {
    let mut text = text.trim();
    loop {
        let rests = openings.split('|').filter_map(|opening| {
            let (start, rest) = text.split_at_checked(opening.len())?;
            let is_whole =
                !opening.is_ascii() || !rest.starts_with(|c: char| c.is_alphanumeric() || "'-_/".contains(c));
            (start.eq_ignore_ascii_case(opening) && is_whole).then_some(rest)
        });
        match rests.min_by_key(|rest| rest.len()) {
            Some(rest) => {
                text = rest.trim_start_matches([' ', ',', '!', ':', '—', '，', '：']).trim_start_matches(". ")
            }
            None => return text,
        }
    }
}

fn has_opening(text: &str, openings: &str) -> bool {
    without_openings(text, openings).len() < text.trim().len()
}

/// With a capital, unless it opens with an identifier.
pub fn capitalized(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or("");
    if first_word.is_empty() || !first_word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'\'') {
        return text.to_owned();
    }
    text[..1].to_ascii_uppercase() + &text[1..]
}

/// At most `max` characters: up to the end of a clause if there is one, else of a word.
pub fn shortened(text: &str, max: usize) -> String {
    let Some((limit, _)) = text.char_indices().nth(max) else { return text.to_owned() };
    let head = &text[..limit];
    let is_closed = |end: &usize| {
        let kept = &head[..*end];
        kept.matches('`').count().is_multiple_of(2) && kept.matches('(').count() == kept.matches(')').count()
    };
    let clause_ends =
        [" — ", "; ", ", ", " (", " so ", " because ", "，"].into_iter().filter_map(|mark| head.rfind(mark));
    if let Some(end) = clause_ends.filter(|end| *end > limit / 2).filter(is_closed).max() {
        return head[..end].trim_end_matches([',', ' ', '-']).to_owned();
    }
    match head.rmatch_indices(' ').map(|(end, _)| end).take_while(|end| *end > limit / 2).find(is_closed) {
        Some(end) => format!("{}…", &head[..end]),
        None => clip(text, max).into_owned(),
    }
}
