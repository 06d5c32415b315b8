//! How much a line sounds like the cause of a failure, for formats that no rule knows.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::rules::NEVER_A_CAUSE;
use super::{fingerprint, pattern, summary};
use crate::shell::is_among;

/// Words that make a line worth reporting, the more telling ones first. `|` separates them.
const CUES: [&str; 3] = [
    "error|fatal|exception|panic|错误",
    "cannot|can't|could not|couldn't|unable to|not found|no such|denied|refused|invalid|unknown|unexpected|\
     unrecognized|missing|not set|required|timed out|does not|nothing to commit|added to commit|undefined|\
     not defined|undeclared|unbound|unresolved|unsupported|illegal|don't know|already exists|no match|\
     not recognized|not supported|not allowed|not permitted|not a valid|too many|too few|must be",
    "fail|abort|killed|失败",
];

/// A sentence that begins so is a refusal, whoever says it.
const OPENERS: &str = "cannot |can't |could not |couldn't |unable to |failed to |no such |unrecognized |\
    invalid command |invalid option|invalid argument|unknown command|unknown option|unknown flag|unknown argument|\
    syntax error|parse error|fatal error|permission denied|uncaught |unhandled exception";

/// A program that says this after a refusal has found a way round it.
const RECOVERIES: &str = ", using |; using |falling back|fall back|skipping|retrying|ignoring|continuing|instead";

/// Lines that hold a cue, or end an output, without saying anything about the cause.
const UNTELLING: &str = "at * || * 0 errors* || * 0 failed* || 0 errors* || ✓* || ✔* || PASS* || ok * || \
    *... ok || > * || | * || # | * || Compiling * || npm notice* || npm warn* || *A complete log of this run* || \
    Node.js v* || ?sage: * || Try '* || For more information* || hint: * || %:#:in * || from %:#* || \
    Traceback (* || Stack trace: || Backtrace: || -- Looking for * || -- Performing Test * || -- Could NOT find * || \
    ?ail*: 0 || ?rrors: 0 || ?nexpected %: 0 || \
    Finished in * || Done in * || Ran # test* || Checked # file* || Time: * || Duration * || ?xit status # || \
    # │* || # # │* || │* || #| * || [STARTED] * || [COMPLETED] * || [SKIPPED] * || [FAILED] * || \
    * WARN * || * INFO * || * DEBUG * || * LOG [* || ? Some % were emitted *";

/// Lines that say that a run failed, or how often, but not why.
const VERDICTS: &str = "+ error || + errors || + error? generated. || + error generated. || + error* found* || \
    + test* failed* || + test*, + failed* || + %, + failure* || + %, # failures, + error* || Found + problem* || \
    *# warning* + error* || + problem* (+ error* || *, + offense* detected* || % aborted? || \
    ?ompilation failed* || ?ompilation terminated. || ?uild failed* || Execution halted || \
    %: * terminated because of errors. || %: found + *error*";

/// Tallies that do not by themselves show that a run failed.
const COUNTS: &str = "# issue*: || # problem* || ? %: # || Found # * || *# error*, # warning* || # fail* || # error*";

/// What follows a position when the report is not of an error.
const MILD: &str = "?arning* || WARN* || [?arn* || ?ote:* || ?nfo* || INFO* || DEBUG* || style:* || remark:* || In *";

/// The rank of a line that reports on a position in a file without any cue.
const RANK_OF_POSITION: usize = 1;

pub(super) fn is_telling(line: &str) -> bool {
    let is_echoed_command = line.starts_with("$ ");
    line.contains(char::is_alphanumeric)
        && !is_echoed_command
        && !pattern::matches(UNTELLING, line)
        && !pattern::matches(NEVER_A_CAUSE, line)
}

/// The rank of the most telling cue in the line, 0 being the best.
pub(super) fn cue_rank(line: &str) -> Option<usize> {
    static FINDER: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let ranked = CUES.iter().enumerate().flat_map(|(rank, cues)| cues.split('|').map(move |cue| (cue, rank)));
        let (cues, ranks): (Vec<_>, _) = ranked.unzip();
        (AhoCorasick::builder().ascii_case_insensitive(true).build(cues).expect("the cues are constants"), ranks)
    });
    let (finder, ranks) = &*FINDER;
    let mut prose = String::with_capacity(line.len() + 1);
    // `src/errors.c` and `-Werror` are names.
    for word in line.split_whitespace().filter(|word| !word.contains('/') && !word.starts_with('-')) {
        prose.extend([word, " "]);
    }
    finder.find_overlapping_iter(&prose).map(|found| ranks[found.pattern()]).min().filter(|_| is_telling(line))
}

/// How well the line would explain a known failure, 0 being the best.
pub(super) fn rank(line: &str) -> Option<usize> {
    let by_cue = cue_rank(line);
    if by_cue.is_some() && (is_count(line) || summary::says_failed(line)) {
        return Some(CUES.len());
    }
    let by_opener = is_refusal(line).then_some(0);
    let by_position = finding(line).map(|_| if by_cue.is_some() { 0 } else { RANK_OF_POSITION });
    [by_cue, by_opener, by_position].into_iter().flatten().min()
}

/// Whether the line alone, near the start or the end of an output, shows that the program failed.
pub(super) fn admits_failure(line: &str) -> bool {
    is_refusal(line)
        || finding(line).is_some_and(|words| cue_rank(words).is_some() || pattern::matches("@#% * || @# *", words))
        || is_verdict(line)
}

/// Whether the line says more than a runner's own summary would.
pub(super) fn outranks_verdict(line: &str) -> bool {
    rank(line).is_some_and(|rank| rank <= RANK_OF_POSITION)
}

pub(super) fn is_verdict(line: &str) -> bool {
    pattern::matches(VERDICTS, line) && is_telling(line)
}

pub(super) fn is_count(line: &str) -> bool {
    pattern::matches(VERDICTS, line) || pattern::matches(COUNTS, line)
}

/// Whether a line of a test's log reports what went wrong, and not how far the test got.
pub(super) fn is_test_complaint(words: &str) -> bool {
    is_comparison(words) || cue_rank(words).is_some()
}

pub(super) fn is_comparison(words: &str) -> bool {
    let words = words.to_ascii_lowercase();
    words.split(|c: char| !c.is_ascii_alphabetic()).any(|word| is_among(word, "want expect expected got should assert"))
}

fn is_refusal(line: &str) -> bool {
    static EACH_OPENER: LazyLock<Vec<&str>> = LazyLock::new(|| OPENERS.split('|').collect());
    let opens = |opener: &&str| line.get(..opener.len()).is_some_and(|start| start.eq_ignore_ascii_case(opener));
    let recovers = || RECOVERIES.split('|').any(|words| line.to_ascii_lowercase().contains(words));
    (EACH_OPENER.iter().any(opens) || pattern::matches("$% % was not found*", line)) && !recovers()
}

/// What `file:3:7: words` says, unless it is a warning or a note.
fn finding(line: &str) -> Option<&str> {
    after_position(line).filter(|words| !pattern::matches(MILD, words) && is_telling(line))
}

/// The words of a line that begins with a position. `grep -n` leaves no blank there, or the code's indentation.
pub(super) fn after_position(line: &str) -> Option<&str> {
    // Test runners indent what a test logs, with a line number but no column.
    let is_listed = line.starts_with(' ') && pattern::matches("%:#:#: *", line);
    let (position, words) = if is_listed { line.trim_start() } else { line }.split_once(' ')?;
    (!words.is_empty() && !words.starts_with([' ', '\t']) && fingerprint::is_leading_position(position))
        .then_some(words)
}
