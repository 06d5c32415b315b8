//! What an edit changed, in whichever form the store has it.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use crate::batch::Swap;
use crate::kit::json::{Raw, record};
use crate::text::{Text, lines};

/// After this long the comparison settles for a diff that is right but not the shortest.
const COMPARISON_LIMIT: Duration = Duration::from_millis(200);

#[derive(Clone, Default)]
pub struct Diff<'a>(Form<'a>);

#[derive(Clone, Default)]
enum Form<'a> {
    #[default]
    Unknown,
    Replacements(Vec<(Text<'a>, Text<'a>)>),
    Unified(Text<'a>),
    /// A list of objects with `lines`.
    Hunks(Raw<'a>),
}

record!(Hunk { lines });

impl<'a> Diff<'a> {
    pub(crate) fn replacements(pairs: Vec<(Text<'a>, Text<'a>)>) -> Self {
        Self(Form::Replacements(pairs))
    }

    pub(crate) fn added(content: Text<'a>) -> Self {
        Self::replacements(vec![(Text::default(), content)])
    }

    pub(crate) fn removed(content: Text<'a>) -> Self {
        Self::replacements(vec![(content, Text::default())])
    }

    pub(crate) fn unified(text: Text<'a>) -> Self {
        Self(Form::Unified(text))
    }

    pub(crate) fn hunks(list: Raw<'a>) -> Self {
        Self(Form::Hunks(list))
    }

    pub(crate) fn swapped<'new>(&self, swap: Swap<'_, 'new>) -> Diff<'new> {
        match &self.0 {
            Form::Unknown => Diff::default(),
            Form::Replacements(pairs) => {
                Diff::replacements(pairs.iter().map(|(old, new)| (old.swapped(swap), new.swapped(swap))).collect())
            }
            Form::Unified(text) => Diff::unified(text.swapped(swap)),
            Form::Hunks(list) => Diff::hunks(Raw::of(swap(list.json()))),
        }
    }

    /// The removed and added lines, each with its `-` or `+` and a line break. `None` where the store has no diff.
    ///
    /// Text is compared as `view` shows it. A view may need unchanged lines, such as those that fence a private key.
    pub fn lines(&self, view: &dyn Fn(&str) -> Cow<str>) -> Option<String> {
        let mut changed = String::new();
        match &self.0 {
            Form::Unknown => return None,
            Form::Replacements(pairs) => {
                pairs.iter().for_each(|(old, new)| compare(&view(&old.get()), &view(&new.get()), &mut changed))
            }
            Form::Unified(text) => {
                let stored = text.get();
                let text = view(&stored);
                let has_header = ["Index:", "--- ", "diff "].iter().any(|start| text.starts_with(start));
                changed.reserve(text.len());
                let body = lines(&text).skip_while(|line| has_header && !line.starts_with("@@"));
                body.for_each(|line| keep_if_changed(line, &mut changed));
            }
            Form::Hunks(list) => {
                let stored = list.list::<Hunk>().into_iter().flat_map(|hunk| hunk.lines.items());
                let stored = stored.map(Raw::str).collect::<Vec<_>>().join("\n");
                changed.reserve(stored.len());
                lines(&view(&stored)).for_each(|line| keep_if_changed(line, &mut changed));
            }
        }
        Some(changed)
    }
}

fn keep_if_changed(line: &str, changed: &mut String) {
    if line.starts_with(['+', '-']) {
        changed.extend([line, "\n"]);
    }
}

/// Names one algorithm, as `similar`'s choice among them adds a minute to the build.
fn compare(old: &str, new: &str, changed: &mut String) {
    changed.reserve(old.len() + new.len());
    let old: Vec<&str> = lines(old).collect();
    let new: Vec<&str> = lines(new).collect();
    let mut steps = Compact::new(Replace::new(Capture::new()), &old[..], &new[..]);
    let deadline = Instant::now().checked_add(COMPARISON_LIMIT);
    let Ok(()) = myers::diff_deadline(&mut steps, &old[..], 0..old.len(), &new[..], 0..new.len(), deadline);
    for step in steps.into_inner().into_inner().into_ops().iter().filter(|step| step.tag() != DiffTag::Equal) {
        changed.extend(old[step.old_range()].iter().flat_map(|line| ["-", line, "\n"]));
        changed.extend(new[step.new_range()].iter().flat_map(|line| ["+", line, "\n"]));
    }
}
