//! Says which cues a sentence holds, at the cost of one table look-up a word.
//!
//! A Chinese phrase is matched as it is, and a leading `^` ties it to the start of a clause. An English phrase is a
//! row of slots:
//!
//! | Slot | Matches |
//! |---|---|
//! | `fix\|remedy` | one of the words, in any letter case |
//! | `@name` | a word of that class; `@name+ing`, `+ed` and `+s` inflect it |
//! | `to?` | the slot, or nothing |
//! | `_` | any word; inline code and quoted text count as one |
//! | `*`, `..` | up to four words, and up to twelve, within one clause |
//! | `^` `,` `:` | the start of the sentence, a comma, and a colon, semicolon or dash |
//!
//! Contractions are spelled out ("I won't" is `i will not`) and `FILLERS` are dropped.

use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

/// A set of cues, one bit each.
pub(super) type Cues = u32;
/// Phrases are separated by `;`, and the words of a class by spaces.
pub(super) type Phrases = &'static [(Cues, &'static str)];
pub(super) type Classes = &'static [(&'static str, &'static str)];

/// Holds for a sentence with all of the first cues and none of the second.
pub(super) struct Rule(pub Cues, pub Cues);

pub(super) fn any_holds(rules: &[Rule], cues: Cues) -> bool {
    rules.iter().any(|&Rule(needed, vetoed)| cues & needed == needed && cues & vetoed == 0)
}

const FILLERS: &str = "just also actually simply really therefore definitely finally ultimately already please";
/// The halves of contractions, which are cut at the apostrophe.
#[rustfmt::skip]
const SPELLED_OUT: &[(&str, &str)] = &[
    ("ll", "will"), ("m", "am"), ("re", "are"), ("ve", "have"), ("d", "would"), ("s", "is"), ("t", "not"),
    ("don", "do"), ("doesn", "does"), ("didn", "did"), ("won", "will"), ("isn", "is"), ("aren", "are"),
    ("shouldn", "should"), ("wouldn", "would"), ("haven", "have"), ("mustn", "must"),
];

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'/');
        byte += 1;
    }
    table
};

type Word = u16;
const UNKNOWN: Word = 0;
const START: Word = 1;
const COMMA: Word = 2;
const COLON: Word = 3;
const FILLER: Word = 4;

#[derive(Clone, Copy)]
enum Slot {
    /// Indexes `Matcher::sets`.
    OneOf {
        set: usize,
        optional: bool,
    },
    Any,
    /// Up to this many words.
    Gap(usize),
}

/// One bit for each word.
#[derive(Default)]
struct WordSet(Vec<u64>);

impl WordSet {
    fn insert(&mut self, word: Word) {
        let block = usize::from(word / 64);
        self.0.resize(self.0.len().max(block + 1), 0);
        self.0[block] |= 1 << (word % 64);
    }

    fn contains(&self, word: Word) -> bool {
        self.0.get(usize::from(word / 64)).is_some_and(|block| block >> (word % 64) & 1 == 1)
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let blocks = self.0.iter().enumerate().filter(|&(_, &block)| block != 0);
        blocks.flat_map(|(at, block)| (0..64).filter(move |bit| block >> bit & 1 == 1).map(move |bit| at * 64 + bit))
    }
}

#[derive(Default)]
pub(super) struct Matcher {
    words: FxHashMap<u128, Word>,
    sets: Vec<WordSet>,
    /// The cue of each phrase, and its slots after the first.
    phrases: Vec<(Cues, Vec<Slot>)>,
    /// By word, the phrases that can begin with it.
    begun_by: Vec<Vec<usize>>,
    chinese_phrases: Phrases,
    chinese: OnceLock<(AhoCorasick, Vec<(Cues, bool)>)>,
}

impl Matcher {
    pub fn new(classes: Classes, english: Phrases, chinese: Phrases) -> Matcher {
        let mut matcher = Matcher { chinese_phrases: chinese, ..Matcher::default() };
        matcher.begun_by.resize(usize::from(FILLER) + 1, Vec::new());
        matcher.words.extend([("^", START), (",", COMMA), (":", COLON)].map(|(mark, word)| (key(mark.bytes()), word)));
        matcher.words.extend(FILLERS.split(' ').map(|filler| (key(filler.bytes()), FILLER)));
        for (short, long) in SPELLED_OUT {
            let word = matcher.intern(key(long.bytes()));
            matcher.words.insert(key(short.bytes()), word);
        }
        let mut known_sets = FxHashMap::default();
        for (cue, phrase) in each_phrase(english) {
            let mut slots = phrase.split_ascii_whitespace().map(|slot| match slot {
                "_" => Slot::Any,
                "_?" => Slot::Gap(1),
                "*" => Slot::Gap(4),
                ".." => Slot::Gap(12),
                _ => {
                    let choices = slot.trim_end_matches('?');
                    let set = *known_sets.entry(choices).or_insert_with(|| matcher.add_set(choices, classes));
                    Slot::OneOf { set, optional: choices.len() < slot.len() }
                }
            });
            let Some(Slot::OneOf { set, optional: false }) = slots.next() else {
                unreachable!("the phrase {phrase:?} must begin with a word");
            };
            let rest = slots.collect();
            for word in matcher.sets[set].iter() {
                matcher.begun_by[word].push(matcher.phrases.len());
            }
            matcher.phrases.push((cue, rest));
        }
        matcher
    }

    fn intern(&mut self, key: u128) -> Word {
        *self.words.entry(key).or_insert_with(|| {
            self.begun_by.push(Vec::new());
            (self.begun_by.len() - 1) as Word
        })
    }

    fn add_set(&mut self, choices: &str, classes: Classes) -> usize {
        let mut set = WordSet::default();
        for choice in choices.split('|') {
            let (name, ending) = choice.split_once('+').unwrap_or((choice, ""));
            let words = name.strip_prefix('@').map_or(name, |name| {
                classes.iter().find(|(class, _)| *class == name).expect("phrases name only known classes").1
            });
            for word in words.split_ascii_whitespace() {
                set.insert(self.intern(inflect(word, ending)));
            }
        }
        self.sets.push(set);
        self.sets.len() - 1
    }

    /// `words` is scratch space, so that a long text costs one allocation.
    pub fn cues(&self, sentence: &str, words: &mut Vec<Word>) -> Cues {
        let has_chinese = self.read_words(sentence.as_bytes(), words);
        let mut cues = if has_chinese { self.chinese_cues(sentence) } else { 0 };
        for (at, &word) in words.iter().enumerate() {
            for &phrase in &self.begun_by[usize::from(word)] {
                let (cue, slots) = &self.phrases[phrase];
                if cues & cue != *cue && self.continues(slots, &words[at + 1..]) {
                    cues |= cue;
                }
            }
        }
        cues
    }

    fn continues(&self, slots: &[Slot], words: &[Word]) -> bool {
        let Some((&slot, later)) = slots.split_first() else { return true };
        let is_word = |word: &Word| !matches!(*word, COMMA | COLON);
        match slot {
            Slot::OneOf { set, optional } => {
                words.first().is_some_and(|&word| self.sets[set].contains(word)) && self.continues(later, &words[1..])
                    || optional && self.continues(later, words)
            }
            Slot::Any => words.first().is_some_and(is_word) && self.continues(later, &words[1..]),
            Slot::Gap(most) => {
                let longest = words.iter().take(most).take_while(|word| is_word(word)).count();
                (0..=longest).any(|length| self.continues(later, &words[length..]))
            }
        }
    }

    /// Returns whether it met Chinese characters.
    fn read_words(&self, mut rest: &[u8], words: &mut Vec<Word>) -> bool {
        words.clear();
        words.push(START);
        let mut has_chinese = false;
        while let Some(&first) = rest.first() {
            let (word, length) = match rest {
                [b' ', ..] => (FILLER, 1),
                _ if first.is_ascii_alphanumeric() => {
                    let mut length = 0;
                    let bytes = rest.iter().copied().take_while(|&byte| IN_WORD[usize::from(byte)]);
                    let key = key(bytes.inspect(|_| length += 1));
                    // Taking the space along saves a turn of the loop.
                    (
                        self.words.get(&key).copied().unwrap_or(UNKNOWN),
                        length + usize::from(rest.get(length) == Some(&b' ')),
                    )
                }
                [b'`' | b'"', inner @ ..] => (UNKNOWN, memchr::memchr(first, inner).map_or(1, |end| end + 2)),
                [b',', ..] => (COMMA, 1),
                [b':' | b';', ..] | [b'-', b' ', ..] | [0xE2, 0x80, 0x93 | 0x94, ..] => (COLON, 1),
                _ => {
                    has_chinese |= (0xE4..=0xE9).contains(&first);
                    (FILLER, 1)
                }
            };
            if word != FILLER {
                words.push(word);
            }
            rest = &rest[length..];
        }
        has_chinese
    }

    /// The longest phrase wins, so one without a cue can shield a shorter one inside it.
    fn chinese_cues(&self, sentence: &str) -> Cues {
        let (phrases, meanings) = self.chinese.get_or_init(|| {
            let (phrases, meanings): (Vec<_>, _) = each_phrase(self.chinese_phrases)
                .map(|(cue, phrase)| (phrase.trim_start_matches('^'), (cue, phrase.starts_with('^'))))
                .unzip();
            let mut builder = AhoCorasick::builder();
            builder.match_kind(aho_corasick::MatchKind::LeftmostLongest).prefilter(false);
            (builder.build(phrases).expect("a few short phrases fit an automaton"), meanings)
        });
        phrases.find_iter(sentence).fold(0, |cues, found| {
            let (cue, starts_clause) = meanings[found.pattern()];
            let before = sentence[..found.start()].trim_end_matches([' ', '*', '请', '也', '就', '你']);
            let is_misplaced = starts_clause && !before.is_empty() && !before.ends_with(['，', ',', '；', '：', ':']);
            if is_misplaced { cues } else { cues | cue }
        })
    }
}

fn each_phrase(table: Phrases) -> impl Iterator<Item = (Cues, &'static str)> {
    table.iter().flat_map(|&(cue, phrases)| phrases.split(';').map(move |phrase| (cue, phrase.trim())))
}

/// The last sixteen bytes, folded to lower case.
fn key(word: impl Iterator<Item = u8>) -> u128 {
    word.fold(0, |key, byte| key << 8 | u128::from(byte | 0x20))
}

fn inflect(verb: &str, ending: &str) -> u128 {
    #[rustfmt::skip]
    const IRREGULAR_PAST: &[(&str, &str)] = &[
        ("keep", "kept"), ("leave", "left"), ("make", "made"), ("put", "put"), ("split", "split"), ("set", "set"),
        ("build", "built"), ("take", "took"), ("write", "wrote"), ("rewrite", "rewrote"), ("stick", "stuck"),
        ("send", "sent"),
    ];
    const DOUBLING: &[&str] =
        &["drop", "skip", "swap", "wrap", "put", "split", "set", "pin", "cap", "defer", "embed", "map", "run"];
    if let Some((_, past)) = IRREGULAR_PAST.iter().find(|(base, _)| ending == "ed" && *base == verb) {
        return key(past.bytes());
    }
    let (stem, joint) = match ending {
        "" => (verb, ""),
        "s" | "ed" if verb.ends_with('y') && !verb.ends_with("ay") => {
            (&verb[..verb.len() - 1], if ending == "s" { "ie" } else { "i" })
        }
        "s" => (verb, if verb.ends_with(['s', 'h']) { "e" } else { "" }),
        _ if DOUBLING.contains(&verb) => (verb, &verb[verb.len() - 1..]),
        _ => (verb.trim_end_matches('e'), ""),
    };
    key(stem.bytes().chain(joint.bytes()).chain(ending.bytes()))
}
